//! A `tasks.json` that has no list, or is not its folder's own.

use serde_json::json;

use crate::formats::agent_os::TaskFile;
use crate::rules::{Context, Findings};
use crate::source::paths;
use crate::source::text::quoted;

pub fn markdown_missing(context: &Context, findings: &mut Findings) {
    let Some(spec) = context.spec() else { return };
    if let (Some(json), None) = (&spec.json, &spec.files.markdown)
        && !spec.is_foreign
    {
        let label =
            TaskFile::label_tasks_in(&json.locator, "there is nothing to compare these with");
        let help = "restore tasks.md from git, or delete tasks.json too if the spec is gone";
        findings.add("tasks.md is missing beside this tasks.json", label, help);
    }
}

pub fn foreign_json(context: &Context, findings: &mut Findings) {
    let Some(spec) = context.spec() else { return };
    if let Some(json) = &spec.json
        && spec.is_foreign
    {
        findings.add(
            "tasks.json is in another tool's format, so it was not compared",
            json.locator.value("", "has no `spec` key"),
            "if it is meant for taskdrift, give it `version`, `spec` and `tasks`; \
             if not, turn this rule off",
        );
    }
}

pub fn spec_name(context: &Context, findings: &mut Findings) {
    let (Some(spec), Some(file)) = (context.spec(), context.task_file()) else {
        return;
    };
    let Some(name) = &file.spec else { return };
    let folder = paths::name(spec.path());
    // A clone may give the project's root any name.
    if folder.is_empty() || name == folder {
        return;
    }
    let message = format!(
        "`spec` is {}, but the folder is named {}",
        quoted(name),
        quoted(folder)
    );
    let help = format!("write \"{folder}\", unless the file was copied here by mistake");
    findings
        .add(message, file.label_spec("not this folder"), help)
        .replace_with(json!(folder).to_string());
}
