//! The validator's errors, each tied to a single value and put in the user's terms.

use jsonschema::ValidationError;
use jsonschema::error::{TypeKind, ValidationErrorKind as Kind};
use jsonschema::json::JsonText;
use serde_json::Value;

use super::Schema;
use crate::source::text::{clip_to, list, spelling_distance};
use crate::source::time::{Looseness, Moment};
use crate::syntax::json::{Document, child_pointer, pointer_steps};

#[derive(Debug)]
pub struct SchemaError {
    /// The value that is wrong, or where a missing one belongs.
    pub pointer: String,
    pub problem: SchemaErrorKind,
    /// The schema's description of the value.
    pub meaning: Option<String>,
    /// The team's schema that objects, if it is not ours.
    pub file: Option<String>,
}

#[derive(Debug)]
pub enum SchemaErrorKind {
    /// Holds a key of the same object that was probably meant to be this one.
    Missing(Option<String>),
    /// What it must be: "a string or null", "from 0 to 1".
    MustBe(String),
    NotAllowed(Vec<Value>),
    Empty,
    BadTimestamp,
    Unexpected,
    /// In the validator's words, for keywords that only a team's schema uses.
    Other(String),
    LooseTimestamp(Looseness),
    /// An unknown key, and the absent one that it nearly spells.
    Misspelling(String),
}

impl SchemaErrorKind {
    pub fn is_error(&self) -> bool {
        !matches!(self, Self::LooseTimestamp(_) | Self::Misspelling(_))
    }
}

pub fn collect(schema: &Schema, document: &Document) -> Vec<SchemaError> {
    let text = JsonText::parse(document.text.as_bytes()).expect("a document is strict JSON");
    if schema.validator.is_valid(text.root()) {
        return Vec::new();
    }
    let is_ours = schema.file.is_none();
    let mut errors = Vec::new();
    for error in schema.validator.iter_errors(text.root()) {
        let pointer = error.instance_path().as_str();
        let definition = definition_at(&schema.definition, pointer);
        for (key, kind) in kinds_by_key(&error, definition, is_ours) {
            let (pointer, definition) = match key {
                Some(key) => (child_pointer(pointer, key), &definition["properties"][key]),
                None => (pointer.to_owned(), definition),
            };
            errors.push(SchemaError {
                pointer,
                problem: kind,
                meaning: definition["description"].as_str().map(str::to_owned),
                file: schema.file.clone(),
            });
        }
    }
    errors
}

/// What is wrong, each with the key that it is about if that is not the failing value itself.
fn kinds_by_key<'e>(
    error: &'e ValidationError,
    definition: &Value,
    is_ours: bool,
) -> Vec<(Option<&'e str>, SchemaErrorKind)> {
    let mut kinds = Vec::new();
    match error.kind() {
        Kind::Required { property } => {
            let key = property.as_str().unwrap_or_default();
            let misspelt = misspelling_of(key, definition, error);
            kinds.push((Some(key), SchemaErrorKind::Missing(misspelt)));
        }
        // Our schemas forbid other keys only so that misspellings come to light.
        Kind::AdditionalProperties { unexpected } if is_ours => {
            for key in unexpected {
                if let Some(meant) = meant_key(key, definition, error) {
                    kinds.push((Some(key), SchemaErrorKind::Misspelling(meant)));
                }
            }
        }
        Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected } => {
            for key in unexpected {
                kinds.push((Some(key), SchemaErrorKind::Unexpected));
            }
        }
        _ => kinds.push((None, kind_of_value(error, definition, is_ours))),
    }
    kinds
}

