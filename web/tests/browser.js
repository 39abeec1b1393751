// Serves build/web/ on loopback, and drives it in a headless Chromium as a user would.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";
import serveFolder from "sirv";

export const root = fileURLToPath(new URL("../..", import.meta.url));
const build = process.env.GMPSIM_BUILD ?? path.join(root, "build");
export const siteFolder = path.join(root, "build/web");
/** @type {(file: string) => any} */
export const siteJson = (file) => JSON.parse(fs.readFileSync(path.join(siteFolder, file), "utf8"));

// Only a fault takes this long, even on a busy machine.
const PATIENCE_MILLISECONDS = 120_000;
// Sites are often served from a folder, as GitHub Pages serves a project's.
const FOLDER = "/gmpsim";

/**
 * What the native program prints with --json.
 * @param {...string} words
 */
export function native(...words) {
  try {
    return JSON.parse(
      execFileSync(path.join(build, "bin/gmpsim"), [...words, "--json"], { encoding: "utf8", stdio: "pipe" }),
    );
  } catch (error) {
    // Some scenarios are about a finding, such as a deadlock.
    const { status, stdout } = /** @type {{status: number, stdout: string}} */ (error);
    if (status !== 1) throw error;
    return JSON.parse(stdout);
  }
}

function chromiumPath() {
  const places = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const found = process.env.CHROMIUM ?? places.find((place) => fs.existsSync(place));
  if (!found) throw new Error("there is no chromium on the PATH; install it, or name it in CHROMIUM");
  return found;
}

export async function openSite() {
  const serve = serveFolder(siteFolder, { dev: true });
  const server = http.createServer((request, response) => {
    request.url = request.url?.slice(FOLDER.length);
    serve(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const base = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}${FOLDER}/`;
  const browser = await chromium.launch({
    executablePath: chromiumPath(),
    args: [
      ...["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"],
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      "--enable-unsafe-swiftshader", // WebGL with no graphics card
    ],
  });
  return {
    /**
     * A visitor with nothing in their cache.
     * @param {import("playwright-core").BrowserContextOptions & {jspi?: boolean}} settings
     */
    async newVisitor({ jspi = true, ...settings } = {}) {
      const context = await browser.newContext({
        viewport: { width: 1280, height: 750 },
        locale: "en-US",
        ...settings,
      });
      context.setDefaultTimeout(PATIENCE_MILLISECONDS);
      if (!jspi) await context.addInitScript("delete WebAssembly.Suspending; delete WebAssembly.promising");
      return new Visitor(await context.newPage(), base);
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

export class Visitor {
  /** @type {string[]} The site's files that the page has asked for. */
  fetched = [];
  /** @type {string[]} Errors in the page, and requests for anything else. */
  faults = [];

  /**
   * @param {import("playwright-core").Page} page
   * @param {string} base
   */
  constructor(page, base) {
    this.page = page;
    this.base = base;
    page.on("pageerror", (error) => this.faults.push(error.stack ?? error.message));
    page.on("console", (message) => message.type() === "error" && this.faults.push(message.text()));
    page.on("request", (request) => {
      if (request.url().startsWith("blob:")) return;
      const isSites = request.url().startsWith(base) && request.method() === "GET";
      if (isSites) this.fetched.push(new URL(request.url()).pathname.slice(FOLDER.length + 1) || "index.html");
      else this.faults.push(`${request.method()} ${request.url()}`);
    });
  }

  /** @param {string} link Whole, or from the site's folder. */
  async go(link) {
    await this.page.goto(new URL(link, this.base).href);
    await this.loaded();
  }

  async loaded() {
    await this.page.locator("#loading").waitFor({ state: "hidden" });
    assert.equal(await this.page.locator("#message").textContent(), "");
  }

  /** @returns {Promise<Record<string, string>>} The lines of `gmpsim-ui --status`, after the next frame. */
  async status() {
    const text = await this.page.evaluate("gmpsim.status()");
    const lines = String(text)
      .split("\n")
      .map((line) => line.match(/^(at .*|.*?): (.*)$/)?.slice(1) ?? []);
    return Object.fromEntries(lines);
  }

  /**
   * Waits until each of those lines of the status has that value.
   * @param {Record<string, string | RegExp>} wanted
   */
  async sees(wanted) {
    for (const deadline = Date.now() + PATIENCE_MILLISECONDS; ;) {
      const status = await this.status();
      const holds = Object.entries(wanted).every(([name, value]) =>
        typeof value === "string" ? status[name] === value : name in status && value.test(status[name]),
      );
      if (holds) return status;
      assert.deepEqual(this.faults, []);
      if (Date.now() > deadline || (status.problem && !("problem" in wanted))) {
        const shown = Object.keys({ ...wanted, problem: "" }).map(
          (name) => `${name}: ${status[name]} (wanted ${wanted[name]})`,
        );
        assert.fail(shown.join("\n"));
      }
    }
  }

  /**
   * Tries once a frame, until it gives something.
   * @template Result
   * @param {() => Promise<Result>} attempt
   */
  async until(attempt) {
    for (const deadline = Date.now() + PATIENCE_MILLISECONDS; Date.now() < deadline; await this.status()) {
      const result = await attempt();
      if (result) return result;
    }
    assert.fail(`this never held: ${attempt}`);
  }

  /**
   * Where a control is in the page.
   * @param {string} name
   * @returns {Promise<[number, number]>}
   */
  async placeOf(name) {
    const [x, y] = (await this.sees({ [`at ${name}`]: /./, problem: /^/ }))[`at ${name}`].split(" ").map(Number);
    const density = Number(await this.page.evaluate("devicePixelRatio"));
    return [x / density, y / density];
  }

  /** @param {string} name */
  async click(name) {
    await this.page.mouse.click(...(await this.placeOf(name)));
  }

  /** @param {string} name */
  async tap(name) {
    await this.page.touchscreen.tap(...(await this.placeOf(name)));
  }

  /**
   * Presses Download in the dialog that is open.
   * @returns {Promise<{name: string, bytes: Buffer}>}
   */
  async download() {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click("confirm")]);
    return { name: download.suggestedFilename(), bytes: fs.readFileSync(await download.path()) };
  }

  /** @type {(name: string, bytes: Buffer) => Promise<void>} */
  async drop(name, bytes) {
    await this.page.evaluate(
      ([fileName, base64]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (each) => each.charCodeAt(0))], fileName));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
      },
      [name, bytes.toString("base64")],
    );
  }

  /**
   * What `gmpsim run --json` would print.
   * @param {string} scenario Its text.
   * @returns {Promise<any>}
   */
  run(scenario) {
    return this.page.evaluate((text) => /** @type {any} */ (window).gmpsim.run(text), scenario);
  }

  async leave() {
    await this.page.context().close();
    assert.deepEqual(this.faults, []);
  }
}
