// The game from a static folder, with its server in the page.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { BACKEND, host, launch, launchUndrawn, SMALL, Tab } from './support/browser.js';
import { distance, until } from './support/console.js';
import { Program, Scene } from './support/programs.js';

const complaint = (tab) => tab.page.locator('#complaint:not(:empty)').innerText();
const notice = (tab) => tab.page.getByRole('alertdialog').innerText();

test('a stranger plays alone, and keeps the game', async (t) => {
  const scene = new Scene(t);
  const [browser, url] = [await launch(scene), await host(scene)];
  let tab = await Tab.open(browser, url);
  const file = join(scene.folder(), 'save.json');
  let before;

  await t.test('a bad name is told as text, and a good one gets in', async () => {
    await tab.page.getByLabel('Your name').fill('<img src=x>');
    await tab.page.keyboard.press('Enter');
    assert.match(await complaint(tab), /name/);
    assert.equal(await tab.page.locator('img').count(), 0);
    await tab.shoot('title');
    await tab.page.evaluate(() => {
      const { start } = AudioBufferSourceNode.prototype;
      AudioBufferSourceNode.prototype.start = function () {
        window.hasSounded = this.context.state === 'running' && this.buffer.getChannelData(0).some(Boolean);
        start.call(this);
      };
    });
    await tab.page.getByLabel('Your name').fill('Ada');
    await tab.page.getByRole('button', { name: 'Play' }).click();
    await tab.expect('joined');
    assert.equal(await tab.page.locator('#game').getAttribute('data-backend'), BACKEND);
    await until('a sound', () => tab.page.evaluate(() => window.hasSounded));
    await tab.shoot('alone');
  });

  await t.test('the island is the one that a native client makes', async () => {
    const native = new Program(scene, 'farstep', ['--headless', '--name', 'Bo', '--data', scene.folder()]);
    assert.equal((await tab.say('ground')).digest, (await native.say('ground')).digest);
    await native.kill();
  });

  await t.test('the keys and the mouse are shared with the browser', async () => {
    await tab.page.evaluate(() => {
      window.kept = {};
      for (const type of ['keydown', 'contextmenu']) {
        const note = (event) => setTimeout(() => (window.kept[event.key ?? type] = event.defaultPrevented));
        addEventListener(type, note, { capture: true });
      }
    });
    await tab.page.mouse.click(300, 150, { button: 'right' });
    await tab.page.keyboard.press('Control+h');
    await tab.page.keyboard.press('b');
    await tab.widget('Cast as a gate');
    assert.deepEqual(await tab.page.evaluate(() => window.kept), {
      contextmenu: true,
      Control: false,
      h: false,
      b: true,
    });
    assert.equal((await tab.say('status')).phase, 'idle');
    await tab.page.keyboard.press('b');
  });

  await t.test('chat takes typing, an IME and pasting', async () => {
    await tab.page.keyboard.press('Enter');
    await tab.page.getByLabel('Chat line').waitFor();
    await tab.page.keyboard.type('<b>hi ');
    await tab.devtools.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
    await tab.devtools.send('Input.insertText', { text: '日本' });
    await browser.grantPermissions(['clipboard-write']);
    await tab.page.evaluate(() => navigator.clipboard.writeText(' привет'));
    await tab.page.keyboard.press('Control+v');
    await tab.shoot('chat');
    await tab.page.keyboard.press('Enter');
    assert.equal((await tab.expect('chat')).text, '<b>hi 日本 привет');
    await tab.page.getByLabel('Chat line').waitFor({ state: 'hidden' });
    await tab.shoot('said');
  });

  await t.test('a second tab is told, and writes nothing', async () => {
    const second = await Tab.open(browser, `${url}?name=Ada`);
    assert.match(await complaint(second), /open in another tab/);
    await second.page.close();
  });

  await t.test('storage that is full is told in the game, and play is saved once there is room', async () => {
    await tab.page.evaluate(() => {
      for (let size = 1 << 23; size >= 1; size /= 2) {
        try {
          localStorage.setItem('filler', (localStorage.getItem('filler') ?? '') + 'x'.repeat(size));
        } catch {
          // A smaller piece may fit.
        }
      }
    });
    await tab.say('mark a mark with a name');
    await tab.expect('notice', ({ message }) => /cannot be saved/.test(message));
    await tab.page.evaluate(() => localStorage.removeItem('filler'));
    await tab.expect('notice', ({ message }) => /works again/.test(message));
  });

  await t.test('a tab that is closed a tick after a spell has the runes with the arrival', async () => {
    before = await tab.say('status');
    await tab.say('cast elderwood');
    await tab.expect('teleport_started');
    await tab.page.close();
    tab = await Tab.open(browser, url);
    await tab.page.getByRole('button', { name: 'Play as Ada' }).waitFor();
    const [download] = await Promise.all([
      tab.page.waitForEvent('download'),
      tab.page.getByText('Download save').click(),
    ]);
    await download.saveAs(file);
    await tab.page.close();
  });

  await t.test('the save loads in another browser, and a damaged one is refused', async () => {
    tab = await Tab.open(await launchUndrawn(scene), url);
    const load = async (path) => {
      const [chooser] = await Promise.all([
        tab.page.waitForEvent('filechooser'),
        tab.page.getByText('Load a save').click(),
      ]);
      await chooser.setFiles(path);
    };
    writeFileSync(`${file}.cut`, readFileSync(file).subarray(0, 200));
    await load(`${file}.cut`);
    assert.match(await complaint(tab), /not a Farstep save, or is damaged/);
    // As Notepad would save it.
    writeFileSync(file, `\ufeff${readFileSync(file)}\r\n`);
    await load(file);
    await tab.page.getByRole('button', { name: 'Play as Ada' }).click();
    await tab.expect('joined');
    const after = await tab.say('status');
    assert.equal(after.items.law_rune, before.items.law_rune - 1);
    assert.ok(distance(after.position, before.position) > 100);
    assert.deepEqual(Object.keys(after.marks), ['a mark with a name']);
    assert.deepEqual(tab.errors, []);
  });

  await t.test('a lost graphics device shows a message, and a way to reload', async () => {
    await (await tab.page.context().browser().newBrowserCDPSession()).send('Browser.crashGpuProcess');
    assert.match(await notice(tab), /picture was lost[^]*Reload/);
  });
});

