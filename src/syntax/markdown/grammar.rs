//! What a tool may add to the common way of writing a task list.

use super::{Lead, Mark};

/// A task that is written as a row of a table.
pub struct Row<'a> {
    pub id: &'a str,
    pub description: &'a str,
    pub status: &'a str,
}

/// Where a box stands among the headings that are tasks.
#[derive(Clone, Copy, PartialEq)]
pub enum BoxPlace {
    BeforeTasks,
    InTaskSection,
    AfterTaskSection,
}

/// What one tool adds to the common way of writing a list.
///
/// Lines come without their indentation. Whatever a method returns must be a slice of its
/// argument, because spans are worked out from addresses.
pub trait Grammar {
    /// The runs of whole lines that are the list, where a file holds more than that.
    fn parts<'a>(&self, text: &'a str) -> Vec<&'a str> {
        vec![text]
    }

    /// If not, a number that starts a box or a heading is only one of its words, unless
    /// [`Self::heading_lead`] reads it.
    fn reads_ids(&self) -> bool {
        true
    }

    /// Whether the text after a box makes it a checklist item, wherever it stands.
    fn is_check(&self, _text: &str) -> bool {
        false
    }

    /// The same for a box that has no id and is beneath no other, where boxes go by their depth.
    fn is_check_at(&self, _text: &str, place: BoxPlace) -> bool {
        place == BoxPlace::InTaskSection
    }

    /// That text, less what the tool puts round a task with no id.
    fn own_words<'a>(&self, text: &'a str) -> &'a str {
        text
    }

    /// Tried before the common heading shapes. Makes a [`super::HeadingForm::Task`].
    fn heading_lead<'a>(&self, _title: &'a str) -> Option<Lead<'a>> {
        None
    }

    /// Tried on the text after a box, before the common id shapes.
    fn box_lead<'a>(&self, _text: &'a str) -> Option<Lead<'a>> {
        None
    }

    /// What a box such as `[~]` means, if not what it commonly does.
    fn mark(&self, _brackets: &str) -> Option<Mark> {
        None
    }

    /// Whether to read wrapped descriptions, blockers, prerequisites and near misses in text lines.
    fn reads_annotations(&self) -> bool {
        true
    }

    /// Whether the line is the header of a table whose rows are tasks.
    fn starts_task_table(&self, _line: &str) -> bool {
        false
    }

    /// Asked only for the lines after such a header, until the table ends.
    fn table_row<'a>(&self, _line: &'a str) -> Option<Row<'a>> {
        None
    }
}

/// The common way of writing a list, with nothing added.
pub struct CommonGrammar;

impl Grammar for CommonGrammar {}
