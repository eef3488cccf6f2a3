//! Annotated findings for people.

use std::fmt::Write;

use annotate_snippets::{AnnotationKind, Element, Group, Level as Tone, Origin, Renderer, Snippet};

use super::excerpt::{Excerpt, excerpts};
use super::{BOLD, GREEN, Printer, RED, YELLOW};
use crate::diagnostic::{Error, Finding, Label, Level, Phrase, Report};
use crate::source::Position;
use crate::source::text::{count, list, printable};

const MOST_FINDINGS_A_FILE: usize = 20;
/// The renderer adds its own line and column to a path, and these are wrong for a window into a long line.
/// So ours go before this mark, which printable text never holds, and the rest of the line is dropped.
const END_OF_HEADER: char = '\u{fffe}';

pub fn findings(findings: &[Finding], printer: Printer) -> String {
    let mut out = String::new();
    let mut groups: Vec<Vec<&Finding>> = Vec::new();
    for finding in findings.iter().filter(|finding| finding.group.is_some()) {
        match groups
            .iter_mut()
            .rev()
            .find(|members| members[0].group == finding.group)
        {
            Some(members) => members.push(finding),
            None => groups.push(vec![finding]),
        }
    }
    for in_file in findings.chunk_by(|left, right| left.main.path() == right.main.path()) {
        let mut single: Vec<&Finding> = in_file
            .iter()
            .filter(|finding| finding.group.is_none())
            .collect();
        // When some must be left out, warnings go first.
        if single.len() > MOST_FINDINGS_A_FILE {
            single.sort_by_key(|finding| finding.level);
        }
        out.extend(
            single
                .iter()
                .take(MOST_FINDINGS_A_FILE)
                .map(|finding| one(finding, printer)),
        );
        if single.len() > MOST_FINDINGS_A_FILE {
            let (rest, path) = (
                count(single.len() - MOST_FINDINGS_A_FILE, "more finding"),
                printer.path(in_file[0].main.path()),
            );
            let _ = writeln!(
                out,
                "... and {rest} in {path}; `--format short` lists them all\n"
            );
        }
    }
    out.extend(groups.iter().map(|members| folded(members, printer)));
    out
}

pub fn error(error: &Error, printer: Printer) -> String {
    let labels = error.label.as_deref().into_iter();
    block(
        Tone::ERROR.primary_title(printer.phrase(&error.message)),
        labels,
        &[],
        error.help.as_ref(),
        printer,
    )
}

/// The closing line, and any advice after it.
pub fn totals(report: &Report, printer: Printer) -> String {
    let (errors, warnings) = (report.count(Level::Error), report.count(Level::Warning));
    let counted = [(report.specs, "spec"), (report.assignments, "assignment")];
    let checked = list(
        counted
            .iter()
            .filter(|(number, _)| *number > 0)
            .map(|&(number, noun)| count(number, noun)),
        "and",
    );
    let found = [(errors, "error", RED), (warnings, "warning", YELLOW)];
    let found = list(
        found
            .iter()
            .filter(|(number, ..)| *number > 0)
            .map(|&(n, noun, style)| printer.paint(style, &count(n, noun))),
        "and",
    );
    let mut line = match (checked.is_empty(), found.is_empty()) {
        (true, true) if report.is_touched_only => {
            "Nothing to check: the change touches no spec and no assignment.".to_owned()
        }
        (true, true) => format!(
            "Nothing to check in {}: looked for tasks.md under specs/, .agent-os/ and openspec/changes/, \
             for pairs of task files and for assignments. --verbose lists what was passed over.",
            match printer.path("").as_str() {
                "." => "this folder".to_owned(),
                root => format!("{root}/"),
            }
        ),
        (true, false) => format!("Found {found}."),
        (false, true) => format!(
            "Checked {checked}: {}.",
            printer.paint(
                GREEN,
                if report.old_findings > Some(0) {
                    "no new problems"
                } else {
                    "no problems"
                }
            )
        ),
        (false, false) => format!("Checked {checked}: {found}."),
    };
    let asides = [
        (
            report.old_findings.unwrap_or(0),
            "older finding",
            "not shown",
        ),
        (
            report.uncompared_specs,
            "spec",
            "not compared (no tasks.json of ours)",
        ),
        (report.broken_specs, "spec", "too broken to compare"),
        (
            report.stray_lists,
            "tasks.md file",
            "outside any spec folder passed over",
        ),
    ];
    line.extend(
        asides
            .iter()
            .filter(|(number, ..)| *number > 0)
            .map(|&(number, noun, what)| format!(" {} {what}.", count(number, noun))),
    );
    line.push('\n');
    line.extend(
        report
            .advice
            .iter()
            .map(|advice| printer.paint(BOLD, &printer.phrase(advice)) + "\n"),
    );
    line
}

