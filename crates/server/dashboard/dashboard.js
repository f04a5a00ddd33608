// Draws the server's state once a second. Whatever comes from the server is put in as text, never as markup.

/**
 * @typedef {{ name: string, space: string, place: string, position: [number, number, number] }} Player
 * @typedef {{ name: string, x: number, z: number }} Place
 * @typedef {{ id: string, name: string, places: Place[], area: { x: number, z: number, size: number } }} Space
 * @typedef {{ name: string, state: string, players: number, capacity: number, address: string, compatible: boolean }} World
 * @typedef {{ teleports: number, refusals: number, mean_step_ms: number, longest_step_ms: number }} Sample
 * @typedef {{ world: string | null, worlds: World[], players: Player[], spaces: Space[], edition: string,
 *   period_seconds: number, samples: Sample[] }} State
 */

const SVG = 'http://www.w3.org/2000/svg';
const MAP_SIZE = 1000;
/** With more players in a space, a name shows only under the pointer. */
const MOST_LABELS = 40;

let chosenSpace = 'island';

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/**
 * @param {string} tag
 * @param {(Node | string)[]} children
 */
function html(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @param {string} table
 * @param {string[][]} rows
 */
function fill(table, rows) {
  find(`${table} tbody`).replaceChildren(...rows.map((row) => html('tr', ...row.map((cell) => html('td', cell)))));
}

/** The buttons are kept from one second to the next, so that none loses the focus. @param {State} state */
function drawSpaces(state) {
  const buttons = find('#spaces');
  while (buttons.children.length > state.spaces.length) buttons.lastChild?.remove();
  state.spaces.forEach((space, index) => {
    const button = /** @type {HTMLElement} */ (buttons.children[index] ?? buttons.appendChild(html('button')));
    button.textContent = `${space.name} (${state.players.filter((player) => player.space === space.id).length})`;
    button.ariaPressed = String(space.id === chosenSpace);
    button.onclick = () => {
      chosenSpace = space.id;
      draw(state);
    };
  });
}

/** @param {State} state */
function drawMap(state) {
  const { id, area, places } = state.spaces.find((space) => space.id === chosenSpace) ?? state.spaces[0];
  const land = `maps/${encodeURIComponent(id)}?${state.edition}`;
  if (find('#land').getAttribute('href') !== land) find('#land').setAttribute('href', land);
  /** @type {(x: number, z: number) => { transform: string }} */
  const at = (x, z) => ({
    transform: `translate(${((x - area.x) / area.size) * MAP_SIZE} ${((z - area.z) / area.size) * MAP_SIZE})`,
  });
  find('#places').replaceChildren(...places.map(({ name, x, z }) => svg('text', { ...at(x, z), y: 24 }, name)));

  const players = state.players.filter((player) => player.space === id);
  const dots = players.map(({ name, position: [x, , z] }) => {
    const label = players.length <= MOST_LABELS ? [svg('text', { y: -11 }, name)] : [];
    return svg('g', at(x, z), svg('circle', { r: 6 }, svg('title', {}, name)), ...label);
  });
  find('#dots').replaceChildren(...dots);
  fill(
    '#players',
    players.map(({ name, place, position: [x, , z] }) => [name, place, `${Math.round(x)}, ${Math.round(z)}`]),
  );
}

/**
 * @param {State} state
 * @param {string} title
 * @param {string} summary
 * @param {(keyof Sample)[]} series The largest comes first, and is drawn behind.
 */
function chart({ samples, period_seconds }, title, summary, ...series) {
  const width = 3600 / period_seconds;
  const top = Math.max(1, ...samples.map((sample) => sample[series[0]]));
  const bars = series.flatMap((key) =>
    samples.map((sample, index) => {
      const [x, height] = [width - samples.length + index, sample[key] / top];
      return svg('rect', { class: key, x, y: 1 - height, width: 0.8, height });
    }),
  );
  const figure = html(
    'figure',
    html('figcaption', html('b', title), html('span', summary)),
    svg('svg', { viewBox: `0 0 ${width} 1`, preserveAspectRatio: 'none', 'aria-hidden': 'true' }, ...bars),
    html('p', html('span', 'An hour ago'), html('span', `A bar is ${period_seconds} s`), html('span', 'Now')),
  );
  figure.id = series[0];
  return figure;
}

/** @param {State} state */
function drawCharts(state) {
  /** @param {keyof Sample} key */
  const values = (key) => state.samples.map((sample) => sample[key]);
  /** @param {keyof Sample} key */
  const counted = (key) => `${values(key).reduce((sum, it) => sum + it, 0)} in the last hour`;
  const [mean, longest] = [values('mean_step_ms').at(-1) ?? 0, Math.max(0, ...values('longest_step_ms'))];
  const steps = `mean ${mean.toFixed(1)} ms now, longest ${longest.toFixed(1)} ms, of 50`;
  find('#charts').replaceChildren(
    chart(state, 'Teleports', counted('teleports'), 'teleports'),
    chart(state, 'Refusals', counted('refusals'), 'refusals'),
    chart(state, 'Step time', steps, 'longest_step_ms', 'mean_step_ms'),
  );
}

/** @param {State} state */
function draw(state) {
  document.title = find('#title').textContent = state.world ? `Farstep: ${state.world}` : 'Farstep';
  drawSpaces(state);
  drawMap(state);
  drawCharts(state);
  find('#worlds').hidden = state.worlds.length === 0;
  fill(
    '#worlds',
    state.worlds.map((it) => [
      it.name,
      it.compatible ? it.state : `${it.state}, incompatible`,
      `${it.players} of ${it.capacity}`,
      it.address,
    ]),
  );
}

for (;;) {
  const status = find('#state');
  try {
    const response = await fetch('state.json', { signal: AbortSignal.timeout(5000) });
    if (!response.ok) throw new Error(await response.text());
    /** @type {State} */
    const state = await response.json();
    draw(state);
    [status.textContent, status.className] = [`${state.players.length} online`, ''];
  } catch (error) {
    [status.textContent, status.className] = [
      `The server does not answer, so this is out of date. ${error}`,
      'failing',
    ];
  }
  await new Promise((resolve) => setTimeout(resolve, 500));
}
