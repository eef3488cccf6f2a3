//! Large and awkward input gets a clear answer of a bounded size.

use crate::fixtures::{JSON, MD, SPEC, healthy};
use crate::harness::Project;

#[test]
fn deep_json_names_the_limit() {
    healthy()
        .write(JSON, "[".repeat(50_000))
        .run("")
        .exits(1)
        .says("error[too-large]")
        .says("128");
}

#[test]
fn the_human_report_stays_short() {
    let project = healthy();
    project.replace(MD, "Extract", &"é ".repeat(50_000)).write(
        MD,
        project.read(MD)
            + &(2..502)
                .map(|n| format!("- [ ] 3.{n} New\n"))
                .collect::<String>(),
    );
    assert!(
        project
            .run("")
            .exits(1)
            .says("480 more findings")
            .stdout
            .len()
            < 20_000
    );
}

#[test]
fn long_chains_and_wide_ranges_need_no_recursion() {
    let project = Project::new();
    let chain: String = (2..=20_000)
        .map(|n| format!("- [ ] T{n} Step (depends on T1-T{})\n", n - 1))
        .collect();
    project
        .write(MD, format!("- [ ] T1 Start\n{chain}"))
        .finds("", &[])
        .run("plan recipe-import")
        .exits(1)
        .says("limit");
    project
        .replace(
            MD,
            "Start",
            "Start (depends on T20000-T99999999999999999999999)",
        )
        .finds("", &["dependency-cycle T1"]);
}

#[cfg(unix)]
mod unix {
    use super::*;
    use crate::harness::Ran;

    #[test]
    fn a_link_out_of_the_project_is_never_read_or_written() {
        let project = Project::with_git();
        project
            .write(MD, "- [ ] 1. A\n")
            .write("../secret", "hidden words");
        for target in ["../../../secret", "../../.git/config"] {
            let _ = std::fs::remove_file(project.path(JSON));
            std::os::unix::fs::symlink(target, project.path(JSON)).unwrap();
            project
                .git("add -A")
                .finds("", &["unreadable"])
                .finds("--staged", &["unreadable"]);
            assert!(
                !project
                    .run("sync --force")
                    .exits(1)
                    .stdout
                    .contains("hidden words")
            );
        }
        assert_eq!(project.read("../secret"), "hidden words");
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_folder_whose_name_is_not_utf8_is_no_silent_pass() {
        let project = Project::new();
        let folder = project
            .path("specs")
            .join(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(b"caf\xe9"));
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join("tasks.md"), "- [ ] 1. A\n").unwrap();
        project.finds("", &["unreadable"]);
    }

    #[test]
    fn a_named_pipe_does_not_hang_and_a_closed_one_is_quiet() {
        let project = Project::new();
        project.write(MD, "- [ ] 1. A\n".repeat(5000));
        let ran = Ran::of(project.command("sh").args([
            "-c",
            &format!("mkfifo {JSON}; taskdrift --format short | head -n 1"),
        ]));
        assert_eq!(ran.says("not a regular file").stderr, "");
    }
}

#[test]
fn too_many_tasks_are_refused_by_every_command() {
    let list: String = (1..=100_001).map(|n| format!("- [ ] {n}. a\n")).collect();
    let json = format!(
        r#"{{"version": "2.0", "spec": "a", "tasks": [{}{{}}]}}"#,
        "{},".repeat(100_000)
    );
    for (file, text) in [(MD, list), (JSON, json)] {
        let project = healthy();
        project.write(file, &text).finds("", &["too-large"]);
        for command in ["sync", "status", "plan", "claim"] {
            project
                .run(&format!("{command} {SPEC}"))
                .exits(1)
                .says("100,000 tasks");
        }
        assert!(project.read(file) == text);
    }
}

#[test]
fn a_file_of_very_many_small_things_names_its_limit() {
    for (file, text, limit) in [
        (MD, "#\n".repeat(500_001), "500,000 headings"),
        (
            JSON,
            format!("[{}0]", "0,".repeat(1_500_000)),
            "1,500,000 values",
        ),
    ] {
        healthy().write(file, text).run("").exits(1).says(limit);
    }
}

#[test]
fn chains_that_are_linked_across_get_a_plan() {
    let line = |n: usize| {
        let wait = if n > 1 {
            format!(" (depends on T{})", n - 2)
        } else {
            String::new()
        };
        format!("- [ ] T{n} Edit src/{}.c{wait}\n", n % 5001)
    };
    let project = Project::new();
    project.list(&[&(0..10_000).map(line).collect::<String>()]);
    project
        .run("plan specs/a")
        .exits(0)
        .says("5000 waves for up to 2 workers");
}
