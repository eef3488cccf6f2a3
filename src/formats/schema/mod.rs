//! Checking a document against our schemas and a team's own.

mod embedded;
mod error;

pub use embedded::{EMBEDDED, Embedded, warm_up};
pub use error::{SchemaError, SchemaErrorKind};
use jsonschema::Validator;
use jsonschema::json::JsonText;
use serde_json::Value;

use crate::model::Version;
use crate::syntax::json::Node;

pub struct Schema {
    validator: Validator<JsonText>,
    definition: Value,
    /// Where a team's own schema was read from.
    file: Option<String>,
}

impl Schema {
    /// A team's own schema. On failure, the pointer to the fault and what it is.
    pub fn of_team(definition: Value, file: &str) -> Result<Self, (String, String)> {
        let options = jsonschema::options_for::<JsonText>()
            .should_validate_formats(true)
            .offline();
        match options.build(&definition) {
            Ok(validator) => Ok(Self {
                validator,
                definition,
                file: Some(file.to_owned()),
            }),
            Err(error) => Err((error.instance_path().as_str().to_owned(), error.to_string())),
        }
    }
}

/// The version that a `tasks.json` declares, or the violation if we do not know it.
/// With no version at all, it is judged by the most lenient schema that fits, which then reports the gap.
pub fn version_of(root: Node) -> Result<Version, SchemaError> {
    let Some(declared) = root.get("version") else {
        let first_task = root.get("tasks").and_then(|tasks| tasks.elements().next());
        let is_v4 = first_task.is_some_and(|task| task.get("task_type").is_some());
        return Ok(if is_v4 { Version::V4_0 } else { Version::V3_0 });
    };
    declared
        .string()
        .and_then(|name| Version::from_name(&name))
        .ok_or_else(|| {
            let known = Version::ALL
                .iter()
                .map(|version| version.name().into())
                .collect();
            SchemaError {
                pointer: "/version".to_owned(),
                problem: SchemaErrorKind::NotAllowed(known),
                meaning: None,
                file: None,
            }
        })
}
