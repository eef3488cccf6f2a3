//! The assignment files of one set, against each other.

use rustc_hash::{FxHashMap, FxHashSet};

use super::assignments::leading_id;
use super::{dependencies, files, waves};
use crate::diagnostic::{Finding, Label};
use crate::model::graph::{self, Graph, Tangles, Target};
use crate::model::{ArrayItem, Stage, Tree, file_key};
use crate::source::text::{clip, quoted};
use crate::spec::AssignmentFile;

pub fn check(files: &[AssignmentFile]) -> Vec<Finding> {
    let mut set = Checker {
        files,
        graph: Graph::default(),
        findings: Vec::new(),
    };
    let by_id = set.index_ids();
    set.link(&by_id);
    let tangles = graph::tangles(&set.graph, &Tree::new(files.iter().map(|_| None)));
    for steps in &tangles.cycles {
        let finding = dependencies::cycle(
            steps,
            |at| files[at].name(),
            |wait, note| Some(set.declared_at(wait, note)),
        );
        set.findings.extend(finding);
    }
    set.check_early_starts(&tangles);
    set.check_outputs(&by_id, &tangles);
    set.findings
}

/// A repeated id names no one file.
type ById<'s> = FxHashMap<&'s str, Option<usize>>;

struct Checker<'s> {
    files: &'s [AssignmentFile<'s>],
    /// A wait's origin is its index in `dependencies`.
    graph: Graph<usize>,
    findings: Vec<Finding>,
}

impl<'s> Checker<'s> {
    fn index_ids(&mut self) -> ById<'s> {
        let (mut first_with, mut by_id) = (FxHashMap::default(), ById::default());
        for (at, file) in self.files.iter().enumerate() {
            let Some(id) = file.assignment.id.as_deref() else {
                continue;
            };
            let first = *first_with.entry(id).or_insert(at);
            by_id.insert(id, (first == at).then_some(at));
            if first != at {
                let label = |at: usize, note| self.files[at].json.locator.value("/id", note);
                let finding = files::duplicate_id(
                    id,
                    "one set of assignments",
                    label(at, "again here"),
                    label(first, "first here"),
                );
                self.findings.push(finding);
            }
        }
        // A broken file is reported already, and what waits for it is not at fault.
        for file in self
            .files
            .iter()
            .filter(|file| file.assignment.id.is_none())
        {
            by_id
                .entry(leading_id(file.stem()).unwrap_or(file.stem()))
                .or_insert(None);
        }
        by_id
    }

    fn link(&mut self, by_id: &ById) {
        for (at, file) in self.files.iter().enumerate() {
            for item in &file.assignment.dependencies {
                match by_id.get(&*item.text) {
                    Some(&Some(awaited)) => self.graph.add(at, Target::One(awaited), item.index),
                    Some(None) => {}
                    None => {
                        let label = file.json.locator.value(
                            &format!("/dependencies/{}", item.index),
                            "no such assignment in this set",
                        );
                        let finding = dependencies::unknown_reference(
                            &format!("`dependencies` of {}", clip(file.name())),
                            &item.text,
                            label,
                        );
                        self.findings
                            .push(finding.task(file.name()).field(&*item.text));
                    }
                }
            }
        }
    }

    fn declared_at(&self, wait: usize, note: String) -> Label {
        let wait = &self.graph.waits[wait];
        self.files[wait.waiter]
            .json
            .locator
            .value(&format!("/dependencies/{}", wait.origin), note)
    }

    fn check_early_starts(&mut self, tangles: &Tangles) {
        let stage = |at: usize| self.files[at].assignment.stage();
        let mut reported = FxHashSet::default();
        for (index, wait) in self
            .graph
            .waits
            .iter()
            .enumerate()
            .filter(|(_, wait)| !tangles.contains(wait.waiter))
        {
            let awaited = self.graph.awaited(wait)[0];
            if let (Some(own @ (Stage::InProgress | Stage::Completed)), Some(other)) =
                (stage(wait.waiter), stage(awaited))
                && other != Stage::Completed
                && reported.insert(wait.waiter)
            {
                let (id, other_id) = (self.files[wait.waiter].name(), self.files[awaited].name());
                let label =
                    self.declared_at(index, format!("{} is {}", clip(other_id), other.name()));
                self.findings
                    .push(dependencies::started_early(id, own.name(), other_id, label).task(id));
            }
        }
    }

    /// The writers of one file are all in order only if each, by rank, waits for the one before it.
    fn check_outputs(&mut self, by_id: &ById, tangles: &Tangles) {
        let mut writers: std::collections::BTreeMap<&str, Vec<(usize, &ArrayItem)>> =
            Default::default();
        for (at, file) in self.files.iter().enumerate() {
            let is_unfinished = file
                .assignment
                .stage()
                .is_some_and(|stage| !stage.is_final());
            if is_unfinished && by_id.get(file.name()) == Some(&Some(at)) && !tangles.contains(at) {
                file.assignment.output_files.iter().for_each(|item| {
                    writers
                        .entry(file_key(&item.text))
                        .or_default()
                        .push((at, item))
                });
            }
        }
        writers
            .values_mut()
            .for_each(|writers| writers.sort_by_key(|&(at, _)| tangles.rank(at)));
        let mut seen = FxHashSet::default();
        let neighbours = writers
            .values()
            .flat_map(|writers| writers.windows(2))
            .map(|pair| [pair[1], pair[0]]);
        let neighbours: Vec<_> = neighbours
            .filter(|[(later, _), (earlier, _)]| seen.insert((*later, *earlier)))
            .collect();
        let pairs: Vec<_> = neighbours
            .iter()
            .map(|[(later, _), (earlier, _)]| (*later, *earlier))
            .collect();
        for (pair, is_ordered) in
            neighbours
                .into_iter()
                .zip(self.graph.leads(&pairs, self.files.len(), tangles))
        {
            if !is_ordered {
                self.findings.push(self.shared_output(pair));
            }
        }
    }

    /// The later writer comes first.
    fn shared_output(&self, writers: [(usize, &ArrayItem); 2]) -> Finding {
        let labels = writers.map(|(at, item)| {
            let note = format!("{} writes it", clip(self.files[at].name()));
            self.files[at]
                .json
                .locator
                .value(&format!("/context/outputFiles/{}", item.index), note)
        });
        let ([later, earlier], path) = (
            writers.map(|(at, _)| self.files[at].name()),
            file_key(&writers[0].1.text),
        );
        let message = format!(
            "{} and {} both write {}, and neither waits for the other",
            clip(earlier),
            clip(later),
            quoted(path)
        );
        let help =
            "add one to the `dependencies` of the other, or give them different files".to_owned();
        waves::file_conflict(message, path, labels, help).task(later)
    }
}
