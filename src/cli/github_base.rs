//! `taskdrift github-base`, for the Action's script: a container may have no other reader of JSON.

use std::path::Path;

use serde::Deserialize;

use super::{Console, Exit};
use crate::diagnostic::Error;

#[derive(Deserialize)]
struct Event {
    pull_request: Option<PullRequest>,
    merge_group: Option<MergeGroup>,
    before: Option<String>,
}

#[derive(Deserialize)]
struct PullRequest {
    base: Commit,
    head: Option<Commit>,
}

#[derive(Deserialize)]
struct Commit {
    sha: String,
}

#[derive(Deserialize)]
struct MergeGroup {
    base_sha: String,
}

/// Prints the event's base if it has one, and after it a pull request's head.
pub fn run(file: &Path, console: &Console) -> Result<Exit, Error> {
    let bytes = std::fs::read(file).map_err(|error| Error::of_file("read", file, &error))?;
    let event: Event = serde_json::from_slice(&bytes)
        .map_err(|error| Error::new(format!("the event cannot be read: {error}")))?;
    let commits = match (event.pull_request, event.merge_group) {
        (Some(PullRequest { base, head }), _) => [Some(base.sha), head.map(|head| head.sha)],
        (None, Some(group)) => [Some(group.base_sha), None],
        (None, None) => [event.before, None],
    };
    console.print(&format!(
        "{}\n",
        commits.map(Option::unwrap_or_default).join(" ")
    ));
    Ok(Exit::Fine)
}
