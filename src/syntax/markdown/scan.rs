//! One pass over the lines, deciding which task each of them belongs to.

use super::checkbox::{self, BoxItem, Item};
use super::hidden::{self, Hidden};
use super::near_miss;
use super::paragraph::Paragraph;
use super::{
    Blocker, BoxPlace, Checkbox, Description, Entry, Grammar, HeadingForm, Lead, NearMiss,
    NearMissKind, Outline, Row, Shape, annotate, figures, heading, id, label, line, prerequisite,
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
    let (text, grammar) = (scanner.text, scanner.grammar);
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
        if near_miss::is_coloured_task(content) {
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

    fn heading(&mut self, level: usize, title: &'a str, content: &'a str) {
        self.items.clear();
        self.end_paragraph(Reading::Closed);
        self.sections.retain(|section| section.level < level);
        let title = hidden::before_comments(title);
        self.prerequisite_indent = prerequisite::announces_list(title).then_some(0);
        let owner = if let Some((shape, lead)) = self.task_heading(level, title) {
            let index = self.push(shape, Some(lead.id), content);
            self.heading_ids[level] = self.is_at_task().then_some(lead.id);
            self.start_task(index, lead.rest, lead.open_marks);
            self.end_paragraph(Reading::Closed);
            Some(index)
        } else {
            if let Some(id) = heading::resembles_task(title).filter(|_| self.grammar.reads_ids()) {
                self.near_miss(NearMissKind::OtherHeading, id, content);
            } else if let Some(last) = self.heading_ids[level]
                && let Some(id) = heading::id_after_any_word(title)
                && id::is_successor(last, id)
            {
                self.heading_ids[level] = Some(id);
                self.near_miss(NearMissKind::UnknownWord, Some(id), content);
            }
            let form = HeadingForm::Other;
            self.push(
                Shape::Heading {
                    level,
                    form,
                    checkbox: None,
                },
                None,
                content,
            );
            if heading::is_numbered(title) {
                None
            } else {
                self.section_owner()
            }
        };
        let heading = self.outline.entries.len() - 1;
        self.sections.push(OpenSection {
            level,
            heading,
            owner,
        });
    }

    fn task_heading(&mut self, level: usize, title: &'a str) -> Option<(Shape, Lead<'a>)> {
        if !self.grammar.reads_ids() && self.grammar.heading_lead(title).is_none() {
            return None;
        }
        if let Some(item) = heading::boxed_task(title) {
            self.lists += 1;
            let checkbox = Some(self.read_box(&item, self.lists, None));
            let form = HeadingForm::Task;
            return Some((
                Shape::Heading {
                    level,
                    form,
                    checkbox,
                },
                item.lead?,
            ));
        }
        let (form, lead) = match self.grammar.heading_lead(title) {
            Some(lead) => (HeadingForm::Task, lead),
            None => heading::task(title)?,
        };
        Some((
            Shape::Heading {
                level,
                form,
                checkbox: None,
            },
            lead,
        ))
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

    fn bullet(&mut self, indent: usize, text: &'a str) {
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

    fn read_box(&self, item: &BoxItem, list: usize, within: Option<usize>) -> Checkbox {
        Checkbox {
            mark: self.grammar.mark(item.brackets).unwrap_or(item.mark),
            span: self.span(item.brackets),
            is_optional: item.is_optional,
            is_check: false,
            list,
            within,
        }
    }

    /// Whether an id such as `SV-1` only names a check of the task that its box stands beneath.
    fn names_a_check(&self, id: &str) -> bool {
        let Some(owner) = self.owner().map(|owner| &self.outline.entries[owner]) else {
            return false;
        };
        let is_section = matches!(
            owner.shape,
            Shape::Heading {
                form: HeadingForm::Numbered,
                ..
            }
        );
        id::is_tag(id) && !is_section && owner.id.map(id::series) != Some(id::series(id))
    }

    /// Returns the entry, if the box is a task.
    fn checkbox(
        &mut self,
        item: BoxItem<'a>,
        list: usize,
        within: Option<usize>,
        content: &'a str,
    ) -> Option<usize> {
        let mut checkbox = self.read_box(&item, list, within);
        let is_figure = self
            .figures
            .binary_search(&self.span(content).start)
            .is_ok();
        let common = item
            .lead
            .filter(|lead| !self.names_a_check(lead.id) && !is_figure);
        let is_check = self.grammar.is_check(item.text);
        let lead = self.grammar.box_lead(item.text).or(common);
        let Some(lead) = lead.filter(|_| self.grammar.reads_ids() && !is_check) else {
            checkbox.is_check = is_check
                || match self.unnumbered {
                    Unnumbered::AreChecks => true,
                    Unnumbered::AreTasks => false,
                    Unnumbered::GoByDepth => {
                        self.is_in_box() || self.grammar.is_check_at(item.text, self.box_place())
                    }
                };
            let index = self.push(Shape::Box(checkbox), None, content);
            if !checkbox.is_check {
                let words = self.grammar.own_words(hidden::before_comments(item.text));
                self.start_task(index, words, "");
                return Some(index);
            }
            if let Some(id) = near_miss::misplaced_id(item.text)
                .filter(|_| self.grammar.reads_ids() && !is_check && !is_figure)
            {
                self.near_miss(NearMissKind::MisplacedId, Some(id), content);
            }
            return None;
        };
        let index = self.push(Shape::Box(checkbox), Some(lead.id), content);
        self.start_task(index, hidden::before_comments(lead.rest), lead.open_marks);
        Some(index)
    }

    fn text_line(&mut self, indent: usize, content: &'a str) {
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

    fn prose(&mut self, indent: usize, content: &'a str) {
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
    fn read_status(&mut self, indent: usize, text: &'a str) {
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

    /// Returns whether it was a line of a task table.
    fn read_table_line(&mut self, content: &'a str) -> bool {
        if self.grammar.starts_task_table(content) {
            self.is_in_task_table = true;
        } else if self.is_in_task_table
            && let Some(row) = self.grammar.table_row(content)
        {
            self.row(row, content);
        } else {
            return false;
        }
        true
    }

    fn row(&mut self, row: Row<'a>, content: &str) {
        self.end_paragraph(Reading::Other);
        let index = self.push(Shape::Row, Some(row.id), content);
        self.outline.entries[index].status_word = Some(row.status);
        self.start_task(index, row.description, "");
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

    fn start_task(&mut self, entry: usize, text: &'a str, open_marks: &'a str) {
        self.paragraph.restart(text.trim(), self.previous_line_end);
        self.reading = Reading::Task { entry, open_marks };
    }

    fn start_detail(&mut self, content: &'a str) {
        if self.reads_annotations
            && let Some(owner) = self.owner()
        {
            let text = hidden::before_comments(content);
            self.paragraph.restart(text, self.previous_line_end);
            self.reading = Reading::Detail { owner };
        }
    }

    /// Reads the lines that were gathered, now that there are no more.
    fn end_paragraph(&mut self, next: Reading<'a>) {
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

    fn box_place(&self) -> BoxPlace {
        if self.is_in_task_section() {
            BoxPlace::InTaskSection
        } else if self.heading_ids.iter().any(Option::is_some) {
            BoxPlace::AfterTaskSection
        } else {
            BoxPlace::BeforeTasks
        }
    }

    fn is_in_task_section(&self) -> bool {
        self.section_owner().is_some_and(|owner| {
            let shape = self.outline.entries[owner].shape;
            matches!(
                shape,
                Shape::Heading {
                    form: HeadingForm::Task | HeadingForm::Group,
                    ..
                }
            )
        })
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
        let Some(near_miss::Sighting { kind, id, part }) = sighting else {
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
        self.outline.near_misses.push(NearMiss {
            kind,
            id,
            span: self.span(part),
            list: None,
        });
    }

    fn span(&self, part: &str) -> Span {
        Span::of(part, self.text)
    }
}
