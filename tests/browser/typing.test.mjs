// A text field, with a keyboard, an input method, the clipboard and a phone's keyboard.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Tab, eventually, host, launch } from "./harness.mjs";

const browser = await launch();
after(() => browser.close());

const [BUTTON, FIELD] = [[200, 70], [400, 180]];

async function open(t, options) {
  const tab = await Tab.open(t, browser, `${(await host(t)).url}probe/index.html?typing`, options);
  await tab.hears("ready");
  return { tab, devtools: await tab.page.context().newCDPSession(tab.page) };
}

// Moving the page's focus between the canvas and the text input is no news to the game.
const assertQuiet = (tab) => assert.deepEqual([...tab.errors, ...tab.lines.filter((line) => /^(focus|pressed)/.test(line))], []);

const pageFocusIsOn = (tab, tag) => eventually(() => tab.page.evaluate((tag) => document.activeElement.tagName === tag, tag));

test("keys, an input method and the clipboard edit a field, and the game sees none of them", async (t) => {
  const { tab, devtools } = await open(t);
  await tab.page.mouse.click(...FIELD);
  await pageFocusIsOn(tab, "INPUT");
  await tab.page.keyboard.type("ok é");
  await tab.hears("typed <ok é>");
  await tab.page.keyboard.press("ArrowLeft");
  await tab.press("Backspace", "typed <oké>");
  await devtools.send("Input.imeSetComposition", { text: "ni", selectionStart: 2, selectionEnd: 2 });
  await devtools.send("Input.insertText", { text: "ñ" });
  await tab.hears("typed <okñé>");
  await tab.page.keyboard.press("Control+a");
  await tab.press("Control+x", "typed <>");
  await tab.page.keyboard.press("Control+v");
  await tab.press("Control+v", "typed <okñéokñé>");
  await tab.press("Enter", "submitted");

  await tab.page.keyboard.press("Tab");
  await pageFocusIsOn(tab, "CANVAS");
  await tab.press("k", "pressed K");
  assertQuiet(tab);
});

test("a tap on a field opens a phone's keyboard, which types and deletes without keys", async (t) => {
  const { tab, devtools } = await open(t, { hasTouch: true, isMobile: true });
  await tab.page.touchscreen.tap(...FIELD);
  await pageFocusIsOn(tab, "INPUT");
  await tab.page.touchscreen.tap(...FIELD);
  await devtools.send("Input.imeSetComposition", { text: "helo", selectionStart: 4, selectionEnd: 4 });
  await devtools.send("Input.insertText", { text: "hello" });
  await devtools.send("Input.insertText", { text: " you" });
  await tab.hears("typed <hello you>");
  await tab.page.evaluate(() => document.execCommand("delete"));
  await tab.hears("typed <hello yo>");
  await devtools.send("Input.imeSetComposition", { text: "yo", selectionStart: 2, selectionEnd: 2 });
  await tab.page.touchscreen.tap(...BUTTON);
  await tab.hears("typed <hello yoyo>");
  await pageFocusIsOn(tab, "CANVAS");
  await tab.press("k", "pressed K");
  assertQuiet(tab);
});

test("the inspector opens with F4, and edits a field", async (t) => {
  const { tab } = await open(t);
  const [TIMELINE, VALUE] = [[400, 350, [21, 25, 48]], [570, 170]];
  await tab.page.keyboard.press("F4");
  await tab.shows(TIMELINE);
  await tab.page.mouse.click(...VALUE);
  await pageFocusIsOn(tab, "INPUT");
  await tab.page.keyboard.type("edited");
  await tab.page.keyboard.press("Enter");
  await pageFocusIsOn(tab, "CANVAS");
  await tab.page.keyboard.press("F4");
  await tab.shows([400, 350, [0, 0, 255]]);
  await tab.page.mouse.click(...FIELD);
  await pageFocusIsOn(tab, "INPUT");
  await tab.page.keyboard.type("!");
  await tab.hears("typed <edited!>");
  assertQuiet(tab);
});
