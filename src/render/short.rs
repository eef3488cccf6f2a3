//! One line a finding, as editors and `grep` expect.

use super::{Look, RED, YELLOW};
use crate::diagnostic::{Finding, Level, Report};
use crate::text::printable;

pub fn render(report: &Report, look: Look) -> String {
    report
        .findings
        .iter()
        .map(|finding| line(finding, look))
        .collect()
}

fn line(finding: &Finding, look: Look) -> String {
    let (start, style) = (
        finding.main.start(),
        if finding.level == Level::Error {
            RED
        } else {
            YELLOW
        },
    );
    let tag = look.paint(
        style,
        &format!("{}[{}]", finding.level.name(), finding.rule.id),
    );
    format!(
        "{}:{}:{}: {tag} {}\n",
        look.path(finding.main.path()),
        start.line,
        start.column,
        printable(&finding.message)
    )
}
