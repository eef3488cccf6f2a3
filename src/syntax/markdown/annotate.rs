//! Reads a whole paragraph into the entry that it speaks of.

use super::blocker::{self, BlockerPlaces};
use super::paragraph::Paragraph;
use super::{Description, Entry, Mark, label, prerequisite};

/// Reads the paragraph that starts after a task's id.
pub fn task<'a>(entry: &mut Entry<'a>, paragraph: &Paragraph<'a>, open_marks: &str) {
    let first_note = label::first_note(paragraph);
    let mut first_blocker = None;
    if let Some(checkbox) = entry.checkbox() {
        let places = BlockerPlaces {
            own_words: first_note,
            is_within_lines: checkbox.mark != Mark::Ticked,
        };
        first_blocker = blocker::read(paragraph, places, &mut entry.blockers);
    }
    let mut end_of_notes = first_blocker.unwrap_or(paragraph.text().len());
    let end = first_note.min(end_of_notes);
    // On a ticked task a blocker counts only at the start of a line, so a wrap decides whether its
    // words are the description's.
    if entry
        .checkbox()
        .is_some_and(|checkbox| checkbox.mark == Mark::Ticked)
    {
        end_of_notes = paragraph.text().len();
    }
    entry.description = Description::new(paragraph, end, end_of_notes, open_marks);

    prerequisite::read_in_task(paragraph, &mut entry.prerequisites);
    // A reason is free text, and declares nothing.
    let blockers = &entry.blockers;
    entry.prerequisites.retain(|prerequisite| {
        let at = prerequisite.span.start;
        let next = blockers.partition_point(|blocker| blocker.span.end <= at);
        blockers.get(next).is_none_or(|next| at < next.span.start)
    });
}

/// Reads a bullet beneath `Depends on:`.
pub fn prerequisite_bullet<'a>(entry: &mut Entry<'a>, paragraph: &Paragraph<'a>) {
    let mut found = Vec::new();
    prerequisite::read_bullet(paragraph, &mut found);
    // A bullet that starts with the task's own id says something about it.
    if found
        .first()
        .is_some_and(|first| Some(first.first) != entry.id)
    {
        entry.prerequisites.append(&mut found);
    }
    detail(entry, paragraph);
}

/// Reads a paragraph or a bullet beneath a task.
pub fn detail<'a>(entry: &mut Entry<'a>, paragraph: &Paragraph<'a>) {
    // A formatter joins a run of labelled lines. In prose, a label within a line is only a mention.
    let is_within_lines = label::starts_note(paragraph.text());
    prerequisite::read_in_detail(paragraph, is_within_lines, &mut entry.prerequisites);
    if entry.checkbox().is_some() {
        let places = BlockerPlaces {
            own_words: 0,
            is_within_lines,
        };
        blocker::read(paragraph, places, &mut entry.blockers);
    }
}
