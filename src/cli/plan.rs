//! `taskdrift plan`

use std::path::PathBuf;

use super::console::Console;
use super::workspace::{as_paths, with_workspace};
use super::write::Fate;
use super::{Common, Exit, Outcome};
use crate::edit::{self, Refusal};
use crate::render::{self, human, plan};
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
    with_workspace(
        &as_paths(&arguments.spec),
        arguments.force || arguments.diff,
        &common,
        console,
        |workspace, console| {
            let (folder, viewpoint) = (workspace.one_spec(&arguments.spec)?, &workspace.project.viewpoint);
            if arguments.write || arguments.diff {
                let fate = workspace.edit(&folder, arguments.diff, console, |files| {
                    edit::plan::with_plan(files, &workspace.surroundings)
                });
                if arguments.diff || matches!(fate, Fate::Refused | Fate::Failed) {
                    return Ok(fate.exit(arguments.diff));
                }
            }
            let files = workspace.finder.read_spec(&folder);
            let spec = Spec::parse(&files, None);
            let text = edit::plan::compute(&spec, viewpoint).and_then(|plan| match arguments.format {
                Format::Human => Ok(plan::human(&plan, console.look(viewpoint))),
                Format::Json => plan::json(&plan).map_err(Refusal::from),
                Format::Mermaid => Ok(plan::mermaid(&plan)),
            });
            Ok(match text {
                Ok(text) => {
                    let mut left_out = rules::check_spec(&spec, viewpoint);
                    left_out.retain(|finding| finding.rule.id == rules::UNKNOWN_PREREQUISITE.id);
                    console.print_error(&human::findings(&left_out, console.error_look(viewpoint)));
                    console.print(&text);
                    Exit::Fine
                }
                Err(refusal) => {
                    console.print(&render::edit::refusal(
                        &folder,
                        "has no plan",
                        refusal,
                        console.look(viewpoint),
                    ));
                    Exit::Failed
                }
            })
        },
    )
}
