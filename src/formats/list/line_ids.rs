//! Boxes with no id as tasks. Each is named for its line, as in `L14`.

use typed_index_collections::TiSlice;

use super::ListTask;
use crate::model::ListIndex;
use crate::source::Source;
use crate::syntax::markdown::{Entry, NearMissKind, Outline};

/// Whether a list in which no task was found is one of plain boxes. If it has titles of a shape that
/// is not read, the boxes are more likely their checklists.
pub fn are_called_for(outline: &Outline) -> bool {
    let is_title = |kind| {
        matches!(
            kind,
            NearMissKind::OtherHeading | NearMissKind::UnspacedHeading
        )
    };
    outline
        .entries
        .iter()
        .any(|entry| entry.checkbox().is_some())
        && !outline.near_misses.iter().any(|miss| is_title(miss.kind))
}

pub fn tasks<'a>(entries: &[Entry], source: &Source) -> Vec<ListTask<'a>> {
    let mut tasks = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        if entry.id.is_none() && entry.checkbox().is_some_and(|checkbox| !checkbox.is_check) {
            let id = format!("L{}", source.position(entry.line.start).line);
            tasks.push(ListTask::new(id.into(), index));
        }
    }
    tasks
}

/// Puts each such task under the box that it is indented beneath, or else under its section's task.
pub fn set_parents(
    entries: &[Entry],
    tasks: &TiSlice<ListIndex, ListTask>,
    parents: &mut TiSlice<ListIndex, Option<ListIndex>>,
) {
    let mut task_of = vec![None; entries.len()];
    for (index, task) in tasks.iter_enumerated() {
        for entry in task.heading.into_iter().chain([task.entry]) {
            task_of[entry] = Some(index);
        }
    }
    // The level of each open heading that is a task's, and that task.
    let mut sections: Vec<(usize, ListIndex)> = Vec::new();
    for (entry, &task) in entries.iter().zip(&task_of) {
        if let Some(level) = entry.heading_level() {
            sections.retain(|&(above, _)| above < level);
            sections.extend(task.map(|task| (level, task)));
        } else if let (None, Some(checkbox), Some(task)) = (entry.id, entry.checkbox(), task) {
            let above = checkbox.within.and_then(|entry| task_of[entry]);
            parents[task] = above.or(sections.last().map(|&(_, task)| task));
        }
    }
}
