//! The `pre-commit` and `pre-merge-commit` hooks.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Log, write};
use crate::diagnostic::Error;
use crate::snapshot::run_git;
use crate::source::text::shell_word;

const SCRIPT: &str = include_str!("../../hooks/pre-commit");
/// All that the script of an earlier release lacks.
const FROM_NPM: &str = " node_modules/.bin/taskdrift";
/// A clean merge runs only the second.
const NAMES: [&str; 2] = ["pre-commit", "pre-merge-commit"];
const COMMAND: &str = "taskdrift check --staged";
const LEFTHOOK_FILES: [&str; 5] = [
    "lefthook.yml",
    "lefthook.yaml",
    ".lefthook.yml",
    ".lefthook.yaml",
    "lefthook.toml",
];
const PRE_COMMIT_FILES: [&str; 2] = [".pre-commit-config.yaml", "prek.toml"];
const PRE_COMMIT_ENTRY: &str = "\
- repo: local
  hooks:
    - id: taskdrift
      name: taskdrift
      entry: taskdrift check --staged --all
      language: system
      always_run: true
      pass_filenames: false
      stages: [pre-commit, pre-merge-commit]";

pub enum Owner {
    Husky,
    Lefthook,
    PreCommit,
    /// A `core.hooksPath` that other repositories share.
    GlobalFolder(String),
    /// Hooks that someone else wrote.
    Scripts(Vec<String>),
}

impl Owner {
    pub fn is_manager(&self) -> bool {
        matches!(self, Self::Husky | Self::Lefthook | Self::PreCommit)
    }

    /// Why nothing was written, and the lines to add by hand.
    pub fn instructions(&self) -> (String, String) {
        let both = NAMES.join(" and ");
        let (cause, place) = match self {
            Self::Husky => ("husky manages the hooks here", format!("{both} in .husky/")),
            Self::Lefthook => ("lefthook manages the hooks here", "lefthook.yml".to_owned()),
            Self::PreCommit => (
                "pre-commit manages the hooks here",
                "`repos:` in .pre-commit-config.yaml".to_owned(),
            ),
            Self::GlobalFolder(folder) => (
                "core.hooksPath is set for all your repositories",
                format!("{both} in {folder}"),
            ),
            Self::Scripts(paths) => (
                "a hook that is not taskdrift's is in the way",
                paths.join(" and "),
            ),
        };
        let lines = match self {
            Self::Lefthook => NAMES
                .map(|name| format!("{name}:\n  commands:\n    taskdrift:\n      run: {COMMAND}"))
                .join("\n"),
            Self::PreCommit => PRE_COMMIT_ENTRY.to_owned(),
            _ => format!("{COMMAND} || exit 1"),
        };
        (format!("{cause}; add this to {place}"), lines)
    }
}

#[derive(PartialEq)]
enum State {
    Absent,
    Ours,
    /// Someone else's, which already runs the check.
    RunsUs,
    Foreign,
}

struct Hook {
    /// As git names it, from the root.
    shown: String,
    path: PathBuf,
    text: String,
    state: State,
}

impl Hook {
    fn read(root: &Path, shown: String) -> Self {
        let path = root.join(&shown);
        // Opening a pipe would block.
        let bytes = if path.is_file() {
            fs::read(&path).unwrap_or_default()
        } else {
            Vec::new()
        };
        let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
        let state = match path.symlink_metadata() {
            Err(_) => State::Absent,
            Ok(metadata)
                if metadata.is_file()
                    && (text == SCRIPT || text == SCRIPT.replace(FROM_NPM, "")) =>
            {
                State::Ours
            }
            Ok(_) if text.lines().any(runs_the_check) => State::RunsUs,
            Ok(_) => State::Foreign,
        };
        Self {
            shown,
            path,
            text,
            state,
        }
    }
}

fn runs_the_check(line: &str) -> bool {
    !line.trim_start().starts_with('#') && line.replace('"', "").contains(COMMAND)
}

fn find(root: &Path) -> Result<[Hook; 2], Error> {
    let folder = run_git(root, &["rev-parse", "--git-path", "hooks"])?.unwrap_or_default();
    let folder = folder.trim_end_matches('/');
    Ok(NAMES.map(|name| Hook::read(root, format!("{folder}/{name}"))))
}

