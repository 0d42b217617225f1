// The demo in headless Chromium.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { launch } from './browser.js';
import { assertClose } from './scenario.js';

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

const serve = fileURLToPath(new URL('../demo/serve.js', import.meta.url));
const server = spawn(process.execPath, [serve, '--port', '0'], {
  stdio: ['ignore', 'pipe', 'inherit'],
});
after(() => server.kill());
const address = String(await once(server.stdout, 'data')).trim();
const browser = await launch();
after(() => browser.close());

/** Runs in the page: notes the options of each later spawn of bullets in `window.spawns`. */
async function watchSpawns() {
  const { prototype } = (await import('tweenswarm')).Tweens;
  const { spawn } = prototype;
  window.spawns = [];
  prototype.spawn = function (options) {
    window.spawns.push(options);
    return spawn.call(this, options);
  };
}

/** Opens the demo with few bullets, since Chromium draws them with no GPU. */
async function visit(t, options, prepare = () => {}) {
  const page = await browser.newPage({ viewport: { width: 900, height: 540 }, ...options });
  t.after(() => page.close());
  const body = readFileSync(new URL('../demo/site/index.html', import.meta.url), 'utf8');
  await page.route(address, (route) =>
    route.fulfill({
      contentType: 'text/html',
      body: body.replace('value="200000"', 'value="10000"'),
    }),
  );
  await prepare(page);
  await page.goto(address);
  return {
    page,
    shows: (id, text) => page.locator(id, { hasText: text }).waitFor({ state: 'attached' }),
  };
}

