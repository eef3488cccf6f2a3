//! `blame`: a row for each task, or all the events of a few.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{BOLD, CurrentFolder, DIM, GREEN, Printer, YELLOW};
use crate::commands::{Blame, BlamedTask};
use crate::compare::history::EventKind;
use crate::evidence::Fact;
use crate::model::Status;
use crate::snapshot::Commit;
use crate::source::SpecId;
use crate::source::text::{clip, clip_to, column_width, fitted, fold_whitespace, printable};

const WIDEST_CELL: usize = 60;

type Event = (EventKind, Option<Arc<Commit>>);

pub fn json(spec: &SpecId, blame: &Blame, current_folder: &CurrentFolder) -> String {
    let event = |(kind, commit): &Event| {
        let commit = commit.as_deref();
        json!({
            "kind": kind,
            "commit": commit.map(|commit| &commit.id),
            "author": commit.map(|commit| &commit.author),
            "time": commit.map(|commit| &commit.author_time),
            "subject": commit.map(|commit| &commit.subject),
        })
    };
    let fact = |fact: &Fact| {
        let (kind, text, path, commit): (_, &str, Option<&str>, _) = match fact {
            Fact::File {
                written,
                path,
                commit,
                ..
            } => ("file", written, Some(path), commit.as_ref()),
            Fact::Name { name, path, .. } => ("name", name, Some(path), None),
            Fact::Commit(commit) => ("commit", &commit.subject, None, Some(commit)),
            Fact::Archive { path } => ("archive", path, Some(path), None),
        };
        let path = path.map(|path| current_folder.show(path));
        json!({"kind": kind, "text": text, "path": path, "commit": commit.map(|commit| &commit.id)})
    };
    let task = |task: &BlamedTask| {
        json!({
            "id": task.id,
            "description": task.description,
            "status": task.status,
            "line": task.line,
            "events": task.events.iter().map(event).collect::<Value>(),
            "evidence": task.evidence.iter().map(fact).collect::<Value>(),
        })
    };
    let tasks: Value = blame.tasks.iter().map(task).collect();
    super::pretty_json(
        &json!({"version": 1, "spec": current_folder.show(spec.path()), "tasks": tasks}),
    )
}

pub fn rows(spec: &SpecId, blame: &Blame, printer: Printer) -> String {
    let cells = |task: &BlamedTask| {
        [
            title(task),
            main_event(task).map_or(String::new(), describe_event),
        ]
    };
    let rows: Vec<[String; 2]> = blame.tasks.iter().map(cells).collect();
    let [left, middle] =
        [0, 1].map(|cell| column_width(rows.iter().map(|row| &row[cell]), WIDEST_CELL));
    let mut text = printer.paint(BOLD, &printer.path(spec.path())) + "\n";
    for (task, [title, event]) in blame.tasks.iter().zip(rows) {
        let evidence = task.evidence.first().map_or(String::new(), |first| {
            let mut words = describe_fact(first, printer);
            if task.evidence.len() > 1 {
                words += &format!(", and {} more", task.evidence.len() - 1);
            }
            match task.status {
                Status::Pending if !task.is_withdrawn => {
                    printer.paint(YELLOW, &format!("looks done: {words}"))
                }
                _ => printer.paint(DIM, &words),
            }
        });
        let (title, event) = (fitted(&title, left), fitted(&event, middle));
        text += format!("{} {title}  {event}  {evidence}", mark(task, printer)).trim_end();
        text += "\n";
    }
    text
}

pub fn in_full(spec: &SpecId, blame: &Blame, printer: Printer) -> String {
    let mut text = printer.paint(BOLD, &printer.path(spec.path())) + "\n";
    for task in &blame.tasks {
        text += &format!("{} {}\n", mark(task, printer), printable(&title(task)));
        for event in &task.events {
            let subject = event.1.as_ref().map_or(String::new(), |commit| {
                format!("  {}", clip(&commit.subject))
            });
            text += &format!(
                "    {}{}\n",
                printable(&describe_event(event)),
                printer.paint(DIM, &subject)
            );
        }
        for fact in &task.evidence {
            text += &format!(
                "    evidence: {}\n",
                printable(&describe_fact(fact, printer))
            );
        }
    }
    text
}

/// Short, for a row that has its task beside it.
pub fn describe_fact(fact: &Fact, printer: Printer) -> String {
    match fact {
        Fact::File {
            path, commit: None, ..
        } => format!("{} is new", printer.path(path)),
        Fact::File {
            path,
            commit: Some(commit),
            ..
        } => format!("{} added in {}", printer.path(path), commit.short_id()),
        Fact::Name { name, path, .. } => format!("{name} is in {}", printer.path(path)),
        Fact::Commit(commit) => format!("cited by {}", commit.short_id()),
        Fact::Archive { path } => format!("ticked in {}", printer.path(path)),
    }
}

/// The last one that gave the task its status. Rewording and renumbering give none.
fn main_event(task: &BlamedTask) -> Option<&Event> {
    use EventKind::{Added, Blocked, Started, Ticked, Unblocked, Unticked, Withdrawn};
    let kinds: &[EventKind] = match task.status {
        _ if task.is_withdrawn => &[Withdrawn],
        _ if task.is_ticked => &[Ticked],
        Status::Pass => &[Ticked],
        Status::Blocked => &[Blocked],
        Status::InProgress => &[Started],
        _ => &[Unticked, Unblocked, Added],
    };
    let last_of = |kinds: &[EventKind]| task.events.iter().rfind(|(kind, _)| kinds.contains(kind));
    last_of(kinds).or_else(|| last_of(&[Added]))
}

fn describe_event((kind, commit): &Event) -> String {
    let kind = json!(kind);
    let kind = kind.as_str().unwrap_or_default();
    match commit {
        Some(commit) => {
            let day = commit.author_time.split('T').next().unwrap_or_default();
            format!(
                "{kind:<6} {day} by {} in {}",
                clip_to(&commit.author, 20),
                commit.short_id()
            )
        }
        None => format!("{kind:<6} and not yet committed"),
    }
}

fn title(task: &BlamedTask) -> String {
    format!("{} {}", task.id, fold_whitespace(&task.description))
}

fn mark(task: &BlamedTask, printer: Printer) -> String {
    match task.status {
        status if status == Status::Pass || task.is_ticked => printer.paint(GREEN, "[x]"),
        Status::InProgress => printer.paint(YELLOW, "[-]"),
        Status::Blocked => printer.paint(YELLOW, "[!]"),
        _ => "[ ]".to_owned(),
    }
}
