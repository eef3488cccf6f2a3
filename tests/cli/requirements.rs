//! A list against the requirements that it cites, and against its own total.

use crate::fixtures::LIST;
use crate::harness::Project;

const FILE: &str = "specs/a/requirements.md";
const REQUIREMENTS: &str = "# Requirements

### Requirement 1

#### Acceptance Criteria

1. Shows tides
2. Shows moons

### Requirement 2: Print

1. Prints

### Appendix 3
";

fn citing(citations: &[&str]) -> Project {
    let project = Project::with_git();
    let tasks: Vec<String> = (1..)
        .zip(citations)
        .map(|(id, cited)| format!("- [ ] {id}. Step\n  - _Requirements: {cited}_"))
        .collect();
    project.list(&[&tasks.join("\n")]).write(FILE, REQUIREMENTS);
    project
}

#[test]
fn citations_are_held_against_the_file() {
    for (citations, wanted) in [
        (&["1.1", "1.2, 2.1"][..], &[][..]),
        (&["1.1-1.2", "2 (printing, see 9.9)"], &[]),
        (&["1.1 and 1.2", "Requirement 2; Design 7.4"], &[]),
        (&["1.1,\n    2.1"], &[]),
        (&["All"], &[]),
        (&["1.1, 1.3", "2.1"], &["unknown-requirement 1"]),
        (&["1.1, 2.1", "3"], &["unknown-requirement 2"]),
        (&["1.1", "1.2"], &["uncovered-requirement"]),
        (&["7.1", "8.2"], &[]),
    ] {
        assert_eq!(citing(citations).findings(""), wanted, "{citations:?}");
    }
}

#[test]
fn requirements_are_read_in_any_language_and_as_windows_saves_them() {
    for text in [
        REQUIREMENTS.replace("Requirement ", "要件 "),
        REQUIREMENTS.replace("Requirement ", "Anforderung "),
        format!("\u{feff}{}", REQUIREMENTS.replace('\n', "\r\n")),
    ] {
        citing(&["1.1, 1.3", "2.1"])
            .write(FILE, text)
            .finds("", &["unknown-requirement 1"]);
    }
}

#[test]
fn a_file_that_declares_nothing_or_cannot_be_read_is_left_alone() {
    let project = citing(&["1.1, 1.3"]);
    project.write(FILE, "Some prose.\n").finds("", &[]);
    project
        .write(FILE, b"### Requirement 1\n\n1. Caf\xe9\n")
        .finds("", &[]);
    project
        .run("check --verbose")
        .says("requirements.md")
        .says("cannot be read");
}

#[test]
fn editing_the_requirements_touches_the_spec() {
    let project = citing(&["1.1", "1.2, 2.1"]);
    project
        .commit()
        .replace(FILE, "2. Shows moons\n", "")
        .git("add -A");
    project.finds("--staged --new-only", &["unknown-requirement 2"]);
    project
        .run("check --staged")
        .says("tasks.md:4")
        .says("requirements.md:3");
}

#[test]
fn stories_need_a_task_and_functional_requirements_do_not() {
    let project = Project::new();
    let spec = "### User Story 1 - Tides\n\n### User Story 2 - Moons\n\n- **FR-001**: Shows\n- **FR-002**: Prints\n";
    project.write("specs/a/spec.md", spec);
    project.list(&[
        "- [ ] T001 [US1] Read (FR-001)",
        "- [ ] T002 [US1] Draw (FR-018)",
    ]);
    project.finds("", &["uncovered-requirement", "unknown-requirement T002"]);
    project
        .list(&["- [ ] T001 [US1] Read", "- [ ] T002 [US2] Draw"])
        .finds("", &[]);
}

