// Usage: node npm/test.mjs BINARY
// Packs BINARY, installs the tarballs offline in an empty project, and uses them as a team with
// neither Rust nor another taskdrift would. It needs Linux, for util-linux's `script`.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const here = dirname(fileURLToPath(import.meta.url));
const binary = resolve(process.argv[2] ?? assert.fail("Usage: node npm/test.mjs BINARY"));
const platformPackage = `@taskdrift/${process.platform}-${process.arch}`;

const scratch = fs.mkdtempSync(join(tmpdir(), "taskdrift-npm-test-"));
process.on("exit", () => {
  fs.rmSync(scratch, { recursive: true });
});

const project = join(scratch, "a project");
const list = join(project, "specs/a/tasks.md");
const launcher = join(project, "node_modules/.bin/taskdrift");
const SOUND = "# Tasks\n\n- [ ] T001 Write the parser\n- [ ] T002 Write the printer\n";
const REPEATED = `${SOUND}- [ ] T002 Write the manual\n`;
const TIMEOUT = 60_000;

// The PATH holds only what is linked into it below.
const env = {
  PATH: join(scratch, "bin"),
  HOME: scratch,
  GIT_CONFIG_NOSYSTEM: "1",
  npm_config_offline: "true",
  npm_config_update_notifier: "false",
};

/**
 * Runs a shell command in the project, and gives its stdout and stderr.
 * @param {string} command
 * @param {{ status?: number, cwd?: string, input?: string }} options
 */
function sh(command, { status = 0, cwd = project, input = "" } = {}) {
  const result = spawnSync("sh", ["-c", command], { cwd, env, input, encoding: "utf8", timeout: TIMEOUT });
  const output = result.stdout + result.stderr;
  assert.equal(result.status, status, `${command}\n${output}`);
  return output;
}

/**
 * @param {string} path
 * @returns {unknown}
 */
const readJson = (path) => JSON.parse(fs.readFileSync(path, "utf8"));

/**
 * Starts a program in the project, for a test that talks to it.
 * @param {string} program
 * @param {string[]} args
 */
function start(program, args) {
  const child = spawn(program, args, { cwd: project, env, timeout: TIMEOUT, killSignal: "SIGKILL" });
  let output = "";
  child.stdout.setEncoding("utf8").on("data", (/** @type {string} */ text) => (output += text));
  // Its stdout closes only when the binary has ended too.
  const ended = once(child, "close");
  /** @param {string} text */
  async function sees(text) {
    while (!output.includes(text)) {
      const more = await Promise.race([once(child.stdout, "data").then(() => true), ended.then(() => false)]);
      assert.ok(more, `It ended without printing ${text}:\n${output}`);
    }
  }
  return { child, ended, sees };
}

async function startServer() {
  const server = start(launcher, ["server"]);
  /** @param {object} message */
  const send = (message) => {
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    server.child.stdin.write(`Content-Length: ${String(body.length)}\r\n\r\n${body}`);
  };
  send({ id: 1, method: "initialize", params: { capabilities: {} } });
  await server.sees('"capabilities"');
  send({ method: "initialized", params: {} });
  return { ...server, send };
}

/**
 * A test that starts from the committed list.
 * @param {string} name
 * @param {() => void | Promise<void>} body
 */
const scenario = (name, body) =>
  test(name, { timeout: TIMEOUT }, () => {
    sh("git reset --quiet --hard");
    return body();
  });

fs.mkdirSync(env.PATH);
fs.symlinkSync(process.execPath, join(env.PATH, "node"));
for (const tool of ["git", "npm", "npx", "script", "sh"]) {
  fs.symlinkSync(execFileSync("sh", ["-c", `command -v ${tool}`], { encoding: "utf8" }).trim(), join(env.PATH, tool));
}
execFileSync(process.execPath, [join(here, "pack.mjs"), binary, join(scratch, "packed")], { env });
fs.mkdirSync(dirname(list), { recursive: true });
fs.writeFileSync(list, SOUND);
fs.writeFileSync(join(project, "package.json"), "{}\n");
fs.writeFileSync(join(project, ".gitignore"), "node_modules\n");
sh("npm install --save-dev --ignore-scripts --no-audit ../packed/*.tgz");
sh("git init --quiet && git config user.name Test && git config user.email test@example.com");
sh("git add . && git commit --quiet --message Start");

