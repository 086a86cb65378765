// Opens a copy of a bundled example, unsaved, so that trying it out writes nothing.

import { readdir, readFile } from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";

interface Example extends vscode.QuickPickItem {
  content: string;
}

export async function openExample(extensionPath: string, name?: string): Promise<void> {
  const folder = path.join(extensionPath, "dist", "examples");
  const examples = await Promise.all((await readdir(folder)).map((file) => read(path.join(folder, file))));
  const example =
    examples.find(({ label }) => label === name) ??
    (await vscode.window.showQuickPick(examples, { title: "Open an example", matchOnDetail: true }));
  if (!example) return;
  const document = await vscode.workspace.openTextDocument({ language: "foil", content: example.content });
  await vscode.window.showTextDocument(document);
}

async function read(file: string): Promise<Example> {
  const content = await readFile(file, "utf8");
  return { label: path.basename(file, ".foil"), detail: /^%+ *(.*)/.exec(content)?.[1], content };
}