test('a page whose files are missing says so', async (t) => {
  const scene = new Scene(t);
  const [browser, url] = [await launch(scene, SMALL), await host(scene)];
  for (const [file, words] of [
    ['main.js', /scripts have not started/],
    ['server.json', /server.json could not be fetched/],
  ]) {
    const { page } = await Tab.open(browser);
    await page.route(`**/${file}`, (route) => route.fulfill({ status: 404, body: '<html>' }));
    await page.goto(url);
    await page.getByText(words).waitFor();
  }
});

test('a browser that cannot draw, or store, is told so', async (t) => {
  const scene = new Scene(t);
  const url = await host(scene);
  const blind = await Tab.open(await launch(scene, SMALL, ['--disable-3d-apis', '--disable-gpu']), url);
  assert.match(await notice(blind), /needs WebGPU or WebGL2/);

  const tab = await Tab.open(await launch(scene, SMALL));
  await tab.page.addInitScript(() => {
    const get = () => {
      throw new DOMException('Access is denied.', 'SecurityError');
    };
    Object.defineProperty(window, 'localStorage', { get });
  });
  await tab.page.goto(`${url}?name=Ada`);
  assert.match((await tab.expect('disconnected')).message, /lets the site store nothing/);

  await tab.page.evaluate(() => {
    const fail = () => {
      throw new Error('A frame has failed.');
    };
    WebGL2RenderingContext.prototype.bindFramebuffer = fail;
    if (window.GPUQueue) GPUQueue.prototype.submit = fail;
  });
  assert.match(await notice(tab), /has stopped[^]*A frame has failed[^]*Reload/);
});

test("the page and the game speak the language that is asked for, or else the browser's", async (t) => {
  const scene = new Scene(t);
  const [browser, url] = [await launchUndrawn(scene, { ...SMALL, locale: 'de-AT' }), await host(scene)];
  const english = await Tab.open(browser, `${url}?language=en`);
  await english.page.getByLabel('Your name').waitFor();
  await english.page.close();

  const tab = await Tab.open(browser, url);
  await tab.page.getByLabel('Dein Name').fill('Ada');
  await tab.page.getByRole('button', { name: 'Spielen' }).click();
  await tab.expect('joined');
  await tab.widget('Heim');
});