fn kind_of_value(error: &ValidationError, definition: &Value, is_ours: bool) -> SchemaErrorKind {
    match error.kind() {
        Kind::Format { format } if format == "date-time" => match looseness(error) {
            Some(looseness) if is_ours => SchemaErrorKind::LooseTimestamp(looseness),
            _ => SchemaErrorKind::BadTimestamp,
        },
        Kind::Type { kind } => SchemaErrorKind::MustBe(type_names(kind)),
        Kind::Enum { options } => {
            SchemaErrorKind::NotAllowed(options.as_array().cloned().unwrap_or_default())
        }
        Kind::Constant { expected_value } => {
            SchemaErrorKind::NotAllowed(vec![Value::clone(expected_value)])
        }
        Kind::MinLength { limit: 1 } | Kind::MinItems { limit: 1 } => SchemaErrorKind::Empty,
        Kind::Minimum { limit } => {
            SchemaErrorKind::MustBe(range(definition).unwrap_or_else(|| format!("{limit} or more")))
        }
        Kind::Maximum { limit } => {
            SchemaErrorKind::MustBe(range(definition).unwrap_or_else(|| format!("{limit} or less")))
        }
        _ => {
            let message = error.masked_with("it").to_string();
            SchemaErrorKind::Other(clip_to(&message, 200).into_owned())
        }
    }
}

fn looseness(error: &ValidationError) -> Option<Looseness> {
    Moment::parse(error.instance().as_str()?)?.looseness
}

/// Nothing unless the value is bounded at both ends.
fn range(definition: &Value) -> Option<String> {
    let least = definition.get("minimum")?;
    let most = definition.get("maximum")?;
    Some(format!("from {least} to {most}"))
}

/// The object's unknown key that nearly spells a missing one.
fn misspelling_of(missing: &str, definition: &Value, error: &ValidationError) -> Option<String> {
    let mut present = error.instance().as_object()?.keys();
    present
        .find(|key| definition["properties"].get(key).is_none() && is_near_miss(key, missing))
        .cloned()
}

/// The absent key that an unknown one nearly spells. A required key is left out: its absence is the
/// error, and names the misspelling.
fn meant_key(unknown: &str, definition: &Value, error: &ValidationError) -> Option<String> {
    for key in definition["properties"].as_object()?.keys() {
        if is_near_miss(unknown, key)
            && !is_required(key, definition)
            && error.instance().get(key).is_none()
        {
            return Some(key.clone());
        }
    }
    None
}

fn is_required(key: &str, definition: &Value) -> bool {
    let required = definition["required"].as_array();
    required.is_some_and(|keys| keys.iter().any(|other| other == key))
}

/// Two slips count only inside a long word, since `completed_by` is no misspelling of
/// `completed_at`.
fn is_near_miss(unknown: &str, known: &str) -> bool {
    if unknown.len().abs_diff(known.len()) > 3 || known.starts_with('$') {
        return false;
    }
    let has_same_ends = unknown.bytes().next() == known.bytes().next()
        && unknown.bytes().last() == known.bytes().last();
    let allowed = match known.len() {
        0..=3 => 0,
        8.. if has_same_ends => 2,
        _ => 1,
    };
    spelling_distance(unknown, known) <= allowed
}

/// The part of the schema that describes a value, or null where plain `properties` and `items` do
/// not lead.
fn definition_at<'s>(schema: &'s Value, pointer: &str) -> &'s Value {
    pointer_steps(pointer).fold(schema, |schema, step| {
        schema["properties"].get(&step).unwrap_or(&schema["items"])
    })
}

fn type_names(kind: &TypeKind) -> String {
    match kind {
        TypeKind::Single(name) => type_name(&name.to_string()).to_owned(),
        TypeKind::Multiple(names) => {
            let mut names: Vec<&str> = names
                .iter()
                .map(|name| type_name(&name.to_string()))
                .collect();
            // "A string or null" reads better than the other way round.
            names.sort_by_key(|&name| name == "null");
            list(names, "or")
        }
    }
}

fn type_name(keyword: &str) -> &'static str {
    match keyword {
        "string" => "a string",
        "integer" => "a whole number",
        "number" => "a number",
        "boolean" => "true or false",
        "array" => "an array",
        "object" => "an object",
        _ => "null",
    }
}
