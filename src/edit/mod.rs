//! Pure functions from a spec's old text to its new text.

pub mod boxes;
mod document;
pub mod merge;
mod new_tasks;
pub mod plan;
mod renumber;
pub mod sync;
pub mod update;

use crate::diagnostic::{Finding, Level};
use crate::model::{TaskFile, TaskList};
use crate::rules;
use crate::source::Source;
use crate::source::paths::CurrentFolder;
use crate::spec::{Spec, SpecFiles};

/// What every edit needs from outside.
pub struct Surroundings<'a> {
    pub now: jiff::Timestamp,
    pub force: bool,
    /// For the commands that messages suggest.
    pub current_folder: &'a CurrentFolder,
    /// The name of a spec that lies at the project's root.
    pub root_name: &'a str,
}

pub struct Edit {
    pub files: SpecFiles,
    /// What changed, a line for each task.
    pub changes: Vec<String>,
    /// What was left as it is, and may need the user.
    pub remarks: Vec<String>,
}

impl Edit {
    /// Each file that differs from `old`: what it was, if it existed, and what it is to be.
    /// The markdown comes first: after a crash between two writes, it is the truth that `sync` goes by.
    pub fn changed_files<'f>(
        &'f self,
        old: &'f SpecFiles,
    ) -> Vec<(Option<&'f Source>, &'f Source)> {
        let pairs = [
            (&old.markdown, &self.files.markdown),
            (&old.json, &self.files.json),
        ]
        .into_iter();
        let pairs = pairs.filter_map(|(old, new)| Some((old.as_deref(), new.as_deref()?)));
        pairs
            .filter(|(old, new)| old.is_none_or(|old| old.text != new.text))
            .collect()
    }

    fn unchanged(files: &SpecFiles) -> Self {
        Self {
            files: files.clone(),
            changes: Vec::new(),
            remarks: Vec::new(),
        }
    }
}

#[derive(Debug)]
pub struct Refusal {
    pub reason: String,
    pub help: String,
    pub findings: Vec<Finding>,
}

impl Refusal {
    pub fn new(reason: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            reason: reason.into(),
            help: help.into(),
            findings: Vec::new(),
        }
    }

    fn generated() -> Self {
        Self::new(
            "tasks.md is generated from tasks.json",
            "change tasks.json and run its generator again",
        )
    }

    fn drifted(spec: &Spec, reason: &str, surroundings: &Surroundings) -> Self {
        Self::new(
            reason,
            format!(
                "run `taskdrift sync {}` first",
                surroundings.current_folder.argument(&spec.files.folder)
            ),
        )
    }
}

/// Refuses a spec of which any part could be misread, whatever the configuration says of the rule.
fn refuse_errors(mut findings: Vec<Finding>) -> Result<(), Refusal> {
    findings.retain(|finding| finding.level == Level::Error);
    if findings.is_empty() {
        return Ok(());
    }
    Err(Refusal {
        findings,
        ..Refusal::new(
            "its files have errors that only you can mend",
            "correct them and run this again",
        )
    })
}

/// The markdown's tasks and the JSON's, if there is JSON, of a spec that may be written.
fn writable<'s, 'a>(
    spec: &'s Spec<'a>,
) -> Result<(&'s TaskList<'a>, Option<&'s TaskFile<'a>>), Refusal> {
    refuse_errors(rules::reading_errors(spec))?;
    if spec.is_foreign {
        return Err(Refusal::new(
            "tasks.json is in another tool's format",
            "move it away to have one of ours written",
        ));
    }
    let list = spec
        .list
        .as_ref()
        .ok_or_else(|| Refusal::new("it has no tasks.md", "restore it from git"))?;
    Ok((list, spec.file.as_ref()))
}

/// Both sides of a pair that an earlier step has already accepted or written.
fn both<'s, 'a>(spec: &'s Spec<'a>) -> Result<(&'s TaskList<'a>, &'s TaskFile<'a>), Refusal> {
    let (list, file) = writable(spec)?;
    Ok((
        list,
        file.ok_or_else(|| {
            Refusal::new(
                "it has no tasks.json",
                "run `taskdrift sync` on its folder first",
            )
        })?,
    ))
}
