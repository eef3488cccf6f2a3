//! Single JSON values that do not fit their schema.

use serde_json::Value;

use crate::diagnostic::Label;
use crate::formats::agent_os::{Field, TaskFile};
use crate::formats::schema::{SchemaError, SchemaErrorKind};
use crate::model::JsonIndex;
use crate::rules::{Context, Findings};
use crate::source::text::{as_clause, clip, fold_whitespace, list, nearest, spelling_distance};
use crate::source::time::Looseness;
use crate::syntax::json::{Locator, child_pointer, pointer_steps};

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

pub fn schema(context: &Context, findings: &mut Findings) {
    report(context, findings, SchemaErrorKind::is_error);
}

pub fn unknown_key(context: &Context, findings: &mut Findings) {
    report(context, findings, |kind| {
        matches!(kind, SchemaErrorKind::Misspelling(_))
    });
}

pub fn loose_timestamp(context: &Context, findings: &mut Findings) {
    report(context, findings, |kind| {
        matches!(kind, SchemaErrorKind::LooseTimestamp(_))
    });
}

fn report(context: &Context, findings: &mut Findings, is_wanted: fn(&SchemaErrorKind) -> bool) {
    let file = context.spec().and_then(|spec| spec.file.as_ref());
    for json in context.json_files() {
        for error in json
            .schema_errors
            .iter()
            .filter(|error| is_wanted(&error.problem))
        {
            let value = BadValue::new(error, &json.locator, file);
            let Wording {
                mut message,
                label,
                help,
            } = value.describe();
            if let Some(schema) = &error.file {
                message += &format!(" (by {schema})");
            }
            let finding = findings.add(message, label, help).field(&value.field);
            if let Some(status) = value.respelt_status() {
                finding.replace_with(status.to_string());
            }
            if let Some((file, task)) = value.task {
                finding.task(file.id(task));
            }
        }
    }
}

struct Wording {
    message: String,
    label: Label,
    help: String,
}

/// A value, named by its task and field rather than by array positions.
struct BadValue<'v> {
    error: &'v SchemaError,
    locator: &'v Locator<'v>,
    task: Option<(&'v TaskFile<'v>, JsonIndex)>,
    /// As in `parallelization.blocks[0]`.
    field: String,
    /// How many steps lead to it from its task, or else from the root.
    depth: usize,
}

impl<'v> BadValue<'v> {
    fn new(error: &'v SchemaError, locator: &'v Locator, file: Option<&'v TaskFile>) -> Self {
        let (task, steps) = match file.and_then(|file| Some((file, file.task_at(&error.pointer)?)))
        {
            Some((file, (task, steps))) => (Some((file, task)), steps),
            None => (None, pointer_steps(&error.pointer).collect()),
        };
        let mut field = String::new();
        for step in &steps {
            if step.parse::<usize>().is_ok() {
                field += &format!("[{step}]");
            } else {
                field += &format!(".{}", clip(step));
            }
        }
        let field = field.trim_start_matches('.').to_owned();
        Self {
            error,
            locator,
            task,
            field,
            depth: steps.len(),
        }
    }

    fn describe(&self) -> Wording {
        let name = self.name();
        match &self.error.problem {
            SchemaErrorKind::Missing(misspelt) => self.missing(misspelt.as_deref()),
            SchemaErrorKind::MustBe(wanted) => self.of_wrong_type(wanted),
            SchemaErrorKind::NotAllowed(options) => self.not_allowed(options),
            SchemaErrorKind::Empty => Wording {
                message: format!("{name} is empty"),
                label: self.label("empty"),
                help: self.with_meaning("fill it in"),
            },
            SchemaErrorKind::BadTimestamp => Wording {
                message: format!("{name} is not a valid timestamp: {}", self.written()),
                label: self.label("not an RFC 3339 time"),
                help: WRITE_TIMESTAMP.to_owned(),
            },
            SchemaErrorKind::Unexpected => Wording {
                message: format!("{name} is not allowed"),
                label: self.locator.key(&self.error.pointer, "unknown key"),
                help: "delete or rename it".to_owned(),
            },
            SchemaErrorKind::Other(words) => Wording {
                message: format!("{name} is invalid: {words}"),
                label: self.label(""),
                help: self.with_meaning("change it to fit the schema"),
            },
            SchemaErrorKind::LooseTimestamp(looseness) => Wording {
                message: match looseness {
                    Looseness::DateOnly => format!("{name} has a date but no time"),
                    Looseness::NoZone => format!("{name} has no time zone"),
                    Looseness::SpaceForT => format!("{name} has a space where the T belongs"),
                },
                label: self.label("tools read this differently"),
                help: WRITE_TIMESTAMP.to_owned(),
            },
            SchemaErrorKind::Misspelling(known) => Wording {
                message: format!("{name} looks like a misspelling of `{known}`"),
                label: self
                    .locator
                    .key(&self.error.pointer, "no tool reads this key"),
                help: format!("rename it to `{known}`"),
            },
        }
    }

