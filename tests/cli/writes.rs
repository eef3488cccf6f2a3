//! A write loses no word, and puts nothing of value on another task.

use serde_json::json;

use crate::fixtures::{LIST, TWIN, based};
use crate::harness::Project;

#[test]
fn a_tick_leaves_the_words_after_a_bare_sign() {
    let line = "- [ ] 1. Show warning ⚠️ when stock is low";
    let project = Project::new();
    project
        .pair(&[line])
        .run("update a 1 --status pass")
        .exits(0);
    assert_eq!(project.read(LIST).trim(), line.replace("[ ]", "[x]"));
    assert_eq!(project.load(TWIN)["tasks"][0]["description"], line[9..]);

    project
        .run("update a 1 --status pending")
        .says("in brackets");
    assert_eq!(
        project.read(LIST).trim(),
        "- [ ] 1. Show warning (⚠️ when stock is low)"
    );
    assert_eq!(project.finds("", &[]).standing()["available"], json!(["1"]));
}

#[test]
fn a_tick_from_the_json_leaves_them_too() {
    let project = Project::new();
    project.pair(&["- [ ] 1. Show warning ⚠️ when stock is low"]);
    project.change(TWIN, |json| json["tasks"][0]["status"] = "pass".into());
    project.run("sync --from json").exits(0);
    assert!(
        project
            .read(LIST)
            .contains("[x] 1. Show warning ⚠️ when stock is low")
    );
    project.finds("", &["stale-summary"]);
}

#[test]
fn a_bar_or_a_line_break_within_a_reason_does_not_end_it() {
    for reason in [
        "this | that",
        "`make | Error: no rule` fails",
        "no key (ticket | Ref: 12)",
        "see status | https://example.org",
        "waiting for\n  the keys",
    ] {
        let project = Project::new();
        project.list(&[&format!("- [ ] 1. Ship ⚠️ Blocking issue: {reason}")]);
        project.run("update a 1 --status pass").exits(0);
        assert_eq!(project.read(LIST), "- [x] 1. Ship\n");
    }
}

#[test]
fn only_the_blocker_goes() {
    for (blocked, free) in [
        (
            "## Task 1: Ship\n**Status**: Blocked ⚠️ keys | **Priority**: High",
            "## Task 1: Ship\n**Status**: Pending | **Priority**: High",
        ),
        (
            "- [ ] 1. Ship\n  - _Blocked: keys_ see docs/keys.md",
            "- [ ] 1. Ship\n  - see docs/keys.md",
        ),
        (
            "- [ ] 1. Ship ⚠️ Blocking issue: keys\n  File: a.sql",
            "- [ ] 1. Ship\n  File: a.sql",
        ),
        // What follows a labelled blocker may be the task's own.
        (
            "- [ ] 1. Ship ⚠️ Blocking issue: keys | due: friday",
            "- [ ] 1. Ship | due: friday",
        ),
        (
            "- [ ] 1. 发布\n  ⚠️ Blocking issue: keys\n  然后通知团队",
            "- [ ] 1. 发布\n  然后通知团队",
        ),
        (
            "- [ ] 1. Ship ⚠️ Blocking issue:\n  keys\n  `src/c.rs` gets it",
            "- [ ] 1. Ship\n  `src/c.rs` gets it",
        ),
        (
            "- [ ] 1. Ship ⚠️ Blocking issue: keys\n  https://example.org/runbook",
            "- [ ] 1. Ship\n  https://example.org/runbook",
        ),
        (
            "- [ ] 1. Ship ⚠️ Blocking issue: keys | Owner: QA",
            "- [ ] 1. Ship | Owner: QA",
        ),
        (
            "- [ ] 1. Ship\n  ⚠️ Blocking issue: keys\n  Keep the old table.",
            "- [ ] 1. Ship\n  Keep the old table.",
        ),
        (
            "- [ ] 1. Ship ⚠️ Blocking issue: keys (depends on 2)\n- [x] 2. Tag",
            "- [ ] 1. Ship (depends on 2)\n- [x] 2. Tag",
        ),
        (
            "## Task 1: Ship\nStatus: Blocked ⚠️ keys. Never on Fridays",
            "## Task 1: Ship\nStatus: Pending. Never on Fridays",
        ),
    ] {
        let project = Project::new();
        project
            .list(&[blocked])
            .run("update a 1 --status pending")
            .says("removed the blocker \"keys\"");
        assert_eq!(project.read(LIST).trim(), free);
    }
}

