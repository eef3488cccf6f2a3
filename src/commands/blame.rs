//! `blame`: what became of each task of a list, in which commit, and which code is behind it.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use typed_index_collections::{TiVec, ti_vec};

use super::Workspace;
use crate::analysis::Spec;
use crate::compare::Matching;
use crate::compare::history::{Delta, Event, EventKind};
use crate::diagnostic::{Error, ProjectPath, phrase};
use crate::edit::update::find;
use crate::evidence::{self, Fact, Scope, Survey};
use crate::formats::list::TaskList;
use crate::model::{ListIndex, Status};
use crate::rules;
use crate::snapshot::{Commit, Snapshot};
use crate::source::{Source, SpecId, in_parallel};
use crate::syntax::words::is_other_work;
use crate::versions::{Before, ProjectView};

pub struct Blame {
    pub tasks: Vec<BlamedTask>,
    /// What this clone lacks, so that less is known.
    pub gaps: Vec<&'static str>,
}

pub struct BlamedTask {
    pub id: String,
    pub description: String,
    pub status: Status,
    /// By its own box, whatever its subtasks say.
    pub is_ticked: bool,
    pub is_withdrawn: bool,
    pub line: usize,
    /// Oldest first. An uncommitted one has no commit.
    pub events: Vec<(EventKind, Option<Arc<Commit>>)>,
    pub evidence: Vec<Fact>,
}

/// One change to the list. The uncommitted one has no commit, and the first no old text.
struct Step {
    commit: Option<Arc<Commit>>,
    old: Option<Arc<Source>>,
    new: Arc<Source>,
}

/// For each task of one version, today's task that it became.
type Heirs = TiVec<ListIndex, Option<ListIndex>>;

impl Workspace<'_> {
    /// Of the tasks that are named, or else of all.
    pub fn blame(&self, id: &SpecId, names: &[String]) -> Result<Blame, Error> {
        self.project.require_repository("`blame`")?;
        let view = self.view();
        evidence::search_names(&view, &[id], Scope::All);
        view.finder.with_spec(id, |spec| {
            let lenient = spec.read_leniently();
            let readable = lenient.as_ref().unwrap_or(spec);
            let Some(list) = readable.sound_list() else {
                let cause = rules::why_unreadable(spec);
                let message = phrase!["cannot read ", ProjectPath(id.list()), ": ", cause];
                return Err(Error::new(message).help("`taskdrift check` shows where"));
            };
            let find = |name: &String| {
                find(list, name).map_err(|refusal| Error::new(refusal.reason).help(refusal.help))
            };
            let wanted: Vec<ListIndex> = match names {
                [] => list.indices().collect(),
                _ => names.iter().map(find).collect::<Result<_, _>>()?,
            };
            let (steps, is_whole) = steps(&view, id, list);
            let mut tasks = blamed_tasks(readable, list, &steps);
            for one in Survey::of(readable, &view, Scope::All).evidence {
                tasks[one.task].evidence.push(one.fact);
            }
            let mut gaps: Vec<_> = view.take_notes()?.iter().map(|note| note.outcome).collect();
            gaps.extend((!is_whole).then_some(
                "its older history: the clone is shallow or partial, or has over 5,000 commits",
            ));
            let mut tasks: TiVec<ListIndex, _> = tasks.into_iter().map(Some).collect();
            Ok(Blame {
                tasks: wanted
                    .into_iter()
                    .filter_map(|task| tasks[task].take())
                    .collect(),
                gaps,
            })
        })
    }
}

/// Newest first, and whether they reach back to the list's beginning with none left out.
fn steps(view: &ProjectView, id: &SpecId, list: &TaskList) -> (Vec<Step>, bool) {
    let committed = view.committed_path(id);
    let tip = view.lookup.as_ref().and_then(|lookup| lookup.versions.tip);
    let old = committed.clone().zip(tip).map(|(path, tip)| {
        let bytes = tip.read(&path);
        Source::new(path, bytes)
    });
    let mut steps = vec![Step {
        commit: None,
        old,
        new: Arc::clone(list.source),
    }];
    let (mut has_start, mut has_gap) = (committed.is_none(), false);
    for (version, lookup) in view.lineage(id, usize::MAX).zip(view.lookup.iter().cycle()) {
        has_start = version.before == Before::Nowhere;
        let old = version.read_before(&lookup.history);
        match version
            .read(&lookup.history)
            .filter(|_| old.is_some() || has_start)
        {
            Some(new) => steps.push(Step {
                commit: Some(version.commit),
                old,
                new,
            }),
            None => has_gap = true,
        }
    }
    (steps, has_start && !has_gap)
}

