//! The command line: arguments, environment, clock and output.

mod check;
mod console;
mod install;
mod merge_driver;
mod plan;
mod reference;
mod status;
mod sync;
mod update;
mod validate;
mod workspace;
mod write;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};
use console::{Colour, Console};

use crate::diagnostic::Error;

/// Finds and repairs drift between tasks.md and tasks.json, and checks assignment files.
///
/// With no command, runs `check`.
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
    /// Check spec folders and assignment files
    Check(check::Arguments),
    /// Bring tasks.json in line with tasks.md
    Sync(sync::Arguments),
    /// Change one task in both files
    Update(update::Arguments),
    /// Show progress, blockers and what comes next
    Status(status::Arguments),
    /// Work out which tasks can run side by side
    Plan(plan::Arguments),
    /// Check single assignment files, as task-schema-validate.sh does
    Validate(validate::Arguments),
    /// Add the git hooks to this repository
    Install(install::Arguments),
    /// Remove what `install` added
    Uninstall,
    /// Merge two versions of a task file (git runs this)
    MergeDriver(merge_driver::Arguments),
    /// Print a rule's page, or list the rules
    Explain { rule: Option<String> },
    /// Print an embedded JSON Schema, or list them
    Schema { name: Option<String> },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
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

type Outcome = Result<Exit, Error>;

pub fn run() -> ExitCode {
    let Cli { command, common } =
        match Cli::try_parse_from(with_default_command(std::env::args_os().collect())) {
            Ok(cli) => cli,
            Err(error) => {
                let _ = error.print();
                return ExitCode::from(if error.use_stderr() {
                    Exit::CouldNotRun
                } else {
                    Exit::Fine
                } as u8);
            }
        };
    let console = &mut Console::new(common.color);
    let outcome = match command {
        Command::Check(arguments) => check::run(arguments, &common, console),
        Command::Sync(arguments) => sync::run(&arguments, &common, console),
        Command::Update(arguments) => update::run(arguments, &common, console),
        Command::Status(arguments) => status::run(&arguments, &common, console),
        Command::Plan(arguments) => plan::run(&arguments, &common, console),
        Command::Validate(arguments) => validate::run(&arguments, &common, console),
        Command::Install(arguments) => install::install(&arguments, &common, console),
        Command::Uninstall => install::uninstall(&common, console),
        Command::MergeDriver(arguments) => merge_driver::run(&arguments),
        Command::Explain { rule } => reference::explain(rule.as_deref(), console),
        Command::Schema { name } => reference::schema(name.as_deref(), console),
        Command::Completions { shell } => {
            Ok(reference::completions(shell, Cli::command(), console))
        }
    };
    ExitCode::from(console.finish(outcome) as u8)
}

/// Puts `check` before flags and paths that come with no command. A mistyped command is left for clap to correct.
fn with_default_command(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let takes_value = |flag: &OsString| flag == "--config" || flag == "--color";
    let is_common = |word: &str| {
        matches!(word, "-q" | "--quiet" | "-v" | "--verbose") || word.starts_with("--co")
    };
    let words = arguments
        .windows(2)
        .filter(|pair| !takes_value(&pair[0]))
        .map(|pair| pair[1].to_string_lossy());
    let needs_check = words
        .into_iter()
        .find(|word| !is_common(word))
        .is_none_or(|first| {
            let is_own = matches!(&*first, "-h" | "--help" | "-V" | "--version" | "help")
                || Command::has_subcommand(&first);
            !is_own
                && (first.starts_with('-') || first.contains('/') || Path::new(&*first).exists())
        });
    if needs_check {
        arguments.insert(arguments.len().min(1), "check".into());
    }
    arguments
}
