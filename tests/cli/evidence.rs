//! The evidence for each task, and the dates that it goes by.

use serde_json::{Value, json};

use crate::fixtures::LIST;
use crate::harness::{Project, Ran};

pub const NAMED: [&str; 4] = [
    "- [ ] 1. Model it as KilnLog",
    "- [ ] 2. Plot it with `HeatCurve`",
    "- [ ] 3. Add read_probe",
    "- [ ] 4. Tell the studio",
];
pub const CODE: &str = "class KilnLog: ...\nclass HeatCurve: ...\ndef read_probe(): ...\n";

/// A list that is committed after the project's start, so that the history can date it.
pub fn planned(lines: &[&str]) -> Project {
    let project = Project::with_git();
    project
        .files(&["src/main.py"])
        .commit()
        .list(lines)
        .commit_as("Plan");
    project
}

impl Project {
    pub fn likely_done(&self) -> Value {
        self.standing()["likely_done"].take()
    }

    pub fn head(&self) -> String {
        self.try_git("rev-parse HEAD").stdout.trim().to_owned()
    }

    pub fn blame(&self, id: &str) -> Value {
        self.run(&format!("blame a {id} --format json"))
            .exits(0)
            .json()["tasks"][0]
            .take()
    }

    pub fn commit_at(&self, date: &str) -> &Self {
        self.git("add -A");
        let mut git = self.command("git");
        Ran::of(
            git.args(["commit", "-qm", "change"])
                .env("GIT_COMMITTER_DATE", date),
        )
        .exits(0);
        self
    }
}

#[test]
fn a_report_a_backup_or_a_block_comment_is_no_code() {
    for (path, text, found) in [
        ("status.json", CODE.to_owned(), 0),
        ("blame.log", CODE.to_owned(), 0),
        ("plan.orig", CODE.to_owned(), 0),
        ("vendor/kiln.py", CODE.to_owned(), 0),
        ("src/a.tsx", format!("<p>{{/* {CODE} */}}</p>"), 0),
        ("src/a.sh", format!("rm -rf dist/*\n{CODE}"), 3),
        (
            "src/a.ts",
            format!("/**\n{}{CODE}*/", "To do\n".repeat(99)),
            0,
        ),
        ("index.html", format!("<!--\n{CODE}-->"), 0),
        ("src/a.ts", format!("/*\n To do:\n{CODE}*/"), 0),
        (
            "src/a.ts",
            format!("/* Kilns */\nread('logs/*')\n{CODE}"),
            3,
        ),
    ] {
        let likely = planned(&NAMED).write(path, text).likely_done();
        assert_eq!(likely.as_array().unwrap().len(), found, "{path}");
    }
}

#[test]
fn a_tick_that_was_taken_back_rejects_the_work_so_far() {
    let open = ["- [ ] 1. Create src/a.py", "- [ ] 2. Create src/b.py"];
    let ticked = open.map(|line| line.replace("[ ]", "[x]"));
    let project = planned(&open);
    project.files(&["src/a.py", "src/b.py"]).commit();
    project.list(&[&ticked[0], &ticked[1]]).commit();
    assert_eq!(project.list(&open).likely_done(), json!(["1", "2"]));

    project.list(&[open[0], &ticked[1]]).commit();
    assert_eq!(project.finds("", &[]).likely_done(), json!([]));
    project.write("src/a.py", "mended").commit_as("Mend task 1");
    assert_eq!(project.likely_done(), json!(["1"]));
}

#[test]
fn work_that_came_between_a_tick_and_its_taking_back_is_rejected_too() {
    let project = planned(&["- [ ] 1. Create src/a.py"]);
    project
        .replace(LIST, "[ ]", "[x]")
        .commit()
        .files(&["src/a.py"])
        .commit();
    assert_eq!(
        project.replace(LIST, "[x]", "[ ]").commit().likely_done(),
        json!([])
    );
}

#[test]
fn a_message_quotes_only_a_few_tasks_that_have_no_id() {
    let files = ["src/a.py", "src/b.py", "src/c.py", "src/d.py", "src/e.py"];
    let project = planned(&[&files.map(|file| format!("- [ ] Create {file}")).join("\n")]);
    project
        .files(&files)
        .run("check --format short")
        .says("src/c.py\") and 2 more)");
}

