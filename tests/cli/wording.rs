//! Lists as people word them: signs in sentences, other languages, tables and notes.

use serde_json::json;

use crate::fixtures::{LIST, SPEC, healthy};
use crate::harness::Project;

#[test]
fn a_sign_in_a_sentence_blocks_nothing() {
    for words in [
        "Show a ⚠️ icon when the disk is full",
        "Mark late rows with ⚠️",
        "Show the badge (⚠️ or ✅) in the list",
        "Show \"⚠️ Blocking issue: none\" in the footer",
        "Show '⚠️ Late' in red",
        "满时显示⚠️图标",
    ] {
        let project = Project::new();
        assert_eq!(
            project.list(&[&format!("- [ ] 1. {words}")]).standing()["next"],
            "1",
            "{words}"
        );
        project.run("update a 1 --status pass").exits(0);
        assert_eq!(project.read(LIST), format!("- [x] 1. {words}\n"));
    }
}

#[test]
fn a_task_that_ends_in_a_preposition_can_be_blocked() {
    let project = Project::new();
    project.list(&[
        "- [ ] 1. Log in ⚠️ No key",
        "- [ ] 2. Pick the user's plan (A) ⚠️ it's late",
        "- [ ] 3. Sign in",
    ]);
    project.run("update a 3 --blocker offline").exits(0);
    assert_eq!(project.standing()["blocked"], json!(["1", "2", "3"]));
}

#[test]
fn a_replaced_note_is_printed() {
    let project = healthy();
    project
        .run(&format!("update {SPEC} 1.2 --notes First"))
        .exits(0);
    project
        .run(&format!("update {SPEC} 1.2 --notes Second"))
        .says("replaced the notes \"First\"");
}

#[test]
fn a_table_row_is_unread_unless_it_recaps_a_task() {
    for (row, findings) in [
        ("| T002 | Print cards | [ ] |", &["unread-task T002"][..]),
        ("| ☐ **T002** | Print cards |", &["unread-task T002"]),
        ("| T001 | Store recipes | [x] |", &[]),
        ("| 2 | It is fast | [ ] |", &[]),
        ("| T002 | Print cards | later |", &[]),
    ] {
        let project = Project::new();
        project
            .list(&["- [x] T001 Store recipes", "", row])
            .finds("", findings);
        assert_eq!(project.standing()["unread_lines"], findings.len());
    }
}

#[test]
fn the_word_for_task_is_known_in_other_languages() {
    for heading in [
        "Задача 2: B",
        "ЗАДАЧА 2. B",
        "Tâche 2 : B",
        "任务2：B",
        "タスク 2: B",
        "Task\u{3000}2：B",
    ] {
        let project = Project::new();
        project
            .list(&["### Task 1: A", &format!("### {heading}")])
            .finds("", &[]);
        let task = project.standing()["tasks"][1].take();
        assert_eq!([&task["id"], &task["description"]], ["2", "B"], "{heading}");
    }
}

#[test]
fn an_unknown_word_that_continues_the_numbering_is_unread() {
    Project::new()
        .list(&[
            "### Task 1: A",
            "#### Step 2: B",
            "### Feladat 2: C",
            "### Feladat 3: D",
            "### Note 9: E",
        ])
        .finds("", &["unread-task 2", "unread-task 3"]);
}

#[test]
fn full_width_forms_count_as_plain_ones() {
    for wait in [
        "\n  - Dependencies: 1，2",
        "\n  - Depends\u{a0}on：1（表）；2",
        "（depends on 1～2）",
    ] {
        let project = Project::new();
        project.list(&["- [x] 1. A", "- [ ] 2. B", &format!("- [ ] 3. C{wait}")]);
        assert_eq!(project.standing()["available"], json!(["2"]), "{wait}");
    }
    Project::new()
        .write(
            "specs/a/spec.md",
            "### User\u{a0}Story 1 - Find\n### User Story 2 - Rank\n",
        )
        .list(&["- [ ] T001 [US1] A", "- [ ] T002 [US2，US3] B"])
        .finds("", &["unknown-requirement T002"]);
}

#[test]
fn what_a_list_says_of_itself_raises_no_alarm() {
    for lines in [
        &[
            "- 1. Domain layer",
            "- [x] 1.1 Model",
            "- 2. Screens",
            "  - [ ] 2.1 List",
        ][..],
        &[
            "- [ ] T001 [P] Validate the links in docs/a.md",
            "- [ ] T002 [P] Review docs/a.md",
        ],
        &[
            "- [x] 1. Read",
            "  - [ ] 1.1 Fuzz - SKIPPED",
            "  - [ ] 1.2 Time it (deferred to v2)",
        ],
    ] {
        Project::new().list(lines).finds("", &[]);
    }
    Project::new()
        .write(
            "specs/a/requirements.md",
            "### Requirement 1\n### Requirement 2: Export (Non-Goal)\n",
        )
        .list(&["- [ ] 1. Show", "  - _Requirements: 1_"])
        .finds("", &[]);
}

#[test]
fn the_same_words_as_part_of_the_work_excuse_nothing() {
    Project::new()
        .list(&[
            "- [ ] T001 [P] Review and fix docs/a.md",
            "- [ ] T002 [P] Review docs/a.md",
        ])
        .finds("", &["file-conflict T002"])
        .list(&[
            "- [x] 1. Read",
            "  - [ ] 1.1 Log the rows that were skipped",
        ])
        .finds("", &["parent-ticked-early 1"]);
}

#[test]
fn many_tasks_and_their_parent_are_updated_at_once() {
    let project = Project::new();
    project.pair(&["- [ ] 1. A", "  - [ ] 1.1 B", "  - [ ] 1.2 C", "- [ ] 2. D"]);
    project.run("update a 1 2 1.1 1.2 2 --status pass").exits(0);
    assert_eq!(
        project.finds("", &[]).standing()["progress"],
        json!({"done": 4, "total": 4})
    );
}

#[test]
fn a_box_that_recaps_a_task_in_another_language_repeats_no_id() {
    Project::new()
        .list(&["- [ ] 3.1 Scan", "## Summary", "- [ ] 任務 3.1: Scan"])
        .finds("", &[]);
}
