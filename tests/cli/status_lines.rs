//! Headings whose status stands on a line beneath them.

use serde_json::json;

use crate::fixtures::{LIST, TWIN};
use crate::harness::Project;

fn heading(status: &str) -> [String; 2] {
    [
        "### Task 1: Index".to_owned(),
        format!("**Status**: {status}"),
    ]
}

fn listed(project: &Project, status: &str) {
    project.list(&heading(status).each_ref().map(String::as_str));
}

#[test]
fn each_status_is_read_and_an_unknown_word_states_none() {
    for (written, status, is_offered) in [
        ("✅ Complete", "pass", false),
        ("In\u{a0}Progress", "in_progress", false),
        ("`blocked`", "blocked", false),
        ("Skipped", "skipped", false),
        ("[ ] Not started", "pending", true),
        ("Done except tests", "pending", true),
        ("Blocked | Done", "pending", true),
        ("Under discussion", "pending", true),
    ] {
        let project = Project::new();
        listed(&project, written);
        let standing = project.standing();
        assert_eq!(standing["tasks"][0]["status"], status, "{written}");
        assert_eq!(standing["next"] == "1", is_offered, "{written}");
        project.run("sync specs/a").exits(0);
        project.finds("", &[]);
    }
}

#[test]
fn a_checklist_wins_over_the_line() {
    let project = Project::new();
    project.list(&["### Task 1: Index", "**Status**: Blocked", "- [x] It works"]);
    assert_eq!(project.standing()["tasks"][0]["status"], "pass");
}

#[test]
fn update_writes_the_line() {
    let project = Project::new();
    listed(&project, "⏳ Pending");
    for (command, line) in [
        ("claim a", "In Progress"),
        ("update a 1 --blocker Offline", "Blocked ⚠️ Offline"),
        ("update a 1 --blocker Late", "Blocked ⚠️ Late"),
        ("update a 1 --status pass", "Complete"),
        ("update a 1 --status pending", "Pending"),
    ] {
        project.run(command).exits(0);
        assert_eq!(project.read(LIST), heading(line).join("\n") + "\n");
    }
}

#[test]
fn a_line_alone_takes_no_completion_and_no_blocker_from_the_json() {
    for (change, stale) in [
        ("--status pass", "Pending"),
        ("--blocker Offline", "In Progress"),
    ] {
        let project = Project::with_git();
        listed(&project, "Pending");
        project.run("sync specs/a").exits(0);
        project.run(&format!("update a 1 {change}")).exits(0);
        listed(&project, stale);
        let stored = project.commit().finds("", &["drift-status 1"]).read(TWIN);
        project
            .run("sync --staged --all")
            .exits(1)
            .says("--from json");
        project.run("check --fix").exits(1);
        project.run("sync --from json").exits(0);
        assert_eq!(project.finds("", &[]).read(TWIN), stored);

        listed(&project, stale);
        project.run("sync --force").exits(0);
        assert_eq!(
            project.finds("", &[]).load(TWIN)["tasks"][0]["completed_at"],
            json!(null)
        );
    }
}
