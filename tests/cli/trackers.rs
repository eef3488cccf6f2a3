//! BMAD's stories and Conductor's tracks, and the trackers that give their status a second time.

use serde_json::{Value, json};

use crate::harness::Project;

const STORY: &str = "_bmad-output/implementation-artifacts/3-1-tide-table.md";
const TRACKER: &str = "_bmad-output/implementation-artifacts/sprint-status.yaml";
const REGISTRY: &str = "conductor/tracks.md";
const PLAN: &str = "conductor/tracks/tides_20260104/plan.md";
const VERIFY: &str =
    "- [ ] Task: Conductor - User Manual Verification 'Fetching' (Protocol in workflow.md)";
const DONE: &str = "- [x] Task 1: Fetch\n- [x] Task 2: Draw";
const OPEN: &str = "- [ ] Task 1: Fetch\n- [ ] Task 2: Draw";

fn story_text(status: &str, tasks: &str) -> String {
    format!(
        "{status}\n\n## Tasks / Subtasks\n\n{tasks}\n\n## Checklist\n\n- [ ] 1. Someone has looked\n"
    )
}

fn story(status: &str, tracked: &str, tasks: &str) -> Project {
    let project = Project::with_git();
    project.files(&["src/main.py"]).write(STORY, story_text(status, tasks)).write(
        TRACKER,
        format!("story_location: {{project-root}}/x\ndevelopment_status:\n  epic-3: backlog\n  3-2-alerts: backlog\n  3-1-tide-table: {tracked} # so far\nother:\n  3-1-tide-table: backlog\n"),
    );
    project
}

fn track(mark: &str, lines: &[&str]) -> Project {
    let project = Project::with_git();
    project
        .write(REGISTRY, format!("- [{mark}] **Track: Tides**\n  *Link: [./tracks/tides_20260104/](./tracks/tides_20260104/)*\n"))
        .write(PLAN, format!("## Phase 1: Fetching\n{}\n", lines.join("\n")));
    project
}

fn kinds(project: &Project) -> Value {
    let changes = project.run("diff --format json").json()["specs"][0]["changes"].take();
    changes
        .as_array()
        .unwrap()
        .iter()
        .map(|change| change["kind"].clone())
        .collect()
}

#[test]
fn a_story_is_held_against_its_key_in_any_spelling() {
    for (status, tracked, drifts) in [
        ("Status: done", "done", false),
        ("**Status:** Ready for Review", "review", false),
        ("## Status\n\n**InProgress**", "contexted", false),
        ("Status: ✅ Complete (on Friday)", "'done'", false),
        ("Status: Approved", "done", false),
        ("Status: done", "parked", false),
        ("---\nstatus: done\n---", "review", false),
        ("---\nstatus: done\n---", "backlog", true),
        ("Status: done", "review", true),
        ("## Status\n\nDone", "drafted", true),
    ] {
        let found = story(status, tracked, DONE).findings("");
        assert_eq!(found, ["tracker-drift"][..usize::from(drifts)], "{status}");
    }
}

#[test]
fn only_the_tasks_section_of_a_story_is_a_list() {
    let tasks = "- [x] Task 1: Fetch\n  - [ ] Cache it\n<details>\n\n- [ ] ~~Task 1: Old~~\n</details>\n\n- [ ] Draw\n  - [ ] Axes\n- [ ] Task 3: Print\n- [ ] [AI-Review][High] 1. Rename it";
    let project = story("Status: in-progress", "in-progress", tasks);
    for other in ["epic-3.md", "3-9-notes.md", "tech-spec.md"] {
        project.write(
            &STORY.replace("3-1-tide-table.md", other),
            "- [ ] 1. A\n- [ ] 1. B\n",
        );
    }
    project.finds("", &[]).run("check").says("Checked 1 spec");
    let standing = project.standing();
    assert_eq!(
        (&standing["progress"], &standing["available"]),
        (&json!({"done": 1, "total": 3}), &json!(["L12"]))
    );
}

#[test]
fn a_change_to_the_tracker_touches_the_stories_whose_lines_changed() {
    let project = story("Status: review", "in-progress", DONE);
    project
        .commit()
        .replace(TRACKER, "alerts: backlog", "alerts: done")
        .git("add -A")
        .finds("--staged", &[]);
    project
        .replace(TRACKER, "in-progress", "done")
        .git("add -A")
        .finds("--staged --new-only", &["tracker-drift"]);
}

#[test]
fn a_finished_story_shows_only_what_doubts_that() {
    let project = story(
        "Status: done",
        "done",
        &format!("{DONE}\n- [ ] Task 2: Look at it by hand"),
    );
    project
        .finds("", &[])
        .run("check")
        .exits(0)
        .says("1 finding in archived, closed or finished lists");
    project.run("status").exits(0);
    project
        .run(&format!("check {STORY}"))
        .exits(1)
        .says("duplicate-id");
    project
        .replace(STORY, DONE, OPEN)
        .finds("", &["finished-early"]);

    let old = Project::new();
    old.write(
        "docs/stories/2.3.story.md",
        story_text("## Status\nDone", OPEN),
    )
    .write("docs/stories/2.4.notes.md", OPEN);
    old.finds("", &["finished-early"]);
}

