//! What a sync may never lose without `--force`.

use super::{EditOptions, Refusal};
use crate::analysis::{Pair, Spec, SpecFiles};
use crate::compare::history::{Delta, EventKind};
use crate::compare::{Candidates, Change, Match, Matching};
use crate::diagnostic::{Command, phrase};
use crate::formats::agent_os::{Document, Ownership};
use crate::model::{JsonIndex, ListIndex, Status};
use crate::source::paths::{self, TASKS_JSON};
use crate::source::text::{clip, list, quoted};

/// Refuses to delete tasks by what is probably a mistake, and to delete or misplace data that the
/// markdown cannot give back.
pub fn refusals(pair: Pair, document: &mut Document) -> Vec<Refusal> {
    let mut refusals = Vec::new();
    if pair.list.tasks.is_empty() && !pair.file.tasks.is_empty() {
        refusals.push(Refusal::new(
            format!(
                "tasks.md has no tasks, and tasks.json has {}",
                pair.file.tasks.len()
            ),
            "restore tasks.md, or empty tasks.json too with --force",
        ));
    }
    let removed: Vec<JsonIndex> = pair.comparison.extra_tasks().collect();
    let is_removed = |id: &&str| {
        pair.file
            .find(id)
            .is_some_and(|task| removed.binary_search(&task).is_ok())
    };
    let unread = pair
        .list
        .unread_lines()
        .into_iter()
        .filter_map(|miss| miss.id);
    let unread = list(
        unread
            .filter(is_removed)
            .map(|id| format!("task {}", clip(id))),
        "and",
    );
    if !unread.is_empty() {
        refusals.push(Refusal::new(
            format!(
                "it would delete {unread}, which tasks.md seems to have in a form that is not read"
            ),
            "`taskdrift check` shows the line to mend; --force deletes the task",
        ));
    }
    let deleted = removed
        .iter()
        .filter_map(|&task| with_its_data(pair, document, task));
    let deleted = list(deleted, "and");
    if !deleted.is_empty() {
        refusals.push(Refusal::new(
            format!("it would delete {deleted}"),
            "put the task back in tasks.md, or delete it for good with --force; \
                 if it was moved and reworded, sync each change by itself",
        ));
    }
    let guessed = pair.comparison.guesses.iter().filter_map(|&task| {
        with_its_data(pair, document, task).or_else(|| with_its_status(pair, task))
    });
    let guessed = list(guessed, "and");
    if !guessed.is_empty() {
        refusals.push(Refusal::new(
format!("it cannot tell which task of tasks.md is now {guessed}"),
"renumber and reword in two syncs, and give new work an id of its own; or with --force give \
                 that data to the task that now stands in its place (`--force --diff` shows which)",
));
    }
    refusals
}

/// Names a guessed task whose status the markdown does not state, and would pass on.
fn with_its_status(pair: Pair, task: JsonIndex) -> Option<String> {
    let (record, heir) = (&pair.file.tasks[task], pair.comparison.markdown_of[task]?);
    let status = record.status.filter(|&status| status != Status::Pending)?;
    let is_passed_on = pair.comparison.right_status[heir] == status
        && pair.list.tasks[heir].status != Some(status);
    is_passed_on.then(|| {
        format!(
            "task {} with its status `{status}` ({})",
            clip(pair.file.id(task)),
            quoted(record.description.as_deref().unwrap_or_default())
        )
    })
}

/// Names a task of the JSON, if it holds something irreplaceable.
fn with_its_data(pair: Pair, document: &mut Document, task: JsonIndex) -> Option<String> {
    let record = document.task(task);
    let keys = record.irreplaceable_keys().into_iter();
    let keys = list(keys.map(|key| format!("`{}`", clip(key))), "and");
    let description = quoted(
        pair.file.tasks[task]
            .description
            .as_deref()
            .unwrap_or_default(),
    );
    let id = clip(pair.file.id(task));
    (!keys.is_empty()).then(|| format!("task {id} with its {keys} ({description})"))
}

/// Asks git what it could give back.
pub struct Committed<'c> {
    read: &'c dyn Fn() -> Option<SpecFiles>,
}

