//! From paths to spec folders and sets of assignment files.

mod advice;
mod assignments;
mod changed;
pub mod config;
pub mod moves;
pub mod places;
mod requirement;
mod specs;
mod trackers;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use assignments::Certainty;
use rustc_hash::FxHashMap;

use crate::analysis::{AssignmentSet, Spec, SpecFiles};
use crate::diagnostic::{Error, PathNote, Phrase, ProjectPath, phrase};
use crate::formats::assignment::Assignment;
use crate::formats::list::TaskList;
use crate::formats::tracker::{self, Registry, Tracked};
use crate::formats::{self, agent_os};
use config::Config;
pub use requirement::JsonRequirement;

use crate::snapshot::{Changes, PathKind, Snapshot, Versions};
use crate::source::paths;
use crate::source::{ReadError, Source, SpecId, in_parallel};

/// Assignment files that the rules look at together.
#[derive(Debug, Default)]
pub struct Set {
    pub members: BTreeSet<String>,
    /// Members that are read only for the sake of the others.
    pub context_only: BTreeSet<String>,
}

#[derive(Debug, Default)]
pub struct Targets {
    /// Sorted.
    pub specs: Vec<SpecId>,
    /// Those that a change does not touch, but whose work it may bring.
    pub untouched: Vec<SpecId>,
    /// The paths on the command line.
    pub named: Vec<String>,
    /// The specs that the command line names one by one.
    pub named_specs: BTreeSet<SpecId>,
    /// By the folder at the root of each.
    pub sets: BTreeMap<String, Set>,
    /// The trackers, which are checked by themselves too.
    pub registries: BTreeSet<String>,
    pub unreadable: Vec<(String, ReadError)>,
    /// Task files whose names are in the wrong case. Their folders are not among the specs.
    pub misnamed: Vec<String>,
    pub passed_over: Vec<PathNote>,
    pub stray_lists: usize,
    /// Whether what a change did not touch is left out.
    pub is_touched_only: bool,
    /// Whether they are only what an editor has open, so that no other spec's fate matters.
    pub is_open_only: bool,
    /// About the configuration, for the user.
    pub notes: Vec<Phrase>,
}

impl Targets {
    pub fn is_empty(&self) -> bool {
        self.has_no_task_file() && self.registries.is_empty()
    }

    /// There may still be a tracker.
    pub fn has_no_task_file(&self) -> bool {
        self.specs.is_empty()
            && self.sets.is_empty()
            && self.unreadable.is_empty()
            && self.misnamed.is_empty()
    }

    /// The spec that reports call by this path.
    pub fn spec(&self, path: &str) -> Option<&SpecId> {
        let found = self.specs.binary_search_by_key(&path, SpecId::path);
        Some(&self.specs[found.ok()?])
    }

    /// Whether the command line leaves the spec in, be it there or not.
    pub fn is_asked_for(&self, id: &SpecId) -> bool {
        let holds = |path: &String| {
            paths::is_within(id.path(), path) || id.files().any(|file| file == *path)
        };
        self.named.is_empty() || self.named.iter().any(holds)
    }

    fn absorb(&mut self, other: Self) {
        self.specs.extend(other.specs);
        self.named_specs.extend(other.named_specs);
        for (root, set) in other.sets {
            self.set(&root).members.extend(set.members);
        }
        self.registries.extend(other.registries);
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
#[derive(Clone)]
pub struct Finder<'a> {
    pub snapshot: &'a dyn Snapshot,
    pub config: &'a Config,
    /// Those of the run, if this is one of them. Their `tasks.json` shows that this one should have it too.
    versions: Option<Versions<'a>>,
    /// Whether each spec root keeps JSON, so that it is looked through only once.
    pub roots_with_json: Arc<Mutex<FxHashMap<String, bool>>>,
    /// The trackers by path, so that each is read only once.
    registries: Arc<Mutex<FxHashMap<String, Option<Arc<Registry>>>>>,
}

impl<'a> Finder<'a> {
    pub fn new(snapshot: &'a dyn Snapshot, config: &'a Config) -> Self {
        Self {
            snapshot,
            config,
            versions: None,
            roots_with_json: Arc::default(),
            registries: Arc::default(),
        }
    }

