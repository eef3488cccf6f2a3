//! The files on disk, or as an editor holds them.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::ignores::Ignores;
use super::walk::{IGNORED, Walk};
use super::{
    Filter, Inventory, Kind, Listing, Repository, Snapshot, dangling_link, escaping_link,
    not_a_file,
};
use crate::diagnostic::{Error, PathNote};
use crate::source::paths;
use crate::source::{ReadError, SIZE_LIMIT};

/// Where assignment files usually live. It is read even if git ignores it.
const USUAL_QUEUE: &str = "tmp/coordination/tasks";

/// The text of each file that is open in an editor, by its project path.
pub type Buffers = FxHashMap<String, Arc<str>>;

pub struct WorkTree<'r> {
    buffers: Option<&'r Buffers>,
    root: &'r Path,
    repository: Option<&'r Repository>,
    tracked: OnceLock<Result<Vec<String>, Error>>,
}

impl<'r> WorkTree<'r> {
    /// `root` must be canonical.
    pub fn new(root: &'r Path, repository: Option<&'r Repository>) -> Self {
        Self {
            buffers: None,
            root,
            repository,
            tracked: OnceLock::new(),
        }
    }

    /// Each stands in for its file, which need not be saved yet.
    pub fn with_buffers(self, buffers: &'r Buffers) -> Self {
        Self {
            buffers: Some(buffers),
            ..self
        }
    }

    fn buffer(&self, path: &str) -> Option<&str> {
        Some(self.buffers?.get(path)?)
    }

    /// The file that a path leads to, once links are followed.
    pub fn real_path(&self, path: &str) -> Result<PathBuf, ReadError> {
        let native = self.root.join(path);
        native.symlink_metadata()?;
        let real = dunce::canonicalize(&native).map_err(|_| dangling_link())?;
        let inside = real.strip_prefix(self.root).map_err(|_| escaping_link())?;
        if inside.components().any(|part| part.as_os_str() == ".git") {
            Err(escaping_link())
        } else {
            Ok(real)
        }
    }

    /// Reads a regular file, which is all that is safe to open: a pipe would block.
    pub fn read_native(file: &Path, metadata: &fs::Metadata) -> Result<Vec<u8>, ReadError> {
        if !metadata.is_file() {
            return Err(not_a_file());
        }
        if metadata.len() > SIZE_LIMIT {
            return Err(ReadError::TooLarge);
        }
        let mut file = File::open(file)?;
        let expected = metadata.len() as usize;
        // The spare byte lets a single read show that the file has not grown.
        let mut bytes = vec![0; expected + 1];
        let length = file.read(&mut bytes)?;
        bytes.truncate(length);
        if length != expected {
            file.take(SIZE_LIMIT + 1).read_to_end(&mut bytes)?;
        }
        if bytes.len() as u64 > SIZE_LIMIT {
            Err(ReadError::TooLarge)
        } else {
            Ok(bytes)
        }
    }

    /// The ignore rules in force at a folder. Nothing if it is itself ignored, since it was then
    /// asked for by name.
    fn ignores_at(&self, folder: &str, filter: Filter) -> Option<Ignores> {
        let is_private = |root| paths::is_within(folder, root) && self.is_wholly_ignored(root);
        if paths::is_within(folder, USUAL_QUEUE)
            || filter.private_places.iter().copied().any(is_private)
        {
            return None;
        }
        self.git_ignores_at(folder)
    }

    /// Whether git ignores the folder, or whatever is put in it.
    fn is_wholly_ignored(&self, folder: &str) -> bool {
        self.repository.is_some() && self.git_ignores_at(&paths::join(folder, "\u{1}")).is_none()
    }

    fn git_ignores_at(&self, folder: &str) -> Option<Ignores> {
        let mut ignores = Ignores::new(self.repository?);
        let way_up: Vec<&str> = paths::ancestors(folder).collect();
        for step in way_up.windows(2).rev() {
            let child = step[0];
            let parent = step[1];
            ignores.add(parent, &self.root.join(parent).join(".gitignore"));
            if ignores.matches(child, true) {
                return None;
            }
        }
        Some(ignores)
    }

    fn walk(&self, folder: &str, filter: Filter, listing: &mut Listing) {
        Walk::new(self.ignores_at(folder, filter), filter).run(self.root, folder, listing);
    }

