// Follows docs/tutorial.md, with the text of its own code blocks. FOIL_SCREENSHOTS=1 takes its pictures again.

import assert from "node:assert/strict";
import { test } from "node:test";
import { copiesOf, onPath, program, repository, withEditor } from "./editor.mjs";

const blocks = copiesOf("docs/tutorial.md")["tutorial.md"].matchAll(/```prolog.*\n([^`]*)```/g);
const [facts, examples, rule, grandfathers, heldOut, missingFact] = [...blocks].map((block) => block[1]);
const file = "family.foil";

const options = {
  folder: "family",
  files: { [file]: "" },
  settings: {
    "breadcrumbs.enabled": false,
    "editor.hover.above": false,
    "editor.occurrencesHighlight": "off",
    "editor.scrollBeyondLastLine": false,
    "workbench.colorTheme": "Dark Modern",
  },
};

test("the README's example learns", (t) =>
  withEditor(t, { ...options, files: copiesOf("examples/family.foil"), height: 780 }, async (editor) => {
    await editor.command("View: Toggle Primary Side Bar Visibility");
    await editor.lens("Learn rules for daughter/2");
    await editor.goTo(file, "daughter(A, B) :- female(A), parent(B, A).");
    await editor.see(".codelens-decoration", /2\/2\spositive/);
    await editor.command("Notifications: Clear All Notifications");
    await editor.hover("2/2 positive");
    await editor.photograph("editor");
  }));

test("the tutorial works as written", (t) =>
  withEditor(t, options, async (editor) => {
    await editor.command("View: Toggle Primary Side Bar Visibility");
    await editor.append(facts);
    await editor.see(".squiggly-warning");
    await editor.goTo(file, "Ann");
    await editor.actions("Change to");
    await editor.photograph("tutorial-fix", { height: 200 });
    await editor.act("Change to");
    await editor.gone(".squiggly-warning");

    await editor.append(`\n${examples}`);
    await editor.lens("Learn rules for grandmother/2");
    await editor.goTo(file, rule);
    await editor.see(".codelens-decoration", /3\/3\spositive.*0\/5\snegative/);
    await editor.see(".view-line", /parent\(C,\sB\).*3\+\s0−/);
    await editor.hover("3/3 positive");
    await editor.photograph("tutorial-learn", { height: 530 });

    await editor.append(`\n${grandfathers}`);
    await editor.see(".codelens-decoration", /Out\sof\sdate/);
    await editor.goTo(file, "grandmother(abe, cat)");
    await editor.hover("parent(abe, bob)");
    await editor.photograph("tutorial-why", { height: 740 });
    await editor.popup(() => editor.lens(/2\/7\snegative/), ".referenceMatch", "grandmother(ed, gus)");
    await editor.keyboard.press("Escape");
    await editor.gone(".peekview-widget");

    await editor.goTo(file, rule);
    await editor.keyboard.press("End");
    await editor.keyboard.press("ArrowLeft");
    await editor.keyboard.type(", ");
    const best = await editor.completions("female(A)");
    assert.equal(await best.getAttribute("data-index"), "0");
    await editor.photograph("tutorial-gain", { height: 650 });
    await editor.keyboard.press("Enter");
    await editor.saved(file, "parent(C, B), female(A).");
    await editor.see(".codelens-decoration", /0\/7\snegative/);

    await editor.append(`\n${heldOut}`);
    await editor.popup(() => editor.lens("Evaluate"), ".notification-list-item", "1/2 positive");
    await editor.command("Notifications: Clear All Notifications");
    await editor.lens("Report");
    const missed = editor.report.locator("tr[data-outcome]", { hasText: "grandmother(ida, max)" });
    await missed.waitFor();
    const background = (element) => globalThis.getComputedStyle(element).backgroundColor;
    const theme = await editor.find(".monaco-editor-background").evaluate(background);
    assert.equal(await editor.report.locator("body").evaluate(background), theme);
    await editor.photograph("tutorial-report");
    await editor.report.locator("input").fill("ida max");
    await editor.report.getByText("1 shown").waitFor();
    await missed.locator("a").first().click();
    await editor.see(".editor-group-container.active .tab.active", /^family/);
    assert.notEqual(await missed.evaluate(() => globalThis.scrollY), 0, "the report keeps its place");
    await editor.hover("parent(jo, max)");

    await editor.append(missingFact);
    await editor.command("Foil: Evaluate Rules");
    await editor.see(".notification-list-item", "2/2 positive");
    await editor.act("Write the modes that the data suggests");
    await editor.saved(file, ":- modeh(grandmother(");
  }));

/** Neovim's own scenarios check its side of the tutorial. This only borrows a terminal for its picture. */
function photographNeovim(t) {
  const mended = rule.replace(").", "), female(A).");
  const text = [facts.replace("Ann", "ann"), examples + grandfathers, mended, heldOut].join("\n");
  const settings = { ...options.settings, "terminal.integrated.gpuAcceleration": "off" };
  const env = { FOIL_NVIM: onPath("nvim"), FOIL_PLUGIN: `${repository}/editors/nvim`, FOIL_PROGRAM: program };
  return withEditor(
    t,
    { ...options, files: { [file]: text }, settings, env, height: 980 },
    async (editor) => {
      await editor.command("View: Toggle Primary Side Bar Visibility");
      await editor.command("Terminal: Create New Terminal in Editor Area");
      await editor.see(".xterm-rows", "family");
      const plugin = `--cmd "set rtp+=$FOIL_PLUGIN" --cmd "lua require('foil').setup({ path = vim.env.FOIL_PROGRAM })"`;
      await editor.keyboard.type(`"$FOIL_NVIM" --clean -n ${plugin} ${file}\n`);
      await editor.see(".xterm-rows", /0\/7\snegative/);
      await editor.keyboard.insertText(":FoilReport");
      await editor.keyboard.press("Enter");
      await editor.see(".xterm-rows", "foil-report:");
      await editor.photograph("tutorial-neovim", await editor.find(".xterm-screen").boundingBox());
    },
  );
}

if (process.env.FOIL_SCREENSHOTS) test("Neovim shows the report in a terminal", photographNeovim);