/// For `--verbose`.
pub fn visits(report: &Report, printer: Printer) -> String {
    let all = report.checked.iter().map(|visit| ("checked", visit)).chain(
        report
            .passed_over
            .iter()
            .map(|visit| ("passed over", visit)),
    );
    all.map(|(verb, visit)| format!("{verb} {} ({})\n", printer.path(&visit.path), visit.outcome))
        .collect()
}

fn safe(text: &str) -> String {
    printable(text).into_owned()
}

fn title<'t>(finding: &'t Finding, message: &str) -> annotate_snippets::Title<'t> {
    let tone = if finding.level == Level::Error {
        Tone::ERROR
    } else {
        Tone::WARNING
    };
    tone.primary_title(safe(message)).id(finding.rule.id)
}

fn one(finding: &Finding, printer: Printer) -> String {
    let labels = [&finding.main].into_iter().chain(&finding.related);
    block(
        title(finding, &finding.message),
        labels,
        &[],
        Some(&finding.help),
        printer,
    ) + "\n"
}

fn folded(members: &[&Finding], printer: Printer) -> String {
    let Some(group) = members[0].group.as_ref().filter(|_| members.len() > 1) else {
        return one(members[0], printer);
    };
    let mut paths: Vec<String> = members
        .iter()
        .take(5)
        .map(|finding| printer.path(finding.main.path()))
        .collect();
    if members.len() > paths.len() {
        paths.push(format!("... and {} more", members.len() - paths.len()));
    }
    let message = format!(
        "{} {}",
        count(members.len(), "spec"),
        printer.phrase(&group.title)
    );
    block(
        title(members[0], &message),
        std::iter::empty(),
        &paths,
        Some(&group.help),
        printer,
    ) + "\n"
}

fn block<'f>(
    title: annotate_snippets::Title<'f>,
    labels: impl Iterator<Item = &'f Label>,
    paths: &'f [String],
    help: Option<&Phrase>,
    printer: Printer,
) -> String {
    let group = Group::with_title(title)
        .elements(
            excerpts(labels)
                .into_iter()
                .map(|excerpt| element(excerpt, printer)),
        )
        .elements(paths.iter().map(Origin::path))
        .elements(help.map(|help| Tone::HELP.message(printer.phrase(help))));
    let renderer = if printer.has_colour {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    let rendered = renderer.render(&[group]);
    rendered
        .lines()
        .flat_map(|line| [line.split(END_OF_HEADER).next().unwrap_or(line), "\n"])
        .collect()
}

fn element<'f>(excerpt: Excerpt<'f>, printer: Printer) -> Element<'f> {
    let Position { line, column } = excerpt.position;
    let header = format!(
        "{}:{line}:{column}{END_OF_HEADER}",
        printer.path(excerpt.path)
    );
    if excerpt.text.is_empty() {
        return Origin::path(header).into();
    }
    let underlines = excerpt.underlines.into_iter().map(|underline| {
        let kind = if underline.is_main {
            AnnotationKind::Primary
        } else {
            AnnotationKind::Context
        };
        kind.span(underline.range)
            .label((!underline.message.is_empty()).then(|| safe(underline.message)))
    });
    Snippet::source(excerpt.text)
        .path(header)
        .line_start(excerpt.first_line)
        .fold(false)
        .annotations(underlines)
        .into()
}
