//! A git repository. Each question goes to libgit2 first, and to the git program where that fails:
//! a split or sparse index, SHA-256, reftable, a partial clone, or a `safe.directory` that only git
//! understands.

mod ancestry;
mod command;
mod library;
mod log;
mod program;
mod refs;
mod uncommitted;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use ancestry::Ancestry;
pub use command::run_git;
use library::Library;
pub use log::{FileChange, Log, LoggedCommit};
use program::Program;
pub use refs::{Branch, Checkout, CheckoutState, HeadMove};

use super::folder::{Folder, FolderCache, FolderEntry};
use super::or_warn;
use crate::diagnostic::Error;
use crate::source::ReadError;
use crate::source::text::list;

/// Past this size git lists the staged changes sooner than libgit2 can load the index.
const LARGE_INDEX_BYTES: u64 = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    File,
    Link,
    Folder,
    Submodule,
}

impl Mode {
    fn from_octal(digits: &[u8]) -> Option<Self> {
        match digits {
            b"40000" | b"040000" => Some(Self::Folder),
            b"120000" => Some(Self::Link),
            b"160000" => Some(Self::Submodule),
            [b'1', b'0', ..] => Some(Self::File),
            _ => None,
        }
    }

    fn from_bits(bits: u32) -> Self {
        match bits & 0o170_000 {
            0o040_000 => Self::Folder,
            0o120_000 => Self::Link,
            0o160_000 => Self::Submodule,
            _ => Self::File,
        }
    }
}

#[derive(Clone, Debug)]
pub struct StagedFile {
    pub mode: Mode,
    pub hash: Vec<u8>,
}

enum Staged {
    Written(StagedFile),
    Removed,
    Unmerged,
}

struct Location {
    git_dir: PathBuf,
    common_dir: PathBuf,
    work_tree: Option<PathBuf>,
}

impl Location {
    /// Whether it is bare, or its work tree is the nearest folder with a `.git`. Otherwise libgit2 may
    /// disagree with git: for a worktree that was copied or moved, it gives the old folder.
    fn is_plain(&self, folder: &Path) -> bool {
        let nearest = folder.ancestors().find(|above| above.join(".git").exists());
        self.work_tree
            .as_ref()
            .is_none_or(|top| dunce::canonicalize(top).is_ok_and(|top| Some(&*top) == nearest))
    }
}

#[derive(Default)]
pub struct Settings {
    pub excludes_file: Option<PathBuf>,
    pub ignores_case: bool,
    pub is_sparse: bool,
}

pub struct Repository {
    /// Canonical. Nothing in a bare repository.
    pub work_tree: Option<PathBuf>,
    /// This work tree's own.
    pub git_dir: PathBuf,
    pub common_dir: PathBuf,
    index_file: PathBuf,
    library: Option<Library>,
    program: Program,
    /// Most of them are the same in the index, in `HEAD` and in the base.
    trees: FolderCache,
}

impl Repository {
    /// The repository that a folder is in, by git's own rules and environment.
    pub fn discover(folder: &Path) -> Result<Option<Self>, Error> {
        let (library, location) = match Library::open(folder) {
            Ok((library, location)) if location.is_plain(folder) => (Some(library), location),
            Ok((library, location)) => {
                (Some(library), Program::locate(folder)?.unwrap_or(location))
            }
            Err(_) if !may_be_in_repository(folder) => return Ok(None),
            Err(_) => match Program::locate(folder)? {
                Some(location) => (None, location),
                None => return Ok(None),
            },
        };
        let work_tree = location
            .work_tree
            .map(|folder| dunce::canonicalize(&folder).unwrap_or(folder));
        let top = work_tree.as_deref().unwrap_or(&location.git_dir);
        // During `commit -a` this names a temporary index. It is relative to the top, wherever a
        // hook has moved to.
        let index_file = match std::env::var_os("GIT_INDEX_FILE") {
            Some(file) => top.join(file),
            None => location.git_dir.join("index"),
        };
        let program = Program::new(&location.git_dir, work_tree.as_deref(), &index_file);
        Ok(Some(Self {
            work_tree,
            git_dir: location.git_dir,
            common_dir: location.common_dir,
            index_file,
            library,
            program,
            trees: FolderCache::default(),
        }))
    }

    /// What a partial clone lacks then cannot be read.
    pub fn never_fetch(&mut self) {
        self.program.may_fetch = false;
    }

    /// The commit that a revision names, if any.
    pub fn resolve(&self, revision: &str) -> Result<Option<String>, Error> {
        self.ask(
            |library| library.resolve(revision),
            |program| program.resolve(revision),
        )
    }

    pub fn merge_base(&self, left: &str, right: &str) -> Result<Option<String>, Error> {
        self.ask(
            |library| library.merge_base(left, right),
            |program| program.merge_base(left, right),
        )
    }

    /// Of the newest commits that lead to `tip`.
    pub fn ancestry(&self, tip: &str, base: Option<&str>, most: usize) -> Result<Ancestry, Error> {
        let most = format!("--max-count={most}");
        let list = ["rev-list", "--timestamp", "--parents", &most, tip, "--"];
        let listing = command::answer(self.program.offline_command().args(list))?;
        Ok(Ancestry::parse(&listing, base))
    }

