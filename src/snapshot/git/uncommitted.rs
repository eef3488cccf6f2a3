//! The paths at which a work tree differs from its `HEAD`. This asks `git status`, since `git diff`
//! rewrites the index.

use std::path::Path;
use std::process::Command;

use super::command::{answer, git_in_other_checkout, output};
use crate::diagnostic::Error;

/// `git` gives a command for the work tree at `top`, which is canonical.
pub fn paths(top: &Path, git: &dyn Fn() -> Command) -> Result<Vec<String>, Error> {
    let status = answer(without_filters(git)?.args([
        "status",
        "--porcelain",
        "-z",
        "--no-renames",
        "--untracked-files=all",
        // Git would look into each submodule with that submodule's filters on.
        "--ignore-submodules=dirty",
    ]))?;
    let mut changed: Vec<String> = status
        .split_terminator('\0')
        .filter_map(|line| Some(line.get("XY ".len()..)?.to_owned()))
        .collect();
    for submodule in submodules(top, git)? {
        let folder = top.join(&submodule);
        let inside = paths(&folder, &|| git_in_other_checkout(&folder))?;
        changed.extend(inside.iter().map(|path| format!("{submodule}/{path}")));
    }
    Ok(changed)
}

/// Git passes a file through its filter to see if it has changed, and has no one switch against that.
fn without_filters(git: &dyn Fn() -> Command) -> Result<Command, Error> {
    let list = ["config", "-z", "--name-only", "--get-regexp", r"^filter\."];
    let keys = output(git().args(list))?.unwrap_or_default();
    let mut command = git();
    for key in keys.split_terminator('\0') {
        if key.contains(['=', char::REPLACEMENT_CHARACTER]) {
            return Err(Error::new(format!("git's `{key}` cannot be turned off")));
        }
        command.args(["-c", &format!("{key}=")]);
    }
    Ok(command)
}

/// Those that are checked out, and not behind a link.
fn submodules(top: &Path, git: &dyn Fn() -> Command) -> Result<Vec<String>, Error> {
    if !top.join(".gitmodules").exists() {
        return Ok(Vec::new());
    }
    let is_there = |path: &&str| {
        let dot_git = top.join(path).join(".git");
        dunce::canonicalize(&dot_git).is_ok_and(|real| real == dot_git)
    };
    let index = answer(git().args(["ls-files", "--stage", "-z"]))?;
    let paths = index
        .split('\0')
        .filter_map(|entry| Some(entry.strip_prefix("160000 ")?.split_once('\t')?.1));
    Ok(paths.filter(is_there).map(str::to_owned).collect())
}
