//! The talk at a terminal: one list after another, with each answer written at once.

use std::collections::{BTreeSet, VecDeque};
use std::ops::ControlFlow;

use jiff::Timestamp;

use super::prompt::{self, Choice};
use crate::cli::Invocation;
use crate::commands::{Answer, Case, OpenTask, Outcome, Reason, Tidying};
use crate::edit::tracker::Side;
use crate::report::{GREEN, tidy};
use crate::source::text::{count, list, printable};
use crate::syntax::markdown::Closed;

struct Sitting<'s> {
    tidying: &'s Tidying<'s>,
    invocation: &'s Invocation,
    now: Timestamp,
    waiting: VecDeque<Case>,
    /// How many lists there were to ask about at the start.
    total: usize,
    ticked: usize,
    closed: usize,
    settled: usize,
    written: BTreeSet<String>,
    /// Commands that are left to the user.
    to_archive: Vec<String>,
}

pub fn hold(tidying: &Tidying, cases: Vec<Case>, now: Timestamp, invocation: &Invocation) {
    let (finished, waiting): (Vec<Case>, Vec<Case>) = cases
        .into_iter()
        .partition(|case| case.reasons == [Reason::Unarchived]);
    let mut sitting = Sitting {
        tidying,
        invocation,
        now,
        total: waiting.len(),
        waiting: waiting.into(),
        ticked: 0,
        closed: 0,
        settled: 0,
        written: BTreeSet::new(),
        to_archive: finished.iter().filter_map(tidy::archive_command).collect(),
    };
    while let Some(case) = sitting.waiting.pop_front() {
        let is_alike =
            |other: &Case| other.reasons[0] == Reason::Tracker && other.dispute == case.dispute;
        let flow = if is_alike(&case) && sitting.waiting.iter().any(is_alike) {
            let (mut alike, rest): (VecDeque<Case>, _) =
                sitting.waiting.drain(..).partition(is_alike);
            sitting.waiting = rest;
            alike.push_front(case);
            sitting.ask_of_alike(alike.into())
        } else {
            sitting.ask_of(case)
        };
        if flow.is_break() {
            break;
        }
    }
    sitting.sum_up();
}

