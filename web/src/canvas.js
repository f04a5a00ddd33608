// Shares the keys and the mouse between the game and the browser.

/** Whether the device's main pointer is a finger. */
export const isTouchScreen = () => matchMedia('(pointer: coarse)').matches;

/** @param {HTMLCanvasElement} canvas */
export function shareInput(canvas) {
  canvas.addEventListener('contextmenu', (event) => event.preventDefault());
  canvas.addEventListener('wheel', (event) => event.ctrlKey || event.preventDefault(), { passive: false });
  // The middle button would start to scroll.
  canvas.addEventListener('mousedown', (event) => event.button === 1 && event.preventDefault());
  // A tap would also be a click, on whatever the tap has opened.
  canvas.addEventListener('touchend', (event) => event.cancelable && event.preventDefault());
  addEventListener('keydown', (event) => event.target === canvas && route(event), { capture: true });
}

/**
 * A key is the browser's or the game's, and never both: Ctrl+R must not also cast.
 * @param {KeyboardEvent} event
 */
function route(event) {
  const isModifier = /^(Control|Alt|Meta)/.test(event.code);
  const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState('AltGraph');
  if (isModifier) return;
  if (isShortcut || /^F\d+$/.test(event.code)) event.stopPropagation();
  else event.preventDefault();
}
