//! Which commit `blame` credits with each change to a task.

use serde_json::{Value, json};

use crate::evidence::{CODE, NAMED, planned};
use crate::fixtures::LIST;
use crate::harness::Project;

fn events(task: &Value) -> Value {
    let all = task["events"].as_array().unwrap().iter();
    all.map(|event| json!([event["kind"], event["commit"]]))
        .collect()
}

#[test]
fn a_merge_is_credited_with_a_tick_that_neither_parent_has() {
    let project = planned(&NAMED);
    project
        .git("switch -qc side")
        .replace(LIST, "[ ] 1.", "[x] 1.")
        .commit();
    let on_branch = project.head();
    project
        .git("switch -q main")
        .files(&["src/other.py"])
        .commit();
    project
        .git("merge -q --no-commit side")
        .replace(LIST, "[ ] 4.", "[x] 4.")
        .commit();
    assert_eq!(events(&project.blame("1"))[1], json!(["ticked", on_branch]));
    assert_eq!(
        events(&project.blame("4"))[1],
        json!(["ticked", project.head()])
    );
}

#[test]
fn blame_credits_each_branch_and_follows_a_task_through_renumbering() {
    let project = planned(&[
        "- [ ] T001 Create src/log.py",
        "",
        "",
        "- [ ] T002 Plot the heat",
    ]);
    let plan = project.head();
    project
        .git("switch -qc side")
        .files(&["src/log.py"])
        .replace(LIST, "[ ] T001", "[x] T001");
    let side = project.commit().head();
    project
        .git("switch -q main")
        .replace(LIST, "[ ] T002", "[x] T002");
    let main = project.commit().head();
    project.git("merge -q --no-edit side");
    project.list(&[
        "- [ ] T001 Pick a font",
        "- [x] T002 Create src/log.py",
        "- [x] T003 Plot the heat",
    ]);
    for (id, tick) in [("T002", &side), ("T003", &main)] {
        assert_eq!(
            events(&project.blame(id)),
            json!([["added", plan], ["ticked", tick], ["renumbered", null]])
        );
    }
    project
        .run("blame a")
        .says(&format!("src/log.py added in {}", &side[..7]));
    project.replace(LIST, "Plot the heat", "Order more clay");
    assert_eq!(events(&project.blame("T003"))[0], json!(["added", null]));
    project
        .run("blame a T009")
        .exits(2)
        .says("has no task T009");
}

#[test]
fn a_shallow_or_partial_clone_gives_a_note_and_no_wrong_commit() {
    let project = planned(&NAMED);
    project
        .replace(LIST, "[ ] 4", "[x] 4")
        .commit()
        .write("src/main.py", CODE)
        .commit();
    project.git("config uploadpack.allowFilter true");
    for (name, flag) in [("shallow", "--depth=1"), ("partial", "--filter=blob:none")] {
        project.git(&format!(
            "clone -q {flag} file://{} ../{name}",
            project.path("").display()
        ));
        let ran = project.run_in(&format!("../{name}"), "blame a --format json");
        for task in ran.exits(0).says("shallow or partial").json()["tasks"]
            .as_array()
            .unwrap()
        {
            assert_eq!(
                [&task["events"], &task["evidence"]],
                [&json!([]); 2],
                "{name}"
            );
        }
    }
    Project::new()
        .list(&NAMED)
        .run("blame a")
        .exits(2)
        .says("needs a git repository");
}
