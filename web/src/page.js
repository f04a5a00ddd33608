// What the game asks of the page, and the console that scripts use.

import { wordsOf } from './elements.js';
import { runFrame, stopFrames } from './frames.js';
import { showNotice } from './notice.js';
import { stopSound } from './sound.js';
import { say } from './words.js';

export class Page {
  #title;
  /** @type {PromiseWithResolvers<import('./game.js').Game>} */
  #game = Promise.withResolvers();
  /** @type {PromiseWithResolvers<unknown>[]} Each command has one reply, in order. */
  #awaited = [];
  /** @type {Error | undefined} */
  #end;

  /** @param {import('./title.js').Title} title */
  constructor(title) {
    this.#title = title;
    window.farstep = { command: (line) => this.#command(String(line)) };
    // A trap, or running out of memory, passes no panic hook.
    addEventListener('error', ({ error }) => error instanceof WebAssembly.RuntimeError && this.crash(wordsOf(error)));
  }

  /** @param {import('./game.js').Game} game */
  connect(game) {
    this.#game.resolve(game);
  }

  /** @param {string} line */
  async #command(line) {
    const game = await this.#game.promise;
    if (this.#end) throw this.#end;
    const reply = Promise.withResolvers();
    game.command(line);
    this.#awaited.push(reply);
    return reply.promise;
  }

  /** @param {string} json */
  print(json) {
    const detail = JSON.parse(json);
    if ('reply' in detail) this.#awaited.shift()?.resolve(detail);
    // After the frame, so that a listener may call the game.
    else queueMicrotask(() => dispatchEvent(new CustomEvent('farstep', { detail })));
  }

  /** @param {string | undefined} complaint */
  showTitle(complaint) {
    queueMicrotask(() => this.#title.show(complaint));
  }

  close() {
    this.#stop(say('page-left-title'), say('page-left'));
  }

  async loseGraphics() {
    (await this.#game.promise).save();
    runFrame();
    this.#stop(say('page-no-graphics-title'), say('page-no-graphics'));
  }

  /** @param {string} cause */
  crash(cause) {
    console.error(cause);
    this.#stop(say('page-crash-title'), say('page-crash'), cause);
  }

  /** @param {Parameters<typeof showNotice>} notice */
  #stop(...notice) {
    this.#end ??= new Error(notice.join('\n'));
    for (const reply of this.#awaited.splice(0)) reply.reject(this.#end);
    stopFrames();
    stopSound();
    showNotice(...notice);
  }
}
