//! Which of some names the code has, now and in earlier commits. All are searched for in one pass.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use aho_corasick::{AhoCorasick, MatchKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::git::Mode;
use super::{Lookup, Snapshot, Stored};
use crate::source::{ReadError, in_parallel, lock, paths};
use crate::syntax::identifiers::is_in_identifier;
use crate::syntax::vocabulary::OUTPUT_EXTENSIONS;

/// Of all that one run reads. Past it, no answer is given.
const MOST_BYTES: usize = 1 << 30;
/// A larger file is generated, or is data.
const LARGEST_FILE: usize = 1 << 20;
/// What looking at a path counts as, so that many small files have a limit too.
const BYTES_A_PATH: usize = 256;

const MOST_RANKED: usize = 100;

/// A name is known by its place among those that are searched for.
pub struct CodeSearch<'s> {
    lookup: &'s Lookup<'s>,
    names: AhoCorasick,
    /// Asked of every file, so it must be cheap.
    may_be_code: fn(&str) -> bool,
    /// Asked only of those that have a name.
    is_code: &'s (dyn Fn(&str) -> bool + Sync),
    bytes: AtomicUsize,
    /// The files that have each name now.
    holders: Vec<Vec<Arc<str>>>,
    /// Those of them that may serve as evidence.
    witnesses: Vec<Vec<Arc<str>>>,
    blobs: Mutex<FxHashMap<String, Arc<[usize]>>>,
    uncommitted: OnceLock<Option<Vec<String>>>,
}

impl<'s> CodeSearch<'s> {
    /// Nothing if the clone is partial or sparse, since a file that it lacks may have a name.
    pub fn new(
        lookup: &'s Lookup<'s>,
        names: &[&str],
        may_be_code: fn(&str) -> bool,
        is_code: &'s (dyn Fn(&str) -> bool + Sync),
    ) -> Option<Self> {
        if !lookup.has_every_file(LARGEST_FILE) {
            return None;
        }
        let builder = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .build(names);
        Some(Self {
            lookup,
            names: builder.ok()?,
            may_be_code,
            is_code,
            bytes: AtomicUsize::new(0),
            holders: vec![Vec::new(); names.len()],
            witnesses: vec![Vec::new(); names.len()],
            blobs: Mutex::default(),
            uncommitted: OnceLock::new(),
        })
    }

    /// Whether some file of code gained a name since the base. Only what changed is read.
    pub fn has_any_gained(&self, base: &Stored) -> bool {
        let gains = |path: &String| {
            let now = self
                .names_in(self.lookup.versions.current, path)
                .unwrap_or_default();
            !now.is_empty()
                && (self.is_code)(path)
                && self
                    .names_stored(base, path)
                    .is_some_and(|old| now.keys().any(|name| !old.contains(name)))
        };
        in_parallel(&self.lookup.changed_paths().unwrap_or_default(), gains).contains(&true)
    }

    /// Reads all the code that is there now.
    pub fn read_all(&mut self) -> Option<()> {
        let mut files: Vec<String> = self.lookup.inventory()?.files().collect();
        files.sort_unstable();
        let found = in_parallel(&files, |path| {
            self.names_in(self.lookup.versions.current, path)
        });
        for (path, names) in files.into_iter().zip(found) {
            let (path, names): (Arc<str>, _) = (path.into(), names.unwrap_or_default());
            if !names.is_empty() && (self.is_code)(&path) {
                for (name, is_sure) in names {
                    self.holders[name].push(Arc::clone(&path));
                    if is_sure && !is_output(&path) {
                        self.witnesses[name].push(Arc::clone(&path));
                    }
                }
            }
        }
        (!self.is_over_limit()).then_some(())
    }

    pub fn is_over_limit(&self) -> bool {
        self.bytes.load(Ordering::Relaxed) > MOST_BYTES
    }

    /// A file that has the name now. One that is named for it comes first, and a test or a hidden file last.
    pub fn holder(&self, name: usize, text: &str) -> Option<&Arc<str>> {
        let is_work =
            |path: &&Arc<str>| self.lookup.is_in_tip(path) || !self.lookup.is_ignored(path);
        let plain = |name: &str| name.to_lowercase().replace(['_', '-', '.'], "");
        let wanted = plain(text);
        let rank = |path: &&Arc<str>| {
            let stem = paths::name(path)
                .rsplit_once('.')
                .map_or("", |(stem, _)| stem);
            (
                stem.is_empty() || path.to_lowercase().contains("test"),
                plain(stem) != wanted,
            )
        };
        let mut some: Vec<&Arc<str>> = self.witnesses[name].iter().take(MOST_RANKED).collect();
        some.sort_by_cached_key(rank);
        some.into_iter().find(is_work)
    }

