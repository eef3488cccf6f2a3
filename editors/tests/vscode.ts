// Usage: npm test -- BINARY VSIX CODE_SERVER_PREFIX CHROMIUM SCRATCH
// Drives the packaged extension in code-server. SCREENSHOT=FILE saves the manual's picture.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { createWriteStream, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Page } from "playwright-core";

const TIMEOUT = 60_000;
const binary = argument(0);
const vsix = argument(1);
const prefix = argument(2);
const browserPath = argument(3);
const scratch = argument(4);

const repository = join(scratch, "tide chart");
// All of the editor's PATH, so that an installed taskdrift cannot be found by accident.
const programs = join(scratch, "bin");
const starts = join(scratch, "starts");

function argument(index: number): string {
  const value = process.argv[index + 2];
  assert(value && existsSync(value), `argument ${String(index + 1)} is missing, or no such file: ${String(value)}`);
  return value;
}

function write(path: string, text: string, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode });
}

function git(...words: string[]): string {
  return execFileSync("git", words, { cwd: repository, encoding: "utf8" });
}

/** Writes a stand-in for the binary that records how it was found. */
function wrapper(source: string, path = join(scratch, source)): string {
  write(path, `#!/bin/sh\necho ${source} >>"$STARTS"\nexec "$BINARY" "$@"\n`, 0o755);
  return path;
}

/** Only the latest start counts: trust can reach the extension before the settings that it unlocks. */
async function expectStartFrom(source: string): Promise<void> {
  const latest = () => readFileSync(starts, "utf8").trim().split("\n").at(-1);
  const deadline = Date.now() + TIMEOUT;
  while (latest() !== source && Date.now() < deadline) await sleep(50);
  assert.equal(latest(), source);
}

function prepare(): void {
  execFileSync(join(__dirname, "../make-repository"), [binary, repository]);
  write(starts, "");
  git("config", "taskdrift.binary", wrapper("git-config"));
  write(join(repository, ".vscode/settings.json"), JSON.stringify({ "taskdrift.path": wrapper("setting") }));
  write(join(repository, ".git/info/exclude"), ".vscode\n");
  mkdirSync(programs);
  symlinkSync(execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim(), join(programs, "git"));
  write(
    join(scratch, "data/User/settings.json"),
    JSON.stringify({
      // Any write to the disk must be the server's.
      "files.autoSave": "off",
      "files.refactoring.autoSave": false,
      "security.workspace.trust.startupPrompt": "never",
      "chat.disableAIFeatures": true,
      "editor.minimap.enabled": false,
      "git.enabled": false,
      "json.schemaDownload.enable": false,
      "workbench.secondarySideBar.defaultVisibility": "hidden",
      "workbench.startupEditor": "none",
    }),
  );
}

/** Installs the extension, starts code-server and gives its host and port. */
async function startEditor(): Promise<string> {
  const node = join(prefix, "bin/node");
  const config = join(scratch, "code-server.yaml");
  write(config, "auth: none\nbind-addr: 127.0.0.1:0\n");
  const common = [
    join(prefix, "share/code-server/out/node/entry.js"),
    `--config=${config}`,
    `--user-data-dir=${join(scratch, "data")}`,
    `--extensions-dir=${join(scratch, "extensions")}`,
  ];
  // Without an empty gallery, code-server asks one on the internet.
  const env = { HOME: scratch, PATH: programs, EXTENSIONS_GALLERY: "{}", BINARY: binary, STARTS: starts };
  execFileSync(node, [...common, "--install-extension", vsix], { env, timeout: TIMEOUT });

  // VSCODE_CLI keeps the PATH from being replaced by a login shell's.
  const server = spawn(node, [...common, "--disable-telemetry", "--disable-update-check", "--disable-proxy"], {
    env: { ...env, VSCODE_CLI: "1" },
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  server.stderr.pipe(createWriteStream(join(scratch, "code-server.log")));
  process.on("exit", () => {
    if (server.pid === undefined) return;
    try {
      process.kill(-server.pid, "SIGKILL");
    } catch {
      // The group has already ended.
    }
  });
  for await (const line of createInterface({ input: server.stdout, signal: AbortSignal.timeout(TIMEOUT) })) {
    const host = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(line)?.[1];
    if (host) {
      server.stdout.resume();
      return host;
    }
  }
  throw new Error("code-server did not start");
}

async function runCommand(page: Page, title: string): Promise<void> {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(`>${title}`);
  await page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first().click();
}

async function untrustedWorkspaceNamesNoBinary(page: Page): Promise<void> {
  await page.locator(".notification-toast", { hasText: "cargo install" }).waitFor();
  assert.equal(readFileSync(starts, "utf8"), "", "a binary ran without trust");
  await runCommand(page, "Notifications: Clear All Notifications");

  await page.locator(".statusbar-item", { hasText: "Restricted Mode" }).click();
  await page.getByRole("button", { name: /^Trust\b/ }).first().click();
  await expectStartFrom("setting");
  await page.locator(".monaco-modal-editor-block .action-label.codicon-close:visible").first().click();
}

async function quickFixMendsTheOtherFile(page: Page): Promise<void> {
  await page.locator(".tab", { hasText: "tasks.md" }).click();
  await page.locator(".view-line", { hasText: "Read" }).click();
  for (const key of ["Home", "ArrowRight", "ArrowRight", "ArrowRight", "Delete", "x"]) await page.keyboard.press(key);
  await page.locator(".squiggly-error").first().waitFor();

  await page.keyboard.press("Control+Shift+M");
  const problems = page.locator(".markers-panel");
  const problem = problems.locator(".monaco-list-row", { hasText: "drift-status" });
  await problem.first().waitFor();

  // The cursor is still in the box.
  await page.locator(".tab", { hasText: "tasks.md" }).click();
  await page.keyboard.press("Control+.");
  const fix = page.locator(".action-widget .monaco-list-row.action").first();
  assert.doesNotMatch(await fix.innerText(), /^Ignore/);
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
  await page.keyboard.press("Enter");

  await problems.getByText("No problems have been detected").first().waitFor();
  await page.locator(".squiggly-error").first().waitFor({ state: "detached" });
  await page.locator(".tab.dirty", { hasText: "tasks.md" }).waitFor();
  await page.locator(".tab.dirty", { hasText: "tasks.json" }).click();
  await page.locator(".view-line", { hasText: /"status":\s"pass"/ }).waitFor();
  assert.equal(git("status", "--porcelain"), "", "files were written");
}

async function binaryIsFoundInOrder(page: Page): Promise<void> {
  write(join(repository, ".vscode/settings.json"), "{}");
  await expectStartFrom("git-config");
  wrapper("path", join(programs, "taskdrift"));
  await runCommand(page, "taskdrift: Restart Server");
  await expectStartFrom("path");
}

async function main(): Promise<void> {
  prepare();
  const host = await startEditor();
  // Playwright talks to the browser over a pipe, and kills its process group on exit.
  const browser = await chromium.launch({
    executablePath: browserPath,
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  const page = await browser.newPage({ viewport: { width: 1000, height: 660 } });
  page.setDefaultTimeout(TIMEOUT);
  const file = `vscode-remote://${host}${encodeURI(repository)}/specs/a/tasks.md`;
  const payload = JSON.stringify([["openFile", file]]);
  try {
    await page.goto(`http://${host}/?folder=${encodeURIComponent(repository)}&payload=${encodeURIComponent(payload)}`);
    for (const test of [untrustedWorkspaceNamesNoBinary, quickFixMendsTheOtherFile, binaryIsFoundInOrder]) {
      await test(page);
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
