//! The Action's script, run as a runner would run it.

use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::json;

use crate::fixtures::{SPEC, based, committed};
use crate::harness::{BINARY, Project, Ran, in_checkout};

const TAG: &str = concat!("v", env!("CARGO_PKG_VERSION"));

fn step(project: &Project, inputs: &[(&str, &str)]) -> Command {
    let mut command = project.command_without_taskdrift("bash");
    command.arg(in_checkout("hooks/action.sh")).envs(
        inputs
            .iter()
            .map(|(name, value)| (format!("INPUT_{name}"), value)),
    );
    project.write("../output", "").write("../temp/.keep", "");
    command
        .env("GITHUB_OUTPUT", project.path("../output"))
        .env("GITHUB_STEP_SUMMARY", project.path("../summary"));
    command
        .env("RUNNER_TEMP", project.path("../temp"))
        .envs([("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64")]);
    command
}

fn run(project: &Project, inputs: &[(&str, &str)]) -> Ran {
    Ran::of(step(project, inputs).env("INPUT_BINARY", BINARY))
}

fn write_script(project: &Project, path: &str, body: &str) {
    project.write(path, format!("#!/bin/sh\n{body}\n"));
    std::fs::set_permissions(project.path(path), PermissionsExt::from_mode(0o755)).unwrap();
}

#[test]
fn every_input_is_declared_passed_and_read() {
    let [action, script] = ["action.yml", "hooks/action.sh"]
        .map(|path| std::fs::read_to_string(in_checkout(path)).unwrap());
    let after = |text: &str, prefix: &str| -> BTreeSet<String> {
        let name = |rest: &str| {
            rest.split(|c: char| !(c.is_alphanumeric() || "-_".contains(c)))
                .next()
                .unwrap()
                .to_lowercase()
                .replace('_', "-")
        };
        text.split(prefix)
            .skip(1)
            .map(name)
            .filter(|name| !name.is_empty())
            .collect()
    };
    let declared = after(
        action
            .split_once("\ninputs:")
            .unwrap()
            .1
            .split_once("\noutputs:")
            .unwrap()
            .0,
        "\n  ",
    );
    assert_eq!(declared.len(), 10);
    for used in [
        after(&action, "inputs."),
        after(&action, "INPUT_"),
        after(&script, "INPUT_"),
    ] {
        assert_eq!(used, declared);
    }
}

#[test]
fn paths_stay_right_under_a_working_directory() {
    let project = committed();
    let inputs = [
        ("WORKING_DIRECTORY", "specs"),
        ("PATHS", "\n  recipe-import \n"),
        ("SARIF_FILE", "out.sarif"),
    ];
    run(project.tick("1.2"), &inputs)
        .exits(1)
        .says(&format!("::error file={SPEC}/tasks.json,"));
    assert_eq!(project.read("../output"), "errors=1\nwarnings=0\nspecs=1\n");
    assert!(
        project.read("../summary").contains("drift-status")
            && project.path("specs/out.sarif").exists()
    );
}

#[test]
fn an_empty_repository_or_a_bad_input_fails() {
    let project = Project::with_git();
    run(&project, &[]).exits(2).says("allow-empty");
    run(&project, &[("ALLOW_EMPTY", "true")]).exits(0);
    run(&project, &[("STRICT", "yes\n::add-mask::x")])
        .exits(2)
        .says("not 'yes%0A::add-mask::x'");
}

#[test]
fn a_shallow_checkout_fetches_its_base_or_says_what_to_set() {
    let project = committed();
    project
        .tick("1.2")
        .commit()
        .git("switch -qc side")
        .tick("2.1")
        .commit()
        .git("clone -q --no-local --depth 1 . ../shallow");
    let on_clone = |since| {
        run(
            &project,
            &[
                ("WORKING_DIRECTORY", "../shallow"),
                ("SINCE", since),
                ("NEW_ONLY", "true"),
            ],
        )
    };
    on_clone("origin/main")
        .exits(1)
        .says("task 2.1")
        .says("1 older finding");
    on_clone("side").exits(0);
    on_clone("origin/gone")
        .exits(2)
        .says("fetch-depth: 0")
        .says("couldn't find remote ref");
}

