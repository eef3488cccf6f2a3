//! Parents and subtasks that do not fit together.

use crate::analysis::Pair;
use crate::diagnostic::{Finding, Label, Phrase};
use crate::formats::agent_os::hierarchy::{HierarchyError, Listing};
use crate::formats::agent_os::{Field, TaskFile};
use crate::model::JsonIndex;
use crate::rules::{Context, Findings};
use crate::source::text::clip;

pub fn broken_hierarchy(context: &Context, findings: &mut Findings) {
    let (Some(spec), Some(file)) = (context.spec(), context.task_file()) else {
        return;
    };
    for error in spec.hierarchy_errors() {
        let help = context.sync_or("make `type`, `parent` and `subtasks` agree");
        Reporter {
            findings,
            file,
            help,
        }
        .add(error, spec.pair());
    }
}

struct Reporter<'r, 'f> {
    findings: &'r mut Findings<'f>,
    file: &'r TaskFile<'r>,
    help: Phrase,
}

impl Reporter<'_, '_> {
    fn add(&mut self, error: HierarchyError, pair: Option<Pair>) {
        let file = self.file;
        let id = |task: JsonIndex| clip(file.id(task));
        match error {
            HierarchyError::UnknownSubtask(listing) => {
                let Some(subtasks) = &file.tasks[listing.parent].subtasks else {
                    return;
                };
                let name = &*subtasks[listing.index].text;
                let message = format!(
                    "task {} lists the subtask {}, which is not in tasks.json",
                    id(listing.parent),
                    clip(name)
                );
                let label = label_listing(file, listing, "no such task");
                self.report(listing.parent, message, label).field(name);
            }
            HierarchyError::ListedTwice(task, listing) => {
                let message = format!(
                    "task {} lists its subtask {} twice",
                    id(listing.parent),
                    id(task)
                );
                self.report(task, message, label_listing(file, listing, "again here"));
            }
            HierarchyError::ListedByAnother(task, listing) => {
                let message = format!(
                    "task {} lists {} as a subtask, but that is {}",
                    id(listing.parent),
                    id(task),
                    place(file, task)
                );
                let label = label_listing(file, listing, "listed here");
                self.report(task, message, label)
                    .related([label_place(file, task)]);
            }
            HierarchyError::NotListed(task) => {
                let Some(parent) = file.tree.parent(task) else {
                    return;
                };
                let message = format!(
                    "task {} is missing from the `subtasks` of its parent {}",
                    id(task),
                    id(parent)
                );
                let label = file.label(parent, Field::Subtasks, format!("lacks {}", id(task)));
                self.report(task, message, label)
                    .related([label_place(file, task)]);
            }
            HierarchyError::ParentOfTypeParent(task) => {
                let message = format!(
                    "task {} has the type \"parent\", but is {}",
                    id(task),
                    place(file, task)
                );
                let label = file.label(task, Field::Type, "only for a top-level task");
                self.report(task, message, label)
                    .related([label_place(file, task)]);
            }
            HierarchyError::UnknownParent(task) => {
                let message = format!(
                    "task {} is {}, which is not in tasks.json",
                    id(task),
                    place(file, task)
                );
                self.report(
                    task,
                    message,
                    file.label(task, Field::Parent, "no such task"),
                );
            }
            HierarchyError::OwnAncestor(task) => {
                let message = format!("task {} is its own ancestor", id(task));
                self.report(task, message, label_place(file, task));
            }
            HierarchyError::OtherParentInMarkdown(task) => {
                let Some(Pair {
                    list, comparison, ..
                }) = pair
                else {
                    return;
                };
                let Some(in_markdown) = comparison.markdown_of[task] else {
                    return;
                };
                let wanted =
                    place_under(list.tree.parent(in_markdown).map(|parent| list.id(parent)));
                let message = format!(
                    "task {} is {wanted} in tasks.md but {} in tasks.json",
                    id(task),
                    place(file, task)
                );
                let note = format!("its id makes it {wanted}");
                self.report(task, message, label_place(file, task))
                    .against(list.label_id(list.tasks[in_markdown].entry, note));
            }
        }
    }

    fn report(&mut self, task: JsonIndex, message: String, label: Label) -> &mut Finding {
        self.findings
            .add(message, label, self.help.clone())
            .fix_by_sync()
            .task(self.file.id(task))
    }
}

fn place(file: &TaskFile, task: JsonIndex) -> String {
    place_under(file.tasks[task].parent.as_deref())
}

fn place_under(parent: Option<&str>) -> String {
    match parent {
        Some(id) => format!("a subtask of {}", clip(id)),
        None => "a top-level task".to_owned(),
    }
}

fn label_place(file: &TaskFile, task: JsonIndex) -> Label {
    let field = if file.tasks[task].parent.is_some() {
        Field::Parent
    } else {
        Field::Id
    };
    file.label(
        task,
        field,
        format!("task {} is {}", clip(file.id(task)), place(file, task)),
    )
}

fn label_listing(file: &TaskFile, listing: Listing, note: &str) -> Label {
    file.label_item(listing.parent, Field::Subtasks, listing.index, note)
}
