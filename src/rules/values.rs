//! Single JSON values: the schemas, near-miss keys and timestamps.

use serde_json::Value;

use super::Context;
use crate::diagnostic::{Finding, Label};
use crate::formats::schema::{SchemaError, SchemaErrorKind};
use crate::model::{JsonTask, TaskFile};
use crate::source::text::{as_clause, clip, fold_whitespace, list, nearest};
use crate::source::time::{Looseness, Moment};
use crate::spec::JsonFile;
use crate::syntax::json::{Locator, child_pointer, pointer_steps};

rules! {
    SCHEMA: "schema", Error;
    UNKNOWN_KEY: "unknown-key", Warning;
    LOOSE_TIMESTAMP: "loose-timestamp", Warning;
    TIME_ORDER: "time-order", Warning;
}

const WRITE_TIMESTAMP: &str =
    "write a real date and time with its zone, such as \"2026-05-04T09:30:00Z\"";

/// Words that people and agents write for a status, with the allowed ones that they mean.
const SYNONYMS: [(&[&str], &[&str]); 3] = [
    (
        &[
            "done",
            "complete",
            "completed",
            "finished",
            "passed",
            "pass",
        ],
        &["pass", "completed"],
    ),
    (
        &["todo", "open", "new", "not_started", "not-started"],
        &["pending"],
    ),
    (
        &["started", "doing", "wip", "active", "running"],
        &["in_progress", "in-progress"],
    ),
];

pub fn check_violations(json: &JsonFile, file: Option<&TaskFile>, findings: &mut Vec<Finding>) {
    for violation in &json.schema_errors {
        let place = Place::new(&violation.pointer, file);
        let mut finding = describe(violation, &place, &json.locator).field(&place.field);
        if let Some(schema) = &violation.file {
            finding.message.push_str(&format!(" (by {schema})"));
        }
        finding.task = place.task.map(|task| task.id.to_string());
        findings.push(finding);
    }
}

pub(super) fn check_times(context: &mut Context) {
    let Some((file, locator)) = context.stored() else {
        return;
    };
    for task in file
        .tasks
        .iter()
        .filter(|task| is_before(task.completed_at.as_deref(), task.started_at.as_deref()))
    {
        let completed = locator.value(&task.pointer("completed_at"), "completed");
        let started = locator.value(&task.pointer("started_at"), "started later");
        context.findings.push(
            time_order(
                &format!("task {}", clip(&task.id)),
                "started",
                completed,
                started,
            )
            .task(&task.id),
        );
    }
}

pub fn is_before(earlier: Option<&str>, later: Option<&str>) -> bool {
    let moments = earlier
        .and_then(Moment::parse)
        .and_then(|earlier| Some((earlier, Moment::parse(later?)?)));
    moments.is_some_and(|(earlier, later)| earlier.is_before(later))
}

pub fn time_order(subject: &str, beginning: &str, completed: Label, began: Label) -> Finding {
    let message = format!("{subject} was completed before it was {beginning}");
    Finding::new(
        &TIME_ORDER,
        message,
        completed,
        "correct the wrong time; check its zone too",
    )
    .related([began])
}

/// A value, named by its task and field rather than by array positions.
struct Place<'f> {
    task: Option<&'f JsonTask<'f>>,
    field: String,
}

impl<'f> Place<'f> {
    fn new(pointer: &str, file: Option<&'f TaskFile>) -> Self {
        let steps: Vec<String> = pointer_steps(pointer).collect();
        let task = match (&steps[..], file) {
            ([tasks, index, ..], Some(file)) if tasks == "tasks" => {
                index.parse().ok().and_then(|index: usize| {
                    file.tasks
                        .binary_search_by_key(&index, |task| task.index)
                        .ok()
                        .map(|at| &file.tasks[at])
                })
            }
            _ => None,
        };
        let written = |step: &String| {
            if step.parse::<usize>().is_ok() {
                format!("[{step}]")
            } else {
                format!(".{}", clip(step))
            }
        };
        let field: String = steps[if task.is_some() { 2 } else { 0 }..]
            .iter()
            .map(written)
            .collect();
        Self {
            task,
            field: field.trim_start_matches('.').to_owned(),
        }
    }

    fn name(&self) -> String {
        match (self.task, self.field.as_str()) {
            (None, "") => "the file's content".to_owned(),
            (None, field) => format!("`{field}`"),
            (Some(task), "") => format!("task {}", clip(&task.id)),
            (Some(task), field) => format!("`{field}` of task {}", clip(&task.id)),
        }
    }
}

