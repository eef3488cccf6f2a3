//! Spec Kit: `T001` ids in phases, with `[P]` on the tasks that may run beside their neighbours.

use super::list::TaskList;
use super::steps::{has_heading_between, is_parallel};
use super::{Format, Steps};
use crate::source::Source;
use crate::syntax::markdown::id;

pub struct SpecKit;

impl Format for SpecKit {
    /// It has no folder of its own, so this is only a first look. Whether the list is ordered is
    /// settled once it is read.
    fn recognises(&self, list: &Source) -> bool {
        ["[P]", "[P\\]", "Phase", "PHASE"]
            .iter()
            .any(|sign| list.text.contains(sign))
    }

    fn steps(&self, list: &TaskList) -> Option<Steps> {
        let t_ids = list
            .indices()
            .filter(|&task| id::series(list.id(task)) == "T")
            .count();
        let is_ordered = 2 * t_ids > list.tasks.len()
            && (has_phases(list) || list.indices().any(|task| is_parallel(list, task)));
        is_ordered
            .then(|| Steps::in_sequence(list, |last, task| !has_heading_between(list, last, task)))
    }
}

fn has_phases(list: &TaskList) -> bool {
    let headings = list
        .outline
        .entries
        .iter()
        .filter(|entry| entry.heading_level().is_some());
    headings
        .filter_map(|heading| {
            list.text(heading.line)
                .split(|c: char| !c.is_alphanumeric())
                .find(|word| !word.is_empty())
        })
        .any(|first_word| first_word.eq_ignore_ascii_case("phase"))
}
