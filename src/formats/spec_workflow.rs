//! spec-workflow: an ordered list, in which `[~]` marks a blocked task.

use super::list::TaskList;
use super::{BlockerStyle, Format, Steps};
use crate::source::{Source, paths};
use crate::syntax::markdown::{Grammar, Mark};

pub struct SpecWorkflow;

impl Format for SpecWorkflow {
    fn recognises(&self, list: &Source) -> bool {
        paths::is_below_any(&list.path, &[".spec-workflow"])
    }

    fn spec_roots(&self) -> &'static [&'static str] {
        &[".spec-workflow/specs"]
    }

    fn grammar(&self) -> &dyn Grammar {
        self
    }

    fn archives(&self) -> &'static [&'static str] {
        &[".spec-workflow/archive"]
    }

    fn blocker_style(&self) -> BlockerStyle {
        BlockerStyle::NoteAndMark
    }

    fn steps(&self, list: &TaskList) -> Option<Steps> {
        Some(Steps::by_parent(list))
    }
}

impl Grammar for SpecWorkflow {
    fn mark(&self, brackets: &str) -> Option<Mark> {
        (brackets == "[~]").then_some(Mark::Blocked)
    }
}
