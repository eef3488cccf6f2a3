//! Sorts the files of one tree into spec folders, assignment files and the rest.

use rustc_hash::FxHashSet;

use super::{Finder, Targets, places, sniff};
use crate::diagnostic::{Error, PathNote};
use crate::model::{Dialect, Stage};
use crate::source::ReadError;
use crate::source::paths::{self, TASKS_JSON, TASKS_MD};

const EXCLUDED: &str = "excluded by the configuration";

/// How sure a JSON file's path makes it that it is an assignment.
#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    Certain,
    ByNameOnly,
}

type IsSpec<'a> = &'a dyn Fn(&str) -> bool;

impl Finder<'_> {
    pub(super) fn scan(&self, folder: &str) -> Result<Targets, Error> {
        self.scan_with_spec(folder, None)
    }

    /// `named_spec` counts as a spec folder whatever it holds.
    pub(super) fn scan_with_spec(
        &self,
        top: &str,
        named_spec: Option<&str>,
    ) -> Result<Targets, Error> {
        // A folder that is asked for by name is checked even if it is excluded, with all that is in it.
        let is_lifted = !top.is_empty()
            && paths::ancestors(&paths::join(top, "*")).any(|path| self.is_excluded(path));
        let is_excluded = |path: &str| !is_lifted && self.is_excluded(path);
        let listing = self.snapshot.list(top, &|folder| {
            places::barrier(folder).or(is_excluded(folder).then_some(EXCLUDED))
        })?;
        let mut targets = Targets {
            passed_over: listing.skipped,
            ..Targets::default()
        };
        for (path, why) in listing.unreadable {
            if why == ReadError::Missing {
                continue;
            } else if path == top || places::is_likely_to_matter(&path) {
                targets.unreadable.push((path, why));
            } else {
                targets.passed_over.push(PathNote {
                    path,
                    outcome: "cannot be listed",
                });
            }
        }
        let (excluded, files): (Vec<_>, Vec<_>) = listing
            .files
            .into_iter()
            .partition(|path| is_excluded(path));
        targets
            .passed_over
            .extend(excluded.into_iter().map(|path| PathNote {
                path,
                outcome: EXCLUDED,
            }));
        let mut specs: FxHashSet<&str> = named_spec.into_iter().collect();
        // In reverse, a folder's tasks.md comes first and settles the matter without a look at the disk.
        for path in files.iter().rev().filter(|path| paths::is_pair_file(path)) {
            let (folder, is_markdown) = (paths::parent(path), paths::name(path) == TASKS_MD);
            if specs.contains(folder)
                || self.qualifies(folder, is_markdown || self.has(folder, TASKS_MD))
            {
                specs.insert(folder);
            } else {
                targets.stray_lists += usize::from(is_markdown);
                targets.passed_over.push(PathNote {
                    path: path.clone(),
                    outcome: "not in a spec folder",
                });
            }
        }
        let is_spec = |folder: &str| {
            if paths::is_within(folder, top) {
                specs.contains(folder)
            } else {
                self.is_spec_folder(folder)
            }
        };
        for path in files.iter().filter(|path| !paths::is_pair_file(path)) {
            if let Some(claim) = self.claim(path, &is_spec) {
                self.add_assignment(path, claim, &is_spec, &mut targets);
            }
        }
        targets.specs = specs.iter().map(|&folder| folder.to_owned()).collect();
        targets.specs.sort_unstable();
        Ok(targets)
    }

    pub fn is_spec_folder(&self, folder: &str) -> bool {
        self.has_pair_file(folder) && self.qualifies(folder, self.has(folder, TASKS_MD))
    }

    /// Whether a walk from the root would come to this file.
    pub(super) fn is_in_reach(&self, path: &str) -> bool {
        let is_barred =
            paths::ancestors(paths::parent(path)).any(|folder| places::barrier(folder).is_some());
        !is_barred
            && !paths::ancestors(path).any(|above| !above.is_empty() && self.is_excluded(above))
    }

    pub(super) fn claim(&self, path: &str, is_spec: IsSpec) -> Option<Claim> {
        let folder = paths::parent(path);
        let is_in_spec = |folder: &str| paths::ancestors(folder).any(is_spec);
        let mut holders =
            paths::ancestors(folder).filter(|above| paths::name(above) == "assignments");
        if places::queue(folder).is_some()
            || self.config.assignments.is_match(path)
            || (paths::name(path).starts_with("task-") && is_in_spec(folder))
            || holders
                .next()
                .is_some_and(|holder| is_in_spec(paths::parent(holder)))
        {
            return Some(Claim::Certain);
        }
        places::has_assignment_name(path).then_some(Claim::ByNameOnly)
    }

    pub(super) fn add_assignment(
        &self,
        path: &str,
        claim: Claim,
        is_spec: IsSpec,
        targets: &mut Targets,
    ) {
        let root = set_root(path, is_spec);
        let is_report = places::has_report_name(path, root);
        if (claim == Claim::Certain && !is_report)
            || sniff::has_assignment_keys(self.snapshot, path)
        {
            targets
                .sets
                .entry(root.to_owned())
                .or_default()
                .members
                .insert(path.to_owned());
        } else {
            let outcome = if is_report {
                "a worker's report"
            } else {
                "has neither `context` nor `acceptance`"
            };
            targets.passed_over.push(PathNote {
                path: path.to_owned(),
                outcome,
            });
        }
    }

    /// Excluding either file of a pair excludes both.
    fn is_excluded(&self, path: &str) -> bool {
        let matches = |path: &str| self.config.exclude.is_match(path);
        if self.config.exclude.is_empty() || !paths::is_pair_file(path) {
            return matches(path);
        }
        paths::pair_files(paths::parent(path))
            .iter()
            .any(|file| matches(file))
    }

    /// Whether a folder that has at least one of the two files is a spec folder.
    fn qualifies(&self, folder: &str, has_markdown: bool) -> bool {
        if (has_markdown && places::spec_root(folder).is_some())
            || places::is_in_agent_os_root(folder)
        {
            return true;
        }
        let json = paths::join(folder, TASKS_JSON);
        if [folder, &json, &paths::join(folder, TASKS_MD)]
            .iter()
            .any(|path| self.config.include.is_match(path))
        {
            return true;
        }
        match sniff::dialect(self.snapshot, &json) {
            Some(Dialect::NamesItsSpec) => true,
            Some(Dialect::Ours) => has_markdown,
            // Deleting or overwriting the JSON of a pair must not hide the pair.
            Some(Dialect::Foreign) | None => self.witnessed_need(folder).is_some(),
        }
    }
}

/// The queue, else the spec folder, else the file's own folder. Folders named for stages share the one above them.
pub fn set_root<'p>(path: &'p str, is_spec: IsSpec) -> &'p str {
    let folder = paths::parent(path);
    let own = if Stage::from_name(paths::name(folder)).is_some() {
        paths::parent(folder)
    } else {
        folder
    };
    places::queue(folder)
        .or_else(|| paths::ancestors(folder).find(|above| is_spec(above)))
        .unwrap_or(own)
}
