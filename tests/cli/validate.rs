//! `validate`, and the shim that stands in for task-schema-validate.sh.

use serde_json::json;

use crate::fixtures::{JSON, healthy};
use crate::harness::{Project, Ran};

#[test]
fn the_first_line_is_the_scripts_own() {
    for (fields, line) in [
        (
            json!({"type": false, "status": null}),
            "Missing required field: type",
        ),
        (
            json!({"context": "all"}),
            "Missing context field: targetFiles",
        ),
        (json!({"acceptance": {}}), "Missing acceptance.criteria"),
        (json!({"status": "pend"}), "Invalid status: pend"),
        (
            json!({"acceptance": {"criteria": "x"}}),
            "acceptance.criteria must be an array",
        ),
        (json!({"id": ""}), "a.json: `id` is empty"),
    ] {
        let ran = Project::new()
            .assignment("a.json", 1, fields)
            .run("validate a.json")
            .exits(1)
            .says("error[schema]");
        assert_eq!(
            (ran.stdout.as_str(), ran.stderr.lines().next()),
            ("", Some(&*format!("Error: {line}")))
        );
    }
}

#[test]
fn every_file_is_judged_and_an_error_comes_before_any_warning() {
    let project = healthy();
    project
        .assignment("loose.json", 1, json!({"createdAt": "2026-05-04"}))
        .write("empty.json", "");
    let ran = project
        .run(&format!("validate loose.json empty.json gone.json {JSON}"))
        .exits(1)
        .says("File not found: gone.json")
        .says("loose-timestamp");
    assert_eq!(
        ran.stdout,
        format!("✓ Valid task schema: loose.json\n✓ Valid task schema: {JSON}\n")
    );
    assert!(
        ran.stderr
            .starts_with("Error: Invalid JSON in empty.json\n")
    );
    project
        .run("validate")
        .exits(2)
        .says("Error: Task file required");
    Ran::of(
        project
            .taskdrift("validate -")
            .stdin(std::fs::File::open(project.path("loose.json")).unwrap()),
    )
    .exits(0)
    .says("schema: -");
}

#[cfg(unix)]
#[test]
fn the_shim_runs_the_binary_or_says_how_to_get_it() {
    let (project, shim) = (
        Project::new(),
        crate::harness::in_checkout("hooks/task-schema-validate.sh"),
    );
    project.assignment("a b.json", 1, json!({}));
    assert_eq!(
        Ran::of(project.command("bash").arg(&shim).arg("a b.json"))
            .exits(0)
            .stdout,
        "✓ Valid task schema: a b.json\n"
    );
    Ran::of(
        project
            .command_without_taskdrift("bash")
            .arg(&shim)
            .arg("a b.json"),
    )
    .exits(2)
    .says("cargo install");
    let without_path = |argument| {
        Ran::of(
            project
                .command_without_taskdrift("bash")
                .arg(&shim)
                .arg(argument),
        )
    };
    without_path("--help")
        .exits(0)
        .says("\nUsage:")
        .says("\nOptions:")
        .says("\nExamples:")
        .says("\nExit Codes:");
    project.git("init -q").run("install").exits(0);
    without_path("a b.json").exits(0).says("Valid task schema");
}
