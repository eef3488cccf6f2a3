//! Lines of a `tasks.md` that look like tasks and were not read as tasks.

use rustc_hash::FxHashSet;

use super::{Context, Findings};
use crate::formats::list::TaskList;
use crate::source::Span;
use crate::source::text::{clip, quoted};
use crate::syntax::markdown::{NearMiss, NearMissKind};

pub fn malformed_task(context: &Context, findings: &mut Findings) {
    let Some(list) = context.spec().and_then(|spec| spec.list.as_ref()) else {
        return;
    };
    // A conflict explains all the rest.
    if list.outline.conflict.is_some() {
        return;
    }
    for miss in list
        .outline
        .near_misses
        .iter()
        .filter(|miss| miss.kind.is_malformed())
    {
        add_near_miss(findings, list, miss);
    }
}

pub fn unread_task(context: &Context, findings: &mut Findings) {
    let Some(list) = context.handwritten_list() else {
        return;
    };
    let mut reported = FxHashSet::default();
    let mut has_reported_a_heading = false;
    for miss in &list.outline.near_misses {
        // A line about a task that was read elsewhere is a summary or an example.
        let is_known = miss.id.is_some_and(|id| list.find(id).is_some());
        let is_heading = miss.kind == NearMissKind::OtherHeading;
        if is_known || (is_heading && has_reported_a_heading) {
            continue;
        }
        has_reported_a_heading |= is_heading;
        reported.insert(miss.span);
        add_near_miss(findings, list, miss);
    }
    add_unnumbered_boxes(findings, list, &reported);
}

/// Boxes with no id, in a list whose other items have one.
fn add_unnumbered_boxes(findings: &mut Findings, list: &TaskList, reported: &FxHashSet<Span>) {
    let mut numbered_lists = FxHashSet::default();
    for entry in list
        .outline
        .entries
        .iter()
        .filter(|entry| entry.id.is_some())
    {
        numbered_lists.extend(entry.checkbox().map(|checkbox| checkbox.list));
    }
    for entry in list
        .outline
        .entries
        .iter()
        .filter(|entry| entry.id.is_none())
    {
        let Some(checkbox) = entry.checkbox() else {
            continue;
        };
        if !numbered_lists.contains(&checkbox.list) || reported.contains(&entry.line) {
            continue;
        }
        let text = list
            .text(Span::new(checkbox.span.end, entry.line.end))
            .trim();
        let message = format!("{} has no id, so it is not read as a task", quoted(text));
        let help = "number it like its neighbours, or indent it beneath a task as a checklist item";
        findings
            .add(
                message,
                list.label(entry.line, "its neighbours are numbered"),
                help,
            )
            .field(text);
    }
}

fn add_near_miss(findings: &mut Findings, list: &TaskList, miss: &NearMiss) {
    let task = match miss.id {
        Some(id) => format!("task {}", clip(id)),
        None => "this".to_owned(),
    };
    let (message, note, help) = match miss.kind {
        NearMissKind::MistypedBox => (
            format!("the box of {task} is mistyped"),
            "not a checkbox",
            "write `- [ ]` or `- [x]`, with a space before and after the box",
        ),
        NearMissKind::InUnclosedFence(_) => (
            format!("{task} is swallowed by a code fence that is never closed"),
            "not read as a task",
            "close the fence",
        ),
        NearMissKind::InUnclosedComment(_) => (
            format!("{task} is swallowed by a comment that is never closed"),
            "not read as a task",
            "close the comment with `-->`",
        ),
        NearMissKind::InRunawayFence(_) => (
            format!(
                "{task} is swallowed by a code fence that is still open when the next one starts"
            ),
            "not read as a task",
            "close the first fence",
        ),
        NearMissKind::FalseBox => (
            format!("{task} has no checkbox, so it was not read"),
            "not a checkbox item",
            "if it is a task, start the line with `- [ ]` or `- [x]`",
        ),
        NearMissKind::MisplacedId => (
            format!("{task} was read as a checklist item"),
            "no id follows the box",
            "if it is a task, put an id such as `1.2`, `1.2a` or `T003` right after the box",
        ),
        NearMissKind::OtherHeading => (
            "headings of this shape are not read as tasks".to_owned(),
            "the first of them",
            "write task headings as `## Task 1: Title`, or use boxes such as `- [ ] T001 Title`",
        ),
    };
    let finding = findings.add(message, list.label(miss.span, note), help);
    finding.task = miss.id.map(str::to_owned);
    if miss.kind == NearMissKind::MistypedBox
        && let Some(mended) = mended_box(list.text(miss.span), &list.source.text[miss.span.end..])
    {
        finding.replace_with(mended);
    }
    if let NearMissKind::InUnclosedFence(opener)
    | NearMissKind::InUnclosedComment(opener)
    | NearMissKind::InRunawayFence(opener) = miss.kind
    {
        finding.related([list.label(opener, "opened here")]);
    }
}

/// A list marker and a box as they should be written, if only their spacing is wrong. `after` is the
/// text that follows them.
fn mended_box(written: &str, after: &str) -> Option<String> {
    let (marker, rest) = written.split_once('[')?;
    let mark = match rest.strip_suffix(']')?.trim() {
        "" => " ",
        mark @ ("x" | "X" | "-" | "~" | "!") => mark,
        _ => return None,
    };
    let is_spaced = after
        .trim_start_matches(['\\', '*'])
        .starts_with(char::is_whitespace);
    Some(format!(
        "{} [{mark}]{}",
        marker.trim_end(),
        if is_spaced { "" } else { " " }
    ))
}
