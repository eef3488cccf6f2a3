//! Sorts the files of one tree into spec folders, assignment files and the rest.

use rustc_hash::FxHashSet;

use super::requirement::ownership;
use super::{Finder, Targets, places};
use crate::diagnostic::Error;
use crate::formats;
use crate::formats::agent_os::{self, Ownership};
use crate::source::ReadError;
use crate::source::paths::{self, TASKS_MD};

const EXCLUDED: &str = "excluded by the configuration";

impl Finder<'_> {
    /// `named_spec` counts as a spec folder whatever it holds.
    pub(super) fn scan(&self, top: &str, named_spec: Option<&str>) -> Result<Targets, Error> {
        let mut targets = Targets::default();
        let files = self.list_files(top, &mut targets)?;
        let mut specs: FxHashSet<&str> = named_spec.into_iter().collect();
        // In reverse, a folder's tasks.md comes first and settles the matter with no look at the disk.
        for path in files.iter().rev().filter(|path| paths::is_pair_file(path)) {
            let folder = paths::parent(path);
            let is_markdown = paths::name(path) == TASKS_MD;
            if specs.contains(folder)
                || self.qualifies(folder, is_markdown || self.has(folder, TASKS_MD))
            {
                specs.insert(folder);
            } else {
                targets.stray_lists += usize::from(is_markdown);
                targets.pass_over(path, "not in a spec folder");
            }
        }
        targets.misnamed = self.misnamed(&files, named_spec);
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
        for path in &targets.misnamed {
            specs.remove(paths::parent(path));
        }
        targets.specs = specs.into_iter().map(str::to_owned).collect();
        targets.specs.sort_unstable();
        Ok(targets)
    }

    /// One folder by itself, if it is a spec folder.
    pub(super) fn only_folder(&self, folder: &str) -> Result<Targets, Error> {
        let files = self.snapshot.list(folder, &|_| Some(EXCLUDED))?.files;
        let mut targets = Targets {
            misnamed: self.misnamed(&files, None),
            ..Targets::default()
        };
        if targets.misnamed.is_empty()
            && self.is_spec_folder(folder)
            && !self.is_excluded(&paths::join(folder, TASKS_MD))
        {
            targets.specs.push(folder.to_owned());
        }
        Ok(targets)
    }

    /// The files, of a sorted listing, that would make or complete a spec but for the case of their
    /// names. The listing is asked, and not the disk, which may be blind to case.
    fn misnamed(&self, files: &[String], named_spec: Option<&str>) -> Vec<String> {
        let mut misnamed = Vec::new();
        for path in files
            .iter()
            .filter(|path| paths::is_misnamed_pair_file(path))
        {
            let folder = paths::parent(path);
            let wanted = paths::name(path).to_ascii_lowercase();
            let has_markdown = wanted == TASKS_MD || self.has(folder, TASKS_MD);
            if files.binary_search(&paths::join(folder, &wanted)).is_err()
                && (named_spec == Some(folder) || self.qualifies(folder, has_markdown))
            {
                misnamed.push(path.clone());
            }
        }
        misnamed
    }

    /// The files below a folder that may be task files. The rest is noted in `targets`.
    fn list_files(&self, top: &str, targets: &mut Targets) -> Result<Vec<String>, Error> {
        // A folder that is asked for by name is checked even if it is excluded, with all that is in it.
        let is_asked_for = !top.is_empty()
            && paths::ancestors(&paths::join(top, "*")).any(|path| self.is_excluded(path));
        let is_excluded = |path: &str| !is_asked_for && self.is_excluded(path);
        let barrier = |folder: &str| match places::barrier(folder) {
            None if is_excluded(folder) => Some(EXCLUDED),
            reason => reason,
        };
        let mut listing = self.snapshot.list(top, &barrier)?;
        targets.passed_over = listing.skipped;
        for (path, why) in listing.unreadable {
            match why {
                ReadError::Missing => {}
                _ if path == top || places::is_likely_to_matter(&path) => {
                    targets.unreadable.push((path, why))
                }
                _ => targets.pass_over(&path, "cannot be listed"),
            }
        }
        for path in listing.files.extract_if(.., |path| is_excluded(path)) {
            targets.pass_over(&path, EXCLUDED);
        }
        Ok(listing.files)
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

    /// Excluding either file of a pair excludes both.
    fn is_excluded(&self, path: &str) -> bool {
        let exclude = &self.config.exclude;
        if exclude.is_empty() || !paths::is_pair_file(path) {
            return exclude.is_match(path);
        }
        paths::pair_files(paths::parent(path))
            .iter()
            .any(|file| exclude.is_match(file))
    }

    /// Whether a folder that has at least one of the two files is a spec folder.
    fn qualifies(&self, folder: &str, has_markdown: bool) -> bool {
        if (has_markdown && formats::spec_root(folder).is_some()) || agent_os::is_in_root(folder) {
            return true;
        }
        let include = &self.config.include;
        if include.is_match(folder)
            || paths::pair_files(folder)
                .iter()
                .any(|file| include.is_match(file))
        {
            return true;
        }
        match ownership(self.snapshot, folder) {
            Some(Ownership::NamesItsSpec) => true,
            Some(Ownership::Ours) => has_markdown,
            // Deleting or overwriting the JSON of a pair must not hide the pair.
            Some(Ownership::Foreign) | None => self.witnessed_requirement(folder).is_some(),
        }
    }
}
