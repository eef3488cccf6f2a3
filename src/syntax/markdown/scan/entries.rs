//! Headings, boxes and rows: which of them have an id, and which are only checklist items.

use super::{OpenSection, Reading, Scanner, Unnumbered};
use crate::syntax::markdown::checkbox::BoxItem;
use crate::syntax::markdown::{
    BoxPlace, Checkbox, HeadingForm, Lead, NearMissKind, Row, Shape, heading, hidden, id,
    near_miss, prerequisite,
};

impl<'a> Scanner<'a, '_> {
    pub(super) fn heading(&mut self, level: usize, title: &'a str, content: &'a str) {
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
            self.push(Shape::heading(level, form, None), None, content);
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

    pub(super) fn task_heading(
        &mut self,
        level: usize,
        title: &'a str,
    ) -> Option<(Shape, Lead<'a>)> {
        if !self.grammar.reads_ids() && self.grammar.heading_lead(title).is_none() {
            return None;
        }
        if let Some(item) = heading::boxed_task(title) {
            self.lists += 1;
            let checkbox = Some(self.read_box(&item, self.lists, None));
            let form = HeadingForm::Task;
            return Some((Shape::heading(level, form, checkbox), item.lead?));
        }
        let (form, lead) = match self.grammar.heading_lead(title) {
            Some(lead) => (HeadingForm::Task, lead),
            None => heading::task(title)?,
        };
        Some((Shape::heading(level, form, None), lead))
    }

    pub(super) fn read_box(&self, item: &BoxItem, list: usize, within: Option<usize>) -> Checkbox {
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
    pub(super) fn names_a_check(&self, id: &str) -> bool {
        let Some(owner) = self.owner().map(|owner| &self.outline.entries[owner]) else {
            return false;
        };
        let is_section = owner.heading_form() == Some(HeadingForm::Numbered);
        id::is_tag(id) && !is_section && owner.id.map(id::series) != Some(id::series(id))
    }

    /// Returns the entry, if the box is a task.
    pub(super) fn checkbox(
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

    pub(super) fn box_place(&self) -> BoxPlace {
        if self.is_in_task_section() {
            BoxPlace::InTaskSection
        } else if self.heading_ids.iter().any(Option::is_some) {
            BoxPlace::AfterTaskSection
        } else {
            BoxPlace::BeforeTasks
        }
    }

    pub(super) fn is_in_task_section(&self) -> bool {
        let form = self
            .section_owner()
            .and_then(|owner| self.outline.entries[owner].heading_form());
        matches!(form, Some(HeadingForm::Task | HeadingForm::Group))
    }

    /// Returns whether it was a line of a task table.
    pub(super) fn read_table_line(&mut self, content: &'a str) -> bool {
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

    pub(super) fn row(&mut self, row: Row<'a>, content: &str) {
        self.end_paragraph(Reading::Other);
        let index = self.push(Shape::Row, Some(row.id), content);
        self.outline.entries[index].status_word = Some(row.status);
        self.start_task(index, row.description, "");
    }
}
