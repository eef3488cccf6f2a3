//! Reading a repository with the git program.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Mutex;

use super::command::{NO_FETCH, answer, cannot_run, git_in, output, run_git};
use super::{Location, Mode, Settings, Staged, StagedFile, uncommitted};
use crate::diagnostic::Error;
use crate::snapshot::may_be_listed;
use crate::source::{SIZE_LIMIT, lock};

pub struct Program {
    git_dir: PathBuf,
    work_tree: Option<PathBuf>,
    index_file: PathBuf,
    batch: Mutex<Option<Batch>>,
    pub may_fetch: bool,
}

impl Program {
    pub fn new(git_dir: &Path, work_tree: Option<&Path>, index_file: &Path) -> Self {
        Self {
            git_dir: git_dir.to_owned(),
            work_tree: work_tree.map(Path::to_owned),
            index_file: index_file.to_owned(),
            batch: Mutex::new(None),
            may_fetch: true,
        }
    }

    pub fn locate(folder: &Path) -> Result<Option<Location>, Error> {
        let asked = [
            "rev-parse",
            "--absolute-git-dir",
            "--git-common-dir",
            "--is-inside-work-tree",
            "--show-cdup",
        ];
        let answer = match run_git(folder, &asked) {
            Err(error) if error.message.to_string().contains("not a git repository") => {
                return Ok(None);
            }
            answer => answer?.unwrap_or_default(),
        };
        let mut lines = answer.lines();
        let git_dir = folder.join(lines.next().unwrap_or_default());
        let common_dir = folder.join(lines.next().unwrap_or_default());
        let work_tree = match lines.next() {
            Some("true") => Some(folder.join(lines.next().unwrap_or_default())),
            _ => None,
        };
        Ok(Some(Location {
            git_dir,
            common_dir,
            work_tree,
        }))
    }

    pub fn resolve(&self, revision: &str) -> Result<Option<String>, Error> {
        self.run(&[
            "rev-parse",
            "--quiet",
            "--verify",
            "--end-of-options",
            &format!("{revision}^{{commit}}"),
        ])
    }

    pub fn merge_base(&self, left: &str, right: &str) -> Result<Option<String>, Error> {
        self.run(&["merge-base", left, right])
    }

    pub fn blob_at_hand(&self, name: &str) -> Option<Vec<u8>> {
        let mut batch = Batch::start(self.offline_command()).ok()?;
        batch.read(name).ok()?
    }

    pub fn changed_paths(&self, base: &str, commit: Option<&str>) -> Result<Vec<String>, Error> {
        let names = self.answer(&[
            "diff-tree",
            "-r",
            "--name-only",
            "--ignore-submodules=none",
            "-z",
            base,
            commit.unwrap_or("HEAD"),
            "--",
        ])?;
        let mut paths: Vec<String> = names.split_terminator('\0').map(str::to_owned).collect();
        if let (None, Some(top)) = (commit, &self.work_tree) {
            paths.extend(uncommitted::paths(top, &|| self.command())?);
        }
        Ok(paths)
    }

    pub fn settings(&self) -> Result<Settings, Error> {
        let excludes_file = self.run(&["config", "--path", "core.excludesFile"])?;
        Ok(Settings {
            excludes_file: excludes_file.map(PathBuf::from),
            ignores_case: self.is_on("core.ignoreCase")?,
            is_sparse: self.is_on("core.sparseCheckout")?,
        })
    }

    fn is_on(&self, key: &str) -> Result<bool, Error> {
        let value = self.run(&["config", "--bool", key])?;
        Ok(value.as_deref() == Some("true"))
    }

    pub fn tracked_files(&self) -> Result<Vec<String>, Error> {
        let files = self.answer(&["ls-files", "-z"])?;
        Ok(files
            .split('\0')
            .filter(|path| may_be_listed(path.as_bytes()))
            .map(str::to_owned)
            .collect())
    }

    pub fn files_not_checked_out(&self) -> Result<Vec<String>, Error> {
        let files = self.answer(&["ls-files", "-t", "-z"])?;
        let skipped = files.split('\0').filter_map(|line| line.strip_prefix("S "));
        Ok(skipped
            .filter(|path| may_be_listed(path.as_bytes()))
            .map(str::to_owned)
            .collect())
    }

