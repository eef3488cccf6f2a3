//! The server shows the whole project, and its fixes lose nothing.

use serde_json::{Value, json};

use crate::client::Client;
use crate::fixtures::{JSON, LIST, MD, based, committed};
use crate::harness::Project;

fn stale() -> Project {
    let project = based(&[
        "- [ ] T001 Create src/log.py",
        "- [ ] T002 Ship",
        "- [ ] T003 Create src/plot.py",
    ]);
    project.files(&["src/log.py", "src/plot.py"]).commit();
    project
}

fn titled(actions: &[Value], title: &str) -> Value {
    let found = actions
        .iter()
        .rfind(|action| action["title"].as_str().unwrap().starts_with(title));
    found
        .unwrap_or_else(|| panic!("no {title:?} in {actions:?}"))
        .clone()
}

fn lines(client: &mut Client, path: &str) -> Value {
    client.all_shown()[path]
        .iter()
        .map(|one| one["range"]["start"]["line"].clone())
        .collect()
}

#[test]
fn each_task_with_evidence_is_marked_open_or_closed_and_the_marks_follow_typing() {
    let project = stale();
    let mut client = Client::start(&project, json!({}));
    assert_eq!(lines(&mut client, LIST), json!([0, 2]));
    client.open(
        LIST,
        &format!("# Kiln\n{}", project.read(LIST).replacen("[ ]", "[x]", 1)),
    );
    assert_eq!(lines(&mut client, LIST), json!([3]));
    let hover = client.at("hover", LIST, 3, 20)["contents"]["value"].to_string();
    assert!(
        hover.contains("src/plot.py has 1 line") && hover.contains("was added in"),
        "{hover}"
    );

    let tick = titled(
        &client
            .type_in(LIST, &project.read(LIST))
            .actions(LIST, "quickfix"),
        "Tick this task",
    );
    client.apply(&tick);
    assert!(tick["isPreferred"] == false && project.read(LIST).contains("[x] T003"));
    assert!(client.actions(LIST, "source.fixAll").is_empty());
}

#[test]
fn a_change_on_disk_shows_with_no_file_event_and_no_open_file() {
    let project = based(&["- [ ] 1. Fire"]);
    let mut client = Client::start(&project, json!({}));
    assert!(client.codes(LIST).is_empty());
    project.list(&["- [ ] 1. Fire", "- [ ] 1. Glaze"]);
    client.awaits(LIST, 1);
    project.git("checkout -q .");
    client.awaits(LIST, 0);
}

#[test]
fn a_buffer_whose_file_has_gone_gets_no_findings() {
    let project = committed();
    let mut client = Client::start(&project, json!({}));
    assert!(
        !client
            .open(MD, &project.read(MD).replace("[ ] 1.2", "[x] 1.2"))
            .codes(MD)
            .is_empty()
    );
    project.git("mv specs/recipe-import specs/other");
    client.tell("workspace/didChangeWatchedFiles", json!({"changes": []}));
    assert!(client.codes(MD).is_empty() && client.codes(JSON).is_empty());
}

#[test]
fn an_edit_is_worked_out_when_it_is_chosen_and_touches_only_what_differs() {
    let project = committed();
    let resolves = json!({"textDocument": {"codeAction": {"dataSupport": true, "resolveSupport": {"properties": ["edit"]}}}});
    let mut client = Client::start(project.tick("1.2"), resolves);
    let offer = titled(
        &client.open(MD, &project.read(MD)).actions(MD, "quickfix"),
        "Bring tasks.json",
    );
    assert!(offer["edit"].is_null());
    project.set("1.1", json!({"notes": "Written meanwhile"}));
    let action = client.ask("codeAction/resolve", offer.clone()).unwrap();
    assert!(!action["edit"].to_string().contains("Written meanwhile"));
    client.apply(&action);
    assert_eq!(
        project.finds("", &[]).task("1.1")["notes"],
        "Written meanwhile"
    );
    assert!(
        client
            .ask("codeAction/resolve", offer)
            .unwrap_err()
            .message
            .contains("no longer applies")
    );
}

