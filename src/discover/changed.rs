//! What a change may bear on, found without a walk of the whole project where that can be helped.

use std::collections::BTreeSet;

use super::{Finder, Targets, assignments, places};
use crate::diagnostic::Error;
use crate::formats::list::TaskList;
use crate::formats::{self, tracker};
use crate::snapshot::{Changes, Filter};
use crate::source::{Source, SpecId, paths};

impl Finder<'_> {
    /// At least all that the change touches.
    pub fn near(&self, changes: &Changes) -> Result<Targets, Error> {
        let Some(changed) = changes.listed() else {
            return self.find(&[]);
        };
        let changed: Vec<&str> = changed.collect();
        // Only a tracker knows its lists.
        let has_tracker = |path: &&str| {
            let id = self.spec_of(path).unwrap_or_else(|| SpecId::of_file(path));
            tracker::at(path).is_some()
                || (path.ends_with(".md") && self.registry_for(&id).is_some())
        };
        if changed.iter().any(has_tracker) {
            return self.find(&[]);
        }
        let mut targets = self.around(changed.iter().copied())?;
        targets.specs.sort_unstable();
        // Only a walk finds the links to a file. A spec's own is looked for among its neighbours.
        let is_of_spec = |path: &&str| {
            [path, paths::parent(path)]
                .iter()
                .any(|path| targets.spec(path).is_some())
        };
        let (of_specs, others): (Vec<&str>, Vec<&str>) = changed.into_iter().partition(is_of_spec);
        if others.iter().any(|path| may_be_linked_to(path, changes)) {
            return self.find(&[]);
        }
        let roots: BTreeSet<&str> = of_specs
            .into_iter()
            .filter_map(formats::spec_root)
            .collect();
        for root in roots {
            let links = self
                .snapshot
                .walk(root, Filter::new(&places::barrier, &|_| false))?
                .links;
            targets.absorb(self.around(links.iter().map(String::as_str))?);
        }
        targets.specs.sort_unstable();
        targets.specs.dedup();
        Ok(targets)
    }

    /// The specs, sets and registries that these files are part of.
    pub fn holding(&self, files: &[&str]) -> Result<Targets, Error> {
        let mut targets = self.around(files.iter().copied())?;
        for &path in files.iter().filter(|path| self.is_in_reach(path)) {
            let id = SpecId::of_file(path);
            if let Some(registry) = self.registry(path) {
                self.add_tracker(path, &mut targets)?;
                targets.specs.extend(self.lists_of(&registry)?);
            } else if path.ends_with(".md") && self.is_story(&id) {
                targets.specs.push(id);
            }
        }
        targets.specs.retain(|id| {
            let mut own = id
                .files()
                .chain(id.siblings())
                .chain(tracker::files_for(id));
            own.any(|file| files.contains(&&*file)) && self.is_in_reach(id.list())
        });
        targets.specs.sort_unstable();
        targets.specs.dedup();
        targets.registries.retain(|path| files.contains(&&**path));
        targets.is_open_only = true;
        Ok(targets)
    }

    /// What changes at these paths could bear on, found without a walk of the whole project.
    fn around<'p>(&self, changed: impl Iterator<Item = &'p str>) -> Result<Targets, Error> {
        let is_spec = |folder: &str| self.is_spec_folder(folder);
        let mut folders = BTreeSet::new();
        let mut roots = BTreeSet::new();
        let is_sibling = |path: &str| paths::SIBLINGS.contains(&paths::name(path));
        let changed = changed.filter(|path| self.may_be_task_file(path) || is_sibling(path));
        for path in changed.filter(|path| self.is_in_reach(path)) {
            if self.spec_of(path).is_some()
                || paths::is_misnamed_pair_file(path)
                || is_sibling(path)
            {
                folders.insert(paths::parent(path));
            } else if self.assignment_certainty(path, &is_spec).is_some() {
                roots.insert(assignments::set_root(path, &is_spec));
            }
        }
        let mut targets = self.targets_of(Vec::new(), roots)?;
        for folder in folders {
            targets.absorb(self.only_folder(folder)?);
        }
        Ok(targets)
    }
}

/// Whether either version of the file could serve as a spec's list or its JSON.
fn may_be_linked_to(path: &str, changes: &Changes) -> bool {
    let extension = paths::name(path)
        .rsplit_once('.')
        .map(|(_, extension)| extension);
    if !matches!(extension, None | Some("md" | "markdown" | "txt" | "json")) {
        return false;
    }
    [changes.new, changes.old].iter().any(|snapshot| {
        let source = Source::new(path.to_owned(), snapshot.read(path));
        match extension {
            Some("json") => source.mentions_key("tasks"),
            _ => !TaskList::parse_alone(&source).tasks.is_empty(),
        }
    })
}
