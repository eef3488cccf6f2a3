//! Someone who takes a tick back has seen the work so far, and found it wanting.

use super::{Evidence, Fact, Question};
use crate::compare::Matching;
use crate::formats::list::TaskList;
use crate::model::{ListIndex, Status};
use crate::snapshot::History;

/// A list that has been open this long is asked about no further.
const MOST_VERSIONS: usize = 100;

/// Drops the evidence that was there while its task was ticked.
pub fn drop_rejected(question: &Question, history: &History, evidence: &mut Vec<Evidence>) {
    let mut later_ticks = ticks(question.list);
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
        if own_ticks == 0 {
            continue;
        }
        let old_of = Matching::of_lists(&then, question.list).old_of;
        evidence.retain(|one| {
            let is_newer = match &one.fact {
                Fact::File { commit, .. } => commit
                    .as_ref()
                    .is_none_or(|own| own.age < version.commit.age),
                Fact::Commit(own) => own.age < version.commit.age,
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
