//! `install` and `uninstall`

use crate::fixtures::committed;
use crate::harness::{Ran, in_checkout};

const HOOK: &str = ".git/hooks/pre-commit";

#[test]
fn uninstall_removes_exactly_what_install_wrote() {
    let project = committed();
    project.write(".gitattributes", "*.png binary\n");
    let config = project.read(".git/config");
    project.run("install --merge-driver").exits(0);
    let attributes = project.read(".gitattributes");
    project
        .run("install --merge-driver")
        .exits(0)
        .says("Already installed");
    assert_eq!(project.read(".gitattributes"), attributes);
    assert_eq!(
        project.read(HOOK),
        std::fs::read_to_string(in_checkout("hooks/pre-commit")).unwrap()
    );
    project.run("uninstall").exits(0);
    assert!(!project.path(HOOK).exists());
    assert_eq!(
        (
            project.read(".gitattributes").as_str(),
            project.read(".git/config")
        ),
        ("*.png binary\n", config)
    );
}

#[test]
fn a_hook_of_someone_elses_or_an_edited_one_is_left_alone() {
    let project = committed();
    project
        .write(HOOK, "#!/bin/sh\nmake lint\n")
        .run("install")
        .exits(1)
        .says("taskdrift check --staged");
    assert!(!project.path(".git/hooks/pre-merge-commit").exists());
    std::fs::remove_file(project.path(HOOK)).unwrap();
    project.run("install").exits(0);
    project
        .write(HOOK, "#!/bin/sh\ntaskdrift check --staged && make lint\n")
        .run("install")
        .exits(0)
        .says("Already runs");
    project.run("uninstall").exits(0).says("Left");
    assert!(project.read(HOOK).contains("make lint"));
}

#[test]
fn a_hook_manager_or_a_global_folder_gets_lines_to_add() {
    for (file, words) in [
        (".husky/pre-commit", "husky"),
        ("lefthook.yml", "commands:"),
        (".pre-commit-config.yaml", "always_run: true"),
    ] {
        let project = committed();
        project.write(file, "").run("install").exits(1).says(words);
        project.run("install --merge-driver").exits(0).says(words);
        project.git("config merge.taskdrift.driver");
    }
    let project = committed();
    project
        .git("config --global core.hooksPath ../global-hooks")
        .run("install")
        .exits(1)
        .says("all your repositories");
    assert!(!project.path("../global-hooks").exists());
}

#[test]
fn the_hook_finds_the_binary_without_the_path_and_fails_without_the_binary() {
    let project = committed();
    project.tick("1.2").run("install").exits(0);
    let commit = || {
        Ran::of(
            project
                .command_without_taskdrift("git")
                .args(["commit", "-am", "x"]),
        )
    };
    commit().exits(1).says("drift-status");
    project.git("config taskdrift.binary gone");
    commit().exits(1).says("cannot find the taskdrift binary");
}

#[test]
fn attributes_that_came_with_the_clone_stay() {
    let project = committed();
    project.run("install --merge-driver").exits(0);
    project
        .commit()
        .git("clone -q . ../clone")
        .run_in("../clone", "install --merge-driver")
        .exits(0);
    project.run_in("../clone", "uninstall").exits(0);
    assert_eq!(
        project.read("../clone/.gitattributes"),
        project.read(".gitattributes")
    );
}
