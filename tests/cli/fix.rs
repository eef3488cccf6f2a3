//! `check --fix`.

use serde_json::json;

use crate::fixtures::{JSON, LIST, MD, TWIN, committed};
use crate::harness::Project;

#[test]
fn one_run_mends_faults_that_hide_each_other() {
    let project = Project::new();
    let clean = project.spec().tick("1.2").read(MD);
    project.replace(MD, "- [ ] 2.1", "-[] 2.1");
    project.set("2.1", json!({"status": "Pending", "notes": "keep"}));
    let broken = project
        .replace(JSON, r#""spec": "recipe-import""#, r#""spec": "other""#)
        .read(JSON);

    project
        .run("check --fix --diff")
        .exits(1)
        .says("+- [ ] 2.1");
    assert_eq!(project.read(JSON), broken);
    project
        .run("check --fix")
        .exits(0)
        .says("1.2: pending -> pass");
    assert_eq!(project.finds("", &[]).read(MD), clean);
    assert_eq!(project.task("2.1")["notes"], "keep");
    assert_eq!(project.run("check --fix --diff").exits(0).stdout, "");
}

#[test]
fn a_fix_reopens_and_removes_no_work() {
    for list in [["- [ ] 1. Read", "- [ ] 2. Draw"], ["", "- [ ] 2. Draw"]] {
        let project = Project::new();
        let before = project.pair(&["- [x] 1. Read", "- [ ] 2. Draw"]).read(TWIN);
        let report = project
            .list(&list)
            .run("check --fix --format json")
            .exits(1)
            .json();
        assert_eq!(report["findings"][0]["fixable"], false);
        assert_eq!(project.read(TWIN), before);
    }
}

#[test]
fn a_synonym_or_a_strange_box_is_not_guessed_at() {
    let project = Project::new();
    project
        .pair(&["- [ ] 1. Read"])
        .replace(TWIN, r#""status": "pending""#, r#""status": "done""#);
    let before = [
        project.list(&["- [xx] 1. Read"]).read(LIST),
        project.read(TWIN),
    ];
    project.run("check --fix").exits(1);
    assert_eq!([project.read(LIST), project.read(TWIN)], before);
}

#[test]
fn only_the_work_tree_is_fixed() {
    for flag in ["--staged", "--rev HEAD"] {
        committed().run(&format!("check --fix {flag}")).exits(2);
    }
}
