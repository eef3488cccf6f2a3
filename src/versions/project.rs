//! The project that a command works on: its root, its repository, and the paths named in it.

use std::path::{Component, Path, PathBuf};

use super::ProjectCache;
use crate::diagnostic::Error;
use crate::discover::places;
use crate::formats;
use crate::snapshot::{Buffers, Repository};
use crate::source::paths::{self, TASKS_JSON, TASKS_MD};

pub struct Project {
    /// Canonical.
    pub root: PathBuf,
    pub repository: Option<Repository>,
    /// Why there is no repository, if there seems to be one that cannot be opened.
    pub git_error: Option<String>,
    /// The paths from the command line, as project paths.
    pub named: Vec<String>,
    /// Where the user stands, likewise.
    pub current: String,
    pub buffers: Buffers,
    /// Only for one base. With none, each question looks afresh.
    pub cache: Option<ProjectCache>,
}

impl Project {
    /// The repository that the current folder is in, or else that folder. Paths outside it make
    /// their own project.
    pub fn locate(current: &Path, named: &[PathBuf]) -> Self {
        let named: Vec<PathBuf> = named
            .iter()
            .map(|path| real_location(&current.join(path)))
            .collect();
        let holds_all = |folder: &Path| named.iter().all(|path| path.starts_with(folder));
        let mut project = Self::around(current, current);
        if !holds_all(&project.root) {
            let shared = named[0]
                .ancestors()
                .find(|above| above.is_dir() && holds_all(above));
            let shared = shared.unwrap_or(current);
            project = Self::around(shared, above_known_places(shared));
        }
        project.named = named.iter().map(|path| project.relative(path)).collect();
        project.current = project.relative(current);
        project
    }

    /// The repository that a file is in, or else the nearest of an editor's folders. Also gives the
    /// file's project path.
    pub fn of_file(file: &Path, folders: &[PathBuf]) -> (Self, String) {
        let file = real_location(file);
        let folder = file
            .ancestors()
            .skip(1)
            .find(|above| above.is_dir())
            .unwrap_or(&file);
        let folders = folders.iter().map(|folder| real_location(folder));
        let nearest = folders.filter(|folder| file.starts_with(folder)).max();
        let mut project = Self::around(
            folder,
            nearest.as_deref().unwrap_or(above_known_places(folder)),
        );
        // A fetch runs what the repository's configuration names, and an editor may not trust that.
        if let Some(repository) = &mut project.repository {
            repository.never_fetch();
        }
        let path = project.relative(&file);
        (project, path)
    }

    /// The paths to locate for a `SPEC` argument. A bare name is looked up in the whole project.
    pub fn paths_for_spec(spec: &Path) -> Vec<PathBuf> {
        let is_spec =
            spec.is_file() || spec.join(TASKS_MD).exists() || spec.join(TASKS_JSON).exists();

        if is_name(spec) && !is_spec {
            Vec::new()
        } else {
            vec![spec.to_owned()]
        }
    }

    pub fn root_name(&self) -> String {
        match self.root.file_name() {
            Some(name) => name.to_string_lossy().into_owned(),
            None => "root".to_owned(),
        }
    }

    /// A file's project path, or its absolute one if it lies outside.
    pub fn path_of(&self, file: &Path) -> String {
        self.relative(&dunce::canonicalize(file).unwrap_or_else(|_| file.to_owned()))
    }

    /// `purpose` is worded to go before "needs a git repository".
    pub fn require_repository(&self, purpose: &str) -> Result<&Repository, Error> {
        match (&self.repository, &self.git_error) {
            (Some(repository), _) => Ok(repository),
            (None, Some(why)) => Err(Error::new(format!(
                "{purpose} needs the git repository, which cannot be opened: {why}"
            ))),
            (None, None) => Err(Error::new(format!(
                "{purpose} needs a git repository, and this folder is not in one"
            ))),
        }
    }

    fn relative(&self, path: &Path) -> String {
        paths::from_native(path.strip_prefix(&self.root).unwrap_or(path))
    }

    fn around(folder: &Path, root_without_git: &Path) -> Self {
        let mut project = Self {
            root: root_without_git.to_owned(),
            repository: None,
            git_error: None,
            named: Vec::new(),
            current: String::new(),
            buffers: Buffers::default(),
            cache: None,
        };
        let work_tree = match Repository::discover(folder) {
            Ok(repository) => {
                project.repository = repository;
                project
                    .repository
                    .as_ref()
                    .and_then(|repository| repository.work_tree.as_deref())
            }
            Err(error) => {
                project.git_error = Some(error.message.to_string());
                folder.ancestors().find(|above| above.join(".git").exists())
            }
        };
        if let Some(work_tree) = work_tree {
            project.root = work_tree.to_owned();
        }
        project
    }
}

/// Whether the argument is one word, and so may be a spec's name.
pub fn is_name(argument: &Path) -> bool {
    argument.file_name() == Some(argument.as_os_str())
}

/// A root from which the folder's own name, and the spec root or queue that it is in, can be seen.
fn above_known_places(folder: &Path) -> &Path {
    for above in folder.ancestors() {
        let path = paths::from_native(above);
        if formats::spec_root(&path) == Some(&path) || places::queue(&path) == Some(&path) {
            // Such a place is known by up to two names.
            return above.ancestors().take(3).last().unwrap_or(above);
        }
    }
    folder.parent().unwrap_or(folder)
}

/// Follows links to folders, but not a link that is the named file. The path need not exist: it may
/// be in a commit.
fn real_location(path: &Path) -> PathBuf {
    for above in path.ancestors().filter(|above| above.is_dir()) {
        let Ok(mut real) = dunce::canonicalize(above) else {
            continue;
        };
        for part in path.components().skip(above.components().count()) {
            if part == Component::ParentDir {
                real.pop();
            } else {
                real.push(part);
            }
        }
        return real;
    }
    path.to_owned()
}
