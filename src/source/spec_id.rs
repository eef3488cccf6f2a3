//! Which spec is meant, apart from what its files hold.

use super::paths::{self, SIBLINGS, TASKS_JSON, TASKS_MD};

/// A spec is a folder with its list, or a list that shares its folder with others.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SpecId {
    path: String,
    list: String,
}

impl SpecId {
    /// A folder with `tasks.md`, `tasks.json` or both.
    pub fn of_folder(folder: &str) -> Self {
        Self {
            path: folder.to_owned(),
            list: paths::join(folder, TASKS_MD),
        }
    }

    /// A folder that is a spec by a list of another name.
    pub fn in_own_folder(list: &str) -> Self {
        Self {
            path: paths::parent(list).to_owned(),
            list: list.to_owned(),
        }
    }

    /// A list of any other name, which has no twin.
    pub fn of_file(path: &str) -> Self {
        Self {
            path: path.to_owned(),
            list: path.to_owned(),
        }
    }

    /// The same spec in another folder of its own.
    pub fn moved_to(&self, folder: &str) -> Self {
        Self {
            path: folder.to_owned(),
            list: paths::join(folder, paths::name(&self.list)),
        }
    }

    /// What reports and commands call it: its folder, or else its list.
    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn list(&self) -> &str {
        &self.list
    }

    /// Where its files lie.
    pub fn folder(&self) -> &str {
        paths::parent(&self.list)
    }

    pub fn owns_folder(&self) -> bool {
        self.path != self.list
    }

    /// That of its folder, or of its list without `.md`.
    pub fn name(&self) -> &str {
        let name = paths::name(&self.path);
        name.strip_suffix(".md")
            .filter(|_| !self.owns_folder())
            .unwrap_or(name)
    }

    /// Where its `tasks.json` lies, if it may have one.
    pub fn twin(&self) -> Option<String> {
        (paths::name(&self.list) == TASKS_MD).then(|| paths::join(self.folder(), TASKS_JSON))
    }

    /// Its list and its twin. Either may be absent.
    pub fn files(&self) -> impl Iterator<Item = String> + use<> {
        [self.list.clone()].into_iter().chain(self.twin())
    }

    /// The files beside the list that it may cite.
    pub fn siblings(&self) -> impl Iterator<Item = String> {
        let siblings = SIBLINGS.iter().map(|name| paths::join(self.folder(), name));
        siblings.filter(|path| *path != self.list)
    }
}
