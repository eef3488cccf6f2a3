//! The `pre-commit` and `pre-merge-commit` hooks.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Log, write};
use crate::diagnostic::Error;
use crate::snapshot::run_git;

const SCRIPT: &str = include_str!("../../hooks/pre-commit");
/// A clean merge runs only the second.
const NAMES: [&str; 2] = ["pre-commit", "pre-merge-commit"];
const COMMAND: &str = "taskdrift check --staged";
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

fn find(root: &Path) -> Result<[Hook; 2], Error> {
    let folder = run_git(root, &["rev-parse", "--git-path", "hooks"])?.unwrap_or_default();
    Ok(NAMES.map(|name| {
        let shown = format!("{}/{name}", folder.trim_end_matches('/'));
        let path = root.join(&shown);
        let bytes = path
            .is_file()
            .then(|| fs::read(&path).ok())
            .flatten()
            .unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
        let runs_us = |line: &str| {
            !line.trim_start().starts_with('#') && line.replace('"', "").contains(COMMAND)
        };
        let state = match path.symlink_metadata() {
            Err(_) => State::Absent,
            Ok(metadata) if metadata.is_file() && text == SCRIPT => State::Ours,
            Ok(_) if text.lines().any(runs_us) => State::RunsUs,
            Ok(_) => State::Foreign,
        };
        Hook {
            shown,
            path,
            text,
            state,
        }
    }))
}

/// The `core.hooksPath` that is set outside this repository, if any.
fn global_folder(root: &Path) -> Result<Option<String>, Error> {
    let setting =
        run_git(root, &["config", "--show-scope", "--get", "core.hooksPath"])?.unwrap_or_default();
    Ok(setting
        .split_once('\t')
        .filter(|(scope, _)| !matches!(*scope, "local" | "worktree"))
        .map(|(_, folder)| folder.to_owned()))
}

fn manager(root: &Path, hooks: &[Hook]) -> Option<Owner> {
    let has_any = |names: &[&str]| names.iter().any(|name| root.join(name).exists());
    let mentions = |words: &str| {
        hooks
            .iter()
            .any(|hook| hook.state == State::Foreign && hook.text.contains(words))
    };
    if hooks[0].shown.contains(".husky") || has_any(&[".husky"]) || mentions("husky") {
        Some(Owner::Husky)
    } else if has_any(&[
        "lefthook.yml",
        "lefthook.yaml",
        ".lefthook.yml",
        ".lefthook.yaml",
        "lefthook.toml",
    ]) || mentions("lefthook")
    {
        Some(Owner::Lefthook)
    } else {
        (has_any(&[".pre-commit-config.yaml", "prek.toml"])
            || mentions("pre-commit.com")
            || mentions("prek"))
        .then_some(Owner::PreCommit)
    }
}

pub fn install(root: &Path, log: &mut Log) -> Result<(), Error> {
    let hooks = find(root)?;
    if hooks
        .iter()
        .any(|hook| matches!(hook.state, State::Absent | State::Foreign))
    {
        let foreign: Vec<String> = hooks
            .iter()
            .filter(|hook| hook.state == State::Foreign)
            .map(|hook| hook.shown.clone())
            .collect();
        let shared = global_folder(root)?.map(Owner::GlobalFolder);
        log.owner = manager(root, &hooks)
            .or(shared)
            .or((!foreign.is_empty()).then_some(Owner::Scripts(foreign)));
    }
    for hook in hooks.into_iter().filter(|_| log.owner.is_none()) {
        let step = match hook.state {
            State::Absent => write(hook.path, None, SCRIPT.into(), true).map(|()| "Wrote")?,
            _ if !is_executable(&hook.path) => {
                let error = Error::new(format!(
                    "git does not run {}, which is not executable",
                    hook.shown
                ));
                return Err(error.help(format!(
                    "run `chmod +x {}`",
                    crate::source::text::shell_word(&hook.shown)
                )));
            }
            State::Ours => "Already installed:",
            State::RunsUs | State::Foreign => "Already runs taskdrift:",
        };
        log.steps.push(format!("{step} {}", hook.shown));
    }
    Ok(())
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
    path.metadata()
        .is_ok_and(|metadata| std::os::unix::fs::MetadataExt::mode(&metadata) & 0o100 != 0)
}

#[cfg(not(unix))]
fn is_executable(_: &Path) -> bool {
    true
}
