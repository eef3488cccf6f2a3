//! One pass over the lines, deciding which task each of them belongs to.

mod entries;
mod paragraphs;

use super::checkbox::{self, Item};
use super::hidden::{self, Hidden};
use super::near_miss;
use super::paragraph::Paragraph;
use super::{
    Description, Entry, Grammar, HeadingForm, NearMiss, NearMissKind, Outline, Shape, figures,
    heading, line,
};
use crate::source::{Span, is_conflict_marker, lines};

/// What boxes with no id are.
#[derive(Clone, Copy, PartialEq)]
pub enum Unnumbered {
    AreChecks,
    AreTasks,
    /// Tasks, but for those beneath another box or a task's heading.
    GoByDepth,
}

pub fn outline<'a>(text: &'a str, grammar: &dyn Grammar, unnumbered: Unnumbered) -> Outline<'a> {
    let outline = scan(Scanner::new(text, grammar, unnumbered));
    // Only the rest of the list tells a figure from an id.
    let figures = figures::find(&outline.entries, text);
    if figures.is_empty() {
        return outline;
    }
    scan(Scanner {
        figures,
        ..Scanner::new(text, grammar, unnumbered)
    })
}

fn scan<'a>(mut scanner: Scanner<'a, '_>) -> Outline<'a> {
    const USUAL_ENTRIES: usize = 64;
    let (text, grammar) = (scanner.text, scanner.grammar);
    scanner.outline.entries.reserve(USUAL_ENTRIES);
    let mut read_up_to = 0;
    for part in grammar.parts(hidden::after_front_matter(text)) {
        let span = Span::of(part, text);
        scanner.pass_over(&text[read_up_to..span.start]);
        let mut rest = lines(part).peekable();
        while let Some(line) = rest.next().filter(|_| !scanner.is_full()) {
            scanner.read(line, rest.peek().copied());
        }
        read_up_to = span.end;
    }
    scanner.pass_over(&text[read_up_to..]);
    scanner.finish()
}

/// What the paragraph that is being gathered will be read as.
#[derive(Clone, Copy, PartialEq)]
enum Reading<'a> {
    /// No paragraph is open.
    Closed,
    Task {
        entry: usize,
        open_marks: &'a str,
    },
    Detail {
        owner: usize,
    },
    Prerequisite {
        owner: usize,
    },
    Other,
}

struct OpenItem {
    indent: usize,
    list: usize,
    /// The task's box that this item is, or stands beneath.
    task: Option<usize>,
    /// The entry that a label beneath this item speaks of.
    owner: Option<usize>,
    /// Whether it is any box, or stands beneath one.
    is_in_box: bool,
}

struct OpenSection {
    level: usize,
    /// Its entry.
    heading: usize,
    /// The entry that a label under this heading speaks of.
    owner: Option<usize>,
}

pub struct Scanner<'a, 'g> {
    text: &'a str,
    grammar: &'g dyn Grammar,
    /// The grammar's answer, kept because nearly every line needs it.
    reads_annotations: bool,
    /// Whether the text has any of a terminal's escapes.
    has_colours: bool,
    unnumbered: Unnumbered,
    outline: Outline<'a>,
    hidden: Hidden<'a>,
    items: Vec<OpenItem>,
    sections: Vec<OpenSection>,
    paragraph: Paragraph<'a>,
    reading: Reading<'a>,
    lists: usize,
    previous_line_end: usize,
    is_in_task_table: bool,
    /// While bullets follow a `Depends on:`, the least indentation that they may have.
    prerequisite_indent: Option<usize>,
    /// For each level, the id of the last heading that is a task or continues their numbering.
    heading_ids: [Option<&'a str>; 7],
    /// Where the boxes start whose number is no id.
    figures: Vec<usize>,
}

impl<'a, 'g> Scanner<'a, 'g> {
    pub fn new(text: &'a str, grammar: &'g dyn Grammar, unnumbered: Unnumbered) -> Self {
        Self {
            text,
            grammar,
            reads_annotations: grammar.reads_annotations(),
            has_colours: memchr::memchr(0x1b, text.as_bytes()).is_some(),
            unnumbered,
            outline: Outline::default(),
            hidden: Hidden::new(text),
            items: Vec::new(),
            sections: Vec::new(),
            paragraph: Paragraph::new(text),
            reading: Reading::Closed,
            lists: 0,
            previous_line_end: 0,
            is_in_task_table: false,
            prerequisite_indent: None,
            heading_ids: [None; 7],
            figures: Vec::new(),
        }
    }

    /// Reads one line. The next is needed because an underline makes this one a heading.
    pub fn read(&mut self, line: &'a str, next_line: Option<&str>) {
        if !self.is_in_fence() {
            self.note_conflict(line);
        }
        let (indent, content) = line::split_indent(line);
        match self.hidden.visible(content) {
            None | Some("") => self.end_paragraph(Reading::Closed),
            Some(content) => self.line(indent, content, next_line),
        }
        self.previous_line_end = self.span(line).end;
    }

    pub fn is_full(&self) -> bool {
        self.outline.is_cut_short()
    }

    pub fn is_in_fence(&self) -> bool {
        self.hidden.is_in_fence()
    }

