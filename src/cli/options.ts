import { type Command, InvalidArgumentError } from 'commander';
import { isObject, type JsonObject } from '../core/values.ts';
import { parseStrict } from '../json/parse-strict.ts';

/** Declares a subcommand that talks to a running gateway. Its options include GatewayOptions. */
export function gatewayCommand(parent: Command, usage: string, description: string): Command {
  return parent
    .command(usage)
    .description(description)
    .option('--url <url>', 'the gateway (default: CALLGATE_URL, else CALLGATE_HOST and CALLGATE_PORT)')
    .option('--json', 'print JSON');
}

export function positiveInteger(text: string): number {
  if (/^[1-9]\d{0,14}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number, 1 or more.');
}

export function jsonObject(text: string): JsonObject {
  const parsed = parseStrict(text);
  if (!parsed.ok || !isObject(parsed.value)) {
    throw new InvalidArgumentError('It must be a JSON object with each key once, such as {"tenant":"acme"}.');
  }
  if (!parsed.exact) throw new InvalidArgumentError('A number in it may lose digits. Put it in quotes.');
  return parsed.value;
}

export function repeated(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

export function commaList(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...text.split(',').map((item) => item.trim())];
}
