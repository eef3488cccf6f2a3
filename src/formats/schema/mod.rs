//! Checking a document against our schemas and a team's own.

mod embedded;
mod error;
mod health;

pub use embedded::{EMBEDDED, Embedded};
pub use error::{SchemaError, SchemaErrorKind};
use jsonschema::Validator;
use jsonschema::json::JsonText;
use serde_json::Value;

pub struct Schema {
    validator: Validator<JsonText>,
    definition: Value,
    /// Where a team's own schema was read from.
    file: Option<String>,
}

impl Schema {
    /// A team's own schema. On failure, the pointer to the mistake and what it is.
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
