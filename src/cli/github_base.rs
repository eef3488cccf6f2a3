//! `taskdrift github-base`, for the Action's script: a container may have no other reader of JSON.

use std::path::Path;

use super::{Console, Exit};
use crate::diagnostic::Error;
use crate::formats::github_event::GithubEvent;

/// Prints the event's base if it has one, and after it a pull request's head.
pub fn run(file: &Path, console: &Console) -> Result<Exit, Error> {
    let bytes = std::fs::read(file).map_err(|error| Error::of_file("read", file, &error))?;
    let event: GithubEvent = serde_json::from_slice(&bytes)
        .map_err(|error| Error::new(format!("the event cannot be read: {error}")))?;
    let commits = event.base_and_head();
    console.print(&format!(
        "{}\n",
        commits.map(Option::unwrap_or_default).join(" ")
    ));
    Ok(Exit::Fine)
}
