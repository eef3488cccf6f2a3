//! What an agent is told at the start of its session.

use super::hook::trouble_line;
use super::{Printer, short};
use crate::commands::Overview;
use crate::diagnostic::{Error, Finding, Level};
use crate::plan::Progress;
use crate::source::text::{brief, clip, clip_to, list, printable};

const LONGEST_LINE: usize = 280;
/// In characters. With the headings and the instructions, they come to under 1,500.
const ROOM_FOR_SPECS: usize = 750;
const ROOM_FOR_ERRORS: usize = 380;
const INSTRUCTIONS: &str = "Take a task with `taskdrift claim SPEC`. When its work is done, run \
    `taskdrift update SPEC ID --status pass`; if you cannot finish, use `--blocker \"REASON\"`.";

#[derive(Default)]
pub struct Briefing {
    /// Each with the seconds since it changed.
    specs: Vec<(i64, String)>,
    errors: Vec<String>,
}

impl Briefing {
    pub fn add(&mut self, overview: &Overview, findings: &[Finding], printer: Printer) {
        for spec in overview.specs.iter().filter(|spec| spec.is_active()) {
            // A list that has no age has not been committed yet.
            self.specs
                .push((spec.age.unwrap_or(i64::MIN), spec_line(spec, printer)));
        }
        let errors = findings
            .iter()
            .filter(|finding| finding.level == Level::Error);
        self.errors
            .extend(errors.map(|error| short::line(error, printer).trim_end().to_owned()));
    }

    pub fn add_trouble(&mut self, error: &Error, printer: Printer) {
        self.errors.push(trouble_line(error, printer));
    }

    pub fn text(mut self, is_from_npm: bool) -> Option<String> {
        let mut text = String::new();
        if !self.specs.is_empty() {
            self.specs.sort_by_key(|&(age, _)| age);
            let lines: Vec<String> = self.specs.into_iter().map(|(_, line)| line).collect();
            text += "Unfinished task lists, latest first (`taskdrift status` has more):\n";
            text += &fitted(&lines, ROOM_FOR_SPECS);
        }
        if !self.errors.is_empty() {
            text += "Errors that stand (`taskdrift check` has more):\n";
            text += &fitted(&self.errors, ROOM_FOR_ERRORS);
        }
        let how_to_run = if is_from_npm {
            " Here, put `npx` before `taskdrift`."
        } else {
            ""
        };
        (!text.is_empty()).then(|| text + INSTRUCTIONS + how_to_run)
    }
}

fn spec_line(spec: &Progress, printer: Printer) -> String {
    let (path, count) = (printer.path(&spec.path), spec.progress);
    let mut line = format!("{path}: {} of {} done", count.done, count.total);
    if let Some(next) = spec
        .tasks
        .iter()
        .find(|task| Some(&task.id) == spec.next.as_ref())
    {
        line += &format!("; next is {} {}", clip(&next.id), brief(&next.description));
    }
    let mut held = Vec::new();
    for task in spec.claims() {
        let holder = task.taken_by.as_deref().unwrap_or("this checkout");
        held.push(format!("{} by {}", clip(&task.id), clip(holder)));
    }
    if !held.is_empty() {
        line += &format!("; taken: {}", list(held, "and"));
    }
    if !spec.likely_done.is_empty() {
        let ids = spec.likely_done.iter().map(|id| clip(id));
        line += &format!("; may be done already: {}", list(ids, "and"));
    }
    printable(&line).into_owned()
}

/// The first lines, and a count of the rest.
fn fitted(lines: &[String], room: usize) -> String {
    let mut text = String::new();
    for (shown, line) in lines.iter().enumerate() {
        let entry = format!("- {}\n", clip_to(line, LONGEST_LINE));
        if text.encode_utf16().chain(entry.encode_utf16()).count() > room {
            return text + &format!("- and {} more\n", lines.len() - shown);
        }
        text += &entry;
    }
    text
}
