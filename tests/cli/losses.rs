//! What a write may never lose, and faults that must not pass in silence.

use serde_json::json;

use crate::fixtures::{JSON, LIST, MD, SPEC, TWIN, committed};
use crate::harness::Project;

#[test]
fn work_that_only_the_json_records_is_not_reopened() {
    let project = committed();
    let before = project.set("1.2", json!({"status": "pass"})).read(JSON);
    project.run("sync").exits(1).says("sync --from json");
    project.run("sync --staged --all").exits(1);
    assert_eq!(project.read(JSON), before);
    project.run("sync --force").exits(0);
    assert_eq!(project.task("1.2")["status"], "pending");
}

#[test]
fn unticking_a_box_reopens_its_task() {
    let project = committed();
    project
        .replace(MD, "[x] 1.1", "[ ] 1.1")
        .run("sync")
        .exits(0);
    assert_eq!(project.task("1.1")["status"], "pending");
}

#[test]
fn a_committed_json_is_not_written_afresh() {
    let project = committed();
    std::fs::remove_file(project.path(JSON)).unwrap();
    project.run("sync").exits(1).says("git restore");
    assert!(!project.path(JSON).exists());
    project.run("sync --force").exits(0);
    project.finds("", &[]);
}

#[test]
fn a_read_only_file_is_refused() {
    let project = Project::new();
    let path = project.spec().tick("1.2").path(JSON);
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    project.run("sync").exits(1).says("tasks.json is read-only");
    assert_eq!(project.task("1.2")["status"], "pending");
}

#[test]
fn the_teams_schema_holds_for_writes() {
    let project = Project::new();
    project
        .spec()
        .write("ours.json", r#"{"required": ["owner"]}"#);
    project.write("taskdrift.toml", "[schemas]\ntasks = 'ours.json'");
    project
        .run("update recipe-import 1.2 --status pass")
        .exits(1)
        .says("`owner`");
    project.tick("1.2").run("sync").exits(1).says("`owner`");
}

#[test]
fn a_removed_blocker_is_printed() {
    let project = Project::new();
    project.list(&["- [ ] T001 Drop the table ⚠️ Blocking issue: back it up first"]);
    project
        .run("update a T001 --status pass")
        .exits(0)
        .says("\"back it up first\"");
}

#[test]
fn the_plans_minutes_follow_its_waves() {
    let project = Project::new();
    project
        .list(&["- [ ] 1. Read"])
        .run("plan a --write")
        .exits(0);
    let document = project.pair(&["- [ ] 1. Read", "- [ ] 2. Draw"]).load(TWIN);
    assert_eq!(document["execution_strategy"]["total_parallel_minutes"], 60);
    assert_eq!(
        document["execution_strategy"]["total_sequential_minutes"],
        60
    );
}

#[test]
fn staged_sync_leaves_what_is_not_being_committed() {
    let project = committed();
    project.write(".agent-os/specs/draft/tasks.md", "- [ ] 1. A\n- [ ] 1. B\n");
    project.tick("1.2").run("sync --staged").exits(0);
    assert_eq!(project.task("1.2")["status"], "pending");
    project
        .git(&format!("add {MD}"))
        .run("sync --staged --all")
        .exits(0);
    assert_eq!(project.task("1.2")["status"], "pass");
}

#[test]
fn deleting_a_whole_spec_leaves_nothing_to_check_or_sync() {
    let project = committed();
    project
        .git(&format!("rm -rq {SPEC}"))
        .finds("--staged", &[]);
    project.run("sync --staged").exits(0);
    assert!(!project.path(JSON).exists());
}

#[cfg(unix)]
#[test]
fn the_advice_for_a_half_staged_file_leads_to_a_commit() {
    let project = committed();
    project.tick("1.2").git("add -A").tick("2.1");
    let refused = project.run("check --staged").exits(1).stdout;
    let add = refused.split_once("then run: git ").unwrap().1;
    project.run("sync").exits(0);
    project.git(add).finds("--staged", &[]);
}

#[test]
fn a_fresh_plan_forgets_the_stored_order() {
    let project = Project::new();
    project.list(&["- [ ] 1. Read", "- [ ] 2. Draw", "  - Depends on: Task 1"]);
    project.run("plan a --write").exits(0);
    project.list(&["- [ ] 1. Read", "  - Depends on: Task 2", "- [ ] 2. Draw"]);
    project
        .run("check")
        .exits(1)
        .says("plan --write --fresh specs/a");
    project.run("plan a --write --fresh").exits(0);
    let document = project.finds("", &[]).load(TWIN);
    assert_eq!(
        document["execution_strategy"]["waves"][0]["tasks"],
        json!(["2"])
    );
}

#[test]
fn a_json_that_loses_its_header_is_still_ours() {
    let project = Project::with_git();
    project.pair(&["- [ ] 1. Read"]).commit();
    project.change(TWIN, |document| {
        *document = json!({"tasks": document["tasks"]})
    });
    project
        .git("add -A")
        .finds("--staged", &["schema", "schema"]);
}

#[test]
fn an_old_error_hides_no_new_drift() {
    let project = Project::with_git();
    project
        .pair(&["- [ ] 1. Read"])
        .list(&["- [ ] 1. Read", "- [ ] 1. Again"])
        .commit();
    project.finds("--staged --all --new-only", &[]);
    project.replace(LIST, "[ ]", "[x]").git("add -A");
    project.finds("--staged --new-only", &["duplicate-id 1"]);
}

#[test]
fn depends_on_counts_in_version_2() {
    let project = Project::new();
    project.spec().set("1.2", json!({"depends_on": ["2.1"]}));
    project
        .set("2.1", json!({"depends_on": ["1.2"]}))
        .finds("", &["dependency-cycle 1.2"]);
}

#[test]
fn a_name_in_capitals_is_an_error() {
    let project = Project::with_git();
    project
        .write("specs/a/TASKS.md", "- [ ] 1. Read\n")
        .finds("", &["file-name"]);
    project.git("add -A").finds("--staged", &["file-name"]);
}

#[test]
fn a_generated_pair_has_only_its_totals_repaired() {
    let project = Project::new();
    let banner = "> Auto-generated from tasks.json";
    let list = [
        banner,
        "## Task 1: Read",
        "**Status**: pass",
        "- [ ] **1.1** Fetch",
    ];
    project
        .pair(&["- [ ] 1. Read", "  - [ ] 1.1 Fetch"])
        .list(&list);
    project.change(TWIN, |document| {
        document["tasks"][0]["status"] = json!("pass")
    });
    project
        .finds("", &["parent-ticked-early 1", "stale-summary"])
        .run("sync")
        .exits(0);
    project.finds("", &["parent-ticked-early 1"]);
    assert_eq!(project.read(LIST), list.join("\n") + "\n");
}

#[test]
fn taking_the_jsons_work_keeps_a_tick_that_no_commit_has() {
    let project = Project::with_git();
    project.pair(&["- [ ] 1. Read", "- [ ] 2. Draw"]).commit();
    project.change(TWIN, |json| json["tasks"][0]["status"] = json!("pass"));
    project.list(&["- [ ] 1. Read", "- [x] 2. Draw"]);
    project.run("sync --from json").says("2 stays ticked");
    assert_eq!(project.read(LIST), "- [x] 1. Read\n- [x] 2. Draw\n");
    project.run("sync").exits(0);
    project.finds("", &[]);
}
