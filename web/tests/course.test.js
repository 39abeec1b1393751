// A student's way through the site: a lesson, an edit, a link to it, and another language.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import zlib from "node:zlib";

import { openSite, siteFolder } from "./browser.js";

const site = await openSite();
after(site.close);

const LESSON = "index.html?open=lessons/02-wait";
const PERMISSIONS = ["clipboard-read", "clipboard-write"];

/** @typedef {import("./browser.js").Visitor} Visitor */

/** @param {Visitor} visitor Whose editor has the keys. */
async function editorText(visitor) {
  await visitor.page.evaluate(() => navigator.clipboard.writeText(""));
  await visitor.page.keyboard.press("Control+a");
  await visitor.page.keyboard.press("Control+c");
  for (;;) {
    await visitor.status();
    const text = await visitor.page.evaluate(() => navigator.clipboard.readText());
    if (text) return text;
  }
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
    assert.ok((await page.locator("#caption").textContent())?.startsWith(second.caption));
    await page.waitForURL(/open=lessons\/02-wait&stop=2/);
    await page.goBack();
    await visitor.sees({ stop: "1", caption: first.caption });
    await page.goForward();
    await visitor.sees({ stop: "2", caption: second.caption });
    await visitor.leave();
  });
}

test("an edit is typed, composed and pasted, survives a reload, and goes to others in a link", async () => {
  const visitor = await site.newVisitor({ permissions: PERMISSIONS });
  const { page } = visitor;
  await visitor.go("?open=echo&tab=what_if");
  const before = await visitor.sees({ tab: "what_if", busy: "false", procs: /./ });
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
  assert.ok(visitor.fetched.includes("fonts/other-chinese.ttf"));

  await page.reload();
  await visitor.loaded();
  await visitor.sees({ procs, title: /edited/, tab: "what_if" });
  await page.getByText("Copy link").click();
  await visitor.sees({ notice: /link/ });
  const link = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(link, /\?open=echo&.*#scenario=/);

  const colleague = await site.newVisitor({ permissions: PERMISSIONS });
  await colleague.go(link);
  await colleague.sees({ procs, title: /edited/, tab: "what_if" });
  await enterEditor(colleague);
  assert.equal(await editorText(colleague), text);

  await colleague.page.keyboard.press("Control+s");
  const download = colleague.page.waitForEvent("download");
  await colleague.click("confirm");
  assert.equal((await download).suggestedFilename(), "echo.json");
  assert.equal(fs.readFileSync(await (await download).path(), "utf8"), text);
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

test("a lesson is followed by taps on a tablet, whose every pixel is used", async () => {
  const tablet = { viewport: { width: 1080, height: 760 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };
  const visitor = await site.newVisitor(tablet);
  await visitor.go(LESSON);
  await visitor.sees({ stop: "1" });
  await visitor.page.touchscreen.tap(...(await visitor.placeOf("lesson.Next stop")));
  await visitor.sees({ stop: "2" });
  assert.equal(await visitor.page.locator("#window").getAttribute("width"), "2160");
  await visitor.page.setViewportSize({ width: 760, height: 1080 });
  await visitor.page.locator("#window[width='1520']").waitFor();
  await visitor.leave();
});
