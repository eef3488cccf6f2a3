//! One read-only view of a project's files: the work tree, the index or a commit.

mod changes;
mod code_search;
mod folder;
mod git;
mod history;
mod ignores;
mod inventory;
mod lookup;
mod stored;
mod versions;
mod walk;
mod warnings;
mod work_tree;

use std::sync::Arc;

pub use changes::Changes;
pub use code_search::CodeSearch;
use folder::Folder;
use git::Mode;
pub use git::{Branch, Checkout, CheckoutState, HeadMove, Repository, run_git};
pub use history::{Commit, FileChange, Histories, History};
pub use inventory::Inventory;
pub use lookup::Lookup;
pub use stored::Stored;
pub use versions::{MergedBranch, Versions};
pub use warnings::{or_warn, take_warnings, warn};
pub use work_tree::{Buffers, WorkTree};

use crate::diagnostic::{Error, PathNote};
use crate::source::{ReadError, paths};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathKind {
    Folder,
    /// Anything else, links included.
    File,
}

impl From<Mode> for PathKind {
    fn from(mode: Mode) -> Self {
        if mode == Mode::Folder {
            Self::Folder
        } else {
            Self::File
        }
    }
}

#[derive(Default)]
pub struct Listing {
    /// Sorted.
    pub files: Vec<String>,
    /// Every link that was met, wanted or not.
    pub links: Vec<String>,
    /// Those that were entered.
    folders: Vec<(String, Arc<Folder>)>,
    pub skipped: Vec<PathNote>,
    /// Folders that could not be listed, and why.
    pub unreadable: Vec<(String, ReadError)>,
}

impl Listing {
    fn skip(&mut self, path: String, outcome: &'static str) {
        self.skipped.push(PathNote { path, outcome });
    }
}

/// What a listing takes in.
#[derive(Clone, Copy)]
pub struct Filter<'f> {
    /// Says why a folder is not to be entered, if so.
    pub barrier: &'f (dyn Fn(&str) -> Option<&'static str> + Sync),
    /// Asked of each path whose name [`may_be_listed`].
    pub wants: &'f (dyn Fn(&str) -> bool + Sync),
    /// The folders that are entered even if git ignores them whole.
    pub private_places: &'f [&'f str],
    /// Whether a file is listed even if git ignores it.
    pub is_private_file: &'f (dyn Fn(&str) -> bool + Sync),
}

impl<'f> Filter<'f> {
    /// One that keeps to what git does not ignore.
    pub fn new(
        barrier: &'f (dyn Fn(&str) -> Option<&'static str> + Sync),
        wants: &'f (dyn Fn(&str) -> bool + Sync),
    ) -> Self {
        Self {
            barrier,
            wants,
            private_places: &[],
            is_private_file: &|_| false,
        }
    }
}

pub trait Snapshot: Sync {
    /// The entries of one folder. No link is followed on the way to it, so behind one it is empty.
    fn folder(&self, path: &str) -> Result<Arc<Folder>, ReadError>;

    /// Lists a folder's whole tree. The folder itself is entered whatever the barrier or git says
    /// of it.
    fn walk(&self, folder: &str, filter: Filter) -> Result<Listing, Error>;

    /// The same, with the files that count although git's patterns ignore them.
    fn list(&self, folder: &str, filter: Filter) -> Result<Listing, Error> {
        self.walk(folder, filter)
    }

    /// Follows links, but never out of the project.
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError>;

    /// The id of the blob that `read` would give, if git holds it.
    fn stored_id(&self, _path: &str) -> Option<String> {
        None
    }

    /// The same, worked out if need be.
    fn content_id(&self, path: &str) -> Option<String> {
        self.stored_id(path)
    }

    /// What cannot be looked up counts as a file, so that reading it reports the cause.
    fn kind(&self, path: &str) -> Option<PathKind> {
        match self.folder(paths::parent(path)) {
            _ if path.is_empty() => Some(PathKind::Folder),
            Ok(folder) => Some(folder.get(paths::name(path))?.mode.into()),
            Err(_) => Some(PathKind::File),
        }
    }

    /// Whether anything is at the path, with no link on the way that could lead out of the project.
    fn has(&self, path: &str) -> bool {
        let folder = self.folder(paths::parent(path));
        folder.is_ok_and(|folder| folder.get(paths::name(path)).is_some())
    }

    /// Whether it is a file with nothing in it. It is not opened.
    fn is_empty(&self, path: &str) -> bool;

    /// The names of the folders directly in this one. Git leaves empty folders behind, and they are no
    /// part of any commit.
    fn folders_in(&self, path: &str) -> Vec<String> {
        let folder = self.folder(path).unwrap_or_default();
        let names = folder
            .entries()
            .filter(|entry| entry.mode == Mode::Folder)
            .map(|entry| entry.name);
        names
            .filter(|name| self.has_files(&paths::join(path, name)))
            .map(str::to_owned)
            .collect()
    }

    fn has_files(&self, folder: &str) -> bool;
}

/// A first look by extension, which spares most files of a large project any other.
fn may_be_listed(name: &[u8]) -> bool {
    let has = |extension: &&str| {
        let start = name.len().saturating_sub(extension.len());
        name[start..].eq_ignore_ascii_case(extension.as_bytes())
    };
    [".md", ".json", "-status.yaml"].iter().any(has)
}

fn not_a_file() -> ReadError {
    ReadError::Unreadable("it is not a regular file".to_owned())
}

fn dangling_link() -> ReadError {
    ReadError::Unreadable("it is a link that leads nowhere".to_owned())
}

fn escaping_link() -> ReadError {
    ReadError::Unreadable("it is a link that leads out of the repository".to_owned())
}
