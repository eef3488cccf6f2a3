//! Where in the repository a path that a task names may be meant.

use crate::formats;
use crate::snapshot::Lookup;
use crate::source::SpecId;
use crate::source::paths::{self, SPEC_MD, TASKS_MD};
use crate::syntax::vocabulary::{AGENTS_FOLDERS, DOCUMENT_EXTENSIONS};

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
        let below = |folder: &str| {
            // Most paths do not start in that folder, and need not be joined to it.
            let first = &path[..path
                .bytes()
                .position(|byte| byte == b'/')
                .unwrap_or(path.len())];
            let may_be_there = !first.is_ascii() || self.lookup.holds(folder, first);
            may_be_there.then(|| self.lookup.find(&paths::join(folder, path)))?
        };
        (!self.project.is_empty())
            .then(|| below(self.project))
            .flatten()
            .or_else(|| self.lookup.find(path))
            .or_else(|| below(self.folder))
    }

    /// The files that a path or a bare name may mean. One that is not where it says may be given from some
    /// folder of the project. That takes a list of all files, which is too slow for a commit.
    pub fn candidates(self, path: &str) -> Vec<String> {
        if let Some(found) = self.find(path) {
            return vec![found];
        }
        let inventory = (!self.lookup.versions.is_staged())
            .then(|| self.lookup.inventory())
            .flatten();
        let namesakes = inventory
            .into_iter()
            .flat_map(|all| all.namesakes(paths::name(path)));
        namesakes
            .filter(|other| paths::ends_with(other, path) && self.is_in_project(other))
            .take(2)
            .collect()
    }

    /// Whether the file belongs to a plan, or to a tool for plans or agents, and so is not the work itself.
    pub fn is_planning(self, path: &str) -> bool {
        let mut folders = paths::ancestors(paths::parent(path));
        if folders.clone().any(is_agents_folder) {
            return true;
        }
        // Tests lie in folders named `specs` too, so code there is a plan's only if it is beside one.
        let Some(root) = formats::spec_root(path).or(formats::home_of(path)) else {
            return is_in_tools_folder(path)
                && (is_document(path) || formats::tracker::at(path).is_some());
        };
        let holds_plan = |folder: &str| {
            let mut files = [TASKS_MD, SPEC_MD, "plan.md"].into_iter();
            folder.len() > root.len()
                && files.any(|name| self.lookup.find(&paths::join(folder, name)).is_some())
        };
        is_document(path) || is_data(path) || folders.any(holds_plan)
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

pub fn is_data(path: &str) -> bool {
    [".json", ".yaml", ".yml"]
        .iter()
        .any(|end| path.ends_with(end))
}

fn is_agents_folder(folder: &str) -> bool {
    let name = paths::name(folder);
    AGENTS_FOLDERS.contains(name)
        || formats::spec_roots().any(|root| paths::parent(root) == name && !name.is_empty())
}

/// Whether it lies where some tool may keep its own files.
pub fn is_in_tools_folder(path: &str) -> bool {
    let is_tools = |folder: &str| {
        let name = paths::name(folder);
        (name.starts_with('.') && name != ".github") || is_agents_folder(folder)
    };
    formats::spec_root(path).is_some()
        || formats::home_of(path).is_some()
        || formats::tracker::at(path).is_some()
        || paths::ancestors(paths::parent(path)).any(is_tools)
}