await scenario("the platforms are those that a release builds", () => {
  const workflow = fs.readFileSync(join(here, "../.github/workflows/release.yml"), "utf8");
  const built = [...workflow.matchAll(/\{ target: ([\w-]+),/g)].map((match) => match[1]);
  const platforms = /** @type {{ target: string }[]} */ (readJson(join(here, "platforms.json")));
  assert.deepEqual(platforms.map(({ target }) => target).sort(), built.sort());
});

await scenario("both packages have the binary's version, and no script", () => {
  const printed = sh("npx taskdrift --version");
  for (const name of ["taskdrift", platformPackage]) {
    const manifest = /** @type {{ version: string }} */ (readJson(join(project, "node_modules", name, "package.json")));
    assert.equal(printed, `taskdrift ${manifest.version}\n`);
    assert.ok(!("scripts" in manifest));
  }
});

await scenario("check gets its arguments and gives its exit code", () => {
  sh("npx taskdrift check");
  fs.writeFileSync(list, REPEATED);
  assert.match(sh("npx taskdrift check", { status: 1 }), /duplicate-id/);
  assert.match(sh("npx taskdrift check 'no $such; *'", { status: 2 }), /no \$such; \*/);
});

await scenario("the git hook refuses a repeated id", () => {
  sh("npx taskdrift install");
  fs.writeFileSync(list, REPEATED);
  assert.match(sh("git commit --all --message Repeat", { status: 1 }), /duplicate-id/);
  // Without the path that `install` noted, the hook has only node_modules/.bin to go by.
  sh("git config --unset taskdrift.binary");
  assert.match(sh("git commit --all --message Repeat", { status: 1 }), /duplicate-id/);
  fs.writeFileSync(list, `${SOUND}- [ ] T003 Write the tests\n`);
  sh("git commit --all --message Add");
});

await scenario("an agent's hook sends it back, from any folder", () => {
  sh("npx taskdrift install --agent claude");
  const settings = /** @type {{ hooks: { Stop: [{ hooks: [{ command: string }] }] } }} */ (
    readJson(join(project, ".claude/settings.json"))
  );
  const { command } = settings.hooks.Stop[0].hooks[0];
  /** @type {(cwd: string, session: string) => string} */
  const stop = (cwd, session) =>
    sh(command, { cwd, input: JSON.stringify({ hook_event_name: "Stop", session_id: session, cwd }) });
  assert.equal(stop(project, "clean").trim(), "{}");
  fs.writeFileSync(list, REPEATED);
  assert.match(stop(project, "root"), /"decision": ?"block".*duplicate-id/s);
  assert.match(stop(dirname(list), "subfolder"), /"decision": ?"block".*duplicate-id/s);
});

await scenario("the server answers and shuts down", async () => {
  const { send, sees, ended } = await startServer();
  send({ id: 2, method: "shutdown" });
  await sees('"id":2');
  send({ method: "exit" });
  assert.deepEqual(await ended, [0, null]);
});

for (const signal of /** @type {const} */ (["SIGHUP", "SIGINT", "SIGTERM"])) {
  await scenario(`${signal} ends the binary and then the launcher`, async () => {
    const { child, ended } = await startServer();
    const pid = String(child.pid);
    const binaryPid = Number.parseInt(fs.readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8"));
    child.kill(signal);
    assert.deepEqual(await ended, [null, signal]);
    assert.throws(() => process.kill(binaryPid, 0), { code: "ESRCH" });
  });
}

await scenario("tidy asks at a terminal, and Ctrl-C ends it", async () => {
  const stale = join(project, "specs/b/tasks.md");
  const text = "# Tasks\n\n- [ ] T001 Create src/lexer.js\n- [ ] T002 Create src/reader.js\n";
  fs.mkdirSync(dirname(stale));
  fs.writeFileSync(stale, text);
  sh("git add . && git commit --quiet --no-verify --message Plan");
  fs.mkdirSync(join(project, "src"));
  for (const name of ["lexer", "reader"]) fs.writeFileSync(join(project, `src/${name}.js`), `// The ${name}.\n`);
  sh("git add . && git commit --quiet --no-verify --message Build");

  /** @param {string} keys */
  async function tidy(keys) {
    const command = "exec node_modules/.bin/taskdrift tidy specs/b";
    const { child, sees, ended } = start("script", ["--quiet", "--return", "--command", command, "/dev/null"]);
    await sees(",?]");
    child.stdin.write(keys);
    await ended;
    return child.exitCode;
  }
  assert.equal(await tidy("\x03"), 130);
  assert.equal(fs.readFileSync(stale, "utf8"), text);
  assert.equal(await tidy("t\n"), 0);
  assert.equal(fs.readFileSync(stale, "utf8").toLowerCase(), text.replaceAll("[ ]", "[x]").toLowerCase());
});

await scenario("an unsupported platform is named", () => {
  fs.writeFileSync(join(scratch, "s390x.cjs"), 'Object.defineProperty(process, "arch", { value: "s390x" });\n');
  const output = sh("node --require ../s390x.cjs node_modules/.bin/taskdrift check", { status: 2 });
  assert.match(output, /no binary for linux-s390x, only for .*linux-x64/);
});

// Last, since it breaks the installation.
await scenario("a broken, stale or missing platform package is named", () => {
  const folder = join(project, "node_modules", platformPackage);
  const check = () => sh("node_modules/.bin/taskdrift check", { status: 2 });
  fs.chmodSync(join(folder, "taskdrift"), 0o644);
  assert.match(check(), /cannot run the binary: .*EACCES/);
  fs.writeFileSync(join(folder, "package.json"), '{ "version": "0.0.0" }\n');
  assert.match(check(), /version 0\.0\.0 of @taskdrift\/\S+ is installed/);
  fs.rmSync(folder, { recursive: true });
  assert.match(check(), /optional dependency @taskdrift\/\S+, which holds the binary, is not installed/);
});
