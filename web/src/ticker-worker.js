// Answers a message after a hidden tab's frame time. A browser does not slow a worker's timers.

const FRAME_MS = 100;
let timer = 0;

onmessage = () => {
  clearTimeout(timer);
  timer = setTimeout(() => postMessage(null), FRAME_MS);
};
