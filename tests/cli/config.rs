//! `taskdrift.toml`

use serde_json::json;

use crate::fixtures::{JSON, MD, SPEC, committed, healthy};
use crate::harness::Project;

#[test]
fn levels_can_be_changed() {
    let project = healthy();
    project
        .tick("1.2")
        .write(".taskdrift.toml", "[rules]\ndrift-status = \"warning\"")
        .run("")
        .exits(0)
        .says("warning[drift-status]");
    project.run("--strict").exits(1);
    project
        .write("other.toml", "rules.drift-status = \"off\"")
        .finds("--config other.toml", &[]);
}

#[test]
fn patterns_add_and_remove_files() {
    let project = healthy();
    project.tick("1.2").write("docs/a/tasks.md", "").assignment(
        "queue/new/a.json",
        1,
        json!({"type": ""}),
    );
    project.write(
        "taskdrift.toml",
        "include = [\"docs/*\"]\nexclude = [\"specs/**\"]\nassignments = [\"queue/**\"]",
    );
    project
        .finds("", &["no-tasks", "schema task-001"])
        .finds(SPEC, &["drift-status 1.2"])
        .finds("specs", &["drift-status 1.2"]);
}

#[test]
fn a_mistake_is_located_and_stops_the_run() {
    for (text, words) in [
        ("exlude = []", "did you mean `exclude`?"),
        ("[rules]\nshema = \"off\"", "taskdrift.toml:2:1"),
        ("[rules]\nschema = \"warn\"", "\"warning\""),
        ("include = [\"a[\"]", "invalid pattern"),
        ("new-only = 1", "taskdrift.toml:1:12"),
        ("schemas.tasks = \"../x.json\"", "not in the repository"),
        ("schemas.tasks = \"x.json\"", "does not exist"),
    ] {
        Project::new()
            .write("taskdrift.toml", text)
            .run("check")
            .exits(2)
            .says(words);
    }
}

#[test]
fn a_teams_schema_is_checked_as_well_and_never_fetched() {
    let project = healthy();
    project
        .write("taskdrift.toml", "schemas.tasks = \"ours.json\"")
        .write("ours.json", r#"{"required": ["owner"]}"#);
    project
        .run("")
        .exits(1)
        .says("`owner` is missing (by ours.json)");
    project
        .write("ours.json", r#"{"$ref": "https://schemas.invalid/a.json"}"#)
        .run("")
        .exits(2)
        .says("only to itself");
}

#[test]
fn the_configuration_is_read_from_the_same_snapshot_and_a_new_one_rechecks_everything() {
    let project = committed();
    project
        .tick("1.2")
        .commit()
        .write("taskdrift.toml", "")
        .git("add -A");
    project
        .write("taskdrift.toml", "new-only = true")
        .finds("--staged", &["drift-status 1.2"]);
    project
        .git("add -A")
        .run("check --staged")
        .exits(0)
        .says("1 older finding not shown");
}

#[test]
fn a_spec_that_cannot_be_compared_is_counted_even_with_its_rule_off() {
    let project = healthy();
    project
        .write(JSON, "{")
        .write("taskdrift.toml", "rules.json-syntax = \"off\"")
        .run("")
        .exits(0)
        .says("1 spec too broken to compare");
    project
        .write("taskdrift.toml", format!("exclude = [\"{MD}\"]"))
        .run("")
        .exits(0)
        .says("Nothing to check");
}

#[test]
fn validate_reads_only_a_configuration_that_it_is_given() {
    let project = Project::new();
    project
        .write("taskdrift.toml", "schemas.assignment = \"ours.json\"")
        .write("ours.json", r#"{"required": ["owner"]}"#);
    project
        .assignment("a.json", 1, json!({}))
        .run("validate a.json")
        .exits(0);
    project
        .run("validate --config taskdrift.toml a.json")
        .exits(1)
        .says("`owner` is missing");
}
