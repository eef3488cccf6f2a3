//! Which of the tasks whose turn it is may be handed to an agent.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::standing::Standing;
use crate::analysis::Spec;
use crate::model::{TaskIndex, Tasks, file_key};
use crate::syntax::markdown::{Action, paths_in};

/// Why an agent that asks for work gets none.
#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Idleness {
    Finished,
    /// Nothing moves until a person acts.
    Blocked,
    /// For tasks that someone has.
    Waiting,
}

/// Whether it, or a task above it, is tagged `[HUMAN]` or `[MANUAL]`.
pub fn is_for_a_person(tasks: &Tasks, task: TaskIndex) -> bool {
    let is_tagged = |task: TaskIndex| {
        let tags = tasks.all[task]
            .description
            .split('[')
            .skip(1)
            .filter_map(|rest| rest.split_once(']'));
        // Brackets that are followed by a parenthesis are a link's.
        tags.filter(|(_, after)| !after.starts_with('('))
            .any(|(tag, _)| {
                ["human", "manual"]
                    .iter()
                    .any(|word| tag.trim_end_matches('\\').eq_ignore_ascii_case(word))
            })
    };
    is_tagged(task) || tasks.tree.ancestors(task).any(is_tagged)
}

/// The first that its line names. Later ones are mostly what it reads.
fn main_file<'s>(spec: &'s Spec, task: TaskIndex) -> Option<Cow<'s, str>> {
    paths_in(&spec.tasks.all[task].description).next()
}

/// The files that work under way is changing.
pub struct BusyFiles<'s> {
    spec: &'s Spec<'s>,
    written: FxHashSet<Cow<'s, str>>,
    read: FxHashSet<Cow<'s, str>>,
    /// Those that the JSON declares, each with its top-level task.
    declared: Vec<(&'s str, TaskIndex)>,
}

impl<'s> BusyFiles<'s> {
    pub fn new(spec: &'s Spec<'s>, standing: &Standing) -> Self {
        let mut busy = Self {
            spec,
            written: FxHashSet::default(),
            read: FxHashSet::default(),
            declared: Vec::new(),
        };
        for task in spec
            .tasks
            .indices()
            .filter(|&task| standing.is_under_way(task))
        {
            let files = if busy.only_reads(task) {
                &mut busy.read
            } else {
                &mut busy.written
            };
            files.extend(main_file(spec, task));
            let top = spec.tasks.tree.top(task);
            busy.declared.extend(
                spec.declared_files(top)
                    .into_iter()
                    .map(|file| (file_key(file), top)),
            );
        }
        busy.declared.sort_unstable();
        busy.declared.dedup();
        busy
    }

    pub fn clash_with(&self, task: TaskIndex) -> bool {
        let top = self.spec.tasks.tree.top(task);
        let is_declared_elsewhere = |file: &&str| {
            let from = self
                .declared
                .partition_point(|&(other, _)| other < file_key(file));
            let mut same = self.declared[from..]
                .iter()
                .take_while(|&&(other, _)| other == file_key(file));
            same.any(|&(_, other)| other != top)
        };
        let is_busy = |file: Cow<str>| {
            self.written.contains(&*file) || (self.read.contains(&*file) && !self.only_reads(task))
        };
        (self.written.len() + self.read.len() > 0
            && main_file(self.spec, task).is_some_and(is_busy))
            || self
                .spec
                .declared_files(top)
                .iter()
                .any(is_declared_elsewhere)
    }

    fn only_reads(&self, task: TaskIndex) -> bool {
        Action::only_reads(&self.spec.tasks.all[task].description)
    }
}