    /// A tracked file is never ignored.
    fn add_tracked(
        &self,
        folder: &str,
        filter: Filter,
        listing: &mut Listing,
    ) -> Result<(), Error> {
        let Some(repository) = self.repository else {
            return Ok(());
        };
        let ignored: FxHashSet<&str> = listing
            .skipped
            .iter()
            .filter(|note| note.outcome == IGNORED)
            .map(|note| note.path.as_str())
            .collect();
        if ignored.is_empty() {
            return Ok(());
        }
        let tracked = self.tracked.get_or_init(|| repository.tracked_files());
        for path in tracked.as_ref().map_err(Error::clone)? {
            let is_ignored = paths::ancestors(path).any(|above| ignored.contains(above));
            if !is_ignored || !(filter.wants)(path) {
                continue;
            }
            let is_barred = ancestors_below(paths::parent(path), folder)
                .any(|above| (filter.barrier)(above).is_some());
            if !is_barred && self.kind(path).is_some() {
                listing.files.push(path.clone());
            }
        }
        Ok(())
    }

    /// Whether a walk from the folder would come to this place if git ignored nothing.
    fn leads_to(&self, folder: &str, place: &str, filter: Filter) -> bool {
        folder != place
            && paths::is_within(place, folder)
            && ancestors_below(place, folder).all(|above| {
                self.kind(above) == Some(Kind::Folder) && (filter.barrier)(above).is_none()
            })
    }
}

/// The path, then each folder above it, stopping short of `top`.
fn ancestors_below<'p>(path: &'p str, top: &str) -> impl Iterator<Item = &'p str> {
    paths::ancestors(path).take_while(|above| above.len() > top.len())
}

impl Snapshot for WorkTree<'_> {
    fn list(&self, folder: &str, filter: Filter) -> Result<Listing, Error> {
        let mut listing = Listing::default();
        self.walk(folder, filter, &mut listing);
        self.add_tracked(folder, filter, &mut listing)?;
        for place in filter.private_places.iter().copied().chain([USUAL_QUEUE]) {
            let is_skipped = |note: &PathNote| {
                note.outcome == IGNORED
                    && (paths::is_within(place, &note.path) || paths::is_within(&note.path, place))
            };
            if listing.skipped.iter().any(is_skipped)
                && self.leads_to(folder, place, filter)
                && self.ignores_at(place, filter).is_none()
            {
                listing
                    .skipped
                    .retain(|note| !paths::is_within(&note.path, place));
                self.walk(place, filter, &mut listing);
            }
        }
        let open = self.buffers.into_iter().flat_map(Buffers::keys);
        let is_unsaved =
            |path: &&String| paths::parent(path) == folder && !self.root.join(path).exists();
        listing.files.extend(
            open.filter(is_unsaved)
                .filter(|path| (filter.wants)(path))
                .cloned(),
        );
        listing.files.sort_unstable();
        listing.files.dedup();
        Ok(listing)
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        match self.buffer(path) {
            Some(text) if text.len() as u64 > SIZE_LIMIT => return Err(ReadError::TooLarge),
            Some(text) => return Ok(text.into()),
            None => {}
        }
        // A spec's folder is known to be no link, so only the file itself needs a look.
        if paths::is_pair_file(path) {
            let native = self.root.join(path);
            let metadata = native.symlink_metadata()?;
            if !metadata.is_symlink() {
                return Self::read_native(&native, &metadata);
            }
        }
        let real = self.real_path(path)?;
        Self::read_native(&real, &real.metadata()?)
    }

    fn is_empty(&self, path: &str) -> bool {
        if let Some(text) = self.buffer(path) {
            return text.is_empty();
        }
        self.root
            .join(path)
            .symlink_metadata()
            .is_ok_and(|metadata| metadata.len() == 0)
    }

    fn content_id(&self, path: &str) -> Option<String> {
        let file = self.real_path(path).ok().filter(|file| file.is_file())?;
        let id = git2::Oid::hash_file(git2::ObjectType::Blob, file).ok()?;
        Some(id.to_string())
    }

    /// Git leaves empty folders behind, and they are no part of any commit.
    fn folders_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.root.join(folder))
            .into_iter()
            .flatten()
            .flatten();
        let mut names = Vec::new();
        for entry in entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())) {
            if fs::read_dir(entry.path()).is_ok_and(|mut inside| inside.next().is_some()) {
                names.push(entry.file_name().to_string_lossy().into_owned());
            }
        }
        names.sort_unstable();
        names
    }

    fn take_stock(&self, inventory: &mut Inventory) -> Result<(), ReadError> {
        let barrier = |folder: &str| (paths::name(folder) == ".git").then_some("git's own");
        let filter = Filter {
            barrier: &barrier,
            wants: &|_| false,
            private_places: &[],
            is_private_file: &|_| false,
        };
        Walk::new(self.ignores_at("", filter), filter).take_stock(self.root, inventory);
        Ok(())
    }

    fn kind(&self, path: &str) -> Option<Kind> {
        if self.buffer(path).is_some() {
            return Some(Kind::File);
        }
        let metadata = self.root.join(path).symlink_metadata().ok()?;
        if metadata.is_dir() {
            Some(Kind::Folder)
        } else {
            Some(Kind::File)
        }
    }
}
