// A page before a gate to another world, whose ground is not the same.

import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { dropUdp, launchUndrawn, Tab } from './support/browser.js';
import { ROOT, Scene, serve } from './support/programs.js';

/** The island, with Aurora Ridge in `west`, and these files besides. */
function content(scene, files = {}) {
  const folder = scene.folder();
  cpSync(join(ROOT, 'assets'), folder, { recursive: true });
  const ridge = join(folder, 'destinations/aurora_ridge.toml');
  writeFileSync(ridge, `world = "west"\n${readFileSync(ridge)}`);
  for (const [path, text] of Object.entries(files)) writeFileSync(join(folder, path), text);
  return ['--assets', folder];
}

for (const transport of ['webtransport', 'websocket']) {
  test(`by ${transport}, a gate shows another world, and is veiled when that dies`, async (t) => {
    const scene = new Scene(t);
    const flags = ['--database', scene.database(), '--world'];
    const boulder = 'name = "Boulder"\nat = { x = -806, z = -52 }\nprops = [{ kind = "boulder", x = 0, z = 0 }]';
    const east = await serve(scene, [...content(scene), ...flags, 'east']);
    const west = await serve(scene, [...content(scene, { 'places/boulder.toml': boulder }), ...flags, 'west'], {
      keyOf: east,
    });
    const browser = await launchUndrawn(scene);
    if (transport === 'websocket') await dropUdp(scene, browser);
    const tab = await Tab.join(browser, east.url, 'Ada');
    const standBeforeTheGate = async () => {
      await east.say('place Ada 17.8 20.1');
      await tab.expect('released');
      await tab.poll('status', ({ far_world }) => far_world?.showing);
    };

    await standBeforeTheGate();
    await tab.say('enter haven_gate');
    assert.equal((await tab.expect('teleported')).world, 'west');
    assert.equal((await tab.expect('revealed')).missing_cells, 0);
    await tab.expect('released');
    assert.equal((await tab.say('status')).transport, transport);

    await tab.say('world east');
    await tab.expect('released');
    await standBeforeTheGate();
    await west.kill();
    const { world, far_world } = await tab.poll('status', ({ far_world }) => far_world?.veiled_by);
    assert.deepEqual([world, far_world.showing], ['east', false]);
    assert.deepEqual(tab.errors, []);
  });
}
