//! The edits that an editor offers besides a finding's own fix. None is written here.

use crate::analysis::Spec;
use crate::commands::{Outcome, Workspace, WriteOptions};
use crate::diagnostic::{Finding, Report};
use crate::edit::from_json::from_json;
use crate::edit::sync::sync;
use crate::edit::tracker::{Side, settle};
use crate::edit::update::tick_all;
use crate::edit::{Edit, EditOptions, Refusal};
use crate::rules;

type Editor<'e> = &'e dyn Fn(&Spec, &EditOptions) -> Result<Option<Edit>, Refusal>;

fn dry_run() -> WriteOptions {
    WriteOptions {
        now: jiff::Timestamp::now(),
        force: false,
        is_dry_run: true,
    }
}

fn edit_of(outcome: Outcome) -> Option<Edit> {
    match outcome {
        Outcome::Edited(edit) if !edit.changed_files().is_empty() => Some(edit),
        _ => None,
    }
}

impl Workspace<'_> {
    /// The ways to settle a finding between which only a person can choose, each with its title. What the
    /// command line would refuse is left out.
    pub fn choices(&self, finding: &Finding) -> Vec<(&'static str, Edit)> {
        let offer = |title, edit: Editor| {
            Some((
                title,
                edit_of(self.write(finding.spec.as_ref()?, dry_run(), edit))?,
            ))
        };
        let offers = match finding.tasks.as_deref() {
            Some([id]) => vec![offer("Tick this task", &|spec, options| {
                tick_all(spec, [&**id], true, options).map(Some)
            })],
            _ if rules::DRIFT_STATUS.made(finding) => vec![
                offer(
                    "Bring tasks.json in line with tasks.md",
                    &|spec, options| sync(spec, options).map(Some),
                ),
                offer(
                    "Bring tasks.md in line with tasks.json",
                    &|spec, options| from_json(spec, options).map(Some),
                ),
            ],
            _ if rules::TRACKER_DRIFT.made(finding) => vec![
                offer("The list is right", &|spec, _| settle(spec, Side::List)),
                offer("The tracker is right", &|spec, _| {
                    settle(spec, Side::Tracker)
                }),
            ],
            _ => Vec::new(),
        };
        offers.into_iter().flatten().collect()
    }

    /// What `check --fix` would do, less any edit that could undo what was typed in the file at `path`.
    pub fn fix_all(&self, report: &Report, path: &str) -> Vec<Edit> {
        let is_in_file = |finding: &&Finding| finding.labels().any(|label| label.path() == path);
        let is_undone = |finding: &Finding| {
            // A sync rewrites the JSON from the markdown, and an unused comment is deleted.
            (finding.rule.id.starts_with("drift-") && path.ends_with(".json"))
                || rules::UNUSED_IGNORE.made(finding)
        };
        let may_undo = report.findings.iter().filter(is_in_file).any(is_undone);
        let edits = self.fix(report, dry_run()).into_iter().filter_map(edit_of);
        edits
            .filter(|edit| {
                !may_undo
                    || edit
                        .changed_files()
                        .iter()
                        .all(|file| file.new.path != path)
            })
            .collect()
    }
}
