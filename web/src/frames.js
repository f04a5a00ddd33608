// A hidden tab gets no animation frames and hardly any timers, but the game has a server to answer. So the page
// stands between the game and requestAnimationFrame, and a worker sets the pace while the tab is hidden.

/** @type {Map<number, FrameRequestCallback>} */
const waiting = new Map();
let isStopped = false;
let fail = reportError;
/** How long the latest frames took, in milliseconds. */
const durations = Array(8).fill(0);

/** @param {(error: unknown) => void} onThrow A frame that throws leaves the game in no state for another. */
export function keepFramesComing(onThrow) {
  fail = onThrow;
  const [request, cancel] = [requestAnimationFrame, cancelAnimationFrame];
  window.requestAnimationFrame = (callback) => {
    const id = request((time) => run(id, time));
    waiting.set(id, callback);
    return id;
  };
  window.cancelAnimationFrame = (id) => {
    waiting.delete(id);
    cancel(id);
  };
  const ticker = new Worker(new URL('ticker-worker.js', import.meta.url));
  const askForTick = () => document.hidden && ticker.postMessage(null);
  ticker.onmessage = () => {
    if (document.hidden) runFrame();
    askForTick();
  };
  document.addEventListener('visibilitychange', askForTick);
  askForTick();
}

/** Runs the frame that the game has asked for, now. */
export function runFrame() {
  for (const id of [...waiting.keys()]) run(id, performance.now());
}

/**
 * Lets the browser draw, and take input. It resolves to the quickest of the latest frames, since the others may have
 * waited for the GPU.
 * @returns {Promise<number>}
 */
export function nextTask() {
  return new Promise((resolve) => {
    // Unlike a timer, a message is neither delayed nor slowed in a hidden tab.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      if (!isStopped) resolve(Math.min(...durations));
    };
    port2.postMessage(null);
  });
}

export function stopFrames() {
  isStopped = true;
}

/**
 * @param {number} id
 * @param {number} time
 */
function run(id, time) {
  const callback = waiting.get(id);
  cancelAnimationFrame(id);
  if (isStopped || !callback) return;
  const start = performance.now();
  try {
    callback(time);
  } catch (error) {
    fail(error);
    throw error;
  }
  durations.shift();
  durations.push(performance.now() - start);
}
