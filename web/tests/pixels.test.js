// Rules 6 and 7 on the browser's own pixels: the cut is never seen, and the reveal shows a finished world.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { host, launch, SMALL, Tab } from './support/browser.js';
import { until } from './support/console.js';
import { Scene } from './support/programs.js';

/** Keeps a small copy of each frame with its events, and slows the page's clock while `window.pace` is under 1. */
function film() {
  const [request, now] = [requestAnimationFrame, performance.now.bind(performance)];
  let [real, slowed] = [0, 0];
  window.pace = 1;
  performance.now = () => (slowed += (-real + (real = now())) * window.pace);
  const copy = new OffscreenCanvas(160, 100).getContext('2d', { willReadFrequently: true });
  window.requestAnimationFrame = (callback) =>
    request((time) => {
      callback(time);
      if (!window.reel) return;
      copy.drawImage(document.getElementById('game'), 0, 0, 160, 100);
      window.reel.push({ pixels: new Uint8Array(copy.getImageData(0, 0, 160, 100).data).toBase64(), events: [] });
    });
  addEventListener('farstep', ({ detail }) => window.reel?.at(-1)?.events.push(detail.event));
}

async function record(tab, pace, act) {
  await tab.page.evaluate((pace) => Object.assign(window, { pace, reel: [] }) && null, pace);
  await act();
  const reel = await tab.page.evaluate(() => {
    const { reel } = window;
    Object.assign(window, { pace: 1, reel: undefined });
    return reel;
  });
  const frames = reel.map(({ pixels }) => Buffer.from(pixels, 'base64'));
  return { frames, at: (event) => reel.findIndex(({ events }) => events.includes(event)) };
}

const isBlack = (frame) => frame.every((value, index) => index % 4 === 3 || value === 0);

/** The share of pixels that differ plainly. */
function change(one, other) {
  let count = 0;
  for (let at = 0; at < one.length; at += 4)
    count += [0, 1, 2].some((it) => Math.abs(one[at + it] - other[at + it]) > 40);
  return count / (one.length / 4);
}

/** A frame of a fade as it would look with no cover, which scales linear light. */
function uncovered(frame, clear) {
  const linear = (value) => (value / 255) ** 2.2;
  const light = (pixels) => pixels.reduce((sum, value, index) => sum + (index % 4 < 3 ? linear(value) : 0), 0);
  const gain = (light(clear) / light(frame)) ** (1 / 2.2);
  return frame.map((value) => Math.min(255, value * gain));
}

test('on the screen', async (t) => {
  const scene = new Scene(t);
  const tab = await Tab.open(await launch(scene, SMALL));
  await tab.page.addInitScript(film);
  await tab.page.goto(`${await host(scene)}?name=Ada`);
  await tab.expect('joined');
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
      await tab.say('walk 16.5 25');
      await tab.expect('released');
      await wait(3);
    });
    const swap = at('teleported');
    const steps = frames.map((frame, index) => index && change(frames[index - 1], frame));
    const around = [...steps.slice(swap - 3, swap), ...steps.slice(swap + 1, swap + 4)];
    t.diagnostic(`change at the swap ${steps[swap]}, around it ${around}`);
    assert.ok(swap > 0 && !frames.some(isBlack));
    assert.ok(steps[swap] <= Math.max(...around) + 0.02, `${steps[swap]} among ${around}`);
    assert.ok(change(frames[0], frames.at(-1)) > steps[swap] + 0.2, 'a cut would have shown');
  });

  await t.test('a fade is black on both sides of the cut, and reveals a finished world', async () => {
    const { frames, at } = await record(tab, 0.5, async () => {
      await tab.say('cast elderwood');
      assert.equal((await tab.expect('revealed')).missing_cells, 0);
      await tab.expect('released');
      await wait(40);
    });
    const [cut, settled] = [at('teleported'), frames.at(-1)];
    assert.ok(cut > 0 && isBlack(frames[cut - 1]) && isBlack(frames[cut]) && !isBlack(frames[0]));
    const first = frames
      .slice(at('revealed'))
      .find((frame) => frame.some((value, index) => index % 4 < 3 && value > 60));
    const unfinished = change(uncovered(first, settled), settled);
    t.diagnostic(`the first revealed frame differs from the settled one in ${unfinished} of its pixels`);
    // The avatar is still arriving, and leaves and creatures move.
    assert.ok(unfinished < 0.05, `${unfinished}`);
    assert.ok(change(frames[0], settled) > 0.25, 'another scene would have shown');
  });
});
