// Builds the package into dist/, and the demo as a static site into demo/site/.
// With --wasm-only it stops after cargo, and so needs nothing from `npm ci`.

import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { translate } from './abi.js';

const TARGET = 'wasm32-unknown-unknown';

function run(command, args, advice, env = {}) {
  // To stderr, so that what `npm pack` prints is still only the name of its file.
  const stdio = ['ignore', process.stderr, process.stderr];
  if (spawnSync(command, args, { stdio, env: { ...process.env, ...env } }).status !== 0) {
    console.error(advice);
    process.exit(1);
  }
}

function compile(project) {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  run(process.execPath, [tsc, '--project', project], 'The TypeScript did not compile.');
}

/** Copies dist/ to dist/cjs/ as CommonJS. The same declarations serve, under that folder's type. */
async function copyAsCommonJs(esbuild) {
  await esbuild.build({ entryPoints: ['dist/**/*.js'], format: 'cjs', outdir: 'dist/cjs' });
  for (const file of readdirSync('dist', { recursive: true })) {
    if (file.endsWith('.d.ts')) cpSync(`dist/${file}`, `dist/cjs/${file}`);
  }
  writeFileSync('dist/cjs/package.json', '{ "type": "commonjs", "sideEffects": false }\n');
}

process.chdir(fileURLToPath(new URL('.', import.meta.url)));

run(
  'cargo',
  [
    'build',
    '--release',
    '--locked',
    '--package=tweenswarm-wasm',
    `--target=${TARGET}`,
    '--manifest-path=wasm/Cargo.toml',
    '--target-dir=wasm/target',
  ],
  `The wasm did not build. It needs cargo 1.90 or later, and \`rustup target add ${TARGET}\`.`,
  // This variable outranks any flags of the user's, which are meant for another target.
  { CARGO_ENCODED_RUSTFLAGS: '-Ctarget-feature=+simd128' },
);
if (process.argv[2] === '--wasm-only') process.exit();

const esbuild = await import('esbuild');
const zstd = await (await import('@hpcc-js/wasm-zstd')).Zstd.load();
const wasm = readFileSync(`wasm/target/${TARGET}/release/tweenswarm_wasm.wasm`);

for (const folder of ['dist', 'demo/site']) rmSync(folder, { recursive: true, force: true });
const exported = WebAssembly.Module.exports(new WebAssembly.Module(wasm)).map(({ name }) => name);
const header = readFileSync('../c/include/tweenswarm.h', 'utf8');
writeFileSync('src/engine/abi.ts', translate(header, exported));
compile('.');
writeFileSync('dist/tweenswarm.wasm', wasm);
await esbuild.build({
  entryPoints: ['src/engine/embedded.ts'],
  outfile: 'dist/engine/embedded.js',
  bundle: true,
  format: 'esm',
  define: {
    WASM_LENGTH: String(wasm.length),
    // Zstandard finds the code that is alike for each kind of pool, which is too far apart for gzip.
    PACKED_WASM: JSON.stringify(Buffer.from(zstd.compress(wasm, 19)).toString('base64')),
  },
});
for (const licence of ['LICENSE-APACHE', 'LICENSE-MIT'])
  cpSync(`../../${licence}`, `dist/${licence}`);
for (const name of ['fflate', 'fzstd'])
  cpSync(`node_modules/${name}/LICENSE`, `dist/LICENSE-${name}`);

compile('demo');
cpSync('dist', 'demo/site/tweenswarm', { recursive: true });
for (const file of ['index.html', 'style.css']) cpSync(`demo/${file}`, `demo/site/${file}`);

await copyAsCommonJs(esbuild);
