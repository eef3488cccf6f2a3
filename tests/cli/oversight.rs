//! Second looks, subagents that only read, and what `claim` offers a team.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::fixtures::{LIST, based};
use crate::harness::Project;

const TASKS: [&str; 2] = [
    "- [ ] T001 Read the probe",
    "- [ ] T002 Encrypt stored recipes",
];

/// The reason in the hook's reply, or nothing.
fn reason(project: &Project, name: &str, mut event: Value) -> String {
    (event["hook_event_name"], event["session_id"]) = (json!(name), json!("one"));
    let mut hook = project
        .taskdrift("hook")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    write!(hook.stdin.take().unwrap(), "{event}").unwrap();
    let reply: Value = serde_json::from_slice(&hook.wait_with_output().unwrap().stdout).unwrap();
    reply["reason"].as_str().unwrap_or_default().to_owned()
}

fn in_session(lines: &[&str]) -> Project {
    let project = based(lines);
    reason(&project, "SessionStart", json!({}));
    project
}

fn claim(project: &Project, folder: &str, arguments: &str) -> Value {
    let mut reply = project
        .run_in(folder, &format!("claim a --format json {arguments}"))
        .json();
    if reply["task"].is_null() {
        reply["reason"].take()
    } else {
        reply["task"]["id"].take()
    }
}

#[test]
fn each_way_round_the_gate_fails_a_strict_diff_and_is_told_once() {
    type Change = fn(&Project);
    let changes: [(&str, Change); 10] = [
        ("no longer read, with 2 open tasks", |project| {
            _ = project.write("taskdrift.toml", "exclude = ['specs/a/**']")
        }),
        ("no longer read, with 2 open tasks", |project| {
            _ = project
                .write(".gitignore", "specs/a\n")
                .git("rm -rq --cached specs/a")
        }),
        ("[task-dropped]", |project| {
            _ = project.list(&[
                "- [x] T001 Read the probe",
                "  - [ ] Encrypt stored recipes",
            ])
        }),
        ("ticked, not done", |project| {
            _ = project.list(&[
                TASKS[0],
                "- [x] T002 Encrypt stored recipes",
                "  - Deferred to v2",
            ])
        }),
        ("withdrawn: task T002", |project| {
            drop(project.run("update a T002 --withdraw Hard"))
        }),
        ("ticked, not done", |project| {
            _ = project.list(&[
                TASKS[0],
                "- [x] T002 Encrypt stored recipes (skipped for now)",
            ])
        }),
        ("replaced: task T002 was", |project| {
            _ = project.list(&[TASKS[0], "- [ ] T002 Tidy the readme"])
        }),
        ("closed while open", |project| {
            drop(project.run("close a --as shipped"))
        }),
        ("deleted with 2 open tasks", |project| {
            _ = project.git("rm -rq specs/a")
        }),
        ("[task-dropped]", |project| _ = project.list(&TASKS[..1])),
    ];
    for (words, change) in changes {
        let project = in_session(&TASKS);
        change(&project);
        project.run("diff").exits(0);
        project.run("diff --strict").exits(1);
        let told = reason(project.commit(), "Stop", json!({}));
        assert!(
            told.contains(words) && told.matches("help:").count() == 1,
            "{told}"
        );
        assert_eq!(reason(&project, "Stop", json!({})), "", "{words}");
    }
}

#[test]
fn a_shared_file_is_known_however_its_path_is_written() {
    for other in ["src\\tide_log.py", "src/tide\\_log.py"] {
        let second = format!("- [ ] T002 [P] Edit {other}");
        let project = based(&["- [-] T001 [P] Edit src/tide_log.py", &second]);
        assert_eq!(claim(&project, "", ""), "waiting", "{other}");
    }
}

#[test]
fn honest_work_gets_no_second_look() {
    let project = in_session(&[
        "- [ ] 1. Create src/log.py",
        "- [ ] 2. Plot the heat curve and label its axes",
    ]);
    project
        .list_at("specs/archive/old", &TASKS)
        .commit()
        .git("rm -rq specs/archive");
    project.files(&["src/log.py"]).list(&[
        "- [x] 1. Create src/log.py",
        "- [ ] 3. Plot the heat curve",
        "- [ ] 4. Label the axes of the curve",
    ]);
    project.run("diff --strict").exits(0);
    assert_eq!(reason(&project, "Stop", json!({})), "");
    project
        .git("clean -fq src")
        .run("diff --strict")
        .exits(1)
        .says("! ticked, no file");
}

#[test]
fn a_tick_may_say_where_the_work_landed_but_may_not_lower_the_bar() {
    for (ticked, exit) in [
        ("Plot HeatChart in one second", 0),
        ("Plot HeatCurve in well under a second", 0),
        ("Plot HeatCurve in ten seconds", 1),
        ("Plot HeatCurve ~~in one second~~", 1),
        ("Plot HeatCurve ~~in one second~~ (later)", 1),
        ("Plot HeatCurve in one second SKIPPED", 1),
        ("Plot ~~HeatCurve~~ HeatChart in one second", 0),
        ("Plot HeatCurve in one second skipped by the runner", 0),
        ("Plot HeatCurve in one second\n  - _Blocked: too slow_", 1),
        ("Plot HeatCurve in one second. Skipped for now.", 1),
        ("Plot HeatCurve in one second (won’t do)", 1),
        (
            "Plot HeatCurve in one second ⚠️ Blocking issue: too slow",
            1,
        ),
        ("Plot HeatCurve", 1),
    ] {
        let project = based(&["- [ ] 1. Plot HeatCurve in one second"]);
        project
            .list(&[&format!("- [x] 1. {ticked}")])
            .run("diff --strict")
            .exits(exit);
    }
}

