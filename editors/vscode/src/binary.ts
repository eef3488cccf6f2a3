import { execFile } from "node:child_process";
import { access, constants, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { promisify } from "node:util";

const INSTALL = "To install it, run `cargo install --locked --path .` in a clone of taskdrift.";

/**
 * The binary to run. Rejects with a message for the user if there is none.
 * Only `trustedFolders` may supply one, by a relative setting or by their git configuration.
 */
export async function findBinary(setting: string, trustedFolders: string[]): Promise<string> {
  if (setting) {
    const path = setting.replace(/^~(?=[/\\])/, homedir);
    const named = await firstProgram(isAbsolute(path) ? [path] : trustedFolders.map((folder) => resolve(folder, path)));
    // A bare name is a command. Any other mistake is shown, not covered by some other binary.
    const found = named ?? (/[/\\]/.test(path) ? undefined : await onPath(path));
    if (found) return found;
    throw new Error(`The setting taskdrift.path is "${setting}", which is not a program. ${INSTALL}`);
  }
  const found = (await onPath("taskdrift")) ?? (await inGitConfig(trustedFolders));
  if (found) return found;
  throw new Error(`Cannot find the taskdrift binary. ${INSTALL} If you have it, set taskdrift.path.`);
}

function onPath(name: string): Promise<string | undefined> {
  // A relative entry could lead into the workspace.
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return firstProgram(folders.map((folder) => join(folder, name)));
}

/** `taskdrift install` records its own path there, for programs with a short PATH. */
async function inGitConfig(folders: string[]): Promise<string | undefined> {
  const git = await onPath("git");
  if (!git) return undefined;
  const paths = [];
  for (const cwd of folders) {
    try {
      const { stdout } = await promisify(execFile)(git, ["config", "--get", "taskdrift.binary"], { cwd, timeout: 5000 });
      paths.push(resolve(cwd, stdout.trim()));
    } catch {
      // git fails when the key is not set.
    }
  }
  return firstProgram(paths);
}

async function firstProgram(paths: string[]): Promise<string | undefined> {
  for (const path of paths) {
    const file = process.platform === "win32" && !/\.exe$/i.test(path) ? `${path}.exe` : path;
    try {
      await access(file, constants.X_OK);
      if ((await stat(file)).isFile()) return file;
    } catch {
      // Missing or not executable.
    }
  }
  return undefined;
}
