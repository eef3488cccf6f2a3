//! Which task is which, for `check`, `sync` and the merge driver.

use crate::fixtures::{LIST, TWIN};
use crate::harness::Project;

const REPEATED: [&str; 4] = [
    "- [ ] 1. Login",
    "  - [ ] 1.1 Verify all tests pass",
    "- [ ] 2. Audit",
    "  - [ ] 2.1 Verify all tests pass",
];
const INSERTED: [&str; 6] = [
    "- [ ] 1. Login",
    "  - [ ] 1.1 Add a rate limit",
    "  - [ ] 1.2 Verify all tests pass",
    "- [ ] 2. Audit",
    "  - [ ] 2.1 Add the log",
    "  - [ ] 2.2 Verify all tests pass",
];

fn with_a_note(lines: &[&str], id: &str) -> Project {
    let project = Project::with_git();
    project
        .pair(lines)
        .run(&format!("update a {id} --notes key"))
        .exits(0);
    project
}

fn noted(project: &Project) -> Vec<String> {
    let document = project.load(TWIN);
    let tasks = document["tasks"].as_array().unwrap().iter();
    let tasks = tasks.filter(|task| task["notes"] == "key");
    tasks
        .map(|task| task["id"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_note_follows_repeated_words_under_their_own_parent() {
    assert_eq!(
        noted(with_a_note(&REPEATED, "1.1").pair(&INSERTED)),
        ["1.2"]
    );
}

#[test]
fn a_promoted_task_keeps_its_note() {
    let project = with_a_note(&["- [ ] 1. Login", "  - [ ] 1.1 Captcha"], "1.1");
    assert_eq!(
        noted(project.pair(&["- [ ] 1. Login", "- [ ] 2. Captcha"])),
        ["2"]
    );
}

#[test]
fn a_rewording_in_place_keeps_its_note() {
    let project = with_a_note(&["- [ ] 1. Login", "- [ ] 2. Captcha"], "2");
    assert_eq!(
        noted(project.pair(&["- [ ] 1. Login", "- [ ] 2. Keep robots out with a captcha"])),
        ["2"]
    );
}

#[test]
fn a_note_never_passes_to_a_stranger() {
    let project = with_a_note(&REPEATED, "1.1");
    let before = project.read(TWIN);
    let billing = ["- [ ] 3. Billing", "  - [ ] 3.1 Verify all tests pass"];
    project.list(&[&REPEATED[2..], &billing].concat());
    project
        .run("sync")
        .exits(1)
        .says("task 1.1 with its `notes`");
    assert_eq!(project.read(TWIN), before);

    let project = with_a_note(&["- [ ] 1. Form", "- [ ] 2. Captcha", "- [ ] 3. Ship"], "2");
    project.list(&["- [ ] 1. Ship", "- [ ] 2. Seed the data", "- [ ] 3. Form"]);
    project.run("sync").exits(1).says("cannot tell which task");
}

#[test]
fn subtasks_that_only_follow_their_parent_are_not_reported() {
    let moved = [
        "- [ ] 1. Login",
        REPEATED[1],
        "- [ ] 7. Audit",
        "  - [ ] 7.1 Verify all tests pass",
    ];
    Project::new()
        .pair(&REPEATED)
        .list(&moved)
        .finds("", &["drift-renumbered 7"]);
}

#[test]
fn a_merge_ticks_the_task_that_was_done() {
    let project = Project::with_git();
    let finish = |project: &Project| drop(project.run("update a 1.1 --status pass --notes key"));
    project
        .pair(&REPEATED)
        .merge(finish, |project| {
            project.pair(&INSERTED);
        })
        .exits(0);
    let list = project.finds("", &[]).read(LIST);
    assert!(
        list.contains("[ ] 1.1 Add") && list.contains("[x] 1.2 Verify"),
        "{list}"
    );
    assert_eq!(noted(&project), ["1.2"]);
}

#[test]
fn a_tick_conflicts_with_a_rewrite() {
    let project = Project::with_git();
    let writing = |line| {
        move |project: &Project| {
            project.list(&[line]);
        }
    };
    project
        .list(&["- [ ] T001 Read the tide table"])
        .merge(
            writing("- [x] T001 Read the tide table"),
            writing("- [ ] T001 Send weekly mails"),
        )
        .exits(1);
    assert!(project.read(LIST).starts_with("<<<<<<<"));
}

#[test]
fn finishing_beats_starting_and_a_long_number_keeps_its_digits() {
    const NUMBER: &str = "123456789012345678901234";
    let project = Project::with_git();
    let start = |project: &Project| drop(project.run("update a 1.1 --status in_progress --force"));
    let finish = |project: &Project| {
        project.run("update a 1.1 --status pass").exits(0);
        project.replace(
            TWIN,
            r#""id": "1.1","#,
            &format!(r#""id": "1.1", "ticket": {NUMBER},"#),
        );
    };
    project.pair(&REPEATED).merge(start, finish).exits(0);
    assert_eq!(
        project.finds("", &[]).load(TWIN)["tasks"][1]["status"],
        "pass"
    );
    assert!(project.read(TWIN).contains(NUMBER));
}

const PLAN: [&str; 3] = [
    "- [ ] 1. Create the schema",
    "- [ ] 2. Write tests",
    "- [ ] 3. Add the session endpoint",
];

#[test]
fn a_note_follows_a_task_that_is_renumbered_and_gains_a_word() {
    let edited = [
        PLAN[0],
        "- [ ] 2. Implement the user page",
        "- [ ] 3. Write tests first",
        "- [ ] 4. Add the session endpoint",
    ];
    for command in ["sync", "check --fix"] {
        let project = with_a_note(&PLAN, "2");
        project.list(&edited).run(command).exits(0);
        assert_eq!(noted(&project), ["3"]);
    }
    let project = Project::with_git();
    let note = |project: &Project| drop(project.run("update a 2 --notes key").exits(0));
    project
        .pair(&PLAN)
        .merge(note, |project| {
            project.pair(&edited);
        })
        .exits(0);
    assert_eq!(noted(&project), ["3"]);
}

#[test]
fn a_deleted_tasks_note_does_not_pass_to_the_reworded_one_below() {
    let edited = [PLAN[0], "- [ ] 2. Add the session endpoint properly"];
    let project = with_a_note(&PLAN, "2");
    let before = project.read(TWIN);
    project.list(&edited).run("check --fix").exits(1);
    project
        .run("sync")
        .exits(1)
        .says("it would delete task 2 with its `notes`");
    assert_eq!(project.read(TWIN), before);
    assert_eq!(noted(with_a_note(&PLAN, "3").pair(&edited)), ["2"]);
}

#[test]
fn words_that_point_elsewhere_make_a_number_a_guess() {
    for last in [
        "- [ ] 4. Cover the parser with unit testing",
        "  - [ ] 3.1 Write tests first",
    ] {
        let project = with_a_note(&PLAN, "2");
        project.list(&[PLAN[0], "- [ ] 2. Draw a page", PLAN[2], last]);
        project.run("sync").exits(1).says("cannot tell which task");
    }
}

#[test]
fn a_status_does_not_pass_on_a_guess() {
    let project = Project::with_git();
    project
        .pair(&[
            "### Task 1: Write tests",
            "### Task 2: Add the session endpoint",
        ])
        .change(TWIN, |json| json["tasks"][1]["status"] = "pass".into())
        .list(&["### Task 1: Add the report endpoint"]);
    project
        .run("sync")
        .exits(1)
        .says("task 2 with its status `pass`");
}

#[test]
fn neighbours_that_are_reworded_alike_keep_their_notes() {
    let project = with_a_note(
        &["- [ ] 1. Add the user page", "- [ ] 2. Add the user cache"],
        "2",
    );
    project.pair(&["- [ ] 1. Add the user view", "- [ ] 2. Add the user store"]);
    assert_eq!(noted(&project), ["2"]);
}
