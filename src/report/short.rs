//! One line a finding, as editors and `grep` expect.

use super::{Printer, RED, YELLOW};
use crate::diagnostic::{Finding, Level, Report};
use crate::source::Position;
use crate::source::text::printable;

pub fn render(report: &Report, printer: Printer) -> String {
    report
        .findings
        .iter()
        .map(|finding| marked_line(finding, printer))
        .collect()
}

pub(super) fn marked_line(finding: &Finding, printer: Printer) -> String {
    with_message(finding, &finding.marked_message(), printer)
}

/// For whoever has just caused the finding, to whom a hint is as good as any warning.
pub(super) fn line(finding: &Finding, printer: Printer) -> String {
    with_message(finding, &finding.message, printer)
}

fn with_message(finding: &Finding, message: &str, printer: Printer) -> String {
    let path = printer.path(finding.main.path());
    let Position { line, column } = finding.main.start();
    let style = match finding.level {
        Level::Error => RED,
        Level::Warning => YELLOW,
    };
    let tag = match finding.rule.page {
        // There is no rule to look up.
        "" => format!("{}:", finding.rule.id),
        _ => format!("{}[{}]", finding.level.name(), finding.rule.id),
    };
    let tag = printer.paint(style, &tag);
    let message = printable(message);
    format!("{path}:{line}:{column}: {tag} {message}\n")
}
