//! Reading a repository with libgit2.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::{Mutex, MutexGuard};

use git2::{
    Delta, DiffDelta, DiffOptions, Error, ErrorCode, Index, IndexEntryExtendedFlag, Odb, Oid,
    RepositoryOpenFlags,
};

use super::{Location, Mode, Settings, Staged, StagedFile};
use crate::snapshot::may_be_listed;
use crate::source::{SIZE_LIMIT, lock};

pub struct Library {
    repository: Mutex<git2::Repository>,
    objects_folder: String,
    /// Libgit2 reads one object at a time, so each thread takes a reader of its own from here.
    idle_readers: Mutex<Vec<Odb<'static>>>,
}

impl Library {
    pub fn open(folder: &Path) -> Result<(Self, Location), Error> {
        // Hashing each object again takes longer than reading it, and git does not do so either.
        git2::opts::strict_hash_verification(false);
        // With `GIT_DIR` set, libgit2 only heeds it when it is given no folder.
        let repository = match std::env::var_os("GIT_DIR") {
            Some(_) => git2::Repository::open_from_env()?,
            None => git2::Repository::open_ext(
                folder,
                RepositoryOpenFlags::FROM_ENV,
                [] as [&OsStr; 0],
            )?,
        };
        let location = Location {
            git_dir: repository.path().to_owned(),
            common_dir: repository.commondir().to_owned(),
            work_tree: repository.workdir().map(Path::to_owned),
        };
        let library = Self {
            repository: Mutex::new(repository),
            objects_folder: location
                .common_dir
                .join("objects")
                .to_string_lossy()
                .into_owned(),
            idle_readers: Mutex::default(),
        };
        Ok((library, location))
    }

    /// An unknown revision is an error here, so that git has the last word on it.
    pub fn resolve(&self, revision: &str) -> Result<Option<String>, Error> {
        let repository = self.repository();
        if revision == "HEAD"
            && repository
                .head()
                .is_err_and(|error| error.code() == ErrorCode::UnbornBranch)
        {
            return Ok(None);
        }
        let commit = repository.revparse_single(revision)?.peel_to_commit()?;
        Ok(Some(commit.id().to_string()))
    }

    pub fn merge_base(&self, left: &str, right: &str) -> Result<Option<String>, Error> {
        let base = self
            .repository()
            .merge_base(left.parse()?, right.parse()?)?;
        Ok(Some(base.to_string()))
    }

    pub fn settings(&self) -> Result<Settings, Error> {
        let config = self.repository().config()?.snapshot()?;
        Ok(Settings {
            excludes_file: config.get_path("core.excludesFile").ok(),
            ignores_case: config.get_bool("core.ignoreCase").unwrap_or(false),
            is_sparse: config.get_bool("core.sparseCheckout").unwrap_or(false),
        })
    }

    pub fn tracked_files(&self, index_file: &Path) -> Result<Vec<String>, Error> {
        let index = Index::open(index_file)?;
        let files = index
            .iter()
            .map(|entry| String::from_utf8_lossy(&entry.path).into_owned());
        Ok(files
            .filter(|path| may_be_listed(path.as_bytes()))
            .collect())
    }

    pub fn staged(
        &self,
        index_file: &Path,
        tree: Option<&str>,
    ) -> Result<Vec<(String, Staged)>, Error> {
        let repository = self.repository();
        let index = Index::open(index_file)?;
        let tree = match tree {
            Some(id) => Some(repository.find_tree(id.parse()?)?),
            None => None,
        };
        let mut options = DiffOptions::new();
        options.include_typechange(true);
        let diff =
            repository.diff_tree_to_index(tree.as_ref(), Some(&index), Some(&mut options))?;
        let mut changes = Vec::new();
        for delta in diff.deltas() {
            let path = String::from_utf8_lossy(delta.new_file().path_bytes().unwrap_or_default());
            changes.push((path.into_owned(), staged_change(&delta, &index)));
        }
        Ok(changes)
    }

    /// Nothing if it is too large.
    pub fn object(&self, id: &str) -> Result<Option<Vec<u8>>, Error> {
        let id: Oid = id.parse()?;
        self.with_reader(|objects| {
            let (size, kind) = objects.read_header(id)?;
            if kind == git2::ObjectType::Blob && size as u64 > SIZE_LIMIT {
                return Ok(None);
            }
            Ok(Some(objects.read(id)?.data().to_vec()))
        })
    }

    /// By a name such as `HEAD:README.md`.
    pub fn blob_named(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let id = self.repository().revparse_single(name)?.id();
        self.object(&id.to_string())
    }

    pub fn tree(&self, id: &str) -> Result<Option<Vec<u8>>, Error> {
        self.with_reader(|objects| Ok(Some(objects.read(id.parse()?)?.data().to_vec())))
    }

    fn with_reader<T>(&self, read: impl FnOnce(&Odb) -> Result<T, Error>) -> Result<T, Error> {
        let idle = || lock(&self.idle_readers);
        let known = idle().pop();
        let reader = match known {
            Some(reader) => reader,
            None => {
                let reader = Odb::new()?;
                reader.add_disk_alternate(&self.objects_folder)?;
                reader
            }
        };
        let answer = read(&reader);
        idle().push(reader);
        answer
    }

    fn repository(&self) -> MutexGuard<'_, git2::Repository> {
        lock(&self.repository)
    }
}

fn staged_change(delta: &DiffDelta, index: &Index) -> Staged {
    match delta.status() {
        Delta::Conflicted => return Staged::Unmerged,
        Delta::Deleted => return Staged::Removed,
        _ => {}
    }
    let path = delta.new_file().path();
    let Some(entry) = path.and_then(|path| index.get_path(path, 0)) else {
        return Staged::Removed;
    };
    // `git add -N` leaves an empty file in the index that is no part of the commit.
    if IndexEntryExtendedFlag::from_bits_truncate(entry.flags_extended).is_intent_to_add() {
        return Staged::Removed;
    }
    Staged::Written(StagedFile {
        mode: Mode::from_bits(entry.mode),
        hash: entry.id.as_bytes().to_vec(),
    })
}
