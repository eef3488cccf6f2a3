//! `taskdrift status`

use std::path::PathBuf;

use super::console::Console;
use super::workspace::with_workspace;
use super::{Common, Exit, Outcome};
use crate::diagnostic::{Error, Finding, Level};
use crate::plan::progress::Progress;
use crate::report::status;
use crate::rules;
use crate::spec::Spec;
use crate::workspace::check::in_parallel;

#[derive(clap::Args)]
pub struct Arguments {
    /// Trees, spec folders or task files [default: the whole repository]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print it
    #[arg(long, default_value = "human")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Human,
    Json,
}

pub fn run(arguments: &Arguments, common: &Common, console: &mut Console) -> Outcome {
    with_workspace(
        &arguments.paths,
        false,
        common,
        console,
        |workspace, console| {
            let (finder, current_folder, now) = (
                &workspace.finder,
                &workspace.project.current_folder,
                workspace.surroundings.now,
            );
            let read = |folder: &String| -> Result<Progress, Box<Finding>> {
                let files = finder.read_spec(folder);
                let spec = Spec::parse(&files, None);
                // Showing one file's view while the other is unreadable would hand out work that may be taken.
                let is_whole = (files.markdown.is_none() || spec.sound_list().is_some())
                    && (files.json.is_none()
                        || spec.is_foreign
                        || spec.sound_file().is_some_and(|file| file.is_complete));
                let fault = || {
                    rules::reading_errors(&spec)
                        .into_iter()
                        .find(|finding| finding.level == Level::Error)
                };
                match (!is_whole).then(fault).flatten() {
                    Some(fault) => Err(Box::new(fault)),
                    None => Ok(Progress {
                        path: current_folder.show(folder),
                        ..Progress::new(&spec, now.as_second())
                    }),
                }
            };
            let (mut specs, mut faults) = (Vec::new(), Vec::new());
            for outcome in in_parallel(&workspace.targets()?.specs, read) {
                match outcome {
                    Ok(progress) => specs.push(progress),
                    Err(fault) => faults.push(fault),
                }
            }
            let text = match arguments.format {
                Format::Human if specs.is_empty() && !faults.is_empty() => String::new(),
                Format::Human => {
                    status::human(&specs, common.verbose, console.printer(current_folder))
                }
                Format::Json => status::json(&specs),
            };
            console.print(&text);
            for fault in &faults {
                let folder = current_folder.show(crate::source::paths::parent(fault.main.path()));
                console.report(
                    &Error::new(format!("{folder} is left out: {}", fault.message))
                        .help("`taskdrift check` shows where"),
                );
            }
            Ok(Exit::failed_if(!faults.is_empty()))
        },
    )
}
