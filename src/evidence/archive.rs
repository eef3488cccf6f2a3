//! Evidence: an archived copy of the spec has the tasks ticked.

use super::{Evidence, Fact, Question};
use crate::compare::Matching;
use crate::formats::list::TaskList;
use crate::model::{ListIndex, Status};
use crate::syntax::markdown::same_words;
pub fn evidence(question: &Question) -> Vec<Evidence> {
    let Question {
        spec,
        list,
        project,
        ..
    } = question;
    if spec.is_archived() {
        return Vec::new();
    }
    let changes = project
        .lookup
        .as_ref()
        .and_then(|lookup| lookup.versions.changes());
    let mut landed = Vec::new();
    for source in project.archived_copies(spec.id()) {
        if changes.is_some_and(|changes| !changes.contains(&source.path)) {
            continue;
        }
        let copy = TaskList::parse_alone(&source);
        let matching = Matching::of_lists(&copy, list);
        let is_same = |task: ListIndex| {
            matching.old_of[task]
                .filter(|&was| same_words(copy.description(was), list.description(task)))
        };
        // A new spec may take an old one's name, and share a stock phrase with it.
        if 2 * list.indices().filter_map(is_same).count() <= list.tasks.len() {
            continue;
        }
        for &task in question.tasks() {
            if is_same(task).is_some_and(|was| copy.tasks[was].status == Some(Status::Pass)) {
                landed.push(Evidence {
                    task,
                    fact: Fact::Archive {
                        path: source.path.clone(),
                    },
                    is_telling: true,
                });
            }
        }
    }
    landed
}