    pub fn staged(&self, tree: Option<&str>) -> Result<Vec<(String, Staged)>, Error> {
        let tree = match tree {
            Some(id) => id.to_owned(),
            // The empty tree, whose id depends on the repository's hash.
            None => self.answer(&["hash-object", "-t", "tree", "--stdin"])?,
        };
        let raw = self.answer(&[
            "diff-index",
            "--cached",
            "-z",
            "--no-renames",
            "--ignore-submodules=none",
            "--ita-invisible-in-index",
            &tree,
            "--",
        ])?;
        parse_raw_diff(&raw)
            .ok_or_else(|| Error::new("git diff-index printed something unexpected"))
    }

    /// Nothing if it is too large.
    pub fn object(&self, id: &str) -> Result<Option<Vec<u8>>, Error> {
        let mut slot = lock(&self.batch);
        // A process that fails is not put back, since it may be partway through an answer.
        let mut batch = match slot.take() {
            Some(batch) => batch,
            None => Batch::start(self.command()).map_err(|error| cannot_run(&error))?,
        };
        let object = batch
            .read(id)
            .map_err(|_| Error::new(format!("git cannot find object {id}")))?;
        *slot = Some(batch);
        Ok(object)
    }

    pub fn answer(&self, arguments: &[&str]) -> Result<String, Error> {
        answer(self.command().args(arguments))
    }

    fn run(&self, arguments: &[&str]) -> Result<Option<String>, Error> {
        output(self.command().args(arguments))
    }

    /// One that fails where a partial clone would fetch.
    pub fn offline_command(&self) -> Command {
        let mut command = self.command();
        command.envs(NO_FETCH);
        command
    }

    fn command(&self) -> Command {
        let mut command = git_in(self.work_tree.as_ref().unwrap_or(&self.git_dir));
        if !self.may_fetch {
            command.envs(NO_FETCH);
        }
        command
            .env("GIT_DIR", &self.git_dir)
            .env("GIT_INDEX_FILE", &self.index_file);
        if let Some(work_tree) = &self.work_tree {
            command.env("GIT_WORK_TREE", work_tree);
        }
        command
    }
}

/// Each change is `:OLD_MODE MODE OLD_ID ID STATUS\0PATH\0`.
fn parse_raw_diff(raw: &str) -> Option<Vec<(String, Staged)>> {
    let mut changes = Vec::new();
    let mut fields = raw.split_terminator('\0');
    while let Some(header) = fields.next() {
        let path = fields.next()?;
        let words: Vec<&str> = header.split(' ').collect();
        let [_, mode, _, id, status] = words[..] else {
            return None;
        };
        let change = match status {
            "U" => Staged::Unmerged,
            "D" => Staged::Removed,
            _ => Staged::Written(StagedFile {
                mode: Mode::from_octal(mode.as_bytes())?,
                hash: (0..id.len())
                    .step_by(2)
                    .map(|at| u8::from_str_radix(id.get(at..at + 2)?, 16).ok())
                    .collect::<Option<_>>()?,
            }),
        };
        changes.push((path.to_owned(), change));
    }
    Some(changes)
}

/// One `git cat-file --batch` for all the objects of a run.
struct Batch {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Batch {
    fn start(mut git: Command) -> io::Result<Self> {
        let git = git
            .args(["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = git.spawn()?;
        let answers = BufReader::new(child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Self { child, answers })
    }

    fn read(&mut self, id: &str) -> io::Result<Option<Vec<u8>>> {
        let questions = self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        questions.write_all(format!("{id}\n").as_bytes())?;
        // The answer is `ID TYPE SIZE`, the object and a newline, or else `ID missing`.
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        let size = header.split_whitespace().nth(2).unwrap_or_default();
        let Ok(size) = size.parse::<u64>() else {
            return Err(io::ErrorKind::NotFound.into());
        };
        if size > SIZE_LIMIT && header.contains(" blob ") {
            io::copy(&mut self.answers.by_ref().take(size + 1), &mut io::sink())?;
            return Ok(None);
        }
        let mut object = vec![0; size as usize + 1];
        self.answers.read_exact(&mut object)?;
        object.pop();
        Ok(Some(object))
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        // Waiting closes its input first, which is what ends it.
        let _ = self.child.wait();
    }
}
