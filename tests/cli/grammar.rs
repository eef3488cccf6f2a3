//! What is read from a `tasks.md`, seen through `status`.

use crate::harness::Project;

fn with(markdown: impl AsRef<[u8]>) -> Project {
    let project = Project::new();
    project.write("specs/a/tasks.md", markdown);
    project
}

/// Each task as `id<parent status description`.
#[track_caller]
fn reads(markdown: impl AsRef<[u8]>, wanted: &[&str]) {
    let status = with(markdown).run("status --format json").exits(0).json();
    let line = |task: &serde_json::Value| {
        let [id, parent, status, text] =
            ["id", "parent", "status", "description"].map(|key| task[key].as_str().unwrap_or(""));
        format!(
            "{id}{}{parent} {status} {text}",
            if parent.is_empty() { "" } else { "<" }
        )
    };
    assert_eq!(
        status["specs"][0]["tasks"]
            .as_array()
            .unwrap()
            .iter()
            .map(line)
            .collect::<Vec<_>>(),
        wanted
    );
}

#[test]
fn every_spelling_of_an_id() {
    for (written, id) in [
        ("1.", "1"),
        ("1:", "1"),
        ("1)", "1"),
        ("1.10", "1.10"),
        ("1.2.3.", "1.2.3"),
        ("4b.1", "4b.1"),
        ("T027A", "T027A"),
        ("T-001:", "T-001"),
        ("Task 7", "7"),
        ("**Subtask 1.2**:", "1.2"),
        ("**1.1:**", "1.1"),
        ("~~1.1~~", "1.1"),
        ("1.1\\*", "1.1"),
        ("7\\.", "7"),
        ("A.1", "A.1"),
        ("**P0.1**", "P0.1"),
        ("5A.1.", "5A.1"),
        ("H1.1.1:", "H1.1.1"),
        ("1.V", "1.V"),
        ("T005-TEST", "T005-TEST"),
        ("T158-1", "T158-1"),
        ("T2-001", "T2-001"),
        ("TASK-001", "TASK-001"),
        ("FIX-1.", "FIX-1"),
    ] {
        reads(
            format!("- [ ] {written} Go\n"),
            &[&format!("{id} pending Go")],
        );
    }
    reads("- [ ] **2.2 Go far** now\n", &["2.2 pending Go far now"]);
}

#[test]
fn quantities_links_and_legends_are_not_tasks() {
    reads(
        "- [ ] 1. A\n- [ ] 100% up\n- [ ] 3 routes\n- [ ] 99.9% up\n- [ ] 2.5s load\n- [P] tasks = parallel\n- [a](1.2) link\n- 1.1 Plain\n",
        &["1 pending A"],
    );
}

#[test]
fn every_bullet_mark_and_indentation() {
    let markdown = "* [X] 1. A\n     + [-] 2. B\n\t1. [!] 3. C\n> - [~] 4. D\n- [👍🏽] 5. E\n";
    reads(
        markdown,
        &[
            "1 pass A",
            "2 in_progress B",
            "3 blocked C",
            "4 pending D",
            "5 pending E",
        ],
    );
}

#[test]
fn every_encoding_and_line_ending() {
    let text = "\u{feff}- [x] 1. Café\r- [ ] 2. B\r\n";
    let utf16 = |unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<u8>>();
    for bytes in [
        text.into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        reads(bytes, &["1 pass Café", "2 pending B"]);
    }
    with(&utf16(u16::to_le_bytes)[2..]).finds("", &["encoding"]);
}

#[test]
fn fences_comments_and_front_matter_hold_no_tasks() {
    let markdown = "---\nnote: |\n  - [ ] 7. X\n---\n````md\n```\n- [ ] 8. X\n```\n````\n<!-- a\n- [ ] 9. X\n-->\n- [ ] 1. A <!-- aside -->\n";
    reads(markdown, &["1 pending A"]);
    reads("---\n- [ ] 1. A\n---\n", &["1 pending A"]);
    reads("---\nNote: a plan\n\n- [ ] 1. A\n---\n", &["1 pending A"]);
}

