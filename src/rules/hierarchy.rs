//! Parents and subtasks that do not fit together.

use rustc_hash::FxHashSet;

use super::Context;
use crate::compare::hierarchy::{self, HierarchyError, Listing};
use crate::diagnostic::Finding;
use crate::model::{TaskFile, TaskList};
use crate::source::text::clip;
use crate::syntax::json::Locator;

rules! {
    BROKEN_HIERARCHY: "broken-hierarchy", Error;
}

/// Returns the JSON's tasks whose subtasks are in doubt.
pub(super) fn check(context: &mut Context) -> FxHashSet<usize> {
    let Some((file, locator)) = context.stored() else {
        return FxHashSet::default();
    };
    let list = context.spec.sound_list();
    let breaks = hierarchy::breaks(file, list.zip(context.comparison.as_ref()));
    for &fault in &breaks {
        let help = context.repair("make `type`, `parent` and `subtasks` agree");
        context
            .findings
            .push(describe(fault, file, locator, list, help));
    }
    let unplaced = file.tasks.iter().filter(|task| task.has_unknown_place);
    let by_id = unplaced.filter_map(|task| hierarchy::parent_by_id(file, &task.id));
    breaks
        .iter()
        .flat_map(|fault| fault.unsettled_parents(file))
        .chain(by_id)
        .collect()
}

fn describe(
    fault: HierarchyError,
    file: &TaskFile,
    locator: &Locator,
    list: Option<&TaskList>,
    help: String,
) -> Finding {
    let id = |task: usize| clip(&file.tasks[task].id);
    let at = |task: usize, field: &str, note: &str| {
        locator.value(&file.tasks[task].pointer(field), note)
    };
    let listed = |listing: Listing, note: &str| {
        at(listing.parent, &format!("subtasks/{}", listing.index), note)
    };
    let parent = |task: usize| file.tasks[task].parent.as_deref();
    let place = |parent: Option<&str>| {
        parent.map_or_else(
            || "a top-level task".to_owned(),
            |id| format!("a subtask of {}", clip(id)),
        )
    };
    let own_place = |task: usize| {
        at(
            task,
            if parent(task).is_some() {
                "parent"
            } else {
                "id"
            },
            &format!("task {} is {}", id(task), place(parent(task))),
        )
    };
    let finding = |task: usize, message: String, label| {
        Finding::new(&BROKEN_HIERARCHY, message, label, help).task(&file.tasks[task].id)
    };
    match fault {
        HierarchyError::UnknownSubtask(listing) => {
            let name = file.tasks[listing.parent]
                .subtasks
                .as_ref()
                .map_or("", |names| &names[listing.index].text);
            let message = format!(
                "task {} lists the subtask {}, which is not in tasks.json",
                id(listing.parent),
                clip(name)
            );
            finding(listing.parent, message, listed(listing, "no such task")).field(name)
        }
        HierarchyError::ListedTwice(task, listing) => finding(
            task,
            format!(
                "task {} lists its subtask {} twice",
                id(listing.parent),
                id(task)
            ),
            listed(listing, "again here"),
        ),
        HierarchyError::ListedByAnother(task, listing) => {
            let message = format!(
                "task {} lists {} as a subtask, but that is {}",
                id(listing.parent),
                id(task),
                place(parent(task))
            );
            finding(task, message, listed(listing, "listed here")).related([own_place(task)])
        }
        HierarchyError::NotListed(task) => {
            let owner = file.tree.parent(task).unwrap_or(task);
            let message = format!(
                "task {} is missing from the `subtasks` of its parent {}",
                id(task),
                id(owner)
            );
            finding(
                task,
                message,
                at(owner, "subtasks", &format!("lacks {}", id(task))),
            )
            .related([own_place(task)])
        }
        HierarchyError::ParentOfTypeParent(task) => {
            let message = format!(
                "task {} has the type \"parent\", but is {}",
                id(task),
                place(parent(task))
            );
            finding(task, message, at(task, "type", "only for a top-level task"))
                .related([own_place(task)])
        }
        HierarchyError::UnknownParent(task) => {
            let message = format!(
                "task {} is {}, which is not in tasks.json",
                id(task),
                place(parent(task))
            );
            finding(task, message, at(task, "parent", "no such task"))
        }
        HierarchyError::OwnAncestor(task) => finding(
            task,
            format!("task {} is its own ancestor", id(task)),
            own_place(task),
        ),
        HierarchyError::OtherParentInMarkdown(task, listed) => {
            let wanted =
                place(list.and_then(|list| Some(list.tasks[list.tree.parent(listed)?].id)));
            let message = format!(
                "task {} is {wanted} in tasks.md but {} in tasks.json",
                id(task),
                place(parent(task))
            );
            let written = list.map(|list| {
                list.label_id(
                    list.tasks[listed].entry,
                    format!("its id makes it {wanted}"),
                )
            });
            written
                .into_iter()
                .fold(finding(task, message, own_place(task)), Finding::against)
        }
    }
}
