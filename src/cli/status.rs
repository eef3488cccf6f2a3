//! `taskdrift status`

use std::path::PathBuf;

use super::{Exit, Format, Invocation, now};
use crate::diagnostic::Error;
use crate::report::status;

#[derive(clap::Args)]
pub struct Arguments {
    /// Trees, spec folders, task files or the names of specs [default: the whole repository]
    #[arg(value_name = "SPEC")]
    paths: Vec<PathBuf>,
    /// How to print it
    #[arg(long, default_value = "human")]
    format: Format,
}

pub fn run(arguments: &Arguments, invocation: &mut Invocation) -> Result<Exit, Error> {
    let project = invocation.locate(&arguments.paths)?;
    let overview = invocation
        .open_work_tree(&project)?
        .status(&arguments.paths, now()?)?;
    for note in &overview.notes {
        invocation.note(note);
    }
    let Invocation { common, console } = invocation;
    console.print(&match arguments.format {
        Format::Human => status::human(&overview, common.verbose, console.printer()),
        Format::Json => status::json(&overview, &console.current_folder),
    });
    for error in &overview.left_out {
        console.report(error);
    }
    Ok(Exit::failed_if(!overview.left_out.is_empty()))
}
