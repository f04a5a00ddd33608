// The title screen: a name, a code, and the save of a game played alone.

import { element, wordsOf } from './elements.js';
import { downloadSave, holdSave, loadSave } from './solo-save.js';
import { say } from './words.js';

export class Title {
  #screen = element('title', HTMLElement);
  #name = element('name', HTMLInputElement);
  #code = element('code', HTMLInputElement);
  #play = element('play', HTMLButtonElement);
  /** @type {{ game: import('./game.js').Game, joins: boolean } | undefined} */
  #loaded;
  /** Whether Play was pressed before the game had loaded. */
  #isEager = false;

  constructor() {
    element('entrance', HTMLFormElement).onsubmit = (event) => {
      event.preventDefault();
      this.#attempt(() => this.#enter());
    };
    this.#play.disabled = false;
  }

  /**
   * @param {number} received
   * @param {number} size
   */
  showProgress(received, size) {
    Object.assign(element('progress', HTMLProgressElement), { max: size, value: received });
    const percent = Math.floor((100 * received) / size);
    const words = received < size ? say('page-loading-share', { percent }) : say('page-starting');
    element('progress-words', HTMLElement).textContent = words;
  }

  /**
   * @param {import('./game.js').Game} game
   * @param {boolean} joins Whether the page has a server.
   * @param {string | null} name With one, the page goes straight in.
   */
  open(game, joins, name) {
    this.#loaded = { game, joins };
    element('loading', HTMLElement).hidden = true;
    element(joins ? 'linking' : 'saves', HTMLElement).hidden = false;
    element('about', HTMLElement).textContent = joins
      ? say('page-join', { host: location.hostname })
      : say('page-alone');
    const file = element('file', HTMLInputElement);
    element('download', HTMLElement).onclick = () => this.#attempt(() => downloadSave(game));
    element('upload', HTMLElement).onclick = () => file.click();
    file.onchange = () =>
      this.#attempt(async () => {
        const [chosen] = file.files ?? [];
        file.value = '';
        if (chosen && (await loadSave(game, chosen))) this.show(say('page-loaded'), 'good');
      });
    this.show();
    this.#name.value ||= game.characters()[0] ?? '';
    if (name) this.#name.value = name;
    if (name || this.#isEager) this.#attempt(() => this.#enter());
  }

  show(complaint = '', tone = 'bad') {
    const names = this.#loaded?.game.characters() ?? [];
    const button = (/** @type {string} */ name) =>
      Object.assign(document.createElement('button'), {
        textContent: say('page-play-as', { name }),
        onclick: () => (this.#name.value = name),
      });
    element('characters', HTMLElement).replaceChildren(...names.map(button));
    Object.assign(element('complaint', HTMLElement), { textContent: complaint, className: tone });
    this.#play.textContent = say('page-play');
    this.#play.disabled = false;
    this.#screen.hidden = false;
  }

  async #enter() {
    this.#play.disabled = this.#isEager = true;
    this.#play.textContent = say('page-entering');
    if (!this.#loaded) return;
    const { game, joins } = this.#loaded;
    if (!joins) await holdSave();
    // The player's key is in this storage, and nothing else opens the character.
    navigator.storage?.persist?.().catch(() => {});
    game.enter(this.#name.value, this.#code.value.trim() || undefined);
    this.#code.value = '';
    this.#screen.hidden = true;
    element('game', HTMLElement).focus();
  }

  /** @param {() => unknown} action */
  async #attempt(action) {
    try {
      await action();
    } catch (error) {
      this.show(wordsOf(error));
    }
  }
}
