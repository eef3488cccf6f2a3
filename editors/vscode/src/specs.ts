// Guesses from file names whether there is anything to check. The server has the last word, but it may be missing.
import { type FileSystemWatcher, languages, type TextDocument, workspace } from "vscode";
import manifest from "../package.json";

// The places that activate the extension. None may have braces, since a search cannot nest them.
const PLACES = manifest.activationEvents.flatMap((event) => /^workspaceContains:(.*)/.exec(event)?.[1] ?? []);
const USUAL_PLACES = `{${PLACES.join(",")}}`;
const TASK_FILES = "**/{tasks.md,tasks.json,task.json,task-*.json,*-task.json}";
const NOT_OURS = "**/{node_modules,.vscode,.zed}/**";

export async function hasSpec(): Promise<boolean> {
  return (await workspace.findFiles(USUAL_PLACES, NOT_OURS, 1)).length > 0;
}

export function isTaskFile(document: TextDocument): boolean {
  const matches = (pattern: string) => languages.match({ scheme: "file", pattern }, document) > 0;
  return (matches(USUAL_PLACES) || matches(TASK_FILES)) && !matches(NOT_OURS);
}

export function watchForNewSpecs(): FileSystemWatcher {
  return workspace.createFileSystemWatcher(USUAL_PLACES, false, true, true);
}
