//! `taskdrift diff`

use std::path::PathBuf;

use super::invocation::since_time;
use super::{Exit, Invocation};
use crate::commands::Selection;
use crate::diagnostic::Error;
use crate::report::diff;

#[derive(clap::Args)]
pub struct Arguments {
    /// Trees, spec folders or task files [default: the whole repository]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Show what the next commit does
    #[arg(long, conflicts_with_all = ["since", "rev"])]
    staged: bool,
    /// Show what was done since the merge base with this revision, or since a date [default: HEAD]
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Read this commit instead of the work tree. One that HEAD holds goes against its parent
    #[arg(long, value_name = "REV")]
    rev: Option<String>,
    /// Exit 1 if a change deserves a second look
    #[arg(long)]
    strict: bool,
    /// How to print the changes
    #[arg(long, default_value = "human")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Human,
    Json,
    Markdown,
}

pub fn run(arguments: Arguments, invocation: &mut Invocation) -> Result<Exit, Error> {
    let project = invocation.locate_specs(&arguments.paths)?;
    let selection = Selection {
        exact_base: None,
        staged: arguments.staged,
        rev: arguments.rev,
        since_time: since_time(arguments.since.as_deref())?,
        since: arguments.since,
        needs_base: true,
        manual_run: None,
    };
    let specs = invocation.open(&project, &selection)?.diff()?;
    let Invocation { common, console } = invocation;
    console.print(&match arguments.format {
        Format::Human => diff::human(&specs, common.verbose, console.printer()),
        Format::Json => diff::json(&specs, &console.current_folder),
        Format::Markdown => diff::markdown(&specs, &console.current_folder),
    });
    let mut changes = specs.iter().flat_map(|spec| &spec.changes);
    // A list that cannot be compared may hide one.
    let needs_a_look = changes.any(|change| change.second_look)
        || specs
            .iter()
            .any(|spec| spec.error.is_some() && spec.after.is_none() && !spec.is_deleted);
    Ok(Exit::failed_if(arguments.strict && needs_a_look))
}
