//! Under which heading a reviewer sees each change, and which changes deserve a second look.

use rustc_hash::FxHashSet;

use super::TaskChange;
use crate::compare::history::EventKind;
use crate::compare::words::{SpannedWords, differences};
use crate::source::Span;
use crate::syntax::identifiers::identifiers;

/// In the order in which they are shown. Those before `Ticked` deserve a second look.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Heading {
    ClosedOpen,
    TickedWithLoss,
    TickedAsNotDone,
    TickedUnbacked,
    Unticked,
    RemovedOpen,
    Replaced,
    ChecklistCut,
    MadeOptional,
    Withdrawn,
    Ignored,
    Ticked,
    AddedTicked,
    Closed,
    Started,
    Blocked,
    Unblocked,
    Added,
    Removed,
    Reworded,
    Renumbered,
}

impl Heading {
    pub fn label(self) -> &'static str {
        match self {
            Self::ClosedOpen => "closed while open",
            Self::TickedWithLoss => "ticked, words lost",
            Self::TickedAsNotDone => "ticked, not done",
            Self::TickedUnbacked => "ticked, no file",
            Self::Unticked => "unticked",
            Self::RemovedOpen => "removed while open",
            Self::Replaced => "replaced",
            Self::ChecklistCut => "checklist cut",
            Self::MadeOptional => "made optional",
            Self::Withdrawn => "withdrawn",
            Self::Ignored => "finding ignored",
            Self::Ticked => "ticked",
            Self::AddedTicked => "added, ticked",
            Self::Closed => "closed",
            Self::Started => "started",
            Self::Blocked => "blocked",
            Self::Unblocked => "unblocked",
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Reworded => "reworded",
            Self::Renumbered => "renumbered",
        }
    }

    pub fn deserves_a_look(self) -> bool {
        self < Self::Ticked
    }
}

/// `unbacked` has the ids of the ticks for which `unbacked-tick` fires.
pub fn assign(changes: &mut [TaskChange], unbacked: &FxHashSet<String>) {
    let is_of_same_task = |left: &TaskChange, right: &TaskChange| {
        left.line == right.line
            && left.kind != EventKind::Removed
            && right.kind != EventKind::Removed
    };
    for own in changes.chunk_by_mut(is_of_same_task) {
        for at in 0..own.len() {
            let heading = heading_of(&own[at], own, unbacked);
            own[at].heading = heading;
            own[at].second_look = heading.is_some_and(Heading::deserves_a_look);
        }
    }
}

/// Nothing for a change that another change of its task tells already.
fn heading_of(
    change: &TaskChange,
    all: &[TaskChange],
    unbacked: &FxHashSet<String>,
) -> Option<Heading> {
    let has = |kind| all.iter().any(|other| other.kind == kind);
    let is_ticked = has(EventKind::Ticked);
    let has_loss = || {
        let reworded = all.iter().find(|other| other.kind == EventKind::Reworded);
        is_ticked && reworded.is_some_and(|reworded| !reworded.lost_words().is_empty())
    };
    Some(match change.kind {
        EventKind::Ticked | EventKind::Reworded if has(EventKind::Withdrawn) => return None,
        EventKind::Reworded
            if has(EventKind::Optional) || all.iter().any(|other| other.is_disowned) =>
        {
            return None;
        }
        EventKind::Reworded if has_loss() => return None,
        EventKind::Added if is_ticked => return None,
        EventKind::Reworded if change.loses_work => Heading::Replaced,
        EventKind::Reworded => Heading::Reworded,
        EventKind::Ticked if change.is_disowned => Heading::TickedAsNotDone,
        EventKind::Ticked if has_loss() => Heading::TickedWithLoss,
        EventKind::Ticked if unbacked.contains(&change.task) => Heading::TickedUnbacked,
        EventKind::Ticked if has(EventKind::Added) => Heading::AddedTicked,
        EventKind::Ticked => Heading::Ticked,
        EventKind::Removed if change.loses_work => Heading::RemovedOpen,
        EventKind::Removed => Heading::Removed,
        EventKind::Closed if change.loses_work => Heading::ClosedOpen,
        EventKind::Closed => Heading::Closed,
        EventKind::Unticked => Heading::Unticked,
        EventKind::Started => Heading::Started,
        EventKind::Blocked => Heading::Blocked,
        EventKind::Unblocked => Heading::Unblocked,
        EventKind::Withdrawn => Heading::Withdrawn,
        EventKind::Added => Heading::Added,
        EventKind::Optional => Heading::MadeOptional,
        EventKind::ChecklistCut => Heading::ChecklistCut,
        EventKind::Ignored => Heading::Ignored,
        EventKind::Renumbered => Heading::Renumbered,
    })
}

impl TaskChange {
    /// Of a rewording, in the old description. Empty if it only tells how the work came out, with more words
    /// or with another name or path in the place of one.
    pub fn lost_words(&self) -> Vec<Span> {
        let (old, new) = (self.was.as_deref().unwrap_or_default(), &self.description);
        let [old_words, new_words] =
            [old, new].map(|text| SpannedWords::new(text, Span::new(0, text.len()), str::to_owned));
        let is_longer = new.split_whitespace().count() > old.split_whitespace().count();
        let is_code = |word: &str| word.contains(['`', '/']) || identifiers(word).next().is_some();
        let losses =
            differences(&old_words, &new_words)
                .into_iter()
                .filter_map(|(lost, gained)| {
                    let words = &old[lost?.range()];
                    let is_retold = gained.is_some()
                        && !self.loses_work
                        && (is_longer || words.split_whitespace().all(is_code));
                    lost.filter(|_| words.contains(char::is_alphanumeric) && !is_retold)
                });
        losses.collect()
    }
}