#[test]
fn a_stated_total_may_count_in_any_of_three_ways() {
    let tree = "- [ ] 1. Read\n  - [ ] 1.1 Fetch\n  - [ ] 1.2 Parse\n- [ ] 2. Draw\n";
    for (line, wanted) in [
        ("**Total Tasks**: 4", &[][..]),
        ("Total Tasks: 2", &[]),
        ("Total Tasks: 3 tasks", &[]),
        ("Total Tasks: 9 (with those of phase two)", &[]),
        ("Total Tasks: 9\n\nTotal Tasks: 8", &[]),
        ("- **Total Tasks:** 9", &["stale-count"]),
    ] {
        let project = Project::new();
        let before = project.list(&[tree, line]).finds("", wanted).read(LIST);
        project.run("check --fix").exits(0);
        assert_eq!(project.read(LIST), before);
    }
    let project = Project::new();
    project
        .list(&["- [ ] 1. Read", "", "**Total Tasks**: 5"])
        .run("check --fix")
        .exits(0);
    assert_eq!(project.read(LIST), "- [ ] 1. Read\n\n**Total Tasks**: 1\n");
}

#[test]
fn other_ways_to_declare_and_to_cover_are_no_findings() {
    let bold = format!("{REQUIREMENTS}\n## Logging\n\n**R11.2**: It logs\n");
    citing(&["1.1, 2.1", "R11.2"])
        .write(FILE, bold)
        .finds("", &[]);
    let met = REQUIREMENTS.replace("Print\n", "Print\n\n**Status:** ✅ Already so\n");
    citing(&["1.1"]).write(FILE, met).finds("", &[]);
    let lettered = REQUIREMENTS.replace("Requirement ", "R");
    citing(&["1.1_ after 2 seconds _"])
        .write(FILE, lettered)
        .finds("", &["uncovered-requirement"]);
    let families = "### Feature 1\n### Feature 2\n### Story 1\n### Story 2\n### Story 3\n";
    citing(&["1", "2"]).write(FILE, families).finds("", &[]);
    let many: String = (1..=8)
        .map(|number| format!("### Requirement {number}\n"))
        .collect();
    citing(&["1", "2"]).write(FILE, many).finds("", &[]);
    for (header, wanted) in [("Criterion", &[][..]), ("Task", &["uncovered-requirement"])] {
        let project = citing(&["1.1"]);
        let table = format!("\n| {header} | Where |\n|---|---|\n| 2.1 | 1 |\n");
        project
            .write(LIST, project.read(LIST) + &table)
            .finds("", wanted);
    }
}

#[test]
fn a_section_with_a_storys_title_covers_it_and_success_criteria_are_no_stories() {
    let project = Project::new();
    project.list(&[
        "## Phase 1: Tide alerts",
        "- [ ] T001 Ring",
        "## Phase 2: Rest",
        "- [ ] T002 [US2] Print",
    ]);
    let stories = "### User Story 1 - The Tide Alerts (Priority: P1)\n### User Story 2 - Cards\n";
    project.write("specs/a/spec.md", stories).finds("", &[]);
    project
        .write("specs/a/spec.md", stories.replace("Tide", "Moon Dial"))
        .finds("", &["uncovered-requirement"]);
    project
        .write("specs/a/spec.md", "### SC-001: Fast\n### SC-002: Small\n")
        .finds("", &[]);
}

#[test]
fn a_range_declares_each_of_its_ids() {
    let project = Project::new();
    project.write(
        "specs/a/spec.md",
        "| FR-001 | Reads |\n| FR-002–004 | Draws |\n",
    );
    project
        .list(&["- [ ] T001 Read (FR-001, FR-003, FR-004, FR-005)"])
        .finds("", &["unknown-requirement T001"]);
}

#[test]
fn only_a_story_is_declared_by_a_numbered_heading_of_a_spec() {
    for (heading, declares) in [
        ("Phase N: Build", false),
        ("Milestone N", false),
        ("N. Overview", false),
        ("Historia de usuario N", true),
        ("Szenario N - Gezeiten (Priorität: P1)", true),
    ] {
        let project = Project::new();
        project
            .list(&["- [ ] T001 [US1] Ring", "- [ ] T002 [US2] Print"])
            .write(
                "specs/a/spec.md",
                format!("### {}\n", heading.replace('N', "1")),
            )
            .finds("", &["unknown-requirement T002"][..usize::from(declares)]);
    }
}