/// The `core.hooksPath` that is set outside this repository, if any.
fn global_folder(root: &Path) -> Result<Option<String>, Error> {
    let setting =
        run_git(root, &["config", "--show-scope", "--get", "core.hooksPath"])?.unwrap_or_default();
    match setting.split_once('\t') {
        None | Some(("local" | "worktree", _)) => Ok(None),
        Some((_, folder)) => Ok(Some(folder.to_owned())),
    }
}

fn manager(root: &Path, hooks: &[Hook]) -> Option<Owner> {
    if hooks[0].shown.contains(".husky") || has_any(root, &[".husky"]) || mention(hooks, "husky") {
        return Some(Owner::Husky);
    }
    if has_any(root, &LEFTHOOK_FILES) || mention(hooks, "lefthook") {
        return Some(Owner::Lefthook);
    }
    if has_any(root, &PRE_COMMIT_FILES)
        || mention(hooks, "pre-commit.com")
        || mention(hooks, "prek")
    {
        return Some(Owner::PreCommit);
    }
    None
}

fn has_any(root: &Path, names: &[&str]) -> bool {
    names.iter().any(|name| root.join(name).exists())
}

/// Whether someone else's hook holds the words.
fn mention(hooks: &[Hook], words: &str) -> bool {
    hooks
        .iter()
        .any(|hook| hook.state == State::Foreign && hook.text.contains(words))
}

/// Who stands in the way of writing the hooks that do not yet run the check.
fn owner(root: &Path, hooks: &[Hook]) -> Result<Option<Owner>, Error> {
    if hooks
        .iter()
        .all(|hook| matches!(hook.state, State::Ours | State::RunsUs))
    {
        return Ok(None);
    }
    let global_folder = global_folder(root)?;
    if let Some(manager) = manager(root, hooks) {
        return Ok(Some(manager));
    }
    if let Some(folder) = global_folder {
        return Ok(Some(Owner::GlobalFolder(folder)));
    }
    let foreign: Vec<String> = hooks
        .iter()
        .filter(|hook| hook.state == State::Foreign)
        .map(|hook| hook.shown.clone())
        .collect();
    Ok((!foreign.is_empty()).then_some(Owner::Scripts(foreign)))
}

pub fn install(root: &Path, log: &mut Log) -> Result<(), Error> {
    let hooks = find(root)?;
    log.owner = owner(root, &hooks)?;
    if log.owner.is_some() {
        return Ok(());
    }
    for hook in hooks {
        let step = match hook.state {
            State::Absent => {
                write(hook.path, None, SCRIPT.into(), true)?;
                "Wrote"
            }
            _ if !is_executable(&hook.path) => return Err(not_executable(&hook.shown)),
            State::Ours => "Already installed:",
            State::RunsUs | State::Foreign => "Already runs taskdrift:",
        };
        log.steps.push(format!("{step} {}", hook.shown));
    }
    Ok(())
}

fn not_executable(path: &str) -> Error {
    Error::new(format!("git does not run {path}, which is not executable"))
        .help(format!("run `chmod +x {}`", shell_word(path)))
}

pub fn uninstall(root: &Path, log: &mut Log) -> Result<(), Error> {
    let is_shared = global_folder(root)?.is_some();
    for hook in find(root)? {
        match hook.state {
            State::Ours if !is_shared => {
                fs::remove_file(&hook.path)
                    .map_err(|error| Error::of_file("remove", &hook.path, &error))?;
                log.steps.push(format!("Removed {}", hook.shown));
            }
            State::Ours | State::RunsUs => log.steps.push(format!(
                "Left {}, which runs taskdrift but is not as `install` wrote it",
                hook.shown
            )),
            State::Absent | State::Foreign => {}
        }
    }
    Ok(())
}

/// Git passes over a hook that is not.
#[cfg(unix)]
fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    path.metadata()
        .is_ok_and(|metadata| metadata.mode() & 0o100 != 0)
}

#[cfg(not(unix))]
fn is_executable(_: &Path) -> bool {
    true
}
