// A Go engineer's way through the site, and the long jobs that a page has to do between its frames.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";

import { native, openSite, root } from "./browser.js";

const site = await openSite();
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "gmpsim-"));
after(site.close);
after(() => fs.rmSync(scratch, { recursive: true }));

const TRACE = path.join(root, "tests/services/recorded/grpc.trace.zst");
const { planted } = JSON.parse(fs.readFileSync(path.join(root, "tests/services/recorded/grpc.json"), "utf8"));

for (const jspi of [true, false]) {
  const way = jspi ? "JSPI" : "Asyncify";

  test(`a dropped Go trace leads to its culprit and to advice, and stays in the page, with ${way}`, async () => {
    const visitor = await site.newVisitor({ jspi, permissions: ["clipboard-read", "clipboard-write"] });
    const { page } = visitor;
    await visitor.go("");
    await visitor.drop("secret.trace.zst", fs.readFileSync(TRACE));
    await visitor.sees({ source: "go", tab: "latency", busy: "false" });
    // Lines of source come between the frames of the culprit's stack, and move the controls below them.
    const controls = async () =>
      Object.entries(await visitor.status())
        .filter(([name]) => name.startsWith("at "))
        .join();
    await visitor.placeOf("verdict.culprit0");
    const withoutSource = await controls();
    await visitor.drop("main.go", fs.readFileSync(path.join(root, "tests/services/grpc/main.go")));
    await visitor.until(async () => (await controls()) !== withoutSource);
    await visitor.click("verdict.culprit0");
    await visitor.sees({ picked: /\d+/, selection: /G\d+/ });
    await page.keyboard.press("Control+c");
    await visitor.sees({ notice: /clipboard/ });
    const verdict = await page.evaluate(() => navigator.clipboard.readText());
    assert.ok(verdict.includes(planted.function) && verdict.includes(`main.go:${planted.line}`), verdict);

    await visitor.click("What if");
    await visitor.sees({ predicted: "no change", trust: native("predict", TRACE).trust });
    await visitor.click("prediction.advise");
    await visitor.click("prediction.advice0");
    const { predicted } = await visitor.sees({ predicted: /main\./, busy: "false" });
    assert.ok(predicted.includes(planted.function), predicted);
    await page.keyboard.press("p");
    await visitor.sees({ source: "simulated", busy: "false" });

    assert.equal(page.url(), `${visitor.base}?lang=en`);
    await page.reload();
    await visitor.loaded();
    await visitor.sees({ problem: /does not keep your trace. Open secret.trace.zst again/ });
    await visitor.leave();
  });

  test(`a run without end is cancelled, and a damaged trace is refused, with ${way}`, async () => {
    const visitor = await site.newVisitor({ jspi });
    const endless = {
      version: 1,
      duration: "8000h",
      programs: { main: [{ repeat: "forever", do: [{ cpu: "1us" }, "yield"] }] },
    };
    await visitor.go("");
    await visitor.drop("endless.json", Buffer.from(JSON.stringify(endless)));
    await visitor.click("Cancel");
    const { notice } = await visitor.sees({ source: "simulated", busy: "false" });
    assert.doesNotMatch(notice, /Cut off/, "it went on until memory was full");

    // By the mistake, the threads that take in the first events are waiting for their turn.
    const trace = path.join(scratch, "long.jsonl");
    native("run", path.join(root, "tests/bench/connections.json"), "--set", "clients.users.requests=6", "-o", trace);
    const lines = fs.readFileSync(trace, "utf8").split("\n");
    assert.ok(lines.length > 150_000);
    fs.writeFileSync(trace, [...lines.slice(0, 140_000), "{}", ...lines.slice(140_000, 140_010)].join("\n"));
    await visitor.page.locator("#picker").setInputFiles(trace);
    await visitor.sees({ problem: /long.jsonl.*140001/, busy: "false" });
    await visitor.leave();
  });

  test(`a search finds a race, with ${way}`, async () => {
    const visitor = await site.newVisitor({ jspi });
    await visitor.go("?open=races/recheck_before_park&set=runtime.policy.recheck_before_park=false&press=Ctrl%2BE");
    await visitor.sees({ source: "explored", "broken rules": /[1-9]/ });
    await visitor.leave();
  });
}

test("the sample is one click away, Back leaves it, and a run is saved as a trace that the native program reads", async () => {
  const visitor = await site.newVisitor();
  const { page } = visitor;
  await visitor.go("?open=echo&event=500");
  await visitor.sees({ event: "500" });
  await page.getByText("Sample Go trace").click();
  await visitor.sees({ source: "go", busy: "false" });
  await page.waitForURL(/open=sample/);
  await page.goBack();
  await visitor.sees({ source: "simulated", event: "500" });

  await visitor.click("menu");
  await visitor.click("Save the trace");
  await visitor.sees({ dialog: "save_trace" });
  const { name, bytes } = await visitor.download();
  const saved = path.join(scratch, name);
  fs.writeFileSync(saved, bytes);
  assert.equal(native("stats", saved).digest, native("run", path.join(root, "scenarios/echo.json")).digest);
  await visitor.leave();
});

test("Ctrl+O brings the browser's picker, and a file that is too large is refused with the way to open it", async () => {
  const visitor = await site.newVisitor();
  const huge = path.join(scratch, "huge.trace");
  fs.writeFileSync(huge, "");
  fs.truncateSync(huge, 2e9);
  // Playwright begins to catch pickers only some time after it is asked to.
  const chooser = visitor.page.waitForEvent("filechooser");
  await visitor.go("");
  await visitor.sees({ dialog: "none" });
  await visitor.page.keyboard.press("Control+o");
  await (await chooser).setFiles(huge);
  await visitor.sees({ problem: /huge.trace has 2000 MB.*\.\/dev ui huge.trace/, dialog: "none" });
  await visitor.leave();
});

test("a run that outgrows the device's memory is refused with the way to open it, and the page goes on", async () => {
  const visitor = await site.newVisitor();
  await visitor.go("");
  await visitor.page.evaluate(() => {
    const { grow } = WebAssembly.Memory.prototype;
    WebAssembly.Memory.prototype.grow = function (/** @type {number} */ pages) {
      if (this.buffer.byteLength + pages * 65536 > 200e6) throw new RangeError("this device has no more");
      return grow.call(this, pages);
    };
  });
  const programs = {
    main: [{ repeat: "forever", do: [{ go: "nap", count: 100_000 }, "yield"] }],
    nap: [{ sleep: "2h" }],
  };
  await visitor.drop("leak.json", Buffer.from(JSON.stringify({ version: 1, duration: "1h", programs })));
  await visitor.sees({ problem: /more memory.*\.\/dev ui FILE/ });
  await visitor.page.getByText("Sample Go trace").click();
  await visitor.sees({ source: "go", busy: "false", problem: "" });
  await visitor.leave();
});
