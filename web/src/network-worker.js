// Calls a server by WebTransport and, if that does not answer soon, by WebSocket. The first to answer is kept.

import { openWebSocket, openWebTransport } from './transports.js';

const WEBTRANSPORT_HEAD_START_MS = 500;
/** The head start of each world over the next. */
const WORLD_HEAD_START_MS = 1500;

/** @typedef {import('./transports.js').Line} Line */
/** @typedef {(signal: AbortSignal) => Promise<Line>} Call */

onmessage = async (/** @type {MessageEvent<string[]>} */ { data: addresses, ports: [port] }) => {
  /** @param {import('./network.js').Report} report */
  const tell = (report) => port.postMessage(report);
  /** @type {(address: string) => Call} */
  const callOf = (address) => (signal) => {
    const calls = [openWebTransport, openWebSocket].map(
      (open) => (/** @type {AbortSignal} */ own) => open(address, own),
    );
    return race(calls, WEBTRANSPORT_HEAD_START_MS, signal);
  };
  const closing = new AbortController();
  /** @type {unknown} */
  let words;
  try {
    const { address, challenge, isWebSocket, send, listen } = await race(
      addresses.map(callOf),
      WORLD_HEAD_START_MS,
      closing.signal,
    );
    port.onmessage = (/** @type {MessageEvent<import('./network.js').Order>} */ { data }) =>
      data ? send(data.bytes, data.lane) : closing.abort();
    tell({ kind: 'open', address, challenge, isWebSocket });
    words = await listen((bytes, lane) => tell({ kind: 'bytes', lane, bytes }));
  } catch (cause) {
    words = cause;
  }
  tell({ kind: 'end', words: typeof words === 'string' && words ? words : undefined });
  closing.abort();
  port.close();
};

/**
 * Starts each call when the one before has failed or has had its head start. A server's words, as a string, end them all.
 * @param {Call[]} calls
 * @param {number} headStart
 * @param {AbortSignal} signal Closes whichever has won.
 * @returns {Promise<Line>}
 */
function race(calls, headStart, signal) {
  return new Promise((resolve, reject) => {
    /** @type {Set<AbortController>} */
    const running = new Set();
    const waiting = [...calls];
    let timer = 0;
    const stop = () => {
      waiting.length = 0;
      for (const loser of running) loser.abort();
    };
    const startNext = () => {
      clearTimeout(timer);
      const [call, own] = [waiting.shift(), new AbortController()];
      if (!call) return running.size || reject();
      running.add(own);
      timer = setTimeout(startNext, headStart);
      call(AbortSignal.any([signal, own.signal])).then(
        (line) => {
          running.delete(own);
          resolve(line);
          stop();
        },
        (cause) => {
          running.delete(own);
          own.abort();
          if (typeof cause !== 'string' || !cause) return startNext();
          reject(cause);
          stop();
        },
      );
    };
    signal.addEventListener('abort', stop);
    startNext();
  });
}
