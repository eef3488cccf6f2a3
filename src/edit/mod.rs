//! Pure functions from a spec to the new text of its files.

pub mod claim;
pub mod close;
pub mod fix;
pub mod from_json;
mod losses;
mod marks;
pub mod merge;
pub mod plan;
mod reconcile;
mod status_lines;
pub mod sync;
pub mod tracker;
pub mod update;

use crate::analysis::{Spec, SpecFiles};
use crate::diagnostic::{Command, Finding, Phrase, phrase};
use crate::formats::list::TaskList;
use crate::rules::{self, Check, Context};
use crate::source::text::{fold_whitespace, is_unprintable};
use crate::source::{Source, time};

/// What every edit needs from outside.
#[derive(Clone, Copy)]
pub struct EditOptions<'o> {
    pub now: jiff::Timestamp,
    pub force: bool,
    /// The name of a spec that lies at the project's root.
    pub root_name: &'o str,
    /// Reads the spec's folder as `HEAD` has it. Nothing if there is no commit.
    pub committed: &'o dyn Fn() -> Option<SpecFiles>,
}

impl EditOptions<'_> {
    fn timestamp(&self) -> String {
        time::format(self.now)
    }
}

pub struct Edit {
    pub before: SpecFiles,
    pub after: SpecFiles,
    /// What changed, a line for each task.
    pub changes: Vec<String>,
    /// What was left as it is, and may need the user.
    pub remarks: Vec<Phrase>,
}

pub struct ChangedFile<'e> {
    /// Nothing if the file is new.
    pub old: Option<&'e Source>,
    pub new: &'e Source,
}

impl Edit {
    /// An edit that changes nothing yet.
    pub fn new(spec: &Spec) -> Self {
        Self {
            before: spec.files.clone(),
            after: spec.files.clone(),
            changes: Vec::new(),
            remarks: Vec::new(),
        }
    }

    /// The markdown comes first: after a crash between two writes, it is what `sync` goes by.
    pub fn changed_files(&self) -> Vec<ChangedFile<'_>> {
        let mut changed = Vec::new();
        let [old, new] = [&self.before, &self.after].map(|files| {
            [
                files.markdown.as_ref(),
                files.json.as_ref(),
                files.tracked.as_ref().map(|tracked| &tracked.file),
            ]
        });
        for (old, new) in old.into_iter().zip(new) {
            if let Some(new) = new
                && old.as_ref().is_none_or(|old| old.text != new.text)
            {
                changed.push(ChangedFile {
                    old: old.map(|old| &**old),
                    new,
                });
            }
        }
        changed
    }
}

/// Why a spec is left as it is, and the way forward.
#[derive(Debug)]
pub struct Refusal {
    pub reason: String,
    pub help: Phrase,
    pub findings: Vec<Finding>,
}

impl Refusal {
    pub fn new(reason: impl Into<String>, help: impl Into<Phrase>) -> Self {
        Self {
            reason: reason.into(),
            help: help.into(),
            findings: Vec::new(),
        }
    }

    fn for_findings(reason: &str, findings: Vec<Finding>) -> Self {
        Self {
            findings,
            ..Self::new(reason, "correct them and run this again")
        }
    }

    /// One refusal for all the causes, since `--force` would override each of them.
    pub fn of_all(refusals: impl IntoIterator<Item = Self>) -> Result<(), Self> {
        let joined = refusals.into_iter().reduce(|all, next| {
            Self::new(
                format!("{}; and {}", all.reason, next.reason),
                phrase![all.help, ". Also, ", next.help],
            )
        });
        joined.map_or(Ok(()), Err)
    }

    fn generated() -> Self {
        Self::new(
            "tasks.md is generated from tasks.json",
            "change tasks.json and run its generator again",
        )
    }

    fn until_synced(spec: &Spec, reason: impl Into<String>) -> Self {
        let sync = Command::on("sync", spec.path());
        Self::new(reason, phrase!["run `", sync, "` first"])
    }
}

fn on_one_line(text: &str) -> String {
    fold_whitespace(&text.replace(is_unprintable, " "))
}

/// What a user typed, on one line, in a form that cannot open a comment, a strike or a blocker.
fn as_plain_text(text: &str) -> String {
    on_one_line(text)
        .replace('<', "&lt;")
        .replace("~~", "~\\~")
        .replace('⚠', "&#9888;")
}

/// Refuses a spec that breaks one of these rules, whatever the configuration says of it.
fn require(spec: &Spec, checks: &[&'static Check]) -> Result<(), Refusal> {
    let findings = rules::run(checks, &Context::alone(spec));
    if findings.is_empty() {
        return Ok(());
    }
    Err(Refusal::for_findings(
        "its files have errors that only you can mend",
        findings,
    ))
}

/// The list of a spec of which no part could be misread. Its JSON is then sound too, or absent.
fn readable_list<'s, 'a>(spec: &'s Spec<'a>) -> Result<&'s TaskList<'a>, Refusal> {
    require(spec, &rules::reading_and(&[&rules::MARKDOWN_MISSING]))?;
    if spec.is_foreign {
        let help = "move it away to have one of ours written";
        return Err(Refusal::new("tasks.json is in another tool's format", help));
    }
    spec.list
        .as_ref()
        .ok_or_else(|| Refusal::new("it has no tasks.md", "restore it from git"))
}

/// The same, unless a generator owns it.
fn editable_list<'s, 'a>(spec: &'s Spec<'a>) -> Result<&'s TaskList<'a>, Refusal> {
    let list = readable_list(spec)?;
    if spec.is_editable() {
        Ok(list)
    } else {
        Err(Refusal::generated())
    }
}
