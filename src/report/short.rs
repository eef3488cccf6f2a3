//! One line a finding, as editors and `grep` expect.

use super::{Printer, RED, YELLOW};
use crate::diagnostic::{Finding, Level, Report};
use crate::source::text::printable;

pub fn render(report: &Report, printer: Printer) -> String {
    report
        .findings
        .iter()
        .map(|finding| line(finding, printer))
        .collect()
}

fn line(finding: &Finding, printer: Printer) -> String {
    let (start, style) = (
        finding.main.start(),
        if finding.level == Level::Error {
            RED
        } else {
            YELLOW
        },
    );
    let tag = printer.paint(
        style,
        &format!("{}[{}]", finding.level.name(), finding.rule.id),
    );
    format!(
        "{}:{}:{}: {tag} {}\n",
        printer.path(finding.main.path()),
        start.line,
        start.column,
        printable(&finding.message)
    )
}
