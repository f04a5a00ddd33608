// Chromium, and the game in one of its tabs.

import { execFileSync } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createReadStream, existsSync, mkdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';

import { chromium } from 'playwright-core';

import { Console, PATIENCE_MS, until } from './console.js';
import { SITE } from './programs.js';

const SOFTWARE = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'];
const WEBGPU = ['--enable-unsafe-webgpu', '--enable-features=Vulkan', '--use-vulkan=swiftshader'];
export const BACKEND = process.env.FARSTEP_BACKEND ?? 'webgl2';

export const DESKTOP = { viewport: { width: 640, height: 400 } };
/** For tests that look at little, since a software renderer's time goes by the pixel. */
export const SMALL = { viewport: { width: 320, height: 200 } };
export const PHONE = { viewport: { width: 360, height: 640 }, deviceScaleFactor: 1, isMobile: true, hasTouch: true };

/** A browser with a profile of its own. */
export async function launch(scene, options = DESKTOP, flags = []) {
  const executablePath = process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  const args = [...SOFTWARE, ...(BACKEND === 'webgpu' ? WEBGPU : []), ...flags];
  // These would hide what a browser does to a tab in the background.
  const ignoreDefaultArgs = ['--disable-background-timer-throttling', '--disable-renderer-backgrounding'];
  const browser = await chromium.launchPersistentContext(scene.folder(), {
    executablePath,
    args,
    ignoreDefaultArgs,
    locale: 'en-GB',
    ...options,
  });
  browser.setDefaultTimeout(PATIENCE_MS);
  scene.defer(() => browser.close());
  return browser;
}

/** One whose draw calls do nothing, so that the software renderer does not set the pace. */
export async function launchUndrawn(scene, options = SMALL) {
  const browser = await launch(scene, options);
  await browser.addInitScript(() => {
    for (const { prototype } of [WebGL2RenderingContext, window.GPURenderPassEncoder ?? Object]) {
      for (const name of Object.keys(prototype).filter((it) => /^draw(Arrays|Elements|Ind|$)/.test(it)))
        prototype[name] = () => {};
    }
  });
  return browser;
}

/** The least that a static host does, under a sub-path. Returns the page's URL. */
export async function host(scene, site = SITE) {
  const types = { '.html': 'text/html', '.js': 'text/javascript' };
  const server = createServer(({ url }, response) => {
    const path = join(
      site,
      new URL(url, 'http://host').pathname.replace(/^\/games\/farstep/, '').replace(/\/$/, '/index.html'),
    );
    if (!url.startsWith('/games/farstep/') || !existsSync(path)) return response.writeHead(404).end();
    createReadStream(path).pipe(response.setHeader('content-type', types[extname(path)] ?? 'application/octet-stream'));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  scene.defer(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/games/farstep/`;
}

/** Sends WebTransport to a port that never answers. */
export async function dropUdp(scene, browser) {
  const hole = createSocket('udp4');
  await once(hole.bind(0, '127.0.0.1'), 'listening');
  scene.defer(() => hole.close());
  await browser.route('**/server.json', async (route) => {
    const response = await route.fetch().catch(() => null);
    if (!response) return route.abort();
    await route.fulfill({ json: { ...(await response.json()), port: hole.address().port } });
  });
}

export class Tab extends Console {
  static async open(browser, url) {
    const tab = new Tab();
    const page = (tab.page = await browser.newPage());
    tab.devtools = await browser.newCDPSession(page);
    page.on('console', (message) => (tab.log += `${message.text()}\n`));
    page.on('pageerror', (error) => tab.errors.push(error) && (tab.log += `${error.stack}\n`));
    await page.exposeFunction('report', (event) => void tab.events.push(event));
    await page.addInitScript(() => addEventListener('farstep', ({ detail }) => window.report(detail)));
    if (url) await page.goto(url);
    return tab;
  }

  /** Opens the page with a name, and waits to be in control. */
  static async join(browser, url, name) {
    const tab = await Tab.open(browser, `${url}?name=${encodeURIComponent(name)}`);
    await tab.expect('joined');
    return tab;
  }

  ask(line) {
    return this.page.evaluate((line) => window.farstep.command(line), line);
  }

  /** The first of the game's widgets with this label, or whose label matches, once it shows. */
  widget(label) {
    let widgets;
    const matches = (it) => it.enabled && (label instanceof RegExp ? label.test(it.label) : it.label === label);
    return until(
      () => `${label} among ${widgets.map((it) => it.label).join(' | ')}`,
      async () => ({ widgets } = await this.say('ui')).widgets.find(matches),
    );
  }

  async centreOf(label) {
    const [x, y, width, height] = (await this.widget(label)).rect;
    const scale = await this.page.evaluate(() => devicePixelRatio);
    return [(x + width / 2) / scale, (y + height / 2) / scale];
  }

  async click(label) {
    await this.page.mouse.move(...(await this.centreOf(label)));
    await this.frames();
    await this.page.mouse.down();
    await this.page.mouse.up();
    await this.frames();
  }

  async tap(label) {
    await this.page.touchscreen.tap(...(Array.isArray(label) ? label : await this.centreOf(label)));
    await this.frames();
  }

  /** Puts fingers down at the first points, and moves them through the rest. */
  async touch(first, ...moves) {
    const send = async (type, points) => {
      await this.devtools.send('Input.dispatchTouchEvent', {
        type,
        touchPoints: points.map(([x, y], id) => ({ x, y, id })),
      });
      await this.frames();
    };
    await send('touchStart', first);
    for (const points of moves) await send('touchMove', points);
    return () => send('touchEnd', []);
  }

  /** Waits for the game to have drawn what it has been given. */
  async frames() {
    for (let frame = 0; frame < 3; frame++) await this.ask('here');
  }

  async setHidden(isHidden) {
    // Playwright has every tab pass for shown, and only its own session with the tab can end that.
    const { _client } = this.page._connection.toImpl(this.page).delegate._mainFrameSession;
    await _client.send('Emulation.setFocusEmulationEnabled', { enabled: false });
    const { windowId } = await this.devtools.send('Browser.getWindowForTarget');
    await this.devtools.send('Browser.setWindowBounds', {
      windowId,
      bounds: { windowState: isHidden ? 'minimized' : 'normal' },
    });
    await until('the tab to be hidden or shown', () => this.page.evaluate((it) => document.hidden === it, isHidden));
  }

  /** Keeps a picture for a person to look at, if FARSTEP_SHOTS names a folder. */
  async shoot(name) {
    const folder = process.env.FARSTEP_SHOTS;
    if (!folder) return;
    mkdirSync(folder, { recursive: true });
    await this.page.screenshot({ path: join(folder, `${name}.png`) });
  }
}
