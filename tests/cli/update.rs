//! `update`

use serde_json::json;

use crate::fixtures::{JSON, MD, SPEC, based, healthy};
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

#[test]
fn update_says_at_once_what_its_own_tick_lacks() {
    let project = based(&[
        "- [ ] 1. Create src/tide.py",
        "- [ ] 2. Pay",
        "  - [ ] Rejects an expired card",
        "  - [x] Takes a good one",
        "- [ ] 3. Draw",
    ]);
    let told = |id: u32| {
        project
            .run(&format!("update a {id} --status pass"))
            .exits(0)
            .stderr
    };
    assert!(told(1).contains("[unbacked-tick]"));
    assert_eq!(
        told(2),
        "note: 2 is ticked, but its checklist still has \"Rejects an expired card\" open\n"
    );
    assert_eq!(told(3), "");
}

#[test]
fn a_blocker_is_written_as_the_lists_own_tool_reads_it() {
    for (folder, mark) in [(".spec-workflow/specs/a", "~"), ("docs/specs/a", " ")] {
        for line_break in ["\n", "\r\n"] {
            let (project, file) = (Project::new(), format!("{folder}/tasks.md"));
            let lines = |box_and_note: [&str; 2]| {
                let [mark, note] = box_and_note;
                format!("- [ ] 1. Read\n  - [{mark}] 1.1 Fetch the\n    table{note}\n    - _Requirements: 1.1_\n").replace('\n', line_break)
            };
            project
                .write("docs/specs/a/spec.json", r#"{"feature_name": "a"}"#)
                .write(&file, lines([" ", ""]));
            for reason in ["first", "API_KEY"] {
                project
                    .run(&format!("update {folder} 1.1 --blocker {reason}"))
                    .exits(0);
                assert_eq!(
                    project.read(&file),
                    lines([mark, &format!("\n    - _Blocked: {reason}_")])
                );
            }
            project
                .run(&format!("update {folder} 1.1 --status pending"))
                .exits(0);
            assert_eq!(project.read(&file), lines([" ", ""]));
        }
    }
}
