import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { findBinary } from "./binary";

const log = window.createOutputChannel("taskdrift", { log: true });
let running: { command: string; client: LanguageClient } | undefined;
// Starts and stops take turns, so that two servers never run at once.
let pending = Promise.resolve();

export function activate(context: ExtensionContext): void {
  context.subscriptions.push(
    commands.registerCommand("taskdrift.restart", restart),
    workspace.onDidGrantWorkspaceTrust(refresh),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("taskdrift.path")) refresh();
    }),
  );
  refresh();
}

export function deactivate(): Promise<void> {
  return pending.then(stop);
}

function restart(): void {
  pending = pending.then(stop);
  refresh();
}

function refresh(): void {
  pending = pending.then(start).catch(stopAndReport);
}

async function start(): Promise<void> {
  // Without trust, `restrictedConfigurations` hides the workspace's value of this setting.
  const setting = workspace.getConfiguration("taskdrift").get("path", "");
  const trustedFolders = workspace.isTrusted ? (workspace.workspaceFolders ?? []) : [];
  const command = await findBinary(
    setting,
    trustedFolders.map((folder) => folder.uri.fsPath),
  );
  // Granting trust can raise both events.
  if (command === running?.command) return;
  await stop();
  log.info(`Starting ${command} server`);
  const client = new LanguageClient(
    "taskdrift",
    { command, args: ["server"] },
    {
      // To VS Code, any file named tasks.json is jsonc.
      documentSelector: ["markdown", "json", "jsonc", "yaml"].map((language) => ({ scheme: "file", language })),
      outputChannel: log,
    },
  );
  running = { command, client };
  // The client shows its own failures to the user.
  await client.start().catch(logError);
}

async function stop(): Promise<void> {
  const client = running?.client;
  running = undefined;
  if (client?.needsStop()) await client.dispose().catch(logError);
}

function logError(error: unknown): void {
  log.error(String(error));
}

async function stopAndReport(error: unknown): Promise<void> {
  await stop();
  logError(error);
  const message = error instanceof Error ? error.message : String(error);
  void window.showWarningMessage(message, "Try Again", "Open Settings").then((choice) => {
    if (choice === "Try Again") restart();
    if (choice === "Open Settings") void commands.executeCommand("workbench.action.openSettings", "taskdrift.path");
  });
}
