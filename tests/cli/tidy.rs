//! `tidy`, in a terminal and without one.

use serde_json::json;

use crate::fixtures::{LIST, based};
use crate::harness::{Project, Ran};
use crate::terminal::Terminal;

/// 2100-01-01, when every list is idle.
const LATER: &str = "4102444800";

fn stale() -> Project {
    let project = based(&[
        "# Kiln",
        "- [ ] T001 Create src/log.py",
        "- [ ] T002 Tell the studio",
    ]);
    project.files(&["src/log.py"]).commit();
    project
}

fn tidy(project: &Project) -> Terminal {
    let mut command = project.taskdrift("tidy");
    command.env("SOURCE_DATE_EPOCH", LATER);
    Terminal::start(command)
}

fn changed(project: &Project) -> String {
    project.try_git("status --short").stdout
}

#[test]
fn with_no_terminal_it_prints_the_commands_and_writes_nothing() {
    let project = stale();
    project
        .list_at("specs/b", &["- [ ] 1. Think"])
        .list_at("openspec/changes/glaze", &["- [x] 1.1 Dip"])
        .commit();
    let mut later = project.taskdrift("tidy --format json");
    let lists = Ran::of(later.env("SOURCE_DATE_EPOCH", LATER))
        .exits(0)
        .json()["lists"]
        .take();
    let reasons: Vec<_> = lists
        .as_array()
        .unwrap()
        .iter()
        .map(|list| &list["reasons"])
        .collect();
    assert_eq!(
        json!(reasons),
        json!([["looks-done", "idle"], ["idle"], ["unarchived"]])
    );
    assert_eq!(
        [&lists[0]["open"], &lists[0]["likely_done"]],
        [&json!(["T001", "T002"]), &json!(["T001"])]
    );
    project
        .run("tidy")
        .exits(0)
        .says("taskdrift update specs/a --looks-done --status pass")
        .says("openspec archive glaze");
    project.run("check").says("Run `taskdrift tidy`");
    assert_eq!(changed(&project), "");
}

#[test]
fn one_sitting_ticks_and_closes_and_stages_nothing() {
    let project = stale();
    project.list_at("specs/b", &["- [ ] 1. Think"]).commit();
    let mut terminal = tidy(&project);
    terminal
        .shows("src/log.py added in")
        .answers("?")
        .shows("t - tick")
        .answers("t");
    terminal
        .answers("s")
        .shows("Why?")
        .types("\r")
        .answers("a")
        .shows("Why?")
        .types("<!-- taskdrift: ignore-file[no-tasks] -->\r");
    assert!(
        terminal
            .shows("ticked 1 task and closed 2 lists")
            .end()
            .success()
    );
    assert_eq!(
        project.read(LIST),
        "# Kiln\n\n> **Closed: shipped** (2100-01-01). Take no more work from this list.\n\n- [x] T001 Create src/log.py\n- [ ] T002 Tell the studio\n"
    );
    assert!(!project.read("specs/b/tasks.md").contains("<!--"));
    assert_eq!(
        changed(&project),
        " M specs/a/tasks.md\n M specs/b/tasks.md\n"
    );
    project
        .finds("", &[])
        .run("tidy")
        .says("No list needs a decision");
}

#[test]
fn a_screen_shows_what_the_list_says_of_itself_and_its_stray_boxes() {
    let project = based(&[
        "Status: Deferred for now",
        "",
        "- [x] 1. Fire",
        "  - [ ] 1.1 Load",
        "",
        "## Notes",
        "",
        "- [ ] Buy gas",
    ]);
    let ran = Ran::of(project.taskdrift("tidy").env("SOURCE_DATE_EPOCH", LATER));
    ran.says("\"Deferred for now\"")
        .says("with open subtasks: 1")
        .says("- [ ] Buy gas");
}

#[test]
fn a_list_that_cannot_be_read_is_named() {
    let project = based(&["<<<<<<< HEAD", "- [ ] 1. Fire", "=======", ">>>>>>> side"]);
    project.run("tidy").exits(0).says("specs/a cannot be read");
}

