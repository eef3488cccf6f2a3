//! One pass over the lines, deciding which task each of them belongs to.

use super::checkbox::{self, BoxItem, Item};
use super::hidden::{self, Hidden};
use super::id::Lead;
use super::{
    Blocker, Checkbox, Description, Entry, HeadingForm, Mark, NearMiss, NearMissKind, Outline,
    Shape, blocker, generated, heading, line, prerequisite,
};
use crate::source::{Span, is_conflict_marker, lines};

pub fn outline(text: &str) -> Outline<'_> {
    let mut scanner = Scanner {
        text,
        ..Scanner::default()
    };
    let mut hidden = Hidden::new(text);
    let body = hidden::after_front_matter(text);
    let front_matter = &text[..text.len() - body.len()];
    scanner.outline.conflict = lines(front_matter)
        .find(|l| is_conflict_marker(l))
        .map(|l| Span::of(l, text));
    let mut rest = lines(body).peekable();
    while let Some(line) = rest.next() {
        let (indent, content) = line::split_indent(line);
        if !hidden.is_in_fence() {
            scanner.note_markers(line, content);
        }
        match hidden.visible(content) {
            Some(content) if !content.is_empty() => {
                scanner.line(indent, content, rest.peek().copied())
            }
            _ => scanner.paragraph = Paragraph::Closed,
        }
        scanner.previous_line_end = Span::of(line, text).end;
    }
    let mut outline = scanner.outline;
    outline.near_misses.extend(hidden.finish());
    outline
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Paragraph {
    #[default]
    Closed,
    /// The next line of text continues this entry's description.
    Description(usize),
    Other,
}

struct OpenItem {
    indent: usize,
    list: usize,
    /// The numbered box that this item is, or stands beneath.
    task: Option<usize>,
    /// The entry that a label beneath this item speaks of.
    owner: Option<usize>,
}

#[derive(Default)]
struct Scanner<'a> {
    text: &'a str,
    outline: Outline<'a>,
    items: Vec<OpenItem>,
    /// The level of each open heading, and the entry that a label under it speaks of.
    sections: Vec<(usize, Option<usize>)>,
    paragraph: Paragraph,
    lists: usize,
    previous_line_end: usize,
    has_seen_task: bool,
    is_in_task_table: bool,
}

impl<'a> Scanner<'a> {
    fn note_markers(&mut self, line: &str, content: &str) {
        if self.outline.conflict.is_none() && is_conflict_marker(line) {
            self.outline.conflict = Some(self.span(line));
        }
        self.outline.is_generated |= !self.has_seen_task && generated::is_banner(content);
    }

    fn line(&mut self, indent: usize, content: &'a str, next_line: Option<&str>) {
        self.is_in_task_table &= content.starts_with('|');
        if let Some((level, title)) = heading::atx(content) {
            self.heading(level, title, content);
        } else if let Some(item) = checkbox::item(content) {
            self.item(indent, item, content);
        } else if let Some(level) = next_line.and_then(heading::underline_level)
            && self.paragraph == Paragraph::Closed
            && indent == 0
        {
            self.heading(level, content, content);
        } else {
            self.text_line(indent, content);
        }
    }

    fn heading(&mut self, level: usize, title: &'a str, content: &'a str) {
        self.items.clear();
        self.paragraph = Paragraph::Closed;
        self.sections.retain(|&(open_level, _)| open_level < level);
        let title = hidden::before_comments(title);
        let free = || generated::heading_lead(title).filter(|_| self.outline.is_generated);
        let (form, lead) = heading::task(title)
            .or_else(|| Some((HeadingForm::Task, free()?)))
            .unzip();
        if form.is_none()
            && let Some(id) = heading::resembles_task(title)
        {
            self.near_miss(NearMissKind::OtherHeading, id, content);
        }
        let form = form.unwrap_or(HeadingForm::Other);
        self.has_seen_task |= matches!(form, HeadingForm::Task | HeadingForm::Group);
        let index = self.push(Shape::Heading { level, form }, lead.as_ref(), content);
        if let Some(lead) = &lead {
            self.describe(index, lead.rest, lead.open_marks, false);
        }
        let inherited = || {
            self.section_owner()
                .filter(|_| !heading::is_numbered(title))
        };
        let owner = lead.map(|_| index).or_else(inherited);
        self.sections.push((level, owner));
    }

    fn item(&mut self, indent: usize, item: Item<'a>, content: &'a str) {
        let sibling = self.close_items(indent);
        let list = sibling.unwrap_or_else(|| {
            self.lists += 1;
            self.lists
        });
        let within = self.items.last().and_then(|item| item.task);
        let mut open = OpenItem {
            indent,
            list,
            task: within,
            owner: self.owner(),
        };
        self.paragraph = Paragraph::Other;
        match item {
            Item::Box(item) => {
                open.task = self.checkbox(item, list, within, content).or(within);
                open.owner = open.task;
            }
            Item::Mistyped { written, id } => {
                self.near_miss(NearMissKind::MistypedBox, Some(id), written)
            }
            Item::Plain(text) => match checkbox::id_after_false_box(text) {
                Some(id) => self.near_miss(NearMissKind::FalseBox, Some(id), content),
                None => self.label(text),
            },
        }
        self.items.push(open);
    }

