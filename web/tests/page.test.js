// What is asked of any web page: it leaves the browser its keys, takes a link as mere input, and says what it lacks.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import zlib from "node:zlib";

import { openSite } from "./browser.js";

const site = await openSite();
after(site.close);

/** @param {string} text */
const packed = (text) => zlib.deflateSync(text).toString("base64url");

test("a wrong link says what is wrong with it, and does nothing else", async () => {
  const visitor = await site.newVisitor();
  let downloads = 0;
  visitor.page.on("download", () => ++downloads);
  /** @type {[string, RegExp][]} */
  const links = [
    ["?open=../../../proc/self/exe", /no such scenario/],
    ["?open=echo&screens=x.png", /cannot have screens=x.png/],
    ["?open=echo&press=Ctrl%2BS", /cannot have press=Ctrl\+S/],
    ["?open=echo&event=99999999999999999999", /--event.*the number of an event/],
    [`?${"event=1&".repeat(101)}`, /more than 100 options/],
    [`?a#scenario=${packed(JSON.stringify({ version: 1 })).slice(0, -9)}`, /damaged/],
    [`?b#scenario=${packed(" ".repeat(50e6))}`, /larger than 1 MiB/],
    ["?open=<img src=x>", /<img src=x>/],
  ];
  for (const [link, problem] of links) {
    await visitor.go(link);
    await visitor.sees({ problem, screen: "gallery", dialog: "none" });
  }
  assert.match(String(await visitor.page.locator("#caption").textContent()), /<img src=x>/);

  const scenario = JSON.stringify({ version: 1, programs: { main: [{ mark: "<img src=x>" }] } });
  await visitor.go(`?utm_source=x#name=../<img src=x>&scenario=${packed(scenario)}`);
  await visitor.sees({ source: "simulated", title: "<img src=x>.json - gmpsim" });
  assert.equal(await visitor.page.locator("img").count(), 0);
  assert.equal(downloads, 0);
  await visitor.leave();
});

test("the browser keeps its shortcuts, and a pinch zooms the timeline only when it is over it", async () => {
  const visitor = await site.newVisitor();
  const { page } = visitor;
  await visitor.go("?open=echo&event=500");
  const { view } = await visitor.sees({ event: "500", busy: "false" });
  /** @type {(type: string, event: object) => Promise<boolean>} */
  const isTaken = (type, event) =>
    page.locator("#window").evaluate((canvas, [name, settings]) => {
      const kind = name === "wheel" ? WheelEvent : KeyboardEvent;
      return !canvas.dispatchEvent(new kind(name, { ...settings, cancelable: true }));
    }, /** @type {const} */ ([type, event]));

  const withControl = [..."rlptwnfgeb=-0"].flatMap((key) => [
    { key, ctrlKey: true },
    { key, metaKey: true },
  ]);
  for (const key of [
    ...withControl,
    { key: "ArrowLeft", altKey: true },
    { key: "F5" },
    { key: "F11" },
    { key: "Tab" },
  ]) {
    assert.equal(await isTaken("keydown", key), false, JSON.stringify(key));
  }
  await visitor.sees({ dialog: "none", screen: "run", event: "500" });
  assert.equal(await isTaken("keydown", { key: "s", metaKey: true }), true);
  await visitor.sees({ dialog: "save_scenario" });
  await page.keyboard.press("Escape");
  await visitor.sees({ dialog: "none" });

  const pinch = { ctrlKey: true, deltaY: -20 };
  assert.equal(await isTaken("wheel", pinch), false);
  await page.mouse.move(...(await visitor.placeOf("timeline")));
  while (!(await isTaken("wheel", pinch))) await visitor.status();
  assert.ok(Number((await visitor.sees({ view: new RegExp(`^(?!${view}$)`) })).view) < Number(view));
  await visitor.leave();
});

test("a browser that lacks WebGL, memory or WebAssembly is told so", async () => {
  /** @type {[string, RegExp][]} */
  const lacks = [
    ["HTMLCanvasElement.prototype.getContext = () => null", /needs WebGL/],
    ["WebAssembly.instantiate = async () => { throw new RangeError('Out of memory: wasm memory') }", /no memory left/],
    ["delete globalThis.WebAssembly", /needs WebAssembly/],
  ];
  for (const [script, message] of lacks) {
    const visitor = await site.newVisitor();
    await visitor.page.addInitScript(script);
    await visitor.page.goto(visitor.base);
    await visitor.page.getByRole("alert").filter({ hasText: message }).waitFor();
    await visitor.leave();
  }
});
