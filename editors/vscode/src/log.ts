import { window } from "vscode";

export const log = window.createOutputChannel("taskdrift", { log: true });

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function logError(error: unknown): void {
  log.error(messageOf(error));
}
