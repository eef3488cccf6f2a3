//! The facts by which work may be there, although no file has the path that its task gives.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use crate::analysis::Revision;
use crate::evidence::places::{Places, is_data, is_document, is_in_tools_folder};
use crate::formats;
use crate::formats::list::NamedFile;
use crate::snapshot::{Commit, Inventory};
use crate::source::paths;
use crate::syntax::markdown::file_names_in;
use crate::syntax::markdown::notes::Parts;
use crate::syntax::vocabulary::{CODE_FOLDERS, COMMONPLACE_NAMES};
use crate::versions::{Lineage, ProjectView};

/// A path may be meant from any folder. This many that fit are tried against the ignore rules.
const MOST_ANCHORS: usize = 20;
/// So many files with one name say nothing each, and are not all asked about.
const MOST_NAMESAKES: usize = 200;

/// When a task was written.
#[derive(Clone, Copy, PartialEq)]
pub enum Written {
    BeforeWork,
    /// With its tick, so that it may tell of any earlier time.
    AfterWork,
}

pub struct Backing<'b> {
    places: Places<'b>,
    /// Nothing for assignments.
    revision: Option<&'b Revision<'b>>,
    /// Nothing unless the base has the list.
    lineage: Option<Lineage<'b>>,
    /// The files that the list's tasks name, and that are there.
    spoken_for: OnceCell<FxHashSet<String>>,
}

impl<'b> Backing<'b> {
    pub fn new(
        places: Places<'b>,
        revision: Option<&'b Revision<'b>>,
        project: Option<&'b ProjectView<'b>>,
    ) -> Self {
        let spec = revision.and_then(|revision| revision.base.and(revision.spec));
        Self {
            places,
            revision,
            lineage: project
                .zip(spec)
                .map(|(project, spec)| Lineage::new(project, spec.id())),
            spoken_for: OnceCell::new(),
        }
    }

    pub fn has_any(&self, files: &[NamedFile], written: Written) -> bool {
        let Some(inventory) = self.places.lookup.inventory() else {
            return true;
        };
        // History comes last.
        files
            .iter()
            .any(|file| self.is_out_of_view(file, inventory))
            || files
                .iter()
                .any(|file| self.has_namesake(file, inventory, written))
            || files.iter().any(|file| self.existed(file, written))
    }

    /// Whether a note gives the name of a file that is there, as in `(done in config.test.ts)`.
    pub fn is_named_in_note(&self, words: &str) -> bool {
        let notes = Parts::of(words).notes;
        let mut names = notes
            .into_iter()
            .flat_map(file_names_in)
            .filter(|name| !is_document(name));
        names.any(|name| {
            let inventory = self.places.lookup.inventory().into_iter();
            let mut files = inventory
                .flat_map(|inventory| inventory.namesakes(name))
                .take(MOST_NAMESAKES);
            files.any(|file| paths::name(&file) == name)
        })
    }

    /// Whether it may be real, and yet in no commit of this repository.
    fn is_out_of_view(&self, file: &NamedFile, inventory: &Inventory) -> bool {
        let lookup = self.places.lookup;
        let (first, rest) = file.path.split_once('/').unwrap_or_default();
        let anchors = inventory.folders_named(first).take(MOST_ANCHORS);
        let anchored: Vec<String> = anchors.map(|anchor| paths::join(anchor, rest)).collect();
        // It may start with the name of a library, or of the folder that the repository lies in.
        // An assignment does not say which repository its worker is in, so there any folder may be.
        let is_usual = self.revision.is_some() && CODE_FOLDERS.contains(first);
        let is_foreign = anchored.is_empty() && !is_usual && !file.is_created();
        let mut meanings = self.places.meanings(&file.path).into_iter().chain(anchored);
        // What a tool keeps in its own folder is mostly written when it runs.
        let is_output = is_in_tools_folder(&file.path)
            && !file.is_created()
            && (is_document(&file.path) || is_data(&file.path));
        is_foreign
            || is_output
            || (rest.contains('/') && self.places.find(rest).is_some())
            || meanings.any(|path| {
                lookup.is_out_of_sight(&path)
                    || inventory.is_in_other_repository(&path)
                    || lookup.is_ignored(&path)
            })
    }

