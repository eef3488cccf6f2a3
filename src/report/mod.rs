//! Reports as text, one file a format. Nothing here knows a rule.

pub mod blame;
pub mod briefing;
pub mod claim;
mod current_folder;
pub mod diff;
pub mod edit;
mod excerpt;
mod fingerprint;
pub mod github;
pub mod gitlab;
pub mod hook;
pub mod human;
pub mod json;
pub mod junit;
mod markdown;
mod phrase;
pub mod plan;
pub mod sarif;
pub mod short;
pub mod status;
pub mod tidy;
mod unified;

use anstyle::{AnsiColor, Style};
pub use current_folder::CurrentFolder;

use crate::diagnostic::{Finding, Phrase};
use crate::source::text::{is_unprintable, printable};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::BrightRed.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default();

/// How text for people is shown.
#[derive(Clone, Copy)]
pub struct Printer<'v> {
    pub current_folder: &'v CurrentFolder,
    pub has_colour: bool,
}

impl Printer<'_> {
    /// One line of text, made safe for a terminal, in a style.
    pub fn paint(self, style: Style, text: &str) -> String {
        let text = printable(text);
        if self.has_colour {
            format!("{style}{text}{style:#}")
        } else {
            text.into_owned()
        }
    }

    pub fn phrase(self, phrase: &Phrase) -> String {
        printable(&self.current_folder.phrase(phrase)).into_owned()
    }

    pub fn path(self, path: &str) -> String {
        printable(&self.current_folder.show(path)).into_owned()
    }
}

/// A finding's help for a CI system, where commands run from the repository's root.
fn help_from_root(finding: &Finding) -> String {
    CurrentFolder::default().phrase(&finding.help)
}

/// Indented JSON. serde_json leaves some control characters raw, which a terminal would act on.
pub fn pretty_json(value: &impl serde::Serialize) -> String {
    let text = serde_json::to_string_pretty(value)
        .expect("reports hold only strings, numbers and string keys");
    let mut escaped = String::with_capacity(text.len() + 1);
    for c in text.chars() {
        if c >= '\x7f' && is_unprintable(c) {
            escaped += &format!("\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped + "\n"
}