    /// Returns the entry, if the box is numbered.
    fn checkbox(
        &mut self,
        item: BoxItem<'a>,
        list: usize,
        within: Option<usize>,
        content: &'a str,
    ) -> Option<usize> {
        let is_generated = self.outline.is_generated;
        let lead = is_generated
            .then(|| generated::box_lead(item.text))
            .flatten()
            .or(item.lead);
        let span = self.span(item.brackets);
        let checkbox = Checkbox {
            mark: item.mark,
            span,
            is_optional: item.is_optional,
            list,
            within,
        };
        let index = self.push(Shape::Box(checkbox), lead.as_ref(), content);
        let Some(lead) = lead else {
            let id = checkbox::misplaced_id(item.text)?;
            self.near_miss(NearMissKind::MisplacedId, Some(id), content);
            return None;
        };
        self.has_seen_task = true;
        self.describe(
            index,
            hidden::before_comments(lead.rest),
            lead.open_marks,
            self.takes_blocker(index),
        );
        if !is_generated {
            self.paragraph = Paragraph::Description(index);
        }
        Some(index)
    }

    fn text_line(&mut self, indent: usize, content: &'a str) {
        if self.paragraph == Paragraph::Closed {
            self.close_items(indent);
        }
        let paragraph = std::mem::replace(&mut self.paragraph, Paragraph::Other);
        if self.outline.is_generated {
            return self.generated_line(content);
        }
        if let Some(id) = checkbox::id_after_false_box(content) {
            return self.near_miss(NearMissKind::FalseBox, Some(id), content);
        }
        if line::is_rule(content) {
            self.items.clear();
            self.paragraph = Paragraph::Closed;
        } else if let Paragraph::Description(index) = paragraph
            && line::may_continue_description(content)
        {
            let text = self.split_line(
                index,
                hidden::before_comments(content),
                self.takes_blocker(index),
            );
            self.outline.entries[index]
                .description
                .wrap(text, self.text);
            self.paragraph = paragraph;
        } else {
            self.label(content);
            // Boxes after an unindented `**Done when:**` are a list of their own.
            for item in self
                .items
                .iter_mut()
                .rev()
                .take_while(|item| item.indent >= indent)
            {
                self.lists += 1;
                item.list = self.lists;
            }
        }
    }

    fn generated_line(&mut self, content: &'a str) {
        self.is_in_task_table |= generated::is_task_table_header(content);
        if let Some(word) = generated::status_line(content)
            && let Some(owner) = self.section_owner()
        {
            self.outline.entries[owner].status_word.get_or_insert(word);
        } else if let Some(row) =
            generated::row(content).filter(|row| self.is_in_task_table && row.id != "ID")
        {
            let index = self.push(Shape::Row, None, content);
            let entry = &mut self.outline.entries[index];
            (entry.id, entry.status_word) = (Some(row.id), Some(row.status));
            entry.description = Description::new(row.description, "", self.text);
        }
    }

    /// Reads a line beneath a task as its prerequisites or its blocker.
    fn label(&mut self, content: &'a str) {
        let Some(owner) = self.owner().filter(|_| !self.outline.is_generated) else {
            return;
        };
        let entry = &mut self.outline.entries[owner];
        prerequisite::read_label(content, self.text, &mut entry.prerequisites);
        if let Some(reason) = blocker::on_own_line(content).filter(|_| entry.checkbox().is_some()) {
            let extent = Span::new(self.previous_line_end, Span::of(content, self.text).end);
            entry.blockers.push(Blocker { reason, extent });
        }
    }

    fn describe(&mut self, index: usize, line: &'a str, open_marks: &str, takes_blocker: bool) {
        let text = self.split_line(index, line, takes_blocker);
        self.outline.entries[index].description = Description::new(text, open_marks, self.text);
    }

    /// Records the blocker and prerequisites on one of a task's own lines, and returns its description.
    fn split_line(&mut self, index: usize, line: &'a str, takes_blocker: bool) -> &'a str {
        let (text, blocker) = if takes_blocker {
            blocker::split_off(line, self.text)
        } else {
            (line, None)
        };
        let entry = &mut self.outline.entries[index];
        entry.blockers.extend(blocker);
        if !self.outline.is_generated {
            prerequisite::read_inline(text, self.text, &mut entry.prerequisites);
        }
        text
    }

    fn takes_blocker(&self, index: usize) -> bool {
        let checkbox = self.outline.entries[index].checkbox();
        !self.outline.is_generated && checkbox.is_some_and(|checkbox| checkbox.mark != Mark::Ticked)
    }

    /// Ends the items that something at this indentation cannot be inside. Returns the list of the outermost.
    fn close_items(&mut self, indent: usize) -> Option<usize> {
        let kept = self.items.partition_point(|item| item.indent < indent);
        let sibling = self
            .items
            .get(kept)
            .filter(|item| item.indent == indent)
            .map(|item| item.list);
        self.items.truncate(kept);
        sibling
    }

    fn owner(&self) -> Option<usize> {
        self.items
            .last()
            .map_or_else(|| self.section_owner(), |item| item.owner)
    }

    fn section_owner(&self) -> Option<usize> {
        self.sections.last().and_then(|&(_, owner)| owner)
    }

    fn push(&mut self, shape: Shape, lead: Option<&Lead<'a>>, content: &str) -> usize {
        self.outline.entries.push(Entry {
            shape,
            id: lead.map(|lead| lead.id),
            line: self.span(content),
            description: Description::default(),
            blockers: Vec::new(),
            prerequisites: Vec::new(),
            status_word: None,
        });
        self.outline.entries.len() - 1
    }

    fn near_miss(&mut self, kind: NearMissKind, id: Option<&'a str>, part: &str) {
        self.outline.near_misses.push(NearMiss {
            kind,
            id,
            span: self.span(part),
        });
    }

    fn span(&self, part: &str) -> Span {
        Span::of(part, self.text)
    }
}
