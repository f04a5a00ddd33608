// Measures the page against its targets, and fails if one is missed. `scripts/bench web` builds what it needs.
//   node web/bench.js [bytes | frames | latency | memory | server]…

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

import { dropUdp, launch, launchUndrawn, Tab } from './tests/support/browser.js';
import { BRISK, Program, Scene, serve } from './tests/support/programs.js';

/** As the native client's benchmark draws. */
const WINDOW = { viewport: { width: 320, height: 180 } };
const STEP_MS = 50;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function score(measure, figure, limit) {
  const isMet = figure <= limit;
  console.log(`${isMet ? 'met   ' : 'MISSED'} ${measure}: ${+figure.toFixed(2)}, at most ${limit}`);
  if (!isMet) process.exitCode = 1;
}

/** Gives a command, and returns the milliseconds until control is back. */
function travel(tab, command) {
  return tab.page.evaluate(async (command) => {
    const start = performance.now();
    const released = new Promise((resolve, reject) =>
      addEventListener('farstep', function hear({ detail }) {
        if (!/released|refused/.test(detail.event)) return;
        removeEventListener('farstep', hear);
        (detail.event === 'released' ? resolve : reject)(detail.message);
      }),
    );
    await window.farstep.command(command);
    await released;
    return performance.now() - start;
  }, command);
}

