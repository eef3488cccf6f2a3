//! `taskdrift close`

use std::path::PathBuf;

use super::{Exit, Invocation, write_options};
use crate::diagnostic::Error;
use crate::syntax::markdown::Closed;

#[derive(clap::Args)]
pub struct Arguments {
    /// Each spec's folder or list, or only its name or number
    #[arg(value_name = "SPEC", required = true)]
    specs: Vec<PathBuf>,
    /// What became of the work
    #[arg(long = "as", value_name = "FATE")]
    how: Closed,
    /// Why, for whoever reads the list later
    #[arg(
        long,
        value_name = "TEXT",
        default_value = "",
        hide_default_value = true,
        allow_hyphen_values = true
    )]
    reason: String,
}

pub fn run(arguments: &Arguments, invocation: &mut Invocation) -> Result<Exit, Error> {
    let project = invocation.locate_specs(&arguments.specs)?;
    let workspace = invocation.open_work_tree(&project)?;
    let options = write_options(false)?;
    let mut exit = Exit::Fine;
    for id in workspace.each_spec(&arguments.specs)? {
        let outcome = workspace.close(&id, arguments.how, &arguments.reason, options);
        exit = exit.max(invocation.show_outcome(outcome, options.is_dry_run));
    }
    Ok(exit)
}
