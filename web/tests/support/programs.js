// Runs the real programs, and talks to their consoles.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';

import { Console } from './console.js';

export const ROOT = resolve(import.meta.dirname, '../../..');
export const SITE = resolve(ROOT, process.env.FARSTEP_SITE ?? 'dist/web-quick');
export const PROGRAMS = resolve(
  ROOT,
  process.env.FARSTEP_PROGRAMS ?? join(process.env.CARGO_TARGET_DIR ?? 'target', 'debug'),
);

/** Holds what a test has started, and ends it in the opposite order. */
export class Scene {
  #undo = [];

  constructor(test) {
    test?.after(() => this.end());
  }

  defer(undo) {
    this.#undo.unshift(undo);
  }

  async end() {
    for (const undo of this.#undo.splice(0)) await undo();
  }

  folder() {
    const folder = mkdtempSync(join(tmpdir(), 'farstep-'));
    this.defer(() => rmSync(folder, { recursive: true, force: true }));
    return folder;
  }

  /** Returns the URL of a new PostgreSQL. */
  database() {
    const [script, folder] = [join(ROOT, 'scripts/postgres'), this.folder()];
    const url = execFileSync(script, ['start', folder], { encoding: 'utf8' }).trim();
    this.defer(() => execFileSync(script, ['stop', folder]));
    return url;
  }
}

export class Program extends Console {
  log = '';

  constructor(scene, name, flags, variables = {}) {
    super();
    this.child = spawn(join(PROGRAMS, name), [...flags, '--json'], { env: { ...process.env, ...variables } });
    const replies = [];
    this.child.stderr.on('data', (text) => (this.log += text));
    createInterface(this.child.stdout).on('line', (line) => {
      const parsed = JSON.parse(line);
      if ('reply' in parsed) replies.shift()(parsed);
      else this.events.push(parsed);
    });
    this.ask = (line) => new Promise((reply) => replies.push(reply) && this.child.stdin.write(`${line}\n`));
    this.exited = once(this.child, 'exit');
    scene.defer(() => this.kill());
  }

  async kill() {
    this.child.kill('SIGKILL');
    await this.exited;
  }
}

/** Settings under which no teleport keeps a test waiting. */
export const BRISK = ['home', 'return', 'world']
  .flatMap((route) => [`${route}.cast=1s`, `${route}.cooldown=0s`])
  .concat('recall.cast=1s', 'visit.cast=1s', 'transition.min_black=0s', 'death.pose=0s')
  .flatMap((setting) => ['--set', setting]);

/** A server on loopback, with its page. `keyOf` is a server whose key it shares. */
export async function serve(scene, flags = [], { data = scene.folder(), site = SITE, keyOf, variables } = {}) {
  if (keyOf) cpSync(join(keyOf.data, 'server.key'), join(data, 'server.key'));
  const port = (flag) => (flags.includes(flag) ? [] : [flag, '127.0.0.1:0']);
  const all = ['run', ...port('--bind'), ...port('--web'), '--web-root', site, '--data', data, ...flags];
  const server = new Program(scene, 'farstep-server', all, variables);
  const { address } = await server.expect('listening');
  const web = await server.expect('web');
  return Object.assign(server, { address, url: web.url, webAddress: web.address, data });
}

/** A native client with no window, in the world. */
export async function joinNatively(scene, server, name, flags = [], data = scene.folder()) {
  const all = ['--headless', '--connect', server.address, '--name', name, '--data', data, ...flags];
  const client = new Program(scene, 'farstep', all);
  await client.expect('joined');
  return client;
}
