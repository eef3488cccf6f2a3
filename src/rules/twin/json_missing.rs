//! A list that should have a `tasks.json`, and has none.

use crate::diagnostic::{Command, Group, ProjectPath, phrase};
use crate::discover::JsonRequirement;
use crate::formats;
use crate::formats::agent_os;
use crate::model::ListIndex;
use crate::rules::{Context, Findings};
use crate::source::paths::{self, TASKS_JSON};

const OPT_OUT: &str = ", or set `require-json = false` in taskdrift.toml";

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
            let force = Command::on("sync --force", context.spec_path());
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
    let label = list.label_line(ListIndex::from(0), "tools cannot see these tasks");
    let finding = findings.add(message, label, help.and(OPT_OUT));
    // In the other cases there is a file to get back.
    if group.is_some() {
        finding.fix_by_sync();
    }
    finding.group = group;
}
