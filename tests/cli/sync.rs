//! `sync`

use serde_json::json;

use crate::fixtures::{JSON, MD, SPEC, healthy};
use crate::harness::Project;

#[track_caller]
fn refuses(project: &Project, words: &str) {
    let before = project.read(JSON);
    project.run("sync").exits(1).says(words);
    assert_eq!(project.read(JSON), before);
}

#[test]
fn a_tick_changes_only_what_it_must() {
    let project = healthy();
    insta::assert_snapshot!(project.tick("1.2").run("sync --diff").exits(1).stdout);
    project
        .run("sync --fail-on-change")
        .exits(1)
        .says("1.2: pending -> pass");
    project
        .finds("", &[])
        .run("sync --fail-on-change")
        .exits(0)
        .says("1 unchanged");
}

#[test]
fn json_is_created_only_where_it_is_required_or_named() {
    let project = Project::new();
    project
        .write(MD, "- [x] 1. A\n")
        .write(".agent-os/specs/b/tasks.md", "- [ ] 1. A\n")
        .run("sync")
        .exits(0);
    assert!(project.path(".agent-os/specs/b/tasks.json").exists() && !project.path(JSON).exists());
    project.run(&format!("sync {SPEC}")).exits(0);
    assert_eq!(
        project.finds("", &[]).task("1")["completed_at"],
        "2026-05-04T12:00:00Z"
    );
}

#[test]
fn a_renumbered_parent_takes_its_subtasks_and_references_along() {
    let project = Project::new();
    let section = |id: u32, name: &str| format!("## Task {id}: {name}\n- [ ] {id}.1 Write tests\n");
    project
        .write(
            MD,
            section(1, "Parse") + &section(2, "Print") + "\n**Dependencies:** Task 1\n",
        )
        .run("plan recipe-import --write")
        .exits(0);
    project
        .set("1.1", json!({"notes": "of parse"}))
        .set("2.1", json!({"notes": "of print"}));
    project
        .write(
            MD,
            section(1, "Fetch") + &section(2, "Parse") + &section(3, "Print"),
        )
        .run("sync")
        .exits(0)
        .says("3.1: renumbered from 2.1");
    assert_eq!(
        ["1.1", "2.1", "3.1"].map(|id| project.task(id)["notes"].clone()),
        [json!(null), json!("of parse"), json!("of print")]
    );
    assert_eq!(
        project.finds("", &[]).task("3")["parallelization"]["blocked_by"],
        json!(["2"])
    );
    assert_eq!(
        project.load(JSON)["execution_strategy"]["waves"][2]["tasks"],
        json!(["1"])
    );
}

#[test]
fn what_cannot_be_read_is_refused_and_the_other_specs_go_on() {
    refuses(
        healthy().replace(JSON, "\"2.0\",", "\"2.0\""),
        "json-syntax",
    );
    refuses(healthy().set("1.2", json!({"status": "done"})), "schema");
    refuses(
        healthy().replace(MD, "- [ ] 1.2", "-[ ] 1.2"),
        "malformed-task",
    );
    refuses(
        healthy().replace(MD, "- [ ] 1.2", "- [ ] [P] 1.2"),
        "a form that is not read",
    );
    let project = healthy();
    refuses(
        project
            .write(MD, "")
            .write("specs/z/tasks.md", "- [ ] 1. A\n"),
        "--force",
    );
    assert!(project.path("specs/z/tasks.json").exists());
}

#[test]
fn deleting_a_task_that_holds_data_needs_force() {
    let project = healthy();
    refuses(
        project.set("1.2", json!({"ticket": 7})).replace(
            MD,
            "- [ ] 1.2 Extract the ingredient list\n",
            "",
        ),
        "task 1.2 with its `ticket`",
    );
    project.run("sync --force").exits(0);
    assert_eq!(project.finds("", &[]).task("1")["status"], "pass");
}

#[test]
fn a_task_blocked_in_the_json_alone_stays_so_and_is_listed() {
    let project = healthy();
    project
        .replace(MD, " ⚠️ Waiting for the gas mark table", "")
        .run("sync")
        .exits(0)
        .says("taskdrift update specs/recipe-import 2.2 --status pending");
    assert_eq!(project.task("2.2")["status"], "blocked");
}

#[test]
fn from_json_sets_boxes_in_the_files_own_encoding() {
    let project = healthy();
    let utf16 = |text: &str| {
        ["\u{feff}", text]
            .concat()
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>()
    };
    let open = project.read(MD);
    let ticked = project.tick("1.2").read(MD);
    project.run("sync").exits(0);
    project
        .write(MD, utf16(&open))
        .run("check")
        .says("sync --from json");
    project.run("sync --from json").exits(0);
    assert_eq!(std::fs::read(project.path(MD)).unwrap(), utf16(&ticked));
}

#[cfg(unix)]
#[test]
fn a_write_keeps_the_mode_and_a_link_and_leaves_nothing_behind() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = healthy();
    std::fs::rename(project.path(JSON), project.path("real.json")).unwrap();
    symlink("../../real.json", project.path(JSON)).unwrap();
    std::fs::set_permissions(project.path("real.json"), PermissionsExt::from_mode(0o640)).unwrap();
    project
        .tick("1.2")
        .write(&format!("{SPEC}/.taskdrift-killed.tmp"), "{")
        .run("sync")
        .exits(0);
    assert!(project.finds("", &[]).path(JSON).is_symlink());
    assert_eq!(
        project
            .path("real.json")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o640
    );
    assert_eq!(project.path(SPEC).read_dir().unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_both_files_whole() {
    let project = healthy();
    let before = (project.read(MD), project.read(JSON));
    // The size limit stands in for a full disk: the markdown fits and the JSON does not.
    let script = "trap '' XFSZ; ulimit -f 2; taskdrift update recipe-import 1.2 --status pass";
    crate::harness::Ran::of(project.command("sh").args(["-c", script]))
        .exits(2)
        .says("cannot write");
    assert_eq!((project.read(MD), project.read(JSON)), before);
    assert_eq!(project.path(SPEC).read_dir().unwrap().count(), 2);
}
