//! Assignment files that belong together, and who waits for whom among them.

use rustc_hash::FxHashMap;

use crate::diagnostic::Label;
use crate::formats::assignment::{Assignment, leading_id};
use crate::model::Tree;
use crate::model::graph::{Cycles, Graph};

pub struct AssignmentSet<'a> {
    /// The folder at the root of the set.
    pub root: &'a str,
    /// Sorted by name. The graph names a file by its index.
    pub files: Vec<Assignment<'a>>,
    pub graph: Graph,
    pub cycles: Cycles,
    /// For each file, the first that has its id, if it shares that with any other.
    pub first_with_id: Vec<Option<usize>>,
    /// The dependencies that name no file.
    pub unknown_dependencies: Vec<Dependency>,
    /// By the number of the wait.
    waits: Vec<Dependency>,
}

/// An element of a file's `dependencies`.
#[derive(Clone, Copy)]
pub struct Dependency {
    pub file: usize,
    pub index: usize,
}

impl<'a> AssignmentSet<'a> {
    pub fn new(root: &'a str, mut files: Vec<Assignment<'a>>) -> Self {
        files.sort_by(|left, right| left.name().cmp(right.name()));
        let mut set = Self {
            root,
            graph: Graph::new(files.len()),
            cycles: Cycles::default(),
            first_with_id: vec![None; files.len()],
            unknown_dependencies: Vec::new(),
            waits: Vec::new(),
            files: Vec::new(),
        };
        let by_id = set.index_ids(&files);
        for (file, assignment) in files.iter().enumerate() {
            for item in &assignment.dependencies {
                let dependency = Dependency {
                    file,
                    index: item.index,
                };
                match by_id.get(&*item.text) {
                    Some(&Some(awaited)) => {
                        set.graph.add_wait(file, awaited);
                        set.waits.push(dependency);
                    }
                    Some(None) => {}
                    None => set.unknown_dependencies.push(dependency),
                }
            }
        }
        set.cycles = Cycles::find(&set.graph, &Tree::flat(files.len()));
        set.files = files;
        set
    }

    /// An id that is repeated, or whose file is broken, is known but names no file. That is reported
    /// already, and what waits for it is not at fault.
    fn index_ids<'f>(&mut self, files: &'f [Assignment]) -> FxHashMap<&'f str, Option<usize>> {
        let mut firsts = FxHashMap::default();
        let mut by_id = FxHashMap::default();
        for (file, assignment) in files.iter().enumerate() {
            let Some(id) = assignment.id.as_deref() else {
                continue;
            };
            let first = *firsts.entry(id).or_insert(file);
            if first == file {
                by_id.insert(id, Some(file));
            } else {
                by_id.insert(id, None);
                self.first_with_id[first] = Some(first);
                self.first_with_id[file] = Some(first);
            }
        }
        for assignment in files.iter().filter(|assignment| assignment.id.is_none()) {
            let stem = assignment.stem();
            by_id
                .entry(leading_id(stem).unwrap_or(stem))
                .or_insert(None);
        }
        by_id
    }

    pub fn label_wait(&self, wait: usize, note: impl Into<String>) -> Label {
        let Dependency { file, index } = self.waits[wait];
        self.files[file].label_dependency(index, note)
    }
}
