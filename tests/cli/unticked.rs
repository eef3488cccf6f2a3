//! Work that landed while its boxes stayed open.

use serde_json::json;

use crate::fixtures::{LIST, based};
use crate::harness::Project;

const PLAN: [&str; 2] = ["- [ ] 1. Create src/tide.py", "- [ ] 2. Create src/moon.py"];
const FOUND: &[&str] = &["unticked-work 1"];

#[test]
fn it_is_said_at_the_change_that_brings_the_file_and_on_a_first_run() {
    let project = based(&PLAN);
    project
        .files(&["src/tide.py"])
        .finds("--since HEAD", FOUND)
        .git("add -A")
        .finds("--staged", FOUND);
    project
        .commit()
        .finds("", FOUND)
        .finds("--rev HEAD", FOUND)
        .finds("--since HEAD^ --new-only", FOUND);
    project
        .run("check")
        .says(project.try_git("rev-parse --short=7 HEAD").stdout.trim());
    project
        .files(&["src/other.py"])
        .git("add -A")
        .finds("--staged --all", &[]);

    let standing = project.standing();
    assert_eq!(standing["likely_done"], json!(["1"]));
    assert!(standing["last_changed"].is_string());
    project
        .run("status")
        .says("look done  1: `src/tide.py` was added in");
    assert!(
        project
            .run("claim a")
            .exits(0)
            .stdout
            .starts_with("1 may be done already")
    );
    project.finds("", &[]);
}

#[test]
fn what_counts_as_evidence_from_files() {
    let models = [
        "- [ ] 1. Model in src/a.py",
        "- [ ] 2. Model in src/b.py",
        "- [ ] 3. Model in src/c.py",
    ];
    for (lines, files, wanted) in [
        (
            &["- [ ] 1. [P] Create the model in `src/a.py`"][..],
            &["src/a.py"][..],
            FOUND,
        ),
        (
            &["- [ ] 1. Model tides", "  - File: src/a.py (new)"],
            &["src/a.py"],
            FOUND,
        ),
        (
            &["- [ ] 1. Model tides", "  - Create src/a.py"],
            &["src/a.py"],
            FOUND,
        ),
        (&["- [ ] 1. src/a.py を作成する"], &["src/a.py"], FOUND),
        (&["- [ ] 1. Criar src/a.py"], &["src/a.py"], FOUND),
        (&models, &["src/a.py", "src/b.py", "src/c.py"], FOUND),
        (
            &["- [ ] 1. Create a cache in src/main.py"],
            &["src/main.py"],
            &[],
        ),
        (
            &[
                "- [x] 1. Create src/a.py",
                "- [ ] 2. Create a fallback in src/a.py",
            ],
            &["src/a.py"],
            &[],
        ),
        (
            &["- [ ] 1. Create specs/a/research.md"],
            &["specs/a/research.md"],
            &[],
        ),
        (&["- [-] 1. Create src/a.py"], &["src/a.py"], &[]),
        (&["- [ ]* 1. Create src/a.py"], &["src/a.py"], &[]),
        (
            &["- [ ] 1. Create src/a.py <!-- taskdrift: ignore[unticked-work] -->"],
            &["src/a.py"],
            &[],
        ),
    ] {
        let project = based(lines);
        project.files(files).commit().finds("", wanted);
        assert_eq!(
            project.standing()["likely_done"] == json!([]),
            wanted.is_empty(),
            "{lines:?}"
        );
    }
}

#[test]
fn a_file_is_no_evidence_if_it_is_empty_moved_or_older_than_its_task() {
    based(&PLAN)
        .write("src/tide.py", "")
        .commit()
        .finds("", &[]);
    based(&PLAN)
        .files(&["src/old.py"])
        .commit()
        .git("mv src/old.py src/tide.py")
        .commit()
        .finds("", &[]);
    based(&["- [x] 9. Start"])
        .files(&["src/tide.py"])
        .commit()
        .list(&PLAN)
        .commit()
        .finds("", &[]);
    let project = based(&PLAN);
    project.files(&["src/tide.py"]).commit();
    project
        .replace(LIST, "tide.py", "tide.py (only a stub so far)")
        .finds("", &[]);
}

