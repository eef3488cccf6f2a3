//! Our own schemas, compiled when a run first needs them.

use std::sync::OnceLock;

use jsonschema::Validator;
use jsonschema::json::JsonText;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::health::{Expected, is_exact_timestamp};
use super::{Schema, SchemaError, error};
use crate::syntax::json::Document;

pub struct Embedded {
    pub name: &'static str,
    pub text: &'static str,
    compiled: OnceLock<Schema>,
    expected: OnceLock<Expected>,
}

macro_rules! embed {
    ($($name:literal),*) => {
        [$(Embedded {
            name: $name,
            text: include_str!(concat!("../../../schemas/", $name, ".json")),
            compiled: OnceLock::new(),
            expected: OnceLock::new(),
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

    /// Checks against this schema and the team's, with at most one error for each value.
    pub fn check(&self, document: &Document, team: Option<&Schema>) -> Vec<SchemaError> {
        let mut errors = Vec::new();
        if !self.is_passed_by(document) {
            errors.extend(error::collect(self.schema(), document));
        }
        if let Some(team) = team {
            errors.extend(error::collect(team, document));
        }
        errors.sort_by_key(|error| !error.problem.is_error());
        let mut seen = FxHashSet::default();
        errors.retain(|error| seen.insert(error.pointer.clone()));
        errors
    }

    fn is_passed_by(&self, document: &Document) -> bool {
        let expected = self.expected.get_or_init(|| {
            Expected::of(&self.strict_definition()).expect("a test reads each embedded schema")
        });
        expected.is_met_by(document.root())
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
    use serde_json::json;

    use super::*;
    use crate::source::Source;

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

    /// A value that passes, with every key that the schema knows.
    fn example(schema: &Value) -> Value {
        let kind = schema["type"].get(0).unwrap_or(&schema["type"]);
        match (schema.get("const").or(schema["enum"].get(0)), kind.as_str()) {
            (Some(option), _) => option.clone(),
            (_, Some("string")) => json!("2026-01-02T03:04:05Z"),
            (_, Some("boolean")) => json!(true),
            (_, Some("array")) => json!([example(&schema["items"])]),
            (_, Some("object")) => match schema["properties"].as_object() {
                Some(known) => known.iter().map(|(key, own)| (key, example(own))).collect(),
                None => json!({"other": ["1"]}),
            },
            _ => json!(1),
        }
    }

    /// The value with one thing changed, in every way and at every depth.
    fn variants(value: &Value) -> Vec<Value> {
        let others = json!([null, true, -1, 0, 0.5, 1.0, 101, 1e300, "", "x", "subtask", "skipped",
        "red", "2026-01-02", [], [1], {}, {"id": 1}]);
        let mut found = others.as_array().unwrap().clone();
        if let Some(first) = value.get(0) {
            found.extend(variants(first).into_iter().map(|item| json!([item])));
        }
        for (key, member) in value.as_object().into_iter().flatten() {
            let mut changed = value.clone();
            for other in variants(member) {
                changed[key] = other;
                found.push(changed.clone());
            }
            changed.as_object_mut().unwrap().shift_remove(key);
            found.push(changed.clone());
            let mut misspelt = key.clone();
            misspelt.replace_range(key.len() / 2..=key.len() / 2, "?");
            changed[misspelt] = member.clone();
            found.push(changed);
        }
        found
    }

    #[test]
    fn the_health_check_agrees_with_the_validator() {
        for embedded in &EMBEDDED {
            let schema = embedded.schema();
            let healthy = example(&schema.definition);
            let subtask = healthy
                .to_string()
                .replace(r#""type":"parent""#, r#""type":"subtask""#);
            let mut verdicts = [0, 0];
            for value in [healthy, subtask.parse().unwrap()]
                .iter()
                .flat_map(variants)
            {
                let source = Source::new(String::new(), Ok(value.to_string().into()));
                let passes = embedded.is_passed_by(&Document::parse(&source).unwrap());
                let text = JsonText::parse(source.text.as_bytes()).unwrap();
                assert_eq!(passes, schema.validator.is_valid(text.root()), "{value}");
                verdicts[usize::from(passes)] += 1;
            }
            assert!(verdicts[0] > 50 && verdicts[1] > 50, "{verdicts:?}");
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
