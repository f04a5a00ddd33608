// Plays a little in Firefox, alone and on a server by each transport. `scripts/firefox` builds what it needs.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';

import puppeteer from 'puppeteer-core';

import { host } from './tests/support/browser.js';
import { Console, PATIENCE_MS } from './tests/support/console.js';
import { BRISK, Scene, serve } from './tests/support/programs.js';

/** Playwright drives only a Firefox of its own. */
async function play(scene, url, extraPrefsFirefox = {}) {
  const executablePath = process.env.FIREFOX ?? execFileSync('which', ['firefox-esr'], { encoding: 'utf8' }).trim();
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath,
    extraPrefsFirefox,
    headless: false,
    protocolTimeout: PATIENCE_MS,
  });
  scene.defer(() => browser.close());
  const [page, tab] = [await browser.newPage(), new Console()];
  await page.setViewport({ width: 640, height: 400 });
  page.on('console', (message) => (tab.log += `${message.text()}\n`));
  await page.exposeFunction('report', (json) => void tab.events.push(JSON.parse(json)));
  await page.evaluateOnNewDocument(() =>
    addEventListener('farstep', ({ detail }) => window.report(JSON.stringify(detail))),
  );
  tab.ask = (line) => page.evaluate((line) => window.farstep.command(line), line);
  await page.goto(url);
  await page.type('#name', 'Ada');
  await page.click('#play');
  await tab.expect('joined');
  await page.keyboard.press('Enter');
  await page.waitForSelector('#text-input', { visible: true });
  await page.keyboard.type('hello\n');
  assert.equal((await tab.expect('chat')).text, 'hello');
  await tab.say('cast elderwood');
  assert.equal((await tab.expect('revealed')).missing_cells, 0);
  await tab.expect('released');
  if (process.env.FARSTEP_SHOTS) await page.screenshot({ path: `${process.env.FARSTEP_SHOTS}/firefox.png` });
  return tab;
}

test('alone', async (t) => {
  const scene = new Scene(t);
  assert.equal((await (await play(scene, await host(scene))).say('status')).transport, null);
});

for (const transport of ['webtransport', 'websocket']) {
  test(`by ${transport}`, async (t) => {
    const scene = new Scene(t);
    const server = await serve(scene, BRISK);
    const tab = await play(scene, server.url, { 'network.webtransport.enabled': transport === 'webtransport' });
    assert.equal((await tab.say('status')).transport, transport);
    await server.say('kick Ada');
    assert.match((await tab.expect('disconnected')).message, /kicked/);
  });
}
