//! `taskdrift claim`

use std::path::PathBuf;

use super::{Exit, Format, Invocation, write_options};
use crate::commands::Project;
use crate::diagnostic::Error;
use crate::edit::claim::{Claim, Wish};
use crate::plan::{Idleness, Order};
use crate::report::claim;
use crate::source::text::printable;

#[derive(clap::Args)]
pub struct Arguments {
    /// A spec's folder or list, or only its name or number
    spec: PathBuf,
    /// The task to take, by its id or its words [default: the first that is available]
    id: Option<String>,
    /// Take it over, even if someone has it
    #[arg(long, requires = "id")]
    force: bool,
    /// Set aside the order that the list only implies. Prerequisites and blockers still hold
    #[arg(long)]
    any_order: bool,
    /// How to print the task
    #[arg(long, default_value = "human")]
    format: Format,
}

pub fn run(arguments: &Arguments, invocation: &mut Invocation) -> Result<Exit, Error> {
    let project = invocation.locate(&Project::paths_for_spec(&arguments.spec))?;
    let workspace = invocation.open_work_tree(&project)?;
    let id = workspace.one_spec(&arguments.spec)?;
    let options = write_options(false)?;
    let wish = arguments.id.as_deref().map(|name| Wish {
        name,
        takes_over: arguments.force,
    });
    let order = if arguments.any_order {
        Order::Any
    } else {
        Order::Implied
    };
    let claim = workspace.claim(&id, wish.as_ref(), order, options);

    if let Ok(Claim::Taken {
        task,
        evidence,
        reopened,
        ..
    }) = &claim
    {
        let console = &mut invocation.console;
        console.prints_to_stderr = arguments.format == Format::Json;
        if let Some(evidence) = evidence {
            console.print(&claim::may_be_done(task, evidence, console.printer()));
        }
        for parent in reopened {
            console.print(&format!(
                "Unticked {}, since it has an open subtask.\n",
                printable(parent)
            ));
        }
        console.prints_to_stderr = false;
    }
    if arguments.format == Format::Json {
        let (task, reason) = match &claim {
            Ok(Claim::Taken { task, .. }) => (Some(&**task), None),
            Ok(Claim::NotAvailable { progress, .. }) => (None, progress.idleness),
            // A list with faults needs a person too.
            Err(_) => (None, Some(Idleness::Blocked)),
        };
        let console = &mut invocation.console;
        console.print(&claim::json(&id, task, reason, &console.current_folder));
        if task.is_some() {
            return Ok(Exit::Fine);
        }
        console.prints_to_stderr = true;
    }
    let console = &invocation.console;
    Ok(match claim {
        Ok(Claim::Taken { task, handle, .. }) => {
            console.print(&claim::taken(&id, &task, &handle, console.printer()));
            Exit::Fine
        }
        Ok(Claim::NotAvailable {
            progress,
            wished,
            out_of_order,
        }) => {
            console.print(&match wished {
                Some(task) => {
                    claim::not_available(&progress, &progress.tasks[task], console.printer())
                }
                None => {
                    claim::nothing_available(&progress, out_of_order.as_deref(), console.printer())
                }
            });
            Exit::Failed
        }
        Err(outcome) => invocation.show_outcome(*outcome, false),
    })
}