/// Each commit is held against its own parent, so one on a branch gets the credit and its merge none.
fn blamed_tasks(spec: &Spec, today: &TaskList, steps: &[Step]) -> TiVec<ListIndex, BlamedTask> {
    let deltas = in_parallel(steps, |step| {
        let new = today.parse_version(&step.new);
        let old = step.old.as_ref().map(|old| today.parse_version(old));
        let is_readable = |list: &TaskList| list.is_sound() && list.source.error.is_none();
        (is_readable(&new) && old.as_ref().is_none_or(is_readable))
            .then(|| delta(old.as_ref(), &new))
    });
    let key = |source: &Source| FxBuildHasher.hash_one(&source.text);
    let mut known: FxHashMap<u64, Heirs> = FxHashMap::default();
    known.insert(key(today.source), today.indices().map(Some).collect());
    let mut tasks: TiVec<ListIndex, BlamedTask> = today
        .indices()
        .map(|task| BlamedTask::new(spec, today, task))
        .collect();
    for (step, delta) in steps.iter().zip(deltas) {
        let Some(delta) = delta else { continue };
        // No later commit started from a version that a merge went on to change.
        let heirs = known.entry(key(&step.new)).or_insert_with(|| {
            let then = today.parse_version(&step.new);
            Matching::of_lists(&then, today).new_of
        });
        for event in delta.events.iter().rev() {
            if let Some(task) = event.new.and_then(|task| heirs[task]) {
                tasks[task].events.push((event.kind, step.commit.clone()));
            }
        }
        if let Some((old, matching)) = step.old.as_ref().zip(delta.matching) {
            let older: Heirs = matching.new_of.iter().map(|task| heirs[(*task)?]).collect();
            // Where two branches start from one version, either may know a task that the other lost.
            let merged = known
                .entry(key(old))
                .or_insert_with(|| ti_vec![None; older.len()]);
            merged
                .iter_mut()
                .zip(older)
                .for_each(|(heir, other)| *heir = heir.or(other));
        }
    }
    tasks.iter_mut().for_each(|task| task.events.reverse());
    tasks
}

/// Other work that took a task's id is a new task here, and gets none of the old one's past.
fn delta(old: Option<&TaskList>, new: &TaskList) -> Delta {
    let mut delta = Delta::new(old, Some(new));
    let (Some(old), Some(matching)) = (old, &mut delta.matching) else {
        return delta;
    };
    let reworded = delta
        .events
        .iter()
        .filter(|event| event.kind == EventKind::Reworded);
    let mut replaced: Vec<(ListIndex, ListIndex)> = reworded
        .filter_map(|event| event.old.zip(event.new))
        .collect();
    replaced.retain(|&(was, task)| is_other_work(old.description(was), new.description(task)));
    for (was, task) in replaced {
        matching.new_of[was] = None;
        delta.events.retain(|event| event.new != Some(task));
        let kinds = [EventKind::Added]
            .into_iter()
            .chain(new.is_ticked(task).then_some(EventKind::Ticked));
        delta.events.extend(kinds.map(|kind| Event {
            kind,
            old: None,
            new: Some(task),
        }));
    }
    delta
}

impl BlamedTask {
    fn new(spec: &Spec, list: &TaskList, task: ListIndex) -> Self {
        Self {
            id: list.id(task).to_owned(),
            description: list.description(task).to_owned(),
            status: spec.tasks.all[task.combined()]
                .status
                .unwrap_or(Status::Pending),
            is_ticked: list.is_ticked(task),
            is_withdrawn: list.is_withdrawn(task),
            line: list.line(task),
            events: Vec::new(),
            evidence: Vec::new(),
        }
    }
}
