// A real <input> over the game's text field, for any script, pasting, an IME and a phone's keyboard.

import { element } from './elements.js';

/** These go on to the game. */
const GAME_KEYS = ['Enter', 'Escape', 'Tab', 'ArrowUp', 'ArrowDown', 'PageUp', 'PageDown'];
/** The code of a key that an IME has taken. Safari reports no other sign for the Enter that ends a composition. */
const IME_KEY = 229;

/** @type {{ input: HTMLInputElement, canvas: HTMLCanvasElement } | undefined} */
let parts;
/** @type {{ field: bigint, text: string } | undefined} What the game was last told. */
let covered;

/**
 * @param {bigint} field
 * @param {string} label
 * @param {string} text What the game has in the field.
 * @param {Float32Array} rect
 */
export function cover(field, label, text, [left, top, width, height]) {
  const { input } = (parts ??= connect());
  if (covered?.field !== field) input.value = text;
  // The game has changed the text, and what has been typed since follows it.
  else if (covered.text !== text) {
    input.value = text + (input.value.startsWith(covered.text) ? input.value.slice(covered.text.length) : '');
  }
  Object.assign(input.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
  input.ariaLabel = label;
  input.hidden = false;
  // After the frame, since the window hears of it at once.
  if (document.activeElement !== input) queueMicrotask(() => input.focus({ preventScroll: true }));
  covered = { field, text: input.value };
  return input.value;
}

export function uncover() {
  if (!covered || !parts) return;
  const { input, canvas } = parts;
  covered = undefined;
  if (document.activeElement === input) queueMicrotask(() => canvas.focus());
  queueMicrotask(() => (input.hidden = true));
}

function connect() {
  const [input, canvas] = [element('text-input', HTMLInputElement), element('game', HTMLCanvasElement)];
  /** @param {KeyboardEvent} event */
  const forward = ({ type, key, code, repeat, shiftKey }) =>
    // A phone's keyboard gives no code.
    canvas.dispatchEvent(new KeyboardEvent(type, { key, code: code || key, repeat, shiftKey }));
  input.addEventListener('keydown', (event) => {
    if (event.isComposing || event.keyCode === IME_KEY || !GAME_KEYS.includes(event.key)) return;
    event.preventDefault();
    forward(event);
  });
  // Any key may have been down since before the field opened.
  input.addEventListener('keyup', forward);
  // The game must not take the move between the two for a loss of its window's focus.
  addEventListener('blur', (event) => event.relatedTarget === input && event.stopPropagation(), { capture: true });
  return { input, canvas };
}