test('the demo draws, moves, obeys its controls and logs no error', async (t) => {
  assert.equal(new URL(address).hostname, '127.0.0.1');
  const page = await browser.newPage({ viewport: { width: WIDTH, height: HEIGHT } });
  t.after(() => page.close());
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

test('on a phone the panel is put away, every control can be reached, and a rotation keeps the aim in view', async (t) => {
  const [upright, sideways] = [
    { width: 390, height: 664 },
    { width: 750, height: 342 },
  ];
  const { page, shows } = await visit(t, {
    viewport: upright,
    isMobile: true,
    hasTouch: true,
    reducedMotion: 'reduce',
  });
  await shows('#moving', /^10,120$/);
  const closed = await page.locator('#panel').boundingBox();
  assert.ok(closed.y + closed.height < 110, `the panel is ${closed.height} high`);
  await page.touchscreen.tap(380, 650);

  await page.tap('summary');
  for (const viewport of [upright, sideways]) {
    await page.setViewportSize(viewport);
    for (const control of await page.locator('input, select').all()) {
      await control.scrollIntoViewIfNeeded();
      const { y, height } = await control.boundingBox();
      assert.ok(
        height >= 44 && y >= 0 && y + height <= viewport.height,
        `a control is ${height} high, at ${y}`,
      );
    }
  }

  await page.evaluate(watchSpawns);
  await page.selectOption('#ease', 'linear');
  const [x, y] = await (await page.waitForFunction(() => window.spawns[0]?.to)).jsonValue();
  // Sideways, the bottom right corner of the screen is at 750 / 342 and -1 in the scene.
  assert.ok(x > 2 && x < 750 / 342 && y < -0.9 && y > -1, `the aim is at ${x}, ${y}`);
});

test('the panel', async (t) => {
  const { page, shows } = await visit(t, { reducedMotion: 'reduce' });
  await shows('#moving', /^10,120$/);

  await t.test('starts the scene still, for a visitor who prefers reduced motion', async () => {
    await shows('#status', /Raise the time scale/);
    assert.equal((await page.evaluate(look, 2)).hash, (await page.evaluate(look, 2)).hash);
  });

  await t.test('moves no control when a figure gains digits', async () => {
    const [short, long] = await page.evaluate(() =>
      [
        ['1.00', '120', '9'],
        ['1000.00', '1,000,120', '144'],
      ].map((figures) => {
        ['cost', 'moving', 'rate'].forEach(
          (id, index) => (document.getElementById(id).textContent = figures[index]),
        );
        return document.getElementById('count').getBoundingClientRect().toJSON();
      }),
    );
    assert.deepEqual(long, short);
  });

  await t.test('fires each new bullet once for a held key, and none in its handlers', async () => {
    await page.evaluate(watchSpawns);
    const spawnsAtOnce = await page.evaluate(() => {
      const count = document.getElementById('count');
      for (let step = 0; step < 3; step++) {
        count.stepUp();
        for (const type of ['input', 'change']) count.dispatchEvent(new Event(type));
      }
      return window.spawns.length;
    });
    await shows('#moving', /^40,120$/);
    const counts = await page.evaluate(() => window.spawns.map(({ count }) => count));
    assert.deepEqual([spawnsAtOnce, counts], [0, [30_000]]);
  });

  await t.test('reports a lost context, and the picture comes back with it', async () => {
    const context = await page.evaluateHandle(() =>
      document.querySelector('canvas').getContext('webgl2').getExtension('WEBGL_lose_context'),
    );
    await context.evaluate((extension) => extension.loseContext());
    await shows('#status', /took the picture away/);
    assert.deepEqual(
      [await page.textContent('#rate'), await page.isDisabled('#count')],
      ['–', true],
    );
    await context.evaluate((extension) => extension.restoreContext());
    await shows('#status', /Raise the time scale/);
    assert.ok((await page.evaluate(look, 2)).lit > 3000);
  });
});

/** Runs in the page: keeps the ship's place in `window.ship`, and makes each step `haste` times as long. */
async function watchShip() {
  const { prototype } = (await import('tweenswarm')).Shots;
  const { stepAgainst } = prototype;
  prototype.stepAgainst = function (seconds, targets) {
    if (targets[0]?.graze) window.ship = targets[0].center;
    return stepAgainst.call(this, seconds * (window.haste ?? 1), targets);
  };
}

async function startFight(t, options) {
  const visited = await visit(t, options);
  await visited.shows('#moving', /^10,120$/);
  await visited.page.evaluate(watchShip);
  await visited.page.click('#switch');
  await visited.page.waitForFunction(() => window.ship);
  return visited;
}

test('the fight is flown by keys, ends, starts again and is left', async (t) => {
  const { page, shows } = await startFight(t, {});
  await page.keyboard.press('Space');
  await page.keyboard.down('ArrowUp');
  await page.keyboard.down('KeyD');
  await page.waitForFunction(() => window.ship[0] > -290 && window.ship[1] > 10);
  for (const key of ['ArrowUp', 'KeyD']) await page.keyboard.up(key);
  await page.evaluate(() => (window.haste = 4));
  await shows('#status', /You lost/);
  assert.equal(await page.textContent('#lives'), '0 of 3');

  await page.evaluate(() => (window.haste = 1));
  await page.keyboard.press('Enter');
  await shows('#lives', '3 of 3');
  await page.click('#switch');
  await shows('#status', /Point or touch/);
  assert.deepEqual([await page.isVisible('#count'), await page.isVisible('#score')], [true, false]);
});

test('on a phone the ship follows a finger, and the arena turns with the screen', async (t) => {
  const upright = { width: 390, height: 664 };
  const { page } = await startFight(t, { viewport: upright, isMobile: true, hasTouch: true });
  const session = await page.context().newCDPSession(page);
  /** How far the ship moves in the arena, when a finger goes up the screen. */
  const swipeUp = async () => {
    const [x, y] = await page.evaluate(() => window.ship);
    for (const [type, touchPoints] of [
      ['touchStart', [{ x: 200, y: 300 }]],
      ['touchMove', [{ x: 200, y: 260 }]],
      ['touchEnd', []],
    ]) {
      await session.send('Input.dispatchTouchEvent', { type, touchPoints });
    }
    await page.waitForFunction((before) => String(window.ship) !== before, String([x, y]));
    const [newX, newY] = await page.evaluate(() => window.ship);
    return [newX - x, newY - y];
  };
  // With its margin, the arena is 816 by 466.
  assertClose(await swipeUp(), [(40 * 816) / 664, 0], 0.5);
  await page.setViewportSize({ width: 750, height: 342 });
  assertClose(await swipeUp(), [0, (40 * 466) / 342], 0.5);
});

test('a failed load tells the visitor, and leaves the controls off', async (t) => {
  for (const [spoil, message] of [
    [(page) => page.route('**/embedded.js', (route) => route.abort()), /did not load/],
    [(page) => page.addInitScript(() => delete window.WebAssembly), /cannot run the demo/],
    [
      (page) => page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null)),
      /needs WebGL 2/,
    ],
  ]) {
    const { page, shows } = await visit(t, {}, spoil);
    await shows('#status', message);
    assert.ok(await page.isDisabled('#count'));
  }
});
