//! `diff`: what a change did to the tasks.

use serde_json::{Value, json};

use crate::fixtures::LIST;
use crate::harness::{Project, Ran};

const BEFORE: [&str; 3] = [
    "- [x] 1. Read the table",
    "- [ ] 2. Draw the chart within one second",
    "- [ ] 3. Send the mail",
];

fn based(lines: &[&str]) -> Project {
    let project = Project::with_git();
    project.list(lines).commit();
    project
}

fn specs(project: &Project, arguments: &str) -> Value {
    let ran = project.run(&format!("diff --format json {arguments}"));
    ran.exits(0).json()["specs"].take()
}

fn changes(project: &Project, arguments: &str) -> Vec<String> {
    let specs = specs(project, arguments);
    let all = specs
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|spec| spec["changes"].as_array().unwrap());
    all.map(|change| format!("{} {}", change["kind"], change["task"]).replace('"', ""))
        .collect()
}

#[test]
fn each_kind_of_change_is_named() {
    for (old, new, wanted) in [
        ("- [ ] 1. Read", "Intro.\n\n- [ ] 1. Read", &[][..]),
        ("- [ ] 1. Read the table", "- [ ] 1. Read\n  the table", &[]),
        ("- [ ] 1. Read", "- [x] 1. Read", &["ticked 1"]),
        ("- [x] 1. Read", "- [ ] 1. Read", &["unticked 1"]),
        ("- [ ] 1. Read", "- [-] 1. Read", &["started 1"]),
        ("- [ ] 1. Read", "- [ ] 1. Read ⚠️ No key", &["blocked 1"]),
        ("- [ ] 1. Read ⚠️ No key", "- [ ] 1. Read", &["unblocked 1"]),
        ("- [ ] 1. Read", "- [ ] ~~1. Read~~", &["withdrawn 1"]),
        ("- [ ] 1. Read it", "- [ ] 1. Read it all", &["reworded 1"]),
        (
            "- [ ] 1. Read",
            "- [x] 1. Pick\n- [ ] 2. Read",
            &["added 1", "ticked 1", "renumbered 2"],
        ),
        (
            "- [ ] 1. Read\n- [ ] 2. Draw",
            "- [ ] 1. Read",
            &["removed 2"],
        ),
        (
            "## Task 1: Read\n- [ ] 1.1 Fetch",
            "## Task 1: Read\n- [x] 1.1 Fetch",
            &["ticked 1.1"],
        ),
        (
            "- [ ] Read\n- [ ] Draw",
            "\n- [ ] Read\n- [x] Draw",
            &["ticked L3"],
        ),
    ] {
        assert_eq!(changes(based(&[old]).list(&[new]), ""), wanted, "{new}");
    }
}

#[test]
fn the_work_tree_the_index_and_a_commit_give_one_answer() {
    let project = based(&BEFORE);
    project.replace(
        LIST,
        "[ ] 2. Draw the chart within one second",
        "[ ] 2. Draw the chart",
    );
    let wanted = json!([{"path": "specs/a", "base_path": "specs/a", "changes": [{
        "kind": "reworded", "task": "2", "description": "Draw the chart", "line": 2,
        "was": "Draw the chart within one second", "second_look": false}]}]);
    assert_eq!(specs(&project, ""), wanted);
    assert_eq!(specs(&project, "--staged"), json!([]));
    assert_eq!(specs(project.git("add -A"), "--staged"), wanted);
    assert_eq!(specs(project.commit(), ""), json!([]));
    assert_eq!(specs(&project, "--since HEAD^"), wanted);
    assert_eq!(specs(&project, "--rev HEAD"), wanted);
}

#[test]
fn a_spec_is_followed_through_a_move() {
    let project = based(&BEFORE);
    project.git("mv specs/a specs/b");
    let moved = json!([{"path": "specs/b", "base_path": "specs/a", "changes": []}]);
    assert_eq!(specs(&project, ""), moved);
    project.replace("specs/b/tasks.md", "[ ] 3.", "[x] 3.");
    assert_eq!(changes(&project, ""), ["ticked 3"]);
    project.list_at("specs/b", &["- [ ] 1. Other work"]);
    assert_eq!(
        changes(&project, ""),
        ["removed 1", "removed 2", "removed 3", "added 1"]
    );
    assert_eq!(specs(&project, "")[1]["base_path"], Value::Null);
}

#[test]
fn a_list_that_cannot_be_read_is_named() {
    let project = based(&BEFORE);
    project.write(LIST, b"- [x] 1. Caf\xe9\n");
    project
        .run("diff")
        .exits(0)
        .says("specs/a")
        .says("not compared");
    assert!(specs(&project, "")[0]["error"].is_string());
}

#[test]
fn it_needs_a_repository_and_a_real_revision() {
    Project::new()
        .list(&BEFORE)
        .run("diff")
        .exits(2)
        .says("git");
    based(&BEFORE)
        .run("diff --since nowhere")
        .exits(2)
        .says("nowhere");
    assert_eq!(
        changes(Project::with_git().list(&["- [ ] 1. Read"]), ""),
        ["added 1"]
    );
}

#[test]
fn what_deserves_a_second_look_comes_first() {
    let project = based(&BEFORE);
    project.list(&[
        "- [ ] 1. Read the table",
        "- [x] 2. Draw the chart",
        "- [ ] 7. Pick <b>a</b> | font",
    ]);
    insta::assert_snapshot!(project.run("diff").exits(0).stdout);
    insta::assert_snapshot!(project.run("diff --format markdown").exits(0).stdout);
}

#[test]
fn the_job_summary_tells_what_was_done_even_with_no_findings() {
    let project = based(&BEFORE);
    project.replace(LIST, "[ ] 3.", "[x] 3.");
    let mut command = project.taskdrift("check --since HEAD --format github");
    Ran::of(command.env("GITHUB_STEP_SUMMARY", project.path("../summary"))).exits(0);
    let markdown = project.run("diff --format markdown").stdout;
    assert!(markdown.contains("Send the mail") && project.read("../summary").contains(&markdown));
}

#[test]
fn a_spec_with_only_json_is_followed_by_that() {
    let project = based(&BEFORE);
    project
        .pair(&BEFORE)
        .git("rm -q specs/a/tasks.md")
        .commit()
        .git("mv specs/a specs/b");
    assert_eq!(
        specs(&project, ""),
        json!([{"path": "specs/b", "base_path": "specs/a", "changes": []}])
    );
}