    /// For the one that is checked.
    pub fn of_versions(versions: Versions<'a>, config: &'a Config) -> Self {
        Self {
            versions: Some(versions),
            ..Self::new(versions.current, config)
        }
    }

    /// Reads and parses a spec for the length of one call, since it borrows from its files' text.
    pub fn with_spec<T>(&self, id: &SpecId, work: impl FnOnce(&Spec) -> T) -> T {
        let schema = self.config.tasks_schema.as_ref();
        let files = self.read_spec(id);
        let spec = Spec::parse(&files, schema);
        // A file that was ours stays ours, so that losing its header is no way round the check.
        if spec.is_foreign && self.was_ours(id) {
            return work(&Spec::parse(
                &SpecFiles {
                    may_be_foreign: false,
                    ..files.clone()
                },
                schema,
            ));
        }
        work(&spec)
    }

    /// The same for the assignments of one set.
    pub fn with_set<T>(&self, root: &str, set: &Set, work: impl FnOnce(&AssignmentSet) -> T) -> T {
        let sources = self.read_all(&set.members);
        let schema = self.config.assignment_schema.as_ref();
        let files = in_parallel(&sources, |source| Assignment::parse(source, root, schema));
        work(&AssignmentSet::new(root, files))
    }

    /// What the paths hold, or with no path the whole project.
    pub fn find(&self, named: &[String]) -> Result<Targets, Error> {
        if named.is_empty() {
            let mut targets = self.scan("", None)?;
            targets.notes = self.unmatched_patterns(&targets);
            return Ok(targets);
        }
        let mut targets = Targets {
            named: named.to_vec(),
            ..Targets::default()
        };
        for path in named {
            targets.absorb(self.find_named(path)?);
        }
        targets.specs.sort_unstable();
        targets.specs.dedup();
        targets.unreadable.dedup();
        for (root, set) in &mut targets.sets {
            set.context_only = &self.members(root)? - &set.members;
            set.members.extend(set.context_only.iter().cloned());
        }
        Ok(targets)
    }

