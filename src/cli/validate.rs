//! `taskdrift validate`, which keeps the output that callers of task-schema-validate.sh rely on.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::console::Console;
use super::workspace::{read_file, with_workspace};
use super::{Common, Exit, Outcome};
use crate::diagnostic::{Finding, Level, sort_findings};
use crate::model::Stage;
use crate::report::human;
use crate::rules;
use crate::source::paths::{CurrentFolder, TASKS_JSON};
use crate::source::text::{clip, printable};
use crate::source::{ReadError, SIZE_LIMIT, Source, SourceError};
use crate::spec::{AssignmentFile, JsonFile, Spec, SpecFiles};
use crate::syntax::json::ParseError;
use crate::workspace::config::Config;

#[derive(clap::Args)]
pub struct Arguments {
    /// Assignment files, or a tasks.json; `-` reads standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

/// Finding the project's configuration would need git, so only one that is given is read.
pub fn run(arguments: &Arguments, common: &Common, console: &mut Console) -> Outcome {
    if common.config.is_none() {
        return Ok(validate(arguments, &Config::default(), console));
    }
    with_workspace(&[], false, common, console, |workspace, console| {
        Ok(validate(arguments, workspace.finder.config, console))
    })
}

fn validate(arguments: &Arguments, config: &Config, console: &mut Console) -> Exit {
    if arguments.files.is_empty() {
        console.print_error("Error: Task file required\nUsage: taskdrift validate FILE...\n");
        return Exit::CouldNotRun;
    }
    let as_given = CurrentFolder::default();
    // Warnings wait, so that the first line on stderr is the first error's whichever file has it.
    let mut warnings = String::new();
    let mut has_failed = false;
    for file in &arguments.files {
        let name = file.to_string_lossy();
        let (error, mut findings) = match read(file) {
            Some(source) => judge(
                &source,
                file.file_name().is_some_and(|name| name == TASKS_JSON),
                config,
            ),
            None => (Some(format!("File not found: {name}")), Vec::new()),
        };
        sort_findings(&mut findings);
        let details = human::findings(&findings, console.error_printer(&as_given));
        has_failed |= error.is_some();
        match error {
            Some(error) => console.print_error(&format!("Error: {}\n{details}", printable(&error))),
            None => {
                console.print(&format!("✓ Valid task schema: {}\n", printable(&name)));
                warnings.push_str(&details);
            }
        }
    }
    console.print_error(&warnings);
    Exit::failed_if(has_failed)
}

fn read(file: &Path) -> Option<Arc<Source>> {
    let name = file.to_string_lossy().into_owned();
    if name != "-" {
        return file.is_file().then(|| read_file(file, name));
    }
    let mut bytes = Vec::new();
    let content = match std::io::stdin()
        .take(SIZE_LIMIT + 1)
        .read_to_end(&mut bytes)
    {
        Ok(length) if length as u64 > SIZE_LIMIT => Err(ReadError::TooLarge),
        read => read.map(|_| bytes).map_err(Into::into),
    };
    Some(Source::new(name, content))
}

/// The words after `Error: `, if the file is invalid, and all the findings.
fn judge(
    source: &Arc<Source>,
    is_task_file: bool,
    config: &Config,
) -> (Option<String>, Vec<Finding>) {
    let (script_error, mut findings) = if is_task_file {
        let files = SpecFiles::json_alone(source, false);
        let spec = Spec::parse(&files, config.tasks_schema.as_ref());
        (
            spec.json.as_ref().and_then(invalid_json),
            rules::json_errors(&spec),
        )
    } else {
        // With the whole path as the set's root, no folder gives the file a stage.
        let file = AssignmentFile::parse(source, &source.path, config.assignment_schema.as_ref());
        let field_error = || field_error(&serde_json::from_str(&source.text).ok()?);
        (
            invalid_json(&file.json).or_else(field_error),
            rules::assignments::check_file(&file),
        )
    };
    config.apply_levels(&mut findings);
    let first_error = findings
        .iter()
        .filter(|finding| finding.level == Level::Error)
        .min_by_key(|finding| finding.main.span);
    (
        script_error.or_else(|| Some(format!("{}: {}", source.path, first_error?.message))),
        findings,
    )
}

fn invalid_json(json: &JsonFile) -> Option<String> {
    let source = json.locator.source;
    match (&json.error, &source.error) {
        (None | Some(ParseError::DuplicateKeys(_)), _) | (_, Some(SourceError::Read(_))) => None,
        _ => Some(format!("Invalid JSON in {}", source.path)),
    }
}

/// The first fault that the script would name, in its words. To it, null and false are missing too.
fn field_error(task: &Value) -> Option<String> {
    let is_missing = |value: &Value| matches!(value, Value::Null | Value::Bool(false));
    let first_missing = |object: &Value, keys: &[&'static str]| {
        keys.iter().copied().find(|key| is_missing(&object[key]))
    };
    if let Some(key) = first_missing(
        task,
        &[
            "id",
            "type",
            "description",
            "context",
            "acceptance",
            "status",
            "createdAt",
        ],
    ) {
        return Some(format!("Missing required field: {key}"));
    } else if let Some(key) = first_missing(
        &task["context"],
        &["targetFiles", "outputFiles", "requirements"],
    ) {
        return Some(format!("Missing context field: {key}"));
    } else if is_missing(&task["acceptance"]["criteria"]) {
        return Some("Missing acceptance.criteria".to_owned());
    }
    let status = &task["status"];
    if status.as_str().and_then(Stage::from_name).is_none() {
        return Some(format!(
            "Invalid status: {}",
            clip(
                &status
                    .as_str()
                    .map_or_else(|| status.to_string(), str::to_owned)
            )
        ));
    }
    let arrays = [
        ("context", "targetFiles"),
        ("context", "outputFiles"),
        ("acceptance", "criteria"),
    ];
    arrays
        .iter()
        .find(|(object, key)| !task[object][key].is_array())
        .map(|(object, key)| format!("{object}.{key} must be an array"))
}
