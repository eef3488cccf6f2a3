//! `--since` and `--rev`

use crate::fixtures::committed;

#[test]
fn since_checks_what_the_branch_touched_from_its_merge_base() {
    let project = committed();
    project
        .git("switch -qc side")
        .write("README.md", "")
        .commit()
        .git("switch -q main")
        .tick("1.2")
        .commit();
    project
        .finds("--since side", &["drift-status 1.2"])
        .git("switch -q side")
        .run("check --since main")
        .exits(0)
        .says("touches no spec");
    project
        .tick("2.1")
        .finds("--since main", &["drift-status 2.1"])
        .finds("--since main --rev side", &[]);
}

#[test]
fn rev_needs_no_work_tree() {
    let project = committed();
    project
        .tick("1.2")
        .commit()
        .git("clone -q --bare . ../bare");
    project
        .run_in("../bare", "check --rev main")
        .exits(1)
        .says("drift-status");
    project
        .run_in("../bare", "check --rev main~1 specs")
        .exits(0)
        .says("1 spec");
    project.run_in("../bare", "check").exits(2).says("--rev");
}

#[test]
fn missing_history_says_how_to_get_it() {
    let project = committed();
    project
        .run("check --since nowhere")
        .exits(2)
        .says("`nowhere`");
    project
        .tick("1.2")
        .commit()
        .git("clone -q --no-local --depth 1 . ../shallow");
    project
        .run_in("../shallow", "check --since HEAD~1")
        .exits(2)
        .says("fetch-depth: 0");
}

#[test]
fn a_touched_spec_outside_a_sparse_checkout_is_no_pass() {
    let project = committed();
    project
        .tick("1.2")
        .commit()
        .git("sparse-checkout set other")
        .run("check --since HEAD~1")
        .exits(2)
        .says("--rev HEAD");
    project.run("check --since HEAD").exits(0);
}
