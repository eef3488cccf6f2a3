//! The walk through a folder on disk.

use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::ignores::Ignores;
use super::{Filter, Inventory, Listing, may_be_listed};
use crate::source::paths;

pub const IGNORED: &str = "ignored by git";

enum Verdict {
    /// A file to list, or a folder to enter.
    Keep,
    /// Left out, and why.
    PassOver(&'static str),
    /// The `.git` of a nested repository, which leaves out the folder that holds it.
    OtherRepository,
    /// Not worth a mention.
    Drop,
}

pub struct Walk<'w> {
    ignores: Option<Ignores>,
    filter: Filter<'w>,
    /// The nested repository that the walk last came upon.
    other_repository: Option<String>,
}

impl<'w> Walk<'w> {
    pub fn new(ignores: Option<Ignores>, filter: Filter<'w>) -> Self {
        Self {
            ignores,
            filter,
            other_repository: None,
        }
    }

    pub fn run(mut self, root: &Path, folder: &str, listing: &mut Listing) {
        let top = root.join(folder);
        let mut entries = WalkDir::new(&top)
            .min_depth(1)
            .sort_by_key(rank)
            .into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    note_unreadable(error, root, folder, listing);
                    continue;
                }
            };
            // Most files end here, before a path is built for them.
            if is_irrelevant_file(&entry) {
                continue;
            }
            let relative = entry.path().strip_prefix(&top).unwrap_or(entry.path());
            let path = paths::join(folder, &paths::from_native(relative));
            let is_folder = entry.file_type().is_dir();
            let verdict = self.judge(&entry, &path);
            if is_folder && !matches!(verdict, Verdict::Keep) {
                entries.skip_current_dir();
            }
            match verdict {
                // A folder with the name of a task file is listed too, so that it is reported.
                Verdict::Keep if !is_folder || paths::is_pair_file(&path) => {
                    listing.files.push(path);
                }
                Verdict::PassOver(reason) => listing.skip(path, reason),
                Verdict::OtherRepository => {
                    listing.skip(paths::parent(&path).to_owned(), "another repository");
                }
                Verdict::Keep | Verdict::Drop => {}
            }
        }
    }

    /// Notes every file and folder. One that cannot be listed is left out.
    pub fn take_stock(mut self, root: &Path, inventory: &mut Inventory) {
        let mut entries = WalkDir::new(root)
            .min_depth(1)
            .sort_by_key(rank)
            .into_iter();
        // The folder that the walk is in, at each depth.
        let mut way = vec![inventory.add_folder("")];
        while let Some(entry) = entries.next() {
            let Ok(entry) = entry else { continue };
            way.truncate(entry.depth());
            let is_folder = entry.file_type().is_dir();
            if let (false, Some(&folder)) = (is_folder, way.get(entry.depth() - 1)) {
                inventory.add_file(folder, entry.file_name().as_encoded_bytes());
            }
            if !is_folder && rank(&entry) == Rank::Other {
                continue;
            }
            let path = paths::from_native(entry.path().strip_prefix(root).unwrap_or(entry.path()));
            match self.judge(&entry, &path) {
                Verdict::Keep => {
                    way.push(inventory.add_folder(&path));
                    continue;
                }
                Verdict::OtherRepository => inventory.add_other_repository(paths::parent(&path)),
                Verdict::PassOver(_) | Verdict::Drop => {}
            }
            if is_folder {
                entries.skip_current_dir();
            }
        }
    }

    fn judge(&mut self, entry: &DirEntry, path: &str) -> Verdict {
        let name = paths::name(path);
        let is_folder = entry.file_type().is_dir();
        if let Some(other) = &self.other_repository
            && paths::is_within(path, other)
        {
            return Verdict::Drop;
        }
        if name == ".git" && entry.depth() > 1 {
            self.other_repository = Some(paths::parent(path).to_owned());
            return Verdict::OtherRepository;
        }
        if name == ".gitignore"
            && let Some(ignores) = &mut self.ignores
        {
            ignores.add(paths::parent(path), entry.path());
        }
        let is_wanted = is_folder || (may_be_listed(name.as_bytes()) && (self.filter.wants)(path));
        if !is_wanted {
            if entry.path_is_symlink() && entry.path().is_dir() {
                return Verdict::PassOver("a link to a folder");
            }
            return Verdict::Drop;
        }
        if is_folder && let Some(reason) = (self.filter.barrier)(path) {
            return Verdict::PassOver(reason);
        }
        if let Some(ignores) = &mut self.ignores
            && ignores.matches(path, is_folder)
            && (is_folder || !(self.filter.is_private_file)(path))
        {
            return Verdict::PassOver(IGNORED);
        }
        Verdict::Keep
    }
}

/// The order within a folder. The first two decide what happens to the rest of it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Git,
    Gitignore,
    Other,
}

fn rank(entry: &DirEntry) -> Rank {
    // `file_name` parses the path, which is too slow to do for every comparison of a sort.
    let path = entry.path().as_os_str().as_encoded_bytes();
    if path.ends_with(b".git") && entry.file_name() == ".git" {
        Rank::Git
    } else if path.ends_with(b".gitignore") && entry.file_name() == ".gitignore" {
        Rank::Gitignore
    } else {
        Rank::Other
    }
}

fn is_irrelevant_file(entry: &DirEntry) -> bool {
    entry.file_type().is_file()
        && rank(entry) == Rank::Other
        && !may_be_listed(entry.path().as_os_str().as_encoded_bytes())
}

fn note_unreadable(error: walkdir::Error, root: &Path, folder: &str, listing: &mut Listing) {
    let path = match error.path().map(|path| path.strip_prefix(root)) {
        Some(Ok(relative)) => paths::from_native(relative),
        _ => folder.to_owned(),
    };
    if let Some(error) = error.into_io_error() {
        listing.unreadable.push((path, error.into()));
    }
}
