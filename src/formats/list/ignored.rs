//! Which tasks a list's ignore comments speak of.

use rustc_hash::FxHashSet;

use super::TaskList;
use crate::model::ListIndex;
use crate::source::Span;
use crate::syntax::markdown::directives;

impl<'a> TaskList<'a> {
    /// The task that has its heading, its box or some of its words on this line.
    pub fn task_on(&self, line: Span) -> Option<ListIndex> {
        let entries = &self.outline.entries;
        let index = entries
            .partition_point(|entry| entry.line.start <= line.end)
            .checked_sub(1)?;
        let entry = &entries[index];
        let own = self
            .tasks
            .binary_search_by_key(&index, |task| task.entry)
            .ok();
        own.or_else(|| self.find(entry.id?))
            .filter(|_| line.start <= entry.line.end.max(entry.description.span.end))
    }

    /// Each rule that a comment names, with the task that the comment stands in, if any.
    pub fn ignored_rules(&self) -> FxHashSet<(Option<ListIndex>, &'a str)> {
        let mut ignored = FxHashSet::default();
        for directive in directives(&self.source.text) {
            if let Ok(ignore) = directive.meaning {
                let task = ignore
                    .line
                    .and_then(|line| self.task_on(line).or(self.task_at(line.end)));
                ignored.extend(ignore.rules.into_iter().map(|rule| (task, rule)));
            }
        }
        ignored
    }
}