#[test]
fn an_untick_can_be_settled_either_way_and_fix_all_keeps_typed_words() {
    let project = committed();
    let mut client = Client::start(&project, json!({}));
    let actions = client
        .open(MD, &project.read(MD).replace("[x] 1.1", "[ ] 1.1"))
        .actions(MD, "quickfix");
    for title in ["Bring tasks.json", "Bring tasks.md"] {
        assert_eq!(titled(&actions, title)["isPreferred"], false);
    }
    client.type_in(MD, &project.read(MD)).open(
        JSON,
        &project
            .read(JSON)
            .replace("ingredient list", "ingredient table"),
    );
    assert_eq!(client.codes(JSON), ["drift-description"]);
    assert!(client.actions(JSON, "source.fixAll").is_empty());
}

#[test]
fn ignoring_finished_early_clears_it_and_its_page_is_a_hover_away() {
    let project = based(&["Status: Complete", "", "- [ ] 1. Fire", "- [ ] 2. Glaze"]);
    let mut client = Client::start(&project, json!({}));
    let ignore = titled(
        &client
            .open(LIST, &project.read(LIST))
            .actions(LIST, "quickfix"),
        "Ignore",
    );
    assert!(
        client.at("hover", LIST, 0, 9)["contents"]["value"]
            .to_string()
            .contains("# finished-early")
    );
    client.apply(&ignore);
    project.finds("", &[]);
}

#[test]
fn each_end_of_a_range_leads_to_its_own_task() {
    let project = based(&[
        "- [ ] 1. Fire",
        "- [ ] 2. Glaze",
        "- [ ] 3. Sell (depends on Tasks 1-2)",
    ]);
    let mut client = Client::start(&project, json!({}));
    client.open(LIST, &project.read(LIST));
    let targets = [32, 34]
        .map(|column| client.at("definition", LIST, 2, column)["range"]["start"]["line"].take());
    assert_eq!(targets, [0, 1]);
}

#[test]
fn it_keeps_to_the_protocol_and_outlives_what_breaks_it() {
    let project = based(&["- [ ] 1. Fire"]);
    let mut client = Client::uninitialized(&project);
    assert_eq!(
        client
            .ask("textDocument/hover", json!({}))
            .unwrap_err()
            .code,
        -32002
    );
    client
        .ask("initialize", json!({"capabilities": {}}))
        .unwrap();
    client.send_as("99999999999999999", "{}");
    let uri = client.uri(LIST);
    let opened = json!({"uri": uri.replace("///", "/"), "languageId": "markdown", "version": 1, "text": "- [ ] 1. HALF\n- [ ] 1. Glaze"});
    let note = json!({"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": opened}});
    client.send_raw(&note.to_string().replace("HALF", r"\ud83d"));
    assert_eq!(client.codes(LIST), ["duplicate-id"]);
    client.ask("shutdown", Value::Null).unwrap();
    client
        .type_in(LIST, "")
        .ask("no/such", Value::Null)
        .unwrap_err();
    assert_eq!(client.shown[LIST].len(), 1);
}

#[test]
fn its_status_says_why_a_file_is_not_checked() {
    let project = based(&["- [ ] 1. Fire"]);
    let mut client = Client::start(
        project.write("taskdrift.toml", "exclude = ['specs/a']"),
        json!({}),
    );
    let status = client
        .ask("taskdrift/status", json!({"uri": client.uri(LIST)}))
        .unwrap();
    assert_eq!(
        status,
        json!({"specs": 0, "trouble": null, "excluded": true})
    );
    project.write("taskdrift.toml", "colour = 1");
    client.tell("textDocument/didSave", json!({}));
    assert!(
        client.ask("taskdrift/status", json!({})).unwrap()["trouble"]
            .to_string()
            .contains("taskdrift.toml:1")
    );
}
