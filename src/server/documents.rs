//! The open buffers, and the projects that they lie in.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{Location, TextDocumentContentChangeEvent as Change, TextDocumentItem, Uri};

use super::positions::{Units, path_of, uri_of};
use crate::commands::{Project, ProjectCache};
use crate::diagnostic::Label;
use crate::source::paths;

/// What the client can do.
#[derive(Clone, Copy, Default)]
pub struct Abilities {
    /// It refuses an edit for a buffer that has changed since.
    pub checks_versions: bool,
    pub creates_files: bool,
    /// It asks for an action's edit only when the action is chosen.
    pub resolves_edits: bool,
    pub sends_file_events: bool,
    /// It is our extension, which opens `taskdrift:` links.
    pub shows_rule_pages: bool,
}

#[derive(Clone)]
pub struct Document {
    /// As the client spells it.
    pub uri: Uri,
    pub version: i32,
    pub text: Arc<str>,
    /// If not, it is a new file that is yet to be saved.
    was_on_disk: bool,
    /// Its file was moved or deleted, or went with a change of branch.
    has_gone: bool,
}

impl Document {
    fn look_for(&mut self, file: &Path) {
        let is_there = file.symlink_metadata().is_ok();
        self.has_gone = !is_there && self.was_on_disk;
        self.was_on_disk |= is_there;
    }
}

#[derive(Default)]
pub struct Documents {
    pub units: Units,
    pub abilities: Abilities,
    pub folders: Vec<PathBuf>,
    /// By their decoded paths, since clients escape URIs differently.
    pub open: BTreeMap<PathBuf, Document>,
    /// By root. But for the history, they are kept only while nothing on disk is known to have changed.
    pub caches: RefCell<BTreeMap<PathBuf, ProjectCache>>,
}

/// A project whose buffers stand in for their files. It is opened afresh for each question.
pub struct OpenProject<'d> {
    pub project: Project,
    pub units: Units,
    pub abilities: Abilities,
    /// By project path.
    pub documents: BTreeMap<String, &'d Document>,
    /// The root as the client names it, perhaps through a link.
    pub client_root: PathBuf,
}

impl Documents {
    /// Nothing for a buffer that is no file.
    pub fn open(&mut self, item: TextDocumentItem) -> Option<()> {
        let file = path_of(&item.uri)?;
        let mut document = Document {
            uri: item.uri,
            version: item.version,
            text: item.text.into(),
            was_on_disk: false,
            has_gone: false,
        };
        document.look_for(&file);
        self.open.insert(file, document);
        Some(())
    }

    /// For when the disk may have changed.
    pub fn look_afresh(&mut self) {
        self.open
            .iter_mut()
            .for_each(|(file, document)| document.look_for(file));
        self.caches
            .get_mut()
            .values_mut()
            .for_each(|cache| *cache = cache.with_only_history());
    }

    pub fn has_gone(&self, file: &Path) -> bool {
        self.open
            .get(file)
            .is_some_and(|document| document.has_gone)
    }

    pub fn without_caches(&self) -> Self {
        Self {
            folders: self.folders.clone(),
            open: self.open.clone(),
            caches: RefCell::default(),
            ..*self
        }
    }
    pub fn change(&mut self, uri: &Uri, version: i32, changes: Vec<Change>) {
        let Some(document) = path_of(uri).and_then(|path| self.open.get_mut(&path)) else {
            return;
        };
        document.version = version;
        for change in changes {
            document.text = match change {
                Change::TextDocumentContentChangeWholeDocument(whole) => whole.text.into(),
                Change::TextDocumentContentChangePartial(part) => {
                    let old = &document.text;
                    let [start, end] =
                        [part.range.start, part.range.end].map(|end| self.units.offset(old, end));
                    [&old[..start], &part.text, &old[end.max(start)..]]
                        .concat()
                        .into()
                }
            };
        }
    }

    /// Those of these folders, each once.
    pub fn projects_at(&self, folders: &[PathBuf]) -> Vec<OpenProject<'_>> {
        let (mut all, mut wanted) = (self.projects(), Vec::new());
        for folder in folders.iter().filter(|folder| folder.is_dir()) {
            let (at, _) = self.place_of(&folder.join(paths::TASKS_MD), &mut all);
            wanted.push(at);
        }
        (0..)
            .zip(all)
            .filter(|(at, _)| wanted.contains(at))
            .map(|(_, open)| open)
            .collect()
    }

    /// Where a file's project is among all, to which it is added if need be. Also gives the file's project path.
    fn place_of(&self, file: &Path, all: &mut Vec<OpenProject>) -> (usize, String) {
        let (mut project, path) = Project::of_file(file, &self.folders);
        if let Some(at) = all
            .iter()
            .position(|known| known.project.root == project.root)
        {
            return (at, path);
        }
        project.cache = Some(
            self.caches
                .borrow_mut()
                .entry(project.root.clone())
                .or_default()
                .clone(),
        );
        let above = file.ancestors().nth(path.split('/').count());
        let client_root = above
            .filter(|_| file.ends_with(&path))
            .unwrap_or(&project.root)
            .to_owned();
        all.push(OpenProject {
            client_root,
            units: self.units,
            abilities: self.abilities,
            documents: BTreeMap::new(),
            project,
        });
        (all.len() - 1, path)
    }

    /// Those of the open files.
    pub fn projects(&self) -> Vec<OpenProject<'_>> {
        let mut all: Vec<OpenProject> = Vec::new();
        for (file, document) in self.open.iter().filter(|(_, document)| !document.has_gone) {
            let (at, path) = self.place_of(file, &mut all);
            all[at]
                .project
                .buffers
                .insert(path.clone(), Arc::clone(&document.text));
            all[at].documents.insert(path, document);
        }
        all
    }

    /// With the document's project path.
    pub fn project_of(&self, uri: &Uri) -> Option<(OpenProject<'_>, String)> {
        let wanted = self.open.get(&path_of(uri)?)?;
        self.projects().into_iter().find_map(|open| {
            let (path, _) = open
                .documents
                .iter()
                .find(|(_, document)| document.uri == wanted.uri)?;
            let path = path.clone();
            Some((open, path))
        })
    }
}

impl OpenProject<'_> {
    pub fn uri(&self, path: &str) -> Uri {
        match self.documents.get(path) {
            Some(document) => document.uri.clone(),
            None => uri_of(&self.client_root.join(path)),
        }
    }

    pub fn version(&self, path: &str) -> Option<i32> {
        Some(self.documents.get(path)?.version)
    }

    pub fn location(&self, label: &Label) -> Location {
        Location {
            uri: self.uri(label.path()),
            range: self.units.range(&label.source, label.span),
        }
    }
}
