// The game's sound output, on Web Audio. `view/sound/web_audio.rs` calls it.

/** @type {AudioContext | undefined} A browser allows one only after a click or a key. */
let context;
/** @type {Map<number, AudioBuffer>} */
const cues = new Map();
const stopping = new AbortController();

/**
 * @param {WebAssembly.Module} module
 * @param {string} url Of the module's script.
 */
export function startSound(module, url) {
  const wake = () => {
    if (!navigator.userActivation.hasBeenActive) return;
    if (!context) synthesise(module, url);
    context ??= new AudioContext();
    if (document.hidden) context.suspend();
    else context.resume();
  };
  for (const type of ['pointerup', 'keydown', 'visibilitychange']) {
    addEventListener(type, wake, { capture: true, signal: stopping.signal });
  }
  wake();
}

export function stopSound() {
  stopping.abort();
  context?.suspend();
}

/**
 * @param {WebAssembly.Module} module
 * @param {string} url
 */
function synthesise(module, url) {
  const worker = new Worker(new URL('sound-worker.js', import.meta.url), { type: 'module' });
  worker.postMessage({ module, url });
  worker.onmessage = ({ data: { cue, rate, channels } }) => {
    const buffer = new AudioBuffer({ length: channels[0].length, numberOfChannels: channels.length, sampleRate: rate });
    for (const [index, samples] of channels.entries()) buffer.copyToChannel(samples, index);
    cues.set(cue, buffer);
  };
}

/**
 * Firefox has only these older calls.
 * @param {Float32Array} position
 * @param {Float32Array} forward
 */
export function listenFrom(position, forward) {
  context?.listener.setPosition(position[0], position[1], position[2]);
  context?.listener.setOrientation(forward[0], forward[1], forward[2], 0, 1, 0);
}

/**
 * @param {number} cue
 * @param {number} near
 * @param {number} range
 */
export function newVoice(cue, near, range) {
  const buffer = cues.get(cue);
  return buffer && context?.state === 'running' ? new Voice(context, buffer, near, range) : undefined;
}

class Voice {
  isPlaying = true;
  #context;
  #source;
  #fade;
  #volume;
  #panner;
  /** @type {AudioNode | undefined} */
  #outlet;

  /**
   * @param {AudioContext} context
   * @param {AudioBuffer} buffer
   * @param {number} refDistance
   * @param {number} maxDistance
   */
  constructor(context, buffer, refDistance, maxDistance) {
    this.#context = context;
    this.#source = new AudioBufferSourceNode(context, { buffer });
    this.#fade = new GainNode(context);
    this.#volume = new GainNode(context);
    this.#panner = new PannerNode(context, { distanceModel: 'linear', refDistance, maxDistance });
    this.#source.connect(this.#fade).connect(this.#volume);
    this.#panner.connect(context.destination);
    this.#source.onended = () => {
      this.isPlaying = false;
      this.#volume.disconnect();
      this.#panner.disconnect();
    };
  }

  /**
   * @param {number} gain
   * @param {Float32Array} position Empty for a sound from all around.
   */
  place(gain, position) {
    const outlet = position.length ? this.#panner : this.#context.destination;
    if (outlet !== this.#outlet) {
      this.#volume.disconnect();
      this.#outlet = this.#volume.connect(outlet);
    }
    this.#volume.gain.value = gain;
    const { positionX, positionY, positionZ } = this.#panner;
    if (position.length) [positionX.value, positionY.value, positionZ.value] = position;
  }

  /** @param {number} fade In seconds. */
  loop(fade) {
    const now = this.#context.currentTime;
    this.#fade.gain.setValueAtTime(0, now).linearRampToValueAtTime(1, now + fade);
    this.#source.loop = true;
    this.#source.start();
  }

  /** @param {number} pitch */
  strike(pitch) {
    this.#source.playbackRate.value = pitch;
    this.#source.start();
  }

  /** @param {number} fade In seconds. */
  stop(fade) {
    const [{ gain }, now] = [this.#fade, this.#context.currentTime];
    const { value } = gain;
    gain
      .cancelScheduledValues(now)
      .setValueAtTime(value, now)
      .linearRampToValueAtTime(0, now + fade);
    this.#source.stop(now + fade);
  }
}
