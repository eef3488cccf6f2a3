//! Dependencies that name nothing, form a cycle or were not waited for, in a spec or among
//! assignments.

use rustc_hash::FxHashSet;

use super::wave_block;
use crate::analysis::{AssignmentSet, Spec};
use crate::diagnostic::{Command, Finding, Label, phrase};
use crate::formats::assignment::Stage;
use crate::model::graph::Link;
use crate::model::{Duty, Status, TaskIndex};
use crate::rules::{Context, Findings};
use crate::source::text::clip;

/// A longer cycle is shown by its two ends.
const LONGEST_SHOWN_CYCLE: usize = 24;

pub fn unknown_reference(context: &Context, findings: &mut Findings) {
    wave_block::add_unknown_references(context, findings);
    if let Some(set) = context.assignment_set() {
        for dependency in &set.unknown_dependencies {
            let file = &set.files[dependency.file];
            let name = &*file.dependencies[dependency.index].text;
            let label = file.label_dependency(dependency.index, "no such assignment in this set");
            let subject = format!("`dependencies` of {}", clip(file.name()));
            add_unknown(findings, &subject, name, label)
                .task(file.name())
                .field(name);
        }
    }
    let Some(file) = context.task_file() else {
        return;
    };
    for (index, task) in file.tasks.iter_enumerated() {
        for (field, item) in task.references().filter(|(_, item)| file.lacks(&item.text)) {
            let label = file.label_item(index, field, item.index, "no such task");
            let subject = format!("`{}` of task {}", field.key(), clip(&task.id));
            add_unknown(findings, &subject, &item.text, label)
                .task(&task.id)
                .field(format!("{}/{}", field.path(), item.text));
        }
    }
    for seat in file.seats().filter(|seat| file.lacks(&seat.item.text)) {
        let subject = format!("wave {}", seat.wave.number);
        add_unknown(
            findings,
            &subject,
            &seat.item.text,
            file.label_seat(seat, "no such task"),
        )
        .field(format!("waves/{}", seat.item.text));
    }
}

fn add_unknown<'f>(
    findings: &'f mut Findings,
    subject: &str,
    name: &str,
    label: Label,
) -> &'f mut Finding {
    let message = format!("{subject} names {}, which does not exist", clip(name));
    findings.add(message, label, "correct the id, or delete it from the list")
}

pub fn unknown_prerequisite(context: &Context, findings: &mut Findings) {
    let (Some(spec), Some(list)) = (context.spec(), context.list()) else {
        return;
    };
    for &(task, span) in spec.unknown_prerequisites() {
        let (id, written) = (list.id(task), list.text(span));
        let message = format!(
            "task {} depends on {}, which names no task",
            clip(id),
            clip(written)
        );
        findings
            .add(
                message,
                list.label(span, "no such task in this file"),
                "correct the id, or delete it",
            )
            .task(id)
            .field(written);
    }
}

pub fn cycle(context: &Context, findings: &mut Findings) {
    if let Some(spec) = context.spec() {
        for links in &spec.tasks.cycles().shortest {
            let finding = add_cycle(
                findings,
                links,
                |task| spec.tasks.id(task),
                |wait, note| spec.label_wait(wait, note),
            );
            let is_planned = links
                .iter()
                .filter_map(|link| link.wait)
                .any(|wait| spec.is_planned_wait(wait));
            if let Some(finding) = finding
                && is_planned
                && spec.is_editable()
            {
                let fresh = Command::on("plan --write --fresh", context.spec_path());
                finding.help = phrase![
                    finding.help.clone(),
                    "; if the stored plan is out of date, run `",
                    fresh,
                    "`"
                ];
            }
        }
    }
    if let Some(set) = context.assignment_set() {
        for links in &set.cycles.shortest {
            add_cycle(
                findings,
                links,
                |file| set.files[file].name(),
                |wait, note| Some(set.label_wait(wait, note)),
            );
        }
    }
}

fn add_cycle<'f, 'i, I: Copy>(
    findings: &'f mut Findings,
    links: &[Link<I>],
    id: impl Fn(I) -> &'i str,
    label_wait: impl Fn(usize, String) -> Option<Label>,
) -> Option<&'f mut Finding> {
    let first = links.first()?;
    let mut path = vec![id(first.from)];
    let mut labels = Vec::new();
    for link in links {
        path.push(id(link.to));
        if let Some(wait) = link.wait
            && labels.len() < LONGEST_SHOWN_CYCLE
        {
            let note = format!("{} waits for {}", clip(id(link.from)), clip(id(link.to)));
            labels.extend(label_wait(wait, note));
        }
    }
    let message = match links {
        [_] => format!("a task waits for itself: {}", cycle_path(&path)),
        _ => format!("these tasks wait for each other: {}", cycle_path(&path)),
    };
    let mut help = "delete one of the underlined dependencies".to_owned();
    if links.iter().any(|link| link.wait.is_none()) {
        help += "; a parent ends only after its subtasks, and they wait for all that it does";
    }
    let mut labels = labels.into_iter();
    Some(
        findings
            .add(message, labels.next()?, help)
            .related(labels)
            .task(path[0]),
    )
}

