//! The questions that `tidy` asks at a terminal.

use std::io;

use dialoguer::MultiSelect;
use dialoguer::console::Term;

use crate::cli::console::Console;
use crate::commands::OpenTask;
use crate::report::{BOLD, tidy};
use crate::source::text::clip_to;

/// The prompt crate hides the cursor, and Ctrl-C would leave it hidden.
const SHOW_CURSOR: &str = "\x1b[?25h";

#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    Tick,
    Pick,
    Shipped,
    Abandoned,
    ListIsRight,
    TrackerIsRight,
    Keep,
    Quit,
}

impl Choice {
    /// Its letter, what the question calls it, and its help.
    fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Tick => (
                "t",
                "[t]ick those with evidence",
                "tick the open tasks that have evidence",
            ),
            Self::Pick => (
                "p",
                "[p]ick",
                "pick the tasks to tick, from all that are open",
            ),
            Self::Shipped => (
                "s",
                "close as [s]hipped",
                "close the list as shipped; this adds one line to it, and ticks nothing",
            ),
            Self::Abandoned => (
                "a",
                "[a]bandoned",
                "close the list as abandoned, in the same way",
            ),
            Self::ListIsRight => (
                "l",
                "the [l]ist is right",
                "set the tracker's entry to what the list says",
            ),
            Self::TrackerIsRight => (
                "r",
                "the tracker is [r]ight",
                "set the story's status to what the tracker says",
            ),
            Self::Keep => (
                "k",
                "[k]eep",
                "keep it as it is and go on; just Enter does the same",
            ),
            Self::Quit => (
                "q",
                "[q]uit",
                "stop here; every answer so far has been written",
            ),
        }
    }
}

pub fn columns() -> usize {
    usize::from(Term::stdout().size().1).max(40)
}

/// Asks about `subject` until it gets one of these. The end of input is `Quit`.
pub fn choose(subject: &str, offered: &[Choice], console: &Console) -> Choice {
    let mut legend = vec![String::new()];
    for (_, label, _) in offered.iter().map(|choice| choice.words()) {
        match legend.last_mut() {
            Some(line) if line.len() + label.len() + 2 < columns() => {
                *line += &format!("  {label}")
            }
            _ => legend.push(format!("  {label}")),
        }
    }
    console.print(&format!("{}\n", legend.join("\n")));
    let letters: Vec<&str> = offered.iter().map(|choice| choice.words().0).collect();
    loop {
        let Some(answer) = ask(
            &format!("{} [{},?]", clip_to(subject, 50), letters.join(",")),
            console,
        ) else {
            return Choice::Quit;
        };
        if answer.is_empty() {
            return Choice::Keep;
        }
        if let Some(&choice) = offered
            .iter()
            .find(|choice| answer.eq_ignore_ascii_case(choice.words().0))
        {
            return choice;
        }
        for (letter, _, help) in offered.iter().map(|choice| choice.words()) {
            console.print(&format!("  {letter} - {help}\n"));
        }
    }
}

/// Nothing at the end of input.
pub fn ask(question: &str, console: &Console) -> Option<String> {
    console.print(&format!("{} ", console.printer().paint(BOLD, question)));
    let mut line = String::new();
    if io::stdin().read_line(&mut line).ok()? == 0 {
        console.print("\n");
        return None;
    }
    Some(line.trim().to_owned())
}

/// Those with evidence start out picked. Escape picks none.
pub fn pick<'t>(tasks: &'t [OpenTask], console: &Console) -> Vec<&'t OpenTask> {
    // A line that wraps would not be cleared when the list is drawn again.
    let lines = tidy::lines(
        &tasks.iter().collect::<Vec<_>>(),
        columns() - 8,
        console.printer(),
    );
    let picked = MultiSelect::new()
        .with_prompt(format!(
            "{SHOW_CURSOR}Space picks, `a` picks all, Enter ticks, Esc cancels"
        ))
        .items_checked(
            lines
                .into_iter()
                .zip(tasks.iter().map(|task| !task.evidence.is_empty())),
        )
        .report(false)
        .interact_on_opt(&Term::stdout());
    picked
        .ok()
        .flatten()
        .unwrap_or_default()
        .into_iter()
        .map(|index| &tasks[index])
        .collect()
}
