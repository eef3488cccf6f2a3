//! Open tasks that may run side by side, and whose own lines name the same file and no other.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use typed_index_collections::{TiVec, ti_vec};

use crate::analysis::Spec;
use crate::formats::list::TaskList;
use crate::model::graph::Ordering;
use crate::model::{JsonIndex, ListIndex, TaskIndex};
use crate::rules::Findings;
use crate::source::Span;
use crate::source::text::{clip, quoted};
use crate::syntax::markdown::{Action, paths_in};

/// Where tasks run side by side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Company {
    Run(usize),
    StoredWave(u64),
}

/// `reported` holds the pairs of top-level tasks of the JSON that have a finding already.
pub fn add_conflicts(
    spec: &Spec,
    findings: &mut Findings,
    mut reported: FxHashSet<(JsonIndex, JsonIndex)>,
) {
    let Some(list) = spec.sound_list() else {
        return;
    };
    let tasks = &spec.tasks;
    let files: TiVec<TaskIndex, Option<Cow<str>>> =
        tasks.indices().map(|task| only_file(spec, task)).collect();
    let mut seen = FxHashSet::default();
    if files.iter().flatten().all(|file| seen.insert(file)) {
        return;
    }

    let companies = companies(spec);
    let ordering = Ordering::new(&tasks.graph);
    let mut writers: BTreeMap<(Company, &str), Vec<TaskIndex>> = BTreeMap::new();
    for task in ordering.tasks() {
        if let (Some(company), Some(file)) = (companies[task], files[task].as_deref()) {
            writers.entry((company, file)).or_default().push(task);
        }
    }
    let mut places = Vec::new();
    let mut pairs = Vec::new();
    for (&place, writers) in &writers {
        for pair in writers.windows(2) {
            if pair
                .iter()
                .all(|&task| Action::only_reads(&tasks.all[task].description))
            {
                continue;
            }
            places.push(place);
            pairs.push([pair[0], pair[1]]);
        }
    }
    for (at, is_ordered) in ordering.waits_for(&pairs).into_iter().enumerate() {
        let is_new = match places[at].0 {
            Company::Run(_) => true,
            Company::StoredWave(_) => {
                let tops = pairs[at].map(|task| spec.json_task(tasks.tree.top(task)));
                // Only a task of the JSON can be in one of its waves.
                let [Some(one), Some(other)] = tops else {
                    continue;
                };
                one != other && reported.insert((one.min(other), one.max(other)))
            }
        };
        if let [Some(earlier), Some(later)] = pairs[at].map(|task| spec.markdown_task(task))
            && is_new
            && !is_ordered
        {
            add(findings, list, [earlier, later], places[at]);
        }
    }
}

fn only_file<'s>(spec: &'s Spec, task: TaskIndex) -> Option<Cow<'s, str>> {
    let task = &spec.tasks.all[task];
    if task.is_done() {
        return None;
    }
    let mut paths = paths_in(&task.description);
    let first = paths.next()?;
    paths.all(|path| path == first).then_some(first)
}

fn companies(spec: &Spec) -> TiVec<TaskIndex, Option<Company>> {
    let tasks = &spec.tasks;
    let mut companies = ti_vec![None; tasks.all.len()];
    if spec
        .sound_file()
        .is_some_and(|file| !file.has_computed_waves)
    {
        for wave in &tasks.waves {
            for &top in &wave.tasks {
                companies[top] = Some(Company::StoredWave(wave.number));
            }
        }
        for task in tasks.indices() {
            companies[task] = companies[tasks.tree.top(task)];
        }
    }
    let steps = spec
        .steps()
        .filter(|steps| !steps.are_stated)
        .unwrap_or_default();
    for (index, run) in steps
        .all
        .iter()
        .enumerate()
        .filter(|(_, step)| step.tasks.len() > 1)
    {
        for &task in &run.tasks {
            // A stored plan that parts two top-level tasks has settled the matter.
            if companies[task].is_none() || tasks.tree.parent(task).is_some() {
                companies[task] = Some(Company::Run(index));
            }
        }
    }
    companies
}

fn add(
    findings: &mut Findings,
    list: &TaskList,
    pair: [ListIndex; 2],
    (company, file): (Company, &str),
) {
    let [earlier, later] = pair.map(|task| clip(list.id(task)));
    let (place, help) = match company {
        Company::Run(_) => (
            "and are marked parallel".to_owned(),
            format!("take the parallel mark off task {later}, or have it depend on {earlier}"),
        ),
        Company::StoredWave(number) => (
            format!("in wave {number}"),
            format!(
                "move one of them to another wave, or have task {later} depend on {earlier} and plan again"
            ),
        ),
    };
    let [first, again] = pair.map(|task| {
        let words = list.entry(task).description.span;
        let path = list
            .text(words)
            .find(file)
            .map(|at| Span::new(words.start + at, words.start + at + file.len()));
        list.label(
            path.unwrap_or(words),
            format!("task {} names it", clip(list.id(task))),
        )
    });
    findings
        .add(
            format!(
                "tasks {earlier} and {later} both name {} {place}",
                quoted(file)
            ),
            again,
            help,
        )
        .related([first])
        .hint_if(matches!(company, Company::Run(_)))
        .task(list.id(pair[1]))
        .field(file);
}
