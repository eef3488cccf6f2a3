//! Dependencies that name nothing, form a cycle, contradict each other or were not waited for.

use rustc_hash::FxHashSet;

use super::Context;
use crate::board::{Board, Origin};
use crate::diagnostic::{Finding, Label};
use crate::model::graph::{self, Step, Tangles};
use crate::model::{ArrayItem, JsonTask, Status};
use crate::source::text::clip;

rules! {
    UNKNOWN_REFERENCE: "unknown-reference", Error;
    UNKNOWN_PREREQUISITE: "unknown-prerequisite", Warning;
    DEPENDENCY_CYCLE: "dependency-cycle", Error;
    DEPENDENCY_MIRROR: "dependency-mirror", Warning;
    STARTED_EARLY: "started-early", Warning;
}

/// A longer cycle is shown by its two ends.
const LONGEST_SHOWN_CYCLE: usize = 24;
const BLOCKED_BY: &str = "parallelization/blocked_by";
const DEPENDS_ON: &str = "depends_on";
const BLOCKS: &str = "parallelization/blocks";
const CAN_PARALLEL_WITH: &str = "parallelization/can_parallel_with";

pub(super) fn check(context: &mut Context, board: &Board) -> Tangles {
    let tangles = graph::tangles(&board.graph, &board.tree);
    check_references(context);
    check_mirrors(context);
    for &(card, prerequisite) in &board.unknown_prerequisites {
        let Some(list) = board.list else { break };
        let (id, written) = (
            board.cards[card].id,
            &list.source.text[prerequisite.span.range()],
        );
        let message = format!(
            "task {} depends on {}, which names no task",
            clip(id),
            clip(written)
        );
        let label = list.label(prerequisite.span, "no such task in this file");
        context.findings.push(
            Finding::new(
                &UNKNOWN_PREREQUISITE,
                message,
                label,
                "correct the id, or delete it",
            )
            .task(id)
            .field(written),
        );
    }
    for steps in &tangles.cycles {
        let label = |wait: usize, note| declared_at(context, board.graph.waits[wait].origin, note);
        context
            .findings
            .extend(cycle(steps, |card| board.cards[card].id, label));
    }
    check_early_starts(context, board, &tangles);
    tangles
}

/// Labels the place where a wait is declared.
pub(super) fn declared_at(context: &Context, origin: Origin, note: String) -> Option<Label> {
    match origin {
        Origin::Markdown(span) => Some(context.spec.list.as_ref()?.label(span, note)),
        Origin::Json {
            stored,
            field,
            index,
        } => {
            let (file, locator) = context.stored()?;
            Some(locator.value(
                &file.tasks[stored].pointer(&format!("{field}/{index}")),
                note,
            ))
        }
    }
}

/// `1 -> 3 -> 1`, where each waits for the next.
pub fn cycle_path<T: AsRef<str>>(ids: &[T]) -> String {
    let joined = |ids: &[T]| {
        ids.iter()
            .map(|id| clip(id.as_ref()))
            .collect::<Vec<_>>()
            .join(" -> ")
    };
    if ids.len() <= LONGEST_SHOWN_CYCLE {
        return joined(ids);
    }
    let (start, end) = (&ids[..LONGEST_SHOWN_CYCLE / 2], &ids[ids.len() - 3..]);
    format!(
        "{} -> ... {} more ... -> {}",
        joined(start),
        ids.len() - start.len() - end.len(),
        joined(end)
    )
}

