//! From paths to spec folders and sets of assignment files.

mod assignments;
mod changed;
pub mod places;
mod requirement;
mod specs;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use assignments::Claim;
use rustc_hash::FxHashMap;

use super::config::Config;
use crate::diagnostic::{Error, PathNote, ProjectPath, phrase};
use crate::formats::agent_os;
use crate::rules::JsonRequirement;
use crate::snapshot::{Kind, Snapshot};
use crate::source::paths::{self, TASKS_JSON, TASKS_MD};
use crate::source::{ReadError, Source};
use crate::spec::SpecFiles;

/// Assignment files that the rules look at together.
#[derive(Debug, Default)]
pub struct Set {
    pub members: BTreeSet<String>,
    /// Members that are read only for the sake of the others.
    pub bystanders: BTreeSet<String>,
}

#[derive(Debug, Default)]
pub struct Targets {
    /// Sorted.
    pub specs: Vec<String>,
    /// The specs that the command line names one by one.
    pub named_specs: BTreeSet<String>,
    /// By the folder at the root of each.
    pub sets: BTreeMap<String, Set>,
    pub unreadable: Vec<(String, ReadError)>,
    /// Task files whose names are in the wrong case. Their folders are not among the specs.
    pub misnamed: Vec<String>,
    pub passed_over: Vec<PathNote>,
    pub stray_lists: usize,
    /// Whether what a change did not touch is left out.
    pub is_touched_only: bool,
}

impl Targets {
    pub fn is_empty(&self) -> bool {
        self.specs.is_empty()
            && self.sets.is_empty()
            && self.unreadable.is_empty()
            && self.misnamed.is_empty()
    }

    fn absorb(&mut self, other: Self) {
        self.specs.extend(other.specs);
        self.named_specs.extend(other.named_specs);
        for (root, set) in other.sets {
            self.set(&root).members.extend(set.members);
        }
        self.unreadable.extend(other.unreadable);
        self.misnamed.extend(other.misnamed);
        self.passed_over.extend(other.passed_over);
        self.stray_lists += other.stray_lists;
    }

    fn set(&mut self, root: &str) -> &mut Set {
        self.sets.entry(root.to_owned()).or_default()
    }

    fn pass_over(&mut self, path: &str, outcome: &'static str) {
        self.passed_over.push(PathNote {
            path: path.to_owned(),
            outcome,
        });
    }
}

/// Finds and reads the task files of one snapshot.
pub struct Finder<'a> {
    pub snapshot: &'a dyn Snapshot,
    pub config: &'a Config,
    /// Other snapshots whose `tasks.json` shows that this one should have it too.
    pub witnesses: Vec<(&'a dyn Snapshot, JsonRequirement)>,
    /// Whether each spec root keeps JSON, so that it is looked through only once.
    roots_with_json: Mutex<FxHashMap<String, bool>>,
}

impl<'a> Finder<'a> {
    pub fn new(snapshot: &'a dyn Snapshot, config: &'a Config) -> Self {
        Self {
            snapshot,
            config,
            witnesses: Vec::new(),
            roots_with_json: Mutex::default(),
        }
    }

    /// What the paths hold, or with no path the whole project.
    pub fn find(&self, named: &[String]) -> Result<Targets, Error> {
        if named.is_empty() {
            return self.scan("", None);
        }
        let mut targets = Targets::default();
        for path in named {
            targets.absorb(self.find_named(path)?);
        }
        targets.specs.sort_unstable();
        targets.specs.dedup();
        targets.unreadable.dedup();
        for (root, set) in &mut targets.sets {
            set.bystanders = &self.members(root)? - &set.members;
            set.members.extend(set.bystanders.iter().cloned());
        }
        Ok(targets)
    }

    /// The same spec folders and sets, as this snapshot has them.
    pub fn same_targets(&self, other: &Targets) -> Result<Targets, Error> {
        let specs = other
            .specs
            .iter()
            .filter(|folder| self.has_pair_file(folder));
        let mut targets = self.targets_of(
            specs.map(String::as_str),
            other.sets.keys().map(String::as_str),
        )?;
        targets.misnamed.clone_from(&other.misnamed);
        targets
            .misnamed
            .retain(|path| self.snapshot.kind(path).is_some());
        Ok(targets)
    }

