//! Second looks in the form of findings, so that an agent's session is told of each only once.

use super::{Heading, SpecDiff, TaskChange};
use crate::commands::Workspace;
use crate::diagnostic::{Error, Finding, Label, Rule, Weight};
use crate::rules::{self, Check};
use crate::source::text::{clip, clipped_list, count, quoted};

/// It is no rule that a user can name or configure, and so has no page.
static SECOND_LOOK: Rule = Rule {
    id: "second look",
    weight: Weight::Warning,
    page: "",
};
const HELP: &str = "undo this change, or else tell the user about it";

impl Workspace<'_> {
    /// Less those that one of these findings tells already.
    pub fn second_looks(&self, findings: &[Finding]) -> Result<Vec<Finding>, Error> {
        let mut looks = Vec::new();
        for spec in self.diff()? {
            let said: Vec<&Finding> = findings
                .iter()
                .filter(|finding| finding.scope == spec.id.path())
                .collect();
            let mut changes: Vec<&TaskChange> = spec
                .changes
                .iter()
                .filter(|change| change.second_look)
                .collect();
            changes.retain(|change| !said.iter().any(|finding| says_the_same(finding, change)));
            match changes[..] {
                [first, ..] if spec.is_deleted => {
                    let ids = clipped_list(changes.iter().map(|change| &change.task));
                    let fate = if spec.is_still_there {
                        "is no longer read,"
                    } else {
                        "was deleted"
                    };
                    let message = format!(
                        "this list {fate} with {}: {ids}",
                        count(changes.len(), "open task")
                    );
                    looks.push(finding(&spec, first, message));
                }
                _ => looks.extend(
                    changes
                        .iter()
                        .map(|change| finding(&spec, change, describe(change))),
                ),
            }
        }
        Ok(looks)
    }
}

fn describe(change: &TaskChange) -> String {
    let heading = change.heading.map_or("", Heading::label);
    let words = match (&*change.task, &change.was) {
        ("", _) => change.description.clone(),
        (id, None) => format!("task {} {}", clip(id), quoted(&change.description)),
        (id, Some(was)) => format!(
            "task {} was {}, and is now {}",
            clip(id),
            quoted(was),
            quoted(&change.description)
        ),
    };
    format!("{heading}: {words}")
}

fn finding(spec: &SpecDiff, change: &TaskChange, message: String) -> Finding {
    let label = Label::new(&change.list, change.list.line(change.line), "");
    let mut finding = Finding::new(&SECOND_LOOK, message, label, HELP.into());
    finding.scope = spec.id.path().to_owned();
    finding.task_words = Some(change.description.clone());
    finding.field(change.heading.map_or("", Heading::label));
    finding
}

fn says_the_same(finding: &Finding, change: &TaskChange) -> bool {
    let is = |check: &Check| check.made(finding);
    let is_of_task = finding.task.as_ref() == Some(&change.task)
        || finding
            .fields
            .iter()
            .any(|words| *words == change.description || Some(words) == change.was.as_ref());
    match change.heading {
        Some(Heading::TickedUnbacked) => is(&rules::UNBACKED_TICK) && is_of_task,
        Some(Heading::Unticked) => {
            (is(&rules::TICK_LOST) || is(&rules::DRIFT_STATUS)) && is_of_task
        }
        Some(Heading::ChecklistCut) => is(&rules::TASK_DROPPED),
        // A finding with no fields is about the whole list.
        Some(Heading::RemovedOpen | Heading::MadeOptional | Heading::TickedWithLoss) => {
            (is(&rules::TASK_DROPPED) && (is_of_task || finding.fields.is_empty()))
                || (is(&rules::DRIFT_EXTRA) && is_of_task)
        }
        _ => false,
    }
}
