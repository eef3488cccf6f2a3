//! Why an agent that ends its turn is sent back.

use super::{Printer, short};
use crate::diagnostic::{Error, Finding, Level};
use crate::source::text::{clip_to, count};

/// In bytes, so it holds however an agent counts characters.
const LONGEST_REASON: usize = 6000;
/// In characters, of a finding's line or its help. Even in wide characters, one finding always fits.
const LONGEST_LINE: usize = 600;
/// For the line that counts what is left out.
const SPARE: usize = 100;
const OPENING: &str = "taskdrift checked the task files at the end of this turn, and found:\n\n";
const CLOSING: &str = "\nAn error fails `taskdrift check`. A warning about something that was done on \
    purpose needs no change, and what is someone else's change is to be left alone. \
    Never tick a task or create a file just to silence a finding.";

const ANSWER_AGAIN: &str =
    " Then give your whole answer again, since your next message takes its place.";

/// What is added must come in order of importance: once something does not fit, the rest is only counted.
#[derive(Default)]
pub struct Reason {
    text: String,
    left_out: usize,
}

impl Reason {
    pub fn add_trouble(&mut self, error: &Error, printer: Printer) {
        let line = trouble_line(error, printer);
        self.add(&line, error.help.as_ref().map(|help| printer.phrase(help)));
    }

    /// Adds the findings of one level, and returns those that fit.
    pub fn add_findings<'f>(
        &mut self,
        findings: &'f [Finding],
        level: Level,
        printer: Printer,
    ) -> Vec<&'f Finding> {
        let mut shown = Vec::new();
        for finding in findings.iter().filter(|finding| finding.level == level) {
            let line = short::line(finding, printer);
            if self.add(line.trim_end(), Some(printer.phrase(&finding.help))) {
                shown.push(finding);
            }
        }
        shown
    }

    pub fn text(&self, is_for_subagent: bool) -> String {
        let mut reason = format!("{OPENING}{}", self.text);
        if self.left_out > 0 {
            let more = count(self.left_out, "more finding");
            reason += &format!("... and {more}; `taskdrift check` lists the errors\n");
        }
        reason + CLOSING + if is_for_subagent { ANSWER_AGAIN } else { "" }
    }

    fn add(&mut self, line: &str, help: Option<String>) -> bool {
        let mut entry = format!("{}\n", clip_to(line, LONGEST_LINE));
        if let Some(help) = help {
            entry += &format!("  help: {}\n", clip_to(&help, LONGEST_LINE));
        }
        let room = LONGEST_REASON
            - OPENING.len()
            - CLOSING.len()
            - ANSWER_AGAIN.len()
            - SPARE
            - self.text.len();
        let fits = self.left_out == 0 && entry.len() <= room;
        if fits {
            self.text += &entry;
        } else {
            self.left_out += 1;
        }
        fits
    }
}

pub(super) fn trouble_line(error: &Error, printer: Printer) -> String {
    let place = error.label.as_ref().map_or(String::new(), |label| {
        format!("{}:{}: ", printer.path(label.path()), label.start().line)
    });
    format!(
        "{place}taskdrift could not run: {}",
        printer.phrase(&error.message)
    )
}
