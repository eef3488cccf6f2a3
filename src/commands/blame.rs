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
use crate::snapshot::{Commit, History, Snapshot};
use crate::source::{Source, SpecId, in_parallel};
use crate::syntax::words::is_other_work;
use crate::versions::{Before, Lineage, ProjectView};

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
            let lineage = Lineage::new(&view, id);
            let (steps, is_whole) = steps(&view, id, &lineage, list);
            let mut tasks = blamed_tasks(readable, list, &steps);
            if let Some(lookup) = &view.lookup {
                credit_merges(&lookup.history, &lineage, list, &mut tasks);
            }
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
fn steps(view: &ProjectView, id: &SpecId, lineage: &Lineage, list: &TaskList) -> (Vec<Step>, bool) {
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
    for (version, lookup) in lineage.versions().iter().zip(view.lookup.iter().cycle()) {
        has_start = version.before == Before::Nowhere;
        let old = version.read_before(&lookup.history);
        match version
            .read(&lookup.history)
            .filter(|_| old.is_some() || has_start)
        {
            Some(new) => steps.push(Step {
                commit: Some(Arc::clone(&version.commit)),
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

/// A tick that no other commit explains goes to the merge that has it while both its parents lack it.
fn credit_merges(
    history: &History,
    lineage: &Lineage,
    today: &TaskList,
    tasks: &mut TiVec<ListIndex, BlamedTask>,
) {
    let is_explained = |task: &BlamedTask| {
        let mut kinds = task.events.iter().map(|(kind, _)| *kind);
        kinds.rfind(|kind| matches!(kind, EventKind::Ticked | EventKind::Unticked))
            == Some(EventKind::Ticked)
    };
    let mut unexplained: Vec<ListIndex> = today
        .indices()
        .filter(|&task| today.is_ticked(task) && !is_explained(&tasks[task]))
        .collect();
    // The history does not say what a merge changed.
    let commits = history.commits().take(lineage.oldest_age().unwrap_or(0));
    for merge in commits.filter(|commit| commit.files.is_empty()) {
        if unexplained.is_empty() {
            return;
        }
        let read = |suffix: &str| lineage.list_in(&format!("{}{suffix}", merge.id), merge.age);
        let (own, parents) = (read(""), ["^1", "^2"].map(read));
        let parents: Vec<Arc<Source>> = parents.into_iter().flatten().collect();
        let is_new = |own: &Arc<Source>| parents.iter().all(|parent| parent.text != own.text);
        let Some(own) = own.filter(|own| !parents.is_empty() && is_new(own)) else {
            continue;
        };
        let ticks = |source: &Arc<Source>| -> TiVec<ListIndex, bool> {
            let then = today.parse_version(source);
            let old_of = Matching::of_lists(&then, today).old_of.into_iter();
            old_of
                .map(|was| was.is_some_and(|was| then.is_ticked(was)))
                .collect()
        };
        let (own, before): (_, Vec<_>) = (ticks(&own), parents.iter().map(ticks).collect());
        let is_its_work = |task: &mut ListIndex| own[*task] && !before.iter().any(|had| had[*task]);
        for task in unexplained.extract_if(.., is_its_work) {
            let events = &mut tasks[task].events;
            let older = events.partition_point(|(_, commit)| {
                commit.as_ref().is_some_and(|commit| commit.age > merge.age)
            });
            events.insert(older, (EventKind::Ticked, Some(Arc::clone(&merge))));
        }
    }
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
