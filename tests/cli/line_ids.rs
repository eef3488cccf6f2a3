//! Lists whose boxes have no ids, and lines that are nearly tasks.

use serde_json::json;

use crate::fixtures::{LIST, TWIN};
use crate::harness::Project;

const OPENSPEC: &str = "openspec/changes/tides";

#[test]
fn each_box_is_a_task_named_for_its_line() {
    let project = Project::new();
    project
        .list(&["# Plan", "- [x] Read", "- [ ] Draw", "  - [ ] Axes"])
        .finds("", &[]);
    let spec = project.standing();
    assert_eq!(
        (&spec["next"], &spec["tasks"][2]["parent"]),
        (&json!("L4"), &json!("L3"))
    );
    project
        .run("update a L4 --status pass")
        .exits(0)
        .says("L4 (\"Axes\"): now pass");
    assert!(project.read(LIST).ends_with("- [x] Draw\n  - [x] Axes\n"));
}

#[test]
fn several_ids_mean_the_lines_as_they_were() {
    let project = Project::new();
    project.list(&[
        "- [ ] Read",
        "  _Blocked: no key_",
        "- [ ] Draw",
        "- [ ] Ship",
    ]);
    project
        .run("update a L1 L9 --status pass")
        .exits(1)
        .says("no task L9");
    project.run("update a L1 L3 --status pass").exits(0);
    assert_eq!(project.read(LIST), "- [x] Read\n- [x] Draw\n- [ ] Ship\n");
}

#[test]
fn line_ids_never_need_or_enter_a_json() {
    let project = Project::new();
    project
        .list(&["- [ ] Read"])
        .write("taskdrift.toml", "require-json = true");
    project.finds("", &[]).run("sync").exits(0);
    project.run("sync specs/a").exits(1).says("no ids");
    assert!(!project.path(TWIN).exists());

    project
        .list_at(OPENSPEC, &["- [ ] 1.1 Read", "- [ ] Tell the team"])
        .run("sync")
        .exits(0);
    let written = project.load(&format!("{OPENSPEC}/tasks.json"));
    assert_eq!(written["summary"]["total_tasks"], 1);
}

#[test]
fn a_moved_line_makes_no_finding_new() {
    let project = Project::with_git();
    project.list(&["- [x] Draw", "  - [ ] Axes"]).commit();
    project
        .list(&["- [ ] Read", "- [x] Draw", "  - [ ] Axes"])
        .git("add -A");
    project
        .finds("--staged", &["parent-ticked-early L2"])
        .finds("--staged --new-only", &[]);
}

#[test]
fn openspec_counts_every_box_by_its_own_mark() {
    let project = Project::new();
    let list = [
        "## 1. Read",
        "- [ ] 1.1 Fetch",
        "  - [x] Retry",
        "- [x] 1.2 Parse",
        "- [ ] Tell the team",
    ];
    let spec = project.list_at(OPENSPEC, &list).finds("", &[]).standing();
    assert_eq!(spec["progress"], json!({"done": 2, "total": 4}));
    assert_eq!(spec["tasks"][4]["parent"], "1");
}

#[test]
fn titles_of_an_unread_shape_give_no_line_ids() {
    let project = Project::new();
    project
        .list(&["### TASK-QA-001: Audit", "- [x] Read"])
        .finds("", &["no-tasks", "unread-task"]);
    assert_eq!(project.standing()["tasks"], json!([]));
}

#[test]
fn each_near_miss_is_named_and_keeps_the_list_unfinished() {
    for line in [
        "- 2. [ ] Draw",
        "1.2. [ ] Draw",
        "- ☐ 1.2 Draw",
        "- ⏳ 2. Draw",
        "- ［ ］ 1.2 Draw",
        "- 1.2 Draw",
        "\n##Task 2: Draw",
        "\n**Task 2: Draw**",
    ] {
        let project = Project::new();
        let findings = project
            .list(&["## Task 1: Read", "- [x] 1.1 Fetch", line])
            .findings("");
        assert!(
            matches!(&findings[..], [one] if one.starts_with("unread-task ")),
            "{line}: {findings:?}"
        );
        project
            .list_at("specs/b", &["- [x] 1. Done"])
            .run("status")
            .says("not read   1 line");
    }
    for line in ["-[ ] Draw", "- [] Draw", "- ☐ Draw"] {
        Project::new()
            .list(&["- [x] Read", line])
            .finds("", &["unread-task"]);
    }
}

#[test]
fn prose_with_a_number_is_no_near_miss() {
    for text in [
        "  - 1.2 is the requirement",
        "\n## Notes\n- ⚠️ 2.5 hours lost\n- ✅ 3.1 is met",
        "\n**Task 2: Draw**",
        "\n## Checks\n1. [ ] Lint passes",
        "- ✅ 1.1 Fetch",
        "  - §1.2 is the chapter",
    ] {
        Project::new()
            .list(&["- [x] 1.1 Fetch", text])
            .finds("", &[]);
    }
}

#[test]
fn a_number_before_its_box_is_moved_if_it_is_free() {
    let project = Project::new();
    project.list(&[
        "- [x] 1. A",
        "- 2. [ ] B",
        "3. [x] C",
        "3.1. [x] D",
        "- 1. [ ] E",
    ]);
    project.run("check --fix").exits(0);
    let mended = "- [x] 1. A\n- [ ] 2. B\n- [x] 3. C\n- [x] 3.1. D\n- 1. [ ] E\n";
    assert_eq!(project.finds("", &["unread-task 1"]).read(LIST), mended);
}

#[test]
fn open_boxes_outside_any_task_are_counted() {
    let project = Project::new();
    project.list(&[
        "- [x] 1. Read",
        "  - [ ] Its own check",
        "## Done when",
        "- [ ] It is fast",
        "- [x] It works",
    ]);
    assert_eq!(project.standing()["open_boxes"], 1);
    project
        .list_at("specs/b", &["- [x] 1. Done"])
        .run("status")
        .says("1 box outside any task");
}
