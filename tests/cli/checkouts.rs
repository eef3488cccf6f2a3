//! Linked worktrees, partial clones, sparse checkouts, and what git is configured to do.

use std::fs;

use serde_json::json;

use crate::fixtures::{LIST, MD, based, committed};
use crate::harness::{Project, Ran};

/// Stages drift in another checkout, and tries to commit it there.
fn commit_drift(project: &Project, checkout: &str) -> Ran {
    project.replace(&format!("{checkout}/{MD}"), "[ ] 1.2", "[x] 1.2");
    project.try_git(&format!("-C {checkout} commit -am drift"))
}

#[test]
fn a_linked_worktree_is_checked_by_its_own_index() {
    let project = committed();
    project.run("install").exits(0);
    project.git("worktree add -q ../side");
    commit_drift(&project, "../side")
        .exits(1)
        .says("drift-status");
    project.finds("--staged --all", &[]);
    project.run_in("../side", "sync").exits(0);
    project.git("-C ../side commit -qam synced");
    project
        .run_in("../side", "diff --since main")
        .says("ticked");
}

#[test]
fn a_partial_clone_gets_the_blobs_that_it_lacks() {
    for filter in ["blob:none", "tree:0"] {
        let project = committed();
        project
            .list_at("openspec/changes/a", &["- [ ] 1. Read", "- [ ] 2. Draw"])
            .commit();
        project
            .list_at("openspec/changes/a", &["- [ ] 1. Read"])
            .commit();
        let url = format!("file://{}", project.path("").display());
        project.git("config uploadpack.allowFilter true");
        project.git(&format!("clone -q --filter={filter} {url} ../partial"));
        project
            .run_in("../partial", "check --hints --since HEAD^")
            .exits(0)
            .says("task-dropped");
        project.run_in("../partial", "install").exits(0);
        commit_drift(&project, "../partial")
            .exits(1)
            .says("drift-status");
    }
}

#[test]
fn what_a_sparse_checkout_leaves_out_is_not_deleted() {
    let project = Project::with_git();
    project
        .list(&["- [ ] 1. Read"])
        .list_at("other/specs/b", &["- [ ] 1. Draw"])
        .commit();
    project
        .replace("other/specs/b/tasks.md", "[ ]", "[x]")
        .commit();
    project.git("sparse-checkout set specs");
    assert_eq!(project.run("diff --format json").json()["specs"], json!([]));
    project
        .run("diff --since HEAD^")
        .exits(2)
        .says("--rev HEAD");
    fs::remove_dir_all(project.path("specs")).unwrap();
    assert_eq!(
        project.run("diff --format json").json()["specs"][0]["path"],
        "specs/a"
    );
}

#[test]
fn a_worktree_that_was_copied_or_moved_is_read_and_written_where_it_is() {
    let project = based(&["- [ ] 1. Read", "- [ ] 2. Draw"]);
    project.git("worktree add -q ../side");
    for file in [".git", LIST] {
        project.write(
            &format!("../copy/{file}"),
            project.read(&format!("../side/{file}")),
        );
    }
    project
        .run_in("../copy/specs", "update a 1 --status pass")
        .exits(0);
    assert!(project.read(&format!("../copy/{LIST}")).contains("[x]"));
    assert!(!project.read(&format!("../side/{LIST}")).contains("[x]"));

    fs::rename(project.path("../side"), project.path("../moved")).unwrap();
    assert_eq!(project.run_in("../moved", "claim a").exits(0).stderr, "");
    project.write(
        &format!("../moved/{LIST}"),
        "- [ ] 1. Read\n- [ ] 1. Draw\n",
    );
    project
        .run_in("../moved", "check")
        .exits(1)
        .says("duplicate-id");
}

#[test]
fn the_hook_runs_in_a_moved_worktree_and_with_a_separate_git_folder() {
    let project = committed();
    project.git("init -q --separate-git-dir=../apart.git");
    project.run("install").exits(0);
    project.git("worktree add -q ../side");
    fs::rename(project.path("../side"), project.path("../moved")).unwrap();
    for checkout in [".", "../moved"] {
        commit_drift(&project, checkout)
            .exits(1)
            .says(&format!("--> {}/tasks.", crate::fixtures::SPEC));
    }
}

/// Git must then read the file to see that it has not changed.
fn backdate(project: &Project, path: &str) {
    let file = fs::File::options().write(true).open(project.path(path));
    file.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
}

#[test]
fn reading_runs_no_configured_command_and_leaves_the_index_alone() {
    let project = based(&["- [ ] 1. Mend src/tide.py", "- [ ] 2. Draw"]);
    project.files(&["src/tide.py", "library/moon.py"]);
    for step in ["init -q", "add -A", "commit -qm first"] {
        project.git(&format!("-C library {step}"));
    }
    project.git("submodule add -q ./library library").commit();
    project.git("worktree add -q ../side");
    project.run_in("../side", "claim a 2").exits(0);
    project.replace(LIST, "[ ] 1", "[x] 1");

    let mark = format!("touch '{}'", project.path("../ran").display());
    for (folder, filter) in [(".", "clean"), ("library", "process")] {
        project.write(&format!("{folder}/.git/info/attributes"), "* filter=a.b\n");
        for key in ["core.fsmonitor", &format!("filter.a.b.{filter}")] {
            Ran::of(
                project
                    .command("git")
                    .args(["-C", folder, "config", key, &mark]),
            )
            .exits(0);
        }
    }
    project.git("config filter.a.b.required true");
    for path in ["src/tide.py", "../side/src/tide.py", "library/moon.py"] {
        backdate(&project, path);
    }
    let indexes = || {
        [
            ".git/index",
            ".git/worktrees/side/index",
            "library/.git/index",
        ]
        .map(|path| fs::read(project.path(path)).unwrap())
    };
    let before = indexes();
    for command in ["diff", "status", "check --since HEAD", "check --staged"] {
        let ran = project.run(command).exits(0);
        assert!(!ran.stderr.contains("warning:"), "{command}: {ran:?}");
        assert!(!project.path("../ran").exists(), "{command}");
        assert!(indexes() == before, "{command}");
    }
    // Work in a submodule is work too.
    let with_no_work = project.run("diff").stdout;
    project.write("library/moon.py", "mended");
    assert_ne!(project.run("diff").stdout, with_no_work);
}
