//! One `git log`, read as it is printed.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, ChildStdout, Command, Stdio};

use rustc_hash::FxHashSet;

/// In bytes. What is left of a longer subject or path is passed over.
const LONGEST_FIELD: u64 = 4096;

pub struct LoggedCommit {
    pub id: String,
    pub parents: Vec<String>,
    /// Seconds since the epoch.
    pub time: i64,
    pub subject: String,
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
    /// The field that ended the last commit's files.
    next_id: Option<String>,
}

impl Log {
    pub(super) fn start(mut git: Command, tip: &str, most: usize) -> Option<Self> {
        // Each flag overrides a setting that would change what is printed.
        git.args([
            "log",
            "-z",
            "--raw",
            "--root",
            "--no-abbrev",
            "--no-renames",
            "--no-color",
        ])
        .args([
            "--no-show-signature",
            "--encoding=UTF-8",
            "--format=%H%x00%P%x00%ct%x00%s",
        ])
        .args([&format!("--max-count={most}"), tip, "--"])
        .env("GIT_FLUSH", "0");
        let mut child = git
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .ok()?;
        let output = BufReader::new(child.stdout.take()?);
        let mut log = Self {
            child,
            output,
            next_id: None,
        };
        log.next_id = log.field();
        Some(log)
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
                self.next_id = Some(field);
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
        Some(LoggedCommit {
            id: self.next_id.take()?,
            parents: self
                .field()?
                .split_whitespace()
                .map(str::to_owned)
                .collect(),
            time: self.field()?.parse().unwrap_or(0),
            subject: self.field()?,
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
