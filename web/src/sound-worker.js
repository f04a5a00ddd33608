// Synthesises every cue, in a second instance of the game's module.

onmessage = async ({ data: { module, url } }) => {
  /** @type {import('./game.js').Exports} */
  const exports = await import(url);
  await exports.default({ module_or_path: module });
  for (let cue = 0, sound; (sound = exports.synthesise(cue)); cue++) {
    const { rate, channels: count, samples } = sound;
    sound.free();
    const channel = (/** @type {number} */ index) => samples.filter((_, at) => at % count === index);
    const channels = Array.from({ length: count }, (_, index) => channel(index));
    postMessage({ cue, rate, channels }, { transfer: channels.map((it) => it.buffer) });
  }
  close();
};
