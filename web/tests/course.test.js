// A student's way through the site: a lesson, an edit, a link to it, and another language.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import zlib from "node:zlib";

import { openSite, siteFolder, siteJson } from "./browser.js";

const site = await openSite();
after(site.close);

const LESSON = "index.html?open=lessons/02-wait";
const PERMISSIONS = ["clipboard-read", "clipboard-write"];

/** @typedef {import("./browser.js").Visitor} Visitor */

/** @param {Visitor} visitor Whose editor has the keys. */
async function editorText(visitor, modifier = "Control") {
  await visitor.page.evaluate(() => navigator.clipboard.writeText(""));
  await visitor.page.keyboard.press(`${modifier}+a`);
  await visitor.page.keyboard.press(`${modifier}+c`);
  return visitor.until(() => visitor.page.evaluate(() => navigator.clipboard.readText()));
}

/** @param {Visitor} visitor */
async function enterEditor(visitor) {
  await visitor.click("editor");
  await visitor.page.locator("#typing:focus").waitFor({ state: "attached" });
}

for (const jspi of [true, false]) {
  const way = jspi ? "JSPI" : "Asyncify";

  test(`the first lesson needs at most 3 MB gzipped, and no Chinese, with ${way}`, async (t) => {
    const visitor = await site.newVisitor({ jspi });
    await visitor.go("");
    await visitor.sees({ screen: "gallery" });
    await visitor.click("gallery.0");
    await visitor.sees({ screen: "lesson", stop: "1", busy: "false" });
    const sizes = visitor.fetched.map((file) => zlib.gzipSync(fs.readFileSync(path.join(siteFolder, file))).length);
    const bytes = sizes.reduce((sum, size) => sum + size);
    t.diagnostic(`${bytes} bytes`);
    assert.ok(bytes <= 3e6, `${bytes} bytes`);
    assert.deepEqual(
      visitor.fetched.filter((file) => /zh|other|sample/.test(file)),
      [],
    );
    await visitor.leave();
  });

  test(`a lesson's stops are in the address, in the history and in the page's text, with ${way}`, async () => {
    const visitor = await site.newVisitor({ jspi });
    const { page } = visitor;
    await visitor.go(LESSON);
    const first = await visitor.sees({ stop: "1", caption: /./ });
    await page.keyboard.press("ArrowRight");
    const second = await visitor.sees({ stop: "2", caption: /./ });
    assert.notEqual(second.caption, first.caption);
    await visitor.until(async () => (await page.locator("#caption").textContent()) === second.caption);
    await page.waitForURL(/open=lessons\/02-wait&stop=2/);
    await page.goBack();
    await visitor.sees({ stop: "1", caption: first.caption });
    await page.goForward();
    await visitor.sees({ stop: "2", caption: second.caption });
    await visitor.leave();
  });
}

