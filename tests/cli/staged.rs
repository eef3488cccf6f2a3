//! The commit gate, through real commits and merges.

use crate::fixtures::{JSON, MD, committed};
use crate::harness::{Project, Ran};

fn hooked() -> Project {
    let project = committed();
    project.run("install").exits(0);
    project
}

fn gates(init: &str, setup: &str) {
    let project = Project::new();
    let created = project.try_git(&format!("init -q {init}"));
    assert_eq!(
        created.code, 0,
        "`git init {init}` failed; this test needs git 2.45 or later, for reftable:\n{}",
        created.stderr
    );
    project
        .spec()
        .write("other/file", "")
        .commit()
        .git(setup)
        .run("install")
        .exits(0);
    project
        .tick("1.2")
        .try_git("commit -am x")
        .exits(1)
        .says("drift-status")
        .says("taskdrift sync");
    project.git("add -A").run("sync").exits(0);
    project
        .try_git("commit -m x")
        .exits(1)
        .says(&format!("not staged. Run: git add {JSON}"));
    project
        .git("commit -am x")
        .finds("--rev HEAD", &[])
        .finds("--since HEAD~1", &[]);
}

#[test]
fn every_kind_of_repository_is_gated() {
    gates("", "status");
    gates("--object-format=sha256", "status");
    gates("--ref-format=reftable", "status");
    gates("", "update-index --split-index");
    gates("", "sparse-checkout set --sparse-index specs");
    gates("", "config core.autocrlf true");
}

#[test]
fn a_large_index_gives_the_same_answer() {
    let project = committed();
    let blob = project.try_git(&format!("rev-parse HEAD:{MD}")).stdout;
    project.write(
        "../entries",
        (0..5000)
            .map(|n| format!("100644 {}\tbulk/file-{n}\n", blob.trim()))
            .collect::<String>(),
    );
    Ran::of(
        project
            .command("git")
            .args(["update-index", "--index-info"])
            .stdin(std::fs::File::open(project.path("../entries")).unwrap()),
    )
    .exits(0);
    project
        .git("commit -qm bulk")
        .finds("--staged", &[])
        .tick("1.2")
        .git("add specs")
        .finds("--staged", &["drift-status 1.2"]);
}

#[test]
fn only_what_is_staged_counts() {
    let project = hooked();
    project
        .replace(MD, "# Tasks", "# Plan")
        .git("add -A")
        .write(JSON, "{")
        .git("commit -m x");
    assert_eq!(project.read(JSON), "{");
}

#[test]
fn a_json_left_out_of_the_commit_is_missed() {
    let project = Project::with_git();
    project
        .spec()
        .write("src/fetch.rs", "")
        .git(&format!("add src {MD}"))
        .run("check --staged")
        .exits(1)
        .says(&format!("git add {JSON}"));
    project
        .git(&format!("add -N {JSON}"))
        .finds("--staged", &["json-missing"])
        .commit();
    project
        .git(&format!("rm -q {JSON}"))
        .finds("--staged", &["json-missing"])
        .git(&format!("rm -q {MD}"))
        .finds("--staged", &[]);
}

#[test]
fn old_faults_block_only_their_own_spec_and_not_even_that_with_new_only() {
    let project = hooked();
    project
        .tick("1.2")
        .commit()
        .write("README.md", "")
        .git("add -A")
        .git("commit -m x")
        .finds("--staged --all", &["drift-status 1.2"]);
    project
        .replace(MD, "# Tasks", "Intro\n\n# Tasks")
        .git("add -A")
        .finds("--staged", &["drift-status 1.2"])
        .finds("--staged --new-only", &[]);
    project
        .tick("2.1")
        .git("add -A")
        .finds("--staged --new-only", &["drift-status 2.1"]);
    project
        .run("check --staged --new-only --format short")
        .says(&format!("{MD}:"));
}

#[test]
fn a_clean_merge_is_checked() {
    let project = hooked();
    project
        .git("switch -qc side")
        .tick("1.2")
        .commit()
        .git("switch -q main")
        .write("README.md", "")
        .commit();
    project.try_git("merge side").exits(1).says("drift-status");
}

#[test]
fn a_relative_index_file_is_found_from_a_subfolder() {
    let project = committed();
    project.tick("1.2").git("add -A");
    let run = |index| {
        Ran::of(
            project
                .taskdrift("check --staged")
                .current_dir(project.path("specs"))
                .env("GIT_INDEX_FILE", index),
        )
    };
    run(".git/index").exits(1).says("drift-status");
    run(".git/gone").exits(2);
}

#[test]
fn an_unmerged_path_or_no_repository_is_never_a_pass() {
    let project = committed();
    project
        .git("switch -qc side")
        .write("a", "1")
        .commit()
        .git("switch -q main")
        .write("a", "2")
        .commit()
        .try_git("merge side")
        .exits(1);
    project
        .run("check --staged")
        .exits(2)
        .says("unmerged paths: `a`");
    Project::new()
        .run("check --staged")
        .exits(2)
        .says("needs a git repository");
}

/// With drift in one spec, and in the last commit in another.
fn with_old_and_new_drift() -> Project {
    let project = committed();
    project
        .write("taskdrift.toml", "new-only = true\n")
        .tick("1.2")
        .commit();
    project
        .pair(&["- [ ] 1. Read"])
        .list(&["- [x] 1. Read"])
        .commit();
    project
}

#[test]
fn new_only_does_not_blind_a_run_with_nothing_staged() {
    let project = with_old_and_new_drift();
    let ran = project
        .run("check --staged --all")
        .exits(1)
        .says("2 errors");
    assert!(!ran.stdout.contains("To commit"));
    let with = |name, value| Ran::of(project.taskdrift("check --staged --all").env(name, value));
    with("PRE_COMMIT_FROM_REF", "HEAD^")
        .exits(1)
        .says("1 error")
        .says("specs/a/");
    with("GIT_INDEX_FILE", ".git/index").exits(0);
    project
        .write("other", "")
        .git("add other")
        .run("check --staged --all")
        .exits(0);
}

#[test]
fn a_sarif_file_is_whole_whatever_the_base_selects() {
    let project = with_old_and_new_drift();
    project
        .run("check --since HEAD --sarif-file ../out.sarif")
        .exits(0);
    let results = &project.load("../out.sarif")["runs"][0]["results"];
    assert_eq!(results.as_array().unwrap().len(), 2);
    assert!(results[0]["partialFingerprints"]["primaryLocationLineHash"].is_string());
    let message = results[0]["message"]["text"].as_str().unwrap();
    assert!(
        message.contains("\n[specs/a/tasks.md:1](1) ticked here\n"),
        "{message}"
    );
}
