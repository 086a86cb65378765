// Finds the foil program, and says why when there is none to run.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

const suffix = process.platform === "win32" ? ".exe" : "";
const mendSetting = "Correct foil.path, or clear it to use the program inside the extension.";

/** The absolute path of a program that answers as foil does. */
export async function findProgram(extensionPath: string): Promise<string> {
  const setting = vscode.workspace.getConfiguration("foil").get("path", "").trim();
  const advice = setting ? mendSetting : "Set foil.path to a foil program that was built for this system.";
  const program = setting ? fromSetting(setting) : byDefault(extensionPath);
  const { stdout } = await promisify(execFile)(program, ["--version"], { timeout: 30_000 }).catch(
    (error: unknown) => {
      throw new Error(`${program} does not run. ${advice}`, { cause: error });
    },
  );
  if (!stdout.startsWith("foil ")) {
    throw new Error(`${program} is not the foil program. ${advice}`);
  }
  return program;
}

function byDefault(extensionPath: string): string {
  const bundled = path.join(extensionPath, "dist", `foil${suffix}`);
  const program = existsSync(bundled) ? bundled : onPath("foil");
  if (!program) {
    throw new Error("The foil program is neither inside the extension nor on PATH. Set foil.path to it.");
  }
  return program;
}

function fromSetting(setting: string): string {
  const expanded = setting.replace(/^~(?=[/\\])/, homedir);
  const program = path.basename(expanded) === expanded ? onPath(expanded) : absolute(expanded);
  if (!program || !existsSync(program)) {
    throw new Error(`The setting foil.path is "${setting}", but there is no such program. ${mendSetting}`);
  }
  return program;
}

function absolute(file: string): string | undefined {
  if (path.isAbsolute(file)) return file;
  // A relative path names one of the workspace's own files, so it needs trust even as a user setting.
  if (!vscode.workspace.isTrusted) {
    throw new Error(`The setting foil.path is relative to a workspace that is not trusted. ${mendSetting}`);
  }
  const folder = vscode.workspace.workspaceFolders?.[0];
  return folder && path.resolve(folder.uri.fsPath, file);
}

/** Unlike the system's own search, this never looks in the current folder, which may be a stranger's. */
function onPath(name: string): string | undefined {
  const file = name.endsWith(suffix) ? name : name + suffix;
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, file))
    .find((candidate) => existsSync(candidate));
}
