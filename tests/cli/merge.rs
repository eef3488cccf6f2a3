//! The merge driver, through real merges.

use crate::fixtures::{JSON, LIST, MD, committed};
use crate::harness::{Project, Ran};

/// On `main`, with a branch `side`; each has one change.
fn diverged(ours: impl Fn(&Project), theirs: impl Fn(&Project)) -> Project {
    let project = committed();
    project.run("install --merge-driver").exits(0);
    theirs(project.commit().git("switch -qc side"));
    ours(project.commit().git("switch -q main"));
    project.commit();
    project
}

fn updating(words: &'static str) -> impl Fn(&Project) {
    move |project| {
        drop(
            project
                .run(&format!("update recipe-import {words}"))
                .exits(0),
        )
    }
}

fn editing(old: &'static str, new: &'static str) -> impl Fn(&Project) {
    move |project| drop(project.replace(MD, old, new).run("sync").exits(0))
}

#[test]
fn neighbouring_ticks_merge_and_finish_their_parent() {
    let project = diverged(updating("2.1 --status pass"), updating("2.2 --status pass"));
    assert_eq!(
        project.git("merge side").finds("", &[]).task("2")["status"],
        "pass"
    );
}

#[test]
fn a_tick_conflicts_with_any_new_words_in_both_files() {
    let project = diverged(
        updating("1.2 --status pass"),
        editing("ingredient list\n", "ingredient list twice\n"),
    );
    project.try_git("merge side").exits(1);
    assert!(
        [MD, JSON]
            .iter()
            .all(|file| project.read(file).contains("<<<<<<<"))
    );
}

#[test]
fn a_tick_conflicts_with_a_new_bullet_of_work_but_not_with_an_annotation() {
    for (bullet, exit) in [
        ("  - and password reset", 1),
        ("  - _Requirements: 1.2_", 0),
        ("  - **Estimate:** 2h", 0),
        ("  - _需求：1.2_", 0),
        ("  - TODO: reset passwords", 1),
        ("  - __Also reset passwords__", 1),
    ] {
        Project::with_git()
            .list(&["- [ ] 1. Add login", "- [ ] 2. Add mail"])
            .merge(
                |ours| _ = ours.replace(LIST, "[ ] 1.", "[x] 1."),
                |theirs| _ = theirs.replace(LIST, "login\n", &format!("login\n{bullet}\n")),
            )
            .exits(exit);
    }
}

#[test]
fn a_tick_merges_with_new_formatting_and_with_a_new_task() {
    let project = diverged(
        updating("1.2 --status pass"),
        editing(
            "ingredient list\n",
            "*ingredient* list\n- [ ] 1.3 Keep the photo\n",
        ),
    );
    assert!(
        project
            .git("merge side")
            .finds("", &[])
            .read(MD)
            .contains("[x] 1.2 Extract the *ingredient* list\n")
    );
    assert_eq!(project.task("1")["status"], "in_progress");
}

#[test]
fn a_true_conflict_marks_only_itself() {
    let project = diverged(
        updating("2.1 --notes mine --status pass"),
        updating("2.1 --notes yours"),
    );
    project.try_git("merge side").exits(1);
    let merged = project.read(JSON);
    assert!(
        merged.contains(
            "<<<<<<< ours\n      \"notes\": \"mine\"\n=======\n      \"notes\": \"yours\"\n>>>>>>> theirs\n"
        ),
        "{merged}"
    );
    assert_eq!(merged.matches("<<<<<<<").count(), 1);
}

#[test]
fn a_renumbered_side_is_merged_as_text() {
    let project = diverged(
        updating("3.1 --notes mine"),
        editing("- [ ] 3.1 Skip", "- [ ] 3.1 Open it\n- [ ] 3.2 Skip"),
    );
    project.git("merge side").finds("", &[]);
    // A merge by id would leave the note on 3.1, which is now another task.
    assert_eq!(project.task("3.2")["notes"], "mine");
    assert_eq!(project.task("3.1").get("notes"), None);
}

#[test]
fn without_the_binary_the_other_branch_is_not_lost() {
    let project = diverged(updating("2.1 --notes mine"), updating("2.1 --notes yours"));
    project.git("config taskdrift.binary gone");
    Ran::of(
        project
            .command_without_taskdrift("git")
            .args(["merge", "side"]),
    )
    .exits(1)
    .says("plain text");
    assert!(
        ["<<<<<<<", "mine", "yours"]
            .iter()
            .all(|words| project.read(JSON).contains(words))
    );
}

#[test]
fn prose_merges_as_text_and_a_conflict_in_it_keeps_both_sides() {
    let project = diverged(
        editing("# Tasks", "# Plan"),
        editing("already saved\n", "already saved\n\nThe end.\n"),
    );
    assert!(
        ["# Plan", "The end."]
            .iter()
            .all(|words| project.git("merge side").read(MD).contains(words))
    );
    let project = diverged(editing("# Tasks", "# Mine"), editing("# Tasks", "# Yours"));
    project.try_git("merge side").exits(1);
    assert!(
        project
            .read(MD)
            .starts_with("<<<<<<< ours\n# Mine: recipe import\n=======\n# Yours")
    );
}

#[test]
fn a_task_added_beside_a_new_plan_gets_a_wave() {
    let project = Project::with_git();
    project.pair(&["- [ ] 1. Read", "- [ ] 2. Draw"]);
    project
        .merge(
            |ours| drop(ours.run("plan specs/a --write").exits(0)),
            |theirs| {
                theirs.pair(&["- [ ] 1. Read", "- [ ] 2. Draw", "- [ ] 3. Ship"]);
            },
        )
        .exits(0);
    project.finds("", &[]);
}

