// The package in a user's project, under each tool with no configuration.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import sirv from 'sirv';
import * as vite6 from 'vite6';
import * as vite7 from 'vite7';
import webpack from 'webpack';
import { launch } from './browser.js';

const FILES = {
  'package.json': '{}',
  'index.html': '<script type="module" src="main.js"></script>',
  'main.js': `
    import { Tweens } from 'tweenswarm';
    import { init, Tween } from 'tweenswarm/tween';
    init().then(() => {
      const [pool, box] = [new Tweens(1), { x: 0 }];
      pool.spawn({ from: 0, to: 40, ease: 'quadOut' });
      pool.step(0.5);
      new Tween(box).to({ x: 100 }, 400).start(0).update(100);
      return [...pool.values(), box.x].join();
    }).catch(String).then((result) => (document.title = result));`,
  'tween.js': `export * from 'tweenswarm/tween';`,
  'swarm.js': `export * from 'tweenswarm';`,
  'pool.test.js': `
    const { initSync, Tweens } = require('tweenswarm');
    const { Easing } = require('tweenswarm/tween');
    test('both APIs work', () => {
      initSync();
      expect(new Tweens(2).spawn({ from: [0, 0], to: new Float32Array(6) })).toHaveLength(3);
      expect(Easing.Quadratic.In(0.5)).toBe(0.25);
    });`,
};

// A copy and not a link, since Vite moves the code of a package only if it is really in node_modules.
const root = realpathSync(mkdtempSync(join(tmpdir(), 'tweenswarm-')));
for (const part of ['dist', 'package.json']) {
  cpSync(new URL(`../${part}`, import.meta.url), join(root, 'node_modules/tweenswarm', part), {
    recursive: true,
  });
}
for (const [name, text] of Object.entries(FILES)) writeFileSync(join(root, name), text);
const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(root, { recursive: true });
});

/** Serves a page on this machine, and returns the title that it gives itself. */
async function titleOf(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const page = await browser.newPage();
  try {
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    await page.waitForFunction(() => document.title);
    return await page.title();
  } finally {
    await page.close();
    server.close();
  }
}

/** Serves a bundler's `main.js`, which is all that it may need, in the project's page. */
function site(folder, options) {
  cpSync(join(root, 'index.html'), join(folder, 'index.html'));
  return sirv(folder, options);
}

async function bundle(entry, options) {
  const outdir = mkdtempSync(join(root, 'esbuild-'));
  await esbuild.build({ entryPoints: [join(root, entry)], bundle: true, outdir, ...options });
  return outdir;
}

for (const vite of [vite6, vite7]) {
  test(`it runs on the dev server of Vite ${vite.version}`, async (t) => {
    const server = await vite.createServer({
      root,
      logLevel: 'error',
      server: { middlewareMode: true, ws: false },
    });
    t.after(() => server.close());
    assert.equal(await titleOf(server.middlewares), '30,25');
  });
}

test('it runs when Vite has built it', async () => {
  await vite7.build({ root, logLevel: 'error' });
  assert.equal(await titleOf(sirv(join(root, 'dist'))), '30,25');
});

test('it runs when webpack has built it', async () => {
  const path = join(root, 'webpack');
  const stats = await promisify(webpack)({
    context: root,
    entry: './main.js',
    mode: 'production',
    output: { path },
  });
  assert.deepEqual(stats.compilation.errors, []);
  assert.equal(await titleOf(site(path)), '30,25');
});

test("it runs when esbuild has built it, unless the page's policy forbids wasm, which it names", async () => {
  const folder = await bundle('main.js');
  const under = (sources) =>
    titleOf(
      site(folder, {
        setHeaders: (response) =>
          response.setHeader(
            'Content-Security-Policy',
            `default-src 'none'; script-src ${sources}`,
          ),
      }),
    );
  assert.equal(await under("'self' 'wasm-unsafe-eval'"), '30,25');
  assert.match(await under("'self'"), /add 'wasm-unsafe-eval' .* Content Security Policy/);
});

for (const [api, kilobytes] of [
  ['tween', 8],
  ['swarm', 800],
]) {
  test(`all of the ${api} API, with its init, is under ${kilobytes} kB gzipped`, async () => {
    const folder = await bundle(`${api}.js`, { format: 'esm', minify: true });
    const { length } = gzipSync(readFileSync(join(folder, `${api}.js`)));
    assert.ok(length < kilobytes * 1000, `it is ${length} bytes`);
  });
}

test('Jest can require it', async () => {
  const jest = createRequire(import.meta.url).resolve('jest/bin/jest');
  const args = [jest, '--cacheDirectory', join(root, 'cache')];
  const { stderr } = await promisify(execFile)(process.execPath, args, { cwd: root });
  assert.match(stderr, /1 passed/);
});