#[test]
fn an_unticked_parent_is_told() {
    for command in ["claim a", "update a 1.1 --status in_progress"] {
        let project = Project::new();
        project.list(&["- [x] 1. Ship", "  - [ ] 1.1 Tag it"]);
        project
            .run(command)
            .exits(0)
            .says("since it has an open subtask");
    }
}

#[test]
fn a_replacement_inherits_nothing() {
    let project = Project::new();
    project
        .pair(&["## Task 1: Add the chart"])
        .run("update a 1 --status pass")
        .exits(0);
    let stored = project.read(TWIN);
    project.list(&["## Task 1: Add the password reset"]);
    project.run("check --fix").exits(1);
    project.run("sync").exits(1).says("Add the chart");
    assert_eq!(project.read(TWIN), stored);
}

#[test]
fn a_note_does_not_follow_its_words_to_a_new_task() {
    let before = ["- [ ] 1. Parser", "  - [ ] 1.1 Write tests"];
    let after = [
        "- [ ] 1. Parser",
        "  - [ ] 1.1 Write unit tests for the whole grammar",
        "- [ ] 2. Exporter",
        "  - [ ] 2.1 Write tests",
    ];
    let project = Project::new();
    project
        .pair(&before)
        .run("update a 1.1 --notes parser")
        .exits(0);
    project
        .list(&after)
        .run("sync")
        .exits(1)
        .says("cannot tell");

    let project = Project::with_git();
    project.list(&before);
    project
        .merge(
            |ours| {
                ours.list(&after);
            },
            |theirs| {
                theirs.replace(LIST, "[ ] 1.1", "[x] 1.1");
            },
        )
        .exits(1);
    assert!(!project.read(LIST).contains("[x] 2.1"));
}

#[test]
fn a_refusal_names_all_that_force_would_do() {
    let project = Project::new();
    project.pair(&[
        "- [ ] 1. Old spike",
        "- [ ] 2. Keep this",
        "- [ ] 3. Add the session endpoint",
        "- [ ] 4. Last",
    ]);
    project.run("update a 1 3 --notes mine").exits(0);
    project.list(&[
        "- [ ] 1. Keep this",
        "- [ ] 2. Add the report endpoint",
        "- [ ] 3. Last",
    ]);
    project
        .run("sync")
        .exits(1)
        .says("Old spike")
        .says("session endpoint");
}

#[test]
fn the_help_names_no_sync_that_would_refuse() {
    let project = Project::with_git();
    project.pair(&["- [ ] 1. Read"]).commit();
    project.change(TWIN, |json| json["tasks"][0]["status"] = "pass".into());
    let report = project
        .run("check")
        .exits(1)
        .says("sync --from json specs/a")
        .says("sync --force specs/a");
    assert!(
        !report.stdout.contains("`taskdrift sync specs/a`"),
        "{}",
        report.stdout
    );
}

#[test]
fn a_reason_may_have_emphasis_of_its_own() {
    let project = Project::new();
    project.list(&["- [ ] 1. Ship", "  - _Blocked: need the _secret_ now_"]);
    assert_eq!(
        project.standing()["tasks"][0]["blocker"],
        "need the _secret_ now"
    );
}

#[test]
fn a_tick_vouches_for_the_words_after_a_sign_and_for_a_strike() {
    for (before, after) in [
        ("Warn ⚠️ when low", "Warn ⚠️ when high"),
        ("Add login ~~and reset~~", "Add login and reset"),
        ("Add login", "~~Add login~~"),
    ] {
        let project = Project::with_git();
        project.list(&[&format!("- [ ] 1. {before}")]);
        project
            .merge(
                |ours| {
                    ours.replace(LIST, before, after);
                },
                |theirs| {
                    theirs.replace(LIST, "[ ]", "[x]");
                },
            )
            .exits(1);
    }
}

#[test]
fn a_tick_beside_a_bare_sign_is_only_a_tick() {
    let project = based(&["- [ ] 1. Migrate ⚠️ needs the key"]);
    project
        .replace(LIST, "[ ]", "[x]")
        .finds("--since HEAD", &[]);
    assert!(!project.run("diff").stdout.contains("reworded"));
}
