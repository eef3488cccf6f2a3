//! What to tell an agent at the end of its turn: each new error, and each new warning once.

use std::collections::BTreeSet;
use std::path::Path;

use super::memory::Memory;
use super::store;
use super::{CheckOptions, Project, Selection, Workspace};
use crate::diagnostic::{Error, Finding, Level};

/// Each of a warning's identities.
type Key = [String; 4];

pub struct Turn {
    pub findings: Vec<Finding>,
    /// The warnings that were told and still stand. One that goes and comes back is told again.
    told: BTreeSet<Key>,
    memory: Memory,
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

        let file = match &project.repository {
            Some(repository) => repository.git_dir.join("taskdrift-told.json"),
            None => store::temporary_file_for(&project.root, "told"),
        };
        let memory = Memory::open(file);
        let earlier: BTreeSet<Key> = memory.recall();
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
        self.memory.keep(&told);
    }
}

fn keys(finding: &Finding) -> impl Iterator<Item = Key> {
    finding
        .identities()
        .map(|identity| identity.map(str::to_owned))
}
