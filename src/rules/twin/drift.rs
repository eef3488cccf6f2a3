//! Tasks, statuses and descriptions on which the two files disagree.

use super::reworded;
use crate::analysis::Pair;
use crate::compare::Change;
use crate::diagnostic::{Command, Phrase, phrase};
use crate::formats::agent_os::Field;
use crate::model::Status;
use crate::rules::GENERATE_AGAIN;
use crate::rules::{Context, Findings};
use crate::source::text::{clip, quoted};
use crate::syntax::markdown::Mark;

pub fn missing(context: &Context, findings: &mut Findings) {
    let Some(pair) = context.pair() else { return };
    for &change in &pair.comparison.changes {
        let Change::Missing(task) = change else {
            continue;
        };
        let id = pair.list.id(task);
        let message = format!("task {} is in tasks.md but not in tasks.json", clip(id));
        let help = unless_generated(pair, phrase![context.run_sync(), " to add it"]);
        let absence = match pair.file.find(id) {
            Some(other) => pair.file.label(other, Field::Id, "this is another task"),
            None => pair.file.label_tasks(format!("has no task {}", clip(id))),
        };
        findings
            .add(message, pair.list.label_line(task, "only here"), help)
            .against(absence)
            .fix_by_sync()
            .task(id);
    }
}

pub fn extra(context: &Context, findings: &mut Findings) {
    let Some(pair) = context.pair() else { return };
    // The last task before it that both files have is the nearest thing to its place in the markdown.
    let mut before = None;
    let mut extras = pair.comparison.extra_tasks().peekable();
    for (index, task) in pair.file.tasks.iter_enumerated() {
        before = pair.comparison.markdown_of[index].or(before);
        if extras.next_if_eq(&index).is_none() {
            continue;
        }
        let id = clip(&task.id);
        let message = format!("task {id} is in tasks.json but not in tasks.md");
        let description = quoted(task.description.as_deref().unwrap_or_default());
        let label = pair
            .file
            .label(index, Field::Id, format!("only here: {description}"));
        let help = phrase![
            context.run_sync(),
            " to remove it, or put it back in tasks.md"
        ];
        let absence = match (pair.list.find(&task.id), before) {
            (Some(other), _) => pair.list.label_line(other, "this is another task"),
            (None, Some(before)) => pair
                .list
                .label_line(before, format!("no task {id} after this")),
            _ => pair
                .list
                .label(pair.list.source.line(1), format!("has no task {id}")),
        };
        findings
            .add(message, label, unless_generated(pair, help))
            .against(absence)
            .fix_by_sync()
            .task(&task.id);
    }
}

pub fn renumbered(context: &Context, findings: &mut Findings) {
    let Some(pair) = context.pair() else { return };
    for &change in &pair.comparison.changes {
        let Change::Renumbered(task) = change else {
            continue;
        };
        let id = pair.list.id(task.markdown);
        let (new, old) = (clip(id), clip(pair.file.id(task.json)));
        let description = quoted(pair.list.description(task.markdown));
        let message =
            format!("{description} is task {new} in tasks.md but task {old} in tasks.json");
        let label = pair
            .file
            .label(task.json, Field::Id, format!("still {old}"));
        let help = phrase![
            context.run_sync(),
            " to renumber it, with its notes and references"
        ];
        findings
            .add(message, label, unless_generated(pair, help))
            .against(
                pair.list
                    .label_id(pair.list.tasks[task.markdown].entry, format!("now {new}")),
            )
            .fix_by_sync()
            .task(id);
    }
}

