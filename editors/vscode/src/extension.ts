import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { findBinary } from "./binary";

const log = window.createOutputChannel("taskdrift", { log: true });
let client: LanguageClient | undefined;
// Starts and stops take turns, so that two servers never run at once.
let pending = Promise.resolve();

export function activate(context: ExtensionContext): void {
  context.subscriptions.push(
    commands.registerCommand("taskdrift.restart", restart),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("taskdrift.path")) restart();
    }),
  );
  restart();
}

export function deactivate(): Promise<void> {
  return pending.then(stop);
}

function restart(): void {
  pending = pending.then(stop).then(start).catch(report);
}

async function start(): Promise<void> {
  // Without trust, `restrictedConfigurations` hides the workspace's value of this setting.
  const setting = workspace.getConfiguration("taskdrift").get("path", "");
  const trustedFolders = workspace.isTrusted ? (workspace.workspaceFolders ?? []) : [];
  const command = await findBinary(
    setting,
    trustedFolders.map((folder) => folder.uri.fsPath),
  );
  log.info(`Starting ${command} server`);
  client = new LanguageClient(
    "taskdrift",
    { command, args: ["server"] },
    {
      documentSelector: ["markdown", "json", "yaml"].map((language) => ({ scheme: "file", language })),
      outputChannel: log,
    },
  );
  // The client shows its own failures to the user.
  await client.start().catch(logError);
}

async function stop(): Promise<void> {
  const old = client;
  client = undefined;
  if (old?.needsStop()) await old.dispose().catch(logError);
}

function logError(error: unknown): void {
  log.error(String(error));
}

function report(error: unknown): void {
  logError(error);
  const message = error instanceof Error ? error.message : String(error);
  void window.showWarningMessage(message, "Try Again", "Open Settings").then((choice) => {
    if (choice === "Try Again") restart();
    if (choice === "Open Settings") void commands.executeCommand("workbench.action.openSettings", "taskdrift.path");
  });
}
