//! Which warnings are hints, and where hints appear.

use serde_json::json;

use crate::fixtures::{LIST, based};
use crate::harness::Project;

const PARENT: [&str; 2] = ["- [x] 1. Index", "  - [ ] 1.1 Split the words"];

fn with_a_hint() -> Project {
    let project = Project::with_git();
    project.list(&["- [?] 7. Index the notes"]);
    project
}

/// Each finding as `rule`, or as `rule?` for a hint.
fn marks(project: &Project, arguments: &str) -> Vec<String> {
    let report = project
        .run(&format!("check --format json {arguments}"))
        .json();
    let mark = |finding: &serde_json::Value| {
        let doubt = if finding["hint"] == true { "?" } else { "" };
        format!("{}{doubt}", finding["rule"].as_str().unwrap())
    };
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(mark)
        .collect()
}

#[test]
fn a_plan_with_no_boxes_is_shown_only_to_whoever_is_writing_it() {
    let project = based(&["# Plan", "- Fire the kiln"]);
    assert_eq!(marks(&project, ""), ["no-tasks?"]);
    let table = based(&["| Task | Done |", "|---|---|", "| Fire | [ ] |"]);
    assert_eq!(marks(&table, ""), ["no-tasks"]);
    let beside_json = Project::with_git();
    beside_json
        .pair(&["- [ ] 1. Fire"])
        .list(&["- [~] Fire"])
        .commit();
    assert!(marks(&beside_json, "").contains(&"no-tasks".to_owned()));
    project.replace(LIST, "kiln", "pots");
    assert_eq!(marks(&project, ""), ["no-tasks"]);
    assert_eq!(marks(project.write(LIST, "").commit(), ""), ["no-tasks"]);
}

#[test]
fn a_count_or_mere_names_matter_little_on_a_list_that_is_mostly_done() {
    for (mark, doubt) in [("[ ]", ""), ("[x]", "?")] {
        let others = format!("- {mark} 2. Load\n- {mark} 3. Fire");
        let project = Project::with_git();
        project.files(&["src/main.py"]).commit();
        project
            .list(&[
                "Total Tasks: 9",
                "- [ ] 1. Set KilnLog, HeatCurve and read_probe",
                &others,
            ])
            .commit();
        project.write("src/main.py", "KilnLog(HeatCurve, read_probe)");
        let wanted = ["stale-count", "unticked-work"].map(|rule| format!("{rule}{doubt}"));
        assert_eq!(marks(&project, ""), wanted);
    }
}

#[test]
fn a_hint_is_counted_and_shown_only_on_request() {
    let project = with_a_hint();
    for format in ["human", "short", "github", "sarif", "gitlab", "junit"] {
        let shows = |flag: &str| {
            let ran = project
                .run(&format!("check --format {format} {flag}"))
                .exits(0);
            ran.stdout.contains("task 7 has the unknown mark")
        };
        assert!(!shows("") && shows("--hints"), "{format}");
    }
    project.run("check").says("1 hint").says("--hints");
    project.write("taskdrift.toml", "hints = true");
    project.run("check").says("hint[unknown-mark]");
    assert!(
        !project
            .run("check --no-hints")
            .stdout
            .contains("unknown-mark")
    );
}

#[test]
fn strict_and_json_keep_all_that_they_had() {
    let project = with_a_hint();
    project.run("check --strict").exits(1).says("unknown-mark");
    project.run("check --strict --no-hints").exits(0);
    let report = project.run("check --format json").json();
    assert_eq!(report["findings"][0]["severity"], "warning");
    assert_eq!(
        [&report["summary"]["warnings"], &report["summary"]["hints"]],
        [&json!(1); 2]
    );
    assert!(marks(&project, "--no-hints").is_empty());
}

#[test]
fn a_level_that_a_team_sets_decides() {
    let project = with_a_hint();
    project.write("taskdrift.toml", "[rules]\nunknown-mark = \"warning\"");
    assert_eq!(marks(&project, ""), ["unknown-mark"]);
    project
        .list(&PARENT)
        .write("taskdrift.toml", "[rules]\nparent-ticked-early = \"hint\"");
    assert_eq!(marks(&project, ""), ["parent-ticked-early?"]);
}

#[test]
fn a_commit_with_only_hints_prints_nothing() {
    let project = based(&["- [ ] 1. Index", "  - [ ] 1.1 Split the words"]);
    project.run("install").exits(0);
    project.list(&PARENT).git("add -A");
    assert_eq!(marks(&project, "--since HEAD"), ["parent-ticked-early"]);
    assert_eq!(marks(&project, "--staged"), ["parent-ticked-early?"]);
    let committed = project.try_git("commit -qm tick").exits(0);
    assert_eq!(committed.stdout + &committed.stderr, "");
}

#[test]
fn a_warning_that_the_base_has_too_is_a_hint_but_not_in_the_sarif_file() {
    let project = based(&[PARENT[0], PARENT[1], "- [ ] 2. Rank"]);
    project.replace(LIST, "[ ] 2.", "[x] 2.");
    assert_eq!(
        marks(&project, "--since HEAD --sarif-file all.sarif"),
        ["parent-ticked-early?"]
    );
    assert!(project.read("all.sarif").contains("has 1 open subtask"));
}

#[test]
fn a_file_that_was_not_staged_is_shown_and_a_missing_one_is_a_hint() {
    let project = based(&["- [ ] 1. Index the notes in src/index.py"]);
    project.replace(LIST, "[ ]", "[x]").git("add -A");
    assert_eq!(marks(&project, "--staged"), ["unbacked-tick?"]);
    project.files(&["src/index.py"]);
    assert_eq!(marks(&project, "--staged"), ["unbacked-tick"]);
}

#[test]
fn open_boxes_are_hints_where_a_team_never_ticks() {
    let project = Project::new();
    let add = |number: usize| {
        project.list_at(
            &format!("specs/s{number}"),
            &["Status: Complete", "", "- [ ] 1. Index"],
        );
    };
    (0..4).for_each(add);
    assert_eq!(marks(&project, ""), ["finished-early"; 4]);
    add(4);
    assert_eq!(marks(&project, ""), ["finished-early?"; 5]);
}

#[test]
fn a_wrong_count_is_a_hint_once_the_list_is_finished() {
    for (mark, wanted) in [(" ", "stale-count"), ("x", "stale-count?")] {
        assert_eq!(
            marks(
                Project::new().list(&[&format!("- [{mark}] 1. Fire"), "", "Total Tasks: 2"]),
                ""
            ),
            [wanted]
        );
    }
}

#[test]
fn only_three_findings_of_a_rule_get_an_excerpt() {
    let project = Project::new();
    for number in 0..5 {
        project.list_at(&format!("specs/s{number}"), &PARENT);
    }
    let text = project.run("check").exits(0).stdout;
    assert_eq!(text.matches("[parent-ticked-early]").count(), 5);
    assert_eq!(text.matches("still open").count(), 3);
}
