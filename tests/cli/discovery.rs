//! Which files are checked, and which are passed over.

use crate::fixtures::{JSON, MD, committed, healthy};
use crate::harness::Project;

const FAULTY: &str = "- [ ] 1. A\n- [ ] 1. B\n";

fn specs(project: &Project, arguments: &str) -> u64 {
    project
        .run(&format!("check --format json {arguments}"))
        .json()["summary"]["specs"]
        .as_u64()
        .unwrap()
}

#[test]
fn spec_roots_are_found_at_any_depth() {
    let project = Project::new();
    for folder in [
        "a/.kiro/specs/x",
        "openspec/changes/archive/x",
        "b/.agent-os/tasks/x",
        "specs",
        "specs/templates",
    ] {
        project.write(&format!("{folder}/tasks.md"), "- [ ] 1. A\n");
    }
    assert_eq!(specs(project.spec_at("anywhere/recipe-import"), ""), 6);
}

#[test]
fn look_alikes_are_passed_over_and_counted() {
    let project = Project::with_git();
    for folder in [
        ".",
        "node_modules/x/specs/a",
        "templates/specs/a",
        "vendored/specs/a",
        "docs",
    ] {
        project.write(&format!("{folder}/tasks.md"), FAULTY);
    }
    project
        .write("docs/tasks.json", r#"{"tasks": [], "version": 3}"#)
        .write(".vscode/tasks.json", "//")
        .git("init -q vendored");
    project
        .run("--verbose")
        .exits(0)
        .says("2 tasks.md files outside any spec folder")
        .says("vendored (another repository)");
}

#[test]
fn what_git_ignores_is_skipped_unless_tracked_or_named() {
    let project = Project::with_git();
    project
        .write(".gitignore", "build/\n*.json\n")
        .write("specs/.gitignore", "draft*\n!draft-kept\n")
        .write(".git/info/exclude", "mine\n");
    for folder in [
        "build/specs/a",
        "specs/draft",
        "specs/draft-kept",
        "specs/mine",
    ] {
        project.write(&format!("{folder}/tasks.md"), "- [ ] 1. A\n");
    }
    assert_eq!((specs(&project, ""), specs(&project, "build")), (1, 1));
    assert_eq!(specs(project.git("add -f build"), ""), 2);
    project.spec().tick("1.2").finds(MD, &["drift-status 1.2"]);
}

#[test]
fn breaking_or_deleting_a_file_does_not_hide_its_folder() {
    let project = Project::with_git();
    project
        .spec_at("work/recipe-import")
        .commit()
        .write("work/recipe-import/tasks.json", "")
        .finds("", &["json-syntax"]);
    project
        .write("work/recipe-import/tasks.json", r#"{"items": []}"#)
        .finds("", &["schema", "schema", "schema"]);
    project
        .git("rm -qf work/recipe-import/tasks.json")
        .finds("", &["json-missing"])
        .finds("--staged", &["json-missing"]);
}

#[test]
fn json_is_required_only_where_there_is_a_reason() {
    let project = Project::new();
    project
        .write("specs/plain/tasks.md", "- [ ] 1. A\n")
        .run("")
        .exits(0)
        .says("no problems");
    project
        .spec_at("other/specs/recipe-import")
        .finds("", &[])
        .spec()
        .finds("specs/plain", &["json-missing"]);
    project
        .write("taskdrift.toml", "require-json = false")
        .finds("", &[]);
    committed()
        .git(&format!("rm -q {JSON}"))
        .finds("", &["json-missing"]);
}

#[test]
fn paths_are_shown_from_the_current_folder() {
    let project = committed();
    project.tick("1.2").write("src/lib.rs", "");
    project
        .run_in("src", "check --format short")
        .says("../specs/recipe-import/tasks.json:");
    project
        .run_in("src", "check --format gitlab")
        .says("\"specs/recipe-import/tasks.json\"");
}

#[test]
fn a_path_outside_the_current_project_is_checked_in_its_own() {
    let project = healthy();
    project
        .tick("1.2")
        .write("elsewhere/file", "")
        .run_in("elsewhere", "check ../specs/recipe-import")
        .exits(1)
        .says("drift-status");
}

#[test]
fn nothing_to_check_is_said_and_fails_only_when_it_was_asked_for() {
    let project = Project::new();
    project
        .write("src/lib.rs", "")
        .run("")
        .exits(0)
        .says("Nothing to check");
    for arguments in ["src", "src/lib.rs", "gone", "--deny-empty"] {
        project.run(&format!("check {arguments}")).exits(2);
    }
}

#[test]
fn test_data_is_passed_over_unless_it_is_named_or_included() {
    const BROKEN: &str = "- [ ] 1. A\n- [ ] 1. B\n";
    for folder in ["test/fixtures/app/specs/a", "e2e/specs/testdata/specs/a"] {
        let project = Project::with_git();
        project
            .write(&format!("{folder}/tasks.md"), BROKEN)
            .write(
                "test/fixtures/conductor/tracks.md",
                "- [ ] [Gone](./tracks/gone/)\n",
            )
            .git("add -A")
            .finds("", &[])
            .finds("--staged", &[])
            .finds(folder, &["duplicate-id 1"])
            .write("taskdrift.toml", format!("include = [\"{folder}\"]\n"))
            .finds("", &["duplicate-id 1"]);
    }
    Project::new()
        .write("specs/fixtures/tasks.md", BROKEN)
        .finds("", &["duplicate-id 1"]);
}