#[test]
fn a_release_archive_runs_only_if_its_checksum_matches() {
    let project = committed();
    let (folder, archive) = (
        format!("../server/org/taskdrift/releases/download/{TAG}"),
        format!("taskdrift-{TAG}-x86_64-unknown-linux-musl.tar.gz"),
    );
    write_script(
        &project,
        &format!("{folder}/taskdrift"),
        &format!("exec '{BINARY}' \"$@\""),
    );
    let pack = format!(
        "tar -czf {archive} taskdrift && (sha256sum {archive} || shasum -a 256 {archive}) > {archive}.sha256"
    );
    Ran::of(
        project
            .command("sh")
            .args(["-c", &pack])
            .current_dir(project.path(&folder)),
    )
    .exits(0);
    let from_release = || {
        let server = format!("file://{}", project.home.path().join("server").display());
        Ran::of(step(&project, &[]).envs([
            ("GITHUB_SERVER_URL", &*server),
            ("ACTION_REPOSITORY", "org/taskdrift"),
            ("ACTION_REF", TAG),
        ]))
    };
    from_release().exits(0).says("Checked 1 spec");
    project.write(&format!("{folder}/{archive}.sha256"), "0".repeat(64));
    assert!(
        !from_release()
            .exits(2)
            .says("does not match its checksum")
            .stdout
            .contains("Checked")
    );
}

/// A real build takes minutes, so a stand-in for cargo records its arguments and supplies the binary.
#[test]
fn any_other_ref_is_built_with_the_lock_file_and_only_once() {
    let project = committed();
    write_script(
        &project,
        "../tools/cargo",
        &format!(
            "echo \"$@\" >> ~/calls; mkdir -p \"$6/bin\"; ln -s '{BINARY}' \"$6/bin/taskdrift\""
        ),
    );
    let path = format!(
        "{}:{}",
        project.path("../tools").display(),
        std::env::var("PATH").unwrap()
    );
    for is_built in [true, false] {
        Ran::of(
            step(&project, &[])
                .env("PATH", &path)
                .env("ACTION_REF", "main"),
        )
        .exits(0)
        .says("Checked 1 spec");
        assert_eq!(project.read("../output").contains("built=true"), is_built);
    }
    assert!(
        project
            .read("../calls")
            .starts_with("install --locked --path . --root ")
            && project.read("../calls").lines().count() == 1
    );
}

fn commit_id(project: &Project, revision: &str) -> String {
    project
        .try_git(&format!("rev-parse {revision}"))
        .stdout
        .trim()
        .to_owned()
}

fn on_event(project: &Project, event: &serde_json::Value, since: &str) -> Ran {
    project.write("../event", event.to_string());
    let mut command = step(project, &[("SINCE", since), ("BINARY", BINARY)]);
    Ran::of(command.env("GITHUB_EVENT_PATH", project.path("../event")))
}

#[test]
fn the_base_comes_from_the_event_or_everything_is_checked() {
    let project = committed();
    project
        .tick("1.2")
        .commit()
        .pair(&["- [ ] 1. Read"])
        .list(&["- [x] 1. Read"])
        .commit();
    let base = commit_id(&project, "HEAD^");
    for since in ["auto", "origin/"] {
        for event in [
            json!({"pull_request": {"base": {"sha": base}}, "before": commit_id(&project, "HEAD")}),
            json!({"merge_group": {"base_sha": base}}),
            json!({"before": base}),
        ] {
            on_event(&project, &event, since).exits(1).says("1 error");
        }
        for event in [
            json!({}),
            json!({"before": "0".repeat(40)}),
            json!({"before": "1".repeat(40)}),
            json!(7),
        ] {
            on_event(&project, &event, since)
                .exits(1)
                .says("2 errors")
                .says("so everything is checked");
        }
    }
}

