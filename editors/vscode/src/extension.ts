// Wires the editor's commands to the language server, which holds all the logic.

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient";
import { openExample } from "./examples";
import { guardEdits } from "./guard";
import { importData } from "./import";
import { adoptIncludedFiles } from "./included";
import { type LocationList, showLocations } from "./locations";
import { type Report, showReport, type Subject, updateReports } from "./report";
import { Server, showError } from "./server";

let running: Server | undefined;

const middleware: Middleware = {
  ...guardEdits,
  // Lenses, code actions and the palette all come through here, so this shows the results that need a view.
  async executeCommand(command, args, next) {
    const result: unknown = await next(command, args);
    if (command === "foil.report" && result && running) {
      showReport(running, args[0] as Subject, result as Report);
    }
    if (command === "foil.showLocations" && result) await showLocations(result as LocationList);
    return result;
  },
};

export function activate({ extensionPath, subscriptions }: vscode.ExtensionContext): void {
  const server = new Server(extensionPath, middleware);
  running = server;
  const restart = (): void => {
    server.restart();
  };

  // The language client registers the server's own command ids, so the palette's have to differ.
  const onProblem = (command: string) => async (clicked?: vscode.Uri) => {
    const active = vscode.window.activeTextEditor?.document;
    const uri = clicked ?? (active?.languageId === "foil" ? active.uri : undefined);
    if (!uri) throw new Error("Open a .foil file first.");
    if (await server.ready()) await vscode.commands.executeCommand(command, { uri: uri.toString() });
  };

  subscriptions.push(
    register("foil.learnRules", onProblem("foil.learn")),
    register("foil.cancelLearning", onProblem("foil.cancel")),
    register("foil.evaluateRules", onProblem("foil.evaluate")),
    register("foil.showReport", onProblem("foil.report")),
    register("foil.importData", (clicked?: vscode.Uri) => importData(server, clicked)),
    register("foil.openExample", (name?: string) => openExample(extensionPath, name)),
    vscode.commands.registerCommand("foil.restartServer", restart),
    adoptIncludedFiles(server),
    server.onDidChangeProblems(updateReports),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("foil.path")) restart();
    }),
  );
  restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

function register(id: string, run: (argument: never) => Promise<void>): vscode.Disposable {
  return vscode.commands.registerCommand(id, (argument: never) =>
    run(argument).catch((error: unknown) => void showError(error)),
  );
}
