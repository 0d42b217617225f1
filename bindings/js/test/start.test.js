// The ways to start the wasm module, each in a process of its own.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { test } from 'node:test';
import { promisify } from 'node:util';

/** What a script prints. */
async function run(script, ...flags) {
  const args = [...flags, '--input-type=module', '--eval', script];
  const { stdout } = await promisify(execFile)(process.execPath, args, {
    cwd: new URL('..', import.meta.url),
  });
  return stdout.trim();
}

test('initSync is ready at once, and an init that was under way does not replace its module', async () => {
  const script = `
    import { init, initSync, Tweens } from 'tweenswarm';
    const loading = init();
    initSync();
    const pool = new Tweens(1);
    pool.spawn({ count: 3, from: 0, to: 1 });
    await loading;
    console.log(pool.size);`;
  assert.equal(await run(script), '3');
});

test("the tween entry's init readies the swarm API, even one that is imported later", async () => {
  const script = `
    import { init } from 'tweenswarm/tween';
    await init();
    const { Tweens } = await import('tweenswarm');
    console.log(new Tweens(1).size);`;
  assert.equal(await run(script), '0');
});

test("a source given to the tween entry's init is the one that a later import uses", async () => {
  const script = (source, use) => `
    import { init } from 'tweenswarm/tween';
    try {
      await init(${source});
      const swarm = await import('tweenswarm');
      ${use};
      console.log(new swarm.Tweens(1).size);
    } catch ({ code, message }) {
      console.log(code, message);
    }`;
  assert.equal(await run(script("import.meta.resolve('tweenswarm/tweenswarm.wasm')", '')), '0');
  const empty = 'Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0)';
  for (const use of ['', 'await swarm.init()', 'swarm.initSync()']) {
    assert.match(await run(script(empty, use)), /^load .*some other module/);
  }
  assert.equal(await run(script(empty, 'await swarm.init().catch(() => swarm.init())')), '0');
  assert.match(await run(script('new Uint8Array(3)', '')), /^load .*check the argument/);
});

test(
  'where Node can require an ES module, require and import share one copy',
  { skip: !process.features.require_module },
  async () => {
    const script = `
    import { createRequire } from 'node:module';
    import { Tweens } from 'tweenswarm';
    console.log(createRequire(process.cwd() + '/')('tweenswarm').Tweens === Tweens);`;
    assert.equal(await run(script), 'true');
  },
);

const PRINT_FAILURE = `
  import { init } from 'tweenswarm';
  await init().catch(({ code, message }) => console.log(code, message));`;

test('a lack of WebAssembly is named', async () => {
  assert.match(await run(PRINT_FAILURE, '--no-expose-wasm'), /^load .*WebAssembly is missing/);
});

test('a lack of SIMD is named', { skip: process.arch !== 'x64' }, async () => {
  const printed = await run(PRINT_FAILURE, '--no-enable-sse4-1', '--no-enable-ssse3');
  assert.match(printed, /^load .*lacks WebAssembly SIMD/);
});