#[test]
fn conflict_markers_have_the_size_that_git_asks_for() {
    let project = Project::with_git();
    project.write(".git/info/attributes", "tasks.* conflict-marker-size=12\n");
    let reword = |words: &'static str| {
        move |side: &Project| {
            side.pair(&[words]);
        }
    };
    project
        .pair(&["- [ ] 1. Read the table"])
        .merge(
            reword("- [ ] 1. Read the old table"),
            reword("- [ ] 1. Read the new table"),
        )
        .exits(1);
    for file in ["specs/a/tasks.md", "specs/a/tasks.json"] {
        let marked = project.read(file);
        assert!(
            marked.contains("<<<<<<<<<<<< ours\n") && marked.contains("\n============\n"),
            "{marked}"
        );
    }
    project.finds("", &["conflict-marker", "conflict-marker"]);
}

/// Each task is `template` with its number and title. A title that ends in `!` is finished.
fn written(template: &str, titles: &[&str]) -> String {
    let mut text = String::new();
    for (index, title) in titles.iter().enumerate() {
        let (mark, status) = if title.ends_with('!') {
            ("[x]", "Complete")
        } else {
            ("[ ]", "Pending")
        };
        text += &template
            .replace("NUMBER", &(index + 1).to_string())
            .replace("TITLE", title.trim_end_matches('!'))
            .replace("BOX", mark)
            .replace("STATUS", status);
    }
    text
}

const TEMPLATES: [&str; 6] = [
    "### Task NUMBER: TITLE\n\n- BOX Code is written\n- BOX Tests pass\n\n",
    "### Task NUMBER: TITLE\n\nSee the spec.\n\n**Status**: STATUS\n\n",
    "- [ ] NUMBER. TITLE\n  - Files: none\n  - BOX Code is written\n  - BOX Tests pass\n",
    "- BOX NUMBER. TITLE\n  - BOX NUMBER.1 Tests pass\n",
    "- BOX TITLE\n  - BOX Code is written\n  - BOX Tests pass\n",
    "## TITLE\n\n- BOX Code is written\n- BOX Tests pass\n\n",
];

/// The merged list, or nothing if it has a marked conflict.
fn merged([base, ours, theirs]: [String; 3]) -> Option<String> {
    let project = Project::with_git();
    let merge = project.write(LIST, base).merge(
        |project| {
            project.write(LIST, &ours);
        },
        |project| {
            project.write(LIST, &theirs);
        },
    );
    let text = project.read(LIST);
    assert_eq!(merge.code != 0, text.contains("<<<<<<<"), "{text}");
    (merge.code == 0).then_some(text)
}

#[test]
fn a_tick_follows_its_heading() {
    let cases: [[&[&str]; 4]; 2] = [
        [
            &["Login", "Billing"],
            &["Login!", "Billing"],
            &["Billing", "Login"],
            &["Billing", "Login!"],
        ],
        [
            &["Login", "Billing", "Export"],
            &["Login", "Billing", "Export!"],
            &["Login", "Export", "Audit"],
            &["Login", "Export!", "Audit"],
        ],
    ];
    for template in TEMPLATES {
        for case in cases {
            let [base, ours, theirs, wanted] = case.map(|titles| written(template, titles));
            assert_eq!(merged([base, ours, theirs]), Some(wanted));
        }
    }
}

#[test]
fn a_tick_conflicts_with_a_heading_that_was_replaced() {
    let case = [
        ["Login", "Billing"],
        ["Login", "Billing!"],
        ["Login", "Audit"],
    ];
    for template in TEMPLATES {
        assert_eq!(merged(case.map(|titles| written(template, &titles))), None);
    }
}

#[test]
fn neighbouring_ticks_merge_in_every_style() {
    for template in TEMPLATES.into_iter().chain(["- BOX TITLE\n"]) {
        let case = [["A", "B"], ["A!", "B"], ["A", "B!"]];
        assert_eq!(
            merged(case.map(|titles| written(template, &titles))),
            Some(written(template, &["A!", "B!"]))
        );
    }
    let base = written(TEMPLATES[0], &["Login", "Billing"]);
    let tick = |text: &str, item| text.replacen(&format!("[ ] {item}"), &format!("[x] {item}"), 1);
    assert_eq!(
        merged([base.clone(), tick(&base, "Code"), tick(&base, "Tests")]),
        Some(written(TEMPLATES[0], &["Login!", "Billing"]))
    );
}

#[test]
fn a_new_line_stays_with_its_heading_or_conflicts() {
    let add = |text: String| text.replacen("Tests pass\n", "Tests pass\n- Ask Ana\n", 1);
    let list = |titles: &[&str]| written(TEMPLATES[0], titles);
    let base = || list(&["Login", "Billing"]);
    assert_eq!(
        merged([base(), add(base()), list(&["Billing", "Login"])]),
        None
    );
    let longer = || list(&["Login", "Billing", "Audit"]);
    assert_eq!(merged([base(), add(base()), longer()]), Some(add(longer())));
}

#[test]
fn a_repeated_id_does_not_let_a_tick_change_headings() {
    let repeated = "- [ ] 9. Draw\n- [ ] 9. Ship\n\n";
    let case = [
        ["Login", "Billing"],
        ["Login!", "Billing"],
        ["Billing", "Login"],
    ];
    assert_eq!(
        merged(case.map(|titles| repeated.to_owned() + &written(TEMPLATES[0], &titles))),
        None
    );
}
