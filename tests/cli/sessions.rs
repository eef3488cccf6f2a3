//! `hook`: what a session is told at its start, and which work counts as its own.

use std::fs::{self, File};
use std::io::Write;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::fixtures::{LIST, based, committed};
use crate::harness::Project;

const PLAN: [&str; 3] = [
    "- [ ] 1. Create src/tide.py",
    "- [ ] 2. Draw",
    "- [ ] 3. Create src/moon.py",
];

fn send_with(project: &Project, name: &str, more: Value) -> Value {
    let mut event = json!({"hook_event_name": name, "session_id": "a", "cwd": project.path("")});
    for (key, value) in more.as_object().unwrap() {
        event[key] = value.clone();
    }
    let mut command = project.taskdrift("hook");
    command.env("CLAUDE_PROJECT_DIR", project.path(""));
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(event.to_string().as_bytes())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    serde_json::from_slice(&output.stdout).unwrap()
}

fn start(project: &Project) -> String {
    let reply = send_with(project, "SessionStart", json!({"source": "startup"}));
    reply["hookSpecificOutput"]["additionalContext"]
        .as_str()
        .unwrap_or_default()
        .to_owned()
}

fn reason(project: &Project, name: &str, more: Value) -> String {
    send_with(project, name, more)["reason"]
        .as_str()
        .unwrap_or_default()
        .to_owned()
}

fn stop(project: &Project) -> String {
    reason(project, "Stop", json!({}))
}

fn tick(project: &Project, id: u32) -> &Project {
    project.replace(LIST, &format!("[ ] {id}."), &format!("[x] {id}."))
}

#[test]
fn the_start_tells_what_is_next_who_holds_what_and_what_is_wrong() {
    assert_eq!(start(&based(&["- [x] 1. Draw"])), "");
    let project = based(&PLAN);
    project
        .git("worktree add -q ../side -b side")
        .run_in("../side", "claim a")
        .exits(0);
    project.spec().tick("1.2");
    insta::assert_snapshot!(start(&project));
}

#[test]
fn the_start_stays_short() {
    let project = committed();
    for number in 0..40 {
        let task = format!("- [ ] 1. {}", "長い説明".repeat(200));
        project.list_at(
            &format!("specs/{}{number}", "x".repeat(200)),
            &[&task, &task.replace("1.", "2."), "- [ ] 2. Again"],
        );
        project.list_at(&format!("specs/{}{number}", "y".repeat(200)), &[&task]);
    }
    let context = start(&project);
    assert!(
        context.chars().count() <= 1500
            && context.contains("duplicate-id")
            && context.contains("taskdrift claim")
    );
}

#[test]
fn each_agent_gets_the_shape_that_it_reads() {
    let project = committed();
    let keys = |name: &str, event: Value| -> Vec<String> {
        send_with(&project, name, event)
            .as_object()
            .unwrap()
            .keys()
            .cloned()
            .collect()
    };
    assert_eq!(keys("SessionStart", json!({})), ["hookSpecificOutput"]);
    assert_eq!(
        keys("sessionStart", json!({"conversation_id": "c"})),
        ["additional_context"]
    );
    assert_eq!(
        keys("SessionStart", json!({"timestamp": 1})),
        ["hookSpecificOutput", "additionalContext"]
    );
    project.tick("1.2");
    assert_eq!(
        keys("Stop", json!({"timestamp": 1})),
        ["decision", "reason", "hookSpecificOutput"]
    );
    assert_eq!(
        keys("AfterAgent", json!({"timestamp": 1})),
        ["decision", "reason"]
    );
    assert!(keys("AfterTool", json!({})).is_empty());
    assert!(keys("SubagentStop", json!({"agent_type": ""})).is_empty());
}

