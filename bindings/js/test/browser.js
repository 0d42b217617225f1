// Headless Chromium, which is found in CHROMIUM or on the PATH.

import assert from 'node:assert/strict';
import { chromium } from 'playwright-core';
import which from 'which';

function findChromium() {
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  const found =
    process.env.CHROMIUM ?? names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  assert.ok(found, 'install Chromium, or put its path in CHROMIUM');
  return found;
}

export function launch() {
  const args = ['--enable-unsafe-swiftshader', '--disable-quic'];
  return chromium.launch({ executablePath: findChromium(), args });
}
