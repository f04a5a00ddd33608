// The save of a game played alone: one tab at a time, and as a file.

import { say } from './words.js';

/** It is more than a browser's storage holds. */
const LARGEST_FILE = 16 << 20;
const PATIENCE_MS = 3000;
const LOCK = 'farstep-solo';

/** @type {IDBDatabase | undefined} */
let held;

/**
 * Makes this tab the only one that may write the save, until it is closed.
 *
 * Web Locks need HTTPS, which a static host may lack. So the lock is an empty database: while one tab has it open, no
 * other can raise its version.
 */
export async function holdSave() {
  if (held) return;
  const probe = await open();
  probe.close();
  held = await open(probe.version + 1);
}

/**
 * @param {number} [version]
 * @returns {Promise<IDBDatabase>}
 */
function open(version) {
  return new Promise((resolve, reject) => {
    const refused = () => reject(new Error(say('page-no-storage')));
    let [isOurs, isTooLate] = [version === undefined, false];
    const taken = () => {
      isTooLate = true;
      reject(new Error(say('page-other-tab')));
    };
    try {
      const request = indexedDB.open(LOCK, version);
      request.onblocked = taken;
      request.onerror = () => (request.error?.name === 'VersionError' ? taken() : refused());
      request.onupgradeneeded = () => (isOurs = true);
      request.onsuccess = () => {
        if (isOurs && !isTooLate) return resolve(request.result);
        request.result.close();
        taken();
      };
    } catch {
      refused();
    }
    // A request that waits behind a blocked one hears nothing.
    setTimeout(taken, PATIENCE_MS);
  });
}

/** @param {import('./game.js').Game} game */
export function downloadSave(game) {
  const href = URL.createObjectURL(new Blob([game.exportSave()], { type: 'application/json' }));
  Object.assign(document.createElement('a'), { href, download: 'farstep-save.json' }).click();
  URL.revokeObjectURL(href);
}

/**
 * Returns whether the player went through with it.
 * @param {import('./game.js').Game} game
 * @param {File} file
 */
export async function loadSave(game, file) {
  if (file.size > LARGEST_FILE) throw new Error(say('page-too-large'));
  await holdSave();
  const text = await file.text();
  const replaced = game.checkSave(text).join(', ');
  if (replaced && !confirm(say('page-replace', { names: replaced }))) return false;
  const damaged = game.importSave(text).join(', ');
  if (damaged) throw new Error(say('page-damaged', { names: damaged }));
  return true;
}
