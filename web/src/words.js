// The page's own words, which it needs before the game has loaded. `scripts/web` copies the `page-` messages of each
// built-in language into the page.

/** The tag that was chosen in the game's settings. */
function saved() {
  try {
    return localStorage.getItem('farstep/preferences.toml')?.match(/^language = "([a-z]{2,3}(-\w+)*)"$/m)?.[1];
  } catch {
    return undefined;
  }
}

export const LANGUAGE = new URLSearchParams(location.search).get('language') || saved() || navigator.language;

/** Those that serve the player, the best first. */
const SOURCES = [LANGUAGE, LANGUAGE.split(/[-_]/)[0], 'en'].flatMap((tag) =>
  [...document.scripts].filter((it) => it.type === 'text/x-fluent' && it.lang.toLowerCase() === tag.toLowerCase()),
);

/**
 * @param {string} id
 * @param {Record<string, string | number>} values
 */
export function say(id, values = {}) {
  const start = `${id} = `;
  const line = SOURCES.flatMap((source) => source.text.split('\n')).find((it) => it.startsWith(start));
  return line?.slice(start.length).replace(/{ \$(\w+) }/g, (_, name) => String(values[name])) ?? id;
}

export function translatePage() {
  document.documentElement.lang = SOURCES[0].lang;
  for (const node of document.querySelectorAll('[data-say]'))
    node.textContent = say(node.getAttribute('data-say') ?? '');
}
