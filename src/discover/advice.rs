//! What a user may have expected to be read, and was not.

use std::collections::BTreeSet;

use super::{Finder, Targets};
use crate::diagnostic::{Phrase, ProjectPath, phrase};
use crate::discover::config::FILE_NAMES;
use crate::formats::list::TaskList;
use crate::snapshot::Filter;
use crate::source::{Source, SpecId, paths};

/// Where teams with no tool keep their lists.
const USUAL_FOLDERS: [&str; 5] = ["", "tasks", "plans", "docs", "docs/plans"];
/// These have boxes for other reasons.
const NO_LISTS: [&str; 6] = [
    "readme",
    "contributing",
    "agents",
    "claude",
    "changelog",
    "pull_request_template",
];

impl Finder<'_> {
    /// The markdown files near the top that have boxes.
    pub fn likely_lists(&self) -> Vec<String> {
        const MOST_READ: usize = 200;
        let filter = Filter::new(
            &|folder| (!USUAL_FOLDERS.contains(&folder)).then_some("elsewhere"),
            &|path| {
                let name = paths::name(path).to_lowercase();
                name.strip_suffix(".md")
                    .is_some_and(|stem| !NO_LISTS.contains(&stem))
            },
        );
        let mut files = self.snapshot.list("", filter).unwrap_or_default().files;
        files.sort_by_key(|path| path.matches('/').count());
        files.truncate(MOST_READ);
        files.retain(|path| {
            let source = Source::new(path.clone(), self.snapshot.read(path));
            let list = TaskList::parse_alone(&source);
            self.is_in_reach(path) && list.indices().any(|task| list.checkbox(task).is_some())
        });
        files
    }

    /// `all` must hold every spec of the project.
    pub fn unmatched_patterns(&self, all: &Targets) -> Vec<Phrase> {
        let mut notes = Vec::new();
        for pattern in self.config.include.unmatched(&all.specs) {
            notes.push(format!("the `include` pattern `{pattern}` matches no list").into());
        }
        let files = all.sets.values().flat_map(|set| &set.members);
        let mut subjects = all.specs.clone();
        subjects.extend(files.map(|path| SpecId::of_file(path)));
        for one in &self.config.overrides {
            for pattern in one.paths.unmatched(&subjects) {
                notes.push(format!("the `overrides` pattern `{pattern}` matches no spec").into());
            }
        }
        notes
    }

    /// The configuration files between the root and these specs, other than the one that was given.
    pub fn unread_configurations(&self, targets: &Targets, given: Option<&str>) -> Vec<Phrase> {
        let above = targets
            .specs
            .iter()
            .flat_map(|spec| paths::ancestors(paths::parent(spec.path())));
        let folders: BTreeSet<&str> = above.filter(|folder| !folder.is_empty()).collect();
        let files = folders
            .into_iter()
            .flat_map(|folder| FILE_NAMES.map(|name| paths::join(folder, name)));
        files
            .filter(|file| Some(&**file) != given && self.has(file))
            .map(|file| {
                phrase![
                    ProjectPath(&file),
                    " is not read: only the one at the root is, where `[[overrides]]` can set the rules for a path"
                ]
            })
            .collect()
    }
}
