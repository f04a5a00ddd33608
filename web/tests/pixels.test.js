// Rules 6 and 7 on the browser's own pixels: the cut is never seen, and the reveal shows a finished world.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { BACKEND, host, launch, SMALL, Tab } from './support/browser.js';
import { until } from './support/console.js';
import { change, film, isBlack, record } from './support/film.js';
import { Scene } from './support/programs.js';

/** A frame of a fade as it would look with no cover, which scales linear light. */
function uncovered(frame, clear) {
  const linear = (value) => (value / 255) ** 2.2;
  const light = (pixels) => pixels.reduce((sum, value, index) => sum + (index % 4 < 3 ? linear(value) : 0), 0);
  const gain = (light(clear) / light(frame)) ** (1 / 2.2);
  return frame.map((value) => Math.min(255, value * gain));
}

/** Less the middle, where the avatar is still arriving, and where the station's prompt comes with control. */
const sides = (frame) => frame.filter((_, index) => Math.abs(((index >> 2) % 160) - 80) > 34);

/** The band that no panel covers. The map and the place's name rightly change at a swap. */
const scenery = (frame) => frame.subarray(4 * 160 * 44, 4 * 160 * 72);

test('on the screen', async (t) => {
  const scene = new Scene(t);
  const tab = await Tab.open(await launch(scene, SMALL));
  await tab.page.addInitScript(film);
  await tab.page.goto(`${await host(scene)}?name=Ada`);
  await tab.expect('joined');
  assert.equal(await tab.page.locator('#game').getAttribute('data-backend'), BACKEND);
  const wait = (frames) =>
    tab.page
      .evaluate(() => window.reel.length)
      .then((from) => until('frames', () => tab.page.evaluate((it) => window.reel.length > it, from + frames)));

  await t.test('a gate has no black frame, and no jump at the swap', async () => {
    await tab.say('walk 18 19.3');
    await tab.poll('status', ({ position: [x], pose }) => x < 18.5 && pose === 'idle');
    const { frames, at } = await record(tab, 1, async () => {
      await wait(60);
      await tab.shoot('gate');
      await tab.page.evaluate(() => (window.pace = 0.15));
      // On the gate's opening.
      await tab.page.mouse.move(185, 85);
      await tab.frames();
      await tab.page.mouse.click(185, 85);
      await tab.expect('released');
      await wait(3);
    });
    const swap = at('teleported');
    const steps = frames.map((frame, index) => index && change(scenery(frames[index - 1]), scenery(frame)));
    const around = [...steps.slice(swap - 3, swap), ...steps.slice(swap + 1, swap + 4)];
    t.diagnostic(`change at the swap ${steps[swap]}, around it ${around}`);
    assert.ok(swap > 0 && !frames.some(isBlack));
    assert.ok(steps[swap] <= Math.max(...around) + 0.02, `${steps[swap]} among ${around}`);
    assert.ok(change(scenery(frames[0]), scenery(frames.at(-1))) > steps[swap] + 0.2, 'a cut would have shown');
  });

  await t.test('a fade is black on both sides of the cut, and reveals a finished world', async () => {
    const { frames, at } = await record(tab, 0.15, async () => {
      await tab.say('cast elderwood');
      assert.equal((await tab.expect('revealed')).missing_cells, 0);
      await tab.expect('released');
      await wait(20);
    });
    const [cut, settled] = [at('teleported'), frames.at(-1)];
    assert.ok(cut > 0 && isBlack(frames[cut - 1]) && isBlack(frames[cut]) && !isBlack(frames[0]));
    const first = frames
      .slice(at('revealed'))
      .find((frame) => frame.some((value, index) => index % 4 < 3 && value > 60));
    const unfinished = change(uncovered(sides(first), sides(settled)), sides(settled));
    t.diagnostic(`the first revealed frame differs from the settled one in ${unfinished} of its pixels`);
    // Leaves and creatures move.
    assert.ok(unfinished < 0.05, `${unfinished}`);
    assert.ok(change(sides(frames[0]), sides(settled)) > 0.25, 'another scene would have shown');
  });
});
