// Shows the server's report beside its problem, one panel for each file, and keeps it up to date.

import * as path from "node:path";
import * as vscode from "vscode";
import { toPosition } from "./locations";
import type { Server } from "./server";

/** The argument of the command that asked for a report. */
export interface Subject {
  uri: string;
  target?: string;
}

export interface Report {
  html: string;
  /** Whether the file changed while it was being made. */
  outdated?: boolean;
}

/** What the page posts when one of its source links is clicked. */
interface Link {
  uri: string;
  line: number;
  character: number;
}

/** An update waits this many milliseconds for typing to pause. */
const pause = 300;

const panels = new Map<string, Panel>();

export function showReport(server: Server, subject: Subject, report: Report): void {
  const key = vscode.Uri.parse(subject.uri).toString();
  const panel = panels.get(key) ?? new Panel(server, subject, () => panels.delete(key));
  panels.set(key, panel);
  panel.reveal(subject, report);
}

export function updateReports(changed: vscode.Uri[]): void {
  for (const uri of changed) panels.get(uri.toString())?.update();
}

class Panel {
  private readonly view: vscode.WebviewPanel;
  /** The update that is waiting or under way. */
  private pending: vscode.CancellationTokenSource | undefined;

  constructor(
    private readonly server: Server,
    private subject: Subject,
    onClose: () => void,
  ) {
    const sourceColumn = vscode.window.activeTextEditor?.viewColumn ?? vscode.ViewColumn.One;
    this.view = vscode.window.createWebviewPanel(
      "foil.report",
      `Report: ${path.posix.basename(vscode.Uri.parse(subject.uri).path)}`,
      vscode.ViewColumn.Beside,
      { enableScripts: true, enableFindWidget: true, localResourceRoots: [], retainContextWhenHidden: true },
    );
    this.view.webview.onDidReceiveMessage((link: Link) => {
      const position = toPosition(link);
      return vscode.window.showTextDocument(vscode.Uri.parse(link.uri), {
        viewColumn: sourceColumn,
        selection: new vscode.Range(position, position),
      });
    });
    this.view.onDidDispose(() => {
      this.pending?.cancel();
      onClose();
    });
  }

  reveal(subject: Subject, report: Report): void {
    this.subject = subject;
    this.pending?.cancel();
    this.show(report);
    this.view.reveal();
    if (report.outdated) this.update();
  }

  update(): void {
    this.pending?.cancel();
    this.pending = new vscode.CancellationTokenSource();
    const { token } = this.pending;
    void this.view.webview.postMessage({ isOutdated: true });
    const timer = setTimeout(() => void this.fetch(token), pause);
    token.onCancellationRequested(() => {
      clearTimeout(timer);
    });
  }

  private async fetch(token: vscode.CancellationToken): Promise<void> {
    try {
      const report = await this.server.execute<Report | null>("foil.updateReport", this.subject, token);
      if (token.isCancellationRequested) return;
      if (report) this.show(report);
      // The file is gone.
      else this.view.dispose();
    } catch (error) {
      if (!token.isCancellationRequested)
        this.server.log.warn(`The report was not updated: ${String(error)}`);
    }
  }

  private show(report: Report): void {
    this.view.webview.html = report.html;
    // The same page is not loaded again.
    void this.view.webview.postMessage({ isOutdated: false });
  }
}
