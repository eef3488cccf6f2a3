// A fix often edits the other file of a pair. Left unsaved, that would fail `check` while the editor shows no problem.
import { type Command, commands, Disposable, type TextDocument, workspace, type WorkspaceEdit } from "vscode";

const AFTER_FIX = "taskdrift.afterFix";

/** By URI, the files that only fixes have edited: whose save each waits for, and its version after the last fix. */
const waiting = new Map<string, { owner: TextDocument; version: number }>();

/** The command to run once `edit` is applied. Call this before then, while the user's own edits can be told apart. */
export function saveWith(owner: TextDocument, edit: WorkspaceEdit): Command {
  const others = edit
    .entries()
    .map(([uri]) => uri.toString())
    .filter((uri) => uri !== owner.uri.toString() && !hasEditsOfItsOwn(uri));
  return { title: "Save the other files", command: AFTER_FIX, arguments: [owner, others] };
}

export function saveFixedFiles(): Disposable {
  return Disposable.from(
    commands.registerCommand(AFTER_FIX, afterFix),
    workspace.onDidSaveTextDocument(saveOthers),
    workspace.onDidCloseTextDocument((closed) => {
      waiting.delete(closed.uri.toString());
    }),
  );
}

async function afterFix(owner: TextDocument, others: string[]): Promise<void> {
  for (const uri of others) {
    const document = openDocument(uri);
    if (document) waiting.set(uri, { owner, version: document.version });
  }
  if (!owner.isDirty) await saveOthers(owner);
}

async function saveOthers(saved: TextDocument): Promise<void> {
  for (const [uri, { owner }] of waiting) {
    if (owner !== saved) continue;
    const mayBeSaved = !hasEditsOfItsOwn(uri);
    waiting.delete(uri);
    if (mayBeSaved) await openDocument(uri)?.save();
  }
}

function hasEditsOfItsOwn(uri: string): boolean {
  const document = openDocument(uri);
  return document !== undefined && document.isDirty && document.version !== waiting.get(uri)?.version;
}

function openDocument(uri: string): TextDocument | undefined {
  return workspace.textDocuments.find((document) => document.uri.toString() === uri);
}
