//! `server`: what an editor is shown, and the edits that it is offered.

use serde_json::{Value, json};

use crate::client::Client;
use crate::fixtures::{JSON, LIST, MD, based, committed};
use crate::harness::Project;

const NONE: [&str; 0] = [];

fn ticked(project: &Project) -> String {
    project.read(MD).replace("[ ] 1.2", "[x] 1.2")
}

#[cfg(unix)]
#[test]
fn it_says_what_check_says_of_each_rules_example() {
    use crate::docs::{follow, page, rule_ids};

    let mut out_of_reach = Vec::new();
    for id in rule_ids() {
        let (project, page) = (Project::with_git(), page(&format!("docs/rules/{id}.md")));
        follow(
            &project,
            page.split_once("\n## Example\n")
                .unwrap()
                .1
                .split_once("\n## Fix\n")
                .unwrap()
                .0,
        );
        let has_commit = !project.try_git("log -1").stdout.is_empty();
        let mut report = project
            .run(if has_commit {
                "check --since HEAD --all --format json"
            } else {
                "check --format json"
            })
            .json();
        let findings = report["findings"].take();
        let findings = findings.as_array().unwrap();
        let own = findings.iter().find(|finding| finding["rule"] == id);
        let path = own.map(|finding| finding["path"].as_str().unwrap());
        let text = path.and_then(|path| std::fs::read_to_string(project.path(path)).ok());
        let (Some(path), Some(text)) = (path, text) else {
            out_of_reach.push(id);
            continue;
        };
        let mut client = Client::start(&project, json!({}));
        let mut shown = Vec::new();
        for (path, diagnostics) in client.open(path, &text).all_shown() {
            for one in diagnostics {
                let line = one["range"]["start"]["line"].as_u64().unwrap() + 1;
                let message = one["message"].as_str().unwrap().lines().next();
                shown.push(json!([one["code"], message, path, line]));
            }
        }
        let wanted: Vec<Value> = findings
            .iter()
            .map(|one| json!([one["rule"], one["message"], one["path"], one["line"]]))
            .collect();
        assert!(
            wanted.iter().all(|one| shown.contains(one)),
            "{id}: {shown:?}"
        );
        // A finding with two sides shows twice.
        assert!(
            shown.iter().all(|one| wanted
                .iter()
                .any(|other| (&one[0], &one[1]) == (&other[0], &other[1]))),
            "{id}: {shown:?}"
        );
    }
    assert_eq!(out_of_reach, ["unreadable", "encoding"]);
}

#[test]
fn unsaved_drift_shows_in_both_files_until_it_is_mended_or_closed() {
    let project = committed();
    let mut client = Client::start(&project, json!({}));
    client.open(MD, &ticked(&project));
    assert_eq!(
        [client.codes(MD), client.codes(JSON)],
        [["drift-status"]; 2]
    );
    assert_eq!(client.type_in(MD, &project.read(MD)).codes(JSON), NONE);
    assert_eq!(
        client.type_in(MD, &ticked(&project)).codes(JSON),
        ["drift-status"]
    );
    client.tell(
        "textDocument/didClose",
        json!({"textDocument": {"uri": client.uri(MD)}}),
    );
    assert_eq!([client.codes(MD), client.codes(JSON)], [NONE; 2]);
    client.stop();
    assert_eq!(project.try_git("status --short").stdout, "");
}

#[test]
fn a_finding_that_is_committed_away_clears_with_no_event() {
    let project = based(&["- [ ] 1. 🌊 Create src/tide.py"]);
    let text = project.replace(LIST, "[ ]", "[x]").read(LIST);
    for (encodings, column) in [(json!([]), 19), (json!(["utf-8"]), 21)] {
        let mut client = Client::start(
            &project,
            json!({"general": {"positionEncodings": encodings}}),
        );
        assert_eq!(
            client.open(LIST, &text).all_shown()[LIST][0]["range"]["start"]["character"],
            column
        );
    }
    let mut client = Client::start(&project, json!({}));
    assert_eq!(client.open(LIST, &text).codes(LIST), ["unbacked-tick"]);
    project.commit();
    client.receive();
    assert_eq!(client.codes(LIST), NONE);
}

#[test]
fn each_kind_of_action_clears_the_finding() {
    for (kind, nth) in [("quickfix", 0), ("quickfix", 1), ("source.fixAll", 0)] {
        let project = committed();
        project
            .write(JSON, project.read(JSON).replace('\n', "\r\n"))
            .tick("1.2");
        let mut client = Client::start(&project, json!({}));
        let actions = client.open(MD, &project.read(MD)).actions(MD, kind);
        project.run("check").exits(1);
        client.apply(&actions[nth]);
        project.finds("", &[]);
    }
}

#[test]
fn an_edit_names_the_version_that_it_is_for_and_may_create_a_file() {
    let project = committed();
    let able = json!({"workspace": {"workspaceEdit": {"documentChanges": true, "resourceOperations": ["create"]}}});
    let mut client = Client::start(&project, able);
    let first_step = |client: &mut Client| {
        client.actions(MD, "quickfix")[0]["edit"]["documentChanges"][0].clone()
    };
    client.open(MD, &ticked(&project));
    assert_eq!(
        first_step(&mut client)["textDocument"]["version"],
        Value::Null
    );
    project.write("taskdrift.toml", "require-json = true");
    let for_new_list = client
        .open(LIST, "- [ ] 1. Read\n")
        .actions(LIST, "quickfix");
    assert_eq!(
        for_new_list[0]["edit"]["documentChanges"][0]["kind"],
        "create"
    );
    client.open(JSON, "").type_in(JSON, &project.read(JSON));
    assert_eq!(first_step(&mut client)["textDocument"]["version"], 2);
}

