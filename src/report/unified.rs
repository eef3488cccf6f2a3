//! A unified diff of one file.

use std::fmt::Write;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use similar::TextDiff;

use super::{BOLD, GREEN, Printer};
use crate::source::text::printable_lines;

/// After this long the diff is still right, but may be longer than it need be.
const PATIENCE: Duration = Duration::from_secs(2);
const HEADER_LINES: usize = 2;

/// A new file has no old text.
pub fn diff(path: &str, old: Option<&str>, new: &str, printer: Printer) -> String {
    let path = printer.path(path);
    let old_name = match old {
        Some(_) => format!("a/{path}"),
        None => "/dev/null".to_owned(),
    };
    let new_name = format!("b/{path}");
    let diff = TextDiff::configure()
        .timeout(PATIENCE)
        .diff_lines(old.unwrap_or_default(), new);
    let text = diff.unified_diff().header(&old_name, &new_name).to_string();
    let text = printable_lines(&text);
    if printer.has_colour {
        coloured(&text)
    } else {
        text
    }
}

fn coloured(diff: &str) -> String {
    let mut out = String::new();
    for (index, line) in diff.lines().enumerate() {
        let style = match line.as_bytes() {
            _ if index < HEADER_LINES => BOLD,
            [b'+', ..] => GREEN,
            [b'-', ..] => AnsiColor::Red.on_default(),
            [b'@', ..] => AnsiColor::Cyan.on_default(),
            _ => Style::new(),
        };
        let _ = writeln!(out, "{style}{line}{style:#}");
    }
    out
}
