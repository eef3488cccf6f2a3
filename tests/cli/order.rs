//! The order that each tool's list implies, and the work that it offers.

use serde_json::{Value, json};

use crate::harness::Project;

const KIT: &str = "specs/001-tides";
const KIRO: &str = ".kiro/specs/tides";
const PHASES: &str = "## Phase 1: Setup
- [ ] T001 Start
## Phase 2: Build
- [ ] T002 [P] Model in src/a.py
- [ ] T003 [US1] [P] View in src/b.py
- [ ] T004 Join them
- [ ] T005 [P] Test
## Phase 3: Polish
- [ ] T006 [P] Tidy";
const TREE: &str = "- [ ] 1. Read
  - [ ] 1.1 Fetch
  - [ ] 1.2 Parse
- [ ] 2. Checkpoint
- [ ] 3. Draw
  - [ ] 3.1 Axes";

fn ticked(list: &str, ids: &[&str]) -> String {
    ids.iter().fold(list.to_owned(), |list, id| {
        list.replace(&format!("[ ] {id} "), &format!("[x] {id} "))
    })
}

fn with_waves(list: &str, waves: Value) -> String {
    let waves = waves.as_array().unwrap().iter().enumerate();
    let waves: Vec<Value> = waves
        .map(|(id, tasks)| json!({"id": id, "tasks": tasks}))
        .collect();
    format!(
        "{list}\n\n## Task Dependency Graph\n\n```json\n{}\n```",
        json!({"waves": waves})
    )
}

fn project(folder: &str, list: &str) -> Project {
    let project = Project::new();
    project.list_at(folder, &[list]);
    project
}

#[track_caller]
fn offers(folder: &str, list: &str, wanted: &[&str]) {
    let spec = project(folder, list).finds("", &[]).standing();
    assert_eq!(
        (&spec["available"], &spec["next"]),
        (&json!(wanted), &json!(wanted.first()))
    );
}

#[track_caller]
fn plans(folder: &str, list: &str, wanted: Value) {
    let project = project(folder, list);
    let plan = project.run("plan tides --format json").exits(0).json();
    let waves = plan["execution_strategy"]["waves"]
        .as_array()
        .unwrap()
        .iter();
    assert_eq!(
        json!(waves.map(|wave| &wave["tasks"]).collect::<Vec<_>>()),
        wanted
    );
}

#[test]
fn spec_kit_goes_by_phases_and_runs() {
    offers(KIT, PHASES, &["T001"]);
    offers(KIT, &ticked(PHASES, &["T001"]), &["T002", "T003"]);
    offers(KIT, &ticked(PHASES, &["T001", "T002", "T004"]), &["T003"]);
    offers(
        KIT,
        &ticked(PHASES, &["T001", "T002", "T003", "T004"]),
        &["T005"],
    );
    offers(KIT, "- [ ] T001 A\n- [ ] T002 B", &["T001", "T002"]);
    let spec = project(KIT, &ticked(PHASES, &["T001"])).standing();
    assert_eq!(
        json!([spec["current_wave"], spec["total_waves"], spec["ready"]]),
        json!([2, 5, ["T002", "T003"]])
    );
    plans(
        KIT,
        PHASES,
        json!([["T001"], ["T002", "T003"], ["T004"], ["T005"], ["T006"]]),
    );
}

#[test]
fn only_required_work_holds_others_up() {
    offers(KIT, &PHASES.replace("Start", "Start ⚠️ No key"), &[]);
    for struck in [
        "~~T001 Start~~",
        "T001 [US1] ~~Start~~ (moved)",
        "T001 ~~Start~~ **取り下げ**",
    ] {
        offers(
            KIT,
            &PHASES.replace("T001 Start", struck),
            &["T002", "T003"],
        );
    }
    for replaced in [
        "~~Start~~ Begin",
        "~~Start~~ (new) Begin",
        "~~Start~~ -> Begin",
        "~~Start~~ Show cancelled orders",
    ] {
        offers(KIT, &PHASES.replace("Start", replaced), &["T001"]);
    }
    offers(KIRO, &TREE.replace("1. Read", "~~1. Read~~"), &["2"]);
    offers(KIRO, "- [ ]* 1. Fuzz\n- [ ] 2. Draw (depends on 1)", &["2"]);
    offers(KIRO, "- [ ]* 1. Fuzz\n- [x] 2. Draw", &["1"]);
    offers(
        KIRO,
        "- [ ] 1. Read _Blocked: no key_\n  - [ ] 1.1 Fetch\n- [ ] 2. Draw",
        &[],
    );
    offers(
        ".spec-workflow/specs/a",
        "- [~] 1. Read\n- [ ] 2. Draw",
        &[],
    );
    let spec = project(KIRO, "- [ ]* 1. Fuzz\n- [x] 2. Draw\n- [ ] ~~3. Ship~~").standing();
    assert_eq!(spec["progress"], json!({"done": 1, "total": 1}));
}

#[test]
fn a_declared_prerequisite_moves_the_later_task_forward() {
    let list = PHASES.replace("Start", "Start (depends on T004, T002)");
    offers(KIT, &list, &["T002"]);
    plans(
        KIT,
        &list,
        json!([["T002"], ["T004"], ["T001"], ["T003"], ["T005"], ["T006"]]),
    );
    offers(KIRO, &TREE.replace("Read", "Read (depends on 3)"), &["3.1"]);
}

