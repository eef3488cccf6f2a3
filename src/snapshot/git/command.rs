//! Starts the git program so that it writes nothing unasked, and runs no command from the configuration.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::diagnostic::Error;
use crate::source::io_reason;
use crate::source::text::fold_whitespace;

/// Git knows the first from 2.44 on.
pub const NO_FETCH: [(&str, &str); 2] = [("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "")];

/// Every git call starts here. Prefer plumbing commands, which ignore most of the user's settings.
pub fn git_in(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(folder)
        .args(["-c", "core.fsmonitor=", "-c", "diff.orderFile=/dev/null"])
        .envs([("GIT_OPTIONAL_LOCKS", "0"), ("LC_ALL", "C")])
        .stdin(Stdio::null());
    git
}

/// Under a git hook, the environment would point git back at this checkout.
pub fn git_in_other_checkout(folder: &Path) -> Command {
    let mut git = git_in(folder);
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        git.env_remove(name);
    }
    git.envs(NO_FETCH);
    git
}

/// Runs git in a folder and returns what it prints, or nothing for exit 1, which is git's "not
/// found".
pub fn run_git(folder: &Path, arguments: &[&str]) -> Result<Option<String>, Error> {
    output(git_in(folder).args(arguments))
}

pub fn output(git: &mut Command) -> Result<Option<String>, Error> {
    let output = git.output().map_err(|error| cannot_run(&error))?;
    match output.status.code() {
        Some(0) => {
            let printed = String::from_utf8_lossy(&output.stdout);
            Ok(Some(printed.trim_end_matches('\n').to_owned()))
        }
        Some(1) => Ok(None),
        // `rev-parse --quiet` fails without a word on a reflog that is too short.
        Some(128) if output.stderr.is_empty() => Ok(None),
        _ => Err(failure(&output.stderr)),
    }
}

/// For a question that has no "not found".
pub fn answer(git: &mut Command) -> Result<String, Error> {
    output(git)?.ok_or_else(|| failure(b""))
}

pub fn failure(stderr: &[u8]) -> Error {
    let complaint = String::from_utf8_lossy(stderr);
    match &*fold_whitespace(complaint.trim_start_matches("fatal: ")) {
        "" => Error::new("git failed"),
        complaint => Error::new(format!("git failed: {complaint}")),
    }
}

pub fn cannot_run(error: &io::Error) -> Error {
    Error::new(format!("cannot run git: {}", io_reason(error)))
        .help("this needs the git program on the PATH")
}
