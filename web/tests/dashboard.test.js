// The page on the metrics address.

import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { launch, Tab } from './support/browser.js';
import { until } from './support/console.js';
import { BRISK, joinNatively, Program, ROOT, Scene } from './support/programs.js';

const MARKUP = '<img src=x onerror=alert(1)>';

test('it follows a player across the map and into a space, counts trips, and keeps names as text', async (t) => {
  const scene = new Scene(t);
  const assets = scene.folder();
  cpSync(join(ROOT, 'assets'), assets, { recursive: true });
  const file = join(assets, 'places/tidewatch.toml');
  writeFileSync(file, readFileSync(file, 'utf8').replace(/^name = .*/m, `name = "${MARKUP}"`));
  const flags = ['--bind', '127.0.0.1:0', '--metrics', '127.0.0.1:0', '--assets', assets, '--world', 'east'];
  const variables = { FARSTEP_DATABASE_URL: scene.database() };
  const server = new Program(scene, 'farstep-server', ['run', '--data', scene.folder(), ...flags, ...BRISK], variables);
  const { address } = await server.expect('listening');
  const url = `http://${(await server.expect('metrics')).address}/`;
  const tab = await Tab.open(await launch(scene, { viewport: { width: 1280, height: 800 } }), url);
  const { page } = tab;
  const shows = (selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();
  await shows('#state', '0 online');
  await shows('#worlds', 'east');

  const ada = await joinNatively(scene, { address }, 'Ada');
  await shows('#dots', 'Ada');
  const dot = () => page.evaluate(() => document.querySelector('#dots g').getAttribute('transform'));
  const before = await dot();
  await ada.say('cast tidewatch');
  await shows('#players', MARKUP);
  assert.notEqual(await dot(), before);
  await shows('#places', MARKUP);
  assert.equal(await page.locator('img').count(), 0);
  await shows('#teleports', '1 in the last hour');
  await ada.expect('released');
  await ada.say('recall nowhere');
  await shows('#refusals', '1 in the last hour');
  await shows('#longest_step_ms', /longest (?!0\.0)/);
  const land = await page.request.get(url + (await page.locator('#land').getAttribute('href')));
  assert.equal(land.headers()['content-type'], 'image/png');
  await tab.shoot('dashboard');

  await server.say('place Ada 17 30 --space inn');
  await until('Ada to leave the map', async () => (await page.locator('#dots g').count()) === 0);
  await page.locator('#spaces button', { hasText: '(1)' }).click();
  await shows('#dots', 'Ada');
  await tab.shoot('dashboard-inn');

  assert.equal((await page.request.post(`${url}state.json`)).status(), 405);
  await server.kill();
  await shows('#state', 'out of date');
  assert.deepEqual(tab.errors, []);
});
