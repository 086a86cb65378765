// Hands the files that a problem includes to the server, whatever their extension, by setting their language.

import * as vscode from "vscode";
import type { Server } from "./server";

/** Each document's language is set only once, so a user who sets it back is not overruled. */
const adopted = new WeakSet<vscode.TextDocument>();

export function adoptIncludedFiles(server: Server): vscode.Disposable {
  let lastFiles = "";
  return vscode.Disposable.from(
    server.onDidStart(() => void adopt(server, vscode.workspace.textDocuments)),
    vscode.workspace.onDidOpenTextDocument((document) => void adopt(server, [document])),
    server.onDidChangeProblems((files) => {
      // Most changes leave the includes as they were.
      if (files.join(" ") === lastFiles) return;
      lastFiles = files.join(" ");
      void adopt(server, vscode.workspace.textDocuments);
    }),
  );
}

async function adopt(server: Server, documents: readonly vscode.TextDocument[]): Promise<void> {
  const candidates = documents.filter(isCandidate);
  if (candidates.length === 0) return;
  try {
    const included = await server.included(candidates.map(({ uri }) => uri));
    for (const document of candidates) {
      if (!included.includes(document.uri.toString()) || !isCandidate(document)) continue;
      adopted.add(document);
      await vscode.languages.setTextDocumentLanguage(document, "foil");
    }
  } catch (error) {
    server.log.warn(`Included files were not looked for: ${String(error)}`);
  }
}

function isCandidate(document: vscode.TextDocument): boolean {
  const isOurs = document.languageId === "foil" || adopted.has(document);
  return document.uri.scheme === "file" && !document.isClosed && !isOurs;
}
