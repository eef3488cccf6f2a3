//! The commands behind `tidy`: `close`, ranges, evidence and withdrawal in `update`, and trackers in `sync`.

use serde_json::json;

use crate::fixtures::{LIST, TWIN, based};
use crate::harness::{Project, Ran};

const CLOSED: &str = "> **Closed: shipped** (2026-05-04). Take no more work from this list.";

#[test]
fn the_closing_line_goes_beneath_front_matter_and_title_and_keeps_every_other_byte() {
    for (before, after) in [
        ("- [ ] 1. Fire\n", "@\n\n- [ ] 1. Fire\n"),
        (
            "# Kiln\r\n\r\n- [ ] 1. Fire",
            "# Kiln\r\n\r\n@\r\n\r\n- [ ] 1. Fire",
        ),
        (
            "\u{feff}Kiln\n====\nStatus: Draft\n- [ ] 1. Fire\n",
            "\u{feff}Kiln\n====\n\n@\n\nStatus: Draft\n- [ ] 1. Fire\n",
        ),
        (
            "---\na: b\n---\n- [ ] 1. Fire\n- [ ] 1. Again\n",
            "---\na: b\n---\n\n@\n\n- [ ] 1. Fire\n- [ ] 1. Again\n",
        ),
        (
            "# Kiln\rSoon\r- [ ] 1. Fire\r",
            "# Kiln\r\r@\r\rSoon\r- [ ] 1. Fire\r",
        ),
        (
            "+++\na = 1\n+++\n- [ ] 1. Fire\n",
            "+++\na = 1\n+++\n\n@\n\n- [ ] 1. Fire\n",
        ),
        (
            "+++\r\na = 1\r\n+++\r\n# Kiln\r\n\r\n- [ ] 1. Fire\r\n",
            "+++\r\na = 1\r\n+++\r\n# Kiln\r\n\r\n@\r\n\r\n- [ ] 1. Fire\r\n",
        ),
        (
            "# Task 1: Fire\n- [ ] Load it\n",
            "@\n\n# Task 1: Fire\n- [ ] Load it\n",
        ),
    ] {
        let project = Project::new();
        project
            .write(LIST, before)
            .run("close a --as abandoned --reason Cracked")
            .exits(0);
        project.run("close a --as shipped").exits(0);
        assert_eq!(project.read(LIST), after.replace('@', CLOSED));
    }
}

#[test]
fn a_closed_list_counts_as_archived_and_its_old_findings_stay_away() {
    let project = based(&["Status: Complete", "", "- [ ] 1. Fire", "- [ ] 1. Glaze"]);
    for how in ["abandoned", "shipped"] {
        project.run(&format!("close a --as {how}")).exits(0);
        project
            .git("add -A")
            .finds("--staged", &[])
            .commit()
            .finds("", &[]);
    }
    assert_eq!(
        project.run("claim a --format json").json()["reason"],
        "finished"
    );
    assert_eq!(project.standing()["progress"]["total"], 2);
    project
        .replace(LIST, "1. Glaze", "1. Dip")
        .finds("--since HEAD", &["duplicate-id 1"]);
    let standing = project.replace(LIST, "1. Dip", "2. Dip").standing();
    assert_eq!(
        [&standing["archived"], &standing["closed"]],
        [&json!(true), &json!("shipped")]
    );
    project.run("claim a").exits(1).says("closed as shipped");
    project
        .replace(LIST, CLOSED, "")
        .finds("", &["finished-early"]);
}

#[test]
fn a_closing_line_in_code_or_beneath_a_box_closes_nothing() {
    for lines in [
        ["```", CLOSED, "```", "- [ ] 1. Fire"],
        ["- [ ] 1. Fire", "", CLOSED, ""],
    ] {
        assert_eq!(
            Project::new().list(&lines).standing()["closed"],
            json!(null)
        );
    }
}

#[test]
fn close_refuses_a_conflict_and_what_is_not_text() {
    for bytes in [
        &b"<<<<<<< HEAD\n- [ ] 1. Fire\n=======\n>>>>>>> side\n"[..],
        b"- [ ] 1. Fi\xffre\n",
    ] {
        let project = Project::new();
        project
            .write(LIST, bytes)
            .run("close a --as shipped")
            .exits(1);
        assert_eq!(std::fs::read(project.path(LIST)).unwrap(), bytes);
    }
}