#[test]
fn status_follows_the_trackers_order() {
    let project = story("Status: review", "review", OPEN);
    let second = STORY.replace("3-1-tide-table", "3-2-alerts");
    assert_eq!(
        project
            .write(&second, "## Tasks\n\n- [ ] Ring\n")
            .standing()["path"],
        second
    );
}

#[test]
fn the_review_rules_work_on_a_story() {
    let project = story(
        "Status: review",
        "review",
        "- [ ] Task 1: Fetch\n  - [ ] Create `src/tides.py`\n- [ ] Task 2: Draw",
    );
    project
        .commit()
        .files(&["src/other.py"])
        .commit_as("Story 3.2: alerts for the tide table")
        .finds("", &[]);
    project
        .files(&["src/table.py"])
        .commit_as("Story 3.1: tide table")
        .finds("", &["unticked-work 1"]);
    project.write(
        STORY,
        story_text(
            "Status: review",
            "- [x] Task 1: Fetch\n  - [x] Create `src/tides.py`",
        ),
    );
    project
        .run("check --hints --since HEAD")
        .says("[unbacked-tick]")
        .says("[task-dropped]");
}

#[test]
fn ticks_of_two_branches_merge_in_a_story_and_in_a_plan() {
    for (project, file) in [
        (
            story("Status: review", "review", "- [ ] Fetch\n- [ ] Draw"),
            STORY,
        ),
        (track("~", &["- [ ] Task: Fetch", "- [ ] Task: Draw"]), PLAN),
    ] {
        let before = project.read(file);
        let tick = |text: &str, words: &str| {
            text.replace(&format!("[ ] {words}"), &format!("[x] {words}"))
                .replace(
                    &format!("[ ] Task: {words}"),
                    &format!("[x] Task: {words} 4d5e6f7"),
                )
        };
        project
            .merge(
                |side| {
                    side.write(file, tick(&before, "Fetch"));
                },
                |side| {
                    side.write(file, tick(&before, "Draw"));
                },
            )
            .exits(0);
        assert_eq!(project.read(file), tick(&tick(&before, "Fetch"), "Draw"));
    }
}

#[test]
fn a_track_is_worked_in_order_and_in_its_own_mark() {
    let project = track(
        "~",
        &[
            "- [ ] Task: Cache the reply",
            "    - [ ] Write the test",
            "- [ ] Task 1: Draw",
            "- [ ] Task 1: Print",
            VERIFY,
        ],
    );
    project
        .finds("", &[])
        .run("claim tides_20260104")
        .exits(0)
        .says("Claimed L2 Cache the reply");
    assert!(project.read(PLAN).contains("- [~] Task: Cache the reply"));
    project.run("claim tides_20260104").exits(1);
}

#[test]
fn a_hash_is_no_part_of_a_tasks_words() {
    let project = track("~", &["- [ ] Task: Fetch the tides", VERIFY]);
    let before = project.commit().read(PLAN);
    for hash in [
        "4d5e6f7",
        "[4d5e6f7]",
        "(commit: 4d5e6f7, 0a1b2c3)",
        "- `4d5e6f7`",
    ] {
        project.write(
            PLAN,
            before.replace(
                "[ ] Task: Fetch the tides",
                &format!("[x] Task: Fetch the tides {hash}"),
            ),
        );
        assert_eq!(kinds(&project), json!(["ticked"]), "{hash}");
    }
}

#[test]
fn a_track_is_finished_when_its_real_tasks_are() {
    let (fetched, open) = (
        "- [x] Task: Fetch\n    - [ ] Write the test",
        "- [ ] Task: Fetch",
    );
    track("x", &[fetched, VERIFY]).finds("", &[]);
    track("x", &[open, VERIFY]).finds("", &["finished-early"]);
    track("~", &[fetched]).finds("", &["tracker-drift"]);
    for (task, wanted) in [(fetched, &[][..]), (open, &["archived-unfinished"])] {
        let project = track("~", &[task, VERIFY]);
        project
            .commit()
            .write(REGISTRY, "")
            .git("mv conductor/tracks conductor/archive")
            .git("add -A")
            .finds("--staged", wanted);
    }
}

#[test]
fn an_entry_must_lead_to_a_track() {
    let project = track("~", &[VERIFY]);
    project
        .write(
            REGISTRY,
            "## [~] Track: Tides\n*Link: [x](./conductor/tracks/tides_20260104/index.md)*\n",
        )
        .finds("", &[]);
    project
        .commit()
        .git("rm -rq conductor/tracks")
        .finds("--staged", &["tracker-drift"]);
    project
        .commit()
        .finds("", &["tracker-drift"])
        .files(&["src/new.py"])
        .git("add -A")
        .finds("--staged", &[]);
}