#[test]
fn a_stray_opener_of_a_comment_makes_no_old_name_new() {
    let project = Project::with_git();
    project
        .write("src/old.py", format!("starts('<!--')\n{CODE}"))
        .commit();
    project.list(&NAMED).commit().write("src/new.py", CODE);
    assert_eq!(project.likely_done(), json!([]));
}

#[test]
fn a_blocked_section_has_no_work_that_looks_done() {
    for (status, likely) in [("Blocked", json!([])), ("Pending", json!(["T001"]))] {
        let status = format!("**Status**: {status}");
        let project = planned(&["## Phase 2: Tides", &status, "- [ ] T001 Create src/a.py"]);
        assert_eq!(project.files(&["src/a.py"]).commit().likely_done(), likely);
    }
}

#[test]
fn a_subject_that_names_another_spec_cites_nothing_here() {
    for (scope, likely) in [("002-billing", json!([])), ("sign-in", json!(["T001"]))] {
        let project = planned(&["- [ ] T001 Add login to src/main.py"]);
        project
            .list_at("specs/002-billing", &["- [x] T001 Add billing"])
            .commit();
        project
            .write("src/main.py", "new")
            .commit_as(&format!("feat({scope}): T001"));
        assert_eq!(
            project.run("status a --format json").json()["specs"][0]["likely_done"],
            likely
        );
    }
}

#[test]
fn a_move_that_is_not_yet_committed_keeps_the_age() {
    let project = Project::with_git();
    project
        .files(&["src/main.py"])
        .commit()
        .list(&NAMED)
        .commit_at("2025-01-01T00:00:00Z");
    project.git("mv specs/a specs/b");
    assert_eq!(project.standing()["last_changed"], "2025-01-01T00:00:00Z");
}

#[test]
fn new_names_in_the_code_are_evidence_but_are_never_sought_at_a_commit() {
    let project = planned(&NAMED);
    project
        .write("src/main.py", CODE)
        .git("add -A")
        .finds("--staged", &[]);
    for base in ["", "--since HEAD"] {
        let report = project.run(&format!("check --format json {base}")).json();
        assert_eq!(report["findings"][0]["tasks"], json!(["1", "2", "3"]));
    }
    project
        .commit()
        .files(&["src/other.py"])
        .finds("--since HEAD", &[]);
    assert_eq!(project.likely_done(), json!(["1", "2", "3"]));
    project
        .run("check")
        .says("`KilnLog` is now in `src/main.py`")
        .says("taskdrift blame specs/a");
}

#[test]
fn a_few_names_are_evidence_but_no_warning() {
    let project = planned(&NAMED);
    project
        .write(
            "src/main.py",
            "class HeatCurve: ...\nclass KilnLogger: ...\n",
        )
        .finds("", &[]);
    assert_eq!(project.likely_done(), json!(["2"]));
}

#[test]
fn two_files_with_no_verb_are_evidence_and_one_that_a_checklist_creates_is_a_warning() {
    let project = planned(&["- [ ] 1. Model in src/a.py", "- [ ] 2. Model in src/b.py"]);
    project.files(&["src/a.py", "src/b.py"]).finds("", &[]);
    assert_eq!(project.likely_done(), json!(["1", "2"]));
    planned(&["### Task 1: Model", "- [ ] Create `src/a.py`"])
        .files(&["src/a.py"])
        .finds("", &["unticked-work 1"]);
}

#[test]
fn a_name_proves_nothing_in_a_document_or_if_the_code_had_it_first() {
    let project = planned(&NAMED);
    project
        .write("docs/design.md", CODE)
        .write("specs/a/sketch.py", CODE);
    assert_eq!(project.likely_done(), json!([]));

    let project = Project::with_git();
    project
        .write("src/old.py", CODE)
        .commit()
        .list(&NAMED)
        .commit();
    project
        .git("rm -q src/old.py")
        .write("src/new.py", format!("{CODE}# moved\n"));
    assert_eq!(project.likely_done(), json!([]));
    assert_eq!(project.commit().likely_done(), json!([]));
}

#[test]
fn a_later_task_gets_no_credit_for_what_was_built_before_it() {
    let project = planned(&["- [ ] 1. Plot the heat"]);
    project.write("src/main.py", CODE).commit();
    project
        .list(&["- [x] 1. Plot the heat", "- [ ] 2. Speed HeatCurve up"])
        .commit();
    assert_eq!(project.likely_done(), json!([]));
}

