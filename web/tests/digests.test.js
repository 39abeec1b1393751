// The browser's two programs compute what the native one does.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";

import { native, openSite, root, siteJson } from "./browser.js";

const site = await openSite();
after(site.close);

/** @type {Record<string, string>} */
const bundled = siteJson("contents.json").scenarios;
const summaries = Object.keys(bundled).map((name) => ({
  name,
  summary: native("run", path.join(root, "scenarios", name)),
}));

test("the site has every scenario", () => {
  const names = fs.readdirSync(path.join(root, "scenarios"), { recursive: true, encoding: "utf8" });
  assert.deepEqual(Object.keys(bundled).sort(), names.filter((name) => name.endsWith(".json")).sort());
});

for (const jspi of [true, false]) {
  test(`every bundled scenario gives the native digest and figures, with ${jspi ? "JSPI" : "Asyncify"}`, async () => {
    const visitor = await site.newVisitor({ jspi });
    await visitor.go("");
    assert.ok(visitor.fetched.includes(jspi ? "gmpsim-jspi.wasm" : "gmpsim-asyncify.wasm"));
    for (const { name, summary } of summaries) {
      const inBrowser = await visitor.run(bundled[name]);
      assert.equal(inBrowser.digest ?? inBrowser.error, summary.digest, name);
      for (const [key, value] of Object.entries(inBrowser)) assert.deepEqual(value, summary[key], `${key} of ${name}`);
    }
    await visitor.leave();
  });
}
