//! Evidence: an archived copy of the spec has the tasks ticked.

use super::{Landed, pending_tasks};
use crate::analysis::Spec;
use crate::compare::{Candidates, Matching};
use crate::formats::list::TaskList;
use crate::model::{ListIndex, Status};
use crate::rules::ProjectView;
use crate::snapshot::Changes;
use crate::syntax::markdown::same_words;

pub fn evidence(spec: &Spec, list: &TaskList, project: &dyn ProjectView) -> Vec<Landed> {
    let versions = project.lookup().map(|lookup| lookup.versions);
    let changes =
        versions.and_then(|versions| Some(Changes::between(versions.base?, versions.current)));
    let mut landed = Vec::new();
    for source in project.archived_copies(spec.id()) {
        if changes.is_some_and(|changes| !changes.contains(&source.path)) {
            continue;
        }
        let copy = TaskList::parse_alone(&source);
        let matching = Matching::new(
            &Candidates::of_markdown(&copy),
            &Candidates::of_markdown(list),
        );
        let is_same = |task: ListIndex| {
            matching.old_of[task]
                .filter(|&was| same_words(copy.description(was), list.description(task)))
        };
        // A new spec may take an old one's name, and share a stock phrase with it.
        if 2 * list.indices().filter_map(is_same).count() <= list.tasks.len() {
            continue;
        }
        for task in pending_tasks(spec) {
            if is_same(task).is_some_and(|was| copy.tasks[was].status == Some(Status::Pass)) {
                landed.push(Landed {
                    task,
                    evidence: format!("ticked in the archived copy `{}`", source.path),
                    label: list.label_status(task, "ticked in the archive"),
                });
            }
        }
    }
    landed
}
