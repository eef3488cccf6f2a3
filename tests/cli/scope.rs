//! Scope that shrinks, references that go stale, and a status that runs ahead.

use crate::fixtures::{LIST, based};
use crate::harness::Project;

#[test]
fn each_way_to_drop_work_is_reported_and_gets_a_second_look() {
    for (before, after, label) in [
        (
            "### Task 1: Index\n- [x] Write it\n- [ ] Handle accents",
            "### Task 1: Index\n- [x] Write it",
            "checklist cut",
        ),
        (
            "### Task 1: Index ✅\n### Task 2: Rank",
            "### Task 1: Index ✅",
            "removed while open",
        ),
        (
            "- [ ] 1. Write a contract test for POST users\n- [ ] 2. Write a contract test for GET orders",
            "- [x] 1. Write a contract test for POST users today",
            "removed while open",
        ),
        (
            "- [ ] 1. Write the security tests",
            "- [x] 1. Write the footer",
            "ticked, words lost",
        ),
        ("- [ ] 1. Rank", "- [ ]* 1. Rank", "made optional"),
        ("- [ ] 1. Rank", "- [ ] 1. Rank (optional)", "made optional"),
    ] {
        let project = based(&[before]);
        project
            .list(&[after])
            .run("check --hints --since HEAD")
            .says("[task-dropped]")
            .says("1 hint");
        project.run("diff").says(&format!("! {label}"));
    }
}

#[test]
fn work_that_is_split_merged_or_reworded_is_not_dropped() {
    for (before, after) in [
        (
            "- [ ] 9. Print cards and menus",
            "- [ ] 1. Print cards\n- [ ] 2. Print menus",
        ),
        (
            "- [ ] 1. Print cards\n- [ ] 2. Print menus",
            "- [ ] 1. Print cards and menus",
        ),
        (
            "- [ ] 1. Rank\n  - [ ] Ties keep their order",
            "- [ ] 1. Rank\n  - [x] Ties keep order",
        ),
        (
            "- [ ] 1. Write the parser",
            "- [x] 1. Implemented in src/main.py, with parsers for both",
        ),
    ] {
        based(&[before]).list(&[after]).finds("--since HEAD", &[]);
    }
}

#[test]
fn a_withdrawal_and_a_disowned_tick_are_no_findings_but_get_a_second_look() {
    for (line, label) in [
        ("- [ ] ~~1. Rank~~", "! withdrawn"),
        ("- [x] 1. ~~Rank~~", "! withdrawn"),
        ("- [x] 1. Rank (skipped)", "! ticked, not done"),
    ] {
        based(&["- [ ] 1. Rank"])
            .list(&[line])
            .finds("--since HEAD", &[])
            .run("diff")
            .says(label);
    }
}

#[test]
fn a_list_may_not_leave_with_work_open_unless_its_whole_spec_does() {
    for (command, wanted) in [
        ("rm -q specs/a/tasks.md", &["task-dropped"][..]),
        ("mv specs/a/tasks.md specs/a/old.md", &["task-dropped"]),
        ("mv specs/a notes", &["task-dropped"]),
        ("mv specs/a archive", &["archived-unfinished"]),
        ("rm -rq specs/a", &[]),
    ] {
        let project = based(&["- [x] 1. Read", "- [ ] 2. Draw"]);
        project
            .files(&["specs/a/proposal.md"])
            .commit()
            .git(command);
        project
            .finds("--staged", wanted)
            .finds("--since HEAD", wanted);
        if wanted.is_empty() {
            project
                .run("check --staged")
                .says("1 spec deleted, with 1 open task");
        }
    }
}

#[test]
fn a_prerequisite_is_stale_only_if_it_was_left_behind() {
    for (waits, wanted) in [("1, 2", 2), ("2, 3", 0)] {
        let project = based(&[
            "- [ ] 1. Store",
            "- [ ] 2. Rank",
            "- [ ] 3. Print (depends on 1, 2)",
        ]);
        let last = format!("- [ ] 4. Print (depends on {waits})");
        project.list(&["- [ ] 1. Alarm", "- [ ] 2. Store", "- [ ] 3. Rank", &last]);
        assert_eq!(project.findings("--since HEAD").len(), wanted);
        project.run("check --since HEAD --fix --strict").exits(0);
        assert!(project.read(LIST).ends_with("(depends on 2, 3)\n"));
    }
}

