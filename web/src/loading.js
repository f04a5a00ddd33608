// Fetches the game, and compiles it as it comes.

import { say } from './words.js';

/** @type {Record<string, number>} Each backend's module, in bytes. */
export const SIZES = JSON.parse(document.body.dataset.sizes ?? '');

/**
 * @param {string} backend
 * @param {(received: number, size: number) => void} onProgress In bytes, as they are once unpacked.
 */
export async function load(backend, onProgress) {
  const size = SIZES[backend];
  const url = new URL(`${backend}.js`, import.meta.url).href;
  const response = await fetch(new URL(`${backend}_bg.wasm`, import.meta.url));
  if (!response.ok) throw new Error(say('page-no-game', { status: response.status }));

  let received = 0;
  const counter = new WritableStream({ write: (chunk) => onProgress((received += chunk.length), size) });
  const counting = response.clone().body?.pipeTo(counter);
  // A browser keeps compiled code only for a response as it came, and compiles only one of this type.
  const headers = { 'content-type': 'application/wasm' };
  const isTyped = response.headers.get('content-type') === headers['content-type'];
  const compiling = WebAssembly.compileStreaming(isTyped ? response : new Response(response.body, { headers }));
  /** @type {Promise<import('./game.js').Exports>} */
  const importing = import(url);
  const [module, exports] = await Promise.all([compiling, importing, counting]);
  await exports.default({ module_or_path: module });
  return { exports, module, url };
}
