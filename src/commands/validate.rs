//! `validate`: judges single files, and words the first error as task-schema-validate.sh does.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::{Workspace, read_file};
use crate::analysis::{AssignmentSet, Spec, SpecFiles};
use crate::diagnostic::{Finding, Level, sort_findings};
use crate::discover::config::Config;
use crate::formats::assignment::{Assignment, Stage};
use crate::rules::{self, Check, Context, Subject};
use crate::source::paths::TASKS_JSON;
use crate::source::text::clip;
use crate::source::{ReadError, SIZE_LIMIT, Source, SourceError};
use crate::syntax::json::ParseError;

/// Beside the rules of reading, those that need no other file.
static OF_ANY_JSON: &[&Check] = &[&rules::UNKNOWN_KEY, &rules::LOOSE_TIMESTAMP];
static OF_ONE_ASSIGNMENT: &[&Check] = &[
    &rules::TIME_ORDER,
    &rules::ASSIGNMENT_ID,
    &rules::ASSIGNMENT_STATE,
];

pub struct Verdict {
    /// The words after `Error: `, if the file is invalid.
    pub error: Option<String>,
    pub findings: Vec<Finding>,
}

/// `-` is standard input. With no workspace there is no configuration.
pub fn validate(file: &Path, workspace: Option<&Workspace>) -> Verdict {
    let name = file.to_string_lossy().into_owned();
    let source = if name == "-" {
        Source::new(name, read_stdin())
    } else if file.is_file() {
        read_file(file, name)
    } else {
        return Verdict {
            error: Some(format!("File not found: {name}")),
            findings: Vec::new(),
        };
    };
    let default = Config::default();
    let config = workspace.map_or(&default, |workspace| &workspace.config);
    let mut verdict = if file.ends_with(TASKS_JSON) {
        judge_task_file(&source, config)
    } else {
        judge_assignment(&source, config)
    };
    config.apply_levels(&mut verdict.findings);
    sort_findings(&mut verdict.findings);
    if let Some(first) = verdict
        .findings
        .iter()
        .find(|finding| finding.level == Level::Error)
    {
        verdict
            .error
            .get_or_insert(format!("{}: {}", source.path, first.message));
    }
    verdict
}

fn read_stdin() -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    std::io::stdin()
        .take(SIZE_LIMIT + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > SIZE_LIMIT {
        Err(ReadError::TooLarge)
    } else {
        Ok(bytes)
    }
}

fn judge_task_file(source: &Arc<Source>, config: &Config) -> Verdict {
    let files = SpecFiles::json_alone(source, false);
    let spec = Spec::parse(&files, config.tasks_schema.as_ref());
    judge(Subject::Spec(&spec), &[])
}

fn judge_assignment(source: &Arc<Source>, config: &Config) -> Verdict {
    // With the whole path as the set's root, no folder gives the file a stage.
    let file = Assignment::parse(source, &source.path, config.assignment_schema.as_ref());
    let set = AssignmentSet::new(&source.path, vec![file]);
    let mut verdict = judge(Subject::Assignments(&set), OF_ONE_ASSIGNMENT);
    if verdict.error.is_none()
        && let Ok(value) = serde_json::from_str(&source.text)
    {
        verdict.error = script_error(&value);
    }
    verdict
}

fn judge(subject: Subject, own_checks: &[&'static Check]) -> Verdict {
    let context = Context::new(subject, None, None);
    let findings = rules::run(
        &rules::reading_and(&[OF_ANY_JSON, own_checks].concat()),
        &context,
    );
    let mut error = None;
    for json in context.json_files() {
        let was_read = !matches!(json.source().error, Some(SourceError::Read(_)));
        // The script's parser takes a repeated key.
        if was_read && !matches!(json.parse_error, None | Some(ParseError::DuplicateKeys(_))) {
            error = Some(format!("Invalid JSON in {}", json.source().path));
        }
    }
    Verdict { error, findings }
}

/// The first mistake that the script would name, in its words.
fn script_error(task: &Value) -> Option<String> {
    let required = [
        "id",
        "type",
        "description",
        "context",
        "acceptance",
        "status",
        "createdAt",
    ];
    if let Some(key) = first_missing(task, &required) {
        return Some(format!("Missing required field: {key}"));
    }
    if let Some(key) = first_missing(
        &task["context"],
        &["targetFiles", "outputFiles", "requirements"],
    ) {
        return Some(format!("Missing context field: {key}"));
    }
    if first_missing(&task["acceptance"], &["criteria"]).is_some() {
        return Some("Missing acceptance.criteria".to_owned());
    }
    let status = match &task["status"] {
        Value::String(status) => status.clone(),
        other => other.to_string(),
    };
    if Stage::from_name(&status).is_none() {
        return Some(format!("Invalid status: {}", clip(&status)));
    }
    let arrays = [
        ("context", "targetFiles"),
        ("context", "outputFiles"),
        ("acceptance", "criteria"),
    ];
    let (object, key) = arrays
        .into_iter()
        .find(|&(object, key)| !task[object][key].is_array())?;
    Some(format!("{object}.{key} must be an array"))
}

/// To the script, null and false are missing too.
fn first_missing<'k>(object: &Value, keys: &[&'k str]) -> Option<&'k str> {
    keys.iter()
        .copied()
        .find(|key| matches!(object[key], Value::Null | Value::Bool(false)))
}
