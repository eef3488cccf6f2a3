//! Lines of a `tasks.md` that look like tasks and were not read as tasks.

use rustc_hash::FxHashSet;

use crate::diagnostic::{Finding, Fix};
use crate::formats::list::TaskList;
use crate::rules::{Context, Findings};
use crate::source::Span;
use crate::source::text::{clip, quoted};
use crate::syntax::markdown::{Mark, NearMiss, NearMissKind, id, without_colours};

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
    let mut mender = Mender::new(list);
    for miss in list.unread_lines() {
        let is_finished =
            miss.kind != NearMissKind::RepeatedId && looks_finished(list.text(miss.span));
        let finding =
            add_near_miss(findings, list, miss).hint_if(is_finished && !list.tasks.is_empty());
        if miss.kind == NearMissKind::IdBeforeBox {
            mender.offer_fix(finding, miss.span);
        } else if miss.kind == NearMissKind::Coloured {
            finding.replace_with(without_colours(list.text(miss.span)));
        }
    }
    for entry in list.unnumbered_boxes() {
        let Some(checkbox) = entry.checkbox() else {
            continue;
        };
        let text = list
            .text(Span::new(checkbox.span.end, entry.line.end))
            .trim();
        let message = format!("{} has no id, so it is not read as a task", quoted(text));
        let help = "number it like its neighbours, or indent it beneath a task as a checklist item";
        let finding = findings.add(
            message,
            list.label(entry.line, "its neighbours are numbered"),
            help,
        );
        mender.offer_fix(
            finding.field(text).hint_if(checkbox.mark == Mark::Ticked),
            Span::new(entry.line.start, checkbox.span.end),
        );
    }
}

/// Whether a line that was not read has a tick before its words, so that it hides no work.
fn looks_finished(line: &str) -> bool {
    let before_words = line
        .split(|c: char| c.is_alphabetic() && !matches!(c, 'x' | 'X'))
        .next()
        .unwrap_or(line);
    let in_box = before_words
        .split_once('[')
        .and_then(|(_, rest)| rest.split_once(']'));
    match in_box {
        Some((mark, _)) => mark.trim().eq_ignore_ascii_case("x"),
        None => {
            before_words.contains(['✅', '✓', '✔', '☑', '☒'])
                || (line.starts_with('|') && line.to_lowercase().contains("[x]"))
        }
    }
}

/// Moves a number from before a box to after it, where that makes a task like the others.
struct Mender<'m> {
    list: &'m TaskList<'m>,
    has_numbered_boxes: bool,
    taken: FxHashSet<&'m str>,
}

impl<'m> Mender<'m> {
    fn new(list: &'m TaskList) -> Self {
        let mut tasks = list.indices();
        Self {
            list,
            has_numbered_boxes: tasks
                .any(|task| list.checkbox(task).is_some() && !list.has_line_id(task)),
            taken: FxHashSet::default(),
        }
    }

    /// `span` runs from the start of the item to the end of its box.
    fn offer_fix(&mut self, finding: &mut Finding, span: Span) {
        let Some((before, inside)) = self.list.text(span).rsplit_once('[') else {
            return;
        };
        let (bullet, number) = match before.split_once(' ') {
            Some((bullet @ ("-" | "*" | "+"), number)) => (bullet, number.trim()),
            _ => ("-", before.trim()),
        };
        if let Some((id, stop @ ("" | "." | ")" | ":"))) = id::split(number)
            && (!stop.is_empty() || !id::is_bare_number(id))
            && self.has_numbered_boxes
            && self.list.find(id).is_none()
            && self.taken.insert(id)
        {
            let mended = format!("{bullet} [{inside} {number}");
            finding.fix(Fix::replacing(
                "Put the box first",
                self.list.source,
                span,
                mended,
            ));
        }
    }
}

fn add_near_miss<'f>(
    findings: &'f mut Findings,
    list: &TaskList,
    miss: &NearMiss,
) -> &'f mut Finding {
    let task = match miss.id {
        Some(id) => format!("task {}", clip(id)),
        None => "this item".to_owned(),
    };
    let (message, note, help) = match miss.kind {
        NearMissKind::MistypedBox | NearMissKind::LooseBox => (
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
        NearMissKind::FalseBox | NearMissKind::SignForBox | NearMissKind::NoBox => (
            format!("{task} has no checkbox, so it was not read"),
            "not a checkbox item",
            "if it is a task, start the line with `- [ ]` or `- [x]`",
        ),
        NearMissKind::IdBeforeBox => (
            format!("{task} has its number before its box, so it was not read"),
            "the box must come first",
            "write it as `- [ ] 2. Title`, with an id that no other task has",
        ),
        NearMissKind::UnspacedHeading => (
            format!("the heading of {task} has no space after its `#`, so it was not read"),
            "not a heading",
            "write it as `## Task 2: Title`",
        ),
        NearMissKind::BoldTitle => (
            format!("{task} is bold text and not a heading, so it was not read"),
            "the other tasks are headings",
            "write it as `## Task 2: Title`",
        ),
        NearMissKind::UnknownWord => (
            format!("this heading is numbered as {task}, but its word for \"task\" is not known"),
            "not read as a task",
            "if it is a task, write it as `## Task 2: Title`",
        ),
        NearMissKind::TableRow => (
            format!("{task} is a row of a table, so it was not read"),
            "has an id and a box",
            "if it is a task, write it as a list item: `- [ ] T002 Title`",
        ),
        NearMissKind::Coloured => (
            "a terminal's colour codes keep this line from being read".to_owned(),
            "has colour codes",
            "take the codes out",
        ),
        NearMissKind::RepeatedId => (
            format!("there is already a {task} with another title, so this one was not read"),
            "taken for no task",
            "if it is a task, give it an id that no other task has",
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
    if matches!(
        miss.kind,
        NearMissKind::MistypedBox | NearMissKind::LooseBox
    ) && let Some(mended) = mended_box(list.text(miss.span), &list.source.text[miss.span.end..])
    {
        finding.replace_with(mended);
    }
    if let NearMissKind::InUnclosedFence(opener)
    | NearMissKind::InUnclosedComment(opener)
    | NearMissKind::InRunawayFence(opener) = miss.kind
    {
        finding.related([list.label(opener, "opened here")]);
    }
    finding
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
