// Real VS Code for tests: code-server with a clean profile and the packaged extension, driven in Chromium.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** Only a failing test waits this long. */
const patience = Number(process.env.FOIL_TEST_PATIENCE ?? 180) * 1000;

export const extension = fileURLToPath(new URL("..", import.meta.url));
export const repository = path.join(extension, "..", "..");
export const program = process.env.FOIL_PROGRAM ?? path.join(repository, "target/release/foil");
const packaged = path.join(extension, `foil-${process.platform}-${process.arch}.vsix`);

export function onPath(name) {
  return execFileSync("which", [name], { encoding: "utf8" }).trim();
}

/** Tries again until `attempt` stops throwing, and returns its result. */
export async function eventually(attempt) {
  const deadline = Date.now() + patience;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(250);
    }
  }
}

function writeFiles(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
}

/** The files at these paths of the repository, by their own names. */
export function copiesOf(...files) {
  const read = (file) => [path.basename(file), fs.readFileSync(path.join(repository, file), "utf8")];
  return Object.fromEntries(files.map(read));
}

export function scratchFolder(t) {
  const folder = fs.mkdtempSync(path.join(tmpdir(), "foil vscode "));
  t.after(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 10 }));
  return folder;
}

async function serve(home, { vsix, trusted, env }) {
  // The code-server wrapper script splits paths at spaces, so its Node runs the entry point directly.
  const prefix = path.join(onPath("code-server"), "..", "..");
  const node = path.join(prefix, "bin", "node");
  const common = [
    path.join(prefix, "share/code-server/out/node/entry.js"),
    ...["--user-data-dir", path.join(home, "data"), "--extensions-dir", path.join(home, "extensions")],
  ];
  env = { ...process.env, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home, EXTENSIONS_GALLERY: "{}", ...env };
  execFileSync(node, [...common, "--install-extension", vsix], { env });

  const flags =
    "--bind-addr 127.0.0.1:0 --auth none --disable-telemetry --disable-update-check --disable-proxy";
  const args = [...common, ...flags.split(" "), ...(trusted ? ["--disable-workspace-trust"] : [])];
  const server = spawn(node, args, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  const stop = async () => {
    // The whole group, which holds the extension host and foil too.
    process.kill(-server.pid, "SIGKILL");
    await once(server, "exit");
  };
  for await (const line of createInterface(server.stdout)) {
    const address = /listening on http:\/\/([\d.:]+)/.exec(line)?.[1];
    if (!address) continue;
    server.stdout.resume();
    return { address, stop };
  }
  throw new Error("code-server did not start");
}

/** Runs `scenario` in a new VS Code, on a workspace that holds `files`, with the first of them open. */
export async function withEditor(t, options, scenario) {
  const { files = {}, settings = {}, vsix = packaged, trusted = true, env = {} } = options;
  const home = scratchFolder(t);
  const folder = path.join(home, options.folder ?? "café");
  fs.mkdirSync(folder);
  writeFiles(folder, files);
  writeFiles(home, { "data/User/settings.json": JSON.stringify({ ...quiet, ...settings }) });

  const server = await serve(home, { vsix, trusted, env });
  let browser;
  try {
    browser = await chromium.launch({
      executablePath: onPath("chromium"),
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
      ],
      timeout: patience,
    });
    const page = await browser.newPage({ viewport: { width: 1200, height: options.height ?? 760 } });
    page.setDefaultTimeout(patience);
    const first = Object.keys(files)[0];
    const url = first && `vscode-remote://${server.address}${encodeURI(path.join(folder, first))}`;
    const payload = encodeURIComponent(JSON.stringify(url ? [["openFile", url]] : []));
    await page.goto(`http://${server.address}/?folder=${encodeURIComponent(folder)}&payload=${payload}`);
    await page
      .locator(first ? ".editor-instance .view-line" : ".statusbar-item")
      .first()
      .waitFor();
    await scenario(new Editor(page, folder)).catch(async (error) => {
      await page.screenshot({ path: path.join(extension, "test", "failures", `${t.name}.png`) });
      throw error;
    });
  } finally {
    await browser?.close();
    await server.stop();
  }
}

const quiet = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "security.workspace.trust.startupPrompt": "never",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
};

