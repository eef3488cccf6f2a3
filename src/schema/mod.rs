//! The embedded schemas, and checking a document against them or against a team's own.

mod violation;

use std::sync::OnceLock;

use jsonschema::Validator;
use jsonschema::json::JsonText;
use serde_json::Value;
pub use violation::{Problem, Violation};

use crate::json::Node;
use crate::model::Version;
use crate::timestamp::Moment;

pub struct Embedded {
    pub name: &'static str,
    pub text: &'static str,
    compiled: OnceLock<Schema>,
}

macro_rules! embed {
    ($($name:literal),*) => {
        [$(Embedded {
            name: $name,
            text: include_str!(concat!("../../schemas/", $name, ".json")),
            compiled: OnceLock::new(),
        }),*]
    };
}

/// In the order of [`Version`], then the assignment's.
pub static EMBEDDED: [Embedded; 6] =
    embed!("tasks-1.0", "tasks-2.0", "tasks-2.1", "tasks-3.0", "tasks-4.0", "assignment");

impl Embedded {
    /// Compiles a stricter form than the published one, with closed objects and exact timestamps. A healthy file
    /// then passes in one step, and [`violation`] sorts what is left into errors, warnings and nothing.
    fn schema(&self) -> &Schema {
        self.compiled.get_or_init(|| {
            let mut definition = serde_json::from_str(self.text).expect("a test parses each embedded schema");
            close_objects(&mut definition);
            let is_exact = |text: &str| Moment::parse(text).is_some_and(|moment| moment.looseness.is_none());
            let options = jsonschema::options_for::<JsonText>().should_validate_formats(true);
            let validator = options.with_format("date-time", is_exact).build(&definition);
            Schema {
                validator: validator.expect("a test compiles each embedded schema"),
                definition,
                file: None,
            }
        })
    }
}

fn close_objects(schema: &mut Value) {
    let Value::Object(keywords) = schema else { return };
    if let Some(Value::Object(properties)) = keywords.get_mut("properties") {
        properties.values_mut().for_each(close_objects);
        keywords.insert("additionalProperties".to_owned(), Value::Bool(false));
    }
    if let Some(items) = keywords.get_mut("items") {
        close_objects(items);
    }
}

pub struct Schema {
    validator: Validator<JsonText>,
    definition: Value,
    /// Where a team's own schema was read from.
    file: Option<String>,
}

impl Schema {
    pub fn tasks(version: Version) -> &'static Self {
        EMBEDDED[version as usize].schema()
    }

    pub fn assignment() -> &'static Self {
        EMBEDDED[Version::ALL.len()].schema()
    }

    /// A team's own schema. On failure, the pointer to the fault and what it is.
    pub fn of_team(definition: Value, file: &str) -> Result<Self, (String, String)> {
        let options = jsonschema::options_for::<JsonText>().should_validate_formats(true).offline();
        match options.build(&definition) {
            Ok(validator) => Ok(Self { validator, definition, file: Some(file.to_owned()) }),
            Err(error) => Err((error.instance_path().as_str().to_owned(), error.to_string())),
        }
    }

    /// Checks against this schema and the team's, with at most one violation for each value.
    pub fn check(&self, root: Node, team: Option<&Self>) -> Vec<Violation> {
        let mut violations = Vec::new();
        for schema in [self].into_iter().chain(team).filter(|schema| !schema.validator.is_valid(root.inner)) {
            violations.extend(violation::collect(schema, root));
        }
        violations.sort_by_key(|violation| !violation.problem.is_error());
        let mut seen = rustc_hash::FxHashSet::default();
        violations.retain(|violation| seen.insert(violation.pointer.clone()));
        violations
    }
}

/// The version that a `tasks.json` declares, or the violation if we do not know it.
/// With no version at all, it is judged by the most lenient schema that fits, which then reports the gap.
pub fn version_of(root: Node) -> Result<Version, Violation> {
    let Some(declared) = root.get("version") else {
        let first_task = root.get("tasks").and_then(|tasks| tasks.elements().next());
        let is_v4 = first_task.is_some_and(|task| task.get("task_type").is_some());
        return Ok(if is_v4 { Version::V4_0 } else { Version::V3_0 });
    };
    declared.string().and_then(|name| Version::from_name(&name)).ok_or_else(|| {
        let known = Version::ALL.iter().map(|version| version.name().into()).collect();
        Violation {
            pointer: "/version".to_owned(),
            problem: Problem::NotAllowed(known),
            meaning: None,
            file: None,
        }
    })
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
                assert!(definition["description"].is_string(), "{} {path}", embedded.name);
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
