// Starts the page: loads the game while the player types a name.

import { shareInput } from './canvas.js';
import { element, wordsOf } from './elements.js';
import { keepFramesComing, runFrame } from './frames.js';
import { chooseBackend } from './graphics.js';
import { load, SIZES } from './loading.js';
import { startNetwork } from './network.js';
import { showNotice } from './notice.js';
import { Page } from './page.js';
import { startSound } from './sound.js';
import { Title } from './title.js';
import { LANGUAGE, say, translatePage } from './words.js';

async function start() {
  element('no-script', HTMLElement).hidden = true;
  translatePage();
  const flags = new URLSearchParams(location.search);
  const title = new Title();
  const page = new Page(title);
  const backend = await chooseBackend(Object.keys(SIZES), () => page.loseGraphics());
  if (!backend) {
    return showNotice(say('page-cannot-draw-title'), say('page-cannot-draw'));
  }
  const offer = fetch('server.json', { cache: 'no-store' }).then((response) => {
    if (!response.ok) throw new Error(say('page-no-server-file', { status: response.status }));
    return response.json();
  });
  const [server, { exports, module, url }] = await Promise.all([
    offer,
    load(backend, (...bytes) => title.showProgress(...bytes)),
  ]);

  const canvas = element('game', HTMLCanvasElement);
  canvas.dataset.backend = backend;
  canvas.addEventListener('webglcontextlost', () => page.loseGraphics());
  shareInput(canvas);
  keepFramesComing((error) => page.crash(wordsOf(error)));
  if (server) startNetwork();
  startSound(module, url);
  const [quality, resolution] = ['quality', 'resolution'].map((name) => flags.get(name) ?? undefined);
  const game = new exports.Game(page, server !== null, quality, resolution, LANGUAGE);
  page.connect(game);
  // It is the last that a page is sure to hear before it is closed.
  document.addEventListener('visibilitychange', () => {
    if (!document.hidden) return;
    game.save();
    runFrame();
  });
  title.open(game, server !== null, flags.get('name'));
}

start().catch((error) => showNotice(say('page-cannot-start'), wordsOf(error)));