/// `1 -> 3 -> 1`, where each waits for the next.
pub fn cycle_path(ids: &[impl AsRef<str>]) -> String {
    const SHOWN_AT_END: usize = 3;
    let mut parts: Vec<_> = ids.iter().map(|id| clip(id.as_ref())).collect();
    if ids.len() > LONGEST_SHOWN_CYCLE {
        let hidden = LONGEST_SHOWN_CYCLE / 2..ids.len() - SHOWN_AT_END;
        let gap = format!("... {} more ...", hidden.len());
        parts.splice(hidden, [gap.into()]);
    }
    parts.join(" -> ")
}

pub fn started_early(context: &Context, findings: &mut Findings) {
    if let Some(spec) = context.spec() {
        add_early_tasks(findings, spec);
    }
    if let Some(set) = context.assignment_set() {
        add_early_assignments(findings, set);
    }
}

pub fn failed_dependency(context: &Context, findings: &mut Findings) {
    let Some(set) = context.assignment_set() else {
        return;
    };
    for wait in set.graph.waits() {
        let (waiter, awaited) = (&set.files[wait.waiter], &set.files[wait.awaited]);
        let is_unfinished = waiter.stage().is_some_and(|stage| !stage.is_final());
        if is_unfinished && awaited.stage() == Some(Stage::Failed) {
            let (name, failed) = (clip(waiter.name()), clip(awaited.name()));
            findings
                .add(
                    format!("{name} waits for {failed}, which has failed"),
                    set.label_wait(wait.number, "will never be completed"),
                    format!("name the assignment that replaces {failed}, or delete the dependency"),
                )
                .task(waiter.name())
                .field(awaited.name());
        }
    }
}

fn add_early_tasks(findings: &mut Findings, spec: &Spec) {
    let tasks = &spec.tasks;
    let is_open = |task: TaskIndex| {
        let task = &tasks.all[task];
        task.status.is_some() && task.duty == Duty::Required && !task.is_done()
    };
    let mut reported = FxHashSet::default();
    for (wait, awaited) in tasks.graph.first_awaited(is_open) {
        let waiter = &tasks.all[wait.waiter];
        let state = match waiter.status {
            Some(Status::Pass) => "done",
            _ if waiter.is_ticked => "ticked",
            Some(Status::InProgress) => "under way",
            _ => continue,
        };
        if tasks.cycles().contains(wait.waiter) || !reported.insert(wait.waiter) {
            continue;
        }
        let awaited = tasks.id(awaited);
        if let Some(label) = spec.label_wait(wait.number, format!("{} is not done", clip(awaited)))
        {
            let subject = format!("task {}", waiter.id);
            add_early(findings, &subject, state, &format!("task {awaited}"), label)
                .task(&waiter.id);
        }
    }
}

fn add_early_assignments(findings: &mut Findings, set: &AssignmentSet) {
    let mut reported = FxHashSet::default();
    for wait in set
        .graph
        .waits()
        .filter(|wait| !set.cycles.contains(wait.waiter))
    {
        let (waiter, awaited) = (&set.files[wait.waiter], &set.files[wait.awaited]);
        let (Some(own), Some(other)) = (waiter.stage(), awaited.stage()) else {
            continue;
        };
        let has_begun = matches!(own, Stage::InProgress | Stage::Completed);
        // That is `failed-dependency`.
        let is_stranded = other == Stage::Failed && !own.is_final();
        if has_begun && other != Stage::Completed && !is_stranded && reported.insert(wait.waiter) {
            let note = format!("{} is {}", clip(awaited.name()), other.name());
            let label = set.label_wait(wait.number, note);
            add_early(findings, waiter.name(), own.name(), awaited.name(), label)
                .task(waiter.name());
        }
    }
}

fn add_early<'f>(
    findings: &'f mut Findings,
    waiter: &str,
    state: &str,
    awaited: &str,
    label: Label,
) -> &'f mut Finding {
    let (waiter, awaited) = (clip(waiter), clip(awaited));
    let message = format!("{waiter} is {state}, but {awaited}, which it waits for, is not done");
    let help = format!("finish {awaited} first, or delete the dependency if it no longer holds");
    findings.add(message, label, help)
}
