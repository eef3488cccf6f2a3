//! What to tell an agent at the end of its turn: each new error, and each new warning once.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::store::{self, Replacement};
use super::{CheckOptions, Project, Selection, Workspace};
use crate::diagnostic::{Error, Finding, Level};

/// Each of a warning's identities.
type Key = [String; 4];

pub struct Turn {
    pub findings: Vec<Finding>,
    /// The warnings that were told and still stand. One that goes and comes back is told again.
    told: BTreeSet<Key>,
    memory: PathBuf,
    stored: Option<Vec<u8>>,
}

impl Turn {
    pub fn check(project: &Project, config_file: Option<&Path>) -> Result<Self, Error> {
        let selection = Selection {
            needs_base: project.repository.is_some() || project.git_error.is_some(),
            ..Selection::default()
        };
        let options = CheckOptions {
            new_only: Some(true),
            ..CheckOptions::default()
        };
        let mut findings = Workspace::open(project, &selection, config_file)?
            .check(options)?
            .findings;

        let memory = match &project.repository {
            Some(repository) => repository.git_dir.join("taskdrift-told.json"),
            None => store::temporary_file_for(&project.root, "told"),
        };
        let stored = read(&memory);
        let earlier: BTreeSet<Key> =
            serde_json::from_slice(stored.as_deref().unwrap_or_default()).unwrap_or_default();
        let is_told = |finding: &mut Finding| {
            finding.level == Level::Warning && keys(finding).all(|key| earlier.contains(&key))
        };
        let mut told = BTreeSet::new();
        for warning in findings.extract_if(.., is_told) {
            told.extend(keys(&warning));
        }
        Ok(Self {
            findings,
            told,
            memory,
            stored,
        })
    }

    pub fn remember(&self, shown: &[&Finding]) {
        let mut told = self.told.clone();
        for warning in shown
            .iter()
            .filter(|finding| finding.level == Level::Warning)
        {
            told.extend(keys(warning));
        }
        let new = serde_json::to_vec(&told).unwrap_or_default();
        if self.stored.as_deref().unwrap_or(b"[]") != new {
            write(self.memory.clone(), self.stored.clone(), new);
        }
    }
}

/// Counts this reply, and says whether the session has had it too often in a row.
pub fn is_said_enough(session: &str, reply: &str) -> bool {
    const MOST_REPEATS: u32 = 3;
    let memory = store::temporary_file_for(Path::new(session), "replies");
    let stored = read(&memory);
    let (last, times): (String, u32) =
        serde_json::from_slice(stored.as_deref().unwrap_or_default()).unwrap_or_default();
    let times = if last == reply { times } else { 0 };
    if times < MOST_REPEATS {
        write(
            memory,
            stored,
            serde_json::json!([reply, times + 1]).to_string().into(),
        );
    }
    times >= MOST_REPEATS
}

fn keys(finding: &Finding) -> impl Iterator<Item = Key> {
    finding
        .identities()
        .map(|identity| identity.map(str::to_owned))
}

fn read(memory: &Path) -> Option<Vec<u8>> {
    // Opening a pipe would block.
    if memory.is_file() {
        fs::read(memory).ok()
    } else {
        None
    }
}

/// If this fails, something is only said once more.
fn write(path: PathBuf, old: Option<Vec<u8>>, new: Vec<u8>) {
    let _ = store::replace(&[Replacement {
        path,
        old,
        new,
        is_executable: false,
    }]);
}
