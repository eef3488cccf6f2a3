//! Where in the repository a path that a task names may be meant.

use crate::formats;
use crate::snapshot::Lookup;
use crate::source::SpecId;
use crate::source::paths::{self, TASKS_MD};
use crate::syntax::vocabulary::DOCUMENT_EXTENSIONS;

#[derive(Clone, Copy)]
pub struct Places<'p> {
    pub lookup: &'p Lookup<'p>,
    /// The folder of the spec's project.
    pub project: &'p str,
    /// That of its list.
    folder: &'p str,
}

impl<'p> Places<'p> {
    pub fn new(lookup: &'p Lookup<'p>, spec: Option<&'p SpecId>) -> Self {
        Self {
            lookup,
            project: spec.map_or("", formats::project_of),
            folder: spec.map_or("", SpecId::folder),
        }
    }

    /// From the project, from the root, and from beside the list.
    pub fn meanings(self, path: &str) -> Vec<String> {
        let mut meanings: Vec<String> = [self.project, "", self.folder]
            .map(|from| paths::join(from, path))
            .into();
        meanings.dedup();
        meanings
    }

    pub fn find(self, path: &str) -> Option<String> {
        self.meanings(path)
            .iter()
            .find_map(|path| self.lookup.find(path))
    }

    /// Whether the file lies in this project, and in none that lies within it. A folder such as `docs`
    /// may hold the specs of the whole repository.
    pub fn is_in_project(self, path: &str) -> bool {
        let is_project = |folder: &str| {
            let has_list = |root: String| {
                let specs = self.lookup.versions.current.folders_in(&root);
                let mut lists = specs.iter().map(|name| [&root, name, TASKS_MD].join("/"));
                lists.any(|list| self.lookup.find(&list).is_some())
            };
            !is_for_documents(folder)
                && formats::spec_roots().any(|root| has_list(paths::join(folder, root)))
        };
        let own = paths::ancestors(self.project).find(|folder| !is_for_documents(folder));
        let own = own.unwrap_or_default();
        let mut between =
            paths::ancestors(paths::parent(path)).take_while(|folder| folder.len() > own.len());
        paths::is_within(path, own) && !between.any(is_project)
    }
}

fn is_for_documents(folder: &str) -> bool {
    let name = paths::name(folder);
    name.starts_with('.') || matches!(name, "docs" | "doc" | "documentation")
}

pub fn is_document(path: &str) -> bool {
    let extension = paths::name(path).rsplit_once('.').unwrap_or_default().1;
    DOCUMENT_EXTENSIONS.contains(&extension.to_lowercase())
}

/// Whether it belongs to a plan, or to a tool for plans or agents, and so is not the work itself.
pub fn is_planning(path: &str) -> bool {
    let is_tools = |folder: &str| {
        let name = paths::name(folder);
        (name.starts_with('.') && name != ".github")
            || formats::spec_roots().any(|root| paths::parent(root) == name && !name.is_empty())
    };
    formats::spec_root(path).is_some()
        || formats::home_of(path).is_some()
        || formats::tracker::at(path).is_some()
        || paths::ancestors(paths::parent(path)).any(is_tools)
}
