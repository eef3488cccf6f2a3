//! `taskdrift tidy`

mod prompt;
mod sitting;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::{Exit, Format, Invocation, now};
use crate::commands::{Case, Tidying};
use crate::diagnostic::{Error, ProjectPath, phrase};
use crate::report::tidy;
use crate::snapshot::Repository;

#[derive(clap::Args)]
pub struct Arguments {
    /// Trees, spec folders, lists or the names of specs [default: the whole repository]
    #[arg(value_name = "SPEC")]
    paths: Vec<PathBuf>,
    /// Also ask about an unfinished list that has not changed for this many days
    #[arg(long, default_value = "30", value_name = "DAYS")]
    idle: u32,
    /// With `json`, print the lists and ask nothing
    #[arg(long, default_value = "human")]
    format: Format,
}

pub fn run(arguments: &Arguments, invocation: &mut Invocation) -> Result<Exit, Error> {
    let project = invocation.locate_specs(&arguments.paths)?;
    let (workspace, now) = (invocation.open_work_tree(&project)?, now()?);
    let tidying = Tidying::new(&workspace, now, arguments.idle)?;
    let (cases, unread) = with_progress_bar(&tidying);
    if project
        .repository
        .as_ref()
        .is_some_and(Repository::is_shallow)
    {
        invocation.note(&"this clone is shallow, so much evidence is missing; run `git fetch --unshallow` first".into());
    }
    for path in unread {
        invocation.note(&phrase![
            ProjectPath(path),
            " cannot be read, and is left out; `taskdrift check` shows why"
        ]);
    }
    let console = &invocation.console;
    if arguments.format == Format::Json {
        console.print(&tidy::json(&cases, &console.current_folder));
    } else if cases.is_empty() {
        console.print(tidy::NOTHING);
    } else if io::stdin().is_terminal() && io::stdout().is_terminal() {
        sitting::hold(&tidying, cases, now, invocation);
    } else {
        console.print(&tidy::with_commands(&cases, now, console.printer()));
    }
    Ok(Exit::Fine)
}

/// The bar shows only at a terminal, and only once a second has passed.
fn with_progress_bar<'t>(tidying: &'t Tidying) -> (Vec<Case>, Vec<&'t str>) {
    let style =
        ProgressStyle::with_template("{spinner} Looking for evidence {bar:20} {pos}/{len} lists");
    let bar = ProgressBar::with_draw_target(
        Some(tidying.specs.len() as u64),
        ProgressDrawTarget::hidden(),
    );
    let bar = &bar.with_style(style.expect("the template is ours"));
    let (finished, waiting) = mpsc::channel::<()>();
    let cases = std::thread::scope(|scope| {
        scope.spawn(move || {
            if waiting.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.enable_steady_tick(Duration::from_millis(100));
            }
        });
        let cases = tidying.cases(|| bar.inc(1));
        drop(finished);
        cases
    });
    bar.finish_and_clear();
    cases
}
