import { describe, expect, it } from 'vitest';
import { KEY, teller, transfer } from '../gate/bank.ts';
import { calling, frontDoor } from '../support/front-door.ts';
import { hasProgram } from '../support/programs.ts';
import { startProvider } from '../support/provider/provider.ts';
import { sees, signIn, withBrowser } from './browser.ts';

const READ_TOKEN = 'token-that-only-reads';
const MARKUP = '<img src=x id=planted>';
const AMOUNT = '12345678901234567890.10';
const LARGE = calling('transfer', `{"to":"${MARKUP}\u202e","amount":${AMOUNT}}`);
const tool = { ...transfer, roles: ['teller'], rules: [{ when: 'args.amount > 1000', then: 'approve' }] };

function bank(...steps) {
  const config = { keys: [teller], audit: { arguments: true } };
  return frontDoor(steps, { apiKey: KEY, tools: [tool], config, env: { CALLGATE_READ_TOKEN: READ_TOKEN } });
}

describe.skipIf(!hasProgram('chromium'))('the dashboard', () => {
  const open = withBrowser();

  it('signs in, finds a failed request, and approves a held call that the waiting SDK receives', async () => {
    const { gateway, provider, ask } = await bank(calling('transfer', { to: 'a', amount: 5 }));
    await ask();
    provider.script(calling('transfer', { to: 'a', amount: -5 }));
    const failure = await ask().catch((error) => error);

    const page = await open(gateway.url);
    await signIn(page, 'not-the-token');
    await sees(page, 'does not accept this token');
    await signIn(page, gateway.adminToken);
    await sees(page, '1 of 2 calls');
    await page.getByRole('link', { name: 'Requests', exact: true }).click();
    await page.getByLabel('Outcome').selectOption('refused');
    await expect.poll(() => page.locator('tbody .badge').allTextContents(), { timeout: 30_000 }).toEqual(['refused']);
    await page.locator('tbody a').press('Enter');
    await sees(page, failure.headers.get('x-callgate-request-id'));
    await sees(page, 'tool_call_invalid');
    expect(await page.getByText('/amount failed minimum').count()).toBe(3);

    provider.script(LARGE);
    const waiting = ask();
    await page.keyboard.press('4');
    await page.getByLabel('Your name').fill('risk-desk');
    const shown = await page.locator('pre').first().textContent();
    expect(shown).toBe(`{\n  "to": "${MARKUP}\\u202e",\n  "amount": ${AMOUNT},\n  "user_id": "u_1"\n}`);
    expect(await page.locator('#planted').count()).toBe(0);
    await page.getByRole('button', { name: 'Approve' }).click();
    expect((await waiting).tool_calls[0].function.arguments).toContain(`"amount":${AMOUNT}`);
    await sees(page, 'Approved by risk-desk');
  });

  it('keeps the open approval in place as others arrive, and tells the model of a denial', async () => {
    const { gateway, provider, ask, told } = await bank(LARGE);
    const first = ask();
    const page = await open(gateway.url, '#/approvals');
    await signIn(page, gateway.adminToken);
    await page.getByLabel('Reason').fill('Unknown payee.');
    provider.script(calling('transfer', { to: 'later', amount: 2000 }), { text: 'It was denied.' });
    const second = ask({ user: 'another' });
    const inbox = page.locator('main nav[aria-label=Approvals] a');
    await inbox.nth(1).waitFor();
    await page.getByRole('button', { name: 'Deny' }).click();
    expect((await first).content).toBe('It was denied.');
    expect(told()).toContain('Unknown payee.');

    await inbox.first().click();
    await sees(page, '"later"');
    await page.getByRole('button', { name: 'Approve' }).click();
    expect((await second).tool_calls).toHaveLength(1);
  });

  it('shows markup in the names of tools, fields and models as text', async ({ onTestFinished }) => {
    // Hosted providers refuse such a name, but local ones take it.
    const provider = await startProvider([calling(MARKUP, { other: MARKUP })], { lenient: true });
    onTestFinished(provider.close);
    const { gateway, ask } = await frontDoor([], { upstream: provider.url, config: { audit: { arguments: true } } });
    const parameters = { type: 'object', required: [MARKUP], properties: { [MARKUP]: { type: 'string' } } };
    const tools = [{ type: 'function', function: { name: MARKUP, parameters } }];
    await expect(ask({ model: MARKUP, tools })).rejects.toMatchObject({ code: 'tool_call_invalid' });
    const page = await open(gateway.url);
    await signIn(page, gateway.adminToken);
    await page.getByRole('region', { name: 'By tool' }).getByRole('link', { name: MARKUP }).click();
    await page.getByLabel('Remove the tool filter').waitFor();
    await page.getByRole('link', { name: `/${MARKUP}` }).click();
    await sees(page, `/${MARKUP} required`);
    await page.locator('tbody a').click();
    await sees(page, `"${MARKUP}"`);
    expect(await page.locator('.call strong').first().textContent()).toBe(MARKUP);
    expect(await page.locator('#planted').count()).toBe(0);
  });

  it('lets the read token see an approval and try arguments, but not decide', async () => {
    const { gateway, ask } = await bank(LARGE);
    const waiting = ask();
    const page = await open(gateway.url, '#/approvals');
    await signIn(page, READ_TOKEN);
    await sees(page, 'Sign in with the admin token');
    expect(await page.getByRole('button', { name: /Approve|Deny/ }).count()).toBe(0);

    await page.getByRole('link', { name: 'Try it' }).click();
    await page.getByRole('button', { name: 'Check' }).click();
    await sees(page, 'Rejected.');
    await page.getByLabel('Caller').fill('{"role": "teller", "user": "u_7"}');
    await page.getByLabel('Arguments').fill(`{to: 'a', "amount": ${AMOUNT},}`);
    await page.keyboard.press('Control+Enter');
    await sees(page, 'held until a person approves');
    expect(await page.locator('pre').textContent()).toContain(`"amount": ${AMOUNT},\n  "user_id": "u_7"`);

    const { data } = await (await gateway.admin('GET', '/admin/approvals')).json();
    await gateway.admin('POST', `/admin/approvals/${data[0].id}/approve`);
    await waiting;
  });

  it('compares versions to the digit, from a link that survives sign-in and a reload', async () => {
    const { gateway } = await bank();
    const publish = (version: string, maximum: string) =>
      gateway.admin(
        'POST',
        '/admin/tools',
        `{"name":"pay","version":"${version}","changelog":"A limit.","parameters":{"type":"object","properties":{"n":{"maximum":${maximum}}}}}`,
      );
    await publish('1.0.0', '9007199254740993');
    await publish('2.0.0', '9007199254740992');
    const page = await open(gateway.url, '#/tools/pay?version=2.0.0&from=1.0.0');
    await signIn(page, READ_TOKEN);
    await sees(page, 'Breaking');
    await page.reload();
    await sees(page, 'Breaking');
    expect((await page.locator('.changed').allTextContents()).map((line) => line.replace(/ +/, ' '))).toEqual([
      '- "version": "1.0.0",',
      '+ "version": "2.0.0",',
      '- "maximum": 9007199254740993',
      '+ "maximum": 9007199254740992',
    ]);
  });

  it('explains an empty gateway, a bad link and a gateway that does not answer', async () => {
    const { gateway } = await frontDoor([]);
    const page = await open(gateway.url);
    await signIn(page, gateway.adminToken);
    await sees(page, 'No requests in this range');
    for (const [hash, text] of [
      ['tools', 'No tools are registered'],
      ['approvals', 'Nothing is waiting'],
      ['requests/%E0%A4%', 'no request with this id'],
      ['overview?since=soon', 'since is not a time'],
      ['nowhere', 'no such page'],
    ]) {
      await page.goto(`${gateway.url}/ui#/${hash}`);
      await sees(page, text);
    }
    await page.context().setOffline(true);
    await page.keyboard.press('2');
    await sees(page, 'The gateway does not answer');
    await page.context().setOffline(false);
    await page.getByRole('button', { name: 'Try again' }).click();
    await sees(page, 'once it has ended');
    await page.getByRole('button', { name: 'Sign out' }).click();
    await page.reload();
    await page.getByLabel('Token').waitFor();
  });

  it('keeps every column in view beside a long name', async () => {
    const { gateway, ask } = await bank(calling('transfer', { to: 'a', amount: 5 }));
    await ask({ model: 'long'.repeat(20) });
    const page = await open(gateway.url, '', { viewport: { width: 1280, height: 800 } });
    await signIn(page, READ_TOKEN);
    for (const [key, text] of Object.entries({ 1: 'By model', 2: 'Trouble' })) {
      await page.locator(`[aria-keyshortcuts="${key}"]`).click();
      await sees(page, text);
      const hidden = await page
        .locator('.table')
        .last()
        .evaluate((table) => table.scrollWidth - table.clientWidth);
      expect([text, hidden]).toEqual([text, 0]);
    }
  });

  it("fits a phone, and follows the system's theme until one is chosen", async () => {
    const { gateway, ask } = await bank(calling('transfer', { to: 'a', amount: 5 }));
    await ask({ model: 'long'.repeat(40) });
    const page = await open(gateway.url, '', { viewport: { width: 375, height: 700 }, colorScheme: 'dark' });
    await signIn(page, READ_TOKEN);
    for (const [key, text] of Object.entries({ 1: 'By model', 2: 'Trouble', 3: 'Default version', 5: 'Verdict' })) {
      await page.getByText('Read-only', { exact: true }).waitFor();
      await page.locator(`[aria-keyshortcuts="${key}"]`).click();
      await sees(page, text);
      expect([text, await page.evaluate('document.documentElement.scrollWidth')]).toEqual([text, 375]);
    }
    const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
    const dark = await background();
    await page.getByRole('button', { name: 'Use light theme' }).click();
    await page.reload();
    expect(await background()).not.toBe(dark);
  });
});
