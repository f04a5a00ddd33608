// The plugin in a game that is not Farstep.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { host, launch, SMALL, Tab } from './support/browser.js';
import { until } from './support/console.js';
import { change, film, record } from './support/film.js';
import { ROOT, Scene } from './support/programs.js';

test('Flatland runs in a browser, and a spell leads under its cover to another place', async (t) => {
  const scene = new Scene(t);
  const tab = await Tab.open(await launch(scene, SMALL));
  await tab.page.addInitScript(film);
  await tab.page.goto(await host(scene, join(ROOT, 'dist/flatland')));
  /** A letter for each frame so far: whether the grass at its left edge is lit. */
  const runs = () =>
    tab.page.evaluate(() =>
      window.reel.map(({ pixels }) => (Uint8Array.fromBase64(pixels)[4 * 160 * 70 + 1] > 60 ? 'o' : '.')).join(''),
    );
  const awaitRuns = (what, pattern) => until(what, async () => pattern.test(await runs()));
  await record(tab, 1, () => awaitRuns('a world', /o{5}$/));
  await tab.shoot('flatland');
  const { frames } = await record(tab, 1, async () => {
    await awaitRuns('a frame', /o/);
    await tab.page.locator('canvas').press('1');
    await awaitRuns('the cover to fall and lift', /\.o{10}/);
  });
  assert.ok(frames.some((frame) => frame.every((value, index) => value === frame[index % 4])));
  assert.ok(change(frames[0], frames.at(-1)) > 0.2);
  assert.deepEqual(tab.errors, []);
});
