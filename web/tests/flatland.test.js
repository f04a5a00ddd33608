// The plugin in a game that is not Farstep.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { PNG } from 'pngjs';

import { host, launch, Tab } from './support/browser.js';
import { until } from './support/console.js';
import { ROOT, Scene } from './support/programs.js';

test('Flatland runs in a browser, and its cover falls and lifts for a teleport', async (t) => {
  const scene = new Scene(t);
  const tab = await Tab.open(await launch(scene), await host(scene, join(ROOT, 'dist/flatland')));
  const colours = async () => {
    const { data } = PNG.sync.read(await tab.page.screenshot());
    return new Set(new Uint32Array(data.buffer, data.byteOffset, data.length / 4)).size;
  };
  await until('a world', async () => (await colours()) > 200);
  await tab.shoot('flatland');
  await tab.page.locator('canvas').press('h');
  await until('the cover', async () => (await colours()) < 20);
  await until('the reveal', async () => (await colours()) > 200);
  assert.deepEqual(tab.errors, []);
});
