// Fingers on a phone that is held sideways.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Tab, eventually, host, launch } from "./harness.mjs";

const browser = await launch();
after(() => browser.close());

const PHONE = { viewport: { width: 640, height: 360 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

// Returns a function that puts down, or keeps down, one finger at each [x, y]. With none, all lift.
async function fingersOf(tab) {
  const devtools = await tab.page.context().newCDPSession(tab.page);
  return (...points) => devtools.send("Input.dispatchTouchEvent", {
    type: points.length ? "touchStart" : "touchEnd",
    touchPoints: points.map(([x, y], id) => ({ x, y, id })),
  });
}

test("a finger is the pointer, works widgets, and holds an on-screen button beside another finger", async (t) => {
  const tab = await Tab.open(t, browser, `${(await host(t)).url}probe/index.html`, PHONE);
  await tab.hears("ready");
  const fingers = await fingersOf(tab);
  await tab.page.touchscreen.tap(500, 40);
  await tab.hears("touch 0 at [250, 20]");
  await tab.hears("clicked [250, 20]");
  await tab.page.touchscreen.tap(320, 180);
  await tab.hears("button clicked");

  await fingers([70, 290]);
  await tab.hears("pressed K");
  await fingers([70, 290], [600, 100]);
  await tab.hears("touch 1 at [300, 50]");
  await tab.hears("clicked [300, 50]");
  await fingers();
  // The browser follows a tap with mouse events of its own, which must not click again.
  await tab.press("w", "window");
  assert.deepEqual(tab.lines.filter((line) => line.startsWith("clicked")), []);
  assert.deepEqual(tab.errors, []);
});