    /// The last commit before a time on the first-parent line of `tip`.
    pub fn last_commit_before(&self, tip: &str, seconds: i64) -> Result<Option<String>, Error> {
        let before = format!("--min-age={}", seconds.max(1) - 1);
        let list = [
            "rev-list",
            "--max-count=1",
            "--first-parent",
            &before,
            tip,
            "--",
        ];
        let commit = command::answer(self.program.offline_command().args(list))?;
        Ok(Some(commit).filter(|commit| !commit.is_empty()))
    }

    pub fn log(&self, ancestry: &Ancestry) -> Result<Log, Error> {
        Log::start(self.program.offline_command(), ancestry)
    }

    /// The commits that `tip` has and `base` lacks, and that change one of the files. Oldest first.
    pub fn commits_changing(
        &self,
        files: &[String],
        base: &str,
        tip: &str,
    ) -> Result<Vec<String>, Error> {
        let range = format!("{base}..{tip}");
        let mut list = vec!["rev-list", "--topo-order", "--reverse", &range, "--"];
        list.extend(files.iter().map(String::as_str));
        let mut git = self.program.offline_command();
        for style in ["GLOB", "NOGLOB", "ICASE"] {
            git.env_remove(format!("GIT_{style}_PATHSPECS"));
        }
        let commits = command::answer(git.arg("--literal-pathspecs").args(list))?;
        Ok(commits.lines().map(str::to_owned).collect())
    }

    /// Nothing unless the commit has the file, and this clone has its blob.
    pub fn file_at_hand(&self, commit: &str, path: &str) -> Option<Vec<u8>> {
        let name = format!("{commit}:{path}");
        match &self.library {
            Some(library) => library.blob_named(&name).ok()?,
            None => self.blob_at_hand(&name),
        }
    }

    /// The paths that differ from a commit: in another, or else in `HEAD` or the work tree.
    pub fn changed_paths(&self, base: &str, commit: Option<&str>) -> Result<Vec<String>, Error> {
        self.program.changed_paths(base, commit)
    }

    /// The commits that are being merged into `HEAD`, if any.
    pub fn merge_heads(&self) -> Vec<String> {
        let file = self.git_dir.join("MERGE_HEAD");
        let mut heads: Vec<String> = match file.is_file().then(|| std::fs::read_to_string(file)) {
            Some(Ok(text)) => text.lines().map(str::to_owned).collect(),
            // Git runs `pre-merge-commit` before it writes that file, with a variable for each.
            _ => std::env::vars_os()
                .filter_map(|(name, _)| Some(name.to_str()?.strip_prefix("GITHEAD_")?.to_owned()))
                .collect(),
        };
        heads.retain(|head| {
            self.resolve(head)
                .is_ok_and(|commit| commit.as_ref() == Some(head))
        });
        heads
    }

    /// The files that a walk would list, but that a sparse checkout leaves out of the work tree.
    pub fn files_not_checked_out(&self) -> Result<Vec<String>, Error> {
        if self.settings().is_sparse {
            self.program.files_not_checked_out()
        } else {
            Ok(Vec::new())
        }
    }

    pub fn is_shallow(&self) -> bool {
        self.common_dir.join("shallow").exists()
    }

    /// Whether it is a partial clone, which lacks objects by design.
    pub fn is_partial(&self) -> bool {
        let packs = std::fs::read_dir(self.common_dir.join("objects/pack"));
        let mut files = packs.into_iter().flatten().flatten();
        files.any(|file| file.path().extension().is_some_and(|end| end == "promisor"))
    }

    /// False for a partial clone whose filter leaves out some blobs of up to this many bytes.
    pub fn has_blobs_up_to(&self, size: usize) -> bool {
        let keeps_them = |setting: &str| {
            let limit = setting
                .split_once(" blob:limit=")
                .and_then(|(_, limit)| limit.parse::<usize>().ok());
            limit.is_some_and(|limit| limit >= size)
        };
        let ask = [
            "config",
            "--get-regexp",
            r"^remote\..*\.partialclonefilter$",
        ];
        !self.is_partial()
            || command::output(self.program.offline_command().args(ask))
                .is_ok_and(|filters| filters.unwrap_or_default().lines().all(keeps_them))
    }

    /// Nothing if it is too large, or if a partial clone would have to fetch it.
    pub fn blob_at_hand(&self, id: &str) -> Option<Vec<u8>> {
        match &self.library {
            Some(library) => library.object(id).ok()?,
            None if self.is_partial() => self.program.blob_at_hand(id),
            None => self.object(id).ok(),
        }
    }

    pub fn settings(&self) -> Settings {
        let settings = self.ask(Library::settings, Program::settings);
        or_warn("git's settings", settings).unwrap_or_default()
    }

    /// The index's files that a walk would list.
    pub fn tracked_files(&self) -> Result<Vec<String>, Error> {
        self.ask_of_index(
            |library| library.tracked_files(&self.index_file),
            Program::tracked_files,
        )
    }

