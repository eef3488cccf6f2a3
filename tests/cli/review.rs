//! The rules that hold a list against its base and its repository.

use serde_json::json;

use crate::fixtures::{LIST, MD, committed};
use crate::harness::Project;

const BEFORE: [&str; 3] = [
    "- [x] 1. Read the table",
    "- [ ] 2. Draw the chart",
    "- [ ] 3. Send the mail",
];

fn based(lines: &[&str]) -> Project {
    let project = Project::with_git();
    project
        .write("src/main.py", "")
        .write(".gitignore", "*.local\n");
    project.list(lines).commit();
    project
}

fn newly_ticked(words: &str) -> Project {
    let project = based(&[&format!("- [ ] 1. {words}")]);
    project.replace(LIST, "[ ]", "[x]");
    project
}

#[track_caller]
fn finds_in_each_snapshot(project: &Project, wanted: &[&str]) {
    project.finds("--since HEAD", wanted);
    project.git("add -A").finds("--staged", wanted);
    project.commit().finds("--since HEAD^ --rev HEAD", wanted);
}

#[test]
fn a_tick_is_unbacked_when_none_of_its_files_is_there() {
    for words in [
        "Create `src/tide.py`",
        "Refund cancelled orders in src/tide.py",
        "Create src/domain/account.py and src/deferred.py",
        "Create src/tide.py and src/moon.py",
        "建立模型於 src/models/Tide.cs（含測試）",
        "Add the model\n  - File: src/tide.py",
        "Add the model\n  - **Files:**\n    - `src/tide.py`",
        "Add a delete button to src/tide.tsx",
    ] {
        let project = newly_ticked(words);
        finds_in_each_snapshot(&project, &["unbacked-tick 1"]);
        project.finds("", &[]);
    }
}

#[test]
fn any_excuse_silences_it() {
    for (words, file) in [
        ("Create src/tide.py", "src/tide.py"),
        ("Create src/tide_table.py", "lib/TideTable.ts"),
        ("Create src/tide.py and src/moon.py", "src/moon.py"),
        ("Create src/keys.local", "a"),
        ("Create src/test_tide.py", "src/test_tide_table.py"),
        ("Implement `src/store.Open`", "a"),
        ("Fill src/settings.local.json", "a"),
        ("Test it in src/tide.py (covered by the main tests)", "a"),
        ("Show a toast\n  - Files: src/toast.py (if missing)", "a"),
        ("Read vendor/thing/tide.py", "a"),
        ("Delete src/tide.py", "a"),
        ("Tidy up, and remove the old src/tide.py", "a"),
        ("Create src/tide.py (skipped)", "a"),
        ("~~Create src/tide.py~~ **DELETED**", "a"),
        ("Create src/tide.py, deferred to v2", "a"),
        ("Follow https://example.com/src/tide.py", "a"),
        ("Lint src/**/*.tsx, src/{name}.tsx and src/<name>.tsx", "a"),
        ("Edit /src/tide.py, ~/src/tide.py and ../src/tide.py", "a"),
        ("Add the model\n  - See src/tide.py", "a"),
    ] {
        finds_in_each_snapshot(newly_ticked(words).write(file, ""), &[]);
    }
}

#[test]
fn a_file_that_the_base_had_backs_a_tick() {
    finds_in_each_snapshot(
        newly_ticked("Fold src/main.py away").git("rm -q src/main.py"),
        &[],
    );
}

#[test]
fn a_file_that_was_not_added_takes_no_excuse() {
    let project = newly_ticked("Create app/main.py");
    project.git("add -A").write("app/main.py", "");
    project
        .run("check --staged")
        .exits(0)
        .says("git add app/main.py");
}

#[cfg(unix)]
#[test]
fn a_named_path_is_not_followed_out_of_the_repository() {
    let project = newly_ticked("Create src/out/tide.py");
    project.write("../elsewhere/tide.py", "");
    std::os::unix::fs::symlink("../../elsewhere", project.path("src/out")).unwrap();
    finds_in_each_snapshot(&project, &[]);
}

