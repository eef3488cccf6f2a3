//! Whether a task is required, optional or withdrawn is the same for every command and rule.

use serde_json::json;

use crate::fixtures::{LIST, based};
use crate::harness::Project;

const DONE: &str = "- [x] 1. Patch the roof";
const REQUIRED: &str = "- [ ] 2. Send mail";

fn kinds_of_change(project: &Project) -> Vec<String> {
    let diff = project.run("diff --format json").json();
    let changes = diff["specs"][0]["changes"].as_array().unwrap().iter();
    changes
        .map(|change| change["kind"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn no_task_starts_too_early_for_an_optional_one() {
    let project = Project::new();
    let ship = "- [x] 2. Ship (depends on 1)";
    project
        .list(&["- [ ]* 1. Write tests", ship])
        .finds("", &[]);
    project
        .list(&["- [ ] 1. Write tests", ship])
        .finds("", &["started-early 2"]);
}

#[test]
fn what_is_withdrawn_is_so_everywhere() {
    for lines in [
        "- [ ] 2. Send mail (cancelled)",
        "- [ ] 2. Send mail - not needed",
        "- [ ] 2. Send mail (won’t do)",
        "- [ ] 2. Send mail (deferred to the next release)",
        "- [ ] 2. Send mail (skipped, see the notes)",
        "- [ ] 2. SKIPPED: Send mail",
        "- [ ] ~~2. Send mail~~ - the console is enough",
        "- [x] 2. ~~Send mail~~ (the console is enough)",
        "- [N/A] 2. Send mail",
        "## Out of scope\n- [ ] 2. Send mail",
        "## Phase 4: Mail (out of scope)\n### Later\n- [ ] 2. Send mail",
    ] {
        let project = based(&[DONE, REQUIRED]);
        let standing = project.list(&[DONE, lines]).standing();
        assert_eq!(standing["tasks"][1]["withdrawn"], true, "{lines}");
        assert_eq!(standing["available"], json!([]), "{lines}");
        assert_eq!(
            standing["progress"],
            json!({"done": 1, "total": 1}),
            "{lines}"
        );
        assert!(
            kinds_of_change(&project).contains(&"withdrawn".to_owned()),
            "{lines}"
        );
        project
            .commit()
            .list(&["Status: Done", DONE])
            .finds("--since HEAD", &[]);
    }
}

#[test]
fn other_notes_and_titles_leave_a_task_required() {
    for lines in [
        "- [ ] 2. Send mail (not implemented)",
        "- [ ] 2. Send mail (not done)",
        "- [ ] 2. Add the states (pending, paid, cancelled)",
        "- [ ] 2. Add the states (cancelled, paid or pending)",
        "- [ ] 2. Add the states (cancelled/paid)",
        "- [ ] 2. Count the tests (skipped and failed)",
        "- [ ] 2. Import - skipped rows are logged",
        "- [ ] 2. Delete the flag (no longer needed)",
        "- [ ] 2. Fix the parser - no longer throws",
        "- [ ] 2. Migrate (⚠️ skipped for want of a key)",
        "## Fix optional effects\n- [ ] 2. Send mail",
        "## Optional chaining\n- [ ] 2. Send mail",
        "## Optional\n## Must\n- [ ] 2. Send mail",
    ] {
        let project = Project::new();
        let standing = project.list(&["Status: Done", DONE, lines]).standing();
        assert_eq!(
            standing["progress"],
            json!({"done": 1, "total": 2}),
            "{lines}"
        );
        project.finds("", &["finished-early"]);
    }
}

#[test]
fn what_is_optional_is_so_everywhere() {
    for lines in [
        "- [ ] 2. Send mail (optional)",
        "## Optional\n- [ ] 2. Send mail",
        "## Phase 2: Optional tasks\n- [ ] 2. Send mail",
        "## Mail (OPTIONAL - only if asked for)\n- [ ] 2. Send mail",
    ] {
        let project = based(&[DONE, REQUIRED]);
        let standing = project.list(&[DONE, lines]).standing();
        assert_eq!(
            standing["progress"],
            json!({"done": 1, "total": 1}),
            "{lines}"
        );
        assert_eq!(standing["available"], json!(["2"]), "{lines}");
        assert!(
            kinds_of_change(&project).contains(&"optional".to_owned()),
            "{lines}"
        );
    }
}

#[test]
fn openspec_counts_the_box_of_a_withdrawn_task() {
    let project = Project::new();
    let lines = ["- [x] ~~1.1 Log~~ - not now", "- [ ] 1.2 Draw"];
    let standing = project.list_at("openspec/changes/a", &lines).standing();
    assert_eq!(standing["tasks"][0]["withdrawn"], true);
    assert_eq!(standing["progress"], json!({"done": 1, "total": 2}));
}

#[test]
fn a_strike_with_no_reason_may_be_a_way_to_tick() {
    let standing = Project::new().list(&["- [x] ~~1. Log~~"]).standing();
    assert_eq!(standing["progress"], json!({"done": 1, "total": 1}));
}

#[test]
fn a_headings_status_holds_for_its_boxes() {
    for boxes in ["- [ ] 1.1 Publish the data", "- [ ] Publish the data"] {
        let project = Project::new();
        for status in ["Skipped", "Blocked ⚠️ not signed"] {
            project.list(&[
                "## Task 1: Publish",
                &format!("**Status**: {status}"),
                boxes,
            ]);
            assert_eq!(project.standing()["available"], json!([]), "{status}");
        }
        project.run("update a 1 --status pending").exits(0);
        assert!(project.read(LIST).contains("**Status**: Pending\n"));
        assert_ne!(project.standing()["available"], json!([]));
    }
    Project::new()
        .list(&["## Task 1: Publish", "**Status**: Done", "- [ ] 1.1 Send"])
        .finds("", &["parent-ticked-early 1"]);
}

#[test]
fn a_status_line_beneath_a_box_is_not_the_headings() {
    let project = Project::new();
    project.list(&[
        "## Task 1: Ship",
        "- [x] 1.1 Sign",
        "  - Status: Done",
        "- [ ] 1.2 Send",
    ]);
    project.finds("", &[]);
}

#[test]
fn a_heading_is_withdrawn_only_if_no_box_applies() {
    let project = Project::new();
    project.list(&[
        "### Task 1: Migrate",
        "- [N/A] Copy",
        "### Task 2: Ship",
        "- [N/A] Sign",
        "- [ ] Send",
    ]);
    assert_eq!(project.standing()["available"], json!(["2"]));
}

#[test]
fn a_struck_path_is_never_unbacked() {
    for ticked in [
        "~~Create `src/a.py`~~ Use the console",
        "Create ~~`src/a.py`~~ a log",
    ] {
        based(&["- [ ] 1. Create `src/a.py`"])
            .list(&[&format!("- [x] 1. {ticked}")])
            .finds("--since HEAD", &[]);
    }
}

#[test]
fn so_does_the_status_of_a_section_that_is_no_task() {
    for heading in ["## Phase 1: Publish", "## Publishing"] {
        for (status, why) in [
            ("**Status**: Skipped", "finished"),
            (
                "**Priority**: High | **Status**: Blocked",
                "T001 is blocked",
            ),
        ] {
            Project::new()
                .list(&[heading, status, "- [ ] T001 Copy"])
                .run("claim a")
                .exits(1)
                .says(why);
        }
    }
}
