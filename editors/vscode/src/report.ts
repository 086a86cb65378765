// Shows the server's report beside its problem, one panel for each file.

import * as path from "node:path";
import * as vscode from "vscode";
import { toPosition } from "./locations";

/** What the page posts when one of its source links is clicked. */
interface Link {
  uri: string;
  line: number;
  character: number;
}

const panels = new Map<string, vscode.WebviewPanel>();

export function showReport(uri: string, html: string): void {
  const panel = panels.get(uri) ?? createPanel(uri);
  panel.webview.html = html;
  panel.reveal();
}

function createPanel(uri: string): vscode.WebviewPanel {
  const sourceColumn = vscode.window.activeTextEditor?.viewColumn ?? vscode.ViewColumn.One;
  const panel = vscode.window.createWebviewPanel(
    "foil.report",
    `Report: ${path.posix.basename(vscode.Uri.parse(uri).path)}`,
    vscode.ViewColumn.Beside,
    { enableScripts: true, enableFindWidget: true, localResourceRoots: [], retainContextWhenHidden: true },
  );
  panel.webview.onDidReceiveMessage((link: Link) => {
    const position = toPosition(link);
    return vscode.window.showTextDocument(vscode.Uri.parse(link.uri), {
      viewColumn: sourceColumn,
      selection: new vscode.Range(position, position),
    });
  });
  panel.onDidDispose(() => panels.delete(uri));
  panels.set(uri, panel);
  return panel;
}