impl Sitting<'_> {
    /// Asks again for as long as an answer leaves something to decide.
    fn ask_of(&mut self, mut case: Case) -> ControlFlow<()> {
        let console = &self.invocation.console;
        let mut is_shown = false;
        loop {
            if !std::mem::replace(&mut is_shown, true) {
                console.print(&tidy::screen(
                    &case,
                    &self.place(1),
                    self.now,
                    prompt::columns(),
                    console.printer(),
                ));
            }
            let choice = prompt::choose(case.id().name(), &offered(&case), console);
            match choice {
                Choice::Keep => return ControlFlow::Continue(()),
                Choice::Quit => return ControlFlow::Break(()),
                Choice::Tick | Choice::Pick => {
                    let tasks = if choice == Choice::Tick {
                        case.likely_done()
                    } else {
                        prompt::pick(&case.open, console)
                    };
                    let Some(tasks) = self.confirm_checklists(tasks) else {
                        return ControlFlow::Break(());
                    };
                    if tasks.is_empty() {
                        continue;
                    }
                    if self.write(&case, &Answer::Tick(&tasks)) {
                        self.ticked += tasks.len();
                        self.confirm(&format!("Ticked {}.", count(tasks.len(), "task")));
                    }
                }
                Choice::Shipped | Choice::Abandoned => {
                    let how = if choice == Choice::Shipped {
                        Closed::Shipped
                    } else {
                        Closed::Abandoned
                    };
                    let Some(reason) = prompt::ask("Why? Just Enter gives no reason:", console)
                    else {
                        return ControlFlow::Break(());
                    };
                    if self.write(&case, &Answer::Close(how, &reason)) {
                        self.closed += 1;
                        self.confirm(&format!("Closed as {}.", how.name()));
                    }
                }
                Choice::ListIsRight | Choice::TrackerIsRight => {
                    self.settle(std::slice::from_ref(&case), choice)
                }
            }
            let Some(fresh) = self.tidying.afresh(case.id()) else {
                return ControlFlow::Continue(());
            };
            // A tick makes the list new, but leaves its other tasks as doubtful as they were.
            let is_still_open = matches!(choice, Choice::Tick | Choice::Pick)
                && fresh.open.len() + fresh.other_open.len() > 0;
            if !is_still_open
                && fresh
                    .reasons
                    .iter()
                    .all(|&reason| reason == Reason::Unarchived)
            {
                self.to_archive.extend(tidy::archive_command(&fresh));
                return ControlFlow::Continue(());
            }
            (case, is_shown) = (fresh, false);
        }
    }

    /// Whatever else is to be decided of these lists is asked next.
    fn ask_of_alike(&mut self, cases: Vec<Case>) -> ControlFlow<()> {
        let console = &self.invocation.console;
        console.print(&tidy::screen_of_alike(
            &cases,
            &self.place(cases.len()),
            console.printer(),
        ));
        let mut choices = sides(&cases[0]);
        choices.extend([Choice::Keep, Choice::Quit]);
        let choice = prompt::choose(&format!("all {}", cases.len()), &choices, console);
        match choice {
            Choice::Quit => return ControlFlow::Break(()),
            Choice::Keep => {}
            _ => self.settle(&cases, choice),
        }
        for mut case in cases
            .iter()
            .rev()
            .filter_map(|case| self.tidying.afresh(case.id()))
        {
            if choice == Choice::Keep {
                case.reasons.retain(|&reason| reason != Reason::Tracker);
            }
            if !case.reasons.is_empty() {
                self.waiting.push_front(case);
            }
        }
        ControlFlow::Continue(())
    }

    fn settle(&mut self, cases: &[Case], choice: Choice) {
        let side = if choice == Choice::ListIsRight {
            Side::List
        } else {
            Side::Tracker
        };
        let settled = cases
            .iter()
            .filter(|case| self.write(case, &Answer::Right(side)))
            .count();
        if settled > 0 {
            self.settled += settled;
            let lists = count(settled, "list");
            self.confirm(&match side {
                Side::List => format!("The tracker now follows {lists}."),
                Side::Tracker => format!("Set the status of {lists} to the tracker's."),
            });
        }
    }

    /// A heading is done only once its checklist is. Nothing at the end of input.
    fn confirm_checklists<'t>(&self, mut tasks: Vec<&'t OpenTask>) -> Option<Vec<&'t OpenTask>> {
        let checks: usize = tasks.iter().map(|task| task.open_checks).sum();
        if checks > 0 {
            let headings = tasks
                .iter()
                .filter(|task| task.open_checks > 0)
                .map(|task| &task.id);
            let question = format!(
                "That also ticks {} beneath {}. Go on? [y/N]",
                count(checks, "checklist item"),
                list(headings, "and")
            );
            if !prompt::ask(&question, &self.invocation.console)?
                .to_lowercase()
                .starts_with('y')
            {
                tasks.retain(|task| task.open_checks == 0);
            }
        }
        Some(tasks)
    }

    /// Returns whether it was written, and else says why not.
    fn write(&mut self, case: &Case, answer: &Answer) -> bool {
        let console = &self.invocation.console;
        match self.tidying.answer(case, answer) {
            Outcome::Edited(edit) => {
                for remark in &edit.remarks {
                    console.print(&format!("note: {}\n", console.printer().phrase(remark)));
                }
                self.written.extend(
                    edit.changed_files()
                        .iter()
                        .map(|file| file.new.path.clone()),
                );
                return true;
            }
            unwritten => drop(self.invocation.show_outcome(unwritten, false)),
        }
        false
    }

    fn confirm(&self, what: &str) {
        let console = &self.invocation.console;
        console.print(&format!("{}\n", console.printer().paint(GREEN, what)));
    }

    /// Where the lists that are on screen stand among all.
    fn place(&self, on_screen: usize) -> String {
        let last = self.total - self.waiting.len();
        match on_screen {
            1 => format!("\n({last}/{}) ", self.total),
            _ => format!("\n({}-{last}/{}) ", last + 1 - on_screen, self.total),
        }
    }

    fn sum_up(&self) {
        let deeds = [
            (self.ticked, "ticked", "task"),
            (self.closed, "closed", "list"),
            (self.settled, "corrected the status of", "list"),
        ];
        let done = deeds.iter().filter(|&&(number, ..)| number > 0);
        let done = done.map(|&(number, verb, noun)| format!("{verb} {}", count(number, noun)));
        let mut text = match self.written.len() {
            0 => "\nNothing was changed.\n".to_owned(),
            files => format!(
                "\nChanged {}: {}. Nothing is staged; `git diff` shows it all.\n",
                count(files, "file"),
                list(done, "and")
            ),
        };
        if !self.to_archive.is_empty() {
            text += "\nThese changes are finished. Archive them with their own tool, which also merges their specs:\n";
            text.extend(
                self.to_archive
                    .iter()
                    .map(|command| format!("  {}\n", printable(command))),
            );
        }
        self.invocation.console.print(&text);
    }
}

fn offered(case: &Case) -> Vec<Choice> {
    let may_tick = case.fault.is_none() && !case.open.is_empty();
    let mut choices = Vec::new();
    choices.extend((may_tick && !case.likely_done().is_empty()).then_some(Choice::Tick));
    choices.extend(may_tick.then_some(Choice::Pick));
    if case.open.len() + case.other_open.len() > 0 {
        choices.extend([Choice::Shipped, Choice::Abandoned]);
    }
    choices.extend(sides(case));
    choices.extend([Choice::Keep, Choice::Quit]);
    choices
}

/// An open entry does not say which work is left, so a plan cannot follow it.
fn sides(case: &Case) -> Vec<Choice> {
    match &case.dispute {
        Some(dispute) if dispute.stages.is_some() => {
            vec![Choice::ListIsRight, Choice::TrackerIsRight]
        }
        Some(_) => vec![Choice::ListIsRight],
        None => Vec::new(),
    }
}
