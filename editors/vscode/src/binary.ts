import { execFile } from "node:child_process";
import { access, constants, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { promisify } from "node:util";

const INSTALL = "To install it, run `cargo install --locked --path .` in a clone of taskdrift.";
const run = promisify(execFile);

/**
 * The binary to run. Rejects with a message for the user if there is none.
 * Only `trustedFolders` may supply one: by a relative setting, their npm packages or their git configuration.
 */
export async function findBinary(setting: string, trustedFolders: string[]): Promise<string> {
  const found = setting ? await fromSetting(setting, trustedFolders) : await search(trustedFolders);
  await checkVersion(found);
  return found;
}

async function fromSetting(setting: string, folders: string[]): Promise<string> {
  // VS Code expands no variable in a setting. A relative path already starts at a workspace folder.
  const path = setting.replace(/^~(?=[/\\])/, homedir).replace(/^\$\{workspaceFolder\}/, ".");
  const named = await firstProgram(isAbsolute(path) ? [path] : folders.map((folder) => resolve(folder, path)));
  // A bare name is a command. Any other mistake is shown, not covered by some other binary.
  const found = named ?? (/[/\\]/.test(path) ? undefined : await onPath(path));
  if (found) return found;
  throw new Error(`The setting taskdrift.path is "${setting}", which is not a program. ${INSTALL}`);
}

async function search(folders: string[]): Promise<string> {
  // The version that a project pins comes first.
  const pinned = await firstProgram(folders.map((folder) => join(folder, "node_modules/.bin/taskdrift")));
  const found = pinned ?? (await onPath("taskdrift")) ?? (await inGitConfig(folders));
  if (found) return found;
  throw new Error(`Cannot find the taskdrift binary. ${INSTALL} If you have it, set taskdrift.path.`);
}

/** Started as a server, another program would only crash or hang. */
async function checkVersion(program: string): Promise<void> {
  const advice = "Set taskdrift.path to the taskdrift binary.";
  const running = run(program, ["--version"], { timeout: 30_000 });
  running.child.stdin?.end();
  const { stdout } = await running.catch((error: unknown) => {
    throw new Error(`${program} is not taskdrift, or cannot run. ${advice} ${String(error)}`);
  });
  if (/^taskdrift \d/.test(stdout)) return;
  throw new Error(`${program} is not taskdrift: its --version says "${stdout.trim().slice(0, 60)}". ${advice}`);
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
      const { stdout } = await run(git, ["config", "--get", "taskdrift.binary"], { cwd, timeout: 5000 });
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
