//! `taskdrift blame`

use std::path::PathBuf;

use super::{Exit, Format, Invocation};
use crate::commands::Project;
use crate::diagnostic::{Error, phrase};
use crate::report::blame;

#[derive(clap::Args)]
pub struct Arguments {
    /// A spec's folder or list, or only its name or number
    spec: PathBuf,
    /// Show every event of these tasks [default: one row for each task]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// How to print it
    #[arg(long, default_value = "human")]
    format: Format,
}

pub fn run(arguments: &Arguments, invocation: &mut Invocation) -> Result<Exit, Error> {
    let project = invocation.locate(&Project::paths_for_spec(&arguments.spec))?;
    let workspace = invocation.open_work_tree(&project)?;
    let id = workspace.one_spec(&arguments.spec)?;
    let found = workspace.blame(&id, &arguments.ids)?;
    let console = &invocation.console;
    console.print(&match arguments.format {
        Format::Json => blame::json(&id, &found, &console.current_folder),
        Format::Human if arguments.ids.is_empty() => blame::rows(&id, &found, console.printer()),
        Format::Human => blame::in_full(&id, &found, console.printer()),
    });
    for &gap in &found.gaps {
        invocation.note(&phrase!["passed over ", gap]);
    }
    Ok(Exit::Fine)
}
