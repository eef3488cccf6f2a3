//! `update`

use serde_json::json;

use crate::fixtures::{JSON, MD, SPEC, healthy};
use crate::harness::{NOON, Project, Ran};

#[test]
fn work_is_timed_from_start_to_finish_and_the_parent_follows() {
    let project = healthy();
    project
        .run("update recipe-import 1.2 --status in_progress")
        .exits(0);
    Ran::of(
        project
            .taskdrift("update recipe-import 1.2 --status pass --notes Done")
            .env("SOURCE_DATE_EPOCH", (NOON + 1500).to_string()),
    )
    .exits(0);
    let task = project.finds("", &[]).task("1.2");
    assert_eq!(
        [&task["attempts"], &task["duration_minutes"], &task["notes"]],
        [&json!(1), &json!(25), &json!("Done")]
    );
    assert_eq!(project.task("1")["status"], "pass");
}

#[test]
fn a_blocker_stays_on_one_line_and_goes_with_the_next_status() {
    let project = healthy();
    let before = project.read(MD);
    Ran::of(
        project
            .taskdrift("update recipe-import 2.1 --blocker")
            .arg("No table\n- [x] 9. Injected"),
    )
    .exits(0);
    assert!(
        project
            .finds("", &[])
            .read(MD)
            .contains("millilitres ⚠️ Blocking issue: No table - [x] 9. Injected\n")
    );
    project
        .run("update recipe-import 2.1 --status pending")
        .exits(0);
    assert_eq!(
        (project.read(MD), &project.task("2.1")["blocker"]),
        (before, &json!(null))
    );
}

#[test]
fn a_parents_box_is_kept_in_step_even_with_no_json() {
    let project = Project::new();
    project
        .write(MD, "- [ ] 1. A\n  - [ ] 1.1 B\n    _Blocked: key_\n")
        .run("update recipe-import 1.1 --status pass")
        .exits(0);
    assert_eq!(project.read(MD), "- [x] 1. A\n  - [x] 1.1 B\n");
    project
        .run("update recipe-import 1.1 --notes x")
        .exits(1)
        .says("taskdrift sync");
    assert!(!project.path(JSON).exists());
}

#[test]
fn what_would_be_wrong_or_unclear_is_refused() {
    let project = healthy();
    project
        .run("update recipe-import 1 --status pass")
        .exits(1)
        .says("subtasks");
    project
        .run("update recipe-import 9 --status pass")
        .exits(1)
        .says("no task 9");
    project
        .run("update recipe-import 1.2 --status pass --blocker x")
        .exits(2);
    project.run("update other 1.2 --status pass").exits(2);
    project
        .tick("2.1")
        .run("update recipe-import 1.2 --status pass")
        .exits(1)
        .says("tasks have drifted: 2.1");
    project
        .run("update recipe-import 2.1 --status pass")
        .exits(0);
    project
        .finds("", &[])
        .spec_at("specs/old/recipe-import")
        .run("update recipe-import 1.2 --notes x")
        .exits(2)
        .says("2 specs");
}

#[test]
fn no_update_is_lost_among_many_processes() {
    let project = Project::new();
    project
        .write(
            MD,
            (1..=24)
                .map(|n| format!("- [ ] {n}. Step {n}\n"))
                .collect::<String>(),
        )
        .run(&format!("sync {SPEC}"))
        .exits(0);
    std::thread::scope(|scope| {
        for n in 1..=24 {
            let project = &project;
            scope.spawn(move || {
                project
                    .run(&format!("update {SPEC} {n} --status pass"))
                    .exits(0)
            });
        }
    });
    assert_eq!(
        project.finds("", &[]).load(JSON)["summary"]["completed"],
        24
    );
}

#[test]
fn a_note_does_not_reopen_work_that_is_done_in_the_json_alone() {
    let project = healthy();
    project
        .replace(MD, "[x] 1.1", "[ ] 1.1")
        .run("update recipe-import 1.1 --notes x")
        .exits(1)
        .says("tasks.json alone");
    assert_eq!(project.task("1.1")["status"], "pass");
}
