//! `blocked_by` is what counts, and a task's other lists must not contradict it.

use rustc_hash::FxHashSet;
use typed_index_collections::TiVec;

use crate::formats::agent_os::{Field, TaskFile};
use crate::model::JsonIndex;
use crate::rules::{Context, Findings};
use crate::source::text::clip;

/// The element at `index` in one of the lists of `task`, which names the task `other`.
#[derive(Clone, Copy)]
struct MirroredId {
    task: JsonIndex,
    field: Field,
    index: usize,
    other: JsonIndex,
}

pub fn dependency_mirror(context: &Context, findings: &mut Findings) {
    let Some(file) = context.task_file() else {
        return;
    };
    let (references, is_in_doubt) = references(file);
    let mut waits = FxHashSet::default();
    let mut blocks = FxHashSet::default();
    for reference in &references {
        match reference.field {
            Field::BlockedBy | Field::DependsOn => waits.insert((reference.task, reference.other)),
            Field::Blocks => blocks.insert((reference.task, reference.other)),
            _ => continue,
        };
    }
    let mut reported_pairs = FxHashSet::default();
    for reference in references {
        let MirroredId { task, other, .. } = reference;
        if is_in_doubt[other] {
            continue;
        }
        let is_contradicted = match reference.field {
            Field::BlockedBy => {
                file.tasks[other].blocks.is_some() && !blocks.contains(&(other, task))
            }
            Field::Blocks => !waits.contains(&(other, task)),
            Field::CanParallelWith => {
                (waits.contains(&(task, other)) || waits.contains(&(other, task)))
                    && reported_pairs.insert((task.min(other), task.max(other)))
            }
            _ => false,
        };
        if is_contradicted {
            add(findings, file, reference);
        }
    }
}

/// Also says for each task whether its lists have a mistyped key, value or id. That is reported
/// already, and may be the entry that seems to be missing.
fn references(file: &TaskFile) -> (Vec<MirroredId>, TiVec<JsonIndex, bool>) {
    let mut references = Vec::new();
    let mut is_in_doubt: TiVec<JsonIndex, bool> = file
        .tasks
        .iter()
        .map(|task| task.has_mistyped_plan)
        .collect();
    for (task, json) in file.tasks.iter_enumerated() {
        for (field, item) in json.references() {
            match file.find(&item.text) {
                Some(other) if other == task => {}
                Some(other) => references.push(MirroredId {
                    task,
                    field,
                    index: item.index,
                    other,
                }),
                None => is_in_doubt[task] |= file.is_complete,
            }
        }
    }
    (references, is_in_doubt)
}

fn add(findings: &mut Findings, file: &TaskFile, reference: MirroredId) {
    let id = clip(file.id(reference.task));
    let other = clip(file.id(reference.other));
    let (message, help, lacking) = match reference.field {
        Field::BlockedBy => (
            format!("task {id} is blocked by {other}, whose `blocks` does not say so"),
            format!("add \"{id}\" to `blocks` of task {other}"),
            Some(Field::Blocks),
        ),
        Field::Blocks => (
            format!("task {id} blocks {other}, whose `blocked_by` does not say so"),
            format!("add \"{id}\" to `blocked_by` of task {other}, or delete this entry"),
            Some(Field::BlockedBy),
        ),
        _ => (
            format!(
                "task {id} is said to run in parallel with {other}, but one waits for the other"
            ),
            "take the two out of each other's `can_parallel_with`".to_owned(),
            None,
        ),
    };
    let label = file.label_item(
        reference.task,
        reference.field,
        reference.index,
        "stated here",
    );
    findings
        .add(message, label, help)
        .related(lacking.map(|field| file.label(reference.other, field, format!("lacks {id}"))))
        .task(file.id(reference.task))
        .field(format!(
            "{}/{}",
            reference.field.path(),
            file.id(reference.other)
        ));
}