/** What a user can do and see. */
class Editor {
  constructor(page, folder) {
    this.page = page;
    this.folder = folder;
    this.keyboard = page.keyboard;
    this.report = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  find(selector, hasText) {
    return this.page.locator(selector, { hasText }).filter({ visible: true }).first();
  }

  async see(selector, hasText) {
    await this.find(selector, hasText).waitFor();
  }

  async gone(selector, hasText) {
    await this.find(selector, hasText).waitFor({ state: "hidden" });
  }

  /** Repeats `open` until its popup shows `hasText`, because a popup keeps the answer that it opened with. */
  async popup(open, selector, hasText) {
    const found = this.find(selector, hasText);
    let timeout = 4000;
    await eventually(async () => {
      await this.keyboard.press("Escape");
      await open();
      await found.waitFor({ timeout: (timeout *= 2) });
    });
    return found;
  }

  async command(title) {
    const open = async () => {
      await this.keyboard.press("F1");
      await this.find(".quick-input-box input").fill(`>${title}`, { timeout: 8000 });
    };
    await (await this.popup(open, ".quick-input-list .monaco-list-row", title)).click();
  }

  async pick(label) {
    await this.find(".quick-input-list .monaco-list-row", label).click();
  }

  /** Saves the open file and puts the cursor just inside the first `text` in it. */
  async goTo(name, text) {
    const content = await this.saved(name, text);
    const before = content.slice(0, content.indexOf(text)).split("\n");
    const [line, column] = [before.length, before.at(-1).length + 2];
    await eventually(async () => {
      await this.keyboard.press("Control+g");
      await this.find(".quick-input-box input").fill(`:${line}:${column}`, { timeout: 8000 });
      await this.keyboard.press("Enter");
      await this.find(".statusbar-item", `Ln ${line}, Col ${column}`).waitFor({ timeout: 8000 });
    });
  }

  /** Adds text at the end of the file in one piece, so that no bracket closes itself. */
  async append(text) {
    await this.keyboard.press("Control+End");
    await this.page.evaluate((text) => {
      const clipboardData = new globalThis.DataTransfer();
      clipboardData.setData("text/plain", text);
      const paste = new globalThis.ClipboardEvent("paste", {
        clipboardData,
        bubbles: true,
        cancelable: true,
      });
      globalThis.document.activeElement.dispatchEvent(paste);
    }, text);
    // Pasting takes a moment, and the next key would cancel it.
    await this.see(".view-line", text.trim().split("\n").at(-1));
  }

  hover(hasText) {
    const open = () => this.keyboard.press("Control+k").then(() => this.keyboard.press("Control+i"));
    return this.popup(open, ".monaco-hover", hasText);
  }

  actions(title) {
    return this.popup(
      () => this.keyboard.press("Control+."),
      ".action-widget .monaco-list-row.action",
      title,
    );
  }

  async act(title) {
    const row = await this.actions(title);
    // The menu ignores the mouse until it moves.
    await row.hover({ force: true });
    await row.click();
  }

  completions(label) {
    return this.popup(() => this.keyboard.press("Control+Space"), ".suggest-widget .monaco-list-row", label);
  }

  async lens(title) {
    await this.find(".codelens-decoration a", title).click();
  }

  async menu(title) {
    await this.find(".monaco-menu .action-item", title).hover();
    await this.keyboard.press("Enter");
  }

  /** Writes an area of the window to docs/images, when FOIL_SCREENSHOTS asks for that. */
  async photograph(name, area = {}) {
    if (!process.env.FOIL_SCREENSHOTS) return;
    // Colours and lenses arrive last.
    await sleep(2000);
    const clip = { x: 0, y: 0, ...this.page.viewportSize(), ...area };
    await this.page.screenshot({ path: path.join(repository, "docs", "images", `${name}.png`), clip });
  }

  /** Saves until the file on disk contains `text`, and returns all of it. */
  saved(name, text) {
    return eventually(async () => {
      await this.keyboard.press("Control+s");
      const content = fs.readFileSync(path.join(this.folder, name), "utf8");
      if (!content.includes(text)) throw new Error(`${name} does not contain ${text}:\n${content}`);
      return content;
    });
  }
}