#[test]
fn a_commit_may_be_named_for_the_spec() {
    for (subject, file, count) in [
        ("feat: draw the tide charts (#12)", "src/draw.py", 1),
        ("feat: add a chart legend", "src/draw.py", 0),
        ("Revert the tide chart", "src/draw.py", 0),
        (
            "docs: propose the tide chart",
            "openspec/changes/add-tide-chart/.openspec.yaml",
            0,
        ),
        ("tide chart \u{1b}[2J\u{7}\r::error::x", "src/draw.py", 1),
    ] {
        let project = Project::with_git();
        project
            .list_at(
                "openspec/changes/add-tide-chart",
                &["- [ ] 1.1 Draw the axes"],
            )
            .commit();
        assert_eq!(
            project.files(&[file]).commit_as(subject).findings("").len(),
            count,
            "{subject}"
        );
        for command in [
            "check",
            "check --format short",
            "check --format junit",
            "status",
            "claim add-tide-chart",
        ] {
            assert!(
                !project
                    .run(command)
                    .exits(0)
                    .stdout
                    .contains(['\u{1b}', '\u{7}', '\r']),
                "{command}"
            );
        }
    }
}

#[test]
fn an_archived_copy_is_evidence_with_no_git() {
    Project::new()
        .list(&PLAN)
        .list_at(
            "specs/archive/2026-01-05-a",
            &["- [x] 1. Create src/tide.py", PLAN[1]],
        )
        .finds("", FOUND);
}

#[test]
fn too_little_history_proves_nothing_and_a_partial_clone_fetches_none() {
    let unborn = Project::with_git();
    unborn
        .list(&PLAN)
        .files(&["src/tide.py"])
        .finds("", &[])
        .run("check -v")
        .says("no commit yet");
    unborn.commit().finds("", &[]);

    let project = based(&PLAN);
    project
        .files(&["src/tide.py"])
        .commit()
        .replace(LIST, "moon", "sun")
        .commit()
        .finds("", FOUND);
    project.git("config uploadpack.allowFilter true");
    for (name, option) in [
        ("shallow", "--depth=1"),
        ("blobless", "--filter=blob:none"),
        ("treeless", "--filter=tree:0"),
    ] {
        project.git(&format!(
            "clone -q {option} file://{} ../{name}",
            project.path("").display()
        ));
        let objects = || {
            project
                .try_git(&format!("-C ../{name} count-objects -v"))
                .stdout
        };
        let before = objects();
        project
            .run_in(&format!("../{name}"), "check --strict")
            .exits(0);
        assert_eq!(objects(), before, "{name}");
    }
    project.run_in("../shallow", "check -v").says("shallow");
}

#[test]
fn a_commit_of_code_is_not_refused_for_a_lists_old_error() {
    based(&[
        PLAN[0],
        "- [ ] 2. Ship (depends on 3)",
        "- [ ] 3. Test (depends on 2)",
    ])
    .files(&["src/tide.py"])
    .git("add -A")
    .finds("--staged", FOUND);
}

#[test]
fn a_file_in_a_prompt_is_no_evidence() {
    let project = based(&[
        "- [ ] 1. Channels",
        "  - _Prompt: Create two services, and create them in plans/chat.txt_",
    ]);
    project.files(&["plans/chat.txt"]).commit().finds("", &[]);
}

#[test]
fn a_commit_counts_for_the_spec_that_it_fits_best() {
    let project = based(&["- [x] 1. Start"]);
    for name in ["tide-alert-mail", "tide-alert-sounds"] {
        project.list_at(&format!("specs/{name}"), &["- [ ] 1. Build it"]);
    }
    project
        .commit()
        .files(&["src/mail.py"])
        .commit_as("Send the tide alert mail");
    project
        .run("check")
        .says("tide-alert-mail")
        .says("1 warning");
}

#[test]
fn code_is_told_from_planning_files_and_placeholders() {
    for (path, is_code) in [
        ("src/routes/tables.$no.tsx", true),
        ("app/routes/($lang).users.$id/route.tsx", true),
        ("src/pages/[...slug].vue", true),
        ("e2e/specs/auth/login.spec.ts", true),
        ("docs/stories/Button.stories.tsx", true),
        (".storybook/main.ts", true),
        (".circleci/config.yml", true),
        ("src/routes/$NAME.tsx", false),
        ("out/$name.json", false),
        ("specs/a/contracts/api.ts", false),
        (".specify/scripts/plan.sh", false),
        (".notes/plan.md", false),
    ] {
        let project = Project::with_git();
        project
            .list(&[&format!("- [ ] T001 Create `{path}`")])
            .commit()
            .files(&[path])
            .commit();
        assert_eq!(
            project.findings(""),
            ["unticked-work T001"][..usize::from(is_code)],
            "{path}"
        );
    }
}