test("an edit is typed, composed and pasted, survives a reload, and goes in a link to someone with a Mac", async () => {
  const visitor = await site.newVisitor({ permissions: PERMISSIONS });
  const { page } = visitor;
  await visitor.go("?open=echo&tab=what_if");
  const before = await visitor.sees({ tab: "what_if", busy: "false", procs: /./ });
  // The history is written a moment late, and a reload must not depend on that moment having come.
  await page.evaluate("history.replaceState = () => {}; 0");
  await visitor.click("more");
  const procs = String(Number(before.procs) + 1);
  await visitor.sees({ procs, title: /edited/ });

  await enterEditor(visitor);
  await page.keyboard.press("Control+Home");
  await page.keyboard.type("// <b>typed</b> %s ");
  const input = await page.context().newCDPSession(page);
  await input.send("Input.imeSetComposition", { text: "qi'lin", selectionStart: 6, selectionEnd: 6 });
  await input.send("Input.insertText", { text: "麒麟" });
  await page.evaluate(() => navigator.clipboard.writeText(" pasted\r\n"));
  await page.keyboard.press("Control+v");
  const text = await editorText(visitor);
  assert.equal(text.split("\n")[0], "// <b>typed</b> %s 麒麟 pasted");
  await visitor.until(async () => visitor.fetched.includes("fonts/other-chinese.ttf"));

  await page.reload();
  await visitor.loaded();
  await visitor.sees({ procs, title: /edited/, tab: "what_if" });
  await page.getByText("Copy link").click();
  await visitor.sees({ notice: /link/ });
  const link = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(link, /\?open=echo&.*#scenario=/);

  const colleague = await site.newVisitor({ permissions: PERMISSIONS });
  await colleague.page.addInitScript("Object.defineProperty(navigator, 'platform', { value: 'MacIntel' })");
  await colleague.go(link);
  await colleague.sees({ procs, title: /edited/, tab: "what_if" });
  await enterEditor(colleague);
  assert.equal(await editorText(colleague, "Meta"), text);

  await colleague.page.keyboard.press("Meta+s");
  assert.deepEqual(await colleague.download(), { name: "echo.json", bytes: Buffer.from(text) });
  await colleague.leave();
  await visitor.leave();
});

test("Chinese comes from a link, from the browser's settings and from the window, with its own font", async () => {
  const linked = await site.newVisitor();
  await linked.go(`${LESSON}&stop=2&lang=zh`);
  await linked.sees({ stop: "2", caption: /\p{Script=Han}/u });
  assert.equal(await linked.page.locator("html").getAttribute("lang"), "zh");
  assert.match(String(await linked.page.locator("#privacy").textContent()), /\p{Script=Han}/u);
  assert.ok(linked.fetched.includes("fonts/zh.ttf") && !linked.fetched.includes("fonts/other-chinese.ttf"));
  await linked.leave();

  const native = await site.newVisitor({ locale: "zh-CN" });
  await native.go(LESSON);
  await native.sees({ caption: /\p{Script=Han}/u });
  await native.leave();

  const switching = await site.newVisitor();
  await switching.go(`${LESSON}&stop=2`);
  await switching.click("lesson.Language: English or 中文");
  await switching.sees({ stop: "2", caption: /\p{Script=Han}/u });
  await switching.page.waitForURL(/lang=zh/);
  await switching.leave();
});

test("the fonts that come with a language have all of its characters", () => {
  /** @type {import("../page/site.js").Contents} */
  const { faces, languages, scenarios } = siteJson("contents.json");
  for (const language of languages) {
    const texts = language === "en" ? scenarios : siteJson(`locales/${language}.json`);
    const characters = [...new Set(Object.values(texts).join(""))].filter((character) => character > "~");
    for (const style of ["regular", "bold"]) {
      const ranges = faces
        .filter((face) => face.styles.includes(style) && ["always", language].includes(face.needed))
        .flatMap((face) => face.ranges);
      const has = (code = 0) => ranges.some(([first, last]) => first <= code && code <= last);
      assert.deepEqual(
        characters.filter((character) => !has(character.codePointAt(0))),
        [],
        `${language}, ${style}`,
      );
    }
  }
});

test("a lesson is followed by taps alone on a tablet, whose every pixel is used", async () => {
  const tablet = { viewport: { width: 1080, height: 760 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };
  const visitor = await site.newVisitor(tablet);
  await visitor.go("");
  await visitor.tap("gallery.0");
  await visitor.sees({ stop: "1" });
  await visitor.go("?open=lessons/03-ready-before-the-wait");
  let status = await visitor.sees({ stop: "1", caption: /./ });
  const { title } = status;
  let answered = 0;
  while (!("at lesson.Try the lesson's change, and then edit it" in status)) {
    if ("at lesson.answer1" in status) {
      await visitor.tap("lesson.answer1");
      await visitor.sees({ caption: /Right\.|The answer is/ });
      ++answered;
    }
    await visitor.tap("lesson.Next stop");
    status = await visitor.sees({ stop: String(Number(status.stop) + 1), caption: /./ });
  }
  assert.ok(answered > 0);
  await visitor.tap("lesson.Try the lesson's change, and then edit it");
  await visitor.sees({ stop: String(Number(status.stop) + 1), caption: /./ });
  await visitor.tap("lesson.Next stop");
  assert.notEqual((await visitor.sees({ stop: "1" })).title, title);

  assert.equal(await visitor.page.locator("#window").getAttribute("width"), "2160");
  await visitor.page.setViewportSize({ width: 760, height: 1080 });
  await visitor.page.locator("#window[width='1520']").waitFor();
  await visitor.leave();
});
