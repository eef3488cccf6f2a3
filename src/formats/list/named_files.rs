//! The files that a task says it produces.

use rustc_hash::FxHashSet;

use super::TaskList;
use crate::model::ListIndex;
use crate::source::Span;
use crate::source::text::strip_prefix_any_case;
use crate::syntax::markdown::certain_paths_in;

impl<'a> TaskList<'a> {
    /// The paths in its description, on its `File:` and `Files:` lines, and in the bullets beneath
    /// such a line. Each is a slice of the list's text.
    pub fn named_files(&self, task: ListIndex) -> Vec<&'a str> {
        let mut paths: Vec<&str> =
            certain_paths_in(self.text(self.entry(task).description.span)).collect();
        // After a label, the least indentation of the bullets that belong to it.
        let mut open_label = None;
        for line in self.details(task) {
            let content = line.trim_start();
            let indent = line.len() - content.len();
            let is_bullet = content.starts_with(['-', '*', '+']) && content[1..].starts_with(' ');
            if content.is_empty()
                || self
                    .outline
                    .is_hidden(Span::of(content, &self.source.text).start)
            {
                continue;
            }
            if let Some(value) = after_file_label(content) {
                paths.extend(certain_paths_in(value));
                open_label = Some(indent + usize::from(is_bullet));
            } else if is_bullet && open_label.is_some_and(|least| indent >= least) {
                paths.extend(certain_paths_in(content));
            } else {
                open_label = None;
            }
        }
        let mut seen = FxHashSet::default();
        paths.retain(|path| seen.insert(*path));
        paths
    }
}

fn after_file_label(content: &str) -> Option<&str> {
    let label = content.trim_start_matches(['-', '+', '*', '_', ' ']);
    let rest = strip_prefix_any_case(label, "file")?;
    let rest = rest
        .trim_start_matches("(s)")
        .trim_start_matches(['s', 'S'])
        .trim_start_matches(['*', '_']);
    rest.strip_prefix([':', '：'])
}