#[test]
fn a_range_goes_in_the_lists_order_and_takes_a_parents_subtasks() {
    let project = Project::new();
    project.list(&[
        "- [ ] 3. Load",
        "- [ ] ~~1. Wait~~",
        "- [ ] 2. Fire",
        "  - [ ] 2.1 Light",
        "- [ ] 4. Cool",
    ]);
    project
        .run("update a 2..3 --status pass")
        .exits(1)
        .says("swap its ends");
    project.run("update a 3..2 --status pass").exits(0);
    assert_eq!(
        project.read(LIST),
        "- [x] 3. Load\n- [ ] ~~1. Wait~~\n- [x] 2. Fire\n  - [x] 2.1 Light\n- [ ] 4. Cool\n"
    );
}

#[test]
fn starting_a_range_keeps_its_ticks_and_a_strike_goes_round_bold_words() {
    let project = Project::new();
    project
        .list(&["- [x] 1. Load", "- [ ] **2. Fire** it"])
        .run("update a 1..2 --status in_progress")
        .exits(0);
    assert_eq!(project.read(LIST), "- [x] 1. Load\n- [-] **2. Fire** it\n");
    project.run("update a 2 --withdraw Cold").exits(0);
    assert_eq!(
        project.read(LIST),
        "- [x] 1. Load\n- [ ] ~~**2. Fire** it~~ (withdrawn: Cold)\n"
    );
}

#[test]
fn looks_done_ticks_only_what_has_evidence() {
    let project = based(&["- [ ] 1. Create src/log.py", "- [ ] 2. Tell the studio"]);
    project
        .run("update a --looks-done --status pass")
        .exits(0)
        .says("no open task has evidence");
    project
        .files(&["src/log.py"])
        .run("update a --looks-done --status pending")
        .exits(2);
    project.run("update a --looks-done --status pass").exits(0);
    assert_eq!(
        project.read(LIST),
        "- [x] 1. Create src/log.py\n- [ ] 2. Tell the studio\n"
    );
}

#[test]
fn a_withdrawal_keeps_its_reason_as_text_and_its_pair_in_sync() {
    let project = Project::new();
    project
        .pair(&["- [ ] 1. Fire", "  - [x] 1.1 Load", "  - [ ] 1.2 Light"])
        .run("update a 1.2 --status in_progress --notes Gas")
        .exits(0);
    Ran::of(
        project
            .taskdrift("update a 1.1..1.2 --withdraw")
            .arg("Electric)\n- [ ] 9. Forged <!-- ⚠ x"),
    )
    .exits(0)
    .says("1.1 is finished");
    assert_eq!(
        project.read(LIST),
        "- [x] 1. Fire\n  - [x] 1.1 Load\n  - [ ] 1.2 ~~Light~~ (withdrawn: Electric) - [ ] 9. Forged &lt;!-- &#9888; x)\n"
    );
    assert_eq!(
        project.finds("", &[]).load(TWIN)["tasks"][2]["notes"],
        "Gas"
    );

    project
        .list_at("openspec/changes/b", &["- [ ] 1.1 Dip"])
        .run("update b 1.1 --withdraw Sprayed")
        .exits(0);
    assert_eq!(
        project.read("openspec/changes/b/tasks.md"),
        "- [x] 1.1 ~~Dip~~ (withdrawn: Sprayed)\n"
    );
}

#[test]
fn force_ticks_a_headings_checklist_with_or_without_a_json() {
    let lines = [
        "### Task 1: Fire",
        "- [ ] Load",
        "- [x] Light",
        "### Task 2: Cool",
        "- [ ] Wait",
    ];
    for project in [Project::new().list(&lines), Project::new().pair(&lines)] {
        project
            .run("update a 1 --status pass")
            .exits(1)
            .says("--force");
        project.run("update a 1 --status pass --force").exits(0);
        assert_eq!(
            project.finds("", &[]).read(LIST),
            lines.join("\n").replacen("[ ]", "[x]", 1) + "\n"
        );
    }
}

#[test]
fn only_sync_from_list_ticks_the_entry_of_a_finished_track() {
    let (project, tracks) = (Project::new(), "conductor/tracks.md");
    project
        .write(tracks, "- [~] [Kiln](./tracks/kiln/)\n")
        .write("conductor/tracks/kiln/plan.md", "- [x] Task: Fire\n");
    for command in ["sync", "check --fix", "sync --from tracker"] {
        project.run(command).exits(0);
    }
    project
        .finds("", &["tracker-drift"])
        .run("sync kiln --from list")
        .exits(0);
    assert_eq!(project.read(tracks), "- [x] [Kiln](./tracks/kiln/)\n");
}

#[test]
fn check_and_diff_take_a_specs_name() {
    let project = based(&["- [ ] 1. Fire"]);
    project
        .list_at("specs/002-glaze", &["- [ ] 1. Dip", "- [ ] 1. Dry"])
        .finds("a", &[])
        .finds("glaze", &["duplicate-id 1"]);
    project.run("diff a").says("No task changed");
    project.run("check wheel").exits(2);
}
