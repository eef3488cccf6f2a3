//! Drift, schemas, and what the human report looks like.

use serde_json::json;

use crate::fixtures::{JSON, MD, healthy};
use crate::harness::{Project, Ran, in_checkout};

#[test]
fn the_report_on_the_drifted_example() {
    let project = Project::new();
    for name in [MD, JSON] {
        project.write(
            name,
            std::fs::read(in_checkout(&format!("examples/drifted/{name}"))).unwrap(),
        );
    }
    insta::assert_snapshot!(project.run("").exits(1).stdout);
}

#[test]
fn the_report_on_broken_files() {
    let project = healthy();
    project
        .set("1.2", json!({"status": "done", "attempts": -1}))
        .replace(
            MD,
            "## Task 1: Read recipe pages\n",
            "## Task 1: Read recipe pages\n_Depends: 3_\n",
        );
    project
        .write("specs/cut/tasks.md", "- [ ] 1. A\n- [ ] 1. B\n")
        .write("specs/cut/tasks.json", "{\"spec\": [");
    project
        .write(".agent-os/tasks/a/tasks.md", "- [ ] 1. A\n")
        .write(".agent-os/tasks/b/tasks.md", "- [ ] 1. A\n");
    insta::assert_snapshot!(project.run("check").exits(1).stdout);
}

