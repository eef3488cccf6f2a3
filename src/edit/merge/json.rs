//! Merges `tasks.json` by task and field, then works out the parents and totals again.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::values::{Favour, Merger};
use super::{Merged, Sides, text};
use crate::compare::matching::{Candidate, is_renumbered};
use crate::compare::status::Held;
use crate::edit::document;
use crate::model::{Rollup, Status, TaskFile};
use crate::source::Source;
use crate::source::time::Moment;
use crate::spec::{Spec, SpecFiles};

type IsOptional<'a> = &'a dyn Fn(&str) -> bool;

/// Nothing where only a text merge is safe: a side is unreadable, foreign or renumbered.
pub fn merge(sources: Sides<&Arc<Source>>, is_optional: IsOptional) -> Option<Merged<String>> {
    let files = sources.map(|json| SpecFiles::json_alone(json, true));
    let specs = files.as_ref().map(|files| Spec::parse(files, None));
    let tasks = specs
        .as_ref()
        .try_map(|spec| spec.sound_file().filter(|file| file.is_complete))?;
    let candidates = tasks.map(|file| Candidate::all_stored(file, None));
    let values = sources.try_map(|source| serde_json::from_str::<Value>(&source.text).ok())?;
    if is_renumbered(&candidates.base, &candidates.ours)
        || is_renumbered(&candidates.base, &candidates.theirs)
        || has_inexact_number(&values.theirs)
    {
        return None;
    }
    let parents: FxHashSet<&str> = [tasks.ours, tasks.theirs]
        .iter()
        .flat_map(|file| &file.tasks)
        .filter_map(|task| task.parent.as_deref())
        .collect();
    // The two differ exactly where the branches truly conflict.
    let [ours, theirs] = [Favour::Ours, Favour::Theirs].map(|favour| {
        let value = Merger {
            favour,
            parents: &parents,
        }
        .merge(values.as_ref().map(Some), &mut Vec::new());
        let merged = document::change(&files.ours, |document| {
            *document = value.unwrap_or_default()
        });
        let merged = document::with_right_totals(
            &with_settled_parents(&merged, tasks, is_optional),
            is_optional,
        );
        merged
            .json
            .map(|source| source.text.clone())
            .unwrap_or_default()
    });
    let is_clean = ours == theirs;
    Some(Merged {
        content: if is_clean {
            ours
        } else {
            text::mark_differences(&ours, &theirs)
        },
        is_clean,
    })
}

/// Their values are written anew, which would round an integer that is too long for 64 bits.
fn has_inexact_number(value: &Value) -> bool {
    match value {
        Value::Number(number) => {
            number.is_f64() && number.as_f64().is_some_and(|number| number.abs() > 9e18)
        }
        Value::Array(items) => items.iter().any(has_inexact_number),
        Value::Object(members) => members.values().any(has_inexact_number),
        _ => false,
    }
}

/// A parent keeps its status while it and its subtasks stand as one of the branches left them.
fn with_settled_parents(
    files: &SpecFiles,
    sides: Sides<&TaskFile>,
    is_optional: IsOptional,
) -> SpecFiles {
    let spec = Spec::parse(files, None);
    let Some(file) = spec.sound_file() else {
        return files.clone();
    };
    let mut statuses: Vec<Option<Status>> = file.tasks.iter().map(|task| task.status).collect();
    let mut finished_at: Vec<Option<&str>> = file
        .tasks
        .iter()
        .map(|task| task.completed_at.as_deref())
        .collect();
    document::change(files, |document| {
        for parent in file
            .tree
            .bottom_up()
            .filter(|&task| !file.tree.is_leaf(task))
        {
            let children = file.tree.children(parent);
            let stands_as_in = |side: &TaskFile| {
                let is_same = |task: usize| {
                    side.find(&file.tasks[task].id)
                        .is_some_and(|at| side.tasks[at].status == statuses[task])
                };
                let count = side
                    .find(&file.tasks[parent].id)
                    .map(|at| side.tree.children(at).count());
                is_same(parent)
                    && children.clone().all(is_same)
                    && count == Some(children.clone().count())
            };
            let subtasks = children
                .clone()
                .filter_map(|child| Some((statuses[child]?, is_optional(&file.tasks[child].id))));
            let (Some(held), Some(derived)) = (
                Held::of(&file.tasks[parent]),
                subtasks.collect::<Rollup>().status(),
            ) else {
                continue;
            };
            let status = held.following(derived);
            if status == held.status || stands_as_in(sides.ours) || stands_as_in(sides.theirs) {
                continue;
            }
            let times = children.filter_map(|child| finished_at[child]);
            (statuses[parent], finished_at[parent]) = (
                Some(status),
                times.max_by_key(|time| Moment::parse(time).map(|at| at.seconds)),
            );
            if let Some(task) = document::task_at(document, file.tasks[parent].index) {
                document::set_status(task, status, false, finished_at[parent]);
            }
        }
    })
}
