//! `taskdrift sync`

use std::path::PathBuf;

use super::{Exit, Invocation, write_options};
use crate::commands::{Selection, Truth};
use crate::diagnostic::Error;
use crate::report::edit::Tally;

#[derive(clap::Args)]
pub struct Arguments {
    /// Trees, spec folders or task files [default: the whole repository]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Which file is right
    #[arg(long, default_value = "markdown", value_name = "FILE")]
    from: Truth,
    /// Sync only the specs that the next commit touches. Their files are still those on disk
    #[arg(long)]
    staged: bool,
    /// With --staged, sync every spec that the index holds
    #[arg(long, requires = "staged")]
    all: bool,
    /// Print the changes as a diff, write nothing, and exit 1 if there are any
    #[arg(long)]
    diff: bool,
    /// Write, then exit 1 if anything changed (for hook managers)
    #[arg(long)]
    fail_on_change: bool,
    /// Write even if that loses notes or uncommitted work, or a file is read-only
    #[arg(long)]
    force: bool,
}

pub fn run(arguments: &Arguments, invocation: &mut Invocation) -> Result<Exit, Error> {
    let project = invocation.locate_specs(&arguments.paths)?;
    let workspace = invocation.open(
        &project,
        &Selection {
            staged: arguments.staged,
            ..Selection::default()
        },
    )?;
    let options = write_options(arguments.force)?.dry_if(arguments.diff);
    let truth = arguments.from;
    let mut tally = Tally::default();
    let mut exit = Exit::Fine;
    workspace.sync(truth, arguments.all, options, |outcome| {
        tally.add(&outcome);
        exit = exit.max(Exit::failed_if(
            arguments.fail_on_change && outcome.has_changes(),
        ));
        exit = exit.max(invocation.show_outcome(outcome, options.is_dry_run));
    })?;
    if arguments.staged && exit == Exit::Fine {
        invocation.hush_during_commit();
    }
    if !arguments.diff {
        invocation.say(&tally.closing_line(matches!(truth, Truth::Tracker | Truth::List)));
    }
    Ok(exit)
}
