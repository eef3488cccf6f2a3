//! `--since`, `--rev`, and how the history is read.

use crate::fixtures::{LIST, based, committed};
use crate::harness::{NOON, Project, Ran};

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

fn with_unticked_work() -> Project {
    let project = based(&["- [ ] 1. Create src/tide.py"]);
    project.files(&["src/tide.py"]).commit();
    project
}

#[test]
fn the_users_settings_do_not_change_the_history() {
    let project = with_unticked_work();
    for setting in [
        "diff.orderFile nowhere",
        "diff.algorithm unheard-of",
        "log.date unheard-of",
        "log.showRoot false",
        "i18n.logOutputEncoding UTF-16",
        "color.ui always",
    ] {
        project.git(&format!("config {setting}"));
        project.finds("", &["unticked-work 1"]);
    }
}

#[test]
fn history_that_git_cannot_read_is_reported() {
    for damaged in ["HEAD^", "HEAD^:"] {
        let project = with_unticked_work();
        let id = project.try_git(&format!("rev-parse {damaged}")).stdout;
        let object = format!(".git/objects/{}/{}", &id[..2], id[2..].trim());
        std::fs::remove_file(project.path(&object)).unwrap();
        for command in ["check --quiet", "status"] {
            project
                .run(command)
                .exits(0)
                .says("warning: cannot read the history: git failed: ");
        }
    }
}

fn commit_on(project: &Project, day: i64, subject: &str) {
    let date = format!("{} +0000", NOON + day * 86_400);
    project.git("add -A");
    let mut commit = project.command("git");
    commit.args(["commit", "-qm", subject]);
    Ran::of(commit.envs([("GIT_AUTHOR_DATE", &date), ("GIT_COMMITTER_DATE", &date)])).exits(0);
}

#[test]
fn merged_work_follows_its_plan_whatever_its_date() {
    for (task, subject) in [
        ("Create src/tide.py", "work"),
        ("Draw", "Add the tide chart"),
    ] {
        for day in [-9, 9] {
            let project = Project::with_git();
            commit_on(project.files(&["src/main.py"]), -2, "first");
            let list = format!("- [ ] 1. {task}");
            commit_on(project.list_at("specs/tide-chart", &[&list]), -1, "plan");
            commit_on(
                project.git("switch -qc side").files(&["src/tide.py"]),
                day,
                subject,
            );
            commit_on(project.git("switch -q main").files(&["other"]), 0, "other");
            project
                .git("merge -q --no-edit side")
                .finds("", &["unticked-work 1"])
                .finds("--since HEAD^ --all", &["unticked-work 1"]);
        }
    }
}

#[test]
fn a_list_was_last_changed_at_the_latest_date_on_any_merged_branch() {
    let project = Project::with_git();
    commit_on(
        project.write(LIST, "- [ ] 1. Read\n\n\n\n- [ ] 2. Draw\n"),
        -5,
        "plan",
    );
    commit_on(
        project
            .git("switch -qc side")
            .replace(LIST, "[ ] 1", "[x] 1"),
        -4,
        "read",
    );
    commit_on(
        project
            .git("switch -q main")
            .replace(LIST, "Draw", "Draw it"),
        -1,
        "reword",
    );
    project.git("merge -q --no-edit side");
    assert_eq!(project.standing()["last_changed"], "2026-05-03T12:00:00Z");
}
