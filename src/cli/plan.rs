//! `taskdrift plan`

use std::path::PathBuf;

use super::console::Console;
use super::{Exit, Invocation, write_options};
use crate::commands::{Planned, Project};
use crate::diagnostic::Error;
use crate::edit::Refusal;
use crate::report::{edit, human, plan};

#[derive(clap::Args)]
pub struct Arguments {
    /// A spec's folder or list, or only its name or number
    #[arg(value_name = "SPEC")]
    spec: PathBuf,
    /// How to print the plan
    #[arg(long, default_value = "human")]
    format: Format,
    /// Store the plan in tasks.json
    #[arg(long)]
    write: bool,
    /// Print what --write would change, write nothing, and exit 1 if there is anything
    #[arg(long)]
    diff: bool,
    /// Replace a different plan that tasks.json holds
    #[arg(long)]
    force: bool,
    /// Forget the order and the files of a stored plan, and plan from tasks.md
    #[arg(long)]
    fresh: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Human,
    Json,
    Mermaid,
}

pub fn run(arguments: &Arguments, invocation: &mut Invocation) -> Result<Exit, Error> {
    // In the other formats stdout holds the plan alone.
    invocation.common.quiet |= arguments.format != Format::Human;
    let project = invocation.locate(&Project::paths_for_spec(&arguments.spec))?;
    let workspace = invocation.open_work_tree(&project)?;
    let id = workspace.one_spec(&arguments.spec)?;
    if arguments.write || arguments.diff {
        let options = write_options(arguments.force)?.dry_if(arguments.diff);
        let exit = invocation.show_outcome(
            workspace.store_plan(&id, arguments.fresh, options),
            options.is_dry_run,
        );
        if arguments.diff || exit != Exit::Fine {
            return Ok(exit);
        }
    }
    let console = &invocation.console;
    match workspace.plan(&id, arguments.fresh, |planned| {
        print(&planned, arguments.format, console)
    }) {
        Ok(()) => Ok(Exit::Fine),
        Err(refusal) => {
            console.print(&edit::refusal(
                id.path(),
                "has no plan",
                refusal,
                console.printer(),
            ));
            Ok(Exit::Failed)
        }
    }
}

fn print(planned: &Planned, format: Format, console: &Console) -> Result<(), Refusal> {
    console.print_error(&human::findings(&planned.warnings, console.error_printer()));
    console.print(&match format {
        Format::Human => plan::human(&planned.plan, console.printer()),
        Format::Json => plan::json(&planned.plan)?,
        Format::Mermaid => plan::mermaid(&planned.plan)?,
    });
    Ok(())
}
