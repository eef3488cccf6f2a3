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
        noted(project.pair(&["- [ ] 1. Login", "- [ ] 2. Keep robots out"])),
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
    let start = |project: &Project| drop(project.run("update a 1.1 --status in_progress"));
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
