// Installing the package, and which program it then runs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { extension, program, scratchFolder, withEditor } from "./editor.mjs";

const broken = { "broken.foil": "parent(ann, mary.\n" };
const errors = ".notification-list-item:has(.codicon-error)";

test("a newcomer follows the walkthrough to a learned rule", (t) =>
  withEditor(t, {}, async (editor) => {
    await editor.command("Welcome: Open Walkthrough");
    await editor.pick("Get Started with Foil");
    await editor.find(".getting-started-step a", "Open the family example").click();
    await editor.lens("Learn");
    await editor.see(".view-line", /daughter\(A,\sB\)\s:-/);

    await editor.command("Foil: Open an Example");
    await editor.pick("ancestor");
    await editor.see(".codelens-decoration a", /Learn\srules\sfor\sancestor/);
    assert.deepEqual(fs.readdirSync(editor.folder), []);
  }));

test("a package without the program finds it on PATH, under a folder with a space", async (t) => {
  const folder = scratchFolder(t);
  const vsix = path.join(folder, "universal.vsix");
  fs.copyFileSync(program, path.join(folder, "foil"));
  execFileSync(process.execPath, [path.join(extension, "scripts/package.mjs"), "--no-binary", "--out", vsix]);

  // Without VSCODE_CLI, VS Code takes PATH from a login shell.
  const env = { VSCODE_CLI: "1", PATH: `${folder}${path.delimiter}${process.env.PATH}` };
  await withEditor(t, { files: broken, vsix, env }, (editor) => editor.see(".squiggly-error"));
});

test("a wrong setting gives one useful message, and mending it starts the server", (t) => {
  const files = { ...broken, ".vscode/settings.json": '{ "foil.path": "/no/such/foil" }' };
  return withEditor(t, { files }, async (editor) => {
    await editor.see(errors, 'foil.path is "/no/such/foil", but there is no such program');
    await editor.see(".notification-list-item .monaco-button", "Open Settings");
    assert.equal(await editor.page.locator(errors).count(), 1);

    fs.writeFileSync(path.join(editor.folder, ".vscode/settings.json"), "{}");
    await editor.see(".squiggly-error");
  });
});

test("a workspace chooses the program only once it is trusted", (t) => {
  const files = {
    ...broken,
    ".vscode/settings.json": '{ "foil.path": "./own-foil" }',
    "own-foil": '#!/bin/sh\ntouch "$0.ran"\n',
  };
  return withEditor(t, { files, trusted: false }, async (editor) => {
    const ran = () => fs.existsSync(path.join(editor.folder, "own-foil.ran"));
    await editor.see(".statusbar-item", "Restricted Mode");
    await editor.see(".squiggly-error");
    assert.equal(ran(), false);

    await editor.command("Workspaces: Manage Workspace Trust");
    await editor.find(".workspace-trust-editor .monaco-button", /^Trust/).click();
    await editor.see(errors, "own-foil is not the foil program");
    assert.equal(ran(), true);
  });
});