#[test]
fn its_own_commits_count_through_any_move_and_nobody_elses_do() {
    for moves in [
        &["merge -q --no-edit side"][..],
        &["rebase -q side"],
        &["switch -q side", "merge -q --no-edit main"],
        &[
            "switch -qc next",
            "merge -q --no-edit side",
            "commit -q --amend --no-edit",
        ],
    ] {
        let project = based(&[PLAN[0], PLAN[1], "", "More:", "", PLAN[2]]);
        tick(project.git("switch -qc side"), 3)
            .commit()
            .git("switch -q main");
        start(&project);
        tick(&project, 1).commit();
        send_with(&project, "SessionStart", json!({"source": "compact"}));
        for words in moves {
            project.git(words);
        }
        let told = stop(&project);
        assert!(
            told.contains("tide.py") && !told.contains("moon.py"),
            "{moves:?}: {told}"
        );
        assert_eq!(stop(&project), "");
    }
}

#[test]
fn what_it_has_mended_or_left_behind_is_not_told() {
    let project = based(&PLAN);
    start(project.git("branch other"));
    tick(&project, 1).commit().git("switch -q other");
    assert_eq!(stop(&project), "");
    project
        .git("switch -q main")
        .files(&["src/tide.py"])
        .commit();
    assert_eq!(stop(&project), "");
}

#[test]
fn with_no_reflog_or_no_commit_its_commits_still_count() {
    let project = Project::with_git();
    start(project.git("config core.logAllRefUpdates false"));
    tick(project.files(&["src/main.py"]).list(&PLAN).commit(), 1).commit();
    assert!(stop(&project).contains("tide.py"));
}

#[test]
fn with_no_start_the_last_stop_is_the_base() {
    let project = based(&PLAN);
    assert_eq!(stop(tick(&project, 1).commit()), "");
    let told = stop(tick(&project, 3).commit());
    assert!(told.contains("moon.py") && !told.contains("tide.py"));
}

#[test]
fn each_session_hears_of_what_came_after_its_start() {
    let project = based(&PLAN);
    let of = |name: &str, id: &str| reason(&project, name, json!({"session_id": id}));
    of("SessionStart", "author");
    of("SessionStart", "beside");
    tick(&project, 1);
    of("SessionStart", "later");
    assert_eq!(
        ["beside", "later", "author"].map(|id| of("Stop", id).is_empty()),
        [false, true, false]
    );
}

#[test]
fn a_subagent_answers_for_its_own_worktree_and_uses_up_nothing() {
    let project = based(&PLAN);
    start(&project);
    project
        .git("worktree add -q ../sub -b sub")
        .run_in("../sub", "update a 3 --status pass")
        .exits(0);
    project.git("-C ../sub commit -qam moon");
    let subagent = |folder: &str| {
        reason(
            &project,
            "SubagentStop",
            json!({"agent_id": "1", "cwd": project.path(folder)}),
        )
    };
    assert!(subagent("../sub").contains("moon.py"));
    tick(&project, 1);
    assert!(subagent("").contains("tide.py") && subagent("").is_empty());
    assert!(stop(&project).contains("tide.py"));
}

#[test]
fn a_nested_repository_does_not_hide_the_project() {
    let project = based(&PLAN);
    tick(&project, 1).git("init -q nested");
    assert!(reason(&project, "Stop", json!({"cwd": project.path("nested")})).contains("tide.py"));
}

#[test]
fn nobody_is_sent_back_more_than_three_times_running() {
    let project = committed();
    let is_sent_back = |id: &str| {
        !stop(project.replace(
            crate::fixtures::MD,
            "- [ ] 1.2",
            &format!("- [ ] {id} New\n- [ ] 1.2"),
        ))
        .is_empty()
    };
    assert_eq!(
        ["1.5", "1.6", "1.7", "1.8", "1.9"].map(is_sent_back),
        [true, true, true, false, true]
    );
}

#[test]
fn another_hooks_repeat_hides_nothing_that_was_never_told() {
    let project = committed();
    let repeat = || reason(&project, "Stop", json!({"stop_hook_active": true}));
    project.tick("1.2");
    assert!(repeat().contains("drift-status") && repeat().is_empty());
}

