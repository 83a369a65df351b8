import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { parseDocument } from '../core/document.ts';
import { messageOf, UsageError } from '../core/errors.ts';
import { valueAt } from '../core/pointer.ts';
import type { ReadOptions } from '../registry/check-definition.ts';
import { readDefinition } from '../registry/read-definition.ts';
import { isToolFile } from '../registry/scan-folder.ts';
import type { ToolVersion } from '../registry/tool-version.ts';

type Git = (args: string[], input?: string) => Buffer;

/** The tools at a git ref. A file that was invalid then bound nobody, and is left out. */
export interface History {
  /** Those that the paths held. */
  readonly held: readonly ToolVersion[];
  /** Where else a tool's past may be: beside a named file, or in a file that has been moved or removed since. */
  readonly nearby: readonly ToolVersion[];
}

export function historyAt(ref: string, paths: readonly string[], options: ReadOptions): History {
  const withinByFolder = new Map<string, string[]>();
  for (const path of paths) {
    const [folder, within] = statSync(path).isDirectory() ? [path, '.'] : [dirname(path), basename(path)];
    withinByFolder.set(folder, [...(withinByFolder.get(folder) ?? []), within]);
  }
  const histories = [...withinByFolder].map(([folder, within]) => folderHistory(ref, folder, within, options));
  return { held: histories.flatMap(({ held }) => held), nearby: histories.flatMap(({ nearby }) => nearby) };
}

function folderHistory(ref: string, folder: string, within: string[], options: ReadOptions): History {
  const git: Git = (args, input) => {
    try {
      return execFileSync('git', args, { cwd: folder, input, stdio: 'pipe', maxBuffer: 2 ** 30 });
    } catch (error) {
      const cause = String(valueAt(error, '/stderr') ?? '').trim() || messageOf(error);
      throw new UsageError(`git cannot read ${folder} at ${ref} (${cause}). In a shallow clone, fetch that ref first.`);
    }
  };
  const revParse = (...args: string[]): string => String(git(['rev-parse', ...args])).trim();
  const list = (command: string, ...args: string[]): string[] =>
    String(git([command, '-z', '--name-only', ...args]))
      .split('\0')
      .filter((name) => isToolFile(basename(name)) && !/(^|\/)[.#~]|\n/.test(name));

  const commit = revParse('--verify', '--end-of-options', `${ref}^{commit}`);
  const top = revParse('--show-cdup');
  const removed = list('diff', '--no-renames', '--no-relative', '--diff-filter=D', commit, '--');
  const beside = within.includes('.') ? [] : list('ls-tree', commit);
  const read = (names: string[]): ToolVersion[] =>
    textsAt(git, commit, names).flatMap(({ name, text }) => readTool(text, join(folder, name), options));
  return {
    held: read(list('ls-tree', '-r', commit, '--', ...within)),
    nearby: read([...beside, ...removed.map((name) => top + name)]),
  };
}

function textsAt(git: Git, commit: string, names: string[]): { name: string; text: string }[] {
  const batch = git(
    ['cat-file', '--batch', '--follow-symlinks'],
    names.map((name) => `${commit}:./${name}\n`).join(''),
  );
  // Each answer is a line that ends in a size, then that many bytes and a line break.
  let offset = 0;
  return names.map((name) => {
    const start = batch.indexOf('\n', offset) + 1;
    const size = Number(batch.toString('utf8', offset, start).split(' ').at(-1));
    offset = Number.isNaN(size) ? start : start + size + 1;
    return { name, text: batch.toString('utf8', start, offset) };
  });
}

function readTool(text: string, file: string, options: ReadOptions): ToolVersion[] {
  try {
    const reading = readDefinition(parseDocument(text, file), options);
    return reading.ok ? [{ ...reading.tool, file }] : [];
  } catch (error) {
    if (error instanceof UsageError) return [];
    throw error;
  }
}
