// Included files that VS Code takes for another language, and files that several problems share.

import assert from "node:assert/strict";
import { test } from "node:test";
import { withEditor } from "./editor.mjs";

const facts = "soft(plum).\nbig(lime).\nred(plum).\nred(cherry).\n";
const problem = (path) =>
  `:- modeh(ripe(+fruit)).\n:- modeb(red(+fruit)).\n:- include('${path}').\npos(ripe(plum)).\nneg(ripe(lime)).\n`;

async function open(editor, name) {
  await editor.find(".explorer-item", name).dblclick();
  await editor.see(".tab.active", name);
}

async function rename(editor, name) {
  await editor.keyboard.press("F2");
  await editor.find(".rename-box input").fill(name);
  await editor.keyboard.press("Enter");
}

test("a rename follows the unsaved text of an included .pl file, or is refused", (t) =>
  withEditor(t, { files: { "main.foil": problem("bk.pl"), "bk.pl": facts } }, async (editor) => {
    await editor.see(".codelens-decoration a", "Learn");
    await open(editor, "bk.pl");
    await editor.see(".codelens-decoration a", /Part\sof\smain.foil/);
    await editor.keyboard.type("% one\n% two\n");
    await open(editor, "main.foil");
    await editor.goTo("main.foil", "red(");
    await rename(editor, "crimson");
    await editor.saved("main.foil", "modeb(crimson(");
    await open(editor, "bk.pl");
    const renamed = `% one\n% two\n${facts.replaceAll("red", "crimson")}`;
    assert.equal(await editor.saved("bk.pl", "crimson"), renamed);

    // The user's own choice of language stands, and then the server does not see the buffer.
    await editor.command("Change Language Mode");
    await editor.find(".quick-input-box input").fill("perl");
    await editor.pick("(perl)");
    await editor.see(".statusbar-item", "Perl");
    await editor.keyboard.press("Control+Home");
    await editor.keyboard.type("% three\n");
    await open(editor, "main.foil");
    await editor.goTo("main.foil", "crimson(");
    await rename(editor, "scarlet");
    await editor.see(".notification-list-item", "bk.pl has changes that foil has not seen");
    await open(editor, "bk.pl");
    assert.equal(await editor.saved("bk.pl", "three"), `% three\n${renamed}`);
  }));

const shared = {
  "one/data/raw/bk.pl": facts,
  "one/main.foil": problem("data/raw/bk.pl"),
  "two/other.foil": problem("../one/data/raw/bk.pl"),
};

test("a file far below its closed problems names them, and a rename reaches them all", (t) =>
  withEditor(t, { files: shared }, async (editor) => {
    await editor.see(".codelens-decoration a", /Part\sof\s..\/..\/main.foil\s\(and\sof\s1\sother/);
    await editor.goTo("one/data/raw/bk.pl", "red(");
    await rename(editor, "crimson");
    for (const [name, text] of Object.entries(shared)) {
      assert.equal(await editor.saved(name, "crimson"), text.replaceAll("red", "crimson"));
    }
    await editor.lens(/Part\sof/);
    await editor.see(".tab.active", "main.foil");
  }));
