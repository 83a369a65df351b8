import { readdirSync, readFileSync } from 'node:fs';
import type { Metafile } from 'esbuild';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const COPYRIGHT_HEADER = /^\/\/ Copyright.*(?:\n\/\/.*)*/;
/** An unchanged copy of the Apache License, for the packages that name it but do not hold it. */
const APACHE_LICENSE = 'node_modules/@opentelemetry/api/LICENSE';

/** The licence of every package in a bundle. Throws for a package that states none. */
export function licencesOf({ inputs }: Metafile): string {
  const files = Object.keys(inputs);
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file) ?? []));
  const sections = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(read(`${folder}/package.json`));
    const own = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    const sources = files.filter((file) => file.startsWith(`${folder}/`));
    const texts = own ? [read(`${folder}/${own}`)] : copyrightHeaders(sources);
    if (texts.length === 0) throw new Error(`${name} is bundled, but has no licence text.`);
    if (!own && license.includes('Apache-2.0')) texts.push(read(APACHE_LICENSE));
    return [`${name} ${version}`, ...texts].join('\n\n');
  });
  return sections.join('\n\n');
}

function copyrightHeaders(files: string[]): string[] {
  return [...new Set(files.flatMap((file) => COPYRIGHT_HEADER.exec(read(file)) ?? []))];
}

function read(file: string): string {
  return readFileSync(file, 'utf8');
}
