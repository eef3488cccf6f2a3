//! Lines that are easy to misread: no task vanishes, and nothing else becomes one.

use serde_json::{Value, json};

use crate::fixtures::LIST;
use crate::harness::Project;

fn ids(project: &Project) -> Value {
    let standing = project.standing();
    let tasks = standing["tasks"].as_array().unwrap().iter();
    tasks.map(|task| task["id"].clone()).collect()
}

#[test]
fn a_repeated_heading_with_another_title_is_reported() {
    for second in [
        "## Task 1: Export to PDF",
        "## Task 1: Remove login\n**Status**: Pending",
        "## Task 1: Add export\n- [ ] 1.1 Save",
    ] {
        let project = Project::new();
        project.list(&["## Task 1: Add login", "**Status**: Done", second]);
        project.finds("", &["unread-task 1"]);
        assert!(!project.run("claim a").stdout.contains("it is finished"));
    }
}

#[test]
fn a_recap_shares_a_word_with_its_task() {
    for recap in [
        "### Task 1: Login results",
        "### Task 1: ✅ Done",
        "### Task 1:",
    ] {
        Project::new()
            .list(&[
                "## Task 1: Add login",
                "**Status**: Done",
                "## Notes",
                recap,
            ])
            .finds("", &[]);
    }
    let (own, recap) = ("- [ ] 2.2 Draw the chart", "- [ ] Task 2.2: Draw the chart");
    Project::new()
        .list(&[own, "## Remaining work", recap])
        .finds("", &[]);
    Project::new().list(&[recap, "## Plan", own]).finds("", &[]);
    Project::new()
        .list(&[own, "## More", "- [ ] Task 2.2: Send mail"])
        .finds("", &["unread-task 2.2"]);
    Project::new()
        .list(&[recap, recap])
        .finds("", &["duplicate-id 2.2"]);
}

#[test]
fn a_sign_may_stand_before_the_id() {
    let project = Project::new();
    let lines = [
        "- [x] 🔴 1. Read",
        "- [ ] (P) 2. Draw",
        "- [ ] ⭐ (P) 3. Send",
        "- [ ] 4. Ship",
    ];
    project.list_at(".kiro/specs/a", &lines).finds("", &[]);
    assert_eq!(project.standing()["available"], json!(["2", "3"]));
}

#[test]
fn an_escaped_box_is_a_box() {
    let project = Project::new();
    project
        .list(&[r"- \[x\] 1. Read", r"- \[ ]\* 2. Gild", r"- \[ \] 3. Draw"])
        .finds("", &[]);
    assert_eq!(
        project.standing()["progress"],
        json!({"done": 1, "total": 2})
    );
    project.run("update a 3 --status pass").exits(0);
    assert!(project.read(LIST).ends_with("- [x] 3. Draw\n"));
}

#[test]
fn colour_codes_are_reported_and_taken_out() {
    for line in [
        "\x1b[1m## Task 2: Draw\x1b[0m",
        "## \x1b[1;32mTask 2: Draw",
        "- \x1b[32m[ ]\x1b[0m 2. Draw",
        "- [ ] \x1b[1m2. Draw",
    ] {
        let project = Project::new();
        project
            .list(&["- [x] 1. Read", line])
            .finds("", &["unread-task"]);
        project.run("check --fix").exits(0);
        assert_eq!(ids(&project), json!(["1", "2"]), "{line:?}");
    }
}

#[test]
fn a_figure_is_no_id() {
    for checklist in [
        "- [ ] Mean\n- [ ] 99.9 percentile\n- [ ] Maximum",
        "- [ ] 99.9 percentile",
        "- [ ] Fast\n- [ ] 1.5 seconds at most",
        "- [ ] Small\n- [ ] 2.5 GB at most",
    ] {
        let project = Project::new();
        project
            .list(&["### Task 1: Measure", checklist])
            .finds("", &[]);
        assert_eq!(ids(&project), json!(["1"]), "{checklist}");
    }
    let project = Project::new();
    project.list(&[
        "- [ ] 1.1 read",
        "- [ ] Draw",
        "- [ ] 1.3 Send",
        "- [ ] 1.6 ship",
    ]);
    assert_eq!(ids(&project), json!(["1.1", "1.3", "1.6"]));
}

fn available_with(words: &str) -> Value {
    let project = Project::new();
    let second = format!("- [ ] T002 [P] Lay the stone{words}");
    project
        .list(&["## Phase 1: Build", "- [ ] T001 [P] Cut the stone", &second])
        .finds("", &[]);
    project.standing()["available"].clone()
}

#[test]
fn a_prerequisite_may_follow_a_clause() {
    for words in [
        ". Depends on: T001",
        "; depends on T001",
        " - depends on T001",
        ".\n  Dependencies: T001",
        " (depends on T001 in src/a.py)",
        " (depends on T001 of specs/a)",
        " (depends on T040 of 001-mill, T001)",
        " (depends on T001, T040 of 001-mill)",
    ] {
        assert_eq!(available_with(words), json!(["T001"]), "{words}");
    }
}

#[test]
fn another_specs_id_is_not_ours() {
    for words in [
        " (depends on T001 of 001-mill)",
        " (depends on T001 and T040 in specs/001-mill)",
        " (depends on T001 (spec 004))",
        " (depends on T001 from the mill spec)",
        " (depends on 001-mill/T001)",
        " (depends on T001 in [001-mill](../001-mill/tasks.md))",
        " (depends on T001 in ../mill/tasks.md)",
        " that depends on T001",
    ] {
        assert_eq!(available_with(words), json!(["T001", "T002"]), "{words}");
    }
}

#[test]
fn toml_front_matter_holds_no_task() {
    let lines = [
        "+++",
        "example = '''",
        "- [ ] 1. Draft",
        "'''",
        "+++",
        "- [ ] 2. Fire",
    ];
    let available = |lines: &[&str]| Project::new().list(lines).standing()["available"].take();
    assert_eq!(available(&lines), json!(["2"]));
    assert_eq!(available(&["+++", "- [ ] 1. Draft", "+++"]), json!(["1"]));
}

#[test]
fn a_hidden_status_says_nothing() {
    for hidden in [
        "<!--\nStatus: Complete\n-->",
        "~~~\nStatus: Complete\n~~~",
        "<!-- Status: Complete -->",
    ] {
        Project::new()
            .list(&[hidden, "- [ ] 1. Read"])
            .finds("", &[]);
        Project::new()
            .list(&[hidden, "Status: Done", "- [ ] 1. Read"])
            .finds("", &["finished-early"]);
    }
}