#[test]
fn a_citation_a_prerequisite_and_a_path_lead_somewhere() {
    let project = Project::new();
    let (list, requirements) = ("specs/é x/tasks.md", "specs/é x/requirements.md");
    project
        .write(
            requirements,
            "### Requirement 1\n\n1. Shows tides\n2. Shows moons\n",
        )
        .files(&["src/main.py"]);
    let mut client = Client::start(&project, json!({}));
    client.open(list, "- [ ] 1. Draw in src/main.py\n  - _Requirements: 1.2_\n- [ ] 2. Print\n  - _Depends on: 1_\n");
    for (line, character, path, target, words) in [
        (1, 20, requirements, 3, json!("Shows moons")),
        (3, 17, list, 0, json!("1 Draw in src/main.py")),
        (0, 20, "src/main.py", 0, json!("src/main.py has 1 line")),
    ] {
        let found = client.at("definition", list, line, character);
        assert_eq!(
            (
                &*client.path(&found["uri"]),
                &found["range"]["start"]["line"]
            ),
            (path, &json!(target))
        );
        assert_eq!(
            client.at("hover", list, line, character)["contents"]["value"],
            words
        );
    }
    assert_eq!(client.at("definition", list, 9999, 9999), Value::Null);
}

#[test]
fn a_broken_configuration_is_shown_once_and_needs_no_restart() {
    let project = committed();
    project.write("taskdrift.toml", "nonsense");
    let mut client = Client::start(&project, json!({}));
    assert_eq!(client.open(MD, "").codes(MD), NONE);
    assert_eq!(client.type_in(MD, &ticked(&project)).codes(MD), NONE);
    assert!(client.messages.len() == 1 && client.messages[0].contains("taskdrift.toml:1"));
    project.write("taskdrift.toml", "");
    assert_eq!(
        client.type_in(MD, &ticked(&project)).codes(MD),
        ["drift-status"]
    );
}

#[test]
fn nothing_ends_it_and_other_files_get_nothing() {
    let project = committed();
    let (mut client, text) = (Client::start(&project, json!({})), project.read(MD));
    client
        .open("README.md", "- [ ] 1. A\n- [ ] 1. B\n")
        .open(MD, "");
    for length in (0..text.len())
        .step_by(11)
        .filter(|&at| text.is_char_boundary(at))
    {
        client.type_in(MD, &text[..length]).actions(MD, "quickfix");
    }
    client.send_raw("{ not json");
    client.tell("textDocument/didChange", json!({"textDocument": 7}));
    assert_eq!(
        client
            .ask("textDocument/hover", json!([]))
            .unwrap_err()
            .code,
        -32602
    );
    assert_eq!(
        client.type_in(MD, &"x".repeat(17 << 20)).codes(MD),
        ["too-large"]
    );
    assert_eq!(
        client.type_in(MD, &ticked(&project)).codes(MD),
        ["drift-status"]
    );
    assert!(!client.all_shown().contains_key("README.md"));
    client.stop();
}

#[cfg(unix)]
#[test]
fn it_fetches_nothing_in_a_partial_clone() {
    let (origin, project) = (committed(), Project::new());
    origin.git("config uploadpack.allowFilter true");
    project.git(&format!(
        "clone -q --no-checkout --filter=blob:none file://{} .",
        origin.path("").display()
    ));
    let missing = || {
        project
            .try_git("rev-list --objects --missing=print HEAD")
            .stdout
            .matches('?')
            .count()
    };
    let mut client = Client::start(project.spec(), json!({}));
    assert_eq!(
        client.open(MD, &ticked(&project)).codes(MD),
        ["drift-status"]
    );
    assert_eq!(missing(), 2);
}

#[test]
fn it_runs_no_command_that_the_repository_names() {
    let project = Project::new();
    // libgit2 cannot read this format, so every question goes to the git program.
    project.git("init -q --ref-format=reftable");
    project
        .write(".gitignore", "build/\n")
        .files(&["src/main.py", "specs/build/out"])
        .list(&["- [ ] 1. Create src/tide.py"])
        .commit();
    let mark = format!("touch '{}'", project.path("../ran").display());
    crate::harness::Ran::of(
        project
            .command("git")
            .args(["config", "core.fsmonitor", &mark]),
    )
    .exits(0);
    let mut client = Client::start(&project, json!({}));
    client.open(LIST, "- [x] 1. Create src/tide.py\n");
    assert_eq!(client.codes(LIST), ["unbacked-tick"]);
    assert!(!project.path("../ran").exists());
}

#[test]
fn history_that_git_cannot_read_is_told_once() {
    let project = based(&["- [ ] 1. Create src/tide.py"]);
    project.files(&["src/tide.py"]).commit();
    let id = project.try_git("rev-parse HEAD^").stdout;
    let object = format!(".git/objects/{}/{}", &id[..2], id[2..].trim());
    std::fs::remove_file(project.path(&object)).unwrap();
    let mut client = Client::start(&project, json!({}));
    let text = "- [ ] 1. Create src/tide.py\n- [x] 2. Create src/moon.py\n";
    client.open(LIST, text).all_shown();
    client.type_in(LIST, text).all_shown();
    assert_eq!(client.messages.len(), 1);
    assert!(client.messages[0].contains("cannot read the history"));
}