impl<'c> Committed<'c> {
    pub fn new(options: &'c EditOptions) -> Self {
        Self {
            read: options.committed,
        }
    }

    /// A fresh file would have none of the notes and times of the one that is only absent from disk.
    pub fn refuse_fresh_json(&self, spec: &Spec) -> Result<(), Refusal> {
        let Some(json) = (self.read)().and_then(|files| files.json) else {
            return Ok(());
        };
        if Ownership::of_source(&json) == Ownership::Foreign {
            return Ok(());
        }
        let restore = Command::GitRestore {
            file: paths::join(spec.path(), TASKS_JSON),
        };
        let force = Command::on("sync --force", spec.path());
        Err(Refusal::new(
            "HEAD has a tasks.json, and a fresh one would lack its notes and times",
            phrase![
                "get it back with `",
                restore,
                "`, or start afresh with `",
                force,
                "`"
            ],
        ))
    }

    /// When each file has finished work that the other lacks, neither is simply right: the ticks made
    /// since the last commit are kept.
    pub fn ticks_to_keep(&self, pair: Pair) -> Vec<ListIndex> {
        let changes = &pair.comparison.changes;
        let has_work_in_json = changes.iter().any(|&change| pair.reopens(change));
        let Some(files) = has_work_in_json.then(self.read).flatten() else {
            return Vec::new();
        };
        let committed = Spec::parse(&files, None);
        let mut ticks: Vec<ListIndex> = Delta::new(committed.sound_list(), Some(pair.list))
            .events
            .into_iter()
            .filter(|event| event.kind == EventKind::Ticked)
            .filter_map(|event| event.new)
            .collect();
        ticks.retain(|&task| {
            pair.comparison.json_of[task]
                .is_some_and(|record| pair.file.tasks[record].status != Some(Status::Pass))
        });
        ticks
    }

    /// An unticked box reopens a task. But a box that was never ticked only lags behind the JSON.
    pub fn refuse_reopening(&self, spec: &Spec, pair: Pair) -> Result<(), Refusal> {
        let mut reopened = Vec::new();
        for &change in &pair.comparison.changes {
            if let Change::Status(task) = change
                && pair.reopens(change)
                && (pair.list.checkbox(task.markdown).is_some()
                    || pair.list.tree.is_leaf(task.markdown))
            {
                reopened.push(task);
            }
        }
        if reopened.is_empty() {
            return Ok(());
        }
        let Some(files) = (self.read)() else {
            return Ok(());
        };
        keep_unrecorded(&mut reopened, pair, &Spec::parse(&files, None));
        if reopened.is_empty() {
            return Ok(());
        }
        reopened.sort_by_key(|task| task.markdown);
        let ids = list(
            reopened
                .iter()
                .map(|task| clip(pair.list.id(task.markdown))),
            "and",
        );
        let if_done = if reopened
            .iter()
            .all(|task| pair.list.shows_status(task.markdown))
        {
            phrase!["run `", Command::on("sync --from json", spec.path()), "`"]
        } else {
            phrase!["tick its boxes in tasks.md"]
        };
        let force = Command::on("sync --force", spec.path());
        Err(Refusal::new(
            format!("it would reopen {ids}, finished in tasks.json alone since the last commit"),
            phrase![
                "if the work is done, ",
                if_done,
                "; if not, run `",
                force,
                "`"
            ],
        ))
    }
}

/// Keeps the tasks that neither committed file calls finished.
fn keep_unrecorded(tasks: &mut Vec<Match>, now: Pair, committed: &Spec) {
    if let Some(list) = &committed.list {
        let matching = Matching::of_lists(list, now.list);
        tasks.retain(|task| {
            let was = matching.old_of[task.markdown];
            !was.is_some_and(|was| {
                list.is_ticked(was) || list.tasks[was].status == Some(Status::Pass)
            })
        });
    }
    if let Some(file) = &committed.file {
        let matching = Matching::new(
            &Candidates::of_json(file, None),
            &Candidates::of_json(now.file, None),
        );
        tasks.retain(|task| {
            let was = matching.old_of[task.json];
            !was.is_some_and(|was| file.tasks[was].status == Some(Status::Pass))
        });
    }
}
