//! Lists of any name, and several projects in one repository.

use serde_json::json;

use crate::harness::Project;

const TWICE: &str = "- [ ] 1. Read\n- [ ] 1. Draw\n";

#[test]
fn a_named_file_is_a_list_for_every_command() {
    for path in ["TODO.md", "TASKS.md", "docs/plans/2026-01-05-tides.md"] {
        let project = Project::with_git();
        project
            .write(path, TWICE)
            .finds("", &[])
            .finds(path, &["duplicate-id 1"]);
        project
            .run(&format!("check {path}"))
            .says(path.rsplit('/').next().unwrap());
        project
            .write(path, "- [x] 1. Read\n- [ ] 2. Draw\n")
            .commit();
        assert_eq!(
            project.run(&format!("status {path} --format json")).json()["specs"][0]["path"],
            path
        );
        project
            .run(&format!("claim {path}"))
            .exits(0)
            .says(&format!("{path}:2"));
        for command in ["update _ 2 --status pass", "plan _", "sync _"] {
            project.run(&command.replace('_', path)).exits(0);
        }
        project.run(&format!("plan {path} --write")).exits(1);
        assert_eq!(
            project.run(&format!("diff {path} --format json")).json()["specs"][0]["changes"][0]["kind"],
            "ticked"
        );
        assert_eq!(
            project.try_git("status --short").stdout,
            format!(" M {path}\n")
        );
    }
}

#[test]
fn lists_in_one_folder_are_specs_of_their_own() {
    let project = Project::with_git();
    project
        .write(
            "taskdrift.toml",
            "include = ['plans/**/*.md']\nrequire-json = true",
        )
        .write("plans/tides.md", TWICE)
        .write("plans/suns.md", "- [ ] 1. Warm\n")
        .write("plans/01-moons.md", "- [ ] 1. Wax\n- [ ] 2. Wane\n")
        .commit();
    project.write("plans/suns.md", TWICE).git("add -A");
    project
        .finds("--staged --all --new-only", &["duplicate-id 1"])
        .git("reset -q --hard");
    for name in ["moons", "01-moons", "01-moons.md", "1"] {
        project
            .run(&format!("status {name}"))
            .exits(0)
            .says("plans/01-moons.md");
    }
    project
        .write("plans/done/.keep", "")
        .git("mv plans/01-moons.md plans/done");
    project
        .finds("--staged", &["archived-unfinished"])
        .run("diff")
        .says("moved from plans/01-moons.md");
}

#[test]
fn only_a_pattern_that_ends_in_md_takes_new_files() {
    let project = Project::new();
    project
        .write("docs/guide.md", TWICE)
        .write("specs/a/design.md", TWICE)
        .list(&["- [ ] 1. Read"]);
    project
        .write("taskdrift.toml", "include = ['docs/**', 'specs/**']")
        .finds("", &[]);
    project
        .write("taskdrift.toml", "include = ['*/guide.md']")
        .finds("", &["duplicate-id 1"]);
}

#[test]
fn an_included_list_is_read_even_if_git_ignores_it() {
    let project = Project::with_git();
    project
        .write(".gitignore", "TODO.md\ntasks/\n")
        .write("taskdrift.toml", "include = ['TODO.md', 'tasks/todo.md']")
        .write("TODO.md", TWICE)
        .write("tasks/todo.md", TWICE)
        .finds("", &["duplicate-id 1", "duplicate-id 1"]);
}

#[test]
fn what_was_not_read_is_named() {
    let project = Project::new();
    project.write("TODO.md", TWICE).write("README.md", TWICE);
    for command in ["check", "status"] {
        project
            .run(command)
            .exits(0)
            .says("\nTODO.md has tasks")
            .says("taskdrift check TODO.md");
    }
    project
        .run("status TODO")
        .exits(1)
        .says("TODO.md is left out");
    project
        .write(
            "taskdrift.toml",
            "include = ['plan/*.md']\n[[overrides]]\npaths = ['old/**']\nrules = {}",
        )
        .write("apps/shop/taskdrift.toml", "")
        .list_at("apps/shop/specs/a", &["- [ ] 1. Read"]);
    let notes = project.run("check").exits(0).stderr;
    for words in [
        "`plan/*.md` matches no",
        "`old/**` matches no",
        "apps/shop/taskdrift.toml is not read",
    ] {
        assert!(notes.contains(words), "{notes}");
    }
}

#[test]
fn an_included_list_merges_by_task() {
    let project = Project::with_git();
    let list = "my plans/b.md";
    project
        .write("taskdrift.toml", "include = ['my plans/{a,b}.md']")
        .write(list, "- [ ] 1. Read\n- [ ] 2. Draw\n");
    let tick = |id: &str| {
        project.replace(list, &format!("[ ] {id}"), &format!("[x] {id}"));
    };
    project.merge(|_| tick("1"), |_| tick("2")).exits(0);
    assert_eq!(project.read(list), "- [x] 1. Read\n- [x] 2. Draw\n");
    project.run("uninstall").exits(0);
    assert!(!project.path(".gitattributes").exists());
}

#[test]
fn a_name_means_the_spec_of_the_project_where_one_stands() {
    let project = Project::with_git();
    project
        .list_at(
            "apps/shop/.kiro/specs/018-kiln",
            &["- [ ] 1. Fire the shop"],
        )
        .list_at("apps/desk/specs/018-kiln", &["- [ ] 1. Fire the desk"])
        .write("apps/shop/src/main.py", "");
    for name in ["kiln", "018"] {
        project
            .run_in("apps/shop/src", &format!("status {name}"))
            .says("Fire the shop");
        project
            .run(&format!("status {name}"))
            .exits(2)
            .says("could mean 2 specs");
    }
    assert_eq!(
        project.run_in("apps/desk", "claim 18 --format json").json()["spec"],
        json!("specs/018-kiln")
    );
}

#[test]
fn the_last_override_with_a_word_on_the_rule_wins() {
    let project = Project::new();
    for folder in ["specs/a", "old/specs/b", "old/specs/c"] {
        project.list_at(folder, &["- [?] 1. Read"]);
    }
    let level = |paths: &str, rule: &str| {
        format!("[[overrides]]\npaths = ['{paths}']\nrules = {{ {rule} }}\n")
    };
    let overrides = [
        level("old/**", "unknown-mark = 'off'"),
        level("old/specs/c", "unknown-mark = 'error'"),
        level("old", "stale-count = 'off'"),
    ];
    let report = project
        .write("taskdrift.toml", overrides.concat())
        .run("check --hints --format short")
        .exits(1)
        .stdout;
    let levels: Vec<&str> = report
        .lines()
        .map(|line| line.split('[').next().unwrap())
        .collect();
    assert_eq!(
        levels,
        [
            "old/specs/c/tasks.md:1:3: error",
            "specs/a/tasks.md:1:3: warning"
        ]
    );
}
