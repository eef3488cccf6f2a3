// Starts and stops the server.
import { commands, type Disposable, type ExtensionContext, window, workspace } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { findBinary } from "./binary";
import { createClient } from "./client";
import { log, logError, messageOf } from "./log";
import { providePages } from "./pages";
import { saveFixedFiles } from "./saving";
import { hasSpec, isTaskFile, watchForNewSpecs } from "./specs";
import { followStatus, hideStatus, showOff } from "./status";

let running: { command: string; client: LanguageClient; status: Disposable } | undefined;
// Starts and stops take turns, so that two servers never run at once.
let pending = Promise.resolve();
// Whether there is a spec, or the user asked for the server. Until then, a missing binary is no news.
let isExpected = false;

export function activate(context: ExtensionContext): void {
  const newSpecs = watchForNewSpecs();
  context.subscriptions.push(
    newSpecs,
    newSpecs.onDidCreate(wake),
    workspace.onDidOpenTextDocument((document) => {
      if (isTaskFile(document)) wake();
    }),
    commands.registerCommand("taskdrift.restart", restart),
    commands.registerCommand("taskdrift.showLog", () => {
      log.show();
    }),
    workspace.onDidGrantWorkspaceTrust(refresh),
    workspace.onDidChangeWorkspaceFolders(refresh),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("taskdrift.path")) refresh();
    }),
    providePages(() => pending.then(() => running?.client)),
    saveFixedFiles(),
  );
  refresh();
}

export function deactivate(): Promise<void> {
  return pending.then(stop);
}

/** Starts the server for a first spec, but does not repeat a warning for each later one. */
function wake(): void {
  pending = pending.then(() => (running || isExpected ? undefined : start())).catch(stopAndReport);
}

function restart(): void {
  isExpected = true;
  pending = pending.then(stop);
  refresh();
}

function refresh(): void {
  pending = pending.then(start).catch(stopAndReport);
}

async function start(): Promise<void> {
  if (await hasSpec()) isExpected = true;
  if (!isExpected && !running && !workspace.textDocuments.some(isTaskFile)) {
    log.info("Not starting, since this workspace has no spec");
    return;
  }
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
  const client = createClient(command);
  running = { command, client, status: followStatus(client) };
  // The client shows its own failures to the user.
  await client.start().catch(logError);
}

async function stop(): Promise<void> {
  const stopping = running;
  running = undefined;
  stopping?.status.dispose();
  hideStatus();
  if (stopping?.client.needsStop()) await stopping.client.dispose().catch(logError);
}

async function stopAndReport(error: unknown): Promise<void> {
  await stop();
  logError(error);
  if (!isExpected) return;
  showOff("no binary", messageOf(error));
  void window.showWarningMessage(messageOf(error), "Try Again", "Open Settings").then((choice) => {
    if (choice === "Try Again") restart();
    if (choice === "Open Settings") void commands.executeCommand("workbench.action.openSettings", "taskdrift.path");
  });
}
