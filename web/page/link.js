// A place in the window as a link, and back.
//
// The query has the window's options. A scenario that the site does not have goes after the #, compressed, and a
// browser sends that part to no server. Of the user's own trace, a link says nothing.
import { Problem } from "./site.js";
import { say } from "./words.js";

/**
 * @typedef {object} Place web/platform/place.cpp makes these, and goes to them.
 * @property {[string, string][]} options
 * @property {string} [scenario] Its text, if it is edited or is the user's own.
 * @property {string} [name] The file name of the user's own scenario.
 * @property {string} [file] The path of the user's own trace, or of a scenario that is too large.
 * @property {string} [step] Back goes through the places that differ in this.
 */

// The same as kMostScenarioBytes in web/platform/place.cpp.
const MOST_SCENARIO_BYTES = 1 << 20;
const MOST_OPTIONS = 100;
// What the sites through which a link is shared add to it.
const TRACKERS = /^utm_|clid$/;
// These say nothing of what is open.
export const PREFERENCES = ["lang", "theme", "present"];

/** @param {string} text */
async function pack(text) {
  const packed = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} packed */
async function unpack(packed) {
  let size = 0;
  const limit = new TransformStream({
    transform(piece, controller) {
      size += piece.length;
      if (size > MOST_SCENARIO_BYTES) controller.error();
      else controller.enqueue(piece);
    },
  });
  try {
    const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (each) => each.charCodeAt(0));
    return await new Response(
      new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit),
    ).text();
  } catch {
    throw new Problem(
      size > MOST_SCENARIO_BYTES
        ? say(
            "web.link_too_large",
            "The scenario in this link is larger than 1 MiB, which is the most that a link can hold.",
          )
        : say("web.link_damaged", "The scenario in this link is damaged. The link may have been cut short."),
    );
  }
}

/** @param {Place} place */
export async function linkTo(place) {
  const url = new URL(location.pathname, location.href);
  const options = place.options.filter(([name]) => !place.file || PREFERENCES.includes(name));
  url.search = new URLSearchParams(options).toString().replaceAll("%2F", "/");
  if (place.scenario === undefined) return url.href;
  url.hash = new URLSearchParams({
    ...(place.name && { name: place.name }),
    scenario: await pack(place.scenario),
  }).toString();
  return url.href;
}

/**
 * Anyone may have written the link. The program checks the options.
 * @param {URL} url
 * @returns {Promise<Place>}
 */
export async function placeOf(url) {
  const options = [...url.searchParams].filter(([name]) => !TRACKERS.test(name));
  if (options.length > MOST_OPTIONS)
    throw new Problem(say("web.link_too_long", "This link has more than {} options.", MOST_OPTIONS));
  const fragment = new URLSearchParams(url.hash.slice(1));
  const packed = fragment.get("scenario");
  if (packed === null) return { options };
  return { options, name: fragment.get("name") ?? "", scenario: await unpack(packed) };
}
