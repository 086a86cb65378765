// Moves the user to places that the server names.

import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient";

export interface LocationList {
  uri: string;
  position: lsp.Position;
  locations: lsp.Location[];
}

export function toPosition({ line, character }: lsp.Position): vscode.Position {
  return new vscode.Position(line, character);
}

export async function showLocations({ uri, position, locations }: LocationList): Promise<void> {
  await vscode.commands.executeCommand(
    "editor.action.peekLocations",
    vscode.Uri.parse(uri),
    toPosition(position),
    locations.map(({ uri, range }) => {
      const span = new vscode.Range(toPosition(range.start), toPosition(range.end));
      return new vscode.Location(vscode.Uri.parse(uri), span);
    }),
    "peek",
  );
}
