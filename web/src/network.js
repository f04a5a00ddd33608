// Connections, as `net/browser.rs` sees them. A worker holds the real ones, so that a long frame neither drops their
// datagrams nor decides which transport wins.

/**
 * @typedef {{ kind: 'open', address: string, challenge: Uint8Array, isWebSocket: boolean }
 *   | { kind: 'bytes', lane?: number, bytes: Uint8Array }
 *   | { kind: 'end', words?: string }} Report From the worker.
 * @typedef {{ lane?: number, bytes: Uint8Array<ArrayBuffer> } | null} Order To the worker. Null closes.
 */

/** @type {Worker | undefined} */
let worker;

export function startNetwork() {
  return (worker ??= new Worker(new URL('network-worker.js', import.meta.url), { type: 'module' }));
}

/** @template T */
class Reader {
  /** @type {T[]} */
  #waiting = [];
  /** @type {((item: T | undefined) => void) | undefined} */
  #wake;
  #isEnded = false;

  /** @param {T} [item] With none, the reader ends. */
  put(item) {
    if (item === undefined) this.#isEnded = true;
    else if (!this.#wake) this.#waiting.push(item);
    this.#wake?.(item);
    this.#wake = undefined;
  }

  /** @returns {Promise<T | undefined>} */
  async read() {
    return this.#waiting.length || this.#isEnded ? this.#waiting.shift() : new Promise((wake) => (this.#wake = wake));
  }
}

class Socket {
  /** @type {Reader<Uint8Array>} */
  messages = new Reader();
  /** @type {Reader<Reader<Uint8Array>>} */
  #accepted = new Reader();
  /** @type {Map<number, Reader<Uint8Array>>} */
  #lanes = new Map();
  #opened = 0;
  /** @type {string | undefined} */
  #farewell;
  #port;

  /**
   * @param {MessagePort} port
   * @param {Report & { kind: 'open' }} report
   */
  constructor(port, { address, challenge, isWebSocket }) {
    this.#port = port;
    this.address = address;
    this.challenge = challenge;
    this.isWebSocket = isWebSocket;
    port.onmessage = ({ data }) => this.#hear(data);
  }

  /** @param {Report} report */
  #hear(report) {
    if (report.kind === 'bytes') this.#reader(report.lane).put(report.bytes);
    if (report.kind !== 'end') return;
    this.#farewell = report.words;
    for (const reader of [this.messages, this.#accepted, ...this.#lanes.values()]) reader.put();
  }

  /** @param {number | undefined} lane */
  #reader(lane) {
    if (lane === undefined) return this.messages;
    const reader = this.#lanes.get(lane) ?? new Reader();
    if (!this.#lanes.has(lane)) this.#accepted.put(reader);
    this.#lanes.set(lane, reader);
    return reader;
  }

  /** @param {Uint8Array} bytes */
  send(bytes) {
    this.#port.postMessage({ bytes });
  }

  acceptLane() {
    return this.#accepted.read();
  }

  openLane() {
    const lane = this.#opened++;
    return { write: (/** @type {Uint8Array} */ bytes) => this.#port.postMessage({ lane, bytes }) };
  }

  /** It is asked for once the readers have ended. */
  async ended() {
    return this.#farewell;
  }

  close() {
    this.#port.postMessage(null);
    this.#hear({ kind: 'end' });
    this.#port.close();
  }
}

/**
 * @param {string[]} addresses Of servers' pages.
 * @returns {Promise<Socket>}
 */
export function dial(addresses) {
  if (!addresses.length) return Promise.reject('That world has no page, so a browser cannot enter it.');
  const { port1, port2 } = new MessageChannel();
  startNetwork().postMessage(
    addresses.map((address) => new URL(address, location.href).href),
    [port2],
  );
  return new Promise((resolve, reject) => {
    port1.onmessage = (/** @type {MessageEvent<Report>} */ { data }) => {
      if (data.kind === 'open') resolve(new Socket(port1, data));
      if (data.kind === 'end') reject(data.words);
    };
  });
}

/**
 * @param {string} address
 * @param {string} digest
 * @param {number} largest
 */
export async function fetchFile(address, digest, largest) {
  const SILENCE_MS = 30_000;
  const stall = new AbortController();
  let timer = setTimeout(() => stall.abort(), SILENCE_MS);
  const response = await fetch(new URL(`content/${digest}`, address), { signal: stall.signal });
  if (response.status === 404) return undefined;
  if (!response.ok || !response.body) throw new Error(response.statusText);
  const reader = response.body.getReader();
  const chunks = [];
  for (let size = 0, next; size <= largest && !(next = await reader.read()).done; size += next.value.length) {
    chunks.push(next.value);
    clearTimeout(timer);
    timer = setTimeout(() => stall.abort(), SILENCE_MS);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}
