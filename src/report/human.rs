//! Annotated findings for people.

mod summary;

use std::fmt::Write;

use annotate_snippets::{
    Annotation, AnnotationKind, Element, Group, Level as Tone, Origin, Renderer, Snippet, Title,
};
pub use summary::{likely_lists, totals, visits};

use super::excerpt::{Excerpt, Underline, excerpts};
use super::{Printer, short};
use crate::diagnostic::{Error, Finding, Label, Level, Phrase};
use crate::source::Position;
use crate::source::text::{count, printable};
use rustc_hash::FxHashMap;

/// Each rule's further findings get one line each.
const MOST_EXCERPTS_A_RULE: usize = 3;
const MOST_FINDINGS_A_FILE: usize = 20;
const MOST_PATHS_A_GROUP: usize = 5;
/// The renderer adds its own line and column to a path, and these are wrong for a window into a
/// long line. So ours go before this mark, which printable text never holds, and the rest of the
/// line is dropped.
const END_OF_HEADER: char = '\u{fffe}';

pub fn findings(findings: &[Finding], printer: Printer) -> String {
    let (mut blocks, mut lines) = (String::new(), String::new());
    let mut seen: FxHashMap<&str, usize> = FxHashMap::default();
    for in_file in findings.chunk_by(|left, right| left.main.path() == right.main.path()) {
        let mut shown: Vec<&Finding> = in_file
            .iter()
            .filter(|finding| finding.group.is_none())
            .collect();
        let left_out = shown.len().saturating_sub(MOST_FINDINGS_A_FILE);
        if left_out > 0 {
            // Hints are the first to be left out, and then warnings.
            shown.sort_by_key(|finding| (finding.level, finding.is_hint));
            shown.truncate(MOST_FINDINGS_A_FILE);
        }
        for finding in shown {
            let earlier = seen.entry(finding.rule.id).or_default();
            if *earlier < MOST_EXCERPTS_A_RULE {
                blocks += &one(finding, printer);
            } else {
                lines += &short::marked_line(finding, printer);
            }
            *earlier += 1;
        }
        if left_out > 0 {
            let (more, path) = (
                count(left_out, "more finding"),
                printer.path(in_file[0].main.path()),
            );
            let _ = writeln!(
                lines,
                "... and {more} in {path}; `--format short` lists them all"
            );
        }
    }
    blocks.extend(
        groups(findings)
            .iter()
            .map(|members| folded(members, printer)),
    );
    if lines.is_empty() {
        blocks
    } else {
        blocks + &lines + "\n"
    }
}

pub fn error(error: &Error, printer: Printer) -> String {
    let title = Tone::ERROR.primary_title(printer.phrase(&error.message));
    let labels = error.label.as_deref().into_iter();
    block(title, labels, &[], error.help.as_ref(), printer)
}

/// The members of each group, in the order in which the groups first appear.
fn groups(findings: &[Finding]) -> Vec<Vec<&Finding>> {
    let mut groups: Vec<Vec<&Finding>> = Vec::new();
    for finding in findings.iter().filter(|finding| finding.group.is_some()) {
        let existing = groups
            .iter_mut()
            .rfind(|members| members[0].group == finding.group);
        match existing {
            Some(members) => members.push(finding),
            None => groups.push(vec![finding]),
        }
    }
    groups
}

fn safe(text: &str) -> String {
    printable(text).into_owned()
}

fn title<'t>(finding: &'t Finding, message: &str) -> Title<'t> {
    let tone = match finding.level {
        Level::Error => Tone::ERROR,
        Level::Warning if finding.is_hint => Tone::NOTE.with_name("hint"),
        Level::Warning => Tone::WARNING,
    };
    tone.primary_title(safe(message)).id(finding.rule.id)
}

fn one(finding: &Finding, printer: Printer) -> String {
    let title = title(finding, &finding.message);
    let labels = std::iter::once(&finding.main).chain(&finding.related);
    block(title, labels, &[], Some(&finding.help), printer) + "\n"
}

fn folded(members: &[&Finding], printer: Printer) -> String {
    let first = members[0];
    let group = match &first.group {
        Some(group) if members.len() > 1 => group,
        _ => return one(first, printer),
    };
    let mut paths: Vec<String> = members
        .iter()
        .take(MOST_PATHS_A_GROUP)
        .map(|finding| printer.path(finding.main.path()))
        .collect();
    if members.len() > paths.len() {
        paths.push(format!("... and {} more", members.len() - paths.len()));
    }
    let specs = count(members.len(), "spec");
    let title = title(first, &format!("{specs} {}", printer.phrase(&group.title)));
    let labels = std::iter::empty();
    block(title, labels, &paths, Some(&group.help), printer) + "\n"
}

fn block<'f>(
    title: Title<'f>,
    labels: impl Iterator<Item = &'f Label>,
    paths: &'f [String],
    help: Option<&Phrase>,
    printer: Printer,
) -> String {
    let mut group = Group::with_title(title);
    for excerpt in excerpts(labels) {
        group = group.element(element(excerpt, printer));
    }
    group = group.elements(paths.iter().map(Origin::path));
    if let Some(help) = help {
        group = group.element(Tone::HELP.message(printer.phrase(help)));
    }
    let renderer = if printer.has_colour {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    let mut out = String::new();
    for line in renderer.render(&[group]).lines() {
        let end = line.find(END_OF_HEADER).unwrap_or(line.len());
        out.push_str(&line[..end]);
        out.push('\n');
    }
    out
}

fn element<'f>(excerpt: Excerpt<'f>, printer: Printer) -> Element<'f> {
    let Position { line, column } = excerpt.position;
    let path = printer.path(excerpt.path);
    let header = format!("{path}:{line}:{column}{END_OF_HEADER}");
    if excerpt.text.is_empty() {
        return Origin::path(header).into();
    }
    Snippet::source(excerpt.text)
        .path(header)
        .line_start(excerpt.first_line)
        .fold(false)
        .annotations(excerpt.underlines.into_iter().map(annotation))
        .into()
}

fn annotation(underline: Underline<'_>) -> Annotation<'_> {
    let kind = if underline.is_main {
        AnnotationKind::Primary
    } else {
        AnnotationKind::Context
    };
    let annotation = kind.span(underline.range);
    if underline.message.is_empty() {
        annotation
    } else {
        annotation.label(safe(underline.message))
    }
}