#[test]
fn a_file_counts_for_the_first_task_that_names_it_unless_another_of_its_files_is_missing() {
    for (lines, wanted) in [
        (&["- [ ] 1. Implement `Dial.swift`"][..], json!(["1"])),
        (
            &["- [ ] 1. Draw it", "  - Put it in Kiln/Dial.swift"],
            json!(["1"]),
        ),
        (
            &[
                "- [ ] 1. Draw in App/Kiln/Dial.swift",
                "- [ ] 2. Turn App/Kiln/Dial.swift",
            ],
            json!(["1"]),
        ),
        (
            &["- [ ] 1. Write App/Kiln/Dial.swift and App/Kiln/Door.swift"],
            json!([]),
        ),
        (&["- [ ] 1. Review App/Kiln/Dial.swift"], json!([])),
        (&["- [ ] 1. Delete Dial.swift"], json!([])),
    ] {
        let project = planned(lines);
        assert_eq!(
            project
                .files(&["App/Kiln/Dial.swift"])
                .commit()
                .likely_done(),
            wanted,
            "{lines:?}"
        );
    }
}

#[test]
fn a_cited_id_needs_a_file_of_the_task_and_a_reopened_task_has_no_such_evidence() {
    let lines = ["- [ ] T001 Speed up src/main.py", "- [ ] T002 Restyle"];
    let project = planned(&lines);
    project
        .write("src/main.py", "quick")
        .commit_as("Be quick (T001)");
    project
        .files(&["web/other.css"])
        .commit_as("Another spec (T002)");
    project
        .write("web/other.css", "")
        .replace(LIST, "[ ] T002", "[x] T002")
        .commit_as("Do T002");
    assert_eq!(
        project.blame("T002")["evidence"][0]["commit"],
        project.head()
    );
    assert_eq!(project.list(&lines).commit().likely_done(), json!(["T001"]));
}

#[test]
fn a_new_file_is_evidence_for_a_list_that_is_older_than_the_history_that_is_read() {
    let project = planned(&["- [ ] 1. Create src/log.py"]);
    let commit =
        "commit refs/heads/main\ncommitter test <test@example.invalid> 1700000000 +0000\ndata 0\n";
    project.write(
        "../commits",
        format!("{commit}from refs/heads/main^0\n{}", commit.repeat(5000)),
    );
    Ran::of(
        project
            .command("git")
            .args(["fast-import", "--quiet"])
            .stdin(std::fs::File::open(project.path("../commits")).unwrap()),
    )
    .exits(0);
    project
        .files(&["src/log.py"])
        .commit()
        .finds("", &["unticked-work 1"]);
}

#[test]
fn neither_a_comment_nor_work_that_was_reverted_is_evidence() {
    let project = planned(&[
        "- [ ] T001 Speed up src/main.py",
        "- [ ] T002 Add read_probe",
    ]);
    project
        .write("src/main.py", "quick")
        .commit_as("T001 be quick")
        .git("revert --no-edit HEAD");
    project.write("src/probe.py", "# TODO read_probe\npass  # read_probe\n");
    assert_eq!(project.likely_done(), json!([]));
}

#[test]
fn evidence_and_age_follow_a_move() {
    let project = Project::with_git();
    project
        .list(&["- [ ] 1. Create src/log.py"])
        .commit_at("2026-03-02T12:00:00Z");
    project
        .files(&["src/log.py"])
        .commit()
        .git("mv specs/a specs/b");
    assert_eq!(project.likely_done(), json!(["1"]));
    assert_eq!(project.commit().likely_done(), json!(["1"]));
    assert_eq!(project.standing()["last_changed"], "2026-03-02T12:00:00Z");
}

#[test]
fn a_date_is_a_base_and_a_mistyped_revision_is_not() {
    let project = Project::with_git();
    project
        .list(&["- [ ] 1. Read"])
        .commit_at("2026-04-01T12:00:00Z");
    project
        .list(&["- [x] 1. Read"])
        .commit_at("2026-05-01T12:00:00Z");
    let first_kind = |since: &str| {
        let ran = Ran::of(project.taskdrift("diff --format json --since").arg(since));
        ran.exits(0).json()["specs"][0]["changes"][0]["kind"].clone()
    };
    assert_eq!(first_kind("1 week ago"), "ticked");
    assert_eq!(first_kind("2026-05-01T13:00:00Z"), Value::Null);
    assert_eq!(first_kind("2026-01-01"), "added");
    project.git("tag 2026-01-01");
    assert_eq!(first_kind("2026-01-01"), Value::Null);
    project.run("diff --since yesterday").exits(2);
}
