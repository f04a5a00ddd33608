// The game from a server's link.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { dropUdp, host, launchUndrawn, Tab } from './support/browser.js';
import { distance, until } from './support/console.js';
import { BRISK, joinNatively, PROGRAMS, Scene, serve, SITE } from './support/programs.js';

const HOME = [0, 0, 0];

/** Has the page's logins claim another protocol, as an old page's would. */
function pretendToBeOld(tab, isOld) {
  return tab.page.evaluate((isOld) => {
    const post = (window.post ??= MessagePort.prototype.postMessage);
    MessagePort.prototype.postMessage = function (order) {
      // Only a login is this long. Its protocol's hash follows its length and, in a bundle, its channel.
      if (isOld && order?.bytes?.length > 100) order.bytes[order.lane === undefined ? 3 : 2] ^= 1;
      post.call(this, order);
    };
  }, isOld);
}

async function expectFarewells(tab, server, times) {
  const expect = async (words, provoke) => {
    for (let time = 0; time < times; time++) {
      tab.events.length = server.events.length = 0;
      await tab.say('reconnect');
      await provoke?.();
      assert.match((await tab.expect('disconnected')).message, words);
    }
    await tab.widget(words);
  };
  await server.say('kick Ada');
  await tab.expect('disconnected');
  await expect(/You were kicked/, async () => {
    await server.expect('joined');
    await server.say('kick Ada');
  });
  await server.say('ban Ada --reason "<i>litter</i>"');
  await expect(/You are banned.*<i>litter<\/i>/);
  await server.say('unban Ada');
  await pretendToBeOld(tab, true);
  await expect(/another version.*Reload the page/);
  await pretendToBeOld(tab, false);
}

test("a server's link, over WebTransport", async (t) => {
  const scene = new Scene(t);
  let server = await serve(scene, ['--set', 'home.cast=5s']);
  const browser = await launchUndrawn(scene);
  let tab = await Tab.join(browser, server.url, 'Ada');
  assert.equal((await tab.say('status')).transport, 'webtransport');

  await t.test(
    'a tab that is hidden for a minute in mid-cast draws nothing, stays connected and gets home',
    async () => {
      await tab.say('home');
      await tab.expect('teleport_started');
      await tab.setHidden(true);
      await tab.frames();
      await tab.page.evaluate(() => {
        window.draws = 0;
        for (const [{ prototype }, name] of [
          [WebGL2RenderingContext, 'drawElementsInstanced'],
          [window.GPURenderPassEncoder ?? Object, 'drawIndexed'],
        ]) {
          const real = prototype[name];
          if (!real) continue;
          prototype[name] = function (...parameters) {
            window.draws++;
            return real.apply(this, parameters);
          };
        }
      });
      await sleep(60_000);
      assert.equal(await tab.page.evaluate(() => window.draws), 0);
      await tab.setHidden(false);
      const status = await tab.poll('status', ({ cover, input_locked }) => cover === 0 && !input_locked);
      assert.ok(status.connected && distance(status.position, HOME) < 3);
      assert.ok(!server.events.some(({ event }) => event === 'left'));
      await until('a drawn frame', () => tab.page.evaluate(() => window.draws));
    },
  );

  await t.test('the reason for a farewell shows every time', () => expectFarewells(tab, server, 40));

  await t.test('a page that is open through an update is told, and one reload brings the new version', async () => {
    const [site, [old]] = [scene.folder(), readdirSync(join(SITE, 'assets'))];
    mkdirSync(join(site, 'assets'));
    symlinkSync(join(SITE, 'assets', old), join(site, 'assets/newer'));
    writeFileSync(join(site, 'index.html'), readFileSync(join(SITE, 'index.html'), 'utf8').replaceAll(old, 'newer'));
    await server.say('stop');
    await server.exited;
    server = await serve(scene, ['--bind', server.address, '--web', server.webAddress], { site, data: server.data });
    await pretendToBeOld(tab, true);
    await tab.say('reconnect');
    assert.match((await tab.expect('disconnected')).message, /Reload the page/);
    await tab.page.reload();
    await tab.expect('joined');
    const files = await tab.page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
    assert.ok(files.some((name) => /newer.*wasm/.test(name)) && !files.some((name) => name.includes(old)));
  });

  await t.test('link carries the character to a desktop, and the browser still opens it', async () => {
    const { code } = await tab.say('link');
    const native = await joinNatively(scene, server, 'Ada', ['--claim', code]);
    assert.match((await tab.expect('disconnected')).message, /somewhere else/);
    await tab.say('reconnect');
    await native.expect('disconnected');
    await tab.expect('joined');
  });

  await t.test('a tab that is closed a tick after a spell has the runes with the arrival', async () => {
    const before = await server.say('status Ada');
    server.events.length = 0;
    await tab.say('cast elderwood');
    await tab.expect('teleport_started');
    assert.deepEqual(tab.errors, []);
    await tab.page.close();
    await server.expect('left');
    const after = await server.say('status Ada');
    assert.equal(after.items.law_rune, before.items.law_rune - 1);
    assert.ok(distance(after.position, before.position) > 100);
  });

  await t.test("another site's page gets in by neither transport", async () => {
    const offer = await (await fetch(`${server.url}server.json`)).json();
    const call = async ([url, { port, hashes }]) => {
      const hashOf = (hex) => ({ algorithm: 'sha-256', value: Uint8Array.fromHex(hex) });
      const transport = new WebTransport(`https://127.0.0.1:${port}/page`, {
        serverCertificateHashes: hashes.map(hashOf),
      });
      const socket = new WebSocket(`${url.replace('http', 'ws')}socket`);
      const opened = new Promise((onopen, onerror) => Object.assign(socket, { onopen, onerror }));
      return (await Promise.allSettled([transport.ready, opened])).map(({ status }) => status);
    };
    tab = await Tab.open(browser, `${server.url}server.json`);
    assert.deepEqual(await tab.page.evaluate(call, [server.url, offer]), ['fulfilled', 'fulfilled']);
    await tab.page.goto(await host(scene, blankSite(scene)));
    assert.deepEqual(await tab.page.evaluate(call, [server.url, offer]), ['rejected', 'rejected']);
  });
});

