// A phone in a realm, by touch alone.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { launch, PHONE, Tab } from './support/browser.js';
import { distance } from './support/console.js';
import { BRISK, joinNatively, Scene, serve } from './support/programs.js';

/** Every button is on the screen, is large enough for a finger, and lies on no other. */
async function assertTargets(tab) {
  await tab.frames();
  const { width, height } = tab.page.viewportSize();
  const buttons = (await tab.say('ui')).widgets.filter(({ role }) => role === 'button');
  assert.ok(buttons.length > 3);
  for (const [index, { label, rect }] of buttons.entries()) {
    const [x, y, w, h] = rect;
    assert.ok(Math.min(w, h) >= 44 && Math.min(x, y) >= 0 && x + w <= width && y + h <= height, `${label} at ${rect}`);
    const under = buttons
      .slice(0, index)
      .find(({ rect: [X, Y, W, H] }) => x < X + W - 1 && X < x + w - 1 && y < Y + H - 1 && Y < y + h - 1);
    assert.ok(!under, `${label} lies on ${under?.label}`);
  }
}

test('a phone', async (t) => {
  const scene = new Scene(t);
  const flags = [...BRISK, '--database', scene.database(), '--set', 'realm.lease=5s', '--world'];
  const east = await serve(scene, [...flags, 'east']);
  const west = await serve(scene, [...flags, 'west'], { keyOf: east });
  const north = await serve(scene, [...flags, 'north'], { keyOf: east });
  const bo = await joinNatively(scene, east, 'Bo');
  await east.say('place Bo 19.5 19');
  const tab = await Tab.open(await launch(scene, PHONE), east.url);
  const arrive = async (route) => {
    assert.equal((await tab.expect('teleported')).route, route);
    return tab.poll('status', ({ phase, input_locked }) => phase === 'idle' && !input_locked);
  };

  await t.test('gets in, and has a HUD for fingers, upright and on its side', async () => {
    await tab.page.getByLabel('Your name').tap();
    await tab.page.keyboard.insertText('Ada');
    await tab.shoot('phone-title');
    await tab.page.getByRole('button', { name: 'Play' }).tap();
    await tab.expect('joined');
    await tab.shoot('phone');
    await assertTargets(tab);
    await tab.page.setViewportSize({ width: 640, height: 360 });
    await tab.frames();
    await tab.shoot('phone-sideways');
    await assertTargets(tab);
    await tab.page.setViewportSize(PHONE.viewport);
    await tab.frames();
  });

  await t.test('chats with a native client', async () => {
    // The HUD is laid out anew each time.
    await tab.tap('Chat');
    await tab.tap('Close');
    await tab.tap('Chat');
    await tab.page.getByLabel('Chat line').waitFor();
    await tab.page.keyboard.insertText('May I come over?');
    await tab.shoot('phone-chat');
    await tab.tap('Send');
    assert.equal((await bo.expect('chat')).text, 'May I come over?');
    await bo.say('say Do');
    await tab.widget(/Bo.*Do/);
  });

  await t.test('visits it', async () => {
    await tab.tap('Bo');
    await tab.shoot('phone-player');
    await tab.tap('Visit');
    await bo.expect('offer');
    await east.say('place Bo 19 14');
    await bo.expect('released');
    await bo.say('accept Ada');
    assert.ok(distance((await arrive('visit')).position, [19, 0, 14]) < 4);
    await tab.shoot('phone-visited');
  });

  await t.test('turns by a drag, zooms by a pinch and reads by a hold, and none of them walks', async () => {
    const { position } = await tab.say('status');
    const moves = async (...gesture) => {
      const before = await tab.centreOf(/^Gate to/);
      await (
        await tab.touch(...gesture)
      )();
      await tab.frames();
      return Math.hypot(...(await tab.centreOf(/^Gate to/)).map((it, axis) => it - before[axis]));
    };
    assert.ok((await moves([[180, 380]], [[200, 380]], [[210, 380]])) > 10);
    assert.ok(
      (await moves(
        [
          [120, 380],
          [240, 380],
        ],
        [
          [140, 380],
          [220, 380],
        ],
        [
          [150, 380],
          [210, 380],
        ],
      )) > 5,
    );
    const lift = await tab.touch([await tab.centreOf(/Fireball/)]);
    await tab.widget(/^Fireball\n/);
    await tab.shoot('phone-hold');
    await lift();
    assert.deepEqual((await tab.say('status')).position, position);
  });

  await t.test('goes through a gate', async () => {
    await tab.tap(/^Gate to/);
    assert.ok((await arrive('gate')).position[0] < -700);
    await tab.shoot('phone-through-gate');
  });

  await t.test('crosses to another world', async () => {
    await tab.tap('World map');
    await tab.shoot('phone-map');
    await tab.tap(/^World west/);
    assert.equal((await arrive('world')).world, 'west');
    assert.equal((await west.say('status Ada')).world, 'west');
    await tab.shoot('phone-crossed');
  });

  await t.test("outlasts the loss of its page's world, a drain and a crash", async () => {
    await east.kill();
    await west.poll('worlds', ({ worlds }) => worlds.some(({ state }) => state === 'down'));
    await west.say('drain');
    await tab.poll('status', ({ world, phase }) => world === 'north' && phase === 'idle');
    const again = await serve(scene, [...flags, 'east', '--bind', east.address, '--web', east.webAddress], {
      data: east.data,
    });
    await tab.poll('worlds', ({ worlds }) => worlds.some(({ name, state }) => name === 'east' && state === 'up'));
    tab.events.length = 0;
    await north.kill();
    await tab.expect('joined');
    assert.equal((await again.say('status Ada')).world, 'east');
    assert.deepEqual(tab.errors, []);
  });
});
