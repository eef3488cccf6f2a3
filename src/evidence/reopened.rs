//! Someone who takes a tick back has seen the work so far, and found it wanting.

use super::{Evidence, Fact, Question};
use crate::compare::Matching;
use crate::formats::list::TaskList;
use crate::model::{ListIndex, Status};
use crate::snapshot::History;

/// Each is read and parsed, so a tick that was taken back longer ago is not seen.
const MOST_VERSIONS: usize = 100;

/// Drops the evidence that was there while its task was ticked.
pub fn drop_rejected(question: &Question, history: &History, evidence: &mut Vec<Evidence>) {
    // Of the version after the one in hand, which took back any tick that it lacks.
    let (mut later_ticks, mut later_age) = (ticks(question.list), None);
    for version in question.lineage.versions().iter().take(MOST_VERSIONS) {
        let Some(source) = version.read(history).filter(|_| !evidence.is_empty()) else {
            return;
        };
        let then = question.list.parse_version(&source);
        let own_ticks = ticks(&then);
        // A list that lost all its ticks at once was overwritten, and the evidence can bring them back.
        if own_ticks > 1 && later_ticks == 0 {
            return;
        }
        later_ticks = own_ticks;
        let taken_back = later_age.replace(version.commit.age);
        if own_ticks == 0 {
            continue;
        }
        let old_of = Matching::of_lists(&then, question.list).old_of;
        evidence.retain(|one| {
            let is_newer = match &one.fact {
                Fact::File { commit: None, .. } => taken_back.is_some(),
                Fact::File {
                    commit: Some(own), ..
                }
                | Fact::Commit(own) => Some(own.age) < taken_back,
                Fact::Name { .. } => false,
                Fact::Archive { .. } => true,
            };
            is_newer || !old_of[one.task].is_some_and(|was| is_done(&then, was))
        });
    }
}

fn ticks(list: &TaskList) -> usize {
    list.indices().filter(|&task| is_done(list, task)).count()
}

fn is_done(list: &TaskList, task: ListIndex) -> bool {
    list.tasks[task].status == Some(Status::Pass)
}
