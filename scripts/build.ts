// Bundles src/ into dist/, or the folder given. Node takes longer to find and link many modules than to run them.
// `dependencies` are loaded from node_modules. Any other package that src/ imports is taken into the bundle.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build, type Plugin, transform } from 'esbuild';
import { licencesOf } from './licences.ts';

const OUT = process.argv[2] ?? 'dist';

/** js-yaml builds its parser's state with a spread. Node 20 gives each a new shape, and then parses 4 times slower. */
const yamlWithoutSpread: Plugin = {
  name: 'yaml-without-spread',
  setup({ onLoad }) {
    onLoad({ filter: /js-yaml\.mjs$/ }, async ({ path }) => {
      const { code } = await transform(readFileSync(path), { supported: { 'object-rest-spread': false } });
      return { contents: code };
    });
  },
};

rmSync(`${OUT}/cli`, { recursive: true, force: true });
const { metafile } = await build({
  // The benchmark replaces a method of Telemetry, so that module needs a name that stays the same.
  entryPoints: ['src/cli/main.ts', 'src/telemetry/telemetry.ts'],
  outdir: OUT,
  // As deep as src/core/ and src/server/, so that their paths to the package's files hold.
  chunkNames: 'cli/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.20',
  external: Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).dependencies),
  plugins: [yamlWithoutSpread],
  metafile: true,
});
writeFileSync(`${OUT}/cli/licences.txt`, licencesOf(metafile));
