//! The command line: arguments, environment, clock and output.

mod blame;
mod check;
mod claim;
mod close;
mod console;
mod diff;
mod github_base;
mod help;
mod hook;
mod install;
mod invocation;
mod merge_driver;
mod plan;
mod reference;
mod status;
mod sync;
mod tidy;
mod update;
mod validate;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use console::{Colour, Console};
use invocation::{Invocation, now, write_options};

/// Checks task lists against their code, history and requirements. With no command, runs `check`.
#[derive(Parser)]
#[command(
    name = "taskdrift",
    version,
    after_help = "Exit status: 0 fine, 1 findings or a refusal to write, 2 could not run."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "Common options")]
struct Common {
    /// Read this file instead of taskdrift.toml
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: Colour,
    /// Print only findings and refusals
    #[arg(long, short, global = true, conflicts_with = "verbose")]
    quiet: bool,
    /// Also list what was checked and what was passed over
    #[arg(long, short, global = true)]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Check the task lists, and the files that go with them
    Check(check::Arguments),
    /// Show what a change did to the tasks
    Diff(diff::Arguments),
    /// Show who ticked each task, and which code is behind it
    Blame(blame::Arguments),
    /// Go through the stale lists, and tick or close each
    Tidy(tidy::Arguments),
    /// Mark a list as shipped or abandoned, so that no more work is taken from it
    Close(close::Arguments),
    /// Bring tasks.json in line with tasks.md, or a list and its tracker with each other
    Sync(sync::Arguments),
    /// Tick, start, block, withdraw or reopen tasks
    Update(update::Arguments),
    /// Take the next available task, and mark it in progress
    Claim(claim::Arguments),
    /// Show progress, blockers and what comes next
    Status(status::Arguments),
    /// Work out which tasks can run side by side
    Plan(plan::Arguments),
    /// Check single assignment files, as task-schema-validate.sh does
    Validate(validate::Arguments),
    /// Add the git hooks to this repository, or a hook for a coding agent
    Install(install::Arguments),
    /// Remove what `install` added
    Uninstall(install::UninstallArguments),
    /// Tell a coding agent what its turn left wrong (the agent runs this)
    #[command(hide = true)]
    Hook(hook::Arguments),
    /// Merge two versions of a task file (git runs this)
    #[command(hide = true)]
    MergeDriver(merge_driver::Arguments),
    /// Speak the Language Server Protocol on stdin and stdout (an editor runs this)
    #[command(hide = true)]
    Server {
        // Some clients pass this unasked.
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print the base that a GitHub event names
    #[command(hide = true)]
    GithubBase { event: PathBuf },
    /// Print a rule's page, or list the rules
    Explain { rule: Option<String> },
    /// Print an embedded JSON Schema, or list them
    Schema { name: Option<String> },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

/// For the commands that have only these two.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Human,
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Fine = 0,
    /// Findings, or a refusal to write.
    Failed = 1,
    CouldNotRun = 2,
}

impl Exit {
    fn failed_if(has_failed: bool) -> Self {
        if has_failed { Self::Failed } else { Self::Fine }
    }
}

pub fn run() -> ExitCode {
    let arguments = with_default_command(std::env::args_os().collect());
    let matches = help::grouped(Cli::command()).try_get_matches_from(arguments);
    let exit = match matches.and_then(|mut matches| Cli::from_arg_matches_mut(&mut matches)) {
        Ok(cli) => run_command(cli),
        Err(error) => {
            let _ = error.print();
            // clap hands back --help and --version as errors too.
            if error.use_stderr() {
                Exit::CouldNotRun
            } else {
                Exit::Fine
            }
        }
    };
    ExitCode::from(exit as u8)
}

fn run_command(Cli { command, common }: Cli) -> Exit {
    let invocation = &mut Invocation {
        console: Console::new(common.color),
        common,
    };
    let result = match command {
        Command::Check(arguments) => check::run(arguments, invocation),
        Command::Diff(arguments) => diff::run(arguments, invocation),
        Command::Blame(arguments) => blame::run(&arguments, invocation),
        Command::Tidy(arguments) => tidy::run(&arguments, invocation),
        Command::Close(arguments) => close::run(&arguments, invocation),
        Command::Sync(arguments) => sync::run(&arguments, invocation),
        Command::Update(arguments) => update::run(&arguments, invocation),
        Command::Claim(arguments) => claim::run(&arguments, invocation),
        Command::Status(arguments) => status::run(&arguments, invocation),
        Command::Plan(arguments) => plan::run(&arguments, invocation),
        Command::Validate(arguments) => validate::run(&arguments, invocation),
        Command::Install(arguments) => install::install(&arguments, invocation),
        Command::Uninstall(arguments) => install::uninstall(&arguments, invocation),
        Command::Hook(arguments) => {
            let exit = hook::run(&arguments, invocation);
            invocation.console.print_warnings();
            return exit;
        }
        Command::MergeDriver(arguments) => merge_driver::run(&arguments),
        Command::Server { .. } => {
            return Exit::failed_if(!crate::server::run(invocation.common.config.as_deref()));
        }
        Command::GithubBase { event } => github_base::run(&event, &invocation.console),
        Command::Explain { rule } => reference::explain(rule.as_deref(), &invocation.console),
        Command::Schema { name } => reference::schema(name.as_deref(), &invocation.console),
        Command::Completions { shell } => Ok(reference::completions(
            shell,
            Cli::command(),
            &invocation.console,
        )),
    };
    invocation.console.print_warnings();
    invocation.console.finish(result)
}

/// Puts `check` before flags and paths that come with no command.
fn with_default_command(mut arguments: Vec<OsString>) -> Vec<OsString> {
    if !has_command(&arguments) {
        arguments.insert(arguments.len().min(1), "check".into());
    }
    arguments
}

/// A mistyped command counts as one, so that clap corrects it.
fn has_command(arguments: &[OsString]) -> bool {
    let mut words = arguments.iter().skip(1).map(|word| word.to_string_lossy());
    while let Some(word) = words.next() {
        match &*word {
            "--config" | "--color" => {
                words.next();
            }
            "-q" | "--quiet" | "-v" | "--verbose" => {}
            common if common.starts_with("--co") => {}
            "-h" | "--help" | "-V" | "--version" | "help" => return true,
            command if Command::has_subcommand(command) => return true,
            other => {
                let is_flag_or_path =
                    other.starts_with('-') || other.contains('/') || Path::new(other).exists();
                return !is_flag_or_path;
            }
        }
    }
    false
}
