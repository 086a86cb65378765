// Builds foil-PLATFORM.vsix with the foil program inside.
//
//   --binary FILE   Pack this program instead of building one with cargo.
//   --no-binary     Pack none: the extension then runs the foil on PATH, on any platform.
//   --out FILE      Write the package there.

import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const extension = fileURLToPath(new URL("..", import.meta.url));
const root = path.join(extension, "..", "..");
const dist = path.join(extension, "dist");

/** @returns {string} The program's path, which cargo reports because the user's settings can move it. */
function buildProgram() {
  const messages = execFileSync(
    "cargo",
    ["build", "--release", "--locked", "--message-format=json-render-diagnostics"],
    { cwd: root, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: Infinity },
  );
  return messages
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .find((message) => message.executable).executable;
}

/** Examples open as unsaved text, where a path to another file would lead nowhere. */
function copySelfContainedExamples() {
  fs.mkdirSync(path.join(dist, "examples"));
  for (const name of fs.readdirSync(path.join(root, "examples")).filter((name) => name.endsWith(".foil"))) {
    const text = fs.readFileSync(path.join(root, "examples", name), "utf8");
    if (!/^:- *(include|table_file)\(/m.test(text)) fs.writeFileSync(path.join(dist, "examples", name), text);
  }
}

function copyNotices() {
  const licences = ["LICENSE-MIT", "LICENSE-APACHE"].map((name) => fs.readFileSync(path.join(root, name)));
  const notice = ["You may use foil under either of these two licences.\n", ...licences].join("\n");
  fs.writeFileSync(path.join(extension, "LICENSE.txt"), notice);
  fs.copyFileSync(path.join(root, "CHANGELOG.md"), path.join(extension, "CHANGELOG.md"));
}

const { values: options } = parseArgs({
  options: { binary: { type: "string" }, "no-binary": { type: "boolean" }, out: { type: "string" } },
});
const target = options["no-binary"] ? undefined : `${process.platform}-${process.arch}`;

fs.rmSync(dist, { recursive: true, force: true });
await build({
  entryPoints: [path.join(extension, "src", "extension.ts")],
  outdir: dist,
  bundle: true,
  external: ["vscode"],
  platform: "node",
  target: "node20",
});
copySelfContainedExamples();
copyNotices();
if (target) {
  const name = process.platform === "win32" ? "foil.exe" : "foil";
  fs.copyFileSync(options.binary ?? buildProgram(), path.join(dist, name));
}
await createVSIX({
  cwd: extension,
  packagePath: options.out ?? path.join(extension, `foil-${target ?? "universal"}.vsix`),
  target,
  dependencies: false,
  allowMissingRepository: true,
});
