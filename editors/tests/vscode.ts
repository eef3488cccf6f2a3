// Usage: npm test -- BINARY VSIX CODE_SERVER_PREFIX CHROMIUM SCRATCH
// Drives the packaged extension in code-server. Each test starts where the last one ended.
// SCREENSHOT=FILE saves the manual's picture.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { binary, browserPath, programs, scratch, startEditor, starts, TIMEOUT, write } from "./code-server";
import { eventually, Workbench } from "./workbench";

const repository = join(scratch, "tide chart");
const LIST = "specs/a/tasks.md";
const JSON_FILE = "specs/a/tasks.json";
const STALE = ".kiro/specs/moon/tasks.md";
// The fix that carries a tick over to the JSON.
const SYNC = /^Bring tasks\.json in line with tasks\.md/;

function git(...words: string[]): string {
  return execFileSync("git", words, { cwd: repository, encoding: "utf8" });
}

function read(path: string): string {
  return readFileSync(join(repository, path), "utf8");
}

/** Changes a file on disk, as an agent would. */
function replace(path: string, old: string, text: string): void {
  assert(read(path).includes(old), `${path} lacks ${old}`);
  write(join(repository, path), read(path).replace(old, text));
}

function savedJson(): { owner?: string; tasks: { status: string }[] } {
  return JSON.parse(read(JSON_FILE)) as ReturnType<typeof savedJson>;
}

function setPath(path: string): void {
  write(join(repository, ".vscode/settings.json"), JSON.stringify({ "taskdrift.path": path }));
}

/** Writes a stand-in for the binary that records how it was found. */
function wrapper(source: string, path = join(scratch, source)): string {
  write(path, `#!/bin/sh\necho ${source} "$1" >>"$STARTS"\nexec "$BINARY" "$@"\n`, 0o755);
  return path;
}

/** Only the latest start counts: trust can reach the extension before the settings that it unlocks. */
async function expectStartFrom(source: string): Promise<void> {
  await eventually(() => {
    // A second event asks for `--version` again, and starts nothing.
    const servers = readFileSync(starts, "utf8").split("\n").filter((line) => line.endsWith(" server"));
    assert.equal(servers.at(-1), `${source} server`);
  });
}

function prepare(): void {
  execFileSync(join(__dirname, "../make-repository"), [binary, repository]);
  write(starts, "");
  write(join(repository, ".git/info/exclude"), ".vscode\nnode_modules\n");
  git("config", "taskdrift.binary", wrapper("git-config"));
  wrapper("npm", join(repository, "node_modules/.bin/taskdrift"));
  wrapper("setting", join(repository, ".vscode/taskdrift"));
  setPath("${workspaceFolder}/.vscode/taskdrift");
}

/** Ticks a task of the pair without saving, and waits for the drift. */
async function tick(editor: Workbench, task: number): Promise<void> {
  await editor.open(LIST, task + 2, 4);
  await editor.press("Delete", "x");
  await editor.problem("drift-status").waitFor();
  await editor.page.locator(".squiggly-error").first().waitFor();
}

async function takeFix(editor: Workbench): Promise<void> {
  await editor.press("Enter");
  await editor.problem("drift-status").waitFor({ state: "detached" });
}

async function workspaceWithNoSpecHearsNothing(editor: Workbench): Promise<void> {
  const folder = join(scratch, "notes");
  write(join(folder, "README.md"), "# Notes\n");
  write(join(folder, ".vscode/tasks.json"), "{}");
  await editor.load(folder, ".vscode/tasks.json");
  await editor.run("taskdrift: Show Log");
  await editor.page.locator(".view-line", { hasText: /has\sno\sspec/ }).first().waitFor();
  assert.equal((await editor.status("taskdrift").count()) + (await editor.toast("taskdrift").count()), 0);

  // A task file in no usual place makes it look for the binary, but may be no spec.
  write(join(folder, "tasks.md"), "- [ ] Buy milk\n");
  await editor.open("tasks.md");
  await editor.page.locator(".view-line", { hasText: /Cannot\sfind/ }).first().waitFor();
  assert.equal((await editor.status("taskdrift").count()) + (await editor.toast("taskdrift").count()), 0);
}

