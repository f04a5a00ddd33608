// Films a page's canvas, frame by frame.

/** Keeps a small copy of each frame with its events, and slows the page's clock while `window.pace` is under 1. */
export function film() {
  const [request, now] = [requestAnimationFrame, performance.now.bind(performance)];
  let [real, slowed] = [0, 0];
  window.pace = 1;
  performance.now = () => (slowed += (-real + (real = now())) * window.pace);
  const copy = new OffscreenCanvas(160, 100).getContext('2d', { willReadFrequently: true });
  window.requestAnimationFrame = (callback) =>
    request((time) => {
      callback(time);
      if (!window.reel) return;
      copy.drawImage(document.querySelector('canvas'), 0, 0, 160, 100);
      window.reel.push({ pixels: new Uint8Array(copy.getImageData(0, 0, 160, 100).data).toBase64(), events: [] });
    });
  addEventListener('farstep', ({ detail }) => window.reel?.at(-1)?.events.push(detail.event));
}

export async function record(tab, pace, act) {
  await tab.page.evaluate((pace) => Object.assign(window, { pace, reel: [] }) && null, pace);
  await act();
  const reel = await tab.page.evaluate(() => {
    const { reel } = window;
    Object.assign(window, { pace: 1, reel: undefined });
    return reel;
  });
  const frames = reel.map(({ pixels }) => Buffer.from(pixels, 'base64'));
  return { frames, at: (event) => reel.findIndex(({ events }) => events.includes(event)) };
}

export const isBlack = (frame) => frame.every((value, index) => index % 4 === 3 || value === 0);

/** The share of pixels that differ plainly. */
export function change(one, other) {
  let count = 0;
  for (let at = 0; at < one.length; at += 4)
    count += [0, 1, 2].some((it) => Math.abs(one[at + it] - other[at + it]) > 40);
  return count / (one.length / 4);
}
