//! What each of some commits changed, read as git prints it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::thread::{self, JoinHandle};

use rustc_hash::FxHashSet;

use super::Ancestry;
use super::command::{cannot_run, failure};
use crate::diagnostic::Error;

/// In bytes. What is left of a longer subject or path is passed over.
const LONGEST_FIELD: u64 = 4096;

pub struct LoggedCommit {
    pub subject: String,
    pub author: String,
    pub author_time: String,
    /// Nothing for a merge.
    pub files: Vec<(String, FileChange)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileChange {
    Added,
    /// Added with the content of a file that the same commit deletes.
    Moved,
    Edited,
    Deleted,
}

pub struct Log {
    child: Child,
    output: BufReader<ChildStdout>,
    complaints: Option<JoinHandle<Vec<u8>>>,
    /// Whether the last field that was read starts another commit.
    has_next: bool,
}

impl Log {
    pub(super) fn start(mut git: Command, ancestry: &Ancestry) -> Result<Self, Error> {
        git.args(["diff-tree", "--stdin", "--always", "--root", "-r", "-z"])
            .args(["--raw", "--no-abbrev", "--ignore-submodules=none"])
            .args(["--encoding=UTF-8", "--format=%H%x00%s%x00%aN%x00%aI"])
            .env("GIT_FLUSH", "0");
        let commits = ancestry.commits.iter();
        let ids = commits.flat_map(|commit| [&commit.id, "\n"]).collect();
        let mut log = Self::spawn(git, ids).map_err(|error| cannot_run(&error))?;
        log.has_next = log.field().is_some();
        Ok(log)
    }

    /// Each pipe has its own thread, so that git never waits on one that is full.
    fn spawn(mut git: Command, input: String) -> io::Result<Self> {
        let mut child = git
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let (Some(mut stdin), Some(stdout), Some(mut stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        thread::Builder::new().spawn(move || stdin.write_all(input.as_bytes()))?;
        let complaints = thread::Builder::new().spawn(move || {
            let mut bytes = Vec::new();
            let _ = stderr.read_to_end(&mut bytes);
            bytes
        })?;
        Ok(Self {
            child,
            output: BufReader::new(stdout),
            complaints: Some(complaints),
            has_next: false,
        })
    }

    /// Why it ended before the last commit.
    pub fn failure(mut self) -> Error {
        let complaints = self.complaints.take();
        drop(self);
        let complaints = complaints.and_then(|reader| reader.join().ok());
        failure(&complaints.unwrap_or_default())
    }

    fn field(&mut self) -> Option<String> {
        let mut bytes = Vec::new();
        self.output
            .by_ref()
            .take(LONGEST_FIELD)
            .read_until(0, &mut bytes)
            .ok()?;
        if bytes.pop()? != 0 {
            self.output.skip_until(0).ok()?;
        }
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Each is `:OLD_MODE MODE OLD_ID ID STATUS`, and then its path.
    fn files(&mut self) -> Option<Vec<(String, FileChange)>> {
        let mut files = Vec::new();
        let mut added = Vec::new();
        let mut deleted = FxHashSet::default();
        while let Some(field) = self.field() {
            let Some(header) = field.trim_start().strip_prefix(':') else {
                self.has_next = true;
                break;
            };
            let [_, _, old, new, status] = header.split(' ').collect::<Vec<_>>()[..] else {
                return None;
            };
            let change = match status {
                "D" => {
                    deleted.insert(old.to_owned());
                    FileChange::Deleted
                }
                "A" => {
                    added.push((files.len(), new.to_owned()));
                    FileChange::Added
                }
                _ => FileChange::Edited,
            };
            files.push((self.field()?, change));
        }
        for (index, _) in added.iter().filter(|(_, blob)| deleted.contains(blob)) {
            files[*index].1 = FileChange::Moved;
        }
        Some(files)
    }
}

impl Iterator for Log {
    type Item = LoggedCommit;

    fn next(&mut self) -> Option<LoggedCommit> {
        std::mem::take(&mut self.has_next).then_some(())?;
        Some(LoggedCommit {
            subject: self.field()?,
            author: self.field()?,
            author_time: self.field()?,
            files: self.files()?,
        })
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