#[test]
fn enter_quit_and_the_end_of_input_write_nothing() {
    let project = stale();
    for keys in ["\r", "q\r", "\x04", "s\r\x04"] {
        assert!(
            tidy(&project)
                .shows(",?]")
                .types(keys)
                .shows("Nothing was changed")
                .end()
                .success()
        );
    }
    assert_eq!(changed(&project), "");
}

fn pick_both(terminal: &mut Terminal) {
    terminal
        .answers("p")
        .shows("[ ] T002")
        .presses("j")
        .shows("> [ ] T002")
        .presses(" ")
        .shows("> [x] T002")
        .presses("\r");
}

#[test]
fn picking_starts_from_the_evidence() {
    let project = stale();
    let mut terminal = tidy(&project);
    pick_both(&mut terminal);
    assert!(terminal.shows("ticked 2 tasks").end().success());
    assert_eq!(project.read(LIST).matches("[x]").count(), 2);
}

#[test]
fn a_blocker_that_goes_with_a_tick_is_shown() {
    let project = stale();
    project
        .replace(
            LIST,
            "the studio",
            "the studio ⚠️ Blocking issue: no address",
        )
        .commit();
    let mut terminal = tidy(&project);
    pick_both(&mut terminal);
    assert!(
        terminal
            .shows("T002 was blocked by \"no address\"")
            .end()
            .success()
    );
}

#[test]
fn ctrl_c_while_picking_leaves_the_terminal_and_the_files_whole() {
    let project = stale();
    let mut terminal = tidy(&project);
    terminal.answers("p").shows("[ ] T002").presses("\x03");
    assert!(!terminal.end().success() && terminal.reads_lines());
    let text = terminal.text();
    assert!(
        text.rfind("\x1b[?25h") > text.rfind("\x1b[?25l"),
        "the cursor is hidden"
    );
    assert_eq!(changed(&project), "");
}

#[test]
fn an_answer_is_refused_if_the_file_changed_while_it_was_asked() {
    let project = stale();
    let mut terminal = tidy(&project);
    terminal.shows(",?]");
    project.replace(LIST, "Tell the studio", "Tell the guild");
    terminal
        .types("t\r")
        .shows("it changed while the question was on screen")
        .shows("Tell the guild")
        .answers("q");
    assert!(terminal.end().success() && !project.read(LIST).contains("[x]"));
}

#[test]
fn it_asks_before_it_ticks_a_checklist() {
    let project = based(&[
        "### Task 1: Log",
        "- [ ] Create `src/log.py`",
        "- [ ] Try it",
    ]);
    project.files(&["src/log.py"]).commit();
    let mut terminal = tidy(&project);
    terminal
        .answers("t")
        .shows("2 checklist items")
        .types("\r")
        .shows(",?]");
    assert_eq!(changed(&project), "");
    assert!(
        terminal
            .types("t\r")
            .shows("Go on?")
            .types("y\r")
            .end()
            .success()
    );
    assert_eq!(project.read(LIST).matches("[x]").count(), 2);
}

#[test]
fn stories_with_the_same_disagreement_take_one_answer() {
    let project = Project::with_git();
    let tracker = "docs/sprint-artifacts/sprint-status.yaml";
    project.write(
        tracker,
        "development_status:\n  1-1-log: done # shipped\n  1-2-plot: done\n",
    );
    for story in ["1-1-log", "1-2-plot"] {
        project.write(
            &format!("docs/sprint-artifacts/{story}.md"),
            "Status: Ready for Review\n\n## Tasks / Subtasks\n\n- [x] Task 1: Do it\n",
        );
    }
    project.commit();
    for (answer, file, words) in [
        ("r", "docs/sprint-artifacts/1-2-plot.md", "Status: Done\n"),
        (
            "l",
            tracker,
            "1-1-log: review # shipped\n  1-2-plot: review\n",
        ),
    ] {
        assert!(
            tidy(&project)
                .shows("2 lists with the same disagreement")
                .answers(answer)
                .end()
                .success()
        );
        assert!(project.read(file).contains(words));
        project.finds("", &[]).git("checkout -q .");
    }
}
