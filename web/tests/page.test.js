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
    ["?open=echo&beside=/dev/stdin", /no such scenario/],
    ["?open=echo&press=Ctrl%2BS", /cannot have press=Ctrl\+S/],
    ["?open=echo&event=99999999999999999999", /^event=9+: write the number of an event/],
    ["?open=echo&colour=red", /^colour=red is not an option$/],
    ["?open=echo&press=Ctrl%2BShift%2BC", /cannot have press=Ctrl\+Shift\+C/],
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
  await visitor.until(() => isTaken("wheel", pinch));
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

test("a bar shows while the program loads, and Firefox gets the program that is faster there", async () => {
  const visitor = await site.newVisitor({ userAgent: "Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/153.0" });
  const { page } = visitor;
  /** @type {Promise<import("playwright-core").Route>} */
  const held = new Promise((resolve) => page.route("**/*.wasm", resolve));
  await page.goto(visitor.base, { waitUntil: "commit" });
  const program = await held;
  assert.match(program.request().url(), /asyncify/);
  await page.getByRole("progressbar").waitFor();
  await program.continue();
  await visitor.loaded();
  assert.equal(await page.locator("#loading").evaluate((/** @type {HTMLProgressElement} */ bar) => bar.position), 1);
  await visitor.leave();
});

test("a picture and an animation become downloads", async () => {
  const visitor = await site.newVisitor();
  await visitor.go("?open=lessons/02-wait&event=20&range=1ms..1.1ms");
  await visitor.sees({ event: "20", busy: "false" });
  for (const [command, signature] of [
    ["Save the window as PNG or SVG", "PNG"],
    ["Save an animation", "GIF"],
  ]) {
    await visitor.click("menu");
    await visitor.click(command);
    assert.ok((await visitor.download()).bytes.subarray(0, 4).includes(signature), command);
  }
  await visitor.leave();
});

test("Back shows a place as it was, whatever has been switched since", async () => {
  const visitor = await site.newVisitor();
  const { page } = visitor;
  await visitor.go("?open=echo&event=500&beside=tour&press=K");
  await page.waitForURL(/press=K&tab=/);
  const left = page.url();
  await page.getByText("Sample Go trace").click();
  await page.waitForURL(/open=sample/);
  await page.goBack();
  await visitor.sees({ source: "simulated", event: "500", busy: "false" });
  await page.keyboard.press("ArrowRight");
  await page.waitForURL(/event=501/);
  assert.equal(page.url(), left.replace("event=500", "event=501"));
  await visitor.leave();
});
