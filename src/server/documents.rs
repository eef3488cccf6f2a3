//! The open buffers, and the projects that they lie in.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use gen_lsp_types::{Location, TextDocumentContentChangeEvent as Change, Uri};

use super::positions::{Units, path_of, uri_of};
use crate::commands::{Project, ProjectCache};
use crate::diagnostic::Label;

pub struct Document {
    /// As the client spells it.
    pub uri: Uri,
    pub version: i32,
    pub text: Arc<str>,
}

#[derive(Default)]
pub struct Documents {
    pub units: Units,
    pub folders: Vec<PathBuf>,
    /// By their decoded paths, since clients escape URIs differently.
    pub open: BTreeMap<PathBuf, Document>,
    /// By root. They are kept only while someone types.
    pub caches: RefCell<BTreeMap<PathBuf, ProjectCache>>,
}

/// A project whose buffers stand in for their files. It is opened afresh for each question.
pub struct OpenProject<'d> {
    pub project: Project,
    pub units: Units,
    /// By project path.
    pub documents: BTreeMap<String, &'d Document>,
    /// The root as the client names it, perhaps through a link.
    client_root: PathBuf,
}

impl Documents {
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

    pub fn projects(&self) -> Vec<OpenProject<'_>> {
        let mut all: Vec<OpenProject> = Vec::new();
        for (file, document) in &self.open {
            let (mut project, path) = Project::of_file(file, &self.folders);
            project.cache = Some(
                self.caches
                    .borrow_mut()
                    .entry(project.root.clone())
                    .or_default()
                    .clone(),
            );
            let at = all
                .iter()
                .position(|known| known.project.root == project.root);
            let at = at.unwrap_or_else(|| {
                let above = file.ancestors().nth(path.split('/').count());
                let client_root = above
                    .filter(|_| file.ends_with(&path))
                    .unwrap_or(&project.root);
                all.push(OpenProject {
                    client_root: client_root.to_owned(),
                    units: self.units,
                    documents: BTreeMap::new(),
                    project,
                });
                all.len() - 1
            });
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