fn describe(violation: &SchemaError, place: &Place, locator: &Locator) -> Finding {
    let (pointer, name) = (violation.pointer.as_str(), place.name());
    let key = pointer_steps(pointer).last().unwrap_or_default();
    let written = || fold_whitespace(&clip(locator.text(pointer)));
    let meaning = violation.meaning.as_deref().filter(|_| !key.is_empty());
    let with_meaning = |help: String| match meaning {
        Some(meaning) => format!("{help}: {}", as_clause(meaning)),
        None => help,
    };
    let error =
        |message: String, label: Label, help: String| Finding::new(&SCHEMA, message, label, help);
    match &violation.problem {
        SchemaErrorKind::Missing(misspelt) => {
            let object = pointer.rsplit_once('/').map_or("", |(object, _)| object);
            let (label, help) = match misspelt {
                Some(other) => (
                    locator.key(&child_pointer(object, other), "a misspelling?"),
                    format!("rename this key to `{key}`"),
                ),
                None => {
                    let anchor = place
                        .task
                        .filter(|task| task.pointer("") == object)
                        .map(|task| task.pointer("id"));
                    let label = locator.value(
                        anchor.as_deref().unwrap_or(object),
                        format!("no `{key}` in this object"),
                    );
                    (label, with_meaning(format!("add `{key}`")))
                }
            };
            error(format!("{name} is missing"), label, help)
        }
        SchemaErrorKind::MustBe(wanted) => {
            let label = locator.value(pointer, format!("expected {wanted}"));
            let is_quotable = wanted.starts_with("a string") && written().parse::<f64>().is_ok();
            let help = if is_quotable {
                format!("put it in quotes: \"{}\"", written())
            } else {
                with_meaning(format!("make it {wanted}"))
            };
            error(
                format!("{name} must be {wanted}, not {}", shown(&written())),
                label,
                help,
            )
        }
        SchemaErrorKind::NotAllowed(options) => {
            let allowed = list(options.iter().map(Value::to_string), "or");
            let help = match suggestion(written().trim_matches('"'), options) {
                Some(meant) => format!("write \"{meant}\""),
                None => format!("use {allowed}"),
            };
            error(
                format!("{name} must be {allowed}, not {}", shown(&written())),
                locator.value(pointer, "not allowed"),
                help,
            )
        }
        SchemaErrorKind::Empty => error(
            format!("{name} is empty"),
            locator.value(pointer, "empty"),
            with_meaning("fill it in".to_owned()),
        ),
        SchemaErrorKind::BadTimestamp => {
            let message = format!("{name} is not a valid timestamp: {}", written());
            error(
                message,
                locator.value(pointer, "not an RFC 3339 time"),
                WRITE_TIMESTAMP.to_owned(),
            )
        }
        SchemaErrorKind::Unexpected => error(
            format!("{name} is not allowed"),
            locator.key(pointer, "unknown key"),
            "delete or rename it".to_owned(),
        ),
        SchemaErrorKind::Other(words) => error(
            format!("{name} is invalid: {words}"),
            locator.value(pointer, ""),
            with_meaning("change it to fit the schema".to_owned()),
        ),
        SchemaErrorKind::LooseTimestamp(looseness) => {
            let lack = match looseness {
                Looseness::DateOnly => "has a date but no time",
                Looseness::NoZone => "has no time zone",
                Looseness::SpaceForT => "has a space where the T belongs",
            };
            Finding::new(
                &LOOSE_TIMESTAMP,
                format!("{name} {lack}"),
                locator.value(pointer, "tools read this differently"),
                WRITE_TIMESTAMP,
            )
        }
        SchemaErrorKind::Misspelling(known) => {
            let message = format!("{name} looks like a misspelling of `{known}`");
            Finding::new(
                &UNKNOWN_KEY,
                message,
                locator.key(pointer, "no tool reads this key"),
                format!("rename it to `{known}`"),
            )
        }
    }
}

/// A scalar as it is written; a container by its type.
fn shown(written: &str) -> &str {
    match written.as_bytes() {
        [b'{', ..] => "an object",
        [b'[', ..] => "an array",
        _ => written,
    }
}

fn suggestion<'o>(word: &str, options: &'o [Value]) -> Option<&'o str> {
    let options = options.iter().filter_map(Value::as_str);
    // Versions are a digit apart from each other, so only a missing `.0` or missing quotes is a slip.
    if word.starts_with(|c: char| c.is_ascii_digit()) {
        return options
            .clone()
            .find(|option| *option == word || option.strip_suffix(".0") == Some(word));
    }
    let meant = SYNONYMS
        .iter()
        .find(|(words, _)| words.contains(&word.to_lowercase().as_str()))
        .map(|(_, meant)| *meant);
    let by_meaning = options
        .clone()
        .find(|option| meant.is_some_and(|meant| meant.contains(option)));
    by_meaning.or_else(|| nearest(word, options))
}
