//! A unified diff of one file.

use std::time::Duration;

use anstyle::{AnsiColor, Style};
use similar::TextDiff;

use super::{BOLD, GREEN, Printer};
use crate::source::text::printable_lines;

/// After this long the diff is still right, but may be longer than it need be.
const PATIENCE: Duration = Duration::from_secs(2);

/// A new file has no old text.
pub fn unified(path: &str, old: Option<&str>, new: &str, printer: Printer) -> String {
    let path = printer.path(path);
    let old_name = old.map_or_else(|| "/dev/null".to_owned(), |_| format!("a/{path}"));
    let diff = TextDiff::configure()
        .timeout(PATIENCE)
        .diff_lines(old.unwrap_or_default(), new);
    let text = printable_lines(
        &diff
            .unified_diff()
            .header(&old_name, &format!("b/{path}"))
            .to_string(),
    );
    if !printer.has_colour {
        return text;
    }
    let paint = |(index, line): (usize, &str)| {
        let style = match line.as_bytes() {
            _ if index < 2 => BOLD,
            [b'+', ..] => GREEN,
            [b'-', ..] => AnsiColor::Red.on_default(),
            [b'@', ..] => AnsiColor::Cyan.on_default(),
            _ => Style::new(),
        };
        format!("{style}{line}{style:#}\n")
    };
    text.lines().enumerate().map(paint).collect()
}
