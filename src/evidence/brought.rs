//! The files that a commit is about to bring, so that lists which name none of them are not parsed.

use aho_corasick::AhoCorasick;

use crate::formats;
use crate::snapshot::Changes;
use crate::source::paths;

pub struct Brought(AhoCorasick);

impl Brought {
    /// Nothing if any list may be concerned.
    pub fn by(changes: Changes) -> Option<Self> {
        let mut names = Vec::new();
        for path in changes.listed()?.filter(|path| changes.new.has(path)) {
            if formats::archive_of(path).is_some() {
                return None;
            }
            if !changes.old.has(path) || changes.old.is_empty(path) {
                // A list may escape the signs in a name, or compose its accents in another way.
                let plain = paths::name(path)
                    .split(|c: char| !c.is_ascii_alphanumeric() && c != '.' && c != '-');
                names.push(
                    plain
                        .max_by_key(|run| run.len())
                        .filter(|_| path.is_ascii())?,
                );
            }
        }
        AhoCorasick::new(names).ok().map(Self)
    }

    /// UTF-16, which has NULs between its letters, cannot be searched as it is.
    pub fn may_concern(&self, list: &[u8]) -> bool {
        self.0.is_match(list) || memchr::memchr(0, list).is_some()
    }
}
