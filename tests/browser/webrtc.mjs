// Matches between a desktop and Chromium. `tests/webrtc` runs this in a network namespace.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { TARGET, Tab, eventually, host, launch } from "./harness.mjs";

const SERVER = "127.0.0.1:3536";
const server = spawn(path.join(TARGET, "matchbox/bin/matchbox_server"), [SERVER], { stdio: "ignore" });
// Without this Chromium hides its address behind a name, which needs multicast.
const browser = await launch("--disable-features=WebRtcHideLocalIpsWithMdns");
after(() => Promise.all([browser.close(), server.kill()]));
await eventually(() => fetch(`http://${SERVER}/health`).catch(() => false));

// Resolves to the report of a run with no window.
async function desktop(t, flags, keys) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "greenroom-"));
  fs.writeFileSync(path.join(cwd, "keys.txt"), keys);
  const all = `${flags} --headless --script keys.txt --save-dir . --report report.json`.split(" ");
  const game = spawn(path.join(TARGET, "debug/arcade"), all, { cwd, stdio: "inherit" });
  t.after(() => game.kill() + fs.rmSync(cwd, { recursive: true }));
  assert.deepEqual(await once(game, "exit"), [0, null]);
  return JSON.parse(fs.readFileSync(path.join(cwd, "report.json")));
}

async function page(t, query, options) {
  const site = await host(t, { "webrtc/keys.txt": "1 press Down\n70 release Down\n80 press Up\n90 tap Space" });
  return Tab.open(t, browser, `${site.url}webrtc/index.html?script=keys.txt&${query}`, options);
}

function assertSame(onDesktop, inBrowser, frame) {
  assert.deepEqual([onDesktop.match.frame, inBrowser.match.frame], [frame, frame]);
  assert.equal(onDesktop.match.hash, inBrowser.match.hash);
  assert.deepEqual([...onDesktop.faults, ...inBrowser.faults], []);
}

for (const [game, desktopsRole, browsersRole] of [["rally", "host", "join"], ["crypt", "join", "host"]]) {
  test(`${game} has the same hash on a desktop and in a browser that is told to ${browsersRole}`, async (t) => {
    const room = `ws://${SERVER}/${game}`;
    const tab = await page(t, `${game}&headless&frames=400&${browsersRole}=${room}`);
    const onDesktop = await desktop(t, `${game} --frames 400 --${desktopsRole} ${room}`, "1 press Up\n60 tap Space");
    assertSame(onDesktop, await tab.report(), 400);
  });
}

test("a tab that is hidden for longer than the timeout plays on", async (t) => {
  const room = `ws://${SERVER}/hidden`;
  const before = () => Object.defineProperty(document, "hidden", { value: true });
  const tab = await page(t, `rally&frames=400&join=${room}`, { before });
  const onDesktop = await desktop(t, `rally --frames 400 --host ${room}`, "1 press Up");
  assertSame(onDesktop, await tab.report(), 400);
});

test("a room with no server is an error that says so", async (t) => {
  const tab = await page(t, "rally&headless&frames=9&join=ws://127.0.0.1:3537/none");
  assert.match(await tab.failure(), /cannot use the room .* that its signalling server runs/);
});
