//! `install --agent` and `uninstall --agent`.

use serde_json::{Value, json};

use crate::harness::{Project, Ran};

const COMMAND: &str = "taskdrift hook || true";
const CLAUDE: &str = ".claude/settings.json";

#[test]
fn each_agent_gets_its_own_entry_and_nothing_else_changes() {
    let each = |events: &[&str], entry: Value| -> Value {
        events
            .iter()
            .map(|&event| (event, json!([entry])))
            .collect()
    };
    let group = |command: &str, timeout: u32| json!({"hooks": [{"type": "command", "command": command, "timeout": timeout}]});
    let (grouped, events) = (
        format!("sh -c '{COMMAND}'"),
        ["Stop", "SessionStart", "SubagentStop"],
    );
    let cursor = each(
        &["stop", "sessionStart", "subagentStop"],
        json!({"command": grouped, "timeout": 30}),
    );
    let copilot = each(
        &["agentStop", "SessionStart", "SubagentStop"],
        json!({"type": "command", "command": COMMAND, "timeoutSec": 30}),
    );
    let mut claude = each(&events, group(&grouped, 30));
    claude["SessionStart"][0]["matcher"] = json!("");
    for (name, file, wanted) in [
        ("claude", CLAUDE, json!({"hooks": claude})),
        (
            "codex",
            ".codex/hooks.json",
            json!({"hooks": each(&events, group(COMMAND, 30))}),
        ),
        (
            "gemini",
            ".gemini/settings.json",
            json!({"hooks": each(&["AfterAgent", "SessionStart"], group(COMMAND, 30_000))}),
        ),
        (
            "cursor",
            ".cursor/hooks.json",
            json!({"version": 1, "hooks": cursor}),
        ),
        (
            "copilot",
            ".github/hooks/taskdrift.json",
            json!({"version": 1, "hooks": copilot}),
        ),
    ] {
        let (project, install) = (Project::with_git(), format!("install --agent {name}"));
        project.run(&install).exits(0).says(file);
        project.run(&install).exits(0).says("Already installed");
        assert_eq!(project.load(file), wanted);
        assert!(!project.path(".git/hooks/pre-commit").exists());
        project.run(&format!("un{install}")).exits(0);
        assert_eq!(project.path("").read_dir().unwrap().count(), 1);
        project.write(file, "").run(&install).exits(0);
        assert_eq!(project.load(file), wanted);
    }
}

#[test]
fn other_settings_keep_their_bytes() {
    for before in [
        r#"{"model":"x","big":12345678901234567890123}"#,
        "\u{feff}{\r\n\t\"hooks\": {\r\n\t\t\"PreToolUse\": []\r\n\t}\r\n}\r\n",
        "{\n  \"hooks\": {\n    \"Stop\": [\n      { \"hooks\": [{ \"command\": \"make\" }] }\n    ]\n  }\n}\n",
    ] {
        let project = Project::new();
        project
            .write(CLAUDE, before)
            .run("install --agent claude")
            .exits(0);
        assert!(project.read(CLAUDE).contains(COMMAND));
        project.run("uninstall --agent claude").exits(0);
        assert_eq!(project.read(CLAUDE), before);
    }
}

#[test]
fn a_hook_that_shares_its_group_goes_alone() {
    let project = Project::new();
    let settings = |hooks| json!({"hooks": {"Stop": [{"hooks": hooks}]}});
    project.write(
        CLAUDE,
        settings(json!([{"command": COMMAND}, {"command": "make"}])).to_string(),
    );
    project.run("install --agent claude").exits(0);
    let upgraded =
        json!([{"hooks": [{"command": format!("sh -c '{COMMAND}'")}, {"command": "make"}]}]);
    assert_eq!(project.load(CLAUDE)["hooks"]["Stop"], upgraded);
    project.run("uninstall --agent claude").exits(0);
    assert_eq!(project.load(CLAUDE), settings(json!([{"command": "make"}])));
}

#[test]
fn a_file_that_could_be_misread_is_left_with_what_to_add() {
    for (before, why) in [
        ("{\n// mine\n}", "line 2 is not strict JSON"),
        ("{\"hooks\": {},\n\"hooks\": {}}", "line 2 repeats a key"),
        ("[]", "not a JSON object"),
        (r#"{"hooks": []}"#, "not an object"),
        (r#"{"hooks": {"Stop": {}}}"#, "not a list"),
    ] {
        let project = Project::new();
        project
            .write(CLAUDE, before)
            .run("install --agent claude")
            .exits(1)
            .says(why)
            .says(COMMAND);
        assert_eq!(project.read(CLAUDE), before);
    }
}

#[cfg(unix)]
#[test]
fn settings_outside_the_project_are_not_written() {
    let project = Project::new();
    project.write("../elsewhere/other", "");
    std::os::unix::fs::symlink("../elsewhere", project.path(".claude")).unwrap();
    project
        .run("install --agent claude")
        .exits(1)
        .says("leads out");
    assert!(!project.path(CLAUDE).exists());
}

#[test]
fn a_file_that_hooks_only_the_stop_is_upgraded_or_removed() {
    let stop = json!([{"hooks": [{"type": "command", "command": COMMAND, "timeout": 30}]}]);
    let (project, old) = (
        Project::new(),
        format!("{:#}\n", json!({"hooks": {"Stop": stop}})),
    );
    project.run("install --agent claude").exits(0);
    let fresh = project.read(CLAUDE);
    project
        .write(CLAUDE, &old)
        .run("install --agent claude")
        .exits(0);
    assert_eq!(project.read(CLAUDE), fresh);
    project
        .write(CLAUDE, &old)
        .run("uninstall --agent claude")
        .exits(0);
    assert!(!project.path(CLAUDE).exists());
}

#[cfg(unix)]
#[test]
fn the_command_gets_a_here_document_and_holds_up_nobody() {
    let project = crate::fixtures::committed();
    project.tick("1.2").run("install --agent cursor").exits(0);
    let command = project.load(".cursor/hooks.json")["hooks"]["stop"][0]["command"].take();
    let script = |status: &str| {
        format!(
            "{} <<'E'\n{}\nE",
            command.as_str().unwrap(),
            json!({"status": status})
        )
    };
    for (status, blocks) in [("aborted", false), ("completed", true)] {
        let ran = Ran::of(project.command("sh").args(["-c", &script(status)])).exits(0);
        assert_eq!(ran.stdout.contains("drift-status"), blocks);
    }
    Ran::of(
        project
            .command_without_taskdrift("sh")
            .args(["-c", &script("completed")]),
    )
    .exits(0);
}

#[cfg(unix)]
#[test]
fn both_hooks_find_a_binary_that_is_only_in_node_modules() {
    let project = Project::with_git();
    project
        .write("node_modules/.bin/.keep", "")
        .write(".gitignore", "node_modules\n");
    std::os::unix::fs::symlink(
        crate::harness::BINARY,
        project.path("node_modules/.bin/taskdrift"),
    )
    .unwrap();
    project.run("install --agent claude").exits(0);
    project.run("install").exits(0);
    project
        .git("config --unset taskdrift.binary")
        .list(&["- [ ] 1. Fire", "- [ ] 1. Glaze"])
        .git("add -A");
    let settings = project.load(".claude/settings.json");
    let hook = settings["hooks"]["Stop"][0]["hooks"][0]["command"]
        .as_str()
        .unwrap();
    for command in [hook, "git commit -qm plan"] {
        let mut shell = project.command_without_taskdrift("sh");
        crate::harness::Ran::of(
            shell
                .current_dir(project.path("specs"))
                .args(["-c", command]),
        )
        .says("duplicate-id");
    }
}
