// The test's arguments, and a code-server on loopback with the extension installed.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { createWriteStream, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";

export const TIMEOUT = 60_000;
export const binary = argument(0);
const vsix = argument(1);
const prefix = argument(2);
export const browserPath = argument(3);
export const scratch = argument(4);

// All of the editor's PATH, so that an installed taskdrift cannot be found by accident.
export const programs = join(scratch, "bin");
export const starts = join(scratch, "starts");

function argument(index: number): string {
  const value = process.argv[index + 2];
  assert(value && existsSync(value), `argument ${String(index + 1)} is missing, or no such file: ${String(value)}`);
  return value;
}

export function write(path: string, text: string, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode });
}

function prepare(): void {
  mkdirSync(programs);
  symlinkSync(execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim(), join(programs, "git"));
  write(
    join(scratch, "data/User/settings.json"),
    JSON.stringify({
      // Any save must be a test's or the extension's.
      "files.autoSave": "off",
      "files.refactoring.autoSave": false,
      "security.workspace.trust.startupPrompt": "never",
      "chat.disableAIFeatures": true,
      "editor.minimap.enabled": false,
      "workbench.editor.enablePreview": false,
      "editor.hover.above": false,
      "git.enabled": false,
      "telemetry.telemetryLevel": "off",
      "json.schemaDownload.enable": false,
      "workbench.secondarySideBar.defaultVisibility": "hidden",
      "workbench.startupEditor": "none",
    }),
  );
}

/** Installs the extension, starts code-server and gives its host and port. */
export async function startEditor(): Promise<string> {
  prepare();
  const node = join(prefix, "bin/node");
  const config = join(scratch, "code-server.yaml");
  write(config, "auth: none\nbind-addr: 127.0.0.1:0\n");
  const common = [
    join(prefix, "share/code-server/out/node/entry.js"),
    `--config=${config}`,
    `--user-data-dir=${join(scratch, "data")}`,
    `--extensions-dir=${join(scratch, "extensions")}`,
  ];
  // Without these, code-server asks a gallery on the internet, and looks up its telemetry host even when that is off.
  const offline = { EXTENSIONS_GALLERY: "{}", CS_TELEMETRY_URL: "about:blank" };
  const env = { HOME: scratch, PATH: programs, ...offline, BINARY: binary, STARTS: starts };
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
