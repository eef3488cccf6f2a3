//! `status`

use serde_json::json;

use crate::fixtures::{JSON, MD, healthy};
use crate::harness::{NOON, Project, Ran};

#[test]
fn the_screen_folds_finished_specs() {
    let project = healthy();
    project
        .write("openspec/changes/old/tasks.md", "- [x] 1. A\n")
        .run("update recipe-import 2.1 --status in_progress")
        .exits(0);
    project
        .write("specs/new/tasks.md", "- [x] 1. A\n")
        .run("sync specs/new")
        .exits(0);
    insta::assert_snapshot!(project.run("status").exits(0).stdout);
}

#[test]
fn the_json_has_every_documented_field() {
    let project = healthy();
    let mut spec = project.run("status --format json").json()["specs"][0].take();
    assert_eq!(
        spec["tasks"].take()[1],
        json!({"id": "1.1", "parent": "1", "status": "pass", "description": "Fetch a page in src/fetch.rs", "line": 5, "blocker": null, "withdrawn": false, "taken_by": null, "idle_seconds": null})
    );
    assert_eq!(spec["summary"].take(), project.load(JSON)["summary"]);
    let wanted = json!({
        "path": "specs/recipe-import", "summary": null, "next": "1.2", "blocked": ["2.2"], "recently_completed": ["1.1"], "ready": ["1", "2"],
        "current_wave": 1, "total_waves": 2, "completed_waves": 0, "remaining_minutes": 30, "tasks": null,
        "progress": {"done": 1, "total": 8}, "archived": false, "closed": null, "available": ["1.2", "2.1"], "open_boxes": 0, "unread_lines": 0,
        "last_changed": null, "likely_done": [],
    });
    assert_eq!(spec, wanted);
    let tomorrow = Ran::of(
        project
            .taskdrift("status --format json")
            .env("SOURCE_DATE_EPOCH", (NOON + 86_400).to_string()),
    );
    assert_eq!(tomorrow.json()["specs"][0]["recently_completed"], json!([]));
}

#[test]
fn the_next_task_waits_for_its_parents_prerequisites() {
    let project = Project::new();
    project.write(MD, "- [ ] 1. A (depends on 2)\n  - [ ] 1.1 B\n- [ ] 2. C\n");
    assert_eq!(
        project.run("status --format json").json()["specs"][0]["next"],
        "2"
    );
}

#[test]
fn drift_is_mentioned_and_an_unreadable_spec_fails() {
    let project = healthy();
    project.tick("1.2").run("status").exits(0).says("drifted");
    project
        .write(JSON, "{")
        .run("status")
        .exits(1)
        .says("specs/recipe-import is left out");
}

#[test]
fn a_queue_shows_who_holds_what_and_what_is_free() {
    let project = Project::new();
    let add = |stage: &str, number: u32, dependencies: &[&str]| {
        let path = format!("coordination/tasks/{stage}/task-{number:03}.json");
        project.assignment(&path, number, json!({"dependencies": dependencies}));
    };
    add("in-progress", 1, &[]);
    add("completed", 2, &[]);
    add("pending", 3, &["task-001"]);
    add("pending", 4, &["task-002"]);
    add("pending", 5, &["task-002", "task-009"]);
    let queue = project.run("status --format json").exits(0).json()["queues"][0].take();
    assert_eq!(queue["available"], json!(["task-004"]));
    assert_eq!(
        queue["assignments"][0],
        json!({"id": "task-001", "status": "in-progress", "assigned_to": "worker-1"})
    );
    project
        .run("status")
        .says("5 assignments: 3 pending, 1 in-progress, 1 completed")
        .says("worker-1: task-001");
}

#[test]
fn a_finished_spec_keeps_its_name_from_within_its_folder() {
    let project = crate::fixtures::based(&["- [x] 1. Fire"]);
    project.list_at("specs/b", &["- [ ] 1. Glaze"]);
    project.run_in("specs/a", "status").says("(1): a\n");
}
