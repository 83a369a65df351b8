import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { UsageError } from './errors.ts';

const CONFIG_NAME = /^callgate\.ya?ml$/i;
/** Other formats, slips for .yaml, and what an editor adds unasked. Those of backups and examples are left out. */
const EXTENSIONS = /(?:\.(?:[yaml]{2,5}|json[c5]?|toml|txt|rtf))+[. ]*$/;

/** The folder's config file. A misnamed one is refused, since without its keys the gateway would run open. */
export function configFileIn(folder: string): string | undefined {
  const names = namesIn(folder);
  const exact = names.filter((name) => CONFIG_NAME.test(name));
  // Beside the real file, a name such as callgate2.yaml is no slip.
  const slips = exact.length > 0 ? 0 : 1;
  const misnamed = names.filter((name) => isNearMiss(name, slips) && hasContent(join(folder, name)));
  const [file, rival] = [...exact, ...misnamed].map((name) => join(folder, name));
  if (file && exact.length === 0) {
    const cure = 'Rename it to callgate.yaml, move it away, or name the file to read in CALLGATE_CONFIG';
    throw new UsageError(`${file} looks like a config file, but that name is not read. ${cure}`);
  }
  if (rival) throw new UsageError(`Both ${file} and ${rival} exist; keep one, or name one in CALLGATE_CONFIG`);
  return file;
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    // A service's user may be allowed into a folder that it may not list.
    return ['callgate.yaml', 'callgate.yml'].filter((name) => existsSync(join(folder, name)));
  }
}

function isNearMiss(name: string, slips: number): boolean {
  const lowered = name.toLowerCase();
  if (CONFIG_NAME.test(name) || !EXTENSIONS.test(lowered)) return false;
  // Emacs's lock file starts with ".#", and macOS keeps a file's attributes under "._".
  if (/^\.[#_]/.test(name)) return false;
  const stem = lowered.replace(EXTENSIONS, '').replace(/[ ._-]|conf(?:ig)?$|rc$/g, '');
  return distance(stem, 'callgate') <= slips;
}

/** `callgate serve > callgate.json` starts beside an empty file of that name. */
function hasContent(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() === true && stats.size > 0;
}
