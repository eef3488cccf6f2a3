// The status item, which says that checking is on, or why it is off.
import { Disposable, languages, StatusBarAlignment, ThemeColor, window, workspace } from "vscode";
import { type LanguageClient, RequestType, State } from "vscode-languageclient/node";
import { logError } from "./log";

interface Status {
  specs: number;
  trouble: string | null;
  excluded: boolean;
}

const STATUS = new RequestType<{ uri?: string }, Status, void>("taskdrift/status");
const DEBOUNCE_MS = 200;
const LONGEST_REASON = 40;

const item = window.createStatusBarItem("status", StatusBarAlignment.Left);
item.name = "taskdrift";
item.command = "taskdrift.showLog";

export function showOff(reason: string, details = reason): void {
  const brief = reason.length > LONGEST_REASON ? `${reason.slice(0, LONGEST_REASON)}…` : reason;
  show(`$(warning) taskdrift is off: ${brief}`, details, new ThemeColor("statusBarItem.warningBackground"));
}

export function hideStatus(): void {
  item.hide();
}

/** Keeps the item up to date with `client`, until the result is disposed. */
export function followStatus(client: LanguageClient): Disposable {
  let timer: NodeJS.Timeout | undefined;
  // An answer can take as long as a check of the project, by when it may be about the wrong file.
  let question = 0;
  const forget = () => {
    clearTimeout(timer);
    question++;
  };
  const ask = async () => {
    if (!client.isRunning()) return;
    const asked = ++question;
    const file = window.activeTextEditor?.document.uri;
    const status = await client.sendRequest(STATUS, file?.scheme === "file" ? { uri: file.toString() } : {});
    if (asked === question) showAnswer(status);
  };
  const askSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(() => void ask().catch(logError), DEBOUNCE_MS);
  };
  return Disposable.from(
    new Disposable(forget),
    window.onDidChangeActiveTextEditor(askSoon),
    workspace.onDidSaveTextDocument(askSoon),
    languages.onDidChangeDiagnostics(askSoon),
    client.onNotification("taskdrift/surveyed", askSoon),
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) askSoon();
      else if (newState !== State.Starting) {
        forget();
        showOff("the server has stopped", "Click to see the log. The command Restart Server starts it again.");
      }
    }),
  );
}

function showAnswer({ specs, trouble, excluded }: Status): void {
  if (trouble !== null) showOff(trouble.replace(/\s+/g, " "), trouble);
  else if (excluded) show("$(circle-slash) taskdrift is off: excluded file", "The configuration excludes this file.");
  else if (specs === 0) hideStatus();
  else show("$(checklist) taskdrift is on", `Checking ${String(specs)} ${specs === 1 ? "spec" : "specs"}.`);
}

function show(text: string, tooltip: string, background?: ThemeColor): void {
  item.text = text;
  item.tooltip = tooltip;
  item.backgroundColor = background;
  item.show();
}
