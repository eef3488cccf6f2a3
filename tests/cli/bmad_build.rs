//! The stories of `bmad-build`, stories in a folder of their own, and changes that hide a story.

use serde_json::json;

use crate::harness::Project;

const ARTIFACTS: &str = "_bmad-output/implementation-artifacts";
const STORY: &str = "_bmad-output/implementation-artifacts/spec-3-2-digest.md";
const TRACKER: &str = "_bmad-output/implementation-artifacts/sprint-status.yaml";
const PLAIN_STORY: &str = "Status: review\n\n## Tasks\n\n- [ ] Ring the bell\n";

fn built(status: &str, mark: &str) -> String {
    format!(
        "---\nstatus: '{status}' # draft | done\n---\n\n## Intent\n\n- [ ] No task\n\n## Tasks & Acceptance\n\n\
         **Execution:**\n- [{mark}] `src/digest.ts` -- build the digest\n\n**Acceptance Criteria:**\n- [ ] Given a, then b\n"
    )
}

fn tracker(entries: &[&str]) -> String {
    format!("development_status:\n  {}\n", entries.join("\n  "))
}

fn story(status: &str, mark: &str, entries: &[&str]) -> Project {
    let project = Project::with_git();
    project
        .write(STORY, built(status, mark))
        .write(TRACKER, tracker(entries));
    project
}

#[test]
fn a_built_story_has_the_only_key_with_its_number() {
    for (status, entries, drifts) in [
        (
            "in-progress",
            &[
                "3-2-mail: backlog",
                "3-20-other: in-progress",
                "3-2a-more: done",
            ][..],
            true,
        ),
        ("in-progress", &["03-02-mail: backlog"], true),
        (
            "in-progress",
            &["3-2-mail: in-progress", "3-2-mail: backlog"],
            true,
        ),
        (
            "in-progress",
            &["3-2-mail: backlog", "3-2-post: backlog"],
            false,
        ),
        ("in-progress", &["3-20-other: backlog"], false),
        ("in-review", &["3-2-mail: review"], false),
        ("in-review", &["3-2-mail: in-progress"], false),
        ("in-review", &["3-2-mail: done"], true),
        ("blocked", &["3-2-mail: in-progress"], false),
        ("blocked", &["3-2-mail: done"], true),
    ] {
        let found = story(status, "x", entries).findings("");
        assert_eq!(
            found,
            ["tracker-drift"][..usize::from(drifts)],
            "{status} {entries:?}"
        );
    }
}

#[test]
fn a_built_story_needs_no_key() {
    for path in [
        &format!("{ARTIFACTS}/spec-fix-the-digest.md"),
        "_bmad-output/specs/spec-tides/stories/1-digest.md",
        "out/specs/spec-tides/stories/digest.md",
        "plans/spec-fix-the-digest.md",
    ] {
        let project = Project::new();
        project
            .write("plans/sprint-status.yaml", tracker(&["1-1-other: backlog"]))
            .write("plans/spec-notes.md", "- [ ] 1. A\n- [ ] 1. B\n")
            .write(path, built("done", " "))
            .finds("", &["finished-early"]);
        let standing = project.write(path, built("ready-for-dev", " ")).standing();
        assert_eq!(
            [&standing["path"], &standing["progress"]],
            [&json!(path), &json!({"done": 0, "total": 1})]
        );
    }
}

#[test]
fn a_story_may_lie_in_a_folder_beside_its_tracker() {
    for (home, folder) in [
        ("docs", "docs/stories"),
        ("plans", "plans/stories"),
        ("plans", "plans/stories/epic-1"),
    ] {
        let project = Project::with_git();
        project
            .write(
                &format!("{home}/sprint-status.yaml"),
                tracker(&["1-1-bell: backlog"]),
            )
            .commit()
            .write(&format!("{folder}/1-1-bell.md"), PLAIN_STORY)
            .git("add -A");
        for arguments in ["", "--staged", folder] {
            project.finds(arguments, &["tracker-drift"]);
        }
    }
}

#[test]
fn a_blocked_story_offers_no_work() {
    for (status, entry) in [
        ("blocked", "3-2-mail: in-progress"),
        ("in-progress", "3-2-mail: Blocked on the keys"),
    ] {
        let project = story(status, " ", &[entry]);
        assert_eq!(project.standing()["available"], json!([]));
        project.run("claim 3-2").exits(1).says("marked blocked");
        project.run("status").says("no work is offered");
    }
}

#[test]
fn a_story_answers_to_its_number_and_its_key() {
    let project = story("in-progress", " ", &["3-2-mail: in-progress"]);
    for name in ["2-6-bell", "2-6a-gong", "spec-2-6-1-horn"] {
        project.write(&format!("{ARTIFACTS}/{name}.md"), built("draft", " "));
    }
    for (name, file) in [
        ("2-6", "2-6-bell"),
        ("2-6a", "2-6a-gong"),
        ("2.6.1", "spec-2-6-1-horn"),
        ("3-2-digest", "spec-3-2-digest"),
        ("3-2-mail", "spec-3-2-digest"),
    ] {
        project.run(&format!("status {name}")).exits(0).says(file);
    }
}

#[test]
fn a_tracker_may_not_be_emptied_or_deleted_while_its_stories_stay() {
    for change in ["--staged", "--since HEAD"] {
        let project = story("in-review", "x", &["3-2-mail: review"]);
        project
            .commit()
            .write(TRACKER, "development_status:\n")
            .git("add -A")
            .finds(change, &["tracker-drift"]);
        project
            .git(&format!("rm -qf {TRACKER}"))
            .finds(change, &["tracker-drift"]);
        project
            .run(&format!("check --hints {change}"))
            .says("was deleted, so nothing tracks spec-3-2-digest");
        project.git(&format!("rm -q {STORY}")).finds(change, &[]);
    }
}

#[test]
fn a_story_that_is_no_longer_read_drops_its_tasks() {
    for change in ["--staged", "--since HEAD"] {
        let project = story("in-progress", " ", &["3-2-mail: in-progress"]);
        project
            .commit()
            .replace(STORY, "Tasks & Acceptance", "Work")
            .git("add -A")
            .finds(change, &["task-dropped"]);

        let (project, file) = (Project::with_git(), "plans/sprint-status.yaml");
        project
            .write(file, tracker(&["1-1-bell: review", "1-2-gong: backlog"]))
            .write("plans/1-1-bell.md", PLAIN_STORY)
            .commit()
            .write(file, tracker(&["1-2-gong: backlog"]))
            .git("add -A")
            .finds(change, &["task-dropped"]);
        project
            .run(&format!("check --hints {change}"))
            .says("no longer read");
    }
}

#[test]
fn a_tracker_alone_is_nothing_to_check() {
    let project = Project::new();
    project.write(TRACKER, tracker(&["1-1-bell: backlog"]));
    project.run("check --deny-empty").exits(2);
}

#[test]
fn a_built_task_names_its_files_before_what_is_done_to_them() {
    for (task, wanted) in [
        ("`src/old.ts` -- delete it", &[][..]),
        ("`src/digest.ts` -- replace what `src/old.ts` did", &[]),
        ("`src/mail.ts` -- create the sender", &["unbacked-tick L12"]),
    ] {
        let project = story("in-progress", " ", &[]);
        project
            .replace(STORY, "`src/digest.ts` -- build the digest", task)
            .files(&["src/digest.ts"])
            .commit()
            .replace(STORY, "[ ] `", "[x] `")
            .finds("--since HEAD", wanted);
    }
}
