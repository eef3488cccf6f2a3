//! From paths to spec folders and sets of assignment files.

mod need;
pub mod places;
mod scan;
mod sniff;

use std::collections::{BTreeMap, BTreeSet};

pub use need::{Need, Needs};

use crate::diagnostic::{Error, PathNote};
use crate::snapshot::{Kind, Snapshot};
use crate::source::paths::{self, CurrentFolder, TASKS_JSON, TASKS_MD};
use crate::source::{ReadError, Source};
use crate::spec::SpecFiles;
use crate::workspace::config::Config;

/// Assignment files that the cross-file rules look at together.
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
    pub passed_over: Vec<PathNote>,
    pub stray_lists: usize,
}

impl Targets {
    pub fn is_empty(&self) -> bool {
        self.specs.is_empty() && self.sets.is_empty() && self.unreadable.is_empty()
    }

    fn absorb(&mut self, other: Self) {
        self.specs.extend(other.specs);
        self.named_specs.extend(other.named_specs);
        other.sets.into_iter().for_each(|(root, set)| {
            self.sets
                .entry(root)
                .or_default()
                .members
                .extend(set.members)
        });
        self.unreadable.extend(other.unreadable);
        self.passed_over.extend(other.passed_over);
        self.stray_lists += other.stray_lists;
    }
}

pub struct Finder<'a> {
    pub snapshot: &'a dyn Snapshot,
    pub config: &'a Config,
    /// Other snapshots whose `tasks.json` shows that this one should have it too.
    pub witnesses: Vec<(&'a dyn Snapshot, Need)>,
}

impl Finder<'_> {
    /// What the paths hold, or with no path the whole project.
    pub fn find(&self, named: &[String], current_folder: &CurrentFolder) -> Result<Targets, Error> {
        if named.is_empty() {
            return self.scan("");
        }
        let mut targets = Targets::default();
        for path in named {
            let shown = current_folder.show(path);
            let found = match self.snapshot.kind(path) {
                None => return Err(Error::new(format!("`{shown}` does not exist"))),
                Some(Kind::Folder) if !paths::is_pair_file(path) => self.named_folder(path)?,
                Some(_) => self.named_file(path),
            };
            if found.is_empty() {
                let help = "name a spec folder, its tasks.md or tasks.json, an assignment file, or a folder above them";
                return Err(Error::new(format!(
                    "`{shown}` holds no spec folder and no assignment file"
                ))
                .help(help));
            }
            targets.absorb(found);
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

    /// What changes at these paths could bear on, found without a walk of the whole project.
    pub fn around<'p>(&self, changed: impl Iterator<Item = &'p str>) -> Result<Targets, Error> {
        let (mut folders, mut roots) = (BTreeSet::new(), BTreeSet::new());
        for path in changed
            .filter(|path| crate::snapshot::is_listed(paths::name(path)) && self.is_in_reach(path))
        {
            if paths::is_pair_file(path) {
                folders.insert(paths::parent(path));
            } else if self
                .claim(path, &|folder| self.is_spec_folder(folder))
                .is_some()
            {
                roots.insert(scan::set_root(path, &|folder| self.is_spec_folder(folder)));
            }
        }
        let specs = folders
            .into_iter()
            .filter(|folder| self.is_spec_folder(folder))
            .map(str::to_owned)
            .collect();
        let mut targets = Targets {
            specs,
            ..Targets::default()
        };
        for root in roots {
            targets.sets.insert(
                root.to_owned(),
                Set {
                    members: self.members(root)?,
                    ..Set::default()
                },
            );
        }
        Ok(targets)
    }

    pub fn members(&self, set_root: &str) -> Result<BTreeSet<String>, Error> {
        Ok(self
            .scan(set_root)?
            .sets
            .remove(set_root)
            .unwrap_or_default()
            .members)
    }

    /// Both files are read whatever git or the configuration says of one of them.
    pub fn read_spec(&self, folder: &str) -> SpecFiles {
        let read = |name| {
            let path = paths::join(folder, name);
            let mut content = self.snapshot.read(&path);
            // The walk saw the file, but under a name that cannot be opened again.
            if name == TASKS_MD
                && content == Err(ReadError::Missing)
                && folder.contains(char::REPLACEMENT_CHARACTER)
            {
                content = Err(ReadError::Unreadable(
                    "its path is not valid UTF-8".to_owned(),
                ));
            }
            (content != Err(ReadError::Missing)).then(|| Source::new(path, content))
        };
        let may_be_foreign = !places::is_in_agent_os_root(folder);
        SpecFiles {
            folder: folder.to_owned(),
            markdown: read(TASKS_MD),
            json: read(TASKS_JSON),
            may_be_foreign,
        }
    }

    pub fn has_pair_file(&self, folder: &str) -> bool {
        self.has(folder, TASKS_MD) || self.has(folder, TASKS_JSON)
    }

    fn has(&self, folder: &str, name: &str) -> bool {
        self.snapshot.kind(&paths::join(folder, name)).is_some()
    }

    fn named_folder(&self, folder: &str) -> Result<Targets, Error> {
        let mut targets = self.scan(folder)?;
        // `.` at the root means the whole project, not the to-do list that may lie there.
        if self.has_pair_file(folder)
            && (!folder.is_empty() || targets.is_empty() || self.is_spec_folder(folder))
        {
            targets = self.scan_with_spec(folder, Some(folder))?;
            targets.named_specs.insert(folder.to_owned());
        }
        Ok(targets)
    }

    fn named_file(&self, path: &str) -> Targets {
        let mut targets = Targets::default();
        if paths::is_pair_file(path) {
            targets.specs.push(paths::parent(path).to_owned());
            targets.named_specs.insert(paths::parent(path).to_owned());
        } else if path.ends_with(".json") {
            self.add_assignment(
                path,
                scan::Claim::Certain,
                &|folder| self.is_spec_folder(folder),
                &mut targets,
            );
        }
        targets
    }
}
