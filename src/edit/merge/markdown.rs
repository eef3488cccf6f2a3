//! Merges `tasks.md`. Git takes changes to neighbouring lines for a conflict, so each task's line is
//! merged by itself first and written into all three sides. The text merge then sees only the rest.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::numbering::{Lineage, Numbering};
use super::{MarkerSize, Merged, Sides, text};
use crate::compare::{Candidates, Matching};
use crate::edit::marks::Marks;
use crate::formats::list::TaskList;
use crate::model::Status;
use crate::source::{Source, Span, splice};
use crate::syntax::markdown::Entry;

/// Nothing if a side is not a list that we can read and write.
pub fn merge(sources: Sides<&Arc<Source>>, size: MarkerSize) -> Option<Merged<String>> {
    let lists = sources.map(TaskList::parse);
    let lists = lists.as_ref();
    if !lists.all(|list| list.is_sound() && list.format.is_written_by_hand()) {
        return None;
    }
    let texts = sources.map(|source| source.text.as_str());
    let candidates = lists.map(Candidates::of_markdown);
    let Some(numbering) = Numbering::new(candidates.as_ref()) else {
        return Some(text::conflict(texts, size));
    };
    if names_moved_tasks(lists, &numbering) {
        return Some(text::conflict(texts, size));
    }

    let mut edits: Sides<Vec<(Span, String)>> = Sides::default();
    let mut has_conflict = false;
    for lineage in &numbering.lineages {
        let lines = lists
            .zip(lineage.task)
            .map(|(list, task)| Some(Line::new(list, list.entry(task?))));
        if conflicts(lineage, lists, lines) {
            has_conflict = true;
        } else if let Some(lines) = lines.try_map(|line| line) {
            merge_line(lines, &mut edits);
        }
    }
    let checklists = lists.map(checklist);
    for words in checklists.base.keys() {
        if let Some(lines) = checklists.as_ref().try_map(|lines| *lines.get(words)?) {
            merge_line(lines, &mut edits);
        }
    }
    let texts = texts.zip(edits).map(|(text, edits)| splice(text, edits));
    let texts = texts.as_ref().map(String::as_str);
    let merged = text::merge(texts, size);
    if !merged.is_clean && !has_conflict {
        return Some(merged);
    }
    let source = sources.ours.with_text(merged.content);
    let list = TaskList::parse(&source);
    if has_conflict || !list.is_sound() {
        return Some(text::conflict(texts, size));
    }
    Some(Merged {
        content: with_parents_in_step(&list, lists),
        is_clean: true,
    })
}

/// The first line of a task or of a checklist item, from its box or else from its start.
#[derive(Clone, Copy)]
struct Line<'a> {
    span: Span,
    mark: &'a str,
    /// Up to the end of its id.
    lead: &'a str,
    rest: &'a str,
    is_blocked: bool,
}

impl<'a> Line<'a> {
    fn new(list: &TaskList<'a>, entry: &Entry) -> Self {
        let mark = entry
            .checkbox()
            .map_or(Span::new(entry.line.start, entry.line.start), |checkbox| {
                checkbox.span
            });
        let id_end = entry
            .id
            .map_or(mark.end, |id| Span::of(id, &list.source.text).end);
        // The punctuation after an id changes with its depth.
        let after_id = list.text(Span::new(id_end, entry.line.end));
        let rest = after_id.trim_start_matches(['.', ':', ')']);
        Self {
            span: Span::new(mark.start, entry.line.end),
            mark: list.text(mark),
            lead: list.text(Span::new(mark.end, entry.line.end - rest.len())),
            rest,
            is_blocked: !entry.blockers.is_empty(),
        }
    }

    fn state(self) -> (String, bool) {
        (self.mark.to_ascii_lowercase(), self.is_blocked)
    }
}

fn conflicts(lineage: &Lineage, lists: Sides<&TaskList>, lines: Sides<Option<Line>>) -> bool {
    let contents = lines.map(|line| line.map(|line| (line.state(), line.rest)));
    let is_ticked = lists
        .zip(lineage.task)
        .map(|(list, task)| task.is_some_and(|task| list.is_ticked(task)));
    let words = lines.map(|line| line.map(|line| line.rest));
    if contents.ours == contents.theirs && (lineage.is_equally_sure() || words.ours != words.base) {
        return false;
    }
    let is_changed = contents
        .as_ref()
        .map(|content| content.is_some() && *content != contents.base);
    lineage.conflicts(
        is_changed,
        is_ticked.map(|is_now| is_now && !is_ticked.base),
    )
}

/// Whether a branch declared a new prerequisite by an id that the other branch has given away.
fn names_moved_tasks(lists: Sides<&TaskList>, numbering: &Numbering) -> bool {
    let declared = lists.map(|list| {
        let prerequisites = (0..list.tasks.len()).flat_map(|task| list.prerequisites(task));
        prerequisites
            .map(|prerequisite| list.text(prerequisite.span))
            .collect::<Vec<_>>()
    });
    numbering.lineages.iter().any(|lineage| {
        let Some(id) = lineage.id else { return false };
        let sides = lists.zip(lineage.task).zip(declared.as_ref());
        !sides.all(|((list, task), own)| {
            task.is_none_or(|task| list.id(task) == id) || *own == declared.base
        })
    })
}

/// The boxes that are no tasks, by their text. A text that stands twice names no line.
fn checklist<'a>(list: &TaskList<'a>) -> FxHashMap<&'a str, Option<Line<'a>>> {
    let mut lines = FxHashMap::default();
    for entry in list.other_boxes() {
        let line = Line::new(list, entry);
        lines
            .entry(line.rest)
            .and_modify(|only| *only = None)
            .or_insert(Some(line));
    }
    lines
}

/// A tick merges with a rewording or a new number, and finishing with starting. A tick and a new
/// blocker do not, and are left to the text merge.
fn merge_line(lines: Sides<Line>, edits: &mut Sides<Vec<(Span, String)>>) {
    let states = lines.map(Line::state);
    let (ticked, started) = (("[x]".to_owned(), false), ("[-]".to_owned(), false));
    let mark = if states.ours == states.base || (states.ours == started && states.theirs == ticked)
    {
        lines.theirs.mark
    } else if states.as_ref().only_change().is_some()
        || (states.ours == ticked && states.theirs == started)
    {
        lines.ours.mark
    } else {
        return;
    };
    let lead = lines.map(|line| line.lead).only_change();
    let rest = lines.map(|line| line.rest).only_change();
    if let (Some(lead), Some(rest)) = (lead, rest) {
        for (line, edits) in lines.zip(edits.as_mut()).into_array() {
            edits.push((line.span, [mark, lead, rest].concat()));
        }
    }
}

/// Where each branch finished some of a parent's subtasks, neither could tick the parent.
fn with_parents_in_step(merged: &TaskList, sides: Sides<&TaskList>) -> String {
    let candidates = Candidates::of_markdown(merged);
    let branches = [sides.ours, sides.theirs].map(|side| {
        (
            side,
            Matching::new(&Candidates::of_markdown(side), &candidates),
        )
    });
    let mut marks = Marks::new(merged);
    for parent in (0..merged.tasks.len()).filter(|&task| !merged.tree.is_leaf(task)) {
        let was_in_step = branches.iter().all(|(side, matching)| {
            matching.old_of[parent].is_some_and(|task| {
                side.is_ticked(task) == (side.tasks[task].status == Some(Status::Pass))
            })
        });
        // A parent's blocker is not for a merge to remove.
        if was_in_step && merged.entry(parent).blockers.is_empty() {
            marks.keep_in_step(parent);
        }
    }
    marks.text()
}
