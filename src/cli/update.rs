//! `taskdrift update`

use std::path::PathBuf;

use super::console::Console;
use super::workspace::{as_paths, with_workspace};
use super::write::Fate;
use super::{Common, Outcome};
use crate::diagnostic::Error;
use crate::edit::update::{Request, update};
use crate::model::Status;
use crate::source::text::printable;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("change").multiple(true).required(true)))]
pub struct Arguments {
    /// The spec folder's path, or only its name
    spec: PathBuf,
    /// The task's id, such as 1.2
    id: String,
    /// Its new status
    #[arg(long, group = "change", value_parser = ["pending", "in_progress", "pass", "blocked"])]
    status: Option<String>,
    /// Replace its notes in tasks.json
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
}

pub fn run(arguments: Arguments, common: &Common, console: &mut Console) -> Outcome {
    let Arguments {
        spec,
        id,
        status,
        notes,
        blocker,
    } = arguments;
    let status = match (status.as_deref().and_then(Status::from_name), &blocker) {
        (_, Some(reason)) if reason.trim().is_empty() => {
            return Err(Error::new("--blocker needs a reason")
                .help("to remove a blocker, give the task another --status"));
        }
        (None | Some(Status::Blocked), Some(_)) => Some(Status::Blocked),
        (Some(other), Some(_)) => {
            return Err(Error::new(format!(
                "--blocker blocks the task, so it cannot go with --status {other}"
            )));
        }
        (status, None) => status,
    };
    let request = Request {
        id,
        status,
        notes,
        blocker,
    };
    with_workspace(
        &as_paths(&spec),
        false,
        common,
        console,
        |workspace, console| {
            let fate = workspace.edit(&workspace.one_spec(&spec)?, false, console, |files| {
                update(files, &request, &workspace.surroundings)
            });
            if fate == Fate::Unchanged && !common.quiet {
                console.print(&format!(
                    "Task {} is already as asked.\n",
                    printable(&request.id)
                ));
            }
            Ok(fate.exit(false))
        },
    )
}