#[test]
fn a_swallowed_task_is_never_silent() {
    with("- [ ] 1. A\n<!--\n- [ ] 2. B\n").finds("", &["malformed-task 2"]);
    with("- [ ] 1. A\n```sh\n- [ ] 2. B\n```sh\nls\n```\n").finds("", &["unread-task 2"]);
    with("- [ ] 1. A\n\n[ ] 2. B\n\n## T003 - C\n## T004: D\n")
        .finds("", &["unread-task 2", "unread-task T003"]);
    with("- [ ] 1. A\n```\n- [ ] 2. B\n```\nls\n```\n").finds("", &["unread-task 2"]);
    for line in [
        "- **[ ] 2. B**",
        "- [WIP] 2. B",
        "• [ ] 2. B",
        "- [ ] [P] 2. B",
        "## Task 2 Build",
    ] {
        with(format!("- [ ] 1. A\n{line}\n")).finds("", &["unread-task 2"]);
    }
    with("- [ ] 1. A\n**Done when:**\n- [ ] it works\n").finds("", &[]);
    for line in ["-[ ] 2. B", "- [] 2. B", "- [ x] 2. B", "- [x]2. B"] {
        with(format!("- [ ] 1. A\n{line}\n")).finds("", &["malformed-task 2"]);
    }
}

#[test]
fn a_description_takes_wrapped_lines_but_no_details() {
    reads(
        "- [ ] 1. Go\n  far\n  **Why:** no\n- [ ] 2. Stay\n  - detail\n  more\n",
        &["1 pending Go far", "2 pending Stay"],
    );
}

#[test]
fn blockers_block_only_unticked_tasks() {
    let markdown = "- [ ] 1. A ⚠ key\n- [ ] 2. B\n  ⚠️ Blocking issue: key\n- [ ] 3. C\n  - _Blocked: key_\n- [x] 4. D ⚠️ x\n- [ ] 5. Show `⚠️` too\n";
    reads(
        markdown,
        &[
            "1 blocked A",
            "2 blocked B",
            "3 blocked C",
            "4 pass D ⚠️ x",
            "5 pending Show `⚠️` too",
        ],
    );
}

#[test]
fn headings_of_each_dialect() {
    reads(
        "### 🚀 Task 1: A\n- [x] 1.1 B\n## Notes\n### Task 1: Recap\n",
        &["1 pass A", "1.1<1 pass B"],
    );
    reads(
        "Task 1: A\n---\n- [x] one\n- [ ] two\n",
        &["1 in_progress A"],
    );
    reads(
        "## Phase 1: A\n- [ ] 1.1 B\n## 2. Notes\n- [ ] T001 C\n",
        &["1 pending A", "1.1<1 pending B", "T001 pending C"],
    );
    reads(
        "## Task Group 1: Area\n- [ ] 1.0 A\n  - [x] 1.1 B\n",
        &["1 pass A", "1.1<1 pass B"],
    );
    with("## Task 1: A\n- [ ] 1.1 B\n## Task 1: C\n- [ ] 1.2 D\n").finds("", &["duplicate-id 1"]);
}

#[test]
fn hierarchy_comes_from_ids_and_optional_subtasks_do_not_count() {
    reads(
        "- [ ] 1. A\n- [x] 1.2.3 B\n- [ ]* 1.4 C\n",
        &["1 pass A", "1.2.3<1 pass B", "1.4<1 pending C"],
    );
}

#[test]
fn prerequisites_are_read_up_to_the_prose() {
    for label in [
        "**Dependencies:** Task Groups 1-3",
        "**Dependencies**: Task 3, 1 and more",
        "- _Depends: 1_",
        "(depends on 1)",
        "- **Depends on**: 3 (the schema), 1 (the API)",
    ] {
        with(format!("- [ ] 1. A\n- [x] 2. B\n  {label}\n- [x] 3. C\n"))
            .finds("", &["started-early 2"]);
    }
    for label in [
        "**Dependencies:** None (runs beside Task 1)",
        "_Depends:_ none",
        "- see **Dependencies:** 1",
        "**Dependencies:** 1 API key",
    ] {
        with(format!("- [ ] 1. A\n- [x] 2. B\n  {label}\n")).finds("", &[]);
    }
    with("- [ ] 1. A\n  - [ ] 1.1 B (depends on 1)\n").finds("", &[]);
}

#[test]
fn what_only_looks_like_an_id_is_none() {
    for text in [
        "E2E tests",
        "S3 bucket",
        "24-hour expiry",
        "P0/P1 bugs",
        "US7: Filter",
        "SC-010: Fast",
        "AC1.2 Works",
        "UTF-8 names",
        "H.264 plays",
        "2.4G radio",
        "T001-T004 pass",
    ] {
        reads(
            format!("- [x] 1. A\n## Done when\n- [ ] {text}\n"),
            &["1 pass A"],
        );
    }
}

