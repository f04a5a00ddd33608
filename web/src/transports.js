// The two ways to a server. Each is open once the server's challenge has come, and closes when its signal aborts.

/**
 * @typedef {object} Line
 * @property {string} address
 * @property {Uint8Array} challenge
 * @property {boolean} isWebSocket
 * @property {(bytes: Uint8Array<ArrayBuffer>, lane?: number) => void} send
 * @property {(hear: Hear) => Promise<string | undefined>} listen Resolves at the end, to the server's farewell.
 *
 * @typedef {(bytes: Uint8Array, lane?: number) => void} Hear
 * @typedef {{ host: string | null, port: number, hashes: string[] }} Offer
 */

/** As the protocol's `SILENCE_LIMIT`. */
const SILENCE_MS = 10_000;
const DATAGRAMS_IN_HAND = 256;

const ignore = () => {};

/**
 * @param {string} address
 * @param {AbortSignal} signal
 * @returns {Promise<Line>}
 */
export async function openWebTransport(address, signal) {
  const patience = AbortSignal.any([signal, AbortSignal.timeout(SILENCE_MS)]);
  /** @type {Offer} */
  const offer = await (await fetch(new URL('server.json', address), { cache: 'no-store', signal: patience })).json();
  const host = offer.host?.includes(':') ? `[${offer.host}]` : (offer.host ?? new URL(address).hostname);
  const hashOf = (/** @type {string} */ hex) => ({
    algorithm: 'sha-256',
    value: Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16)),
  });
  const options = offer.hashes.length ? { serverCertificateHashes: offer.hashes.map(hashOf) } : {};
  signal.throwIfAborted();
  const transport = new WebTransport(`https://${host}:${offer.port}/page`, options);
  signal.addEventListener('abort', () => transport.close());
  const farewell = transport.closed.then((info) => info.reason, ignore).then((words) => words || undefined);
  const timer = setTimeout(() => transport.close(), SILENCE_MS);

  const greeting = async () => {
    await transport.ready;
    const { value: stream } = await transport.incomingBidirectionalStreams.getReader().read();
    return new Uint8Array(await new Response(stream.readable).arrayBuffer());
  };
  const challenge = await greeting().catch(async () => Promise.reject(await farewell));
  clearTimeout(timer);

  /** @type {WebTransportDatagramDuplexStream & { createWritable?: () => WritableStream }} Safari has no `writable`. */
  const datagrams = transport.datagrams;
  datagrams.incomingHighWaterMark = datagrams.outgoingHighWaterMark = DATAGRAMS_IN_HAND;
  /** @type {Map<number | undefined, Promise<WritableStreamDefaultWriter>>} */
  const writers = new Map([
    [undefined, Promise.resolve((datagrams.createWritable?.() ?? datagrams.writable).getWriter())],
  ]);
  return {
    address,
    challenge,
    isWebSocket: false,
    send(bytes, lane) {
      const writer = writers.get(lane) ?? transport.createUnidirectionalStream().then((stream) => stream.getWriter());
      writers.set(lane, writer);
      writer.then((it) => it.write(bytes)).catch(ignore);
    },
    listen(hear) {
      let lanes = 0;
      drain(datagrams.readable, hear);
      drain(transport.incomingUnidirectionalStreams, (stream) => {
        const lane = lanes++;
        drain(stream, (bytes) => hear(bytes, lane));
      });
      return farewell;
    },
  };
}

/**
 * @template T
 * @param {ReadableStream<T>} stream
 * @param {(item: T) => void} take
 */
function drain(stream, take) {
  stream.pipeTo(new WritableStream({ write: (item) => take(item) })).catch(ignore);
}

/**
 * @param {string} address
 * @param {AbortSignal} signal
 * @returns {Promise<Line>}
 */
export function openWebSocket(address, signal) {
  return new Promise((resolve, reject) => {
    const socket = new WebSocket(new URL('socket', address).href.replace(/^http/, 'ws'));
    /** @type {PromiseWithResolvers<string | undefined>} */
    const farewell = Promise.withResolvers();
    /** @param {string} [words] */
    const end = (words) => {
      reject(words);
      farewell.resolve(words);
      socket.close();
    };
    let timer = setTimeout(end, SILENCE_MS);
    /** @type {Hear} */
    let hear = (challenge) =>
      resolve({
        address,
        challenge,
        isWebSocket: true,
        send: (bytes) => socket.readyState === WebSocket.OPEN && socket.send(bytes),
        listen: (listener) => ((hear = listener), farewell.promise),
      });
    socket.binaryType = 'arraybuffer';
    socket.onmessage = ({ data }) => {
      clearTimeout(timer);
      timer = setTimeout(end, SILENCE_MS);
      if (typeof data === 'string') end(data);
      else hear(new Uint8Array(data));
    };
    socket.onclose = () => end();
    signal.addEventListener('abort', () => end());
  });
}
