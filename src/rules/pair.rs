//! Whether the folder has both of its files, and whether the JSON is the folder's own.

use std::sync::Arc;

use super::Context;
use crate::diagnostic::{Finding, Group, Label};
use crate::source::paths::{self, CurrentFolder, TASKS_JSON};
use crate::source::text::quoted;
use crate::source::{Source, Span};
use crate::spec::Spec;
use crate::workspace::discover::{Need, places};

rules! {
    JSON_MISSING: "json-missing", Error;
    MARKDOWN_MISSING: "markdown-missing", Error;
    FOREIGN_JSON: "foreign-json", Warning;
    SPEC_NAME: "spec-name", Warning;
}

const OPT_OUT: &str = "or set `require-json = false` in taskdrift.toml";

/// `first_task` is the span of the first task in `markdown`.
pub fn json_missing(
    markdown: &Arc<Source>,
    first_task: Span,
    need: Need,
    current_folder: &CurrentFolder,
) -> Finding {
    let folder = paths::parent(&markdown.path);
    let root = places::spec_root(folder).unwrap_or_default();
    let sync = format!("run `taskdrift sync {}`", current_folder.argument(folder));
    let (reason, fix) = match need {
        Need::Untracked => {
            let json = current_folder.argument(&paths::join(folder, TASKS_JSON));
            (
                "since the one on disk is not staged",
                format!("run `taskdrift sync` and `git add {json}` (with -f if git ignores it)"),
            )
        }
        Need::Committed => (
            "though one was committed before",
            format!("restore it from git, {sync}"),
        ),
        Need::Configured => ("which the configuration requires", sync),
        Need::AgentOs => ("which Agent OS tools read", sync),
        Need::Neighbours => ("though other specs under the same root have one", sync),
    };
    let label = Label::new(markdown, first_task, "tools cannot see these tasks");
    let mut finding = Finding::new(
        &JSON_MISSING,
        format!("this spec has no tasks.json, {reason}"),
        label,
        format!("{fix}, {OPT_OUT}"),
    );
    finding.group = (!matches!(need, Need::Untracked | Need::Committed)).then(|| Group {
        title: format!(
            "under {}/ have no tasks.json, {reason}",
            current_folder.show(root)
        )
        .into(),
        help: format!("run `taskdrift sync` to write them, {OPT_OUT}").into(),
    });
    finding
}

pub fn markdown_missing(spec: &Spec) -> Option<Finding> {
    let json = spec
        .json
        .as_ref()
        .filter(|_| spec.files.markdown.is_none() && !spec.is_foreign)?;
    let label = json
        .locator
        .key("/tasks", "there is nothing to compare these with");
    let help = "restore tasks.md from git, or delete tasks.json too if the spec is gone";
    Some(Finding::new(
        &MARKDOWN_MISSING,
        "tasks.md is missing beside this tasks.json",
        label,
        help,
    ))
}

pub fn foreign_json(spec: &Spec) -> Option<Finding> {
    let label = spec
        .json
        .as_ref()
        .filter(|_| spec.is_foreign)?
        .locator
        .value("", "has no `spec` key");
    let help = "if it is meant for taskdrift, give it `version`, `spec` and `tasks`; if not, turn this rule off";
    Some(Finding::new(
        &FOREIGN_JSON,
        "tasks.json is in another tool's format, so it was not compared",
        label,
        help,
    ))
}

pub(super) fn check(context: &mut Context) {
    context.findings.extend(foreign_json(context.spec));
    // A clone may give the project's root any name.
    let folder_name = paths::name(&context.spec.files.folder);
    if let Some((file, locator)) = context.stored().filter(|_| !folder_name.is_empty())
        && let Some(name) = file.spec.as_deref().filter(|name| *name != folder_name)
    {
        let message = format!(
            "`spec` is {}, but the folder is named {}",
            quoted(name),
            quoted(folder_name)
        );
        let help = format!("write \"{folder_name}\", unless the file was copied here by mistake");
        context.findings.push(Finding::new(
            &SPEC_NAME,
            message,
            locator.value("/spec", "not this folder"),
            help,
        ));
    }
}