#[test]
fn no_space_need_follow_an_id_in_chinese() {
    reads(
        "- [ ] 3.2（可选）添加\n- [ ] 4、读取\n- [ ] 5.写入\n",
        &[
            "3.2 pending （可选）添加",
            "4 pending 读取",
            "5 pending 写入",
        ],
    );
}

#[test]
fn a_tag_beneath_a_task_names_a_check() {
    reads("- [ ] 1. A\n  - [ ] SV-1 B\n", &["1 pending A"]);
    reads("## Task 1: A\n- [x] SV-1 B\n", &["1 pass A"]);
    reads(
        "- [ ] FIX-1 A\n  - [x] FIX-1.1 B\n",
        &["FIX-1 pass A", "FIX-1.1<FIX-1 pass B"],
    );
}

#[test]
fn a_heading_may_have_a_box_or_say_that_it_is_finished() {
    for (section, wanted) in [
        ("## Task 1. A", "1 pending A"),
        ("### T001: A", "T001 pending A"),
        ("### TASK-001: A", "TASK-001 pending A"),
        ("### - [x] T002 A\n- [ ] Check", "T002 pass A"),
        ("### [x] 2. A", "2 pass A"),
        ("### ✅ Task 1: A", "1 pass A"),
        (
            "### Task 1: A\n\n- **Status**: [x] ✅ **COMPLETED** (May)",
            "1 pass A",
        ),
        ("### Task 1: A\n**Status:** Done", "1 pass A"),
        ("### Task 1: A\n**Status:** Done (100%)", "1 pass A"),
        (
            "### Task 1: A\n**Status:** Done except tests",
            "1 pending A",
        ),
        ("### Task 1: A\n**Status:** Completed 50%", "1 pending A"),
        (
            "### Task 1: A\n**Status:** Complete / In Progress",
            "1 pending A",
        ),
        ("### Task 1: Show ✅ icon", "1 pending Show ✅ icon"),
        ("- [ ] ~~**1. Cache**~~", "1 pending Cache"),
        ("### Task 1: A\n**Status**: [ ] Complete", "1 pending A"),
        ("### Task 1: A ✅\n**Status**: Not done", "1 pending A ✅"),
        ("### Task 1: A ✅\n- [ ] Check", "1 pending A ✅"),
    ] {
        reads(format!("{section}\n"), &[wanted]);
    }
    reads(
        "## Task 1: A\n### Task 1.1: ✅\n### Task 1.2: C\n",
        &["1 in_progress A", "1.1<1 pass ✅", "1.2<1 pending C"],
    );
    with("### [x] 1. A\n### [ ] 1. B\n").finds("", &["duplicate-id 1"]);
}

#[test]
fn prerequisites_may_stand_in_bullets() {
    for (task, wanted) in [
        (
            "- [x] 2. B\n  - Depends on:\n    - Task 1",
            &["started-early 2"][..],
        ),
        (
            "- [x] 2. B\n  **Dependencies**:\n  - Task 1 (the schema)",
            &["started-early 2"],
        ),
        (
            "### [x] 2. B\n#### Dependencies\n\n- None\n- Task 1: A",
            &["started-early 2"],
        ),
        ("- [x] 2. B\n  - Depends on:\n  - Task 1 is similar", &[]),
        (
            "### [x] 2. B\n#### Dependencies\n- Task 1 blocks Task 2\n- 1 key",
            &[],
        ),
        ("### [x] 2. B\n#### Dependencies\n#### See\n- Task 1", &[]),
    ] {
        with(format!("- [ ] 1. A\n\n{task}\n")).finds("", wanted);
    }
}

#[test]
fn a_prerequisite_with_a_hyphen_is_a_task_or_a_range_or_a_ticket() {
    let list = "- [ ] T1-2 A\n- [x] T1 B\n- [x] T2 C\n- [ ] T3 D\n- [x] FIX-1 E\n- [x] T9 F";
    for (written, wanted) in [
        ("T1-2", &["started-early T9"][..]),
        ("T2-3", &["started-early T9"]),
        ("JIRA-12", &[]),
        ("FIX-2", &["unknown-prerequisite T9"]),
    ] {
        with(format!("{list} (depends on {written})\n")).finds("", wanted);
    }
}
