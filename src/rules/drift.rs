//! Tasks, statuses and descriptions on which the two files disagree.

use super::{Context, reworded};
use crate::compare::{Change, Comparison, Pair};
use crate::diagnostic::{Finding, Label};
use crate::model::{Status, TaskFile, TaskList};
use crate::source::text::{clip, quoted};
use crate::syntax::json::Locator;
use crate::syntax::markdown::Mark;

rules! {
    DRIFT_MISSING: "drift-missing", Error;
    DRIFT_EXTRA: "drift-extra", Error;
    DRIFT_STATUS: "drift-status", Error;
    DRIFT_DESCRIPTION: "drift-description", Error;
}

pub(super) fn check(context: &mut Context) {
    let (Some(list), Some((file, locator)), Some(comparison)) = (
        context.spec.sound_list(),
        context.stored(),
        &context.comparison,
    ) else {
        return;
    };
    let reporter = Reporter {
        context,
        list,
        file,
        locator,
        comparison,
    };
    let findings: Vec<Finding> = comparison
        .changes
        .iter()
        .map(|&change| reporter.finding(change))
        .collect();
    context.findings.extend(findings);
}

struct Reporter<'c> {
    context: &'c Context<'c>,
    list: &'c TaskList<'c>,
    file: &'c TaskFile<'c>,
    locator: &'c Locator<'c>,
    comparison: &'c Comparison,
}

impl Reporter<'_> {
    fn finding(&self, change: Change) -> Finding {
        let mut finding = match change {
            Change::Missing(listed) => self.missing(listed),
            Change::Extra(stored) => self.extra(stored),
            Change::Status(pair) => self.status(pair),
            Change::Description(pair) => self.description(pair),
            Change::Blocker(pair) => self.blocker(pair),
        };
        if self.list.is_generated {
            finding.help = super::GENERATE_AGAIN.into();
        }
        finding
    }

    fn sync_to(&self, effect: &str) -> String {
        format!("run {} to {effect}", self.context.command("sync"))
    }

    fn missing(&self, listed: usize) -> Finding {
        let id = self.list.tasks[listed].id;
        let label = self.list.label(self.list.entry(listed).line, "only here");
        let message = format!("task {} is in tasks.md but not in tasks.json", clip(id));
        let absence = self
            .locator
            .key("/tasks", format!("has no task {}", clip(id)));
        Finding::new(&DRIFT_MISSING, message, label, self.sync_to("add it"))
            .against(absence)
            .task(id)
    }

    fn extra(&self, stored: usize) -> Finding {
        let task = &self.file.tasks[stored];
        let message = format!(
            "task {} is in tasks.json but not in tasks.md",
            clip(&task.id)
        );
        let note = format!(
            "only here: {}",
            quoted(task.description.as_deref().unwrap_or_default())
        );
        let help = format!("{}, or put it back in tasks.md", self.sync_to("remove it"));
        let finding = Finding::new(
            &DRIFT_EXTRA,
            message,
            self.locator.value(&task.pointer("id"), note),
            help,
        );
        // The task before it is the nearest thing that the markdown has to its place.
        let neighbour = stored
            .checked_sub(1)
            .and_then(|before| self.comparison.listed_of[before]);
        let absence = match neighbour {
            Some(listed) => self.list.label(
                self.list.entry(listed).line,
                format!("no task {} after this", clip(&task.id)),
            ),
            None => self.list.label(
                self.list.source.line(1),
                format!("has no task {}", clip(&task.id)),
            ),
        };
        finding.against(absence).task(&task.id)
    }

    fn status(&self, pair: Pair) -> Finding {
        let (task, wanted) = (
            &self.file.tasks[pair.stored],
            self.comparison.settled[pair.listed],
        );
        let (id, held) = (
            self.list.tasks[pair.listed].id,
            task.status.unwrap_or(wanted),
        );
        let is_leaf = self.list.tree.is_leaf(pair.listed) || self.list.is_generated;
        let (shown, note) = match self
            .list
            .entry(pair.listed)
            .checkbox()
            .map(|checkbox| checkbox.mark)
        {
            _ if !is_leaf => (wanted.name(), format!("its subtasks make it {wanted}")),
            Some(Mark::Ticked) => ("ticked", "ticked here".to_owned()),
            Some(_) if wanted == Status::Pending => ("not ticked", "not ticked here".to_owned()),
            _ => (wanted.name(), format!("{wanted} here")),
        };
        let message = format!(
            "task {} is {shown} in tasks.md but {held} in tasks.json",
            clip(id)
        );
        let help = match (held, wanted) {
            (Status::Pass, _) if is_leaf => {
                format!(
                    "if it is done, tick it or run {}; if not, {}",
                    self.context.command("sync --from json"),
                    self.sync_to("reopen it")
                )
            }
            (Status::InProgress, Status::Pending) if is_leaf => {
                format!(
                    "{}; to keep it in progress, give it a `started_at`",
                    self.sync_to("make it pending")
                )
            }
            _ => self.sync_to("update tasks.json"),
        };
        let label = self.locator.value(
            &task.pointer("status"),
            format!("task {} is {held} here", clip(&task.id)),
        );
        Finding::new(&DRIFT_STATUS, message, label, help)
            .against(self.list.label_status(pair.listed, note))
            .task(id)
    }

    fn description(&self, pair: Pair) -> Finding {
        let description = &self.list.entry(pair.listed).description;
        let stored = self.file.tasks[pair.stored]
            .description
            .as_deref()
            .unwrap_or_default();
        self.rewording(
            pair,
            "description",
            self.list.label(description.span, ""),
            [&description.text, stored],
        )
    }

    fn blocker(&self, pair: Pair) -> Finding {
        let reason = self
            .list
            .blocker(pair.listed)
            .map_or(&self.list.source.text[..0], |blocker| blocker.reason);
        let label = self
            .list
            .label(crate::source::Span::of(reason, &self.list.source.text), "");
        self.rewording(
            pair,
            "blocker",
            label,
            [
                reason,
                self.file.tasks[pair.stored]
                    .blocker
                    .as_deref()
                    .unwrap_or_default(),
            ],
        )
    }

    fn rewording(&self, pair: Pair, field: &str, mut written: Label, texts: [&str; 2]) -> Finding {
        let (id, task) = (
            self.list.tasks[pair.listed].id,
            &self.file.tasks[pair.stored],
        );
        let mut stored = self
            .locator
            .value(&task.pointer(field), format!("no {field} here"));
        let message = if texts[1].is_empty() {
            written.message = "only here".to_owned();
            format!(
                "task {} has the {field} {} in tasks.md, but none in tasks.json",
                clip(id),
                quoted(texts[0])
            )
        } else {
            reworded::mark(&mut written, &mut stored);
            let [written, stored] = reworded::excerpts(texts);
            format!(
                "the {field} of task {} is {written} in tasks.md but {stored} in tasks.json",
                clip(id)
            )
        };
        let help = self.sync_to("take the wording of tasks.md");
        Finding::new(&DRIFT_DESCRIPTION, message, stored, help)
            .against(written)
            .task(id)
            .field(field)
    }
}