    fn missing(&self, misspelt: Option<&str>) -> Wording {
        let message = format!("{} is missing", self.name());
        let key = self.key();
        let object = self
            .error
            .pointer
            .rsplit_once('/')
            .map_or("", |(object, _)| object);
        if let Some(other) = misspelt {
            let label = self
                .locator
                .key(&child_pointer(object, other), "a misspelling?");
            return Wording {
                message,
                label,
                help: format!("rename this key to `{key}`"),
            };
        }
        let note = format!("no `{key}` in this object");
        let label = match self.task {
            // A task's id says more than its opening brace.
            Some((file, task)) if self.depth == 1 => file.label(task, Field::Id, note),
            _ => self.locator.value(object, note),
        };
        Wording {
            message,
            label,
            help: self.with_meaning(&format!("add `{key}`")),
        }
    }

    fn of_wrong_type(&self, wanted: &str) -> Wording {
        let written = self.written();
        let help = if wanted.starts_with("a string") && written.parse::<f64>().is_ok() {
            format!("put it in quotes: \"{written}\"")
        } else {
            self.with_meaning(&format!("make it {wanted}"))
        };
        Wording {
            message: format!("{} must be {wanted}, not {}", self.name(), shown(&written)),
            label: self.label(format!("expected {wanted}")),
            help,
        }
    }

    fn not_allowed(&self, options: &[Value]) -> Wording {
        let written = self.written();
        let allowed = list(options.iter().map(Value::to_string), "or");
        let help = match suggestion(written.trim_matches('"'), options) {
            Some(meant) => format!("write \"{meant}\""),
            None => format!("use {allowed}"),
        };
        Wording {
            message: format!("{} must be {allowed}, not {}", self.name(), shown(&written)),
            label: self.label("not allowed"),
            help,
        }
    }

    /// The status that the value is, but for its case and separator. A synonym would be a guess.
    fn respelt_status(&self) -> Option<&'v Value> {
        let SchemaErrorKind::NotAllowed(options) = &self.error.problem else {
            return None;
        };
        if self.field != "status" {
            return None;
        }
        let written = self.written();
        options
            .iter()
            .find(|option| spelling_distance(&written, &option.to_string()) == 0)
    }

    fn name(&self) -> String {
        match (self.task, self.field.as_str()) {
            (None, "") => "the file's content".to_owned(),
            (None, field) => format!("`{field}`"),
            (Some((file, task)), "") => format!("task {}", clip(file.id(task))),
            (Some((file, task)), field) => format!("`{field}` of task {}", clip(file.id(task))),
        }
    }

    fn key(&self) -> String {
        pointer_steps(&self.error.pointer)
            .last()
            .unwrap_or_default()
    }

    fn written(&self) -> String {
        fold_whitespace(&clip(self.locator.text(&self.error.pointer)))
    }

    fn label(&self, note: impl Into<String>) -> Label {
        self.locator.value(&self.error.pointer, note)
    }

    /// Adds the schema's description of the value.
    fn with_meaning(&self, help: &str) -> String {
        match &self.error.meaning {
            Some(meaning) if !self.key().is_empty() => format!("{help}: {}", as_clause(meaning)),
            _ => help.to_owned(),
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
    let mut options = options.iter().filter_map(Value::as_str);
    // Versions are a digit apart from each other, so only a missing `.0` or missing quotes is a slip.
    if word.starts_with(|c: char| c.is_ascii_digit()) {
        return options.find(|option| *option == word || option.strip_suffix(".0") == Some(word));
    }
    for (synonyms, meant) in SYNONYMS {
        if synonyms.contains(&word.to_lowercase().as_str())
            && let Some(option) = options.clone().find(|option| meant.contains(option))
        {
            return Some(option);
        }
    }
    nearest(word, options)
}
