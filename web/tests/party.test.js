// Parties and private copies, in a page.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { host, launchUndrawn, PHONE, Tab } from './support/browser.js';
import { BRISK, joinNatively, Scene, serve } from './support/programs.js';

test('by touch alone, a phone invites a player, takes a gift and leads a trip', async (t) => {
  const scene = new Scene(t);
  const server = await serve(scene, [...BRISK, '--set', 'lead.cast=8s']);
  const bo = await joinNatively(scene, server, 'Bo');
  await server.say('place Bo 19.5 19');
  const tab = await Tab.join(await launchUndrawn(scene, PHONE), server.url, 'Ada');
  await tab.tap('Bo');
  await tab.tap('Invite');
  await bo.expect('offer');
  await bo.say('accept Ada');
  await tab.widget(/^Party member Bo/);

  const { position, items } = await tab.say('status');
  bo.events.length = 0;
  await server.say(`place Bo ${position[0] + 2} ${position[2]}`);
  await bo.expect('released');
  await bo.say('hand Ada law_rune 3');
  await tab.tap(/^Accept/);
  await tab.poll('status', (status) => status.items.law_rune === items.law_rune + 3);

  await tab.tap(/^Spellbook/);
  await tab.tap('Cast as a lead');
  await tab.tap(/^Lead to Tidewatch/);
  await bo.expect('offer', ({ kind }) => kind === 'lead');
  await bo.say('accept Ada');
  for (const player of [tab, bo]) {
    assert.equal((await player.expect('teleported')).route, 'lead');
  }
  assert.deepEqual(tab.errors, []);
});

test('one who plays alone has a copy of the Undercroft, and wakes in it after a reload', async (t) => {
  const scene = new Scene(t);
  const [browser, url] = [await launchUndrawn(scene), await host(scene)];
  const file = join(scene.folder(), 'save.json');
  let tab = await Tab.join(browser, url, 'Ada');
  const reopen = async () => {
    await tab.page.close();
    tab = await Tab.open(browser, url);
    await tab.page.getByRole('button', { name: 'Play as Ada' }).waitFor();
  };
  const play = async () => {
    await tab.page.getByRole('button', { name: 'Play as Ada' }).click();
    await tab.expect('joined');
  };

  // A page has no operator, so the save is given the quest and put at the stair.
  await reopen();
  const [download] = await Promise.all([
    tab.page.waitForEvent('download'),
    tab.page.getByText('Download save').click(),
  ]);
  await download.saveAs(file);
  const exported = JSON.parse(readFileSync(file, 'utf8'));
  const { sheet, stance } = exported.save.characters.ada;
  sheet.quests = { keepers_errand: 'done' };
  stance.position = [12, 13, -615];
  writeFileSync(file, JSON.stringify(exported));
  tab.page.on('dialog', (dialog) => dialog.accept());
  const [chooser] = await Promise.all([
    tab.page.waitForEvent('filechooser'),
    tab.page.getByText('Load a save').click(),
  ]);
  await chooser.setFiles(file);
  await play();

  await tab.say('enter undercroft_gate');
  assert.equal((await tab.expect('teleported')).space, 'undercroft');
  await tab.expect('released');
  await reopen();
  await play();
  assert.equal((await tab.say('status')).space, 'undercroft');
  assert.deepEqual(tab.errors, []);
});
