//! What a list is held against: a base with faults of its own, two parents, or none.

use serde_json::json;

use crate::fixtures::{LIST, based};
use crate::harness::Project;

#[test]
fn an_old_fault_turns_no_review_off() {
    for (old, new) in [
        ("- [ ] 3. Ship", "- [ ] 3. Ship"),
        ("- [ ] 3. Ship", "- [ ] 4. Ship"),
        ("- [ ] 3. Draw", ""),
        ("- [] 4. Ship", "- [] 4. Ship"),
    ] {
        based(&[
            "- [ ] 1. Create src/index.py",
            "- [ ] 2. Rank",
            "- [ ] 3. Draw",
            old,
        ])
        .list(&["- [x] 1. Create src/index.py", "- [ ] 3. Draw", new])
        .finds(
            "--since HEAD --new-only",
            &["task-dropped", "unbacked-tick 1"],
        )
        .run("check --hints --since HEAD")
        .says("the open task 2 \"Rank\" was deleted");
    }
}

#[test]
fn an_old_error_counts_again_if_it_hides_the_change() {
    based(&["- [ ] 1. Read", "```", "- [ ] 2. Draw"])
        .replace(LIST, "[ ] 1", "[x] 1")
        .finds("--since HEAD --new-only", &["malformed-task 2"]);
}

#[test]
fn what_the_other_branch_did_is_not_new_in_a_merge() {
    let project = based(&[
        "- [ ] 1. Create src/index.py",
        "- [ ] 2. Rank",
        "- [x] 3. Draw",
        "- [ ] 4. Ship",
    ]);
    project
        .git("switch -qc side")
        .list(&[
            "- [x] 1. Create src/index.py",
            "- [ ] 3. Draw",
            "- [ ] 4. Ship",
        ])
        .list_at("specs/archive/b", &["- [ ] 1. Never done"])
        .commit()
        .git("switch -q main")
        .write("notes.txt", "")
        .commit();
    project
        .write("taskdrift.toml", "[rules]\nunbacked-tick = 'error'\n")
        .commit();
    project.run("install").exits(0);
    project.git("merge side").git("reset -q --hard HEAD^");

    project
        .git("merge --no-commit side")
        .finds("--staged", &[])
        .finds("--since HEAD", &[]);
    project.replace(LIST, "- [ ] 4. Ship\n", "").git("add -A");
    project
        .finds("--staged", &["task-dropped"])
        .run("check --hints --staged")
        .says("the open task 4");
}

#[test]
fn private_plans_are_checked_and_have_no_base() {
    for (pattern, folder) in [
        ("specs/", "specs/a"),
        ("/specs/*", "specs/a"),
        (".kiro/", ".kiro/specs/a"),
        ("openspec/changes", "openspec/changes/a"),
    ] {
        let project = Project::with_git();
        project
            .write(".gitignore", format!("{pattern}\nbuild/\n"))
            .write("src/main.py", "")
            .commit();
        project
            .list_at("build/specs/a", &["- [ ] 1. A", "- [ ] 1. B"])
            .list_at(folder, &["- [x] 1. Create src/gone.py", "- [?] 2. Draw"])
            .finds("", &["unknown-mark 2"])
            .finds("--since HEAD", &["unknown-mark 2"])
            .finds("--staged --all", &[]);
        assert_eq!(project.run("diff --format json").json()["specs"], json!([]));
        project.run("claim a").exits(0);
    }
}

#[cfg(unix)]
#[test]
fn a_change_to_the_target_of_a_link_touches_the_spec() {
    for (target, link) in [
        ("plan.md", "../../plan.md"),
        ("specs/b/tasks.md", "../b/tasks.md"),
    ] {
        let project = Project::with_git();
        project
            .pair(&["- [ ] 1. Index"])
            .write(target, project.read(LIST));
        project.write("taskdrift.toml", "require-json = false");
        std::fs::remove_file(project.path(LIST)).unwrap();
        std::os::unix::fs::symlink(link, project.path(LIST)).unwrap();
        project
            .commit()
            .write(target, "- [x] 1. Index\n")
            .git("add -A");
        project.finds("--staged", &["drift-status 1"]);
    }
}

#[test]
fn a_number_is_told_from_a_date_by_its_shape() {
    for (number, is_reported) in [
        ("1042", true),
        ("18231", true),
        ("2026", false),
        ("2026-01-05", false),
        ("260105", false),
        ("20260105", false),
        ("202601051015", false),
    ] {
        let project = Project::with_git();
        project
            .list_at(&format!("specs/{number}-kiln"), &["- [ ] 1. Fire"])
            .commit();
        project.list_at(&format!("specs/{number}-glaze"), &["- [ ] 1. Mix"]);
        assert_eq!(
            project.findings("--since HEAD").len(),
            usize::from(is_reported),
            "{number}"
        );
    }
}

#[test]
fn a_decomposed_name_is_the_same_name() {
    based(&["- [ ] 1. Write src/r\u{e9}sum\u{e9}.py"])
        .replace(LIST, "[ ]", "[x]")
        .write("src/re\u{301}sume\u{301}.py", "x")
        .finds("--since HEAD", &[]);
}

#[test]
fn any_new_note_explains_a_lost_tick() {
    const OLD: &str = "- [x] 1. [P] Draw the tide chart (in colour)";
    for (added, findings) in [
        ("", &["tick-lost"][..]),
        (" (reopened)", &[]),
        ("（未実装）", &[]),
        (" — falla en Safari", &[]),
        (" <!-- see the review -->", &[]),
        ("\n  - The axes are wrong", &[]),
    ] {
        based(&[OLD])
            .list(&[&(OLD.replace("[x]", "[ ]") + added)])
            .finds("--since HEAD", findings);
    }
}

#[test]
fn an_id_with_a_few_of_its_old_words_is_another_task() {
    based(&["- [x] T001 [P] Create the user model in src/models/user.py"])
        .list(&["- [ ] T001 [P] Create the order model in src/models/order.py"])
        .finds("--since HEAD", &[]);
}

#[test]
fn what_nobody_promised_may_go() {
    for line in [
        "- [ ] 2. Animate the moon (optional)",
        "- [ ] 2. ~~Animate the moon~~ (feature removed)",
        "- [ ] ~~2. Animate the moon~~ **GONE**",
    ] {
        based(&["- [ ] 1. Read", line])
            .list(&["- [ ] 1. Read"])
            .finds("--since HEAD", &[]);
    }
}

#[test]
fn specs_that_move_together_are_each_followed() {
    let project = Project::with_git();
    let write = |folder: &str, n: usize, mark: &str| {
        let own = format!("- [{mark}] 1. Build part {n}");
        project.list_at(folder, &[&own, "- [x] 2. Run the tests", "- [x] 3. Ship"]);
    };
    (0..40).for_each(|n| write(&format!("specs/old{n}"), n, " "));
    project.commit().git("rm -rq specs");
    (0..40).for_each(|n| write(&format!("specs/new{n}"), n, "x"));
    let specs = project.run("diff --format json").json()["specs"].take();
    assert_eq!(specs.as_array().unwrap().len(), 40);
    for spec in specs.as_array().unwrap() {
        assert_eq!(
            spec["base_path"],
            spec["path"].as_str().unwrap().replace("new", "old")
        );
    }
}