    /// Those of the names that a commit's code had. Nothing if that cannot be told.
    pub fn had(&self, commit: &str, names: &[usize]) -> Option<FxHashSet<usize>> {
        let repository = self.lookup.repository;
        let then = Stored::commit(repository, Some(&repository.resolve(commit).ok()??)).ok()?;
        let mut had = FxHashSet::default();
        for &name in names {
            for path in &self.holders[name] {
                if self.names_stored(&then, path)?.contains(&name) {
                    had.insert(name);
                    break;
                }
            }
        }
        let mut unsettled = names.iter().filter(|name| !had.contains(name));
        if unsettled.clone().all(|&name| self.holders[name].is_empty()) {
            return Some(had);
        }
        // Any other file that had one has changed since.
        let mut changed = Vec::new();
        differing(&then, self.lookup.versions.tip?, "", &mut changed).ok()?;
        let is_uncommitted = |path: &Arc<str>| self.lookup.is_uncommitted(path);
        if unsettled.any(|&name| self.holders[name].first().is_some_and(is_uncommitted)) {
            let tip = self.lookup.versions.tip?.commit.as_deref()?;
            let list = || repository.changed_paths(tip, None).ok();
            changed.extend_from_slice(self.uncommitted.get_or_init(list).as_ref()?);
        }
        for (path, found) in changed
            .iter()
            .zip(in_parallel(&changed, |path| self.names_stored(&then, path)))
        {
            let found = found?;
            if found.iter().any(|name| !had.contains(name)) && (self.is_code)(path) {
                had.extend(found.iter());
            }
        }
        Some(had)
    }

    /// Each blob is read once, however many commits have it.
    fn names_stored(&self, commit: &Stored, path: &str) -> Option<Arc<[usize]>> {
        self.spend(BYTES_A_PATH)?;
        let Some(blob) = commit.stored_id(path).filter(|_| (self.may_be_code)(path)) else {
            return Some(Arc::default());
        };
        let known = || lock(&self.blobs);
        if let Some(names) = known().get(&blob) {
            return Some(Arc::clone(names));
        }
        let names: Arc<[usize]> = self.names_in(commit, path)?.into_keys().collect();
        known().insert(blob, Arc::clone(&names));
        Some(names)
    }

    /// Each with whether it stands outside every block comment. Where one starts is only a guess, so that
    /// may keep a file from being evidence, but is not heeded in telling whether a name is old.
    fn names_in(&self, snapshot: &dyn Snapshot, path: &str) -> Option<BTreeMap<usize, bool>> {
        self.spend(BYTES_A_PATH)?;
        let read = || match snapshot.stored_id(path) {
            Some(blob) => self.lookup.repository.blob_at_hand(&blob),
            None => snapshot.read(path).ok(),
        };
        let bytes = (self.may_be_code)(path)
            .then(read)
            .flatten()
            .unwrap_or_default();
        self.spend(bytes.len())?;
        if bytes.len() > LARGEST_FILE || memchr::memchr(0, &bytes).is_some() {
            return Some(BTreeMap::new());
        }
        let goes_on = |byte: Option<&u8>| byte.is_some_and(|&byte| is_in_identifier(byte));
        let mut names = BTreeMap::new();
        for found in self.names.find_iter(&bytes) {
            let (name, before) = (found.pattern().as_usize(), &bytes[..found.start()]);
            let is_whole = !goes_on(before.last()) && !goes_on(bytes.get(found.end()));
            if is_whole && names.get(&name) != Some(&true) && !ends_in_comment(before) {
                names.insert(name, !ends_in_block_comment(before));
            }
        }
        Some(names)
    }

    fn spend(&self, bytes: usize) -> Option<()> {
        self.bytes.fetch_add(bytes, Ordering::Relaxed);
        (!self.is_over_limit()).then_some(())
    }
}

/// A log, a report, a copy or another project's code. It may speak of a name, but does not define it.
fn is_output(path: &str) -> bool {
    let extension = path.rsplit('.').next().unwrap_or_default();
    OUTPUT_EXTENSIONS.contains(extension) || paths::is_below_any(path, &["vendor", "node_modules"])
}

/// By the marks that most languages use. A comment may only promise the work, as a `TODO` does.
fn ends_in_comment(code: &[u8]) -> bool {
    const NEAR: usize = 200;
    let near = &code[code.len().saturating_sub(NEAR)..];
    let line = near[memchr::memrchr(b'\n', near).map_or(0, |at| at + 1)..].trim_ascii_start();
    ["//", "/*", "* ", "# ", "-- "]
        .iter()
        .any(|mark| line.starts_with(mark.as_bytes()))
        || [" // ", " # "]
            .iter()
            .any(|mark| memchr::memmem::find(line, mark.as_bytes()).is_some())
}

fn ends_in_block_comment(code: &[u8]) -> bool {
    const LONGEST: usize = 4096;
    let near = &code[code.len().saturating_sub(LONGEST)..];
    // A search from the front is many times faster than one from the back.
    let all = |mark: &'static str| memchr::memmem::find_iter(near, mark);
    // Beside other text, as in `rm dist/*`, those signs are a pattern for files.
    let opens = |&at: &usize| {
        near[..at]
            .last()
            .is_none_or(|&last| last.is_ascii_whitespace() || last == b'{')
            && near
                .get(at + 2)
                .is_some_and(|&next| next.is_ascii_whitespace() || next == b'*')
    };
    all("<!--").last() > all("-->").last() || all("/*").filter(opens).last() > all("*/").last()
}

/// Adds the files of `old` that `new` lacks, or has with other content.
fn differing(
    old: &Stored,
    new: &Stored,
    folder: &str,
    files: &mut Vec<String>,
) -> Result<(), ReadError> {
    let theirs = new.folder(folder)?;
    for entry in old.folder(folder)?.entries() {
        if theirs
            .get(entry.name)
            .is_some_and(|other| other.hash == entry.hash)
        {
            continue;
        }
        match entry.mode {
            Mode::Folder => differing(old, new, &paths::join(folder, entry.name), files)?,
            Mode::File => files.push(paths::join(folder, entry.name)),
            Mode::Link | Mode::Submodule => {}
        }
    }
    Ok(())
}