#[test]
fn colour_follows_the_flag_and_the_environment() {
    let project = healthy();
    project.tick("1.2");
    let has_colour = |words, variables: &[(&str, &str)]| {
        Ran::of(project.taskdrift(words).envs(variables.iter().copied()))
            .stdout
            .contains('\x1b')
    };
    assert!(has_colour("--color always", &[]) && has_colour("", &[("CLICOLOR_FORCE", "1")]));
    assert!(
        !has_colour("", &[]) && !has_colour("check", &[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")])
    );
}

#[test]
fn the_json_report_places_both_sides() {
    let project = healthy();
    insta::assert_snapshot!(
        project
            .tick("1.2")
            .run("check --format json")
            .exits(1)
            .stdout
    );
}

#[test]
fn json_may_know_more_than_an_empty_box() {
    let finds = |fields, wanted: &[&str]| {
        assert_eq!(
            healthy().without_totals().set("2.1", fields).findings(""),
            wanted
        )
    };
    finds(json!({"status": "blocked"}), &[]);
    finds(
        json!({"status": "in_progress", "started_at": "2026-05-04T09:00:00Z"}),
        &[],
    );
    finds(json!({"status": "in_progress"}), &["drift-status 2.1"]);
    finds(json!({"status": "skipped"}), &["schema 2.1"]);
}

#[test]
fn a_parent_is_reported_only_for_its_own_fault() {
    healthy().tick("1.2").finds("", &["drift-status 1.2"]);
    healthy()
        .without_totals()
        .set("2", json!({"status": "pass"}))
        .finds("", &["drift-status 2"]);
    healthy()
        .without_totals()
        .set("1", json!({"status": "blocked"}))
        .finds("", &[]);
}

#[test]
fn wording_is_compared_without_its_markup() {
    healthy()
        .replace(MD, "the ingredient list", "the  **ingredient**\n  `list`")
        .finds("", &[]);
    healthy()
        .replace(MD, "ingredient list", "ingredient list\n  and its units")
        .finds("", &[]);
    healthy()
        .replace(MD, "gas mark", "oven")
        .finds("", &["drift-description 2.2"]);
}

#[test]
fn one_cause_gives_one_finding() {
    healthy()
        .set("1.2", json!({"parent": null}))
        .finds("", &["schema 1.2"]);
    healthy()
        .set("3", json!({"parallelization": {"blocked_by": ["11", "2"]}}))
        .finds("", &["unknown-reference 3"]);
    healthy()
        .replace(JSON, "\"blocked_by\": [\n", "\"bloked_by\": [\n")
        .finds("", &["unknown-key 3"]);
    healthy()
        .set("2.1", json!({"parent": "3"}))
        .finds("", &["broken-hierarchy 2.1"]);
    healthy()
        .set("2.1", json!({"id": 2.1}))
        .finds("", &["schema"]);
    healthy()
        .set("1", json!({"progress_percent": 150}))
        .finds("", &["schema 1"]);
    healthy()
        .replace(JSON, "\"description\"", "\"descripton\"")
        .finds("", &["schema 1"]);
    healthy()
        .tick("1.2")
        .replace(JSON, "\"id\": \"2.2\"", "\"id\": \"2.1\"")
        .finds("", &["duplicate-id 2.1"]);
}

#[test]
fn extra_keys_that_are_no_misspelling_are_silent() {
    healthy()
        .set(
            "1.2",
            json!({"completed_by": "x", "ticket": {"status": 7}, "notes": "a \"b\": c"}),
        )
        .finds("", &[]);
}

#[test]
fn generated_markdown_is_read_by_its_own_conventions() {
    let project = Project::new();
    let table = "| ID | Type | Description | Status | Depends On | Assigned |\n|--|--|--|--|--|--|\n| [G] SHIP | git-operation | Tag a | b | ⏳ pending | 1 | git |";
    let task = "### Task 1: Build\n**Status**: 🔄 in_progress\n- [ ] **1.1** Draft `red`\n- [!] **1.2** Test — No runner\n";
    project.write(
        MD,
        format!("> **Auto-generated from tasks.json v4.0**\n\n{table}\n\n{task}"),
    );
    let task = |id, description, status| json!({"id": id, "task_type": "implementation", "description": description, "status": status, "depends_on": []});
    let tasks = [
        task("1", "Build", "in_progress"),
        task("1.1", "Draft", "in_progress"),
        task("1.2", "Test", "blocked"),
        task("SHIP", "Tag a | b", "pending"),
    ];
    project.write(
        JSON,
        json!({"version": "4.0", "spec": "recipe-import", "tasks": tasks, "summary": {"total_tasks": 2}})
            .to_string(),
    );
    project
        .set("1", json!({"progress_percent": 70}))
        .set("1.1", json!({"parent": "1"}))
        .set("1.2", json!({"parent": "1", "blocker": "No runner"}));
    project
        .set(
            "SHIP",
            json!({"task_type": "git-operation", "depends_on": ["1"]}),
        )
        .finds("", &[])
        .run("sync")
        .exits(0);
    project
        .set("1.1", json!({"status": "pass"}))
        .finds("", &["drift-status 1.1"])
        .run("check")
        .says("generator");
    let before = project.read(JSON);
    project.run("sync --force").exits(1).says("generated");
    project.run("update recipe-import 1.1 --notes x").exits(1);
    assert_eq!(project.read(JSON), before);
}

#[test]
fn a_deadlock_through_a_parent_is_a_cycle() {
    let project = Project::new();
    project
        .write(
            MD,
            "- [ ] 1. A\n  - [ ] 1.1 B (depends on 2)\n- [ ] 2. C (depends on 1)\n",
        )
        .run("")
        .exits(1)
        .says("1.1 -> 2 -> 1 -> 1.1");
    project
        .write(MD, "- [ ] 1.1 A (depends on 2.1)\n- [ ] 1.2 B\n- [ ] 2.1 C\n- [ ] 2.2 D (depends on 1.2)\n")
        .finds("", &[]);
}

#[test]
fn waves_must_hold_each_task_once_and_in_order() {
    let with_waves = |waves: serde_json::Value| {
        let project = healthy();
        project.change(JSON, |document| {
            document["execution_strategy"]["waves"] = waves
        });
        project.findings("")
    };
    let wave = |id: u32, tasks: &[&str]| json!({"wave_id": id, "tasks": tasks});
    assert_eq!(
        with_waves(json!([wave(1, &["1", "2"]), wave(2, &["3", "1"])])),
        ["wave-membership 1"]
    );
    assert_eq!(
        with_waves(json!([wave(1, &["1", "2"]), wave(1, &["3"])])),
        ["wave-membership"]
    );
    assert_eq!(
        with_waves(json!([wave(1, &["1", "2", "9"]), wave(2, &["3"])])),
        ["unknown-reference"]
    );
    healthy()
        .replace(MD, "millilitres", "millilitres\n  _Depends: 1.2_")
        .finds("", &["wave-order 2.1"]);
}

#[test]
fn flags_and_paths_need_no_command_but_a_mistyped_one_is_corrected() {
    let project = healthy();
    project.run("--color never specs").exits(0).says("1 spec");
    project.run("chek").exits(2).says("check");
    project.run("check --new-only").exits(2);
    assert_eq!(project.run("--quiet").exits(0).stdout, "");
}

#[test]
fn a_repeated_key_is_found_in_any_task() {
    for tasks in [
        r#"{"a": 1, "a": 1}, {"b": 1}"#,
        r#"{"a": {"c": 1, "c": 1}}, {"b": 1}"#,
        r#"{"a": [{"c": 1}, {"c": 1, "c": 1}]}, {}, {"b": "{"}"#,
    ] {
        let project = crate::harness::Project::new();
        project
            .list(&["- [ ] 1. Read"])
            .write("specs/a/tasks.json", format!(r#"{{"tasks": [{tasks}]}}"#));
        project.finds("", &["duplicate-key"]);
    }
}
