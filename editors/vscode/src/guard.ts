// Stops an edit that the server worked out from other text than the editor holds.

import * as path from "node:path";
import * as vscode from "vscode";
import {
  type Middleware,
  RenameRequest,
  TextDocumentEdit,
  type WorkspaceEdit,
} from "vscode-languageclient/node";
import { showError } from "./server";

export const guardEdits: Middleware = {
  async sendRequest(type, params, token, next) {
    const result = await next(type, params, token);
    const method = typeof type === "string" ? type : type.method;
    const conflict = method === RenameRequest.method && result && conflictIn(result);
    if (conflict) throw new Error(conflict.message);
    return result;
  },
  workspace: {
    handleApplyEdit(params, next) {
      const conflict = conflictIn(params.edit);
      if (!conflict) return next(params, new vscode.CancellationTokenSource().token);
      // The server works an edit out again when it hears of the change that made it stale.
      if (!conflict.isStale) void showError(conflict.message);
      return { applied: false };
    },
  },
};

function conflictIn(edit: WorkspaceEdit): { message: string; isStale: boolean } | undefined {
  for (const change of edit.documentChanges ?? []) {
    if (!TextDocumentEdit.is(change)) continue;
    const { version } = change.textDocument;
    const uri = vscode.Uri.parse(change.textDocument.uri);
    const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === uri.toString());
    const name = path.posix.basename(uri.path);
    // An edit without a version was worked out from the disk.
    if (version === null && document?.isDirty) {
      return {
        message: `${name} has changes that foil has not seen. Save it and try again.`,
        isStale: false,
      };
    }
    if (version !== null && document && document.version !== version) {
      return { message: `${name} changed meanwhile. Try again.`, isStale: true };
    }
  }
  return undefined;
}
