// The demo in headless Chromium.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { launch } from './browser.js';

const [WIDTH, HEIGHT] = [1280, 720];

/** Runs in the page: after some more frames, the lit pixels' number, hash and mean x. */
async function look(frames) {
  for (let frame = 0; frame < frames; frame++) await new Promise(requestAnimationFrame);
  const canvas = document.querySelector('canvas');
  const { width, height } = canvas;
  const copy = new OffscreenCanvas(width, height).getContext('2d');
  copy.drawImage(canvas, 0, 0);
  const { data } = copy.getImageData(0, 0, width, height);
  let [lit, hash, sum] = [0, 0, 0];
  for (let at = 0; at < data.length; at += 4) {
    const light = data[at] + data[at + 1] + data[at + 2];
    hash = (Math.imul(hash, 31) + light) | 0;
    if (light > 100) [lit, sum] = [lit + 1, sum + ((at / 4) % width)];
  }
  return { lit, hash, x: sum / lit };
}

test('the demo draws, moves, obeys its controls and logs no error', async (t) => {
  const serve = fileURLToPath(new URL('../demo/serve.js', import.meta.url));
  const server = spawn(process.execPath, [serve, '--port', '0'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  t.after(() => server.kill());
  const address = String(await once(server.stdout, 'data')).trim();
  assert.equal(new URL(address).hostname, '127.0.0.1');
  const browser = await launch();
  t.after(() => browser.close());

  const page = await browser.newPage({ viewport: { width: WIDTH, height: HEIGHT } });
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => {
    const bad = message.type() === 'error' || message.text().includes('INVALID_');
    if (bad) errors.push(message.text());
  });
  const shows = (id, text) => page.locator(id, { hasText: text }).waitFor();
  const picture = (frames = 2) => page.evaluate(look, frames);

  await page.goto(address);
  await shows('#moving', /^200,120$/);
  assert.ok(Number(await page.textContent('#cost')) > 0, 'the simulation time is on show');
  const first = await picture();
  assert.ok(first.lit > 30_000 && first.lit < (WIDTH * HEIGHT) / 2, `${first.lit} pixels are lit`);
  assert.notEqual((await picture()).hash, first.hash, 'it moves');

  await page.fill('#speed', '0');
  assert.equal((await picture()).hash, (await picture()).hash, 'a time scale of 0 holds it still');

  await page.fill('#count', '20000');
  await shows('#moving', /^20,120$/);
  const fewer = await picture();
  assert.ok(fewer.lit < first.lit / 2, `${fewer.lit} pixels are lit`);

  // Each change fires a new swarm, at wherever the pointer is.
  await page.mouse.move(WIDTH - 1, HEIGHT / 2);
  await page.selectOption('#pattern', 'Fountain');
  const right = await picture();
  await page.mouse.move(0, HEIGHT - 1);
  await page.selectOption('#ease', 'linear');
  const left = await picture();
  assert.ok(
    right.x > WIDTH / 2 + 50 && left.x < WIDTH / 2 - 50,
    `the swarm is at ${right.x}, then ${left.x}`,
  );

  assert.deepEqual(errors, []);
});
