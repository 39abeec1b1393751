// Times the browser for tests/bench/80-browser.sh, and prints seconds as JSON.
//   usage: node web/tests/bench.js SCENARIO GO-TRACE
import fs from "node:fs";

import { openSite } from "./browser.js";

const [scenario, trace] = process.argv.slice(2);
const site = await openSite();

/** @type {(runs: number, measure: () => Promise<number>) => Promise<number>} */
async function best(runs, measure) {
  let least = Infinity;
  for (let run = 0; run < runs; ++run) least = Math.min(least, await measure());
  return least;
}

/** @param {() => Promise<unknown>} work */
async function secondsOf(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** @param {boolean} jspi */
async function timeFirstLesson(jspi) {
  const visitor = await site.newVisitor({ jspi });
  await visitor.go("?open=lessons/02-wait");
  await visitor.sees({ stop: "1" });
  const milliseconds = await visitor.page.evaluate(() => performance.getEntriesByName("shown")[0].startTime);
  await visitor.leave();
  return milliseconds / 1000;
}

/** @param {boolean} jspi */
async function timeAll(jspi) {
  const lesson = await best(3, () => timeFirstLesson(jspi));
  const visitor = await site.newVisitor({ jspi });
  await visitor.go("");
  const simulator = await best(5, () => secondsOf(() => visitor.run(fs.readFileSync(scenario, "utf8"))));
  await visitor.page.evaluate(`longest = 0;
    new PerformanceObserver((tasks) => (longest = Math.max(longest, ...tasks.getEntries().map((task) => task.duration))))
      .observe({ type: "longtask" })`);
  const opening = await secondsOf(async () => {
    await visitor.page.locator("#picker").setInputFiles(trace);
    await visitor.page.waitForFunction((name) => document.title.includes(name), trace.split("/").at(-1) ?? "");
    await visitor.sees({ source: "go", busy: "false" });
  });
  const stall = Number(await visitor.page.evaluate("longest")) / 1000;
  await visitor.leave();
  return { lesson, simulator, opening, stall };
}

try {
  console.log(JSON.stringify({ JSPI: await timeAll(true), Asyncify: await timeAll(false) }));
} finally {
  await site.close();
}