const PARTS = {
  async bytes(scene) {
    let [sent, server] = [0];
    const relay = createServer((socket) => {
      const upstream = connect(server.webAddress.split(':')[1], '127.0.0.1').on(
        'data',
        ({ length }) => (sent += length),
      );
      for (const end of [socket, upstream]) end.on('error', () => {});
      socket.pipe(upstream).pipe(socket);
    });
    await once(relay.listen(0, '127.0.0.1'), 'listening');
    scene.defer(() => relay.close());
    const url = `http://127.0.0.1:${relay.address().port}/`;
    server = await serve(scene, ['--web-advertise', url]);
    const browser = await launch(scene, WINDOW);
    const visit = async () => {
      sent = 0;
      await (await Tab.join(browser, url, 'Ada')).page.close();
      return sent;
    };
    score('A first visit (MB)', (await visit()) / 1e6, 6);
    score('A second visit (kB)', (await visit()) / 1e3, 50);
    sent = 0;
    await (await fetch(url, { headers: { 'accept-encoding': 'br' } })).text();
    score('The title screen, which is whole in the first file (kB)', sent / 1e3, 50);
  },

  async frames(scene) {
    const server = await serve(scene, BRISK);
    const browser = await launch(scene, WINDOW);
    const tab = await Tab.join(browser, server.url, 'Ada');
    /** The main thread's CPU time in each frame and in each task, in milliseconds. */
    const trace = async (act) => {
      await browser
        .browser()
        .startTracing(tab.page, { categories: ['devtools.timeline', 'disabled-by-default-devtools.timeline'] });
      await act();
      const { traceEvents } = JSON.parse(await browser.browser().stopTracing());
      const { pid, tid } = traceEvents.find(({ name }) => name === 'FireAnimationFrame');
      const own = traceEvents.filter((it) => it.pid === pid && it.tid === tid && it.tdur);
      return ['FireAnimationFrame', 'RunTask'].map((kind) =>
        own.filter(({ name }) => name === kind).map(({ tdur }) => tdur / 1000),
      );
    };
    const walk = async () => {
      for (const goal of ['8 6', '22 16']) {
        await tab.say(`walk ${goal}`);
        await sleep(5000);
      }
    };
    // The browser compiles the module better once it has seen it run.
    await walk();
    const frame = median((await trace(walk))[0]);
    console.log(`The median frame when walking takes ${frame.toFixed(2)} ms`);
    let longest = 0;
    for (const command of ['travel haven_tree elderwood', 'home', 'cast elderwood', 'back']) {
      const task = Math.max(...(await trace(() => travel(tab, command)))[1]);
      console.log(`The longest task of \`${command}\` takes ${task.toFixed(2)} ms`);
      longest = Math.max(longest, task);
    }
    score('The longest task of a teleport, to the median frame', longest / frame, 2);
    score("A frame's CPU time, to the native client's", frame / Number(process.env.NATIVE_FRAME_MS), 2);
  },

  async latency(scene) {
    // The fade out lies within the cast.
    const authored = { 'home.cast': 1000, 'transition.fade_in': 400 };
    const settings = Object.entries(authored).flatMap(([key, ms]) => ['--set', `${key}=${ms}ms`]);
    for (const dropsUdp of [false, true]) {
      const [server, browser] = [await serve(scene, [...BRISK, ...settings]), await launchUndrawn(scene, WINDOW)];
      if (dropsUdp) await dropUdp(scene, browser);
      const tab = await Tab.join(browser, server.url, 'Ada');
      const times = [];
      for (let trip = 0; trip < 11; trip++) times.push(await travel(tab, 'home'));
      const beyond = median(times) - Object.values(authored).reduce((sum, it) => sum + it);
      if (beyond < 0) throw new Error('A teleport was cut short.');
      score(
        `Request to control beyond the authored time, by ${(await tab.say('status')).transport} (ms)`,
        beyond,
        3 * STEP_MS,
      );
      await scene.end();
    }
  },

  async memory(scene) {
    const quick = ['home.cast', 'spell.flight', 'transition.fade_out', 'transition.fade_in'].flatMap((it) => [
      '--set',
      `${it}=100ms`,
    ]);
    const [server, browser] = [await serve(scene, [...BRISK, ...quick]), await launchUndrawn(scene, WINDOW)];
    const tab = await Tab.join(browser, server.url, 'Ada');
    const spells = ['elderwood', 'tidewatch', 'sunscar', 'emberfall'];
    await server.say('give Ada sun_sigil 1');
    for (const rune of ['law', 'air', 'earth', 'fire', 'water']) await server.say(`give Ada ${rune}_rune 2000`);
    for (const quest of ['keepers_errand', 'furriers_order', 'pearls_for_the_sun'])
      await server.say(`quest Ada ${quest}`);
    await server.say('skill Ada magic 99');
    const devtools = await browser.browser().newBrowserCDPSession();
    let trips = 0;
    const residentAfter = async (count) => {
      for (; trips < count; trips++) await travel(tab, trips % 5 < 4 ? `cast ${spells[trips % 5]}` : 'home');
      await tab.devtools.send('HeapProfiler.collectGarbage');
      const { processInfo } = await devtools.send('SystemInfo.getProcessInfo');
      const resident = ({ id }) => readFileSync(`/proc/${id}/status`, 'utf8').match(/VmRSS:\s*(\d+)/)[1] / 1000;
      return Math.max(...processInfo.filter(({ type }) => type === 'renderer').map(resident));
    };
    const [early, late] = [await residentAfter(10), await residentAfter(200)];
    score("The tab's process after 200 teleports (MB)", late, 500);
    score('The same, to after 10', late / early, 1.05);
  },

  async server(scene) {
    const ticksOf = async (byWebSocket) => {
      const server = await serve(scene);
      const way = byWebSocket ? ['--websocket', '--connect', server.webAddress] : ['--connect', server.address];
      const bots = new Program(scene, 'farstep-server', [
        'bots',
        ...way,
        '--count',
        '500',
        '--warm-up',
        '10s',
        '--duration',
        '20s',
      ]);
      const ticks = () => {
        const fields = readFileSync(`/proc/${server.child.pid}/stat`, 'utf8').split(' ');
        return Number(fields[13]) + Number(fields[14]);
      };
      await bots.expect('playing');
      const before = ticks();
      const { joined, dropped } = await bots.expect('summary');
      const spent = ticks() - before;
      console.log(
        `${joined} bots, ${dropped} dropped, on ${byWebSocket ? 'WebSockets' : 'QUIC'}: ${spent / 2000} cores`,
      );
      await scene.end();
      return joined === 500 && dropped === 0 ? spent : NaN;
    };
    const ratios = [];
    for (let turn = 0; turn < 3; turn++) ratios.push((await ticksOf(true)) / (await ticksOf(false)));
    score(
      "The server's CPU for 500 on WebSockets, to 500 on QUIC",
      ratios.some(Number.isNaN) ? NaN : median(ratios),
      1.25,
    );
  },
};

for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
  const scene = new Scene();
  try {
    await PARTS[part](scene);
  } finally {
    await scene.end();
  }
}
