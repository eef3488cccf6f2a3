//! Our own schemas, compiled when a run first needs them.

use std::sync::OnceLock;

use jsonschema::Validator;
use jsonschema::json::JsonText;
use serde_json::Value;

use super::{Schema, SchemaError, error};
use crate::model::Version;
use crate::source::time::Moment;
use crate::syntax::json::Node;

/// Where a `tasks.json` schema defines a task.
const TASK: &str = "/properties/tasks/items";

pub struct Embedded {
    pub name: &'static str,
    pub text: &'static str,
    compiled: OnceLock<Schema>,
    /// The same without its one conditional, which would cost two more passes over every task.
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

/// In the order of [`Version`], then the assignment's.
pub static EMBEDDED: [Embedded; 6] = embed!(
    "tasks-1.0",
    "tasks-2.0",
    "tasks-2.1",
    "tasks-3.0",
    "tasks-4.0",
    "assignment"
);

impl Embedded {
    pub fn tasks(version: Version) -> &'static Self {
        &EMBEDDED[version as usize]
    }

    pub fn assignment() -> &'static Self {
        &EMBEDDED[Version::ALL.len()]
    }

    /// Checks against this schema and the team's, with at most one violation for each value.
    pub fn check(&self, root: Node, team: Option<&Schema>) -> Vec<SchemaError> {
        let is_healthy =
            self.unconditional().is_valid(root.inner) && subtasks_name_their_parents(root);
        let own = (!is_healthy).then(|| self.schema());
        let failed = own
            .into_iter()
            .chain(team.filter(|team| !team.validator.is_valid(root.inner)));
        let mut schema_errors: Vec<_> = failed
            .flat_map(|schema| error::collect(schema, root))
            .collect();
        schema_errors.sort_by_key(|violation| !violation.problem.is_error());
        let mut seen = rustc_hash::FxHashSet::default();
        schema_errors.retain(|violation| seen.insert(violation.pointer.clone()));
        schema_errors
    }

    fn schema(&self) -> &Schema {
        self.compiled.get_or_init(|| {
            let definition = self.strict_form();
            Schema {
                validator: compile(&definition),
                definition,
                file: None,
            }
        })
    }

    fn unconditional(&self) -> &Validator<JsonText> {
        self.unconditional.get_or_init(|| {
            let mut definition = self.strict_form();
            if let Some(Value::Object(task)) = definition.pointer_mut(TASK) {
                task.retain(|keyword, _| keyword != "if" && keyword != "then");
            }
            compile(&definition)
        })
    }

    /// Stricter than the published one, with closed objects and, once compiled, exact timestamps. A healthy file
    /// then passes in one step, and [`violation`] sorts what is left into errors, warnings and nothing.
    fn strict_form(&self) -> Value {
        let mut definition =
            serde_json::from_str(self.text).expect("a test parses each embedded schema");
        close_objects(&mut definition);
        definition
    }
}

/// The first compile in a process takes a millisecond, which another core can spend while the files are found.
pub fn warm_up() {
    let _ = std::thread::Builder::new().spawn(|| Embedded::tasks(Version::V2_0).unconditional());
}

fn compile(definition: &Value) -> Validator<JsonText> {
    let is_exact =
        |text: &str| Moment::parse(text).is_some_and(|moment| moment.looseness.is_none());
    let options = jsonschema::options_for::<JsonText>().should_validate_formats(true);
    options
        .with_format("date-time", is_exact)
        .build(definition)
        .expect("a test compiles each embedded schema")
}

/// What the conditional asks. It only says whether the whole schema needs to be run.
fn subtasks_name_their_parents(root: Node) -> bool {
    let mut tasks = root.get("tasks").into_iter().flat_map(Node::elements);
    tasks.all(|task| {
        task.members().any(|(key, value)| match &*key {
            "parent" => value.string().is_some(),
            "type" => value.string().is_none_or(|kind| kind != "subtask"),
            _ => false,
        }) || task.get("type").is_none()
    })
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
    use crate::source::Source;
    use crate::syntax::json::Document;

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
    fn the_shortcut_agrees_with_the_conditional_of_every_version() {
        let kinds = ["", r#""type": "parent","#, r#""type": "subtask","#];
        let parents = ["", r#""parent": "1","#, r#""parent": null,"#];
        for embedded in &EMBEDDED {
            let Some(task) = embedded
                .schema()
                .definition
                .pointer(TASK)
                .filter(|task| task["if"].is_object())
            else {
                continue;
            };
            let conditional = serde_json::json!({"if": task["if"], "then": task["then"]});
            for (kind, parent) in kinds
                .iter()
                .flat_map(|kind| parents.map(|parent| (kind, parent)))
            {
                for task in [
                    format!(r#"{{{kind}{parent}"id": "2"}}"#),
                    format!(r#"{{{parent}{kind}"id": "2"}}"#),
                ] {
                    let source = Source::new(
                        String::new(),
                        Ok(format!(r#"{{"tasks": [{task}]}}"#).into()),
                    );
                    assert_eq!(
                        subtasks_name_their_parents(Document::parse(&source).ok().unwrap().root()),
                        jsonschema::is_valid(&conditional, &serde_json::from_str(&task).unwrap()),
                        "{} {task}",
                        embedded.name
                    );
                }
            }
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