    /// Work lands in other folders and under other extensions.
    fn has_namesake(&self, file: &NamedFile, inventory: &Inventory, written: Written) -> bool {
        let name = paths::name(&file.path);
        let mut namesakes: Vec<String> = inventory
            .namesakes(name)
            .filter(|other| is_document(other) == is_document(name))
            .collect();
        // The same path from some folder is the same file, however old.
        namesakes.sort_by_key(|other| !paths::ends_with(other, &file.path));
        namesakes.truncate(MOST_NAMESAKES);
        namesakes.retain(|other| {
            self.places.is_in_project(other)
                && (is_document(name) || formats::spec_root(other).is_none())
        });
        if namesakes
            .first()
            .is_some_and(|other| paths::ends_with(other, &file.path))
        {
            return true;
        }
        let stem = name.split('.').next().unwrap_or(name).to_lowercase();
        let is_in_like_folder = |other: &str| {
            paths::name(paths::parent(other)) == paths::name(paths::parent(&file.path))
        };
        if COMMONPLACE_NAMES.contains(&stem) {
            namesakes
                .retain(|other| !self.spoken_for().contains(other) || is_in_like_folder(other));
        } else if written == Written::AfterWork {
            return !namesakes.is_empty();
        }
        let is_beside = |other: &String| written == Written::AfterWork && is_in_like_folder(other);
        namesakes
            .iter()
            .any(|other| is_beside(other) || self.places.lookup.is_uncommitted(other))
            || namesakes
                .iter()
                .any(|other| self.changed_with_or_after_task(other, file))
    }

    fn changed_with_or_after_task(&self, namesake: &str, file: &NamedFile) -> bool {
        let history = &self.places.lookup.history;
        let Some(lineage) = &self.lineage else {
            // The task is no older than the change.
            let oldest = history.oldest_new();
            return oldest
                .is_some_and(|oldest| history.changes_to(namesake, 0..=oldest).next().is_some());
        };
        let oldest = lineage.oldest_age().unwrap_or(usize::MAX);
        let had_task = |commit: &Commit| {
            let written = self
                .revision
                .and_then(Revision::list)
                .map_or("", |list| list.text(file.span));
            lineage
                .list_in(&commit.id, commit.age)
                .is_none_or(|then| then.text.contains(written))
        };
        match history.changes_to(namesake, 0..=oldest).next() {
            Some((commit, _)) if !commit.is_first => commit.is_new || had_task(&commit),
            // Both may be older than all that can be seen.
            _ => lineage.first().is_none_or(|first| first.is_first) && history.is_cut_off(),
        }
    }

    /// At any commit since the base, or for a task that follows its work, at any at all.
    fn existed(&self, file: &NamedFile, written: Written) -> bool {
        let lookup = self.places.lookup;
        let history = &lookup.history;
        let meanings = self.places.meanings(&file.path);
        if meanings
            .iter()
            .any(|path| lookup.is_in_base(path) || lookup.is_in_tip(path))
        {
            return true;
        }
        let oldest = if written == Written::AfterWork {
            Some(usize::MAX)
        } else {
            history.oldest_new()
        };
        let Some(oldest) = oldest else { return false };
        let name = paths::name(&file.path);
        history.paths_named(name, oldest).iter().any(|path| paths::ends_with(path, &file.path) && self.places.is_in_project(path))
            // What was archived before it was committed may tell of any time.
            || (history.is_cut_off() && self.is_new_in_archive())
    }

    fn is_new_in_archive(&self) -> bool {
        self.revision.is_some_and(|revision| {
            revision.base.is_none() && revision.spec.is_some_and(|spec| spec.is_archived())
        })
    }

    fn spoken_for(&self) -> &FxHashSet<String> {
        self.spoken_for.get_or_init(|| {
            let lists = self.revision.and_then(Revision::list).into_iter();
            let files =
                lists.flat_map(|list| list.indices().flat_map(|task| list.named_files(task)));
            files
                .filter_map(|file| self.places.find(&file.path))
                .collect()
        })
    }
}
