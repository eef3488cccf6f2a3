//! `hook`: what an agent is told at the end of its turn.

use std::fs::File;
use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::fixtures::{LIST, MD, committed, healthy};
use crate::harness::{Project, Ran};

/// Runs outside the project. Gives the reason, which is empty if the agent may stop.
fn reason_for(project: &Project, words: &str, event: impl AsRef<[u8]>) -> String {
    project.write("../event", event);
    let mut command = project.taskdrift(words);
    command
        .current_dir(project.home.path())
        .env("TMPDIR", project.home.path());
    let reply = Ran::of(command.stdin(File::open(project.path("../event")).unwrap()))
        .exits(0)
        .json();
    let reason = reply["reason"].as_str().unwrap_or_default().to_owned();
    let wanted = if reason.is_empty() {
        json!({})
    } else {
        json!({"decision": "block", "reason": reason})
    };
    assert_eq!(reply, wanted);
    reason
}

fn reason_with(project: &Project, mut event: Value) -> String {
    event["cwd"] = json!(project.path(""));
    reason_for(project, "hook", event.to_string())
}

fn reason(project: &Project) -> String {
    reason_with(project, json!({"stop_hook_active": false}))
}

#[test]
fn a_new_error_is_told_each_turn_and_an_old_one_never() {
    let project = committed();
    assert_eq!(reason(&project), "");
    let before = project.tick("1.2").read(MD);
    insta::assert_snapshot!(reason(&project));
    assert!(reason(&project).contains("drift-status"));
    assert_eq!(project.read(MD), before);
    assert!(reason(project.commit()).contains("drift-status"));
    assert_eq!(reason(project.write(MD, before + "\nA note.\n")), "");
}

#[test]
fn it_cannot_keep_an_agent_in_a_loop() {
    let project = committed();
    project.write("taskdrift.toml", "nonsense");
    assert!(reason(&project).contains("taskdrift.toml:1"));
    let deep = format!("{}1{}", "[".repeat(500), "]".repeat(500));
    for guard in [
        r#""stop_hook_active": true"#,
        r#""loop_count": 1"#,
        r#""status": "aborted""#,
    ] {
        let cwd = json!(project.path(""));
        let event = format!(r#"{{"cwd": {cwd}, "said": ["\ud83d", {deep}], {guard}}}"#);
        assert_eq!(reason_for(&project, "hook", &event), "");
        assert_eq!(
            reason_for(&project, "hook --nonsense", format!("\u{feff}{event}\r\n")),
            ""
        );
    }
}

#[test]
fn a_warning_is_told_once_while_it_stands() {
    let project = Project::with_git();
    project
        .write("src/main.py", "")
        .list(&["- [ ] 1. Create src/tide.py"])
        .commit();
    for _ in 0..2 {
        assert!(reason(project.replace(LIST, "[ ]", "[x]")).contains("unbacked-tick"));
        assert_eq!(reason(&project), "");
        assert_eq!(reason(project.replace(LIST, "[x]", "[ ]")), "");
    }
    assert_eq!(project.try_git("status --short --ignored").stdout, "");
}

#[test]
fn a_long_reason_puts_errors_first_and_keeps_the_rest_for_later() {
    let project = committed();
    let ticks: Vec<String> = (1..=40)
        .map(|n| format!("- [x] {n}. Write specs/größe{n}.py"))
        .collect();
    project.tick("1.2").list(&[&ticks.join("\n")]);
    let first = reason(&project);
    assert!(first.len() <= 6000 && first.contains("more findings"));
    assert!(first.find("error[").unwrap() < first.find("warning[").unwrap());
    let told = first + &reason(&project) + &reason(&project);
    assert_eq!(told.matches("warning[unbacked-tick]").count(), 40);
}

#[test]
fn each_workspace_root_is_checked() {
    let [first, second] = [committed(), committed()];
    second.tick("1.2");
    let roots = [first.path(""), second.path(""), second.path("specs")];
    let event = json!({"workspace_roots": roots, "status": "completed", "loop_count": 0});
    let told = reason_for(&first, "hook", event.to_string());
    assert_eq!(told.matches("error[drift-status]").count(), 1);
    let path = told.lines().nth(2).unwrap().split(':').next().unwrap();
    assert!(first.path(path).is_file(), "{path}");
}

#[test]
fn odd_input_and_no_git_are_no_obstacle() {
    let project = healthy();
    project.tick("1.2");
    for event in [&b""[..], b"not json", b"\xff\0", b"[1]", br#"{"cwd": 7}"#] {
        let project = healthy();
        assert!(reason_for(project.tick("1.2"), "hook", event).contains("drift-status"));
    }
    // The agent could mend neither.
    assert_eq!(reason_for(&project, "hook", r#"{"cwd": "gone"}"#), "");
    assert_eq!(reason_for(&healthy(), "hook --nonsense", ""), "");
    for event in ["", "{}"] {
        let mut command = project.taskdrift("hook");
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut left_open = child.stdin.take().unwrap();
        left_open.write_all(event.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("drift-status"));
    }
}

#[test]
fn gemini_is_not_sent_back_for_ever_with_one_reason() {
    let project = committed();
    let is_sent_back = |session: &str| {
        let event = json!({"hook_event_name": "AfterAgent", "session_id": session, "stop_hook_active": false});
        !reason_with(&project, event).is_empty()
    };
    project.tick("1.2");
    assert_eq!(
        ["a", "a", "a", "a", "b"].map(is_sent_back),
        [true, true, true, false, true]
    );
    project.tick("2.1");
    assert!(is_sent_back("a"));
}