    /// The same spec folders and sets, as this snapshot has them.
    pub fn same_targets(&self, other: &Targets) -> Result<Targets, Error> {
        let specs = other.specs.iter().filter(|spec| self.has_spec(spec));
        let mut targets = self.targets_of(
            specs.cloned().collect(),
            other.sets.keys().map(String::as_str),
        )?;
        targets.registries.clone_from(&other.registries);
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

    pub fn read_spec(&self, id: &SpecId) -> SpecFiles {
        self.read_files(id, self.tracked(id))
    }

    /// Another version of our list, without its tracker, which is long and shared by many lists.
    pub fn read_version(&self, id: &SpecId, ours: &TaskList) -> SpecFiles {
        let mut files = self.read_files(id, None);
        if ours.format.tracker().is_some() {
            files.format = Some(ours.format);
        }
        files
    }

    /// Both files are read whatever git or the configuration says of one of them.
    fn read_files(&self, id: &SpecId, tracked: Option<Tracked>) -> SpecFiles {
        let mut markdown = self.read_if_there(id.list());
        // The walk saw the file, but under a name that cannot be opened again.
        if markdown.is_none() && id.path().contains(char::REPLACEMENT_CHARACTER) {
            let why = ReadError::Unreadable("its path is not valid UTF-8".to_owned());
            markdown = Some(Source::new(id.list().to_owned(), Err(why)));
        }
        SpecFiles {
            id: id.clone(),
            format: formats::of_neighbours(id, tracked.as_ref(), |path| self.read_if_there(path)),
            tracked,
            markdown,
            json: id.twin().and_then(|twin| self.read_if_there(&twin)),
            may_be_foreign: !agent_os::is_in_root(id.folder()),
        }
    }

    /// Where archives have a folder of the spec's name. It may hold no list.
    pub fn archived_copies(&self, spec: &SpecId) -> Vec<SpecId> {
        self.archived_copies_among(spec, |folder| self.snapshot.folders_in(folder).into())
    }

    /// The same, for a caller that keeps its listings.
    pub fn archived_copies_among(
        &self,
        spec: &SpecId,
        folders_in: impl Fn(&str) -> Arc<[String]>,
    ) -> Vec<SpecId> {
        let mut copies = Vec::new();
        for archive in formats::archives_beside(spec).filter(|_| spec.owns_folder()) {
            for name in folders_in(&archive).iter() {
                // Archiving may put a date before the name.
                let prefix = name.strip_suffix(spec.name());
                if prefix.is_some_and(|prefix| !prefix.contains(char::is_alphabetic)) {
                    copies.push(spec.moved_to(&paths::join(&archive, name)));
                }
            }
        }
        copies
    }

    pub fn read_all(&self, paths: &BTreeSet<String>) -> Vec<Arc<Source>> {
        paths
            .iter()
            .map(|path| Source::new(path.clone(), self.snapshot.read(path)))
            .collect()
    }

    pub fn has_json(&self, id: &SpecId) -> bool {
        id.twin().is_some_and(|twin| self.has(&twin))
    }

    /// Whether its list or its twin is there.
    pub fn has_spec(&self, id: &SpecId) -> bool {
        id.files().any(|file| self.has(&file))
    }

    fn has(&self, path: &str) -> bool {
        self.snapshot.kind(path).is_some()
    }

    pub fn read_if_there(&self, path: &str) -> Option<Arc<Source>> {
        read_if_there(self.snapshot, path.to_owned())
    }

    fn targets_of<'p>(
        &self,
        specs: Vec<SpecId>,
        set_roots: impl IntoIterator<Item = &'p str>,
    ) -> Result<Targets, Error> {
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
            Some(PathKind::Folder) if !paths::is_pair_file(path) => self.named_folder(path)?,
            Some(_) if tracker::at(path).is_some() => self.scan(paths::parent(path), None)?,
            Some(_) => self.named_file(path),
        };
        if found.is_empty() {
            let message = phrase![
                "`",
                ProjectPath(path),
                "` holds no spec folder and no assignment file"
            ];
            return Err(Error::new(message).help(
                "name a spec folder, a markdown list, an assignment file, or a folder above them; \
                 for a folder of lists, name its files, or add `include = [\"FOLDER/*.md\"]` to taskdrift.toml",
            ));
        }
        Ok(found)
    }

    fn named_folder(&self, folder: &str) -> Result<Targets, Error> {
        let id = SpecId::of_folder(folder);
        if !self.has_spec(&id) {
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
        targets.named_specs.insert(id);
        Ok(targets)
    }

    fn named_file(&self, path: &str) -> Targets {
        let mut targets = Targets {
            misnamed: self.misnamed(&[path.to_owned()], None),
            ..Targets::default()
        };
        let is_list = path.ends_with(".md") && targets.misnamed.is_empty();
        if let Some(id) = self
            .spec_of(path)
            .or(is_list.then(|| SpecId::of_file(path)))
        {
            targets.specs.push(id.clone());
            targets.named_specs.insert(id);
        } else if paths::is_misnamed_pair_file(path) {
            targets.misnamed = vec![path.to_owned()];
        } else if path.ends_with(".json") {
            let is_spec = |folder: &str| self.is_spec_folder(folder);
            self.add_assignment(path, Certainty::Certain, &is_spec, &mut targets);
        }
        targets
    }
}

/// Whether the change reaches any of a spec's files, or those beside them.
pub fn touches_files(changes: &Changes, id: &SpecId) -> bool {
    id.files()
        .chain(id.siblings())
        .any(|file| changes.contains(&file))
}

fn read_if_there(snapshot: &dyn Snapshot, path: String) -> Option<Arc<Source>> {
    match snapshot.read(&path) {
        Err(ReadError::Missing) => None,
        content => Some(Source::new(path, content)),
    }
}
