// Finds what this browser can draw with.

/**
 * @param {string[]} built The backends that the page has.
 * @param {() => void} onLoss Called if WebGPU later loses the game's device.
 * @returns {Promise<'webgpu' | 'webgl2' | undefined>}
 */
export async function chooseBackend(built, onLoss) {
  if (built.includes('webgpu') && (await navigator.gpu?.requestAdapter().catch(() => null))) {
    watchDevices(onLoss);
    return 'webgpu';
  }
  const context = document.createElement('canvas').getContext('webgl2');
  context?.getExtension('WEBGL_lose_context')?.loseContext();
  return context ? 'webgl2' : undefined;
}

/**
 * The renderer asks for its device itself, and the page never gets to hold it.
 * @param {() => void} onLoss
 */
function watchDevices(onLoss) {
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (/** @type {GPUDeviceDescriptor | undefined} */ descriptor) {
    const device = await requestDevice.call(this, descriptor);
    device.lost.then(onLoss);
    return device;
  };
}
