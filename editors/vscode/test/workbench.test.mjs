// The main job, and the features that need more than one file.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import { copiesOf, eventually, withEditor } from "./editor.mjs";

const fixtures = (...names) => copiesOf(...names.map((name) => `editors/fixtures/${name}`));
const files = fixtures("main.foil", "facts.foil");

test("see a mistake, fix it, learn, read the rule, hover it and undo it", (t) =>
  withEditor(t, { files }, async (editor) => {
    await editor.see(".squiggly-warning");
    await editor.goTo("main.foil", "femal(");
    await editor.act("female");
    await editor.gone(".squiggly-warning");
    const fixed = await editor.saved("main.foil", "modeb(female(");

    await editor.act("Learn rules for daughter/2");
    await editor.goTo("main.foil", "daughter(A, B) :- female(A), parent(B, A).");
    assert.match(await (await editor.hover("2/2 positive")).innerText(), /0\/3 negative/);

    await editor.keyboard.press("Control+z");
    await eventually(async () => assert.equal(await editor.saved("main.foil", fixed), fixed));
  }));

test("a run shows progress, lets the user type and can be cancelled", (t) =>
  withEditor(t, { files: fixtures("endless.foil") }, async (editor) => {
    await editor.lens("Learn rules");
    await editor.see(".statusbar-item", "Learning");
    await editor.see(".codelens-decoration a", "Cancel learning");
    await editor.append("red(plum.\n");
    await editor.see(".squiggly-error");
    await editor.see(".statusbar-item", "Learning");
    await editor.command("Foil: Cancel Learning");
    await editor.see(".notification-list-item", "was cancelled");
    await editor.gone(".statusbar-item", "Learning");
  }));

test("a note that is being typed on the last line stays whole when the block arrives", (t) =>
  withEditor(t, { files: copiesOf("examples/family.foil") }, async (editor) => {
    await editor.see(".codelens-decoration a", "Learn");
    await editor.append("female(zoe). % a note about");
    await editor.command("Foil: Learn Rules");
    await editor.see(".view-line", "foil:end");
    await editor.keyboard.type(" Zoe");
    assert.match(await editor.saved("family.foil", "Zoe"), /foil:end\n\nfemale\(zoe\)\. % a note about Zoe$/);
  }));

test("formatting a file with a syntax error says why nothing happens", (t) =>
  withEditor(t, { files: { "broken.foil": "p(a).   p(b).\np(c d).\n" } }, async (editor) => {
    await editor.see(".squiggly-error");
    await editor.keyboard.press("Control+Shift+i");
    await editor.see(".notification-list-item", "syntax error at broken.foil:2");
  }));

test("an open report follows learning and edits, and keeps its search", (t) =>
  withEditor(t, { files: copiesOf("examples/family.foil") }, async (editor) => {
    await editor.see(".codelens-decoration a", "Learn");
    await editor.command("Foil: Show Report");
    await editor.report.getByText("has no rules yet").waitFor();
    await editor.report.locator("input").fill("daughter(mary, ann)");
    await editor.lens("Learn rules");
    await editor.report.locator(".rule", { hasText: "female(A), parent(B, A)" }).waitFor();
    await editor.report.getByText("has no rules yet").waitFor({ state: "hidden" });

    await editor.find(".tab", /^family/).click();
    await editor.keyboard.press("Control+Home");
    await editor.keyboard.type("\n\n");
    const lines = (await editor.saved("family.foil", "\n\n% Who")).split("\n");
    const line = lines.findIndex((text) => text.includes("pos(daughter(mary, ann))")) + 1;
    await editor.report
      .locator("tr:visible a", { hasText: `family.foil:${line}` })
      .first()
      .click();
    await editor.see(".statusbar-item", `Ln ${line},`);
    assert.equal(await editor.report.locator("input").inputValue(), "daughter(mary, ann)");
  }));

test("rename reaches an included file that is not open", (t) =>
  withEditor(t, { files }, async (editor) => {
    await editor.see(".codelens-decoration a", "Learn");
    await editor.goTo("main.foil", "parent(");
    await editor.keyboard.press("F2");
    await editor.find(".rename-box input").fill("raised");
    await editor.keyboard.press("Enter");
    await editor.saved("main.foil", "modeb(raised(");
    assert.doesNotMatch(await editor.saved("facts.foil", "raised(ann, mary)"), /parent/);
  }));

test("diagnostics follow an included file that changes on disk", (t) =>
  withEditor(t, { files }, async (editor) => {
    await editor.see(".squiggly-warning");
    fs.writeFileSync(
      path.join(editor.folder, "facts.foil"),
      files["facts.foil"].replaceAll("female", "femal"),
    );
    await editor.gone(".squiggly-warning");
  }));

test("a table becomes a problem that learns", (t) =>
  withEditor(t, { files: fixtures("fruit.csv") }, async (editor) => {
    await editor.find(".explorer-item", "fruit.csv").click({ button: "right" });
    await editor.menu("Create a Foil Problem from Data");
    await editor.pick("ripe");
    await editor.see(".tab.active", "fruit.foil");
    await editor.command("Foil: Learn Rules");
    assert.match(await editor.saved("fruit.foil", "foil:end"), /table_file\(.*fruit\.csv[^]*:- .*red/);
  }));

test("a database picked from the palette becomes a problem that learns", (t) =>
  withEditor(t, {}, async (editor) => {
    const file = path.join(editor.folder, "shop.db");
    const database = new DatabaseSync(file);
    database.exec("CREATE TABLE fruit (id INTEGER PRIMARY KEY, colour TEXT, size TEXT, ripe TEXT)");
    for (const row of fixtures("fruit.csv")["fruit.csv"].trim().split("\n").slice(1)) {
      database.prepare("INSERT INTO fruit VALUES (NULL, ?, ?, ?)").run(...row.split(","));
    }
    database.close();

    await editor.command("Foil: Create a Foil Problem from Data");
    await editor.pick("A file");
    await editor.pick("shop.db");
    await editor.pick("fruit.ripe");
    await editor.lens("Learn rules");
    assert.match(await editor.saved("shop.foil", "foil:end"), /foil:begin[^]*:- .*red/);
  }));