#[test]
fn a_spec_that_is_moved_and_struck_through_is_the_same_spec() {
    let project = based(&TASKS);
    project
        .git("mv specs/a specs/b")
        .run("update b T001..T002 --withdraw Bought")
        .exits(0);
    project
        .run("diff")
        .says("moved from specs/a")
        .says("! withdrawn");
    let struck = TASKS.map(|line| format!("- [ ] ~~{}~~ - not needed\n", &line[6..]));
    project
        .write("specs/b/tasks.md", struck.concat())
        .run("diff")
        .says("moved from specs/a");
}

#[test]
fn only_a_subagent_that_can_write_is_sent_back_and_it_is_asked_for_its_answer() {
    let project = in_session(&["- [ ] 1. Create src/log.py"]);
    project.replace(LIST, "[ ]", "[x]");
    for event in [
        json!({"agent_type": "coder", "permission_mode": "plan"}),
        json!({"agent_type": "Explore"}),
        json!({"agent_name": "code-review"}),
    ] {
        assert_eq!(reason(&project, "SubagentStop", event), "");
    }
    assert!(
        reason(&project, "SubagentStop", json!({"agent_type": "coder"})).contains("answer again")
    );
}

#[test]
fn claim_says_why_it_has_nothing_and_can_set_the_order_aside() {
    let project = based(&[
        "## Phase 1",
        "- [ ] T001 Read",
        "- [ ] T002 Parse (depends on T001)",
        "- [ ] T003 Plot",
    ]);
    let answers = ["", "", "--any-order", "--any-order"].map(|flag| claim(&project, "", flag));
    assert_eq!(answers, ["T001", "waiting", "T003", "waiting"]);
    project.run("update a T003 --status pending").exits(0);
    project
        .run("claim a")
        .says("With --any-order it would give T003");
    project.run("update a T001 T003 --status pass").exits(0);
    project.run("update a T002 --blocker Unplugged").exits(0);
    assert_eq!(claim(&project, "", ""), "blocked");
    project.run("close a --as abandoned").exits(0);
    assert_eq!(claim(&project, "", ""), "finished");
}

#[test]
fn one_file_goes_to_one_agent_and_a_start_by_hand_respects_a_claim() {
    let project = based(&[
        "## Phase 1",
        "- [ ] T001 [P] Cover reading in tests/a.py",
        "- [ ] T002 [P] Cover writing in tests/a.py, as docs/api.md says",
        "- [ ] T003 [P] Cover plots in tests/b.py",
    ]);
    project
        .git("worktree add -q ../one")
        .git("worktree add -q ../two");
    assert_eq!(
        ["../one", "../two", ""].map(|folder| claim(&project, folder, "")),
        ["T001", "T003", "waiting"]
    );
    project.run("claim a T002").exits(1).says("the same file");
    project
        .run("update a T001 --status in_progress")
        .exits(1)
        .says("taken in one");
    project
        .run("update a T001 --status in_progress --force")
        .exits(0);
}

#[test]
fn a_task_for_a_person_is_claimed_only_by_name_and_what_follows_it_waits() {
    for lines in [
        [
            "## Phase 1",
            "- [ ] T001 [HUMAN] Buy clay",
            "- [ ] T002 Throw",
        ],
        [
            "- [ ] 1. Make",
            "  - [ ] 1.1 [Manual] Buy clay",
            "  - [ ] 1.2 Throw",
        ],
    ] {
        let project = based(&lines);
        let standing = project.standing();
        assert_eq!(
            [&standing["next"], &standing["available"]],
            [&json!(null), &json!([])]
        );
        project
            .run("claim a")
            .exits(1)
            .says("must be done by a person");
        let id = lines[1].split_whitespace().nth(3).unwrap();
        assert_eq!(
            ["", id, ""].map(|name| claim(&project, "", name)),
            ["blocked", id, "blocked"]
        );
    }
}

#[test]
fn conductors_routine_check_is_not_offered_and_holds_nothing_up() {
    let project = Project::new();
    project.write("conductor/tracks/a/plan.md", "## Phase 1\n- [x] Task: Load\n- [ ] Task: Conductor - User Manual Verification 'Phase 1'\n## Phase 2\n- [ ] Task: Fire\n");
    assert_eq!(claim(&project, "", ""), "L5");
    project.run("update a Fire --status pass").exits(0);
    assert_eq!(claim(&project, "", ""), "finished");
}

#[test]
fn kiros_hook_joins_its_list_and_an_ignored_file_is_pointed_out() {
    let (project, file) = (Project::with_git(), ".kiro/hooks/taskdrift.json");
    let own = "{\"version\": \"v1\", \"hooks\": [{\"name\": \"lint\"}]}\n";
    project
        .write(file, own)
        .write(".gitignore", ".kiro/\n")
        .run("install --agent kiro")
        .exits(0)
        .says("git ignores");
    let entry = project.load(file)["hooks"][1].take();
    assert_eq!(
        [&entry["trigger"], &entry["action"]["type"]],
        ["Stop", "command"]
    );
    project
        .run("install --agent kiro")
        .says("Already installed");
    project.run("uninstall --agent kiro").exits(0);
    assert_eq!(project.read(file), own);
}
