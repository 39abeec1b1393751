// Links and places turn into each other, and a changed link is followed or refused. It needs no browser.
import assert from "node:assert/strict";
import { test } from "node:test";

// The page's modules look for its elements as they load.
class AnyElement {}
Object.assign(globalThis, {
  location: new URL("https://example.org/gmpsim/?old=1#old"),
  document: { getElementById: () => new AnyElement() },
});
for (const kind of ["", "Canvas", "TextArea", "Progress", "Button", "Input"])
  Object.assign(globalThis, { [`HTML${kind}Element`]: AnyElement });
const { linkTo, placeOf } = await import("../page/link.js");
const { Problem } = await import("../page/site.js");

const PIECES = [..."aZ0 &=?#%+/\\\"'<>\n\r\t\0é中😀\ufeff", "%2F", "%zz", "scenario", "name", "open", ".."];

let state = 1;
/** @param {number} count */
function below(count) {
  state = (state * 48271) % 2147483647;
  return state % count;
}

/** @param {number} longest */
function anyText(longest) {
  return Array.from({ length: below(longest + 1) }, () => PIECES[below(PIECES.length)]).join("");
}

function anyPlace() {
  /** @type {[string, string][]} */
  const options = Array.from({ length: below(5) }, () => [anyText(3), anyText(8)]);
  // A byte order mark at the start would be dropped, as the loader drops it.
  return { options, name: anyText(4), scenario: `{${anyText(60)}` };
}

test("a link brings back its place, whatever the texts hold", async () => {
  for (let turn = 0; turn < 300; ++turn) {
    const place = anyPlace();
    const url = new URL(await linkTo(place));
    assert.equal(url.origin + url.pathname, "https://example.org/gmpsim/");
    assert.deepEqual(await placeOf(url), place);
    assert.deepEqual(await placeOf(new URL(await linkTo({ options: place.options }))), { options: place.options });
  }
});

test("a link whose scenario is changed or cut short gives that scenario or is refused", async () => {
  let refused = 0;
  for (let turn = 0; turn < 300; ++turn) {
    const place = anyPlace();
    const link = await linkTo(place);
    const start = link.lastIndexOf("scenario=") + "scenario=".length;
    const at = start + below(link.length - start);
    const changed = link.slice(0, at) + (turn % 2 ? "" : anyText(1) + link.slice(at + 1));
    try {
      assert.equal((await placeOf(new URL(changed))).scenario, place.scenario, changed);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      ++refused;
    }
  }
  assert.ok(refused > 200);
});
