//! The formats that CI systems read.

use crate::fixtures::{MD, healthy};
use crate::harness::{Project, Ran};

/// Two errors whose text could be taken for a command, markup or XML, and a warning.
fn hostile() -> Project {
    let project = healthy();
    project
        .replace(
            MD,
            "the ingredient list",
            "100% ##[error]<img> | [a](b) {0} & \x1b",
        )
        .replace(MD, "already saved", "already saved\n- [?] 3.2 New")
        .write("taskdrift.toml", "[rules]\nunknown-mark = 'warning'");
    project
}

#[test]
fn github_quotes_source_only_where_commands_are_off() {
    let project = hostile();
    let variables = [
        ("GITHUB_STEP_SUMMARY", project.path("../summary")),
        ("GITHUB_OUTPUT", project.path("../output")),
    ];
    let log = Ran::of(project.taskdrift("check --format github").envs(variables))
        .exits(1)
        .stdout;
    let token = log
        .lines()
        .next()
        .unwrap()
        .strip_prefix("::stop-commands::")
        .unwrap();
    assert!(!project.run("check --format github").stdout.contains(token));
    insta::assert_snapshot!(
        [
            log.split_once(&format!("\n::{token}::\n")).unwrap().1,
            &project.read("../summary"),
            &project.read("../output")
        ]
        .join("\n")
    );
}

#[test]
fn github_counts_the_annotations_that_it_cannot_show() {
    let project = healthy();
    project.write(
        MD,
        project.read(MD)
            + &(2..15)
                .map(|n| format!("- [ ] 3.{n} New\n"))
                .collect::<String>(),
    );
    assert_eq!(
        project
            .run("check --format github")
            .says("3 more findings")
            .stdout
            .matches("\n::error ")
            .count(),
        10
    );
}

#[test]
fn a_configuration_error_is_no_command_either() {
    let stderr = Project::new()
        .write("taskdrift.toml", "a = \"##[error]\"")
        .run("check --format github")
        .exits(2)
        .stderr;
    assert!(
        stderr.starts_with("::stop-commands::") && stderr.ends_with("::\n"),
        "{stderr}"
    );
}

#[test]
fn the_diff_of_a_fix_is_no_command_either() {
    let project = healthy();
    project.write(MD, project.read(MD) + "- [ ] 4. ##[error]\n");
    let ran = project.run("check --fix --diff --format github").exits(1);
    assert!(ran.stderr.starts_with("::stop-commands::") && ran.stderr.contains("##[error]"));
    assert_eq!(ran.stdout, "");
}

#[test]
fn sarif_is_written_beside_the_chosen_format() {
    let project = hostile();
    let printed = project.run("check --format sarif").exits(1).json();
    project
        .run("check --sarif-file out/report.sarif")
        .exits(1)
        .says("Checked 1 spec");
    assert_eq!(project.load("out/report.sarif"), printed);
    let (run, first) = (&printed["runs"][0], &printed["runs"][0]["results"][0]);
    assert_eq!(
        run["tool"]["driver"]["rules"][first["ruleIndex"].as_u64().unwrap() as usize]["id"],
        first["ruleId"]
    );
    insta::assert_snapshot!(format!("{first:#}"));
}

#[test]
fn gitlab_fingerprints_outlive_a_moved_line() {
    let project = hostile();
    let fingerprints = || {
        project
            .run("check --format gitlab")
            .json()
            .as_array()
            .unwrap()
            .iter()
            .map(|issue| issue["fingerprint"].to_string())
            .collect::<std::collections::BTreeSet<_>>()
    };
    let before = fingerprints();
    project.replace(MD, "# Tasks", "Intro\n\n# Tasks");
    assert_eq!((before.len(), fingerprints()), (3, before));
}

#[test]
fn junit_fails_only_what_fails_the_run() {
    let project = hostile();
    insta::assert_snapshot!(
        project
            .write("openspec/changes/a/tasks.md", "- [ ] 1. A\n")
            .run("check --format junit")
            .exits(1)
            .stdout
    );
}
