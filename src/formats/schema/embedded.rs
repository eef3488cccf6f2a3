//! Our own schemas, compiled when a run first needs them.

use std::sync::OnceLock;

use jsonschema::Validator;
use jsonschema::json::JsonText;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::{Schema, SchemaError, error};
use crate::source::time::Moment;
use crate::syntax::json::Node;

pub struct Embedded {
    pub name: &'static str,
    pub text: &'static str,
    compiled: OnceLock<Schema>,
    /// Without the `if` of a task, which costs almost as much as all the rest.
    unconditional: OnceLock<Validator<JsonText>>,
}

macro_rules! embed {
    ($($name:literal),*) => {
        [$(Embedded {
            name: $name,
            text: include_str!(concat!("../../../schemas/", $name, ".json")),
            compiled: OnceLock::new(),
            unconditional: OnceLock::new(),
        }),*]
    };
}

pub static EMBEDDED: [Embedded; 6] = embed!(
    "tasks-1.0",
    "tasks-2.0",
    "tasks-2.1",
    "tasks-3.0",
    "tasks-4.0",
    "assignment"
);

impl Embedded {
    /// By its name, or for `tasks.json` by its version alone.
    pub fn find(name: &str) -> Option<&'static Self> {
        EMBEDDED
            .iter()
            .find(|schema| schema.name == name || schema.name.strip_prefix("tasks-") == Some(name))
    }

    pub fn assignment() -> &'static Self {
        &EMBEDDED[EMBEDDED.len() - 1]
    }

    /// Whether a `tasks.json` passes, given that each of its subtasks names a parent.
    pub fn passes_with_parents(&self, root: Node) -> bool {
        let validator = self.unconditional.get_or_init(|| {
            let mut definition = self.strict_definition();
            if let Some(Value::Object(task)) = definition.pointer_mut("/properties/tasks/items") {
                task.retain(|keyword, _| keyword != "if" && keyword != "then");
            }
            compile(&definition)
        });
        validator.is_valid(root.inner)
    }

    /// Checks against this schema and the team's, with at most one error for each value.
    pub fn check(&self, root: Node, team: Option<&Schema>) -> Vec<SchemaError> {
        let mut errors = Vec::new();
        if !self.schema().validator.is_valid(root.inner) {
            errors.extend(error::collect(self.schema(), root));
        }
        if let Some(team) = team.filter(|team| !team.validator.is_valid(root.inner)) {
            errors.extend(error::collect(team, root));
        }
        errors.sort_by_key(|error| !error.problem.is_error());
        let mut seen = FxHashSet::default();
        errors.retain(|error| seen.insert(error.pointer.clone()));
        errors
    }

    /// Stricter than the published one, with closed objects and exact timestamps. A healthy file then
    /// passes in one step, and [`error`] sorts what is left into errors, warnings and nothing.
    fn strict_definition(&self) -> Value {
        let mut definition =
            serde_json::from_str(self.text).expect("a test parses each embedded schema");
        close_objects(&mut definition);
        definition
    }

    fn schema(&self) -> &Schema {
        self.compiled.get_or_init(|| {
            let definition = self.strict_definition();
            Schema {
                validator: compile(&definition),
                definition,
                file: None,
            }
        })
    }
}

fn compile(definition: &Value) -> Validator<JsonText> {
    jsonschema::options_for::<JsonText>()
        .should_validate_formats(true)
        .with_format("date-time", is_exact_timestamp)
        .build(definition)
        .expect("a test compiles each embedded schema")
}

fn is_exact_timestamp(text: &str) -> bool {
    Moment::parse(text).is_some_and(|moment| moment.looseness.is_none())
}

fn close_objects(schema: &mut Value) {
    let Value::Object(keywords) = schema else {
        return;
    };
    if let Some(Value::Object(properties)) = keywords.get_mut("properties") {
        properties.values_mut().for_each(close_objects);
        keywords.insert("additionalProperties".to_owned(), Value::Bool(false));
    }
    if let Some(items) = keywords.get_mut("items") {
        close_objects(items);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each key's definition, by its path.
    fn definitions(schema: &Value, path: &str, found: &mut Vec<(String, Value)>) {
        for (key, property) in schema["properties"].as_object().into_iter().flatten() {
            let mut own = property.as_object().unwrap().clone();
            own.retain(|keyword, _| keyword != "properties" && keyword != "items");
            found.push((format!("{path}/{key}"), Value::Object(own)));
            definitions(property, &format!("{path}/{key}"), found);
            definitions(&property["items"], &format!("{path}/{key}"), found);
        }
    }

    #[test]
    fn every_key_is_described_and_the_versions_agree_on_the_keys_they_share() {
        let mut first_seen = std::collections::BTreeMap::new();
        for embedded in &EMBEDDED {
            let mut found = Vec::new();
            definitions(&embedded.schema().definition, "", &mut found);
            for (path, definition) in found {
                assert!(
                    definition["description"].is_string(),
                    "{} {path}",
                    embedded.name
                );
                let may_differ =
                    ["/version", "/tasks/status", "/summary/total_tasks"].contains(&path.as_str());
                if !may_differ && embedded.name != "assignment" {
                    assert_eq!(
                        first_seen.entry(path.clone()).or_insert(definition.clone()),
                        &definition,
                        "{path}"
                    );
                }
            }
        }
    }
}
