//! `taskdrift update`

use std::path::PathBuf;

use super::{Exit, Invocation, write_options};
use crate::commands::{Outcome, Project, Selection, TickReview};
use crate::diagnostic::Error;
use crate::edit::update::Request;
use crate::model::Status;
use crate::report::edit;
use crate::source::text::printable;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("change").multiple(true).required(true)))]
pub struct Arguments {
    /// A spec's folder or list, or only its name or number
    spec: PathBuf,
    /// The ids of the tasks, such as 1.2, or their words, or a range such as T001..T056
    #[arg(value_name = "ID", required_unless_present = "looks_done")]
    ids: Vec<String>,
    /// Instead of ids, take the open tasks that have evidence. It goes with `--status pass`
    #[arg(long, requires = "status", conflicts_with_all = ["ids", "notes", "blocker"])]
    looks_done: bool,
    /// Give the tasks up for this reason, by striking them through
    #[arg(long, group = "change", value_name = "REASON", allow_hyphen_values = true, conflicts_with_all = ["status", "notes", "blocker"])]
    withdraw: Option<String>,
    /// The new status
    #[arg(long, group = "change", value_parser = ["pending", "in_progress", "pass", "blocked"])]
    status: Option<String>,
    /// Replace its notes, in a spec that keeps them apart from its list
    #[arg(
        long,
        group = "change",
        value_name = "TEXT",
        allow_hyphen_values = true
    )]
    notes: Option<String>,
    /// Block it for this reason
    #[arg(
        long,
        group = "change",
        value_name = "TEXT",
        allow_hyphen_values = true
    )]
    blocker: Option<String>,
    /// Tick a heading's open checklist with it. Also write even if a file is read-only, a line id may have moved, or the task is taken elsewhere
    #[arg(long)]
    force: bool,
}

pub fn run(arguments: &Arguments, invocation: &mut Invocation) -> Result<Exit, Error> {
    let status = status(arguments)?;
    let mut requests = Vec::new();
    for id in &arguments.ids {
        requests.push(Request {
            id: id.clone(),
            status,
            notes: arguments.notes.clone(),
            blocker: arguments.blocker.clone(),
        });
    }
    let project = invocation.locate(&Project::paths_for_spec(&arguments.spec))?;
    let workspace = invocation.open_work_tree(&project)?;
    let options = write_options(arguments.force)?;
    let id = workspace.one_spec(&arguments.spec)?;
    let outcome = match &arguments.withdraw {
        Some(reason) => workspace.withdraw(&id, &arguments.ids, reason, options),
        None if arguments.looks_done => workspace.tick_likely_done(&id, options),
        None => workspace.update(&id, &requests, options),
    };
    let has_changes = outcome.has_changes()
        || matches!(&outcome, Outcome::Edited(edit) if !edit.remarks.is_empty());
    let tick_review = match &outcome {
        Outcome::Edited(edit) if status == Some(Status::Pass) => {
            let against_head = Selection {
                needs_base: true,
                ..Selection::default()
            };
            let with_base = invocation.open(&project, &against_head).ok();
            with_base.as_ref().unwrap_or(&workspace).tick_review(edit)
        }
        _ => TickReview::default(),
    };
    let exit = invocation.show_outcome(outcome, options.is_dry_run);
    let console = &invocation.console;
    console.print_error(&edit::tick_review(&tick_review, console.error_printer()));
    if exit == Exit::Fine && !has_changes {
        for id in &arguments.ids {
            invocation.say(&format!("Task {} is already as asked.\n", printable(id)));
        }
    }
    Ok(exit)
}

/// `--blocker` implies `--status blocked`.
fn status(arguments: &Arguments) -> Result<Option<Status>, Error> {
    let status = arguments.status.as_deref().and_then(Status::from_name);
    if arguments.looks_done && status != Some(Status::Pass) {
        return Err(Error::new(
            "--looks-done only ticks tasks, so it needs --status pass",
        ));
    }
    if arguments
        .withdraw
        .as_ref()
        .is_some_and(|reason| reason.trim().is_empty())
    {
        return Err(Error::new("--withdraw needs a reason"));
    }
    let Some(reason) = &arguments.blocker else {
        return Ok(status);
    };
    if reason.trim().is_empty() {
        return Err(Error::new("--blocker needs a reason")
            .help("to remove a blocker, give the task another --status"));
    }
    match status {
        None | Some(Status::Blocked) => Ok(Some(Status::Blocked)),
        Some(other) => Err(Error::new(format!(
            "--blocker blocks the task, so it cannot go with --status {other}"
        ))),
    }
}
