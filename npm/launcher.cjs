#!/usr/bin/env node
// Runs the binary from this platform's package, and ends as it ends.
"use strict";

const { spawn } = require("node:child_process");
const { readFileSync } = require("node:fs");
const { constants } = require("node:os");
const path = require("node:path");

/** The exit code with which taskdrift itself says that it could not do its job. */
const TROUBLE = 2;

/** @type {NodeJS.Signals[]} */
const FORWARDED = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"];

const isWindows = process.platform === "win32";

/** @param {string} file */
function readManifest(file) {
  /** @type {unknown} */
  const manifest = JSON.parse(readFileSync(file, "utf8"));
  return /** @type {{ version: string, optionalDependencies?: Record<string, string> }} */ (manifest);
}

/** @param {string} name */
function findManifest(name) {
  try {
    return require.resolve(`${name}/package.json`);
  } catch {
    return undefined;
  }
}

function findBinary() {
  const platform = `${process.platform}-${process.arch}`;
  const name = `@taskdrift/${platform}`;
  const packages = readManifest(path.join(__dirname, "package.json")).optionalDependencies ?? {};
  const wanted = packages[name];
  if (wanted === undefined) {
    const supported = Object.keys(packages).map((other) => other.replace("@taskdrift/", ""));
    throw new Error(
      `the npm package has no binary for ${platform}, only for ${supported.join(", ")}.\n` +
        "Build taskdrift from its source with `cargo install` instead.",
    );
  }
  const manifest = findManifest(name);
  if (manifest === undefined) {
    throw new Error(
      `the optional dependency ${name}, which holds the binary, is not installed.\n` +
        "Run `npm install --include=optional` on this machine. If the lock file lacks the package, or\n" +
        `you installed from a tarball, install version ${wanted} of it too.`,
    );
  }
  const { version } = readManifest(manifest);
  if (version !== wanted) {
    throw new Error(`version ${version} of ${name} is installed, but ${wanted} is needed. Install both at one version.`);
  }
  return path.join(path.dirname(manifest), isWindows ? "taskdrift.exe" : "taskdrift");
}

/** @param {string} message */
function fail(message) {
  console.error(`taskdrift: ${message}`);
  process.exitCode = TROUBLE;
}

/** @param {string} binary */
function run(binary) {
  // Listen first, so that no signal can end this process and leave the child running. On Windows
  // the console tells the child itself, and `kill` could only end it by force.
  for (const signal of FORWARDED) process.on(signal, () => isWindows || child.kill(signal));

  const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
  child.on("error", (error) => {
    fail(`cannot run the binary: ${error.message}`);
  });
  child.on("exit", (code, signal) => {
    process.exitCode = signal === null ? (code ?? TROUBLE) : 128 + constants.signals[signal];
    // A shell stops its script at Ctrl-C only if the command died of the signal. Other signals are
    // not raised again, since Node gives some a meaning of its own.
    if (signal !== null && FORWARDED.includes(signal)) {
      process.removeAllListeners(signal);
      process.kill(process.pid, signal);
    }
  });
}

try {
  run(findBinary());
} catch (error) {
  fail(error instanceof Error ? error.message : String(error));
}
