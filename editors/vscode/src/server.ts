// The language server's life: starting it, restarting it and sending it commands.

import * as vscode from "vscode";
import {
  ExecuteCommandRequest,
  LanguageClient,
  type Middleware,
  type StaticFeature,
} from "vscode-languageclient/node";
import { findProgram } from "./program";

/** Asks the server for its own notifications. */
const plugin: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { foil: true };
  },
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

export class Server {
  private readonly changes = new vscode.EventEmitter<vscode.Uri[]>();
  /** Gives every file of the problems that have changed. */
  readonly onDidChangeProblems = this.changes.event;
  private readonly starts = new vscode.EventEmitter<void>();
  readonly onDidStart = this.starts.event;
  readonly log = vscode.window.createOutputChannel("Foil", { log: true });
  private client: Promise<LanguageClient | undefined> = Promise.resolve(undefined);

  constructor(
    private readonly extensionPath: string,
    private readonly middleware: Middleware,
  ) {}

  /** Restarts are queued, so that two servers never run at once. */
  restart(): void {
    this.client = this.stop().then(() => this.start());
  }

  async stop(): Promise<void> {
    const client = await this.client;
    await client?.dispose().catch((error: unknown) => {
      this.log.warn(`The server did not stop cleanly: ${String(error)}`);
    });
  }

  /** Waits for the server, trying once more if it is down. When false, the user has been told why. */
  async ready(): Promise<boolean> {
    if (!(await this.client)?.isRunning()) this.restart();
    return (await this.client) !== undefined;
  }

  async execute<Result>(
    command: string,
    argument: object,
    token?: vscode.CancellationToken,
  ): Promise<Result> {
    const client = await this.client;
    if (!client) throw new Error("The foil server is not running.");
    const params = { command, arguments: [argument] };
    return (await client.sendRequest(ExecuteCommandRequest.type, params, token)) as Result;
  }

  /** Those of the files that a problem includes, as `Uri.toString` writes them. */
  async included(files: vscode.Uri[]): Promise<string[]> {
    const client = await this.client;
    const found = await client?.sendRequest<string[]>("foil/included", { uris: files.map(String) });
    return (found ?? []).map((uri) => vscode.Uri.parse(uri).toString());
  }

  private async start(): Promise<LanguageClient | undefined> {
    try {
      const command = await findProgram(this.extensionPath);
      this.log.info(`Starting ${command}`);
      const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "foil" }));
      const options = { documentSelector, middleware: this.middleware, outputChannel: this.log };
      const client = new LanguageClient("foil", "Foil", { command, args: ["lsp"] }, options);
      client.registerFeature(plugin);
      client.onNotification("foil/problemsChanged", ({ files }: { files: string[] }) => {
        this.changes.fire(files.map((uri) => vscode.Uri.parse(uri)));
      });
      await client.start();
      this.starts.fire();
      return client;
    } catch (error) {
      void explainFailedStart(error);
      return undefined;
    }
  }
}

async function explainFailedStart(error: unknown): Promise<void> {
  if (await showError(error, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "foil.path");
  }
}

export function showError(error: unknown, ...buttons: string[]): Thenable<string | undefined> {
  const message = error instanceof Error ? error.message : String(error);
  // A notification turns `[text](command:…)` into a link that runs the command, and messages quote users' files.
  return vscode.window.showErrorMessage(message.replaceAll("](", "] ("), ...buttons);
}
