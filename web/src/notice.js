// A message over everything, after which only a reload helps.

import { element } from './elements.js';

/**
 * The first stays, since it names the cause of any that follow.
 * @param {string} title
 * @param {string} words
 */
export function showNotice(title, words, detail = '') {
  const [notice, reload] = [element('notice', HTMLElement), element('reload', HTMLButtonElement)];
  if (!notice.hidden) return;
  element('notice-title', HTMLElement).textContent = title;
  element('notice-words', HTMLElement).textContent = words;
  element('notice-detail', HTMLElement).textContent = detail;
  element('title', HTMLElement).inert = true;
  element('text-input', HTMLElement).hidden = true;
  notice.hidden = false;
  reload.onclick = () => location.reload();
  reload.focus();
}