pub fn status(context: &Context, findings: &mut Findings) {
    let Some(pair) = context.pair() else { return };
    let Pair {
        list,
        file,
        comparison,
    } = pair;
    for &change in &comparison.changes {
        let Change::Status(task) = change else {
            continue;
        };
        let Some(in_json) = file.tasks[task.json].status else {
            continue;
        };
        let right = comparison.right_status[task.markdown];
        // Subtasks never make a parent blocked; only its own line does.
        let is_derived = list.format.is_written_by_hand()
            && !list.tree.is_leaf(task.markdown)
            && right != Status::Blocked;
        let shown = match list.mark(task.markdown) {
            Some(Mark::Ticked) if !is_derived => "ticked",
            Some(_) if !is_derived && right == Status::Pending => "not ticked",
            _ => right.name(),
        };
        let (note, help) = if is_derived {
            (
                format!("its subtasks make it {shown}"),
                sync_to_update(context),
            )
        } else {
            (
                format!("{shown} here"),
                status_help(context, in_json, right, list.shows_status(task.markdown)),
            )
        };
        let id = list.id(task.markdown);
        let message = format!(
            "task {} is {shown} in tasks.md but {in_json} in tasks.json",
            clip(id)
        );
        let json_note = format!("task {} is {in_json} here", clip(file.id(task.json)));
        let label = file.label(task.json, Field::Status, json_note);
        findings
            .add(message, label, unless_generated(pair, help))
            .against(list.label_status(task.markdown, note))
            .fix_by_sync()
            .task(id);
    }
}

fn status_help(context: &Context, in_json: Status, right: Status, has_box: bool) -> Phrase {
    match (in_json, right) {
        (Status::Pass, _) if !has_box => phrase![
            "if it is done, tick its checklist; if not, ",
            context.run_sync(),
            " to reopen it"
        ],
        (Status::Pass, _) => phrase![
            "if it is done, tick it or run `",
            Command::on("sync --from json", context.spec_path()),
            "`; if not, ",
            context.run_sync(),
            " to reopen it",
        ],
        (Status::InProgress, Status::Pending) => phrase![
            context.run_sync(),
            " to make it pending; to keep it in progress, give it a `started_at`",
        ],
        _ => sync_to_update(context),
    }
}

fn sync_to_update(context: &Context) -> Phrase {
    phrase![context.run_sync(), " to update tasks.json"]
}

pub fn description(context: &Context, findings: &mut Findings) {
    let Some(pair) = context.pair() else { return };
    for &change in &pair.comparison.changes {
        let (task, field, span, in_markdown, in_json) = match change {
            Change::Description(task) => {
                let own = &pair.list.entry(task.markdown).description;
                let in_json = &pair.file.tasks[task.json].description;
                (task, Field::Description, own.span, &*own.text, in_json)
            }
            Change::Blocker(task) => {
                let Some(own) = pair.list.blocker(task.markdown) else {
                    continue;
                };
                let in_json = &pair.file.tasks[task.json].blocker;
                (task, Field::Blocker, own.span, &*own.reason, in_json)
            }
            _ => continue,
        };
        let in_json = in_json.as_deref().unwrap_or_default();
        let (id, key) = (pair.list.id(task.markdown), field.key());
        let mut markdown_label = pair.list.label(span, "only here");
        let mut json_label = pair.file.label(task.json, field, format!("no {key} here"));
        let message = if in_json.is_empty() {
            let text = quoted(in_markdown);
            format!(
                "task {} has the {key} {text} in tasks.md, but none in tasks.json",
                clip(id)
            )
        } else {
            reworded::mark(&mut markdown_label, &mut json_label);
            let [one, other] = reworded::excerpts([in_markdown, in_json]);
            format!(
                "the {key} of task {} is {one} in tasks.md but {other} in tasks.json",
                clip(id)
            )
        };
        let help = phrase![context.run_sync(), " to take the wording of tasks.md"];
        findings
            .add(message, json_label, unless_generated(pair, help))
            .against(markdown_label)
            .fix_by_sync()
            .task(id)
            .field(key);
    }
}

fn unless_generated(pair: Pair, help: Phrase) -> Phrase {
    if pair.list.format.is_written_by_hand() {
        help
    } else {
        GENERATE_AGAIN.into()
    }
}
