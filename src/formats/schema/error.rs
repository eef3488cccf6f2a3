//! The validator's errors as faults of single values, in the user's terms.

use jsonschema::ValidationError;
use jsonschema::error::{TypeKind, ValidationErrorKind as Kind};
use serde_json::Value;

use super::Schema;
use crate::source::text::{clip_to, list, spelling_distance};
use crate::source::time::{Looseness, Moment};
use crate::syntax::json::{Node, child_pointer, pointer_steps};

#[derive(Debug)]
pub struct SchemaError {
    /// The value at fault, or where a missing one belongs.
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

pub fn collect(schema: &Schema, root: Node) -> Vec<SchemaError> {
    let mut schema_errors = Vec::new();
    for error in schema.validator.iter_errors(root.inner) {
        let pointer = error.instance_path().as_str();
        let definition = definition_at(&schema.definition, pointer);
        for (key, problem) in problems(&error, definition, schema.file.is_none()) {
            let described = key
                .as_deref()
                .map_or(definition, |key| &definition["properties"][key]);
            schema_errors.push(SchemaError {
                pointer: key
                    .as_deref()
                    .map_or_else(|| pointer.to_owned(), |key| child_pointer(pointer, key)),
                problem,
                meaning: described["description"].as_str().map(str::to_owned),
                file: schema.file.clone(),
            });
        }
    }
    schema_errors
}

/// Each problem, with the key that it is about if that is not the failing value itself.
fn problems(
    error: &ValidationError,
    definition: &Value,
    is_ours: bool,
) -> Vec<(Option<String>, SchemaErrorKind)> {
    let problem = match error.kind() {
        Kind::Required { property } => {
            let key = property.as_str().unwrap_or_default();
            let present = error
                .instance()
                .as_object()
                .into_iter()
                .flat_map(|object| object.keys());
            let mut unknown = present.filter(|other| definition["properties"].get(other).is_none());
            let misspelt = unknown.find(|other| is_near_miss(other, key));
            return vec![(
                Some(key.to_owned()),
                SchemaErrorKind::Missing(misspelt.cloned()),
            )];
        }
        Kind::AdditionalProperties { unexpected } if is_ours => {
            let near_miss =
                |key: &String| Some((Some(key.clone()), meant_key(key, definition, error)?));
            return unexpected.iter().filter_map(near_miss).collect();
        }
        Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected } => {
            return unexpected
                .iter()
                .map(|key| (Some(key.clone()), SchemaErrorKind::Unexpected))
                .collect();
        }
        Kind::Format { format } if format == "date-time" => {
            let moment = error
                .instance()
                .as_str()
                .and_then(Moment::parse)
                .filter(|_| is_ours);
            moment.and_then(|moment| moment.looseness).map_or(
                SchemaErrorKind::BadTimestamp,
                SchemaErrorKind::LooseTimestamp,
            )
        }
        Kind::Type {
            kind: TypeKind::Single(name),
        } => SchemaErrorKind::MustBe(type_name(&name.to_string()).to_owned()),
        Kind::Type {
            kind: TypeKind::Multiple(names),
        } => {
            let mut names: Vec<&str> = names
                .iter()
                .map(|name| type_name(&name.to_string()))
                .collect();
            names.sort_by_key(|&name| name == "null");
            SchemaErrorKind::MustBe(list(names, "or"))
        }
        Kind::Enum { options } => {
            SchemaErrorKind::NotAllowed(options.as_array().cloned().unwrap_or_default())
        }
        Kind::Constant { expected_value } => {
            SchemaErrorKind::NotAllowed(vec![Value::clone(expected_value)])
        }
        Kind::MinLength { limit: 1 } | Kind::MinItems { limit: 1 } => SchemaErrorKind::Empty,
        Kind::Minimum { limit } | Kind::Maximum { limit } => SchemaErrorKind::MustBe(
            match (
                definition.get("minimum"),
                definition.get("maximum"),
                error.kind(),
            ) {
                (Some(least), Some(most), _) => format!("from {least} to {most}"),
                (_, _, Kind::Minimum { .. }) => format!("{limit} or more"),
                _ => format!("{limit} or less"),
            },
        ),
        _ => {
            SchemaErrorKind::Other(clip_to(&error.masked_with("it").to_string(), 200).into_owned())
        }
    };
    vec![(None, problem)]
}

/// A required key is left out: its absence is the error, and names the misspelling.
fn meant_key(
    unknown: &str,
    definition: &Value,
    error: &ValidationError,
) -> Option<SchemaErrorKind> {
    let is_required = |key: &str| {
        definition["required"]
            .as_array()
            .is_some_and(|keys| keys.contains(&key.into()))
    };
    let known = definition["properties"].as_object()?.keys();
    let mut near = known.filter(|key| is_near_miss(unknown, key) && !is_required(key));
    near.find(|key| error.instance().get(key).is_none())
        .map(|key| SchemaErrorKind::Misspelling(key.clone()))
}

/// Two slips count only inside a long word, since `completed_by` is no misspelling of `completed_at`.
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

/// The part of the schema that describes a value, or null where plain `properties` and `items` do not lead.
fn definition_at<'s>(schema: &'s Value, pointer: &str) -> &'s Value {
    pointer_steps(pointer).fold(schema, |schema, step| {
        schema["properties"].get(&step).unwrap_or(&schema["items"])
    })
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