#[test]
fn a_newly_completed_assignment_needs_its_output() {
    let project = based(&BEFORE);
    let context = json!({"targetFiles": [], "outputFiles": ["src/tide.py"], "requirements": []});
    project.assignment(
        "coordination/tasks/completed/task-001.json",
        1,
        json!({"context": context}),
    );
    finds_in_each_snapshot(&project, &["unbacked-tick task-001"]);
    project.assignment("coordination/tasks/pending/task-002.json", 2, json!({}));
    finds_in_each_snapshot(&project, &[]);
}

#[test]
fn open_work_may_not_vanish_and_ticks_may_not_be_lost() {
    for (lines, wanted) in [
        (&BEFORE[..1], &["task-dropped"][..]),
        (&BEFORE[1..], &[]),
        (&[BEFORE[0], BEFORE[1], "- [ ] ~~3. Send the mail~~"], &[]),
        (&["- [ ] 9. Send the mail now", BEFORE[0], BEFORE[1]], &[]),
        (
            &[
                "- [ ] 1. Pick a font",
                "- [ ] 2. Read the table",
                "- [ ] 3. Draw the chart",
                "- [ ] 4. Send the mail",
            ],
            &["tick-lost"],
        ),
        (
            &["- [ ] 1. Something else entirely", BEFORE[1], BEFORE[2]],
            &[],
        ),
    ] {
        finds_in_each_snapshot(based(&BEFORE).list(lines), wanted);
    }
    finds_in_each_snapshot(
        based(&[BEFORE[0], "- [ ]* 2. Fuzz"]).list(&BEFORE[..1]),
        &[],
    );
}

#[test]
fn what_drift_reports_is_not_said_twice() {
    let project = committed();
    project.replace(MD, "[x] 1.1", "[ ] 1.1");
    project.finds("--since HEAD", &["drift-status 1.1"]);
}

#[test]
fn archiving_warns_once_of_open_work() {
    let archive = |lines: &[&str]| {
        let project = based(lines);
        std::fs::create_dir(project.path("specs/archive")).unwrap();
        project.git("mv specs/a specs/archive/2026-01-05-a");
        project
    };
    let project = archive(&BEFORE);
    finds_in_each_snapshot(&project, &["archived-unfinished"]);
    finds_in_each_snapshot(
        project.replace("specs/archive/2026-01-05-a/tasks.md", "[ ] 2", "[x] 2"),
        &[],
    );
    finds_in_each_snapshot(&archive(&["- [x] 1. Create src/gone.py"]), &[]);
}

#[test]
fn a_move_makes_no_old_finding_new() {
    let project = based(&["- [ ] 1. Read", "- [ ] 2. Draw", "- [ ] 2. Again"]);
    project
        .git("mv specs/a specs/b")
        .finds("--staged --new-only", &[]);
}

#[test]
fn a_new_spec_may_not_take_a_number() {
    let project = based(&BEFORE);
    project
        .list_at("specs/001-tides", &["- [ ] 1. Tides"])
        .commit();
    for name in ["001-moons", "2026-01-05-suns", "2026-01-05-stars"] {
        project.list_at(
            &format!("specs/{name}"),
            &[&format!("- [ ] 1. Chart {name}")],
        );
    }
    project
        .run("check --since HEAD")
        .says("git mv specs/001-moons specs/002-moons");
    finds_in_each_snapshot(&project, &["duplicate-spec-number"]);
}

#[test]
fn a_json_that_is_written_anew_loses_its_plan() {
    let project = Project::with_git();
    project.pair(&BEFORE).run("plan specs/a --write").exits(0);
    project.commit().git("rm -q specs/a/tasks.json");
    project.run("sync specs/a --force").exits(0);
    finds_in_each_snapshot(&project, &["plan-lost"]);
}

#[test]
fn a_base_that_cannot_be_read_turns_off_only_its_rules() {
    let project = Project::with_git();
    project.write(LIST, b"- [x] 1. Caf\xe9\n").commit();
    project.list(&["- [ ] 1. Caf", "", "Total Tasks: 4"]);
    project.finds("--since HEAD", &["stale-count"]);
    project
        .run("check --since HEAD --verbose")
        .says("in the base cannot be read");
}

