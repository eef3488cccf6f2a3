//! What must not fail a first run: a JSON that nobody keeps, and archives.

use serde_json::json;

use crate::harness::Project;

const TWICE: [&str; 2] = ["- [ ] 1.1 A", "- [ ] 1.1 B"];

#[test]
fn agent_os_needs_no_json_until_a_spec_has_one() {
    let project = Project::new();
    project.list_at(".agent-os/specs/a", &["- [ ] 1. A"]);
    project.run("check --fix").exits(0).says("no problems");
    project.run("sync").exits(0).says("wrote tasks.json");
    project
        .list_at(".agent-os/specs/b", &["- [ ] 1. A"])
        .run("check")
        .exits(1);
}

#[test]
fn most_siblings_must_have_a_json_to_oblige_one() {
    let project = Project::new();
    for name in ["b", "c", "d"] {
        project.list_at(&format!("specs/{name}"), &["- [ ] 1. A"]);
    }
    project
        .pair(&["- [ ] 1. A"])
        .finds("", &[])
        .run("sync specs/b")
        .exits(0);
    project.finds("", &["json-missing", "json-missing"]);
}

#[test]
fn an_archives_findings_are_counted_until_someone_goes_there() {
    for folder in [
        "openspec/changes/archive/a",
        ".kiro/specs/Completed/2025/a",
        ".spec-workflow/archive/specs/a",
    ] {
        let project = Project::with_git();
        let report = project
            .list_at(folder, &TWICE)
            .run("check --format json")
            .exits(0)
            .json();
        assert_eq!(report["summary"]["archived_findings"], 1);
        project
            .finds(folder, &["duplicate-id 1.1"])
            .finds(folder.strip_suffix("/a").unwrap(), &["duplicate-id 1.1"]);
        project
            .git("add -A")
            .finds("--staged", &["archived-unfinished", "duplicate-id 1.1"]);
        project
            .commit()
            .finds("--staged --all", &[])
            .run("status")
            .exits(0);
    }
    for folder in ["done/specs/a", "specs/archive"] {
        Project::new()
            .list_at(folder, &TWICE)
            .finds("", &["duplicate-id 1.1"]);
    }
}

#[test]
fn nothing_is_offered_from_an_archive() {
    let spec = Project::new()
        .list_at("specs/done/a", &TWICE[..1])
        .standing();
    assert_eq!(
        json!([spec["archived"], spec["next"], spec["available"]]),
        json!([true, null, []])
    );
}

#[test]
fn a_spec_may_be_called_by_its_name_without_its_number() {
    let project = Project::new();
    project
        .list_at("specs/001-tides", &TWICE[..1])
        .write("tides/main.py", "");
    project.list_at("specs/002-spring-tides", &TWICE[..1]);
    project.run("status tides").exits(0).says("1 spec,");
    project.list_at("specs/2026-01-05-tides", &TWICE[..1]);
    project
        .run("plan tides")
        .exits(2)
        .says("could mean 2 specs");
    project
        .run("status moons")
        .exits(2)
        .says("no spec is named");
}
