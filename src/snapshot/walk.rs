//! The walk through a folder's whole tree, on disk or in git.

use super::git::Mode;
use super::ignores::Ignores;
use super::{Filter, Listing, Snapshot, may_be_listed};
use crate::source::{in_parallel, paths};

pub const IGNORED: &str = "ignored by git";
pub const OTHER_REPOSITORY: &str = "another repository";

/// Fewer folders than this are listed before other threads could help.
const MANY_FOLDERS: usize = 64;

/// Adds what it finds to `listing`. `ignores` has the rules in force at `top`, if any count.
pub fn walk(
    snapshot: &dyn Snapshot,
    top: &str,
    mut ignores: Option<Ignores>,
    filter: Filter,
    listing: &mut Listing,
) {
    let mut waiting = vec![top.to_owned()];
    while let Some(at) = waiting.pop() {
        let folder = match snapshot.folder(&at) {
            Ok(folder) => folder,
            Err(why) => {
                listing.unreadable.push((at, why));
                continue;
            }
        };
        if at != top && folder.get(".git").is_some() {
            listing.skip(at, OTHER_REPOSITORY);
            continue;
        }
        if let Some(ignores) = &mut ignores
            && folder.get(".gitignore").is_some()
            && let Ok(patterns) = snapshot.read(&paths::join(&at, ".gitignore"))
        {
            ignores.add_patterns(&at, &patterns);
        }

        let first_subfolder = waiting.len();
        // Most files end here, before a path is built for them.
        let may_matter = |name: &str, mode| mode != Mode::File || may_be_listed(name.as_bytes());
        for entry in folder
            .entries()
            .filter(|entry| may_matter(entry.name, entry.mode))
        {
            let (path, is_folder) = (paths::join(&at, entry.name), entry.mode == Mode::Folder);
            if entry.mode == Mode::Link {
                listing.links.push(path.clone());
            }
            // A folder with the name of a task file is listed too, so that it is reported.
            let is_wanted = (!is_folder || paths::is_pair_file(&path))
                && may_be_listed(entry.name.as_bytes())
                && (filter.wants)(&path);
            let mut is_ignored = || {
                ignores
                    .as_mut()
                    .is_some_and(|ignores| ignores.matches(&path, is_folder))
                    && (is_folder || !(filter.is_private_file)(&path))
            };
            if entry.mode == Mode::Submodule && !is_wanted {
                listing.skip(path, OTHER_REPOSITORY);
            } else if is_folder && let Some(reason) = (filter.barrier)(&path) {
                listing.skip(path, reason);
            } else if (is_folder || is_wanted) && is_ignored() {
                listing.skip(path, IGNORED);
            } else if is_wanted {
                listing.files.push(path);
            } else if is_folder {
                waiting.push(path);
            }
        }
        if waiting.len() - first_subfolder >= MANY_FOLDERS {
            in_parallel(&waiting[first_subfolder..], |path| {
                drop(snapshot.folder(path))
            });
        }
        listing.folders.push((at, folder));
    }
}
