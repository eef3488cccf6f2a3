//! It speaks only when it has something to say, and of what the team has.

use crate::fixtures::{LIST, based, committed};

#[test]
fn a_good_commit_is_silent_and_a_check_by_hand_is_not() {
    let project = based(&["- [ ] 1. Read", "- [ ] 2. Create src/tide.py"]);
    project.run("install").exits(0);
    for change in [("src/main.py", "", "x"), (LIST, "[ ] 1", "[x] 1")] {
        project
            .write(
                change.0,
                project.read(change.0).replacen(change.1, change.2, 1),
            )
            .git("add -A");
        assert_ne!(project.run("check --staged").exits(0).stdout, "");
        let commit = project.try_git("commit -qm work").exits(0);
        assert_eq!(commit.stdout + &commit.stderr, "");
    }
    project
        .write("taskdrift.toml", "hints = true")
        .commit()
        .replace(LIST, "[ ]", "[x]")
        .try_git("commit -qam work")
        .exits(0)
        .says("unbacked-tick");
}

#[test]
fn only_a_team_that_keeps_json_reads_of_it() {
    let project = based(&["- [ ] 1. Read"]);
    for command in [
        "check",
        "status",
        "claim a",
        "update a 1 --status blocked",
        "diff",
        "plan a",
    ] {
        let ran = project.run(command);
        assert!(
            !(ran.stdout + &ran.stderr).to_lowercase().contains("json"),
            "{command}"
        );
    }
    committed()
        .list_at("openspec/changes/a", &["- [ ] 1. Read"])
        .run("check")
        .says("1 list with no tasks.json");
}

#[test]
fn the_help_is_grouped() {
    insta::assert_snapshot!(
        committed()
            .run("--help")
            .exits(0)
            .stdout
            .replace(".exe", "")
    );
}

#[test]
fn forty_specs_take_a_line_each_with_the_pressing_ones_first() {
    let project = based(&["- [x] 1. Read"]);
    for number in 10..50 {
        project.list_at(
            &format!("specs/s{number}"),
            &["- [x] 1. Read", "- [ ] 2. Draw"],
        );
    }
    project.run("update s33 2 --blocker Ink").exits(0);
    project.run("claim s44").exits(0);
    let screen = project.run("status").exits(0).stdout;
    let lines: Vec<&str> = screen.lines().collect();
    assert_eq!(lines[0], "s33     1/2  blocked   2 Draw -- Ink");
    assert!(lines[1].starts_with("s44") && lines.len() < 50, "{screen}");
}