#[test]
fn hooks_that_run_at_once_tell_each_session_once() {
    let project = based(&PLAN);
    let project = tick(&project, 1);
    let told = std::thread::scope(|scope| {
        let stops = [1, 2, 3, 1, 2, 3, 1, 2, 3].map(|id| {
            scope.spawn(move || reason(project, "Stop", json!({"session_id": format!("{id}")})))
        });
        stops.map(|stop| stop.join().unwrap())
    });
    assert_eq!(told.iter().filter(|reason| !reason.is_empty()).count(), 3);
}

#[test]
fn a_damaged_or_an_old_memory_counts_as_none() {
    let project = based(&PLAN);
    assert!(stop(tick(&project, 1)).contains("tide.py"));
    let sessions = || fs::read_dir(project.path(".git/taskdrift/sessions")).unwrap();
    let file = sessions()
        .next()
        .unwrap()
        .unwrap()
        .path()
        .join("session.json");
    fs::write(&file, b"{\xff").unwrap();
    assert!(stop(&project).contains("tide.py") && stop(&project).is_empty());
    let last_month = SystemTime::now() - Duration::from_secs(30 * 24 * 60 * 60);
    File::options()
        .append(true)
        .open(&file)
        .unwrap()
        .set_modified(last_month)
        .unwrap();
    reason(&project, "Stop", json!({"session_id": "b"}));
    assert_eq!(sessions().count(), 1);
}

#[test]
fn what_it_does_in_a_merge_or_a_rebase_is_its_own() {
    for (begin, end) in [
        ("merge side", "commit -q --no-edit"),
        ("rebase side", "rebase --continue"),
    ] {
        let project = based(&["- [ ] 1. Draw"]);
        project
            .git("switch -qc side")
            .list(&["- [ ] 1. Draw", "- [x] 2. Create src/moon.py"])
            .commit();
        start(project.git("switch -q main"));
        project
            .list(&["- [ ] 1. Draw", "- [ ] 2. Print"])
            .commit()
            .try_git(begin)
            .exits(1);
        project
            .list(&[
                "- [ ] 1. Draw",
                "- [x] 2. Create src/moon.py",
                "- [ ] 2. Print",
            ])
            .git("add -A")
            .git(end);
        let told = stop(&project);
        assert!(
            told.contains("duplicate-id") && !told.contains("unbacked-tick"),
            "{begin}: {told}"
        );
    }
}

#[test]
fn a_soft_reset_makes_no_old_fault_its_own() {
    let project = based(&PLAN);
    start(tick(&project, 1).commit());
    assert_eq!(stop(project.git("reset -q --soft HEAD~")), "");
}

#[test]
fn commits_count_in_a_worktree_that_was_there_before() {
    let project = based(&PLAN);
    start(project.git("worktree add -q ../sub -b sub"));
    project
        .run_in("../sub", "update a 3. --status pass")
        .exits(0);
    project.git("-C ../sub commit -qam moon");
    assert!(
        reason(
            &project,
            "SubagentStop",
            json!({"cwd": project.path("../sub")})
        )
        .contains("moon.py")
    );
}

#[test]
fn a_stash_does_not_make_someone_elses_edit_its_own() {
    let project = based(&PLAN);
    start(tick(&project, 1));
    assert_eq!(
        [
            stop(project.git("stash -q")),
            stop(project.git("stash pop -q"))
        ],
        ["", ""]
    );
}

#[test]
fn expiry_removes_nothing_but_its_own_notes() {
    let project = based(&PLAN);
    let [note, other] =
        ["session.json", "other"].map(|name| format!(".git/taskdrift/sessions/old/{name}"));
    project.write(&note, "{}").write(&other, "kept");
    let last_month = SystemTime::now() - Duration::from_secs(30 * 24 * 60 * 60);
    File::options()
        .append(true)
        .open(project.path(&note))
        .unwrap()
        .set_modified(last_month)
        .unwrap();
    stop(&project);
    assert!(!project.path(&note).exists());
    assert_eq!(project.read(&other), "kept");
}
