// Writes two npm tarballs: the launcher, and the package that holds one platform's binary.
// Their manifests are made here from Cargo.toml, so that the version is kept in one place.

import { execSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {{ target: string, os: string, cpu: string }} Platform */

/** @param {string} path */
const source = (path) => fileURLToPath(new URL(path, import.meta.url));

/** @param {Platform} platform */
const packageName = ({ os, cpu }) => `@taskdrift/${os}-${cpu}`;

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(message);
  process.exit(2);
}

function readPlatforms() {
  /** @type {unknown} */
  const platforms = JSON.parse(readFileSync(source("platforms.json"), "utf8"));
  return /** @type {Platform[]} */ (platforms);
}

/** @param {string} key Of a string in Cargo.toml's `[package]`. */
function fromCargo(key) {
  const tables = readFileSync(source("../Cargo.toml"), "utf8").split(/^(?=\[)/m);
  const table = tables.find((text) => text.startsWith("[package]")) ?? "";
  return new RegExp(`^${key} = "(.*)"$`, "m").exec(table)?.[1];
}

/**
 * @param {string} out
 * @param {object} manifest
 * @param {Record<string, string>} programs The path of each, by its name in the package.
 */
function pack(out, manifest, programs) {
  const folder = mkdtempSync(join(tmpdir(), "taskdrift-npm-"));
  try {
    writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
    copyFileSync(source("../LICENSE"), join(folder, "LICENSE"));
    copyFileSync(source("README.md"), join(folder, "README.md"));
    for (const [name, path] of Object.entries(programs)) {
      copyFileSync(path, join(folder, name));
      chmodSync(join(folder, name), 0o755);
    }
    // Through a shell, since npm is a batch file on Windows.
    const tarball = execSync("npm pack --offline --loglevel error", { cwd: folder, encoding: "utf8" }).trim();
    mkdirSync(out, { recursive: true });
    copyFileSync(join(folder, tarball), join(out, tarball));
    console.log(join(out, tarball));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const [binary, out, target] = process.argv.slice(2);
if (binary === undefined || out === undefined) fail("Usage: node npm/pack.mjs BINARY FOLDER [TARGET]");

const platforms = readPlatforms();
const platform =
  platforms.find((each) =>
    target === undefined ? each.os === process.platform && each.cpu === process.arch : each.target === target,
  ) ?? fail(`npm/platforms.json does not list ${target ?? "this machine's platform"}.`);

const version = fromCargo("version") ?? fail("Cargo.toml gives no version.");
const shared = { version, license: fromCargo("license"), repository: fromCargo("repository") };

pack(
  out,
  {
    name: packageName(platform),
    ...shared,
    description: `The taskdrift binary for ${platform.os} on ${platform.cpu}`,
    // No `libc`: the Linux binaries of a release are static.
    os: [platform.os],
    cpu: [platform.cpu],
    // Yarn would otherwise keep the package in a zip file, from which nothing can be run.
    preferUnplugged: true,
    publishConfig: { access: "public" },
  },
  { [platform.os === "win32" ? "taskdrift.exe" : "taskdrift"]: binary },
);
pack(
  out,
  {
    name: "taskdrift",
    ...shared,
    description: fromCargo("description"),
    bin: { taskdrift: "launcher.cjs" },
    engines: { node: ">=18" },
    optionalDependencies: Object.fromEntries(platforms.map((each) => [packageName(each), version])),
  },
  { "launcher.cjs": source("launcher.cjs") },
);
