//! One read-only view of a project's files: the work tree, the index or a commit.

mod changes;
mod git;
mod history;
mod ignores;
mod inventory;
mod lookup;
mod stored;
mod walk;
mod warnings;
mod work_tree;

pub use changes::Changes;
pub use git::{Branch, Checkout, CheckoutState, HeadMove, Repository, run_git};
pub use history::{Commit, FileChange, History};
pub use inventory::Inventory;
pub use lookup::{Lookup, Versions};
pub use stored::Stored;
pub use warnings::{or_warn, take_warnings, warn};
pub use work_tree::{Buffers, WorkTree};

use crate::diagnostic::{Error, PathNote};
use crate::source::ReadError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Folder,
    /// Anything else, links included.
    File,
}

#[derive(Debug, Default)]
pub struct Listing {
    /// Sorted.
    pub files: Vec<String>,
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

pub trait Snapshot: Sync {
    /// Lists a folder's whole tree. The folder itself is entered whatever the barrier or git says
    /// of it.
    fn list(&self, folder: &str, filter: Filter) -> Result<Listing, Error>;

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

    fn kind(&self, path: &str) -> Option<Kind>;

    /// Whether it is a file with nothing in it. It is not opened.
    fn is_empty(&self, path: &str) -> bool;

    /// The names of the folders directly in this one.
    fn folders_in(&self, folder: &str) -> Vec<String>;

    /// Adds every file and folder that git does not ignore.
    fn take_stock(&self, inventory: &mut Inventory) -> Result<(), ReadError>;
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
