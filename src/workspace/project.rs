//! The project that a command works on: its root, its repository, and the paths named in it.

use std::path::{Component, Path, PathBuf};

use crate::diagnostic::Error;
use crate::snapshot::Repository;
use crate::source::paths::{self, CurrentFolder};
use crate::workspace::discover::places;

pub struct Project {
    /// Canonical.
    pub root: PathBuf,
    pub repository: Option<Repository>,
    /// Why there is no repository, if there seems to be one that cannot be opened.
    pub git_error: Option<String>,
    pub current_folder: CurrentFolder,
    /// The paths from the command line, as project paths.
    pub named: Vec<String>,
}

impl Project {
    /// The repository that the current folder is in, or else that folder. Paths outside it make their own project.
    pub fn locate(current: &Path, named: &[PathBuf]) -> Self {
        let absolute: Vec<PathBuf> = named
            .iter()
            .map(|path| real_location(&current.join(path)))
            .collect();
        let mut project = Self::around(current, current);
        if !absolute.iter().all(|path| path.starts_with(&project.root)) {
            let holds_all = |folder: &&Path| {
                folder.is_dir() && absolute.iter().all(|path| path.starts_with(folder))
            };
            let shared = absolute[0].ancestors().find(holds_all).unwrap_or(current);
            project = Self::around(shared, above_known_places(shared));
        }
        project.current_folder = CurrentFolder::new(&project.root, current);
        let relative =
            |path: &PathBuf| paths::from_native(path.strip_prefix(&project.root).unwrap_or(path));
        project.named = absolute.iter().map(relative).collect();
        project
    }

    pub fn root_name(&self) -> String {
        self.root.file_name().map_or_else(
            || "root".to_owned(),
            |name| name.to_string_lossy().into_owned(),
        )
    }

    /// `purpose` is worded to go before "needs a git repository".
    pub fn require_repository(&self, purpose: &str) -> Result<&Repository, Error> {
        self.repository
            .as_ref()
            .ok_or_else(|| match &self.git_error {
                Some(why) => Error::new(format!(
                    "{purpose} needs the git repository, which cannot be opened: {why}"
                )),
                None => Error::new(format!(
                    "{purpose} needs a git repository, and this folder is not in one"
                )),
            })
    }

    fn around(folder: &Path, root_without_git: &Path) -> Self {
        let (repository, git_error) = match Repository::discover(folder) {
            Ok(repository) => (repository, None),
            Err(error) => (None, Some(error.message.to_string())),
        };
        let unopened = || {
            folder
                .ancestors()
                .find(|above| git_error.is_some() && above.join(".git").exists())
        };
        let root = repository
            .as_ref()
            .and_then(|repository| repository.work_tree.as_deref())
            .or_else(unopened);
        let root = root.unwrap_or(root_without_git).to_owned();
        Self {
            root,
            repository,
            git_error,
            current_folder: CurrentFolder::default(),
            named: Vec::new(),
        }
    }
}

/// A root from which the folder's own name, and the spec root or queue that it is in, can be seen.
fn above_known_places(folder: &Path) -> &Path {
    let is_place = |above: &&Path| {
        let path = paths::from_native(above);
        places::spec_root(&path) == Some(&path) || places::queue(&path) == Some(&path)
    };
    let root = folder
        .ancestors()
        .find(is_place)
        .map_or(folder.parent(), |place| {
            place.ancestors().nth(2).or(place.parent())
        });
    root.unwrap_or(folder)
}

/// Follows links to folders, but not a link that is the named file. The path need not exist: it may be in a commit.
fn real_location(path: &Path) -> PathBuf {
    let existing = path
        .ancestors()
        .filter(|above| above.is_dir())
        .find_map(|above| Some((above, dunce::canonicalize(above).ok()?)));
    let Some((above, mut real)) = existing else {
        return path.to_owned();
    };
    for part in path.components().skip(above.components().count()) {
        match part {
            Component::ParentDir => drop(real.pop()),
            _ => real.push(part),
        }
    }
    real
}
