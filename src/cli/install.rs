//! `taskdrift install` and `taskdrift uninstall`

use std::path::{Path, PathBuf};

use super::console::Console;
use super::{Common, Exit, Outcome, workspace};
use crate::diagnostic::Error;
use crate::install;
use crate::source::io_reason;
use crate::source::text::printable;

#[derive(clap::Args)]
pub struct Arguments {
    /// Also have git merge task files by task, through its configuration and .gitattributes
    #[arg(long)]
    merge_driver: bool,
}

pub fn install(arguments: &Arguments, common: &Common, console: &mut Console) -> Outcome {
    let log = install::install(
        &work_tree("install", console)?,
        &own_path()?,
        arguments.merge_driver,
    )?;
    print_steps(&log.steps, common, console);
    if let Some((reason, lines)) = log.owner.as_ref().map(install::Owner::instructions) {
        console.print(&format!(
            "No hook was written: {}:\n\n{lines}\n",
            printable(&reason)
        ));
    }
    Ok(Exit::failed_if(log.owner.is_some()))
}

pub fn uninstall(common: &Common, console: &mut Console) -> Outcome {
    let mut steps = install::uninstall(&work_tree("uninstall", console)?)?.steps;
    if steps.is_empty() {
        steps.push("Nothing of taskdrift's is installed here".to_owned());
    }
    print_steps(&steps, common, console);
    Ok(Exit::Fine)
}

fn print_steps(steps: &[String], common: &Common, console: &mut Console) {
    steps
        .iter()
        .filter(|_| !common.quiet)
        .for_each(|step| console.print(&format!("{}\n", printable(step))));
}

fn work_tree(command: &str, console: &mut Console) -> Result<PathBuf, Error> {
    let project = workspace::locate(&[], console)?;
    let work_tree = project
        .require_repository(&format!("`{command}`"))?
        .work_tree
        .clone();
    work_tree.ok_or_else(|| {
        Error::new("this repository has no work tree, so nothing is ever committed in it")
    })
}

/// The path that the program was started by. Where that is a link, it outlives an upgrade and the real file does not.
fn own_path() -> Result<PathBuf, Error> {
    let real = std::env::current_exe()
        .map_err(|error| Error::new(format!("cannot find this program: {}", io_reason(&error))))?;
    let started_as = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let folders = [PathBuf::new()]
        .into_iter()
        .chain(std::env::split_paths(&search_path));
    let is_this = |path: &Path| {
        dunce::canonicalize(path)
            .is_ok_and(|path| dunce::canonicalize(&real).is_ok_and(|real| path == real))
    };
    let found = folders
        .filter_map(|folder| std::path::absolute(folder.join(&started_as)).ok())
        .find(|path| is_this(path));
    Ok(found.unwrap_or(real))
}
