//! Lines of text and plain bullets: gathered into paragraphs, and read into the entry that they speak of.

use super::{Reading, Scanner};
use crate::source::Span;
use crate::syntax::markdown::{Blocker, Description, annotate, hidden, label, line, prerequisite};

impl<'a> Scanner<'a, '_> {
    pub(super) fn bullet(&mut self, indent: usize, text: &'a str) {
        self.prerequisite_indent = self.prerequisite_indent.filter(|&least| least <= indent);
        self.read_status(indent, text);
        self.start_detail(text);
        if prerequisite::announces_list(text) {
            self.prerequisite_indent = Some(indent + 1);
        } else if let (Some(_), Reading::Detail { owner }) =
            (self.prerequisite_indent, self.reading)
        {
            self.reading = Reading::Prerequisite { owner };
        }
    }

    pub(super) fn text_line(&mut self, indent: usize, content: &'a str) {
        if self.reading == Reading::Closed {
            self.close_items(indent);
        }
        self.read_status(indent, content);
        if self.read_table_line(content)
            || !self.reads_annotations
            || self.is_near_miss(content, content, None)
        {
            self.end_paragraph(Reading::Other);
        } else if line::is_rule(content) {
            self.items.clear();
            self.end_paragraph(Reading::Closed);
        } else {
            self.prose(indent, content);
        }
    }

    pub(super) fn prose(&mut self, indent: usize, content: &'a str) {
        let is_open = !matches!(self.reading, Reading::Closed | Reading::Other);
        if prerequisite::announces_list(content) {
            self.prerequisite_indent = Some(indent);
        } else if !matches!(self.reading, Reading::Prerequisite { .. })
            || label::starts_note(content)
        {
            self.prerequisite_indent = None;
        }
        if is_open && !line::interrupts_paragraph(content) {
            let text = hidden::before_comments(content);
            self.paragraph.push(text, self.previous_line_end);
        } else {
            self.end_paragraph(Reading::Other);
            self.start_detail(content);
        }
        if !matches!(self.reading, Reading::Task { .. }) || label::starts_note(content) {
            self.restart_lists(indent);
        }
    }

    /// A status line speaks of its section's heading, unless it is indented beneath a box.
    pub(super) fn read_status(&mut self, indent: usize, text: &'a str) {
        // Several labels may share a line.
        let section = self.sections.last().filter(|section| section.level > 1);
        if let Some(word) = label::status_word(text).or_else(|| {
            text.starts_with("**")
                .then(|| text.split(" | ").find_map(label::status_word))?
        }) && !self
            .items
            .iter()
            .any(|item| item.is_in_box && item.indent < indent)
            && let Some(owner) = self
                .section_owner()
                .or(section.map(|section| section.heading))
            && self.outline.entries[owner].checkbox().is_none()
            && self.outline.entries[owner].status_word.is_none()
        {
            let entry = &mut self.outline.entries[owner];
            entry.status_word = Some(word);
            if word.eq_ignore_ascii_case("blocked") {
                let after_word = &text[Span::of(word, text).end..];
                let after_word = hidden::before_comments(after_word);
                entry
                    .blockers
                    .extend(Blocker::after_status(after_word, self.text));
            }
        }
    }

    pub(super) fn start_task(&mut self, entry: usize, text: &'a str, open_marks: &'a str) {
        self.paragraph.restart(text.trim(), self.previous_line_end);
        self.reading = Reading::Task { entry, open_marks };
    }

    pub(super) fn start_detail(&mut self, content: &'a str) {
        if self.reads_annotations
            && let Some(owner) = self.owner()
        {
            let text = hidden::before_comments(content);
            self.paragraph.restart(text, self.previous_line_end);
            self.reading = Reading::Detail { owner };
        }
    }

    /// Reads the lines that were gathered, now that there are no more.
    pub(super) fn end_paragraph(&mut self, next: Reading<'a>) {
        let (entries, paragraph) = (&mut self.outline.entries, &self.paragraph);
        match std::mem::replace(&mut self.reading, next) {
            Reading::Task { entry, open_marks } if self.reads_annotations => {
                annotate::task(&mut entries[entry], paragraph, open_marks);
            }
            Reading::Task { entry, open_marks } => {
                let end = paragraph.text().len();
                entries[entry].description = Description::new(paragraph, end, end, open_marks);
            }
            Reading::Detail { owner } => annotate::detail(&mut entries[owner], paragraph),
            Reading::Prerequisite { owner } => {
                annotate::prerequisite_bullet(&mut entries[owner], paragraph)
            }
            Reading::Closed | Reading::Other => {}
        }
    }
}