async function untrustedWorkspaceNamesNoBinary(editor: Workbench): Promise<void> {
  // No file is open, so only the specs can start the extension.
  await editor.load(repository);
  await editor.toast("cargo install").waitFor();
  await editor.status("off: no binary").waitFor();
  assert.equal(readFileSync(starts, "utf8"), "", "a binary ran without trust");
  await editor.run("Notifications: Clear All Notifications");

  const { page } = editor;
  await page.locator(".statusbar-item", { hasText: "Restricted Mode" }).click();
  await page.getByRole("button", { name: /^Trust\b/ }).first().click();
  await expectStartFrom("setting");
  await page.locator(".monaco-modal-editor-block .action-label.codicon-close:visible").first().click();
  await editor.status("taskdrift is on").waitFor();
}

async function closedStaleListIsShown(editor: Workbench): Promise<void> {
  await editor.run("View: Toggle Primary Side Bar Visibility");
  await editor.run("View: Toggle Problems");
  await editor.problem(/phases\.py.*unticked-work/).waitFor();
  assert.equal(await editor.page.locator(".tab").count(), 0);
}

async function closedFileFollowsTheDisk(editor: Workbench): Promise<void> {
  replace(LIST, "[ ] 2.", "[x] 2.");
  await editor.problem("drift-status").waitFor();
  replace(LIST, "[x] 2.", "[ ] 2.");
  await editor.problem("drift-status").waitFor({ state: "detached" });
}

async function hoverAndDefinition(editor: Workbench): Promise<void> {
  await editor.open(STALE, 4, 11);
  await editor.hover(/almanac\.py.*added\sin\s[0-9a-f]{7}/);
  if (process.env.SCREENSHOT) await editor.page.screenshot({ path: process.env.SCREENSHOT });
  await editor.press("Escape");

  await editor.open(STALE, 3, 20);
  await editor.hover(/phases\.py\shas\s1\sline/);
  await editor.press("Escape", "F12");
  await editor.expectCursor("src/phases.py", 1);

  // The end of the range `Tasks 1-2`.
  await editor.open(STALE, 6, 25);
  await editor.hover(/Create\ssrc\/almanac\.py/);
  await editor.press("Escape", "F12");
  await editor.expectCursor(STALE, 4);
}

async function findingLeadsToItsRulePage(editor: Workbench): Promise<void> {
  await editor.problem("unticked-work").locator("a", { hasText: "unticked-work" }).click();
  const preview = editor.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await preview.getByRole("heading", { name: "Why it matters" }).waitFor();
  await editor.run("View: Close All Editors");
}

async function taskIsTickedFromItsEvidence(editor: Workbench): Promise<void> {
  await editor.open(STALE, 4, 20);
  await editor.offer(/^Tick this task/);
  await editor.press("Enter");
  await editor.unsaved("tasks.md").waitFor();
  assert.equal(git("status", "--porcelain"), "", "files were written");
  await editor.press("Control+s");
  await eventually(() => {
    assert.match(read(STALE), /\[ \] 1\..*\n- \[x\] 2\..*\n- \[ \] 3\./);
  });
  await editor.problem(/almanac\.py.*unticked-work/).waitFor({ state: "detached" });
}

async function fixOfAFindingThatHasGoneChangesNothing(editor: Workbench): Promise<void> {
  const before = read(JSON_FILE);
  await tick(editor, 1);
  await editor.offer(SYNC);
  replace(JSON_FILE, '"pending"', '"pass"');
  await editor.problem("drift-status").waitFor({ state: "detached" });
  await editor.press("Enter");
  await editor.toast("changed nothing").waitFor();
  assert.equal(await editor.unsaved("tasks.json").count(), 0);

  await editor.run("Notifications: Clear All Notifications");
  write(join(repository, JSON_FILE), before);
  await editor.problem("drift-status").waitFor();
  await editor.run("File: Revert File");
  await editor.problem("drift-status").waitFor({ state: "detached" });
}

async function fixKeepsALaterChangeAndBothFilesAreSaved(editor: Workbench): Promise<void> {
  await tick(editor, 1);
  await editor.offer(SYNC);
  // This moves every line that the fix must edit.
  replace(JSON_FILE, "{\n", '{\n  "owner": "agent",\n');
  await takeFix(editor);
  await editor.unsaved("tasks.json").waitFor();
  assert.equal(savedJson().tasks[0]?.status, "pending", "the JSON was saved before the list");

  await editor.open(LIST);
  await editor.press("Control+s");
  await editor.unsaved("tasks.json").waitFor({ state: "detached" });
  assert.equal(savedJson().owner, "agent");
  assert.equal(savedJson().tasks[0]?.status, "pass");
  assert.match(read(LIST), /\[x\] 1\./);
}

