//! The comments that accept a finding.

use serde_json::json;

use crate::fixtures::{LIST, TWIN};
use crate::harness::Project;

const COMMENT: &str = "<!-- taskdrift: ignore[unknown-mark] it is our own mark -->";

#[test]
fn a_comment_accepts_the_finding_of_its_task_and_no_other() {
    for first in [
        format!("- [?] 1. Read {COMMENT}"),
        format!("{COMMENT}\n<!-- a remark -->\n\n- [?] 1. Read"),
        format!("- [?] 1. Read the\n  table {COMMENT}\r"),
    ] {
        let project = Project::new();
        project
            .list(&[&first, "- [?] 2. Draw"])
            .finds("", &["unknown-mark 2"]);
        assert_eq!(
            project.run("check --format json").json()["summary"]["ignored"],
            1
        );
        project.run("check").says("1 finding ignored");
    }
}

#[test]
fn one_for_the_file_and_one_beside_the_list_work_too() {
    Project::new()
        .write("specs/a/requirements.md", "### Requirement 1\n### Requirement 2 <!-- taskdrift: ignore[uncovered-requirement] -->\n### Requirement 3\n")
        .list(&["- [?] 1. Show", "  - _Requirements: 1_", "Total Tasks: 4", "<!-- taskdrift: ignore-file[stale-count, unknown-mark] -->"])
        .finds("", &["uncovered-requirement"])
        .run("check --hints")
        .says("Requirement 3");
}

#[test]
fn a_finding_of_several_tasks_loses_only_the_accepted_one() {
    let project = Project::with_git();
    project.list(&["- [x] 1. Read", "- [x] 2. Draw"]).commit();
    project.list(&[
        "<!-- taskdrift: ignore[tick-lost] -->",
        "- [ ] 1. Read",
        "- [ ] 2. Draw",
    ]);
    project
        .run("check --hints --since HEAD")
        .says("task 2 was ticked");
    let changes = project.run("diff --format json").json()["specs"][0]["changes"].take();
    assert_eq!([&changes[1]["kind"], &changes[1]["task"]], ["ignored", "1"]);
    project.run("diff").says("! finding ignored");
    project.commit().finds("", &[]);
    project.replace(
        LIST,
        "Draw",
        "Draw\n<!-- taskdrift: ignore-file[task-dropped] -->",
    );
    project.run("diff").says("in this list: task-dropped");
}

#[test]
fn a_comment_is_no_part_of_a_task_and_outlives_a_write() {
    let project = Project::new();
    project
        .pair(&[&format!("- [?] 1. Read {COMMENT}")])
        .finds("", &[]);
    project.run("update a 1 --blocker Late").exits(0);
    assert_eq!(
        project.read(LIST),
        format!("- [ ] 1. Read ⚠️ Blocking issue: Late {COMMENT}\n")
    );
    assert_eq!(project.load(TWIN)["tasks"][0]["description"], json!("Read"));
}

#[test]
fn a_comment_that_does_nothing_is_named_and_removed() {
    for (words, message) in [
        (
            "taskdrift: ignore[unknwon-mark]",
            "did you mean `unknown-mark`",
        ),
        ("taskdrift: ignore-file[stale-count]", "silences no"),
        ("taskdrift: ignore stale-count", "square brackets"),
        ("taskdrift: ignore[]", "names no rule"),
        ("taskdrift ignore[stale-count]", "a colon"),
        ("taskdrift: disable[stale-count]", "neither"),
    ] {
        let project = Project::new();
        project
            .list(&[&format!("<!-- {words} -->"), "- [ ] 1. Read"])
            .run("check")
            .says(message);
        project.run("check --fix --strict").exits(0);
        assert_eq!(project.read(LIST), "- [ ] 1. Read\n");
        project
            .list(&[
                "```",
                &format!("<!-- {words} -->"),
                "```",
                &format!("- [ ] 1. Write `<!-- {words} -->` here"),
            ])
            .finds("", &[]);
    }
}

#[test]
fn only_the_idle_rule_leaves_a_comment() {
    let project = Project::new();
    project.list(&["- [?] 1. Read <!-- taskdrift: ignore[stale-count, unknown-mark] ours -->"]);
    project.write(
        "specs/a/spec.md",
        "# Read <!-- taskdrift: ignore[stale-count] -->\n",
    );
    project.run("check --fix --strict").exits(0);
    assert_eq!(
        project.read(LIST),
        "- [?] 1. Read <!-- taskdrift: ignore[unknown-mark] ours -->\n"
    );
    assert_eq!(project.read("specs/a/spec.md"), "# Read\n");
}

#[test]
fn no_comment_hides_a_file_that_was_not_read_whole() {
    Project::new()
        .list(&[
            "<!-- taskdrift: ignore-file[duplicate-id] -->",
            "- [ ] 1. Read",
            "- [ ] 1. Draw",
        ])
        .finds("", &["duplicate-id 1", "unused-ignore"]);
}
