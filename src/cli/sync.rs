//! `taskdrift sync`

use std::path::PathBuf;

use super::console::Console;
use super::workspace::{Workspace, with_workspace};
use super::write::Fate;
use super::{Common, Exit, Outcome};
use crate::diagnostic::Error;
use crate::edit::{boxes, sync};
use crate::source::text::count;
use crate::spec::Spec;
use crate::workspace::discover::Needs;

#[derive(clap::Args)]
pub struct Arguments {
    /// Trees, spec folders or task files [default: the whole repository]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Which file is right. With `json`, only the boxes in tasks.md are set
    #[arg(long, default_value = "markdown", value_name = "FILE")]
    from: Truth,
    /// Print the changes as a diff, write nothing, and exit 1 if there are any
    #[arg(long)]
    diff: bool,
    /// Write, then exit 1 if anything changed (for hook managers)
    #[arg(long)]
    fail_on_change: bool,
    /// Delete tasks even if they hold notes or other data that tasks.md cannot give back
    #[arg(long)]
    force: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Truth {
    #[value(alias = "md")]
    Markdown,
    Json,
}

pub fn run(arguments: &Arguments, common: &Common, console: &mut Console) -> Outcome {
    with_workspace(
        &arguments.paths,
        arguments.force,
        common,
        console,
        |workspace, console| {
            let (folders, without_json) = due_specs(workspace)?;
            let edit = if arguments.from == Truth::Json {
                boxes::from_json
            } else {
                sync::sync
            };
            let fates: Vec<Fate> = folders
                .iter()
                .map(|folder| {
                    workspace.edit(folder, arguments.diff, console, |files| {
                        edit(files, &workspace.surroundings)
                    })
                })
                .collect();
            if !common.quiet && !arguments.diff {
                console.print(&totals(&fates, without_json));
            }
            Ok(fates
                .iter()
                .map(|fate| fate.exit(arguments.diff || arguments.fail_on_change))
                .max()
                .unwrap_or(Exit::Fine))
        },
    )
}

/// The specs to sync, and how many others keep no JSON of ours and need none.
fn due_specs(workspace: &Workspace) -> Result<(Vec<String>, usize), Error> {
    let targets = workspace.targets()?;
    let mut needs = Needs::new(&workspace.finder);
    let mut due = Vec::new();
    for folder in &targets.specs {
        let files = workspace.finder.read_spec(folder);
        let spec = Spec::parse(&files, None);
        let may_have_tasks = spec.sound_list().is_none_or(|list| !list.tasks.is_empty());
        let is_paired = match files.json {
            Some(_) => !spec.is_foreign,
            None => may_have_tasks && needs.of(folder)?.is_some(),
        };
        due.extend((is_paired || targets.named_specs.contains(folder)).then(|| folder.clone()));
    }
    let others = targets.specs.len() - due.len();
    Ok((due, others))
}

fn totals(fates: &[Fate], without_json: usize) -> String {
    let kinds = [
        (Fate::Changed, "changed"),
        (Fate::Unchanged, "unchanged"),
        (Fate::Refused, "refused"),
        (Fate::Failed, "not writable"),
    ];
    let counts =
        kinds.map(|(kind, words)| (fates.iter().filter(|&&fate| fate == kind).count(), words));
    let counts = counts.into_iter().chain([(
        without_json,
        "with no tasks.json of ours (name its folder to get one)",
    )]);
    let counts: Vec<String> = counts
        .filter(|&(number, _)| number > 0)
        .map(|(number, words)| format!("{number} {words}"))
        .collect();
    match fates.len() + without_json {
        0 => "No spec folder was found.\n".to_owned(),
        specs => format!("{}: {}.\n", count(specs, "spec"), counts.join(", ")),
    }
}
