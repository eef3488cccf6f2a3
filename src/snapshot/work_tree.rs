//! The files on disk, or as an editor holds them.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::folder::{Folder, FolderCache, FolderEntry};
use super::git::Mode;
use super::ignores::Ignores;
use super::walk::{IGNORED, walk};
use super::{
    Filter, Listing, PathKind, Repository, Snapshot, dangling_link, escaping_link, not_a_file,
};
use crate::diagnostic::{Error, PathNote};
use crate::source::{ReadError, SIZE_LIMIT};
use crate::source::{lock, paths};

/// Where assignment files usually live. It is read even if git ignores it.
const USUAL_QUEUE: &str = "tmp/coordination/tasks";

/// The text of each file that is open in an editor, by its project path.
pub type Buffers = FxHashMap<String, Arc<str>>;

pub struct WorkTree<'r> {
    buffers: Option<&'r Buffers>,
    root: &'r Path,
    repository: Option<&'r Repository>,
    tracked: OnceLock<Result<Vec<String>, Error>>,
    folders: FolderCache,
    /// Where those lie whose path is not UTF-8, so that a list in one is found and reported.
    odd_folders: Mutex<FxHashMap<String, PathBuf>>,
}

impl<'r> WorkTree<'r> {
    /// `root` must be canonical.
    pub fn new(root: &'r Path, repository: Option<&'r Repository>) -> Self {
        Self {
            buffers: None,
            root,
            repository,
            tracked: OnceLock::new(),
            folders: FolderCache::default(),
            odd_folders: Mutex::default(),
        }
    }

    /// Each stands in for its file, which need not be saved yet.
    pub fn with_buffers(self, buffers: &'r Buffers) -> Self {
        Self {
            buffers: Some(buffers),
            ..self
        }
    }

    /// What was listed may be out of date once a lock is taken, or a file written.
    pub fn look_afresh(&self) {
        self.folders.clear();
    }

    /// The mode of what is at the path, if its folder has been listed. That spares a call to the system.
    fn known_mode(&self, path: &str) -> Option<Option<Mode>> {
        let folder = self
            .folders
            .get(paths::parent(path))
            .filter(|_| !path.is_empty())?;
        Some(folder.get(paths::name(path)).map(|entry| entry.mode))
    }

    fn read_folder(&self, path: &str) -> Result<Arc<Folder>, ReadError> {
        let mut folder = Folder::default();
        let odd_folders = || lock(&self.odd_folders);
        let is_odd = path.contains(char::REPLACEMENT_CHARACTER);
        let native = is_odd.then(|| odd_folders().get(path).cloned()).flatten();
        for entry in fs::read_dir(native.unwrap_or_else(|| self.root.join(path)))? {
            let entry = entry?;
            let name = entry.file_name();
            if is_odd || name.to_str().is_none() {
                odd_folders().insert(paths::join(path, &name.to_string_lossy()), entry.path());
            }
            let mode = match entry.file_type() {
                Ok(kind) if kind.is_dir() => Mode::Folder,
                Ok(kind) if kind.is_file() => Mode::File,
                // A pipe needs the same closer look as a link.
                _ => Mode::Link,
            };
            folder.push(FolderEntry {
                name: &name.to_string_lossy(),
                mode,
                hash: &[],
            });
        }
        let open = self.buffers.into_iter().flat_map(Buffers::keys);
        for file in
            open.filter(|file| paths::parent(file) == path && !self.root.join(file).exists())
        {
            folder.push(FolderEntry {
                name: paths::name(file),
                mode: Mode::File,
                hash: &[],
            });
        }
        Ok(folder.sorted())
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
        Self::read_open(File::open(file)?, metadata.len())
    }

    fn read_open(mut file: File, size: u64) -> Result<Vec<u8>, ReadError> {
        if size > SIZE_LIMIT {
            return Err(ReadError::TooLarge);
        }
        // The spare byte lets a single read show that the file has not grown.
        let mut bytes = vec![0; size as usize + 1];
        let length = file.read(&mut bytes)?;
        bytes.truncate(length);
        if length as u64 != size {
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
                self.kind(above) == Some(PathKind::Folder) && (filter.barrier)(above).is_none()
            })
    }
}

/// The path, then each folder above it, stopping short of `top`.
fn ancestors_below<'p>(path: &'p str, top: &str) -> impl Iterator<Item = &'p str> {
    paths::ancestors(path).take_while(|above| above.len() > top.len())
}

impl Snapshot for WorkTree<'_> {
    fn folder(&self, path: &str) -> Result<Arc<Folder>, ReadError> {
        if let Some(folder) = self.folders.get(path) {
            return Ok(folder);
        }
        // A folder may be open to us although the one above it cannot be listed.
        let is_in_reach = path.is_empty()
            || match self.folder(paths::parent(path)) {
                Ok(above) => above
                    .get(paths::name(path))
                    .is_some_and(|own| own.mode == Mode::Folder && own.name != ".git"),
                Err(_) => self.kind(path) == Some(PathKind::Folder),
            };
        if !is_in_reach {
            return Ok(Arc::default());
        }
        self.folders.get_or_list(path, || self.read_folder(path))
    }

    fn has_files(&self, path: &str) -> bool {
        self.folder(path)
            .is_ok_and(|folder| folder.entries().next().is_some())
    }

    fn walk(&self, folder: &str, filter: Filter) -> Result<Listing, Error> {
        let mut listing = Listing::default();
        walk(
            self,
            folder,
            self.ignores_at(folder, filter),
            filter,
            &mut listing,
        );
        Ok(listing)
    }

    fn list(&self, folder: &str, filter: Filter) -> Result<Listing, Error> {
        let mut listing = self.walk(folder, filter)?;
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
                walk(self, place, None, filter, &mut listing);
            }
        }
        for link in listing.links.clone() {
            if self.root.join(&link).is_dir() && !listing.files.contains(&link) {
                listing.skip(link, "a link to a folder");
            }
        }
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
        match self.known_mode(path) {
            Some(None) => return Err(ReadError::Missing),
            Some(Some(Mode::File)) => {
                let file = File::open(self.root.join(path))?;
                let size = file.metadata()?.len();
                return Self::read_open(file, size);
            }
            _ => {}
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

    fn kind(&self, path: &str) -> Option<PathKind> {
        if self.buffer(path).is_some() {
            return Some(PathKind::File);
        }
        if let Some(mode) = self.known_mode(path) {
            return mode.map(PathKind::from);
        }
        let metadata = self.root.join(path).symlink_metadata().ok()?;
        if metadata.is_dir() {
            Some(PathKind::Folder)
        } else {
            Some(PathKind::File)
        }
    }
}
