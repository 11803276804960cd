// A web host, and a browser that plays the games on it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export const TARGET = process.env.TARGET_DIR;
const PATIENCE_MS = 60_000;
const TYPES = { ".html": "text/html", ".js": "text/javascript" };

export function launch(...flags) {
  const executablePath = execFileSync("which", [process.env.CHROMIUM ?? "chromium"], { encoding: "utf8" }).trim();
  // No name resolves, so the browser can reach only the test's own host.
  const offline = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  return chromium.launch({ executablePath, args: [...offline, "--enable-unsafe-swiftshader", ...flags] });
}

// Serves the exported games as a careless host would: under a sub-path, with no special headers, no
// type for wasm, and 403 for a missing file. `extra` adds files, or functions that answer, by path.
export async function host(test, extra = {}) {
  const requests = [];
  const server = http.createServer((request, response) => {
    const name = decodeURIComponent(new URL(request.url, "http://host").pathname).replace(/^\/games\//, "");
    const file = path.join(TARGET, "sites", name);
    requests.push(name);
    if (typeof extra[name] === "function") return extra[name](response, file);
    const body = extra[name] ?? (fs.statSync(file, { throwIfNoEntry: false })?.isFile() && fs.readFileSync(file));
    response.writeHead(body ? 200 : 403, { "Content-Type": TYPES[path.extname(name)] ?? "application/octet-stream" });
    response.end(body || "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/games/`, requests };
}

// An answer that promises the whole file, and ends half way.
export function cutShort(response, file) {
  const bytes = fs.readFileSync(file);
  response.writeHead(200, { "Content-Length": bytes.length });
  response.write(bytes.subarray(0, bytes.length / 2), () => setTimeout(() => response.destroy(), 200));
}

// Tries until `check` gives something truthy, and returns that.
export async function eventually(check, describe = () => String(check)) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(25)) {
    const result = await check();
    if (result) return result;
  }
  assert.fail(`timed out: ${await describe()}`);
}

// One tab, in a profile of its own.
export class Tab {
  lines = [];
  errors = [];

  // `options` may have Playwright's for a context, and `before`, a script that runs ahead of the page's.
  static async open(test, browser, url, { before, ...options } = {}) {
    const context = await browser.newContext({ viewport: { width: 640, height: 360 }, ...options });
    test.after(() => context.close());
    if (before) await context.addInitScript(before);
    return Tab.in(context, url);
  }

  static async in(context, url) {
    const tab = new Tab();
    tab.page = await context.newPage();
    tab.page.on("console", (message) => tab.lines.push(message.text()));
    tab.page.on("pageerror", (error) => tab.errors.push(error.message));
    await tab.page.goto(url, { waitUntil: "commit" });
    return tab;
  }

  // Waits for a console line that has this text, takes it out of `lines`, and returns it.
  async hears(text) {
    const found = () => this.lines.findIndex((line) => line.includes(text));
    await eventually(() => found() >= 0, () => `no "${text}" in:\n${[...this.lines, ...this.errors].join("\n")}`);
    return this.lines.splice(found(), 1)[0];
  }

  async press(key, answer = "pressed ") {
    await this.page.keyboard.press(key);
    return this.hears(answer);
  }

  async report() {
    return JSON.parse((await this.hears("greenroom report: ")).slice("greenroom report: ".length));
  }

  // What the page says once the game has failed.
  async failure() {
    const message = this.page.locator("#greenroom-message");
    await message.waitFor({ state: "visible", timeout: PATIENCE_MS });
    return message.textContent();
  }

  async picture() {
    const { width, data } = PNG.sync.read(await this.page.screenshot());
    return (x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)];
  }

  // Waits until each [x, y, colour] is on the screen.
  async shows(...pixels) {
    let found;
    const matches = async () => {
      const at = await this.picture();
      found = pixels.map(([x, y]) => [x, y, at(x, y)]);
      return JSON.stringify(found) === JSON.stringify(pixels);
    };
    await eventually(matches, () => `wanted ${JSON.stringify(pixels)}, found ${JSON.stringify(found)}\n${this.lines.join("\n")}`);
  }

  // Reads one of a game's stored files, or with `text` writes it.
  storedFile(game, key, text) {
    return this.page.evaluate(async ([game, key, text]) => {
      const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const store = (await result(indexedDB.open(`greenroom/${game}`))).transaction("files", "readwrite").objectStore("files");
      if (text) await result(store.put(new TextEncoder().encode(text), key));
      const bytes = await result(store.get(key));
      return bytes && new TextDecoder().decode(bytes);
    }, [game, key, text]);
  }
}

// Runs a native game without a window, in a new folder that has these files.
export function runNative(test, program, flags, files = {}) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "greenroom-"));
  test.after(() => fs.rmSync(cwd, { recursive: true }));
  Object.entries(files).forEach(([name, text]) => fs.writeFileSync(path.join(cwd, name), text));
  const all = `${flags} --headless --save-dir . --report report.json`.split(" ");
  const output = execFileSync(path.join(TARGET, "debug", program), all, { cwd, encoding: "utf8" });
  const read = (name) => fs.readFileSync(path.join(cwd, name), "utf8");
  return { output, read, report: JSON.parse(read("report.json")) };
}
