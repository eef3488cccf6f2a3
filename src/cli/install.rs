//! `taskdrift install` and `taskdrift uninstall`

use std::path::PathBuf;

use super::{Exit, Invocation};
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

pub fn install(arguments: &Arguments, invocation: &mut Invocation) -> Result<Exit, Error> {
    let root = work_tree("install", invocation)?;
    let log = install::install(&root, &own_path()?, arguments.merge_driver)?;
    print_steps(&log.steps, invocation);
    let Some(owner) = log.owner else {
        return Ok(Exit::Fine);
    };
    let (reason, lines) = owner.instructions();
    invocation.console.print(&format!(
        "No hook was written: {}:\n\n{lines}\n",
        printable(&reason)
    ));
    Ok(Exit::Failed)
}

pub fn uninstall(invocation: &mut Invocation) -> Result<Exit, Error> {
    let log = install::uninstall(&work_tree("uninstall", invocation)?)?;
    print_steps(&log.steps, invocation);
    if log.steps.is_empty() {
        invocation.say("Nothing of taskdrift's is installed here\n");
    }
    Ok(Exit::Fine)
}

fn print_steps(steps: &[String], invocation: &Invocation) {
    for step in steps {
        invocation.say(&format!("{}\n", printable(step)));
    }
}

fn work_tree(command: &str, invocation: &mut Invocation) -> Result<PathBuf, Error> {
    let project = invocation.locate(&[])?;
    match &project
        .require_repository(&format!("`{command}`"))?
        .work_tree
    {
        Some(work_tree) => Ok(work_tree.clone()),
        None => Err(Error::new(
            "this repository has no work tree, so nothing is ever committed in it",
        )),
    }
}

/// The path that the program was started by. Where that is a link, it outlives an upgrade and the
/// real file does not.
fn own_path() -> Result<PathBuf, Error> {
    let real = std::env::current_exe()
        .and_then(dunce::canonicalize)
        .map_err(|error| Error::new(format!("cannot find this program: {}", io_reason(&error))))?;
    let started_as = std::env::args_os().next().unwrap_or_default();
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    for folder in [PathBuf::new()]
        .into_iter()
        .chain(std::env::split_paths(&search_path))
    {
        if let Ok(path) = std::path::absolute(folder.join(&started_as))
            && dunce::canonicalize(&path).is_ok_and(|target| target == real)
        {
            return Ok(path);
        }
    }
    Ok(real)
}
