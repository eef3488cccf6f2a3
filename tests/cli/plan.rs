//! `plan`

use serde_json::{Value, json};

use crate::fixtures::{JSON, MD, healthy};
use crate::harness::Project;

fn plan_of(markdown: &str) -> Value {
    Project::new()
        .write(MD, markdown)
        .run("plan recipe-import --format json")
        .exits(0)
        .json()
}

fn waves(plan: &Value) -> Value {
    plan["execution_strategy"]["waves"]
        .as_array()
        .unwrap()
        .iter()
        .map(|wave| wave["tasks"].clone())
        .collect()
}

#[test]
fn the_text_and_the_graph() {
    let project = healthy();
    project.replace(
        MD,
        "Convert units",
        "Convert \"cups\" [US] <b>`x`</b> #1; end",
    );
    insta::assert_snapshot!(
        project.run("plan recipe-import").stdout
            + &project.run("plan recipe-import --format mermaid").stdout
    );
}

#[test]
fn a_shared_file_orders_two_tasks() {
    let plan = plan_of(
        "- [ ] 1. Edit src/a.rs\n- [ ] 2. B\n  - [ ] 2.1 C\n- [ ] 3. D\n  - [ ] 3.1 E\n    - Edit `./src/a.rs`\n",
    );
    assert_eq!(waves(&plan), json!([["1", "2"], ["3"]]));
    assert_eq!(
        plan["execution_strategy"]["estimated_parallel_speedup"],
        1.25
    );
    let wanted = json!({"wave": 2, "can_parallel_with": ["2"], "blocked_by": ["1"], "blocks": [], "shared_files": ["src/a.rs"], "isolation_score": 0.5});
    assert_eq!(plan["task_parallelization"]["3"], wanted);
}

#[test]
fn files_never_order_tasks_against_their_dependencies() {
    let plan = plan_of(
        "- [ ] 1. Edit a/a.rs (depends on 3)\n- [ ] 2. Edit a/a.rs, a/b.rs\n- [ ] 3. Edit a/b.rs\n",
    );
    assert_eq!(waves(&plan), json!([["3"], ["1"], ["2"]]));
}

#[test]
fn a_cycle_is_refused_with_its_path() {
    let project = Project::new();
    project
        .write(MD, "- [ ] 1. A (depends on 2)\n- [ ] 2. B (depends on 1)\n")
        .run("plan recipe-import --write")
        .exits(1)
        .says("1 -> 2 -> 1");
    assert!(!project.path(JSON).exists());
    project.write(MD, "- [ ] 1. A\n- [ ] 1.1 B (depends on 2.1)\n- [ ] 1.2 C\n- [ ] 2. D\n- [ ] 2.1 E\n- [ ] 2.2 F (depends on 1.2)\n");
    project
        .run("plan recipe-import")
        .exits(1)
        .says("1 -> 2 -> 1");
}

#[test]
fn a_different_stored_plan_is_replaced_only_by_force() {
    let project = healthy();
    let before = project.read(JSON);
    project.run("plan recipe-import --write").exits(0);
    project
        .replace(MD, "Convert units\n", "Convert units\n_Depends: 1_\n")
        .run("plan recipe-import --write")
        .exits(1)
        .says("--force");
    project
        .run("plan recipe-import --write --diff")
        .exits(1)
        .says("+    \"mode\": \"sequential\"");
    assert_eq!(project.read(JSON), before);
    project
        .change(JSON, |document| {
            document["execution_strategy"]["owner"] = json!("ops")
        })
        .run("plan recipe-import --write --force")
        .exits(0);
    assert_eq!(
        project.finds("", &[]).load(JSON)["execution_strategy"]["owner"],
        "ops"
    );
}

#[test]
fn a_dependency_that_cannot_be_kept_is_never_dropped_silently() {
    let project = healthy();
    project
        .replace(MD, "Tasks 1-2", "Task 7")
        .run("plan recipe-import --format json")
        .exits(0)
        .says("unknown-prerequisite")
        .json();
    std::fs::remove_file(project.path(MD)).unwrap();
    project
        .set("3", json!({"parallelization": {"blocked_by": [1]}}))
        .run("plan specs/recipe-import")
        .exits(1)
        .says("error[schema]");
}

#[test]
fn minutes_are_shown_only_where_the_list_gives_them() {
    let project = Project::new();
    let shown = project
        .list(&["- [ ] 1. Load", "- [ ] 2. Fire"])
        .run("plan a")
        .exits(0)
        .stdout;
    assert!(!shown.contains("min"), "{shown}");
    project.list(&[
        "- [ ] 1. Load",
        "  - **Estimate**: 15 minutes",
        "- [ ] 2. Fire",
        "  - Estimated time: 1-2h",
    ]);
    project
        .run("plan a")
        .says("15 min; isolation")
        .says("about 120 min, against 135 min one at a time");
    for (estimate, minutes) in [
        ("1h 30m", 90),
        ("2 hours 5 minutes", 125),
        ("30m - 1h", 60),
        ("1h 30m - 2h", 120),
        ("30 min to 1 hour and 30 minutes", 90),
        ("1h30", 90),
        ("2h, 30 min of it tests", 120),
        ("2h (was 4-6h)", 120),
        ("– 2 hours", 120),
        ("1h - 2 people", 60),
    ] {
        project.list(&["- [ ] 1. Load", &format!("  - Estimate: {estimate}")]);
        project
            .run("plan a")
            .says(&format!("{minutes} min; isolation"));
    }
}
