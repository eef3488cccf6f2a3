//! `tasks.md` as spanned syntax: its headings and boxes, in order.
//!
//! This reads lines, not CommonMark, which would turn an over-indented task into a code block.

mod action;
mod annotate;
mod blocker;
mod blocker_opening;
mod checkbox;
mod closed;
mod description;
mod directive;
mod figures;
mod file_paths;
mod finished;
mod grammar;
mod heading;
mod hidden;
pub mod id;
mod label;
mod line;
mod near_miss;
pub mod notes;
mod paragraph;
mod preamble;
mod prerequisite;
mod scan;
mod sentence;
mod struck;
mod wording;

pub use action::Action;
pub use blocker::{Blocker, SIGN as BLOCKER_SIGN};
pub use blocker_opening::{LABEL as BLOCKER_LABEL, is_labelled as is_labelled_blocker};
pub use checkbox::{Mark, after_list_marker, is_box_line};
pub use closed::{Closed, closure, end_of_title};
pub use description::Description;
pub use directive::directives;
pub use file_paths::{
    certain_paths_in, file_names_in, is_certain_path, paths_in, possible_paths_in,
};
pub use finished::has_tick_sign;
pub use grammar::{BoxPlace, CommonGrammar, Grammar, Row};
pub use heading::{HeadingForm, atx as heading, section_title};
pub use hidden::{after_front_matter, before_comments, visible_lines, without_colours};
pub use id::Lead;
pub use label::{before_next_label, status_word};
pub use near_miss::{NearMiss, NearMissKind};
pub use preamble::preamble;
pub use prerequisite::Prerequisite;
pub use scan::{Unnumbered, outline};
pub use struck::{Strike, strike};
pub use wording::{plain_words, same_words};

use crate::source::{Span, TASK_LIMIT};

const EMPHASIS: [char; 3] = ['*', '_', '~'];

#[derive(Debug, Default)]
pub struct Outline<'a> {
    pub entries: Vec<Entry<'a>>,
    pub near_misses: Vec<NearMiss<'a>>,
    /// The first merge conflict marker outside a code fence.
    pub conflict: Option<Span>,
    /// The insides of the closed fences that are marked `json`, or not marked.
    pub json_blocks: Vec<Span>,
    /// Every fence and comment, in order.
    hidden: Vec<Span>,
}

impl Outline<'_> {
    /// Whether the scan stopped early, since more would take too much memory.
    pub fn is_cut_short(&self) -> bool {
        self.entries.len() + self.near_misses.len() > 5 * TASK_LIMIT
    }

    /// Whether this place is in a code fence or a comment.
    pub fn is_hidden(&self, offset: usize) -> bool {
        let next = self.hidden.partition_point(|region| region.end <= offset);
        self.hidden
            .get(next)
            .is_some_and(|region| region.start <= offset)
    }
}

/// A heading, a box, or a row of a task table. It need not be a task.
#[derive(Debug)]
pub struct Entry<'a> {
    pub shape: Shape,
    pub id: Option<&'a str>,
    /// Its first line, trimmed.
    pub line: Span,
    pub description: Description<'a>,
    pub blockers: Vec<Blocker<'a>>,
    pub prerequisites: Vec<Prerequisite<'a>>,
    /// The word on its status line or in its status column, if it has one.
    pub status_word: Option<&'a str>,
}

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Heading {
        level: usize,
        form: HeadingForm,
        checkbox: Option<Checkbox>,
    },
    Box(Checkbox),
    Row,
}

#[derive(Clone, Copy, Debug)]
pub struct Checkbox {
    pub mark: Mark,
    /// With its brackets.
    pub span: Span,
    pub is_optional: bool,
    /// Whether it is a checklist item, and no task.
    pub is_check: bool,
    /// The same for all items of one list.
    pub list: usize,
    /// The entry of the task's box that this one is indented beneath.
    pub within: Option<usize>,
}

impl Shape {
    fn heading(level: usize, form: HeadingForm, checkbox: Option<Checkbox>) -> Self {
        Self::Heading {
            level,
            form,
            checkbox,
        }
    }
}

impl Entry<'_> {
    pub fn heading_form(&self) -> Option<HeadingForm> {
        match self.shape {
            Shape::Heading { form, .. } => Some(form),
            _ => None,
        }
    }
    pub fn checkbox(&self) -> Option<&Checkbox> {
        match &self.shape {
            Shape::Box(checkbox) => Some(checkbox),
            Shape::Heading { checkbox, .. } => checkbox.as_ref(),
            Shape::Row => None,
        }
    }

    /// What stands between its box and its id.
    pub fn before_id<'t>(&self, text: &'t str) -> &'t str {
        let ends = self.checkbox().zip(self.id);
        ends.map_or("", |(checkbox, id)| {
            &text[checkbox.span.end..Span::of(id, text).start]
        })
    }

    pub fn heading_level(&self) -> Option<usize> {
        match self.shape {
            Shape::Heading { level, .. } => Some(level),
            _ => None,
        }
    }
}