pub fn cycle<'i>(
    steps: &[Step],
    id: impl Fn(usize) -> &'i str,
    label: impl Fn(usize, String) -> Option<Label>,
) -> Option<Finding> {
    let first = id(steps.first()?.from);
    let path: Vec<&str> = [first]
        .into_iter()
        .chain(steps.iter().map(|step| id(step.to)))
        .collect();
    let note = |step: &Step| format!("{} waits for {}", clip(id(step.from)), clip(id(step.to)));
    let mut labels = steps
        .iter()
        .filter_map(|step| label(step.wait?, note(step)))
        .take(LONGEST_SHOWN_CYCLE);
    let message = match steps {
        [_] => format!("a task waits for itself: {}", cycle_path(&path)),
        _ => format!("these tasks wait for each other: {}", cycle_path(&path)),
    };
    let help = if steps.iter().all(|step| step.wait.is_some()) {
        "delete one of the underlined dependencies"
    } else {
        "delete one of the underlined dependencies; \
         a parent ends only after its subtasks, and they wait for all that it does"
    };
    Some(
        Finding::new(&DEPENDENCY_CYCLE, message, labels.next()?, help)
            .related(labels)
            .task(first),
    )
}

pub fn unknown_reference(subject: &str, name: &str, label: Label) -> Finding {
    let message = format!("{subject} names {}, which does not exist", clip(name));
    Finding::new(
        &UNKNOWN_REFERENCE,
        message,
        label,
        "correct the id, or delete it from the list",
    )
}

fn references<'t>(task: &'t JsonTask) -> impl Iterator<Item = (&'static str, &'t ArrayItem<'t>)> {
    let lists = [
        (BLOCKED_BY, task.blocked_by.as_deref().unwrap_or_default()),
        (BLOCKS, task.blocks.as_deref().unwrap_or_default()),
        (CAN_PARALLEL_WITH, &task.can_parallel_with),
        (DEPENDS_ON, &task.depends_on),
    ];
    lists
        .into_iter()
        .flat_map(|(field, items)| items.iter().map(move |item| (field, item)))
}

fn check_references(context: &mut Context) {
    let Some((file, locator)) = context.stored() else {
        return;
    };
    for task in &file.tasks {
        for (field, item) in references(task).filter(|(_, item)| file.lacks(&item.text)) {
            let label = locator.value(
                &task.pointer(&format!("{field}/{}", item.index)),
                "no such task",
            );
            let subject = format!(
                "`{}` of task {}",
                crate::source::paths::name(field),
                clip(&task.id)
            );
            let finding = unknown_reference(&subject, &item.text, label);
            context.findings.push(
                finding
                    .task(&task.id)
                    .field(format!("{field}/{}", item.text)),
            );
        }
    }
}

/// The element at `index` in one of the lists of the task `at`, which names the task `other`.
struct Link {
    at: usize,
    field: &'static str,
    other: usize,
    index: usize,
}