    /// Whether the latest entry is a task whatever follows it.
    pub fn is_at_task(&self) -> bool {
        let Some(entry) = self.outline.entries.last() else {
            return false;
        };
        match entry.shape {
            Shape::Heading { form, .. } => matches!(form, HeadingForm::Task | HeadingForm::Group),
            Shape::Box(_) | Shape::Row => entry.id.is_some(),
        }
    }

    fn finish(mut self) -> Outline<'a> {
        self.end_paragraph(Reading::Closed);
        self.outline.hidden = std::mem::take(&mut self.hidden.regions);
        self.outline.json_blocks = std::mem::take(&mut self.hidden.json_blocks);
        self.outline.near_misses.extend(self.hidden.finish());
        self.outline
    }

    /// Lines that are no part of the list.
    fn pass_over(&mut self, text: &str) {
        self.end_paragraph(Reading::Closed);
        for line in lines(text) {
            self.note_conflict(line);
        }
    }

    fn note_conflict(&mut self, line: &str) {
        if self.outline.conflict.is_none() && is_conflict_marker(line) {
            self.outline.conflict = Some(self.span(line));
        }
    }

    fn line(&mut self, indent: usize, content: &'a str, next_line: Option<&str>) {
        if !content.starts_with('|') {
            self.is_in_task_table = false;
        }
        if self.has_colours && near_miss::is_coloured_task(content) {
            self.end_paragraph(Reading::Closed);
            self.near_miss(NearMissKind::Coloured, None, content);
        } else if let Some((level, title)) = heading::atx(content) {
            self.heading(level, title, content);
        } else if let Some(item) = checkbox::item(content) {
            self.item(indent, item, content);
        } else if let Some(level) = next_line.and_then(heading::underline_level)
            && self.reading == Reading::Closed
            && indent == 0
        {
            self.heading(level, content, content);
        } else {
            self.text_line(indent, content);
        }
    }

    fn item(&mut self, indent: usize, item: Item<'a>, content: &'a str) {
        let list = match self.close_items(indent) {
            Some(list_of_sibling) => list_of_sibling,
            None => {
                self.lists += 1;
                self.lists
            }
        };
        let within = self.items.last().and_then(|item| item.task);
        let mut open = OpenItem {
            indent,
            list,
            task: within,
            owner: self.owner(),
            is_in_box: matches!(item, Item::Box(_)) || self.is_in_box(),
        };
        self.end_paragraph(Reading::Other);
        match item {
            Item::Box(item) => {
                self.prerequisite_indent = None;
                open.task = self.checkbox(item, list, within, content).or(within);
                open.owner = open.task;
            }
            Item::Mistyped { written, id } => {
                self.near_miss(NearMissKind::MistypedBox, Some(id), written)
            }
            Item::Plain(text) => {
                if !self.is_near_miss(content, text, Some(list)) {
                    self.bullet(indent, text);
                }
            }
        }
        self.items.push(open);
    }

    /// Boxes after an unindented `**Done when:**` are a list of their own.
    fn restart_lists(&mut self, indent: usize) {
        for item in self.items.iter_mut().rev() {
            if item.indent < indent {
                break;
            }
            self.lists += 1;
            item.list = self.lists;
        }
    }

    /// Ends the items that something at this indentation cannot be inside. Returns the list of the
    /// outermost, if it is a sibling.
    fn close_items(&mut self, indent: usize) -> Option<usize> {
        let kept = self.items.partition_point(|item| item.indent < indent);
        let list_of_sibling = match self.items.get(kept) {
            Some(item) if item.indent == indent => Some(item.list),
            _ => None,
        };
        self.items.truncate(kept);
        list_of_sibling
    }

    fn is_in_box(&self) -> bool {
        self.items.last().is_some_and(|item| item.is_in_box)
    }

    fn owner(&self) -> Option<usize> {
        match self.items.last() {
            Some(item) => item.owner,
            None => self.section_owner(),
        }
    }

    fn section_owner(&self) -> Option<usize> {
        self.sections.last()?.owner
    }

    fn push(&mut self, shape: Shape, id: Option<&'a str>, content: &str) -> usize {
        self.outline.entries.push(Entry {
            shape,
            id,
            line: self.span(content),
            description: Description::default(),
            blockers: Vec::new(),
            prerequisites: Vec::new(),
            status_word: None,
        });
        self.outline.entries.len() - 1
    }

    /// Notes a line with no box that looks like a task. Returns whether it can be nothing else.
    fn is_near_miss(&mut self, content: &'a str, text: &'a str, list: Option<usize>) -> bool {
        let mut sighting = near_miss::in_line(content, text);
        if self.unnumbered != Unnumbered::AreChecks {
            sighting = sighting.or_else(|| near_miss::in_unnumbered_line(content));
        }
        let Some((kind, id, part)) = sighting else {
            return false;
        };
        let span = self.span(part);
        self.outline.near_misses.push(NearMiss {
            kind,
            id,
            span,
            list,
        });
        !kind.may_be_prose()
    }

    fn near_miss(&mut self, kind: NearMissKind, id: Option<&'a str>, part: &str) {
        self.outline
            .near_misses
            .push(NearMiss::new(kind, id, self.span(part)));
    }

    fn span(&self, part: &str) -> Span {
        Span::of(part, self.text)
    }
}
