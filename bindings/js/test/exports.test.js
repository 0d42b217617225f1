// A wasm module keeps the code of all that it exports, and every visitor downloads that.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';

const inPackage = (path) => new URL(`../${path}`, import.meta.url);

test('the wasm exports no function that the package never calls', () => {
  const code = readdirSync(inPackage('dist'), { recursive: true })
    .filter((file) => /^(engine|swarm).*\.js$/.test(file))
    .map((file) => readFileSync(inPackage(`dist/${file}`), 'utf8'));
  const called = new Set(code.join().match(/tws_\w+/g));
  const module = new WebAssembly.Module(readFileSync(inPackage('dist/tweenswarm.wasm')));
  // The names of the initialisers are put together as the code runs.
  const names = WebAssembly.Module.exports(module)
    .map(({ name }) => name)
    .filter((name) => /^tws_(?!.*_def_init)/.test(name));
  assert.ok(names.includes('tws_pool_step'));
  assert.deepEqual(
    names.filter((name) => !called.has(name) && !called.has(`${name}_each`)),
    [],
  );
});