#[test]
fn a_citation_follows_its_requirement() {
    for (file, before, after, [cited, right]) in [
        (
            "spec.md",
            "- **FR-001**: Prints",
            "- **FR-001**: Rings\n- **FR-002**: Prints",
            ["(FR-001)", "(FR-002)"],
        ),
        (
            "requirements.md",
            "### Requirement 1: Cards\n1. It prints",
            "### Requirement 1: Cards\n1. It rings\n2. It prints",
            ["\n  - _Requirements: 1.1_", "\n  - _Requirements: 1.2_"],
        ),
    ] {
        let project = Project::with_git();
        let file = format!("specs/a/{file}");
        project
            .write(&file, before)
            .list(&[&format!("- [ ] 1. Print {cited}")])
            .commit();
        project
            .write(&file, after)
            .finds("--since HEAD", &["stale-reference 1"])
            .run("check --since HEAD --fix --strict")
            .exits(0);
        assert_eq!(project.read(LIST), format!("- [ ] 1. Print {right}\n"));
    }
}

#[test]
fn neither_end_of_a_range_is_rewritten() {
    for cited in [
        "1.1 through 1.2",
        "R1.1-R1.2",
        "Req 1.1 to Req 1.2",
        "1.1...1.2",
        "1.1－1.2",
    ] {
        let project = Project::with_git();
        let (file, task) = (
            "specs/a/requirements.md",
            format!("- [ ] 1. Do\n  - _Requirements: {cited}_"),
        );
        project
            .write(file, "### Requirement 1: Cards\n1. It prints\n2. It folds")
            .list(&[&task])
            .commit();
        project.write(
            file,
            "### Requirement 1: Cards\n1. It rings\n2. It prints\n3. It folds",
        );
        project
            .run("check --since HEAD --fix")
            .says("stale-reference");
        assert_eq!(project.read(LIST).trim(), task);
    }
}

#[test]
fn a_stated_status_may_not_run_ahead_of_the_list() {
    for (file, text, count) in [
        (
            "spec.md",
            "# Tides\n\n**Status**: ✅ Implemented (2026-01-05)",
            1,
        ),
        ("spec.md", "---\nstatus: done\n---", 1),
        ("spec.json", r#"{"phase": "completed"}"#, 1),
        ("spec.json", r#"{"phase": "tasks-generated"}"#, 0),
        ("spec.md", "**Status**: Complete - ready for planning", 0),
        ("spec.md", "## Story 1\n**Status**: Complete", 0),
    ] {
        let project = Project::new();
        project
            .write(&format!("specs/a/{file}"), text)
            .list(&["- [x] 1. Read", "- [ ] 2. Draw"]);
        assert_eq!(
            project.findings(""),
            vec!["finished-early"; count],
            "{text}"
        );
    }
}

#[test]
fn a_file_that_moves_drops_nothing() {
    let project = based(&["- [ ] 1. Create src/sales/policy.test.ts"]);
    project
        .files(&["test/policy.test.ts"])
        .list(&["- [x] 1. Create test/policy.test.ts"]);
    project.finds("--since HEAD", &[]);
}

#[test]
fn an_archive_may_leave_deferred_work_open() {
    for (last, is_reported) in [("Print cards (deferred)", false), ("Print cards", true)] {
        let project = based(&[
            "- [x] 1. Read",
            "- [x] 2. Draw",
            "- [x] 3. Send",
            &format!("- [ ] 4. {last}"),
        ]);
        project
            .write("specs/archive/x", "")
            .git("mv specs/a specs/archive");
        assert_eq!(
            project.findings("--staged").len(),
            usize::from(is_reported),
            "{last}"
        );
    }
}

#[test]
fn a_number_that_is_shared_already_gives_only_a_hint() {
    let project = Project::with_git();
    project
        .list_at("specs/001-kiln", &["- [ ] 1. Fire"])
        .list_at("specs/001-glaze", &["- [ ] 1. Dip"])
        .commit();
    project
        .list_at("specs/001-wheel", &["- [ ] 1. Spin"])
        .finds("--since HEAD", &["duplicate-spec-number"])
        .finds("--since HEAD --no-hints", &[]);
}

#[test]
fn a_share_is_not_finished_and_other_forms_of_a_word_are_no_other_work() {
    for (share, findings) in [("95%", 0), ("100%", 1)] {
        let project = Project::new();
        project.list(&[
            &format!("**Status**: {share} Complete"),
            "",
            "- [ ] 1. Rank",
        ]);
        assert_eq!(project.findings("").len(), findings, "{share}");
    }
    based(&["- [ ] 1. Umsetzen, archivieren"])
        .list(&["- [x] 1. Umgesetzt, archiviert"])
        .finds("--since HEAD", &[]);
    let project = based(&[
        "- [x] 1. Read",
        "- [ ] 2. Examples (optional)",
        "  - [ ] 2.1 One script",
    ]);
    project
        .write("specs/archive/x", "")
        .git("mv specs/a specs/archive")
        .finds("--staged", &[]);
}
