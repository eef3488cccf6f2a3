//! `taskdrift validate`, which keeps the output that callers of task-schema-validate.sh rely on.

use std::path::PathBuf;

use super::console::Console;
use super::{Exit, Invocation};
use crate::commands::Workspace;
use crate::commands::validate::validate;
use crate::diagnostic::Error;
use crate::report::{CurrentFolder, Printer, human};
use crate::source::text::printable;

#[derive(clap::Args)]
pub struct Arguments {
    /// Assignment files, or a tasks.json; `-` reads standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

/// Finding the project's configuration would need git, so only one that is given is read.
pub fn run(arguments: &Arguments, invocation: &mut Invocation) -> Result<Exit, Error> {
    if invocation.common.config.is_none() {
        return Ok(validate_all(&arguments.files, None, &invocation.console));
    }
    let project = invocation.locate(&[])?;
    let workspace = invocation.open_work_tree(&project)?;
    Ok(validate_all(
        &arguments.files,
        Some(&workspace),
        &invocation.console,
    ))
}

fn validate_all(files: &[PathBuf], workspace: Option<&Workspace>, console: &Console) -> Exit {
    if files.is_empty() {
        console.print_error("Error: Task file required\nUsage: taskdrift validate FILE...\n");
        return Exit::CouldNotRun;
    }
    let as_given = CurrentFolder::default();
    let printer = Printer {
        current_folder: &as_given,
        ..console.error_printer()
    };
    // Warnings wait, so that the first line on stderr is the first error's whichever file has it.
    let mut warnings = String::new();
    let mut exit = Exit::Fine;
    for file in files {
        let verdict = validate(file, workspace);
        let details = human::findings(&verdict.findings, printer);
        if let Some(error) = verdict.error {
            console.print_error(&format!("Error: {}\n{details}", printable(&error)));
            exit = Exit::Failed;
        } else {
            console.print(&format!(
                "✓ Valid task schema: {}\n",
                printable(&file.to_string_lossy())
            ));
            warnings += &details;
        }
    }
    console.print_error(&warnings);
    exit
}
