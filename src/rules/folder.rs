//! Whether the folder has both of its files, and whether the JSON is the folder's own.

use serde_json::json;

use super::{Context, Findings, JsonRequirement, Subject};
use crate::diagnostic::{Command, Group, Label, ProjectPath, phrase};
use crate::formats;
use crate::formats::agent_os::{self, TaskFile};
use crate::source::Span;
use crate::source::paths::{self, TASKS_JSON};
use crate::source::text::quoted;

const OPT_OUT: &str = ", or set `require-json = false` in taskdrift.toml";

pub fn file_name(context: &Context, findings: &mut Findings) {
    let Subject::Misnamed(file) = context.subject else {
        return;
    };
    let name = paths::name(&file.path);
    let wanted = name.to_ascii_lowercase();
    let rename = Command::GitMove {
        from: file.path.clone(),
        to: paths::join(paths::parent(&file.path), &wanted),
    };
    findings.add(
        format!("{name} must be named {wanted}, so this spec was not checked"),
        Label::new(file, Span::default(), ""),
        phrase!["rename it, as with `", rename, "`"],
    );
}

pub fn json_missing(context: &Context, findings: &mut Findings) {
    let (Some(spec), Some(project)) = (context.spec(), context.project) else {
        return;
    };
    let Some(list) = &spec.list else { return };
    if spec.files.json.is_some() || list.tasks.is_empty() || list.has_only_line_ids() {
        return;
    }
    let Some(requirement) = project.json_requirement(spec.id()) else {
        return;
    };
    if requirement == JsonRequirement::AgentOs && agent_os::often_has_no_json(spec.path()) {
        return;
    }
    let reason = match requirement {
        JsonRequirement::Untracked => "since the one on disk is not staged",
        JsonRequirement::Committed => "though one was committed before",
        JsonRequirement::Configured => "which the configuration requires",
        JsonRequirement::AgentOs => "which some Agent OS tools read",
        JsonRequirement::Neighbours => "though most other specs under the same root have one",
    };
    let mut group = None;
    let help = match requirement {
        JsonRequirement::Untracked => {
            let add = Command::GitAdd {
                files: vec![paths::join(spec.path(), TASKS_JSON)],
            };
            phrase![
                "run `",
                Command::SyncAll,
                "` and `",
                add,
                "` (with -f if git ignores it)"
            ]
        }
        JsonRequirement::Committed => {
            let restore = Command::GitRestore {
                file: paths::join(spec.path(), TASKS_JSON),
            };
            let force = Command::ForceSync {
                spec: context.spec_path(),
            };
            phrase![
                "get it back with `",
                restore,
                "`, start afresh with `",
                force,
                "`"
            ]
        }
        _ => {
            let root = ProjectPath(formats::spec_root(spec.path()).unwrap_or_default());
            group = Some(Group {
                title: phrase!["under ", root, "/ have no tasks.json, ", reason],
                help: phrase!["run `", Command::SyncAll, "` to write them", OPT_OUT],
            });
            context.run_sync()
        }
    };
    let message = format!("this spec has no tasks.json, {reason}");
    let label = list.label_line(0, "tools cannot see these tasks");
    let finding = findings.add(message, label, help.and(OPT_OUT));
    // In the other cases there is a file to get back.
    if group.is_some() {
        finding.fix_by_sync();
    }
    finding.group = group;
}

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
