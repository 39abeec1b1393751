// The page's own few words. They are translated in the same catalogue as the window's.

/** @type {Record<string, string>} */
let catalogue = {};

/** @param {Record<string, string>} translations By id. */
export function useCatalogue(translations) {
  catalogue = translations;
}

/**
 * @param {string} id
 * @param {string} english Each {} takes the next value, and {1} the second.
 * @param {...(string | number)} values
 */
export function say(id, english, ...values) {
  let next = 0;
  return (catalogue[id] ?? english).replace(/\{(\d?)\}/g, (_, place) => String(values[place || next++]));
}
