//! Linked worktrees, partial clones and sparse checkouts.

use serde_json::json;

use crate::fixtures::{MD, committed};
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
            .run_in("../partial", "check --since HEAD^")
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
    std::fs::remove_dir_all(project.path("specs")).unwrap();
    assert_eq!(
        project.run("diff --format json").json()["specs"][0]["path"],
        "specs/a"
    );
}
