// Turns a table, a database or another system's problem into a new `.foil` file.

import { writeFile } from "node:fs/promises";
import * as vscode from "vscode";
import type { Server } from "./server";

export async function importData(server: Server, clicked?: vscode.Uri): Promise<void> {
  const source = clicked ?? (await chooseSource());
  if (!source || !(await server.ready())) return;

  const uri = source.toString();
  const targets = await reading(server.execute<string[]>("foil.importTargets", { uri }));
  let target: string | undefined;
  if (targets.length > 0) {
    target = await vscode.window.showQuickPick(targets, { title: "Which column should the rules predict?" });
    if (target === undefined) return;
  }

  const problem = await reading(
    server.execute<{ uri: string; text: string }>("foil.import", { uri, target }),
  );
  const file = vscode.Uri.parse(problem.uri);
  await writeFile(file.fsPath, problem.text, { flag: "wx" });
  await vscode.window.showTextDocument(file, { preview: false });
}

function reading<Result>(request: Promise<Result>): Thenable<Result> {
  const location = vscode.ProgressLocation.Window;
  return vscode.window.withProgress({ location, title: "Reading the data" }, () => request);
}

/** Asks for the kind first, because on Windows and Linux one dialog cannot pick both files and folders. */
async function chooseSource(): Promise<vscode.Uri | undefined> {
  const kind = await vscode.window.showQuickPick(
    [
      { label: "A file", description: "CSV, TSV, SQLite, Aleph (.b, .pl) or FOIL 6 (.d)", folder: false },
      { label: "A folder", description: "Popper or BoostSRL", folder: true },
    ],
    { title: "Where is the data?" },
  );
  if (!kind) return undefined;
  const options = {
    canSelectFiles: !kind.folder,
    canSelectFolders: kind.folder,
    openLabel: "Create Problem",
  };
  return (await vscode.window.showOpenDialog(options))?.[0];
}
