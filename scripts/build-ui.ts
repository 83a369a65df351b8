import { writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { licencesOf } from './licences.ts';

const { metafile } = await build({
  entryPoints: ['ui/main.tsx', 'ui/index.html', 'ui/icon.svg'],
  outdir: 'dist/ui',
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2023',
  loader: { '.html': 'copy', '.svg': 'copy', '.woff2': 'file' },
  metafile: true,
});
writeFileSync('dist/ui/licences.txt', licencesOf(metafile));