#[test]
fn what_the_base_branch_did_after_the_event_is_not_the_pull_requests() {
    let project = committed();
    let base = commit_id(&project, "HEAD");
    project.git("switch -qc side").write("other", "").commit();
    project
        .git("switch -q main")
        .tick("1.2")
        .commit()
        .git("merge -q side");
    let event = json!({"pull_request": {"base": {"sha": base}, "head": {"sha": commit_id(&project, "side")}}});
    on_event(&project, &event, "auto").exits(0);
}

#[test]
fn a_checkout_with_another_owner_is_read() {
    let project = committed();
    project.tick("1.2").commit();
    project.git("clone -q --depth 1 --no-local . ../shallow");
    let inputs = [
        ("SINCE", &*commit_id(&project, "HEAD^")),
        ("BINARY", BINARY),
        ("WORKING_DIRECTORY", "../shallow"),
    ];
    let mut command = step(&project, &inputs);
    project.git("config --global --add safe.directory ~/project/.git");
    // Only root can give files away. This makes git act as if that had been done.
    Ran::of(command.env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1"))
        .exits(1)
        .says("drift-status");
}

#[test]
fn any_trouble_is_an_annotation() {
    let project = committed();
    let annotation = |ran: Ran| {
        ran.exits(2)
            .stdout
            .lines()
            .find(|line| line.starts_with("::error "))
            .unwrap()
            .to_owned()
    };
    assert!(
        annotation(run(&project, &[("PATHS", "nowhere")])).contains("`nowhere` does not exist")
    );
    write_script(&project, "../crash", "kill -9 $$");
    assert!(
        annotation(Ran::of(&mut step(&project, &[("BINARY", "../crash")]))).contains("exit 137")
    );
    let mut command = step(&project, &[]);
    assert!(
        annotation(Ran::of(command.arg("cache-key").env("GITHUB_OUTPUT", ".")))
            .contains("stopped early")
    );
}

#[test]
fn a_pull_request_that_is_not_checked_out_fails_the_step() {
    let project = committed();
    let commit = |project: &Project| project.try_git("rev-parse HEAD").stdout.trim().to_owned();
    let base = commit(&project);
    let head = commit(project.git("switch -qc side").tick("1.2").commit());
    project
        .git("switch -q main")
        .write("notes.txt", "")
        .commit();
    let event = json!({"pull_request": {"base": {"sha": base}, "head": {"sha": head}}});
    project.write("../event.json", event.to_string());
    let check = || {
        Ran::of(
            step(&project, &[("SINCE", "auto"), ("BINARY", BINARY)])
                .env("GITHUB_EVENT_NAME", "pull_request_target")
                .env("GITHUB_EVENT_PATH", project.path("../event.json")),
        )
    };
    check().exits(2).says("does not hold the pull request");
    project.git("switch -q side");
    check().exits(1).says("drift-status");
}

#[test]
fn any_shallow_checkout_is_deepened_or_gets_a_notice() {
    let project = based(&["- [ ] 1. Create src/tide.py"]);
    project.files(&["src/tide.py"]).commit();
    project.files(&["other"]).commit();
    for (depth, since) in [(1, ""), (2, "HEAD^")] {
        let clone = format!("../depth-{depth}");
        project.git(&format!("clone -q --no-local --depth {depth} . {clone}"));
        let check = || run(&project, &[("WORKING_DIRECTORY", &clone), ("SINCE", since)]).exits(0);
        project.git(&format!("-C {clone} remote rename origin away"));
        check().says("::notice title=taskdrift::cannot deepen");
        project.git(&format!("-C {clone} remote rename away origin"));
        assert!(!check().stdout.contains("::notice"));
        project.run_in(&clone, "check").says("unticked-work");
    }
}

#[test]
fn what_could_not_be_read_is_an_annotation() {
    let project = committed();
    write_script(&project, "../tool", "echo 'warning: cannot read it' >&2");
    Ran::of(&mut step(&project, &[("BINARY", "../tool")]))
        .exits(0)
        .says("::warning title=taskdrift::cannot read it");
}
