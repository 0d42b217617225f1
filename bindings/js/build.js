// Builds the package into dist/, and the demo as a static site into demo/site/.
// With --wasm-only it stops after cargo, and so needs nothing from `npm ci`.

import { spawnSync } from 'node:child_process';
import { cpSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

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

process.chdir(fileURLToPath(new URL('.', import.meta.url)));

run(
  'cargo',
  [
    'build',
    '--release',
    '--locked',
    `--target=${TARGET}`,
    '--manifest-path=wasm/Cargo.toml',
    '--target-dir=wasm/target',
  ],
  `The wasm did not build. It needs cargo 1.90 or later, and \`rustup target add ${TARGET}\`.`,
  // This variable outranks any flags of the user's, which are meant for another target.
  { CARGO_ENCODED_RUSTFLAGS: '-Ctarget-feature=+simd128' },
);
if (process.argv[2] === '--wasm-only') process.exit();

for (const folder of ['dist', 'demo/site']) rmSync(folder, { recursive: true, force: true });
compile('.');
cpSync(`wasm/target/${TARGET}/release/tweenswarm_wasm.wasm`, 'dist/tweenswarm.wasm');
for (const licence of ['LICENSE-APACHE', 'LICENSE-MIT'])
  cpSync(`../../${licence}`, `dist/${licence}`);

compile('demo');
cpSync('dist', 'demo/site/tweenswarm', { recursive: true });
for (const file of ['index.html', 'style.css']) cpSync(`demo/${file}`, `demo/site/${file}`);
