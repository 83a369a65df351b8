import { readdirSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';

const [folder, ...asked] = process.argv.slice(2);
const known = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith('.ts') && file !== 'main.ts')
  .map((file) => basename(file, '.ts'));

function refuse(problem: string): never {
  console.error(`${problem}\nUsage: npm run conformance -- DATA_FOLDER [${known.join(' | ')}]...`);
  process.exit(1);
}

if (!folder) refuse('Name the data folder.');
if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) refuse(`${folder} is not a folder.`);
for (const name of asked) if (!known.includes(name)) refuse(`There is no check named ${name}.`);

const failed: string[] = [];
for (const name of asked.length > 0 ? asked : known) {
  console.log(`\n== ${name}`);
  try {
    const check: { run?(dataFolder: string): Promise<boolean> } = await import(`./${name}.ts`);
    if (!check.run) console.log('Not a check: it exports no `run`.');
    else if (!(await check.run(resolve(folder)))) failed.push(name);
  } catch (error) {
    const { code, path } = error as NodeJS.ErrnoException;
    const lacksData = code === 'ENOENT' && path?.startsWith(resolve(folder));
    console.error(lacksData ? `${path} is missing. docs/development.md says what the data folder holds.` : error);
    failed.push(name);
  }
}
console.log(failed.length > 0 ? `\nFailed: ${failed.join(', ')}` : '\nEvery check passed.');
process.exitCode = failed.length > 0 ? 1 : 0;