    pub fn staged_changes(
        &self,
        tree: Option<&str>,
    ) -> Result<Vec<(String, Option<StagedFile>)>, Error> {
        if std::env::var_os("GIT_INDEX_FILE").is_some() && !self.index_file.exists() {
            return Err(Error::new(format!(
                "GIT_INDEX_FILE names `{}`, which does not exist",
                self.index_file.display()
            )));
        }
        let changes = self.ask_of_index(
            |library| library.staged(&self.index_file, tree),
            |program| program.staged(tree),
        )?;
        let mut entries = Vec::with_capacity(changes.len());
        let mut unmerged = Vec::new();
        for (path, change) in changes {
            match change {
                Staged::Written(entry) => entries.push((path, Some(entry))),
                Staged::Removed => entries.push((path, None)),
                Staged::Unmerged => unmerged.push(format!("`{path}`")),
            }
        }
        if !unmerged.is_empty() {
            let message = format!("the index has unmerged paths: {}", list(unmerged, "and"));
            let help = "resolve the conflicts, `git add` the files, and check again";
            return Err(Error::new(message).help(help));
        }
        Ok(entries)
    }

    pub fn object(&self, id: &str) -> Result<Vec<u8>, ReadError> {
        self.read(id, Library::object)
    }

    fn read(
        &self,
        id: &str,
        with_library: impl FnOnce(&Library, &str) -> Result<Option<Vec<u8>>, git2::Error>,
    ) -> Result<Vec<u8>, ReadError> {
        match self.ask(
            |library| with_library(library, id),
            |program| program.object(id),
        ) {
            Ok(Some(object)) => Ok(object),
            Ok(None) => Err(ReadError::TooLarge),
            Err(error) => Err(ReadError::Unreadable(error.message.to_string())),
        }
    }

    pub fn tree_of(&self, commit: &str) -> Result<String, Error> {
        let object = self
            .object(commit)
            .map_err(|why| Error::new(format!("cannot read commit {commit}: {why}")))?;
        if let Some(rest) = object.strip_prefix(b"tree ")
            && let Some(id) = rest.get(..commit.len())
        {
            return Ok(String::from_utf8_lossy(id).into_owned());
        }
        Err(Error::new(format!("commit {commit} is damaged")))
    }

    pub fn tree(&self, id: &str) -> Result<Arc<Folder>, ReadError> {
        self.trees.get_or_list(id, || {
            parse_tree(&self.read(id, Library::tree)?, id.len() / 2)
                .ok_or_else(|| ReadError::Unreadable(format!("git tree {id} is damaged")))
        })
    }

    fn ask<T>(
        &self,
        library: impl FnOnce(&Library) -> Result<T, git2::Error>,
        program: impl FnOnce(&Program) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if let Some(opened) = &self.library
            && let Ok(answer) = library(opened)
        {
            return Ok(answer);
        }
        program(&self.program)
    }

    fn ask_of_index<T>(
        &self,
        library: impl FnOnce(&Library) -> Result<T, git2::Error>,
        program: impl Fn(&Program) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let is_large = self
            .index_file
            .metadata()
            .is_ok_and(|index| index.len() > LARGE_INDEX_BYTES);
        if is_large && let Ok(answer) = program(&self.program) {
            return Ok(answer);
        }
        self.ask(library, program)
    }
}

/// Spares a folder that is plainly in no repository the cost of asking git.
fn may_be_in_repository(folder: &Path) -> bool {
    std::env::var_os("GIT_DIR").is_some() || folder.ancestors().any(looks_like_repository)
}

fn looks_like_repository(folder: &Path) -> bool {
    folder.join(".git").exists() || folder.join("HEAD").is_file()
}

/// A tree object is `MODE NAME\0HASH`, over and over.
fn parse_tree(mut rest: &[u8], hash_bytes: usize) -> Option<Arc<Folder>> {
    // Each entry takes its hash, its name and about eight bytes more.
    let mut folder = Folder::with_room(rest.len() / (hash_bytes + 12), hash_bytes);
    while !rest.is_empty() {
        let head = &rest[..memchr::memchr(0, rest)?];
        let space = head.iter().position(|&byte| byte == b' ')?;
        let (hash, tail) = rest[head.len() + 1..].split_at_checked(hash_bytes)?;
        let (mode, name) = (Mode::from_octal(&head[..space])?, &head[space + 1..]);
        let name = &str::from_utf8(name).map_or_else(|_| String::from_utf8_lossy(name), Into::into);
        folder.push(FolderEntry { name, mode, hash });
        rest = tail;
    }
    Some(folder.sorted())
}

/// By SHA-1 or by SHA-256.
pub fn is_empty_blob(id: &str) -> bool {
    id == "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
        || id == "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813"
}

pub fn hex(bytes: &[u8]) -> String {
    let halves = bytes.iter().flat_map(|byte| [byte >> 4, byte & 0xf]);
    halves
        .filter_map(|half| char::from_digit(half.into(), 16))
        .collect()
}
