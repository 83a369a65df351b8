import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isToken } from '../core/config-variables.ts';
import { messageOf, UsageError } from '../core/errors.ts';
import { makeDataFolder } from '../store/data-folder.ts';

export function adminTokenFile(dataFolder: string): string {
  return join(dataFolder, 'admin-token');
}

/** The token in the data folder, which the first start makes. */
export function storedAdminToken(dataFolder: string): string {
  const file = adminTokenFile(dataFolder);
  let token: string;
  try {
    if (!existsSync(file)) createToken(dataFolder, file);
    token = readFileSync(file, 'utf8').trim();
  } catch (error) {
    throw new UsageError(`${file} cannot be used: ${messageOf(error)}. Set CALLGATE_DATA to a writable folder.`);
  }
  if (isToken(token)) return token;
  throw new UsageError(`${file} must hold one token of printable ASCII. Delete it to have a new one made.`);
}

/** The file appears whole or not at all, and of two processes that start together the first one's token stands. */
function createToken(dataFolder: string, file: string): void {
  const draft = `${file}.${process.pid}`;
  makeDataFolder(dataFolder);
  writeFileSync(draft, `${randomBytes(32).toString('base64url')}\n`, { mode: 0o600, flush: true });
  try {
    linkSync(draft, file);
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    rmSync(draft);
  }
}