#[test]
fn a_list_that_arrives_late_may_name_files_that_have_gone() {
    let project = based(&BEFORE);
    project
        .write("src/tide.py", "")
        .commit()
        .git("rm -q src/tide.py")
        .commit();
    project.list_at(
        "specs/b",
        &["- [x] 1. Create src/tide.py", "- [x] 2. Create src/moon.py"],
    );
    project.list_at(
        "specs/archive/c",
        &["- [x] 3. Create src/sun.py", "- [x] 4. Create src/tide.py"],
    );
    finds_in_each_snapshot(&project, &["unbacked-tick 2", "unbacked-tick 3"]);
}

#[test]
fn what_was_no_commitment_or_is_retold_was_not_dropped() {
    let kept = "## Read\n- [x] 1. Read the table\n";
    for (old, new, wanted) in [
        ("## Mail\n- [ ] 2. Send the mail", "", &["task-dropped"][..]),
        ("## Mail (optional)\n- [ ] 2. Send the mail", "", &[]),
        ("- [ ] 2. (To be filled in)", "", &[]),
        (
            "## Make mail optional\n- [ ] 2. Send the mail",
            "",
            &["task-dropped"],
        ),
        (
            "## Mail\n- [ ] 2. Send the mail",
            "- [x] 7. Font picked",
            &["task-dropped"],
        ),
        (
            "## Mail\n- [ ] 2. Send the mail",
            "## Mail\n- [x] 7. Outbox wired up",
            &["task-dropped"],
        ),
        (
            "## Mail\n- [ ] 2. Send the mail",
            "## Mail\n- [x] 7. The mail goes out through the outbox",
            &[],
        ),
        (
            "## Mail\n- [ ] 2. Send the mail\n- [ ] 3. Retry",
            "- [x] 7. Font picked\n## Mail\n- [ ] 3. Retry",
            &["task-dropped"],
        ),
        (
            "- [x] 2. Send the morning mail",
            "- [ ] 2. Send the morning mail (deferred)",
            &[],
        ),
    ] {
        finds_in_each_snapshot(based(&[kept, old]).list(&[kept, new]), wanted);
    }
}

#[test]
fn a_task_that_moved_to_another_list_was_not_dropped() {
    let project = based(&BEFORE);
    project
        .list(&BEFORE[..2])
        .list_at("specs/b", &["- [ ] 1. Send the mail"]);
    finds_in_each_snapshot(&project, &[]);

    let project = based(&[
        "- [ ] 1. Read",
        "- [?] 2. Draw",
        "- [ ] 3. Send",
        "- [?] 4. Ship",
    ]);
    project.git("rm -q specs/a/tasks.md");
    project
        .list_at("specs/b", &["- [ ] 1. Read", "- [?] 2. Draw"])
        .list_at("specs/c", &["- [ ] 3. Send", "- [?] 4. Ship"]);
    project.finds("--since HEAD --new-only", &[]);
}

#[test]
fn a_file_is_found_among_very_many_folders() {
    let project = based(&BEFORE);
    for number in 0..150 {
        project.write(&format!("lib/{number}/part{number}.py"), "");
    }
    let ticks: Vec<String> = (0..=150)
        .map(|n| format!("- [x] T{n} Create src/part{n}.py"))
        .collect();
    project.commit().list_at("specs/b", &[&ticks.join("\n")]);
    finds_in_each_snapshot(&project, &["unbacked-tick T150"]);
}

#[test]
fn only_a_name_that_ends_by_giving_up_excuses_an_archived_spec() {
    for (name, wanted) in [
        ("fix-merged-cells", &["archived-unfinished"][..]),
        ("cells.merged_20260105", &[]),
    ] {
        let project = based(&BEFORE);
        std::fs::create_dir(project.path("specs/archive")).unwrap();
        finds_in_each_snapshot(
            project.git(&format!("mv specs/a specs/archive/{name}")),
            wanted,
        );
    }
}