#[test]
fn a_conflict_in_a_tracker_is_an_error_and_hides_nothing() {
    let project = story("Status: review", "done", DONE);
    project.replace(
        TRACKER,
        "  epic-3: backlog\n",
        "<<<<<<< HEAD\n=======\n>>>>>>> 4d5e6f7 (feat: a)\n",
    );
    project
        .git("add -A")
        .run("check --hints --staged")
        .exits(1)
        .says("[conflict-marker]")
        .says("[tracker-drift]");
}

#[test]
fn words_that_only_look_like_a_hash_a_fold_or_a_tag_are_kept() {
    let project = track(
        "~",
        &[
            "- [ ] Task: Sign with ed25519",
            "- [ ] Task: Run migration 20260219",
        ],
    );
    let tasks = project.standing()["tasks"].take();
    assert_eq!(
        [&tasks[0]["description"], &tasks[1]["description"]],
        ["Sign with ed25519", "Run migration 20260219"]
    );
    project
        .replace(
            REGISTRY,
            "(./tracks/tides_20260104/)",
            "(./tracks/gone/ \"Gone\")",
        )
        .finds("", &["tracker-drift"]);

    let fenced = "- [ ] Open\n  ```\n  <details>\n  ```\n- [ ] [AI-Service] Close\n  ```\n  </details>\n  ```";
    assert_eq!(
        story("Status: review", "review", fenced).standing()["progress"]["total"],
        2
    );
}

#[test]
fn a_story_goes_by_its_number_and_offers_no_work_once_it_is_done() {
    story("Status: review", "review", OPEN)
        .run("claim 3-1")
        .exits(0);
    story("Status: done", "done", OPEN)
        .run("claim 3-1")
        .exits(1)
        .says("marked done");
    story("Status: done", "done", OPEN)
        .run("status")
        .says("no work is offered");
}

#[test]
fn the_merge_driver_covers_stories_in_any_folder() {
    let project = story("Status: review", "review", OPEN);
    project
        .commit()
        .git("mv _bmad-output plans")
        .run("install --merge-driver")
        .exits(0);
    project
        .try_git(&format!(
            "check-attr merge {}",
            STORY.replace("_bmad-output", "plans")
        ))
        .says("taskdrift");
}

#[test]
fn a_story_whose_boxes_follow_its_section_does_not_look_finished() {
    let level = story(
        "Status: review",
        "review",
        "## Task 1: Fetch\n\n- [ ] Call it\n\n## Task 2: Draw\n\n- [ ] Axes",
    );
    assert_eq!(
        level.finds("", &[]).standing()["progress"],
        json!({"done": 0, "total": 2})
    );
    story("Status: review", "review", "## Backend\n\n- [ ] Call it").finds("", &["no-tasks"]);
}

#[test]
fn conductors_newer_routine_task_is_no_open_work() {
    let routine = "- [ ] Task: Phase Verification & Checkpoint (Refer to workflow.md)";
    track("x", &["- [x] Task: Fetch", routine]).finds("", &[]);
}

#[test]
fn a_plans_task_headings_are_read_and_its_closing_checklist_is_not() {
    for separator in [" —", " -", ":"] {
        let [first, second] =
            ["1.1", "1.2"].map(|id| format!("### Task {id}{separator} Fetch part {id}"));
        let standing = track(
            "~",
            &[&first, &second, "## Track completion", "- [ ] All is green"],
        )
        .finds("", &[])
        .standing();
        assert_eq!(
            json!([
                standing["next"],
                standing["tasks"][0]["description"],
                standing["progress"]["total"],
                standing["open_boxes"]
            ]),
            json!(["1.1", "Fetch part 1.1", 2, 1])
        );
    }
    let lines = [
        "### [x] Task 1.1 — Fetch",
        "### Task 1.2 — Draw",
        "- [ ] Label the axes",
        VERIFY,
    ];
    track("~", &lines)
        .finds("", &[])
        .run("claim tides_20260104")
        .says("Claimed L4 Label the axes");
}

#[test]
fn a_registry_with_no_entry_is_reported_while_a_track_is_there() {
    let project = track("~", &["- [ ] Task: Fetch"]);
    project
        .commit()
        .git(&format!("rm -q {REGISTRY}"))
        .finds("--staged", &["tracker-drift"]);
    project
        .write(REGISTRY, "| [ ] | tides_20260104 |\n")
        .git("add -A")
        .finds("--staged", &["tracker-drift"]);
    project.commit().finds("", &["tracker-drift"]);
    project
        .git("mv conductor/tracks conductor/archive")
        .finds("", &[]);
}
