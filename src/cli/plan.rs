//! `taskdrift plan`

use std::path::PathBuf;

use super::console::Console;
use super::workspace::{Workspace, as_paths, with_workspace};
use super::write::Fate;
use super::{Common, Exit, Outcome};
use crate::edit::{self, Refusal};
use crate::report::{self, human, plan};
use crate::rules;
use crate::spec::Spec;

#[derive(clap::Args)]
pub struct Arguments {
    /// The spec folder's path, or only its name
    #[arg(value_name = "PATH")]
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
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Human,
    Json,
    Mermaid,
}

pub fn run(arguments: &Arguments, common: &Common, console: &mut Console) -> Outcome {
    // A diff replaces nothing, so it needs no --force. In the other formats stdout holds the plan alone.
    let common = Common {
        quiet: common.quiet || arguments.format != Format::Human,
        config: common.config.clone(),
        ..*common
    };
    let force = arguments.force || arguments.diff;
    with_workspace(
        &as_paths(&arguments.spec),
        force,
        &common,
        console,
        |workspace, console| {
            let folder = workspace.one_spec(&arguments.spec)?;
            if arguments.write || arguments.diff {
                let with_plan = |files: &_| edit::plan::with_plan(files, &workspace.surroundings);
                let fate = workspace.edit(&folder, arguments.diff, console, with_plan);
                if arguments.diff || matches!(fate, Fate::Refused | Fate::Failed) {
                    return Ok(fate.exit(arguments.diff));
                }
            }
            let refusal = print(workspace, &folder, arguments.format, console).err();
            let printer = console.printer(&workspace.project.current_folder);
            Ok(refusal.map_or(Exit::Fine, |refusal| {
                console.print(&report::edit::refusal(
                    &folder,
                    "has no plan",
                    refusal,
                    printer,
                ));
                Exit::Failed
            }))
        },
    )
}

fn print(
    workspace: &Workspace,
    folder: &str,
    format: Format,
    console: &mut Console,
) -> Result<(), Refusal> {
    let (files, current_folder) = (
        workspace.finder.read_spec(folder),
        &workspace.project.current_folder,
    );
    let spec = Spec::parse(&files, None);
    let computed = edit::plan::compute(&spec, current_folder)?;
    let mut left_out = rules::check_spec(&spec, current_folder);
    left_out.retain(|finding| finding.rule.id == rules::UNKNOWN_PREREQUISITE.id);
    console.print_error(&human::findings(
        &left_out,
        console.error_printer(current_folder),
    ));
    console.print(&match format {
        Format::Human => plan::human(&computed, console.printer(current_folder)),
        Format::Json => plan::json(&computed)?,
        Format::Mermaid => plan::mermaid(&computed),
    });
    Ok(())
}
