//! What shows that a task's work is there. It gives facts, and leaves the words to others.

mod archive;
mod brought;
mod citations;
mod files;
mod names;
pub mod places;
mod reopened;
mod subjects;

use std::cell::OnceCell;
use std::sync::Arc;

pub use brought::Brought;
pub use names::{Tally, search as search_names};
pub use places::Places;
use rustc_hash::FxHashSet;

use crate::analysis::Spec;
use crate::formats::list::TaskList;
use crate::model::{ListIndex, Status};
use crate::plan::unticked_tasks;
use crate::snapshot::Commit;
use crate::source::Span;
use crate::versions::{Lineage, ProjectView};

#[derive(Clone)]
pub struct Evidence {
    pub task: ListIndex,
    pub fact: Fact,
    /// Whether it is reason enough to warn of the list.
    pub is_telling: bool,
}

#[derive(Clone)]
pub enum Fact {
    /// A file that the task names came with it or after it. An uncommitted one has no commit.
    File {
        written: String,
        path: String,
        span: Span,
        commit: Option<Arc<Commit>>,
    },
    /// A name that is new to the code, and a file that has it.
    Name {
        name: String,
        span: Span,
        path: Arc<str>,
    },
    /// Its subject cites the task.
    Commit(Arc<Commit>),
    /// The copy of the list at this path has it ticked.
    Archive { path: String },
}

/// Which tasks evidence is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// The required ones of a live list that nobody has started, blocked or spoken against.
    Pending,
    All,
}

/// All that is known of one list's work. With a base, only what the change brings.
#[derive(Default)]
pub struct Survey {
    /// In the order of the list.
    pub evidence: Vec<Evidence>,
    pub names: Tally,
    /// Nothing is ticked, and this commit of code is named for the spec. That says nothing of any one task.
    pub named_commit: Option<Arc<Commit>>,
    /// The first of the tasks that were asked about, where a guess about the whole list is shown.
    pub first_task: Option<ListIndex>,
}

impl Survey {
    pub fn of(spec: &Spec, project: &ProjectView, scope: Scope) -> Self {
        Question::new(spec, project, scope)
            .map_or_else(Self::default, |question| question.answer(true))
    }

    /// Of the pending tasks. Where it is plain that there is no reason to warn, the weaker facts are not sought.
    pub fn for_warning(spec: &Spec, project: &ProjectView) -> Self {
        Question::new(spec, project, Scope::Pending)
            .map_or_else(Self::default, |question| question.answer(false))
    }

    /// Those that have evidence.
    pub fn tasks(&self) -> Vec<ListIndex> {
        let mut tasks: Vec<ListIndex> = self.evidence.iter().map(|one| one.task).collect();
        tasks.dedup();
        tasks
    }

    pub fn warrants_warning(&self) -> bool {
        self.evidence.iter().any(|one| one.is_telling)
            || self.names.is_telling()
            || self.named_commit.is_some()
    }
}

struct Question<'q> {
    spec: &'q Spec<'q>,
    list: &'q TaskList<'q>,
    project: &'q ProjectView<'q>,
    scope: Scope,
    tasks: OnceCell<Vec<ListIndex>>,
    lineage: Lineage<'q>,
}

impl<'q> Question<'q> {
    /// Nothing if there is plainly no task to ask about.
    fn new(spec: &'q Spec<'q>, project: &'q ProjectView<'q>, scope: Scope) -> Option<Self> {
        let list = spec
            .sound_list()
            .filter(|list| list.format.is_written_by_hand())?;
        let has_pending = || {
            !spec.is_archived()
                && list
                    .tasks
                    .iter()
                    .any(|task| task.status == Some(Status::Pending))
        };
        (scope == Scope::All || has_pending()).then(|| Self {
            spec,
            list,
            project,
            scope,
            tasks: OnceCell::new(),
            lineage: Lineage::new(project, spec.id()),
        })
    }

    /// Sorted. Most lists are done with before these are needed.
    fn tasks(&self) -> &[ListIndex] {
        self.tasks.get_or_init(|| {
            let list = self.list;
            let mut tasks = match self.scope {
                Scope::Pending => pending_tasks(self.spec, list),
                Scope::All => list
                    .indices()
                    .filter(|&task| list.tree.is_leaf(task))
                    .collect(),
            };
            tasks.sort_unstable();
            tasks
        })
    }

    fn answer(&self, is_thorough: bool) -> Survey {
        let mut survey = Survey {
            evidence: archive::evidence(self),
            ..Survey::default()
        };
        let Some(lookup) = self
            .project
            .lookup
            .as_ref()
            .filter(|lookup| lookup.has_history())
        else {
            return survey;
        };
        let places = Places::new(lookup, Some(self.spec.id()));
        let (named, tally) = names::evidence(self);
        survey.names = tally;
        let mut mentions = OnceCell::new();
        let all_mentions = || files::mentions(self, places);
        if is_thorough || files::may_tell(self, places) {
            survey.evidence.extend(files::evidence(
                self,
                places,
                mentions.get_or_init(all_mentions),
            ));
        }
        let is_whole = |mentions: &[files::Mention]| {
            let missing = mentions.iter().filter(|mention| mention.is_missing);
            let lacking: FxHashSet<ListIndex> = missing.map(|mention| mention.task).collect();
            move |one: &Evidence| {
                matches!(one.fact, Fact::Archive { .. }) || !lacking.contains(&one.task)
            }
        };
        survey
            .evidence
            .retain(is_whole(mentions.get().map_or(&[], Vec::as_slice)));
        if self.scope == Scope::Pending && !survey.warrants_warning() {
            survey.named_commit =
                subjects::named_commit(self, places).filter(|_| !self.tasks().is_empty());
        }
        if is_thorough || survey.warrants_warning() {
            survey.first_task = self.tasks().first().copied();
            let mentions = mentions.take().unwrap_or_else(|| {
                let mentions = all_mentions();
                survey
                    .evidence
                    .extend(files::evidence(self, places, &mentions));
                mentions
            });
            survey.evidence.extend(named);
            survey
                .evidence
                .extend(citations::evidence(self, places, &mentions));
            survey.evidence.retain(is_whole(&mentions));
        }
        if self.scope == Scope::Pending && !survey.evidence.is_empty() {
            reopened::drop_rejected(self, &lookup.history, &mut survey.evidence);
        }
        survey.evidence.sort_by_key(|one| one.task);
        survey
    }
}

fn pending_tasks(spec: &Spec, list: &TaskList) -> Vec<ListIndex> {
    let is_pending = |task: ListIndex| list.tasks[task].status == Some(Status::Pending);
    let in_json =
        |task: ListIndex| spec.file.as_ref()?.tasks[spec.json_task(task.combined())?].status;
    let is_held_up = |task: ListIndex| {
        list.tasks[task].is_held_up
            || list
                .tree
                .ancestors(task)
                .any(|parent| list.tasks[parent].own_status == Some(Status::Blocked))
    };
    let mut tasks = unticked_tasks(spec, list);
    tasks.retain(|&task| {
        is_pending(task)
            && in_json(task).is_none_or(|status| status == Status::Pending)
            && !is_held_up(task)
            && !list.is_said_not_done(task)
    });
    tasks
}