/// `blocked_by` is what counts; the other two lists must not contradict it.
fn check_mirrors(context: &mut Context) {
    let Some((file, locator)) = context.stored() else {
        return;
    };
    let mut links = Vec::new();
    for (at, task) in file.tasks.iter().enumerate() {
        let link = |(field, item): (_, &ArrayItem)| {
            Some(Link {
                at,
                field,
                other: file.find(&item.text)?,
                index: item.index,
            })
        };
        links.extend(
            references(task)
                .filter_map(link)
                .filter(|link| link.other != at),
        );
    }
    let pairs_in = |fields: &[&str]| -> FxHashSet<(usize, usize)> {
        links
            .iter()
            .filter(|link| fields.contains(&link.field))
            .map(|link| (link.at, link.other))
            .collect()
    };
    let (waiting, blocking) = (pairs_in(&[BLOCKED_BY, DEPENDS_ON]), pairs_in(&[BLOCKS]));
    let waits = |waiter, awaited| waiting.contains(&(waiter, awaited));
    // Lists with a mistyped key, value or id are reported already, and may hold the missing entry.
    let schema_errors = context
        .spec
        .json
        .iter()
        .flat_map(|json| &json.schema_errors);
    let mistyped: FxHashSet<&str> = schema_errors
        .filter_map(|fault| Some(fault.pointer.split_once("/parallelization")?.0))
        .collect();
    let is_in_doubt = |task: &JsonTask| {
        (!mistyped.is_empty() && mistyped.contains(&*task.pointer("")))
            || references(task).any(|(_, item)| file.lacks(&item.text))
    };
    let in_doubt: Vec<bool> = file.tasks.iter().map(is_in_doubt).collect();
    let mut paired = FxHashSet::default();
    for &Link {
        at,
        field,
        other,
        index,
    } in links.iter().filter(|link| !in_doubt[link.other])
    {
        let [id, other_id] = [at, other].map(|task| &*file.tasks[task].id);
        let (message, help, counterpart) = match field {
            BLOCKED_BY
                if file.tasks[other].blocks.is_some() && !blocking.contains(&(other, at)) =>
            {
                (
                    format!(
                        "task {} is blocked by {}, whose `blocks` does not say so",
                        clip(id),
                        clip(other_id)
                    ),
                    format!(
                        "add \"{}\" to `blocks` of task {}",
                        clip(id),
                        clip(other_id)
                    ),
                    Some(BLOCKS),
                )
            }
            BLOCKS if !waits(other, at) => (
                format!(
                    "task {} blocks {}, whose `blocked_by` does not say so",
                    clip(id),
                    clip(other_id)
                ),
                format!(
                    "add \"{}\" to `blocked_by` of task {}, or delete this entry",
                    clip(id),
                    clip(other_id)
                ),
                Some(BLOCKED_BY),
            ),
            CAN_PARALLEL_WITH
                if (waits(at, other) || waits(other, at))
                    && paired.insert((at.min(other), at.max(other))) =>
            {
                (
                    format!(
                        "task {} is said to run in parallel with {}, but one waits for the other",
                        clip(id),
                        clip(other_id)
                    ),
                    "take the two out of each other's `can_parallel_with`".to_owned(),
                    None,
                )
            }
            _ => continue,
        };
        let label = locator.value(
            &file.tasks[at].pointer(&format!("{field}/{index}")),
            "stated here",
        );
        let lack = counterpart.map(|field| {
            locator.value(
                &file.tasks[other].pointer(field),
                format!("lacks {}", clip(id)),
            )
        });
        let finding = Finding::new(&DEPENDENCY_MIRROR, message, label, help).related(lack);
        context
            .findings
            .push(finding.task(id).field(format!("{field}/{other_id}")));
    }
}

pub fn started_early(id: &str, state: &str, awaited: &str, label: Label) -> Finding {
    let message = format!(
        "{} is {state}, but {}, which it waits for, is not done",
        clip(id),
        clip(awaited)
    );
    let help = format!(
        "finish {} first, or delete the dependency if it no longer holds",
        clip(awaited)
    );
    Finding::new(&STARTED_EARLY, message, label, help)
}

fn check_early_starts(context: &mut Context, board: &Board, tangles: &Tangles) {
    let is_open = |card: usize| board.cards[card].status.is_some() && !board.cards[card].is_done();
    let mut reported = FxHashSet::default();
    for (wait, awaited, ()) in board
        .graph
        .worst_awaited(|card| is_open(card).then_some(()))
    {
        let waiter = &board.cards[wait.waiter];
        let state = match waiter.status {
            Some(Status::Pass) => "done",
            _ if waiter.is_ticked => "ticked",
            Some(Status::InProgress) => "under way",
            _ => continue,
        };
        if tangles.contains(wait.waiter) || !reported.insert(wait.waiter) {
            continue;
        }
        let awaited = board.cards[awaited].id;
        let label = declared_at(
            context,
            wait.origin,
            format!("{} is not done", clip(awaited)),
        );
        let finding = |label| {
            started_early(
                &format!("task {}", waiter.id),
                state,
                &format!("task {awaited}"),
                label,
            )
        };
        context
            .findings
            .extend(label.map(|label| finding(label).task(waiter.id)));
    }
}
