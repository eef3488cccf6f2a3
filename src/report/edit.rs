//! What an edit changed, or why it was refused.

use super::short;
use super::{BOLD, Printer, human, unified};
use crate::commands::Outcome;
use crate::commands::TickReview;
use crate::diagnostic::{Error, ProjectPath, phrase, sort_findings};
use crate::edit::{Edit, Refusal};
use crate::source::paths;
use crate::source::text::quoted;
use crate::source::text::{count, list, printable};

pub fn changes(edit: &Edit, printer: Printer) -> String {
    let files = edit.changed_files();
    if files.is_empty() && edit.remarks.is_empty() {
        return String::new();
    }
    let mut text = printer.paint(BOLD, &printer.path(edit.after.id.path()));
    if files.is_empty() {
        text += ": unchanged\n";
    } else {
        let names = files.iter().map(|file| paths::name(&file.new.path));
        text += &format!(": wrote {}\n", list(names, "and"));
        for change in &edit.changes {
            text += &format!("  {}\n", printable(change));
        }
    }
    for remark in &edit.remarks {
        text += &format!("  note: {}\n", printer.phrase(remark));
    }
    text
}

pub fn diff(edit: &Edit, printer: Printer) -> String {
    let mut text = String::new();
    for file in edit.changed_files() {
        let old = file.old.map(|old| old.text.as_str());
        text += &unified::diff(&file.new.path, old, &file.new.text, printer);
    }
    text
}

/// `outcome` is worded to follow the spec's path.
pub fn refusal(path: &str, outcome: &str, mut refusal: Refusal, printer: Printer) -> String {
    sort_findings(&mut refusal.findings);
    let message = phrase![ProjectPath(path), format!(" {outcome}: {}", refusal.reason)];
    let error = Error::new(message).help(refusal.help);
    human::findings(&refusal.findings, printer) + &human::error(&error, printer) + "\n"
}

/// How many specs a sync left in each state.
#[derive(Default)]
pub struct Tally {
    changed: usize,
    unchanged: usize,
    refused: usize,
    failed: usize,
    passed_over: usize,
}

impl Tally {
    pub fn add(&mut self, outcome: &Outcome) {
        match outcome {
            Outcome::Edited(_) if outcome.has_changes() => self.changed += 1,
            Outcome::Edited(_) => self.unchanged += 1,
            Outcome::Refused { .. } => self.refused += 1,
            Outcome::Failed(_) => self.failed += 1,
            Outcome::PassedOver => self.passed_over += 1,
        }
    }

    pub fn closing_line(&self, is_of_trackers: bool) -> String {
        let mut specs = 0;
        let mut counts = Vec::new();
        for (number, state) in [
            (self.changed, "changed"),
            (self.unchanged, "unchanged"),
            (self.refused, "refused"),
            (self.failed, "not writable"),
            (
                self.passed_over,
                if is_of_trackers {
                    "in no tracker"
                } else {
                    "with no tasks.json of ours (name its folder to get one)"
                },
            ),
        ] {
            if number > 0 {
                specs += number;
                counts.push(format!("{number} {state}"));
            }
        }
        match specs {
            0 => "No spec was found.\n".to_owned(),
            _ => format!("{}: {}.\n", count(specs, "spec"), counts.join(", ")),
        }
    }
}

pub fn tick_review(tick_review: &TickReview, printer: Printer) -> String {
    let mut text = String::new();
    for finding in &tick_review.findings {
        text += &short::line(finding, printer);
        text += &format!("  help: {}\n", printer.phrase(&finding.help));
    }
    for (task, checks) in &tick_review.open_checks {
        let words = list(checks.iter().map(|words| quoted(words)), "and");
        text += &format!(
            "note: {} is ticked, but its checklist still has {} open\n",
            printable(task),
            printable(&words)
        );
    }
    text
}