#[test]
fn kiro_and_its_kin_go_task_by_task() {
    for folder in [KIRO, ".spec-workflow/specs/tides", "openspec/changes/tides"] {
        offers(folder, TREE, &["1.1"]);
        plans(folder, TREE, json!([["1"], ["2"], ["3"]]));
    }
    let marked = TREE
        .replace("Fetch", "(P) Fetch")
        .replace("Parse", "(P) Parse");
    offers(
        KIRO,
        &marked.replace("Checkpoint", "(P) Checkpoint"),
        &["1.1", "1.2"],
    );
}

#[test]
fn in_any_other_list_each_top_level_task_is_one_workers_job() {
    offers("specs/a", TREE, &["1.1", "2", "3.1"]);
    offers(".agent-os/specs/a", "- [ ] Read\n- [ ] Draw", &["L1", "L2"]);
    let spec = project("specs/a", &TREE.replace("[ ] 1.1", "[-] 1.1")).standing();
    assert_eq!(spec["available"], json!(["2", "3.1"]));
    let planned = project("specs/a", &TREE.replace("Draw", "Draw (depends on 2)"));
    planned.run("plan a --write").exits(0);
    planned.run("update a 2 --status pass").exits(0);
    assert_eq!(planned.standing()["available"], json!(["1.1"]));
}

#[test]
fn kiros_block_gives_the_waves() {
    offers(
        KIRO,
        &with_waves(TREE, json!([["1.1", "3"], ["1.2"]])),
        &["1.1", "3.1"],
    );
    let in_turn = with_waves(TREE, json!([["1.1"], ["1.2"], ["3.1"]]));
    offers("specs/anywhere", &in_turn, &["1.1"]);
    offers(KIRO, &ticked(&in_turn, &["1.1", "1.2"]), &["2", "3.1"]);
    plans(KIRO, &in_turn, json!([["1"], ["2", "3"]]));
    plans(
        KIRO,
        &with_waves(TREE, json!([["3.1"], ["1.1"], ["1.2"]])),
        json!([["3"], ["1"], ["2"]]),
    );
    assert_eq!(project(KIRO, &in_turn).standing()["current_wave"], 0);
}

#[test]
fn kiros_block_drifts_like_any_twin() {
    let waiting = TREE.replace("Axes", "Axes (depends on 1)");
    for (list, wanted) in [
        (
            with_waves(TREE, json!([["1", "3.1", "3.9"]])),
            "unknown-reference",
        ),
        (
            with_waves(TREE, json!([["1.1"], ["3.1"]])),
            "wave-membership 1.2",
        ),
        (
            with_waves(TREE, json!([["1"], ["1.2", "3.1"]])),
            "wave-membership 1.2",
        ),
        (
            with_waves(&waiting, json!([["1.1"], ["1.2", "3.1"]])),
            "wave-order 3.1",
        ),
        (
            with_waves(TREE, json!([["1", "3"]])).replace("]}]}", "]}"),
            "json-syntax",
        ),
    ] {
        project(KIRO, &list)
            .finds("", &[wanted])
            .run("update tides 1.1 --status pass")
            .exits(0);
    }
    offers(KIRO, &with_waves(TREE, json!([{"first": "3.1"}])), &["1.1"]);
}

#[test]
fn tasks_that_run_side_by_side_may_not_name_one_file() {
    let shared = PHASES.replace("src/b.py", "`src/a.py`");
    project(KIT, &shared).finds("", &["file-conflict T003"]);
    for parted in [
        ticked(&shared, &["T002"]),
        shared.replace("View", "View (depends on T002)"),
        shared.replace("View", "View of src/c.py"),
    ] {
        project(KIT, &parted).finds("", &[]);
    }
    let planned = project("specs/a", TREE);
    planned.run("plan a --write").exits(0);
    planned.pair(&[&TREE
        .replace("Parse", "Edit src/a.rs")
        .replace("Axes", "Fix src/a.rs")]);
    planned.finds("", &["file-conflict 3.1"]);
}

#[test]
fn a_plan_marks_what_is_finished() {
    let project = project(KIT, &ticked(PHASES, &["T001", "T002"]));
    project.run("plan tides").says("T001: Start (done)");
    project.run("plan tides --write").exits(0);
    project.finds("", &[]).run("plan tides --diff").exits(0);
}

#[test]
fn two_wide_phases_are_planned_without_listing_their_pairs() {
    let mut list = String::new();
    for task in 0..6_000 {
        list += if task % 3_000 == 0 { "## Phase\n" } else { "" };
        list += &format!("- [ ] T{task} [P] Step\n");
    }
    let project = project(KIT, &list);
    project
        .run("plan tides")
        .exits(0)
        .says("2 waves for up to 3000 workers");
    project
        .run("plan tides --format mermaid")
        .exits(1)
        .says("limit");
}

#[test]
fn a_stored_plan_is_not_held_against_the_block_that_it_came_from() {
    let list = TREE.to_owned() + "\n  - [ ] 3.2 Key";
    let project = project(
        KIRO,
        &with_waves(&list, json!([["1.1", "3.1"], ["1.2"], ["3.2"]])),
    );
    project.run(&format!("sync {KIRO}")).exits(0);
    project.run(&format!("plan {KIRO} --write")).exits(0);
    project.finds("", &[]);
}

#[test]
fn no_break_spaces_in_the_blocks_title_change_nothing() {
    let list = with_waves(TREE, json!([["3.1"], ["1"]]));
    offers(
        KIRO,
        &list.replace("Task Dependency", "Task\u{a0}Dependency"),
        &["3.1"],
    );
}

#[test]
fn a_drawn_box_before_a_bare_number_is_named() {
    for line in ["- ☐ 2 Draw", "- ［ ］ 2 Draw"] {
        project(KIT, &format!("- [x] 1. Read\n{line}"))
            .run("check")
            .says("unread-task");
    }
}
