//! The walk through a folder on disk.

use std::ffi::OsStr;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::ignores::Ignores;
use super::{Barrier, Listing, is_listed};
use crate::diagnostic::PathNote;
use crate::source::paths;

pub const IGNORED: &str = "ignored by git";

enum Verdict {
    /// A file to list, or a folder to enter.
    Keep,
    PassOver(PathNote),
    /// Not worth a mention.
    Drop,
}

pub struct Walk<'w> {
    ignores: Option<Ignores>,
    barrier: Barrier<'w>,
    /// The nested repository that the walk last came upon.
    other_repository: Option<String>,
}

impl<'w> Walk<'w> {
    pub fn new(ignores: Option<Ignores>, barrier: Barrier<'w>) -> Self {
        Self {
            ignores,
            barrier,
            other_repository: None,
        }
    }

    pub fn run(mut self, root: &Path, folder: &str, listing: &mut Listing) {
        // These two come first, since they decide what happens to the rest of their folder.
        let rank = |name: &OsStr| (name != ".git", name != ".gitignore");
        let walk = WalkDir::new(root.join(folder)).min_depth(1);
        let mut entries = walk
            .sort_by_key(move |entry| rank(entry.file_name()))
            .into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let path = error.path().and_then(|path| path.strip_prefix(root).ok());
                    let path = path.map_or_else(|| folder.to_owned(), paths::from_native);
                    listing
                        .unreadable
                        .extend(error.into_io_error().map(|error| (path, error.into())));
                    continue;
                }
            };
            let (name, is_folder) = (entry.file_name(), entry.file_type().is_dir());
            if entry.file_type().is_file()
                && rank(name) == (true, true)
                && !is_listed(&name.to_string_lossy())
            {
                continue;
            }
            let path = paths::join(folder, &paths::from_native(entry.relative_path()));
            let verdict = self.judge(&entry, &path);
            if is_folder && !matches!(verdict, Verdict::Keep) {
                entries.skip_current_dir();
            }
            match verdict {
                // A folder with the name of a task file is listed too, so that it is reported.
                Verdict::Keep if !is_folder || paths::is_pair_file(&path) => {
                    listing.files.push(path)
                }
                Verdict::PassOver(visit) => listing.skipped.push(visit),
                Verdict::Keep | Verdict::Drop => {}
            }
        }
    }

    fn judge(&mut self, entry: &DirEntry, path: &str) -> Verdict {
        let (name, is_folder) = (paths::name(path), entry.file_type().is_dir());
        let pass_over = |path: &str, outcome| {
            Verdict::PassOver(PathNote {
                path: path.to_owned(),
                outcome,
            })
        };
        if self
            .other_repository
            .as_ref()
            .is_some_and(|root| paths::is_within(path, root))
        {
            return Verdict::Drop;
        }
        if name == ".git" && entry.depth() > 1 {
            return pass_over(
                self.other_repository.insert(paths::parent(path).to_owned()),
                "another repository",
            );
        }
        if let Some(ignores) = self.ignores.as_mut().filter(|_| name == ".gitignore") {
            ignores.add(paths::parent(path), entry.path());
        }
        if !is_folder && !is_listed(name) {
            let leads_to_folder = entry.path_is_symlink() && entry.path().is_dir();
            return if leads_to_folder {
                pass_over(path, "a link to a folder")
            } else {
                Verdict::Drop
            };
        }
        match is_folder.then(|| (self.barrier)(path)).flatten() {
            Some(reason) => pass_over(path, reason),
            None if self
                .ignores
                .as_mut()
                .is_some_and(|ignores| ignores.matches(path, is_folder)) =>
            {
                pass_over(path, IGNORED)
            }
            None => Verdict::Keep,
        }
    }
}