async function otherFileIsSavedAtOnceIfTheListIs(editor: Workbench): Promise<void> {
  await tick(editor, 2);
  await editor.press("Control+s");
  await editor.unsaved("tasks.md").waitFor({ state: "detached" });
  await editor.offer(SYNC);
  await takeFix(editor);
  await eventually(() => {
    assert.equal(savedJson().tasks[1]?.status, "pass");
  });
}

async function otherFileWithEditsOfItsOwnIsNotSaved(editor: Workbench): Promise<void> {
  await editor.open(JSON_FILE, 2, 13);
  await editor.press("x");
  await editor.unsaved("tasks.json").waitFor();
  await tick(editor, 3);
  await editor.offer(SYNC);
  await takeFix(editor);
  await editor.open(LIST);
  await editor.press("Control+s");
  await editor.unsaved("tasks.md").waitFor({ state: "detached" });
  // The extension answers a hover only after it has heard of the save.
  await editor.open(STALE, 6, 25);
  await editor.hover(/Create\ssrc\/almanac\.py/);
  await editor.press("Escape");
  assert.equal(savedJson().owner, "agent");
  assert.equal(await editor.unsaved("tasks.json").count(), 1);
  await editor.run("File: Save All Files");
  await editor.unsaved("tasks.json").waitFor({ state: "detached" });
}

async function fixAllSavesBothFiles(editor: Workbench): Promise<void> {
  await editor.open(LIST, 6);
  await editor.page.keyboard.insertText("- [ ] 4. Frame the chart");
  await editor.problem("drift-").waitFor();
  await editor.run("Fix All");
  await editor.unsaved("tasks.json").waitFor();
  await editor.open(LIST);
  await editor.press("Control+s");
  await eventually(() => {
    assert.equal(savedJson().tasks.length, 4);
  });
}

async function statusSaysWhyCheckingIsOff(editor: Workbench): Promise<void> {
  const configuration = join(repository, "taskdrift.toml");
  write(configuration, "exclude = [");
  await editor.status(/off: .*taskdrift\.toml/).waitFor();
  write(configuration, 'exclude = [".kiro/**"]');
  await editor.open(STALE);
  await editor.status("off: excluded file").waitFor();
  await editor.open(LIST);
  await editor.status("taskdrift is on").waitFor();
  rmSync(configuration);
}

async function binaryIsFoundInOrder(editor: Workbench): Promise<void> {
  setPath(join(programs, "git"));
  await editor.toast("is not taskdrift").waitFor();
  await editor.status("off: no binary").waitFor();
  setPath("");
  await expectStartFrom("npm");
  rmSync(join(repository, "node_modules"), { recursive: true });
  await editor.run("taskdrift: Restart Server");
  await expectStartFrom("git-config");
  wrapper("path", join(programs, "taskdrift"));
  await editor.run("taskdrift: Restart Server");
  await expectStartFrom("path");
}

const TESTS = [
  workspaceWithNoSpecHearsNothing,
  untrustedWorkspaceNamesNoBinary,
  closedStaleListIsShown,
  closedFileFollowsTheDisk,
  hoverAndDefinition,
  findingLeadsToItsRulePage,
  taskIsTickedFromItsEvidence,
  fixOfAFindingThatHasGoneChangesNothing,
  fixKeepsALaterChangeAndBothFilesAreSaved,
  otherFileIsSavedAtOnceIfTheListIs,
  otherFileWithEditsOfItsOwnIsNotSaved,
  fixAllSavesBothFiles,
  statusSaysWhyCheckingIsOff,
  binaryIsFoundInOrder,
];

async function main(): Promise<void> {
  prepare();
  const host = await startEditor();
  // Playwright talks to the browser over a pipe, and kills its process group on exit.
  const browser = await chromium.launch({
    executablePath: browserPath,
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  const page = await browser.newPage({ viewport: { width: 1000, height: 600 } });
  page.setDefaultTimeout(TIMEOUT);
  const editor = new Workbench(page, host);
  try {
    for (const test of TESTS) {
      await test(editor);
      console.log(`VS Code: ${test.name}: ok`);
    }
  } catch (error) {
    await page.screenshot({ path: join(scratch, "failure.png") });
    throw error;
  } finally {
    await browser.close();
  }
}

// A signal would otherwise skip the handlers that stop the process groups.
for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
main().then(
  () => process.exit(0),
  (error: unknown) => {
    console.error(error instanceof Error ? error.stack : error);
    process.exit(1);
  },
);