    pub fn members(&self, set_root: &str) -> Result<BTreeSet<String>, Error> {
        Ok(self
            .scan(set_root, None)?
            .sets
            .remove(set_root)
            .unwrap_or_default()
            .members)
    }

    /// Both files are read whatever git or the configuration says of one of them.
    pub fn read_spec(&self, folder: &str) -> SpecFiles {
        let mut markdown = self.read_if_there(folder, TASKS_MD);
        // The walk saw the file, but under a name that cannot be opened again.
        if markdown.is_none() && folder.contains(char::REPLACEMENT_CHARACTER) {
            let why = ReadError::Unreadable("its path is not valid UTF-8".to_owned());
            markdown = Some(Source::new(paths::join(folder, TASKS_MD), Err(why)));
        }
        SpecFiles {
            folder: folder.to_owned(),
            markdown,
            json: self.read_if_there(folder, TASKS_JSON),
            may_be_foreign: !agent_os::is_in_root(folder),
        }
    }

    pub fn read_all(&self, paths: &BTreeSet<String>) -> Vec<Arc<Source>> {
        paths
            .iter()
            .map(|path| Source::new(path.clone(), self.snapshot.read(path)))
            .collect()
    }

    pub fn has_json(&self, folder: &str) -> bool {
        self.has(folder, TASKS_JSON)
    }

    pub fn has_pair_file(&self, folder: &str) -> bool {
        self.has(folder, TASKS_MD) || self.has_json(folder)
    }

    fn has(&self, folder: &str, name: &str) -> bool {
        self.snapshot.kind(&paths::join(folder, name)).is_some()
    }

    pub fn read_if_there(&self, folder: &str, name: &str) -> Option<Arc<Source>> {
        read_if_there(self.snapshot, paths::join(folder, name))
    }

    fn targets_of<'p>(
        &self,
        specs: impl IntoIterator<Item = &'p str>,
        set_roots: impl IntoIterator<Item = &'p str>,
    ) -> Result<Targets, Error> {
        let specs = specs.into_iter().map(str::to_owned).collect();
        let mut targets = Targets {
            specs,
            ..Targets::default()
        };
        for root in set_roots {
            targets.set(root).members = self.members(root)?;
        }
        Ok(targets)
    }

    fn find_named(&self, path: &str) -> Result<Targets, Error> {
        let found = match self.snapshot.kind(path) {
            None => {
                return Err(Error::new(phrase![
                    "`",
                    ProjectPath(path),
                    "` does not exist"
                ]));
            }
            Some(Kind::Folder) if !paths::is_pair_file(path) => self.named_folder(path)?,
            Some(_) => self.named_file(path),
        };
        if found.is_empty() {
            let message = phrase![
                "`",
                ProjectPath(path),
                "` holds no spec folder and no assignment file"
            ];
            return Err(Error::new(message).help(
                "name a spec folder, its tasks.md or tasks.json, an assignment file, \
                 or a folder above them",
            ));
        }
        Ok(found)
    }

    fn named_folder(&self, folder: &str) -> Result<Targets, Error> {
        if !self.has_pair_file(folder) {
            return self.scan(folder, None);
        }
        // `.` at the root means the whole project, not the to-do list that may lie there.
        if folder.is_empty() && !self.is_spec_folder(folder) {
            let project = self.scan(folder, None)?;
            if !project.is_empty() {
                return Ok(project);
            }
        }
        let mut targets = self.scan(folder, Some(folder))?;
        targets.named_specs.insert(folder.to_owned());
        Ok(targets)
    }

    fn named_file(&self, path: &str) -> Targets {
        let mut targets = Targets::default();
        if paths::is_pair_file(path) {
            targets.specs.push(paths::parent(path).to_owned());
            targets.named_specs.insert(paths::parent(path).to_owned());
        } else if paths::is_misnamed_pair_file(path) {
            targets.misnamed.push(path.to_owned());
        } else if path.ends_with(".json") {
            let is_spec = |folder: &str| self.is_spec_folder(folder);
            self.add_assignment(path, Claim::Certain, &is_spec, &mut targets);
        }
        targets
    }
}

fn read_if_there(snapshot: &dyn Snapshot, path: String) -> Option<Arc<Source>> {
    match snapshot.read(&path) {
        Err(ReadError::Missing) => None,
        content => Some(Source::new(path, content)),
    }
}
