//! Reading a repository with the git program.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use super::{Entry, Location, Mode, Settings, Staged};
use crate::diagnostic::Error;
use crate::snapshot::may_be_listed;
use crate::source::text::fold_whitespace;
use crate::source::{SIZE_LIMIT, io_reason};

/// Git knows the first from 2.44 on.
const NO_FETCH: [(&str, &str); 2] = [("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "")];

pub struct Program {
    git_dir: PathBuf,
    work_tree: Option<PathBuf>,
    index_file: PathBuf,
    batch: Mutex<Option<Batch>>,
    pub may_fetch: bool,
}

/// Runs git in a folder and returns what it prints, or nothing for exit 1, which is git's "not
/// found".
pub fn run_git(folder: &Path, arguments: &[&str]) -> Result<Option<String>, Error> {
    output(Command::new("git").current_dir(folder).args(arguments))
}

/// Under a git hook, the environment would point git back at this checkout.
pub fn run_in_other_checkout(folder: &Path, arguments: &[&str]) -> Option<String> {
    let mut git = Command::new("git");
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        git.env_remove(name);
    }
    output(
        git.env("GIT_OPTIONAL_LOCKS", "0")
            .current_dir(folder)
            .args(arguments),
    )
    .ok()?
}

fn output(command: &mut Command) -> Result<Option<String>, Error> {
    let output = command
        .env("LC_ALL", "C")
        .stdin(Stdio::null())
        .output()
        .map_err(|error| cannot_run(&error))?;
    match output.status.code() {
        Some(0) => {
            let printed = String::from_utf8_lossy(&output.stdout);
            Ok(Some(printed.trim_end_matches('\n').to_owned()))
        }
        Some(1) => Ok(None),
        // `rev-parse --quiet` fails without a word on a reflog that is too short.
        Some(128) if output.stderr.is_empty() => Ok(None),
        _ => {
            let complaint = String::from_utf8_lossy(&output.stderr);
            let complaint = fold_whitespace(complaint.trim_start_matches("fatal: "));
            Err(Error::new(format!("git failed: {complaint}")))
        }
    }
}

fn cannot_run(error: &io::Error) -> Error {
    Error::new(format!("cannot run git: {}", io_reason(error)))
        .help("this needs the git program on the PATH")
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
        let diff = [
            "diff",
            "--name-only",
            "--no-renames",
            "--no-ext-diff",
            "-z",
            base,
        ];
        let mut names = self.answer(&[&diff[..], commit.as_slice(), &["--"]].concat())?;
        if commit.is_none() {
            names += &self.answer(&["ls-files", "--others", "--exclude-standard", "-z"])?;
        }
        Ok(names.split_terminator('\0').map(str::to_owned).collect())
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
            "--ita-invisible-in-index",
            &tree,
            "--",
        ])?;
        parse_raw_diff(&raw)
            .ok_or_else(|| Error::new("git diff-index printed something unexpected"))
    }

    /// Nothing if it is too large.
    pub fn object(&self, id: &str) -> Result<Option<Vec<u8>>, Error> {
        let mut slot = self.batch.lock().unwrap_or_else(PoisonError::into_inner);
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
        self.run(arguments)?
            .ok_or_else(|| Error::new(format!("git {} failed", arguments[0])))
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
        let mut command = Command::new("git");
        if !self.may_fetch {
            command.envs(NO_FETCH);
        }
        command.current_dir(self.work_tree.as_ref().unwrap_or(&self.git_dir));
        command
            .env("GIT_OPTIONAL_LOCKS", "0")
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
            _ => Staged::Written(Entry {
                mode: Mode::from_octal(mode.as_bytes())?,
                id: id.to_owned(),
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