function blankSite(scene) {
  const site = scene.folder();
  writeFileSync(join(site, 'index.html'), '<!doctype html>');
  return site;
}

test('with all UDP dropped, the page gets in by WebSocket', async (t) => {
  const scene = new Scene(t);
  const assets = scene.folder();
  execFileSync(join(PROGRAMS, 'farstep-server'), ['export-assets', assets]);
  const spell = join(assets, 'spells/elderwood.toml');
  writeFileSync(spell, readFileSync(spell, 'utf8').replace('law_rune = 1', 'law_rune = 2'));
  const server = await serve(scene, [...BRISK, '--assets', assets]);
  const browser = await launchUndrawn(scene);
  await dropUdp(scene, browser);
  const tab = await Tab.open(browser, server.url);

  await t.test("a desktop's character comes with its code, and with the server's own content", async () => {
    const native = await joinNatively(scene, server, 'Ada');
    await tab.page.getByLabel('Your name').fill('Ada');
    await tab.page.getByText('I have a code').click();
    await tab.page.getByLabel('From /link').fill((await native.say('link')).code);
    await tab.page.keyboard.press('Enter');
    assert.equal((await tab.expect('content')).files, 2);
    await tab.expect('joined');
    assert.equal((await tab.say('status')).transport, 'websocket');
    await native.kill();
  });

  await t.test('every route works', async () => {
    const bo = await joinNatively(scene, server, 'Bo');
    await server.say('give Ada haven_tablet 1');
    await tab.say('mark start');
    const visit = async () => {
      await tab.say('visit Bo');
      await bo.expect('offer');
      await bo.say('accept Ada');
    };
    for (const [route, start] of [
      ['station', () => tab.say('travel haven_tree elderwood')],
      ['home', () => tab.say('home')],
      ['return', () => tab.say('back')],
      ['recall', () => tab.say('recall start')],
      ['spell', () => tab.say('cast elderwood')],
      ['item', () => tab.say('use haven_tablet')],
      ['forced', () => server.say('place Ada 17.4 21.5')],
      ['gate', () => tab.say('enter haven_gate')],
      ['visit', visit],
      ['respawn', () => server.say('kill Ada')],
    ]) {
      await start();
      assert.equal((await tab.expect('teleported')).route, route);
      await tab.poll('status', ({ phase, input_locked }) => phase === 'idle' && !input_locked);
    }
  });

  await t.test('the reason for a farewell shows every time', () => expectFarewells(tab, server, 40));
  assert.deepEqual(tab.errors, []);
});

test("past two of the short certificates' lives, browsers and pinned native clients get in", async (t) => {
  const scene = new Scene(t);
  const [clock, keys, hashes] = [join(scene.folder(), 'clock'), scene.folder(), new Set()];
  const library = execFileSync('faketime', ['-m', 'now', 'printenv', 'LD_PRELOAD'], { encoding: 'utf8' }).trim();
  const variables = {
    LD_PRELOAD: library,
    FAKETIME_TIMESTAMP_FILE: clock,
    FAKETIME_NO_CACHE: '1',
    DONT_FAKE_MONOTONIC: '1',
  };
  writeFileSync(clock, '-30d');
  const server = await serve(scene, [], { variables });
  for (const offset of ['-30d', '-15d', '+0']) {
    writeFileSync(clock, offset);
    for (const hash of (await (await fetch(`${server.url}server.json`)).json()).hashes) hashes.add(hash);
    await (await joinNatively(scene, server, 'Bo', [], keys)).kill();
  }
  assert.equal(hashes.size, 6);
  const tab = await Tab.join(await launchUndrawn(scene), server.url, 'Ada');
  assert.equal((await tab.say('status')).transport, 'webtransport');
});
