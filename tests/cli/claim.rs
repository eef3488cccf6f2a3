//! `claim`, and work in progress in a list with no JSON.

use serde_json::{Value, json};

use crate::fixtures::{JSON, LIST, SPEC, healthy};
use crate::harness::Project;

fn claim(project: &Project, spec: &str) -> Value {
    project.run(&format!("claim {spec} --format json")).json()["task"]["id"].take()
}

#[test]
fn agents_that_claim_at_once_each_get_another_task() {
    for has_json in [false, true] {
        let project = Project::new();
        let parts: String = (1..=8)
            .map(|n| format!("- [ ] T00{n} [P] Part {n}\n"))
            .collect();
        project.list(&["## Phase 1: Build", &parts, "- [ ] T009 Join"]);
        if has_json {
            project.run("sync specs/a").exits(0);
        }
        let mut ids: Vec<String> = std::thread::scope(|scope| {
            let agents: Vec<_> = (0..10)
                .map(|_| scope.spawn(|| claim(&project, "a")))
                .collect();
            agents
                .into_iter()
                .map(|agent| agent.join().unwrap().to_string())
                .collect()
        });
        ids.sort();
        let wanted = (1..=8)
            .map(|n| format!("\"T00{n}\""))
            .chain(["null".into(), "null".into()]);
        assert_eq!(ids, wanted.collect::<Vec<_>>());
        project.finds("", &[]);
    }
}

#[test]
fn the_task_is_given_as_status_gives_it_and_can_be_given_back() {
    let project = Project::new();
    let before = project
        .list(&["- [ ] 1. Read", "  - [ ] 1.1 Fetch"])
        .read(LIST);
    let claimed = project.run("claim a --format json").exits(0).json();
    assert_eq!(
        claimed,
        json!({"version": 1, "spec": "specs/a", "task": project.standing()["tasks"][1]})
    );
    assert_eq!(project.read(LIST), "- [ ] 1. Read\n  - [-] 1.1 Fetch\n");
    project.run("update a 1.1 --status pending").exits(0);
    assert_eq!(project.read(LIST), before);
    project.run("update a 1 --status in_progress").exits(0);
    assert_eq!(project.read(LIST), "- [-] 1. Read\n  - [ ] 1.1 Fetch\n");
    project.run("update a 1 --status pending").exits(0);
    assert_eq!(project.read(LIST), before);
    project
        .run("claim a")
        .exits(0)
        .says("Claimed 1.1 Fetch\n  at specs/a/tasks.md:2");
}

#[test]
fn with_nothing_available_it_says_why() {
    for (list, why) in [
        ("- [x] 1. Read", "it is finished"),
        ("- [ ] 1. Read ⚠️ No key", "1 is blocked"),
        (
            "- [-] 1. Read\n- [ ] 2. Draw (depends on 1)",
            "waiting for 1, in progress",
        ),
        (
            "- [ ] 1. Read (depends on 2)\n- [ ] 2. Draw (depends on 1)",
            "cycle",
        ),
        ("- [x] 1. Read\n- ☐ 2. Draw", "other lines may be open"),
        ("Prose.", "no task"),
        ("- [x] 1. Read\n- [-]* 2. Fuzz", "waiting for 2"),
    ] {
        let project = Project::new();
        let before = project.list(&[list]).read(LIST);
        project.run("claim a").exits(1).says(why);
        let ran = project.run("claim a --format json").exits(1).says(why);
        let reason = match why {
            "it is finished" | "waiting for 2" => "finished",
            "waiting for 1, in progress" => "waiting",
            _ => "blocked",
        };
        assert_eq!(
            ran.json(),
            json!({"version": 1, "spec": "specs/a", "task": null, "reason": reason})
        );
        assert_eq!(project.read(LIST), before);
    }
}

#[test]
fn work_that_only_the_json_records_is_not_handed_out_again() {
    let project = healthy();
    let before = project.set("1.2", json!({"status": "pass"})).read(JSON);
    project
        .run(&format!("claim {SPEC}"))
        .exits(1)
        .says("disagree");
    assert_eq!(claim(&project, SPEC), Value::Null);
    assert_eq!(project.read(JSON), before);
}

#[test]
fn a_list_with_no_ids_is_claimed_by_line() {
    let project = Project::new();
    project.list(&["- [x] Read", "- [ ] Draw"]);
    assert_eq!(claim(&project, "a"), "L2");
    assert_eq!(project.read(LIST), "- [x] Read\n- [-] Draw\n");
    project.list(&["- [x] Read", "- [ ] Pick a font", "- [-] Draw"]);
    project
        .run("update a L2 --status pass")
        .exits(1)
        .says("L3 (\"Draw\")");
    project.run("update a L1 --status pending").exits(1);
    project.run("update a Draw --status pass").exits(0);
    project
        .run("update a L2 --status blocked")
        .exits(1)
        .says("--blocker");
}

#[test]
fn line_ids_are_refused_while_a_claimed_line_has_moved() {
    for project in [Project::new(), Project::with_git()] {
        project.list(&["- [ ] Index", "- [ ] Rank", "- [ ] Draw"]);
        project
            .run("claim a")
            .says("taskdrift update specs/a Index --status pass");
        assert_eq!(claim(&project, "a"), "L2");
        project.write(LIST, format!("# Tasks\n{}", project.read(LIST)));
        project
            .run("update a L2 --status pass")
            .exits(1)
            .says("taskdrift update specs/a Rank --status pass");
        project.run("update a Rank --status pass").exits(0);
        project.run("update a L4 --status pass").exits(1);
        project.run("update a index --status pending").exits(0);
        project.run("update a L4 --status pass").exits(0);
        assert_eq!(
            project.read(LIST),
            "# Tasks\n- [ ] Index\n- [x] Rank\n- [x] Draw\n"
        );
    }
}

#[test]
fn words_that_two_tasks_have_name_neither() {
    let project = Project::new();
    project.list(&["- [ ] Review", "- [ ] Review"]);
    project
        .run("update a Review --status pass")
        .exits(1)
        .says("could mean L1 or L2");
}

#[test]
fn a_line_that_was_started_by_hand_guards_the_others() {
    let project = Project::new();
    project.list(&["- [ ] Read", "- [-] Draw"]);
    project.run("update a L1 --status pass").exits(1);
    project.run("update a L2 --status pass").exits(0);
}
