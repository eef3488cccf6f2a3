//! `taskdrift install` and `taskdrift uninstall`

use std::path::PathBuf;

use super::{Exit, Invocation};
use crate::agent::{Agent, settings};
use crate::diagnostic::Error;
use crate::install::{self, agent::Change};
use crate::snapshot::run_git;
use crate::source::io_reason;
use crate::source::text::printable;

#[derive(clap::Args)]
pub struct Arguments {
    /// Also have git merge task files by task, through its configuration and .gitattributes
    #[arg(long)]
    merge_driver: bool,
    /// Instead of the git hooks, add the hooks to this coding agent's project file
    #[arg(long, value_name = "NAME", conflicts_with = "merge_driver")]
    agent: Vec<Agent>,
}

#[derive(clap::Args)]
pub struct UninstallArguments {
    /// Instead, take the hooks out of this coding agent's project file
    #[arg(long, value_name = "NAME")]
    agent: Vec<Agent>,
}

pub fn install(arguments: &Arguments, invocation: &mut Invocation) -> Result<Exit, Error> {
    if !arguments.agent.is_empty() {
        return install_for_agents(&arguments.agent, invocation);
    }
    let root = work_tree("install", invocation)?;
    let include = arguments
        .merge_driver
        .then(|| include_patterns(invocation))
        .transpose()?;
    let log = install::install(&root, &own_path()?, include.as_deref())?;
    print_steps(&log.steps, invocation);
    let Some(owner) = log.owner else {
        return Ok(Exit::Fine);
    };
    let (reason, lines) = owner.instructions();
    invocation.console.print(&format!(
        "No hook was written: {}:\n\n{lines}\n",
        printable(&reason)
    ));
    // A manager has its own way to add the check, so the driver is all that can be asked for.
    Ok(Exit::failed_if(
        !(arguments.merge_driver && owner.is_manager()),
    ))
}

pub fn uninstall(
    arguments: &UninstallArguments,
    invocation: &mut Invocation,
) -> Result<Exit, Error> {
    if !arguments.agent.is_empty() {
        return uninstall_for_agents(&arguments.agent, invocation);
    }
    // A broken configuration must not keep anyone from leaving.
    let include = include_patterns(invocation).unwrap_or_default();
    let log = install::uninstall(&work_tree("uninstall", invocation)?, &include)?;
    print_steps(&log.steps, invocation);
    if log.steps.is_empty() {
        invocation.say("No git hook or merge driver of taskdrift's is installed here; for an agent's hook, add --agent\n");
    }
    Ok(Exit::Fine)
}

fn install_for_agents(agents: &[Agent], invocation: &mut Invocation) -> Result<Exit, Error> {
    let project = invocation.locate(&[])?;
    let mut exit = Exit::Fine;
    for &agent in agents {
        let file = invocation.console.printer().path(agent.file());
        match install::agent::install(&project.root, agent)? {
            Change::Made => {
                invocation.say(&format!("Added the hook to {file}\n"));
                if let Some(reminder) = agent.reminder() {
                    invocation.say(&format!("  note: {reminder}\n"));
                }
            }
            Change::NotNeeded => invocation.say(&format!("Already installed: {file}\n")),
            Change::Refused(why) => {
                let lines = settings::fresh(agent, agent.command(&project.root));
                invocation.console.print(&format!(
                    "{file} was left as it is: {why}. Merge this into it by hand:\n\n{lines}"
                ));
                exit = Exit::Failed;
            }
        }
        let is_ignored = || {
            matches!(
                run_git(&project.root, &["check-ignore", "--quiet", agent.file()]),
                Ok(Some(_))
            )
        };
        if project.repository.is_some() && is_ignored() {
            invocation.say(&format!("  note: git ignores {file}, so other worktrees and clones will lack the hook; `git add --force` it to share it\n"));
        }
    }
    Ok(exit)
}

fn uninstall_for_agents(agents: &[Agent], invocation: &mut Invocation) -> Result<Exit, Error> {
    let project = invocation.locate(&[])?;
    let mut exit = Exit::Fine;
    for &agent in agents {
        let file = invocation.console.printer().path(agent.file());
        match install::agent::uninstall(&project.root, agent)? {
            Change::Made => invocation.say(&format!("Removed the hook from {file}\n")),
            Change::NotNeeded => {
                invocation.say(&format!("{file} has no hook that `install` wrote\n"))
            }
            Change::Refused(why) => {
                invocation.console.print(&format!(
                    "{file} was left as it is: {why}. Take out `taskdrift hook` by hand.\n"
                ));
                exit = Exit::Failed;
            }
        }
    }
    Ok(exit)
}

fn include_patterns(invocation: &mut Invocation) -> Result<Vec<String>, Error> {
    let project = invocation.locate(&[])?;
    Ok(invocation.open_work_tree(&project)?.include_patterns())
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
