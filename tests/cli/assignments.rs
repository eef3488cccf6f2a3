//! Assignment files, and the rules across a set of them.

use serde_json::json;

use crate::fixtures::SPEC;
use crate::harness::Project;

fn queued(stage: &str, number: u32) -> String {
    format!("coordination/tasks/{stage}/task-{number:03}.json")
}

#[test]
fn each_usual_place_is_checked() {
    let in_spec = [
        format!("{SPEC}/assignments/any.json"),
        format!("{SPEC}/notes/task-001.json"),
    ];
    for path in in_spec
        .iter()
        .map(String::as_str)
        .chain(["tmp/coordination/tasks/a.json", "jobs/big-task.json"])
    {
        let project = Project::with_git();
        project
            .spec()
            .write(".gitignore", "tmp\n")
            .assignment(path, 1, json!({"status": "pend"}))
            .finds("", &["schema task-001"]);
    }
}

#[test]
fn reports_and_other_tools_files_are_not_assignments() {
    let project = Project::new();
    project
        .write("coordination/tasks/reports/a.json", "{}")
        .write("coordination/tasks/task-001-blocked.json", "{}");
    project
        .write("deploy/task-definition.json", r#"{"family": "web"}"#)
        .run("")
        .exits(0)
        .says("Nothing to check");
    project
        .write("deploy/task.json", r#"{"context": "#)
        .finds("", &["json-syntax"]);
}

#[test]
fn a_named_file_is_checked_against_its_set_but_reported_alone() {
    let project = Project::new();
    project
        .assignment(&queued("completed", 1), 1, json!({"type": ""}))
        .assignment(
            &queued("in-progress", 2),
            2,
            json!({"dependencies": ["task-001"]}),
        );
    project
        .finds(&queued("in-progress", 2), &[])
        .finds("", &["schema task-001"]);
}

#[test]
fn waiting_for_a_broken_file_is_no_second_fault() {
    let project = Project::new();
    project.write(&queued("pending", 1), "{").assignment(
        &queued("pending", 2),
        2,
        json!({"dependencies": ["task-001", "task-009"]}),
    );
    project.finds("", &["json-syntax", "unknown-reference task-002"]);
}

#[test]
fn writers_of_one_file_must_be_in_order_however_indirectly() {
    let project = Project::new();
    let writes = json!({"targetFiles": [], "outputFiles": ["a.rs"], "requirements": []});
    project.assignment(
        &queued("pending", 1),
        1,
        json!({"context": writes, "dependencies": ["task-002"]}),
    );
    project
        .assignment(&queued("pending", 2), 2, json!({}))
        .assignment(&queued("pending", 3), 3, json!({"context": writes}));
    project
        .finds("", &["file-conflict task-003"])
        .assignment(
            &queued("pending", 2),
            2,
            json!({"dependencies": ["task-003"]}),
        )
        .finds("", &[]);
    project.assignment(
        &queued("pending", 3),
        3,
        json!({"dependencies": ["task-001"]}),
    );
    project
        .run("")
        .exits(1)
        .says("task-001 -> task-002 -> task-003 -> task-001");
}

#[test]
fn a_status_may_skip_ahead_but_never_leave_a_final_stage() {
    let project = Project::with_git();
    project
        .assignment(&queued("pending", 1), 1, json!({}))
        .commit();
    project
        .git("mv coordination/tasks/pending coordination/tasks/failed")
        .finds("--staged", &[])
        .commit();
    project
        .git("mv coordination/tasks/failed coordination/tasks/completed")
        .finds("--staged", &["status-transition task-001"]);
}
