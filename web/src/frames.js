// A hidden tab gets no animation frames and hardly any timers, but the game has a server to answer. So the page
// stands between the game and requestAnimationFrame, and a worker sets the pace while the tab is hidden.

/** @type {Map<number, FrameRequestCallback>} */
const waiting = new Map();
let isStopped = false;

export function keepFramesComing() {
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
  if (!isStopped) callback?.(time);
}
