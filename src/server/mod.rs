//! The language server. It holds no rule and no fix of its own, and writes no file.

mod actions;
mod diagnostics;
mod documents;
mod positions;
mod publish;
mod requests;
mod survey;
mod wire;

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use diagnostics::FileDiagnostics;
use documents::Documents;
use gen_lsp_types::{DidChangeTextDocumentParams, DidOpenTextDocumentParams, Uri};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use positions::path_of;
use serde_json::{Value, from_value, json};
use survey::{Job, Survey};
use wire::{notify, send};

/// How long things must have been quiet before the whole project is checked again.
const PAUSE_AFTER_TYPING: Duration = Duration::from_millis(1500);
const PAUSE_AFTER_EVENT: Duration = Duration::from_millis(100);
/// It is answered only once the whole project has been checked.
const STATUS: &str = "taskdrift/status";

enum Input {
    Message(Message),
    Surveyed(Survey),
    End,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Starting,
    Running,
    ShutDown,
}

#[derive(Default)]
struct Server<'c> {
    config_file: Option<&'c Path>,
    phase: Phase,
    documents: Documents,
    /// Whether the open files are to be checked again.
    is_stale: bool,
    /// Set if the whole project is, after this long a pause.
    pause: Option<Duration>,
    /// The number of the last survey that was asked for.
    last_job: u64,
    survey: Survey,
    /// The requests that wait for a survey, each with its number.
    waiting: Vec<(u64, Request)>,
    /// The roots of the open task files, each with whether it is a repository.
    roots_in_use: BTreeMap<PathBuf, bool>,
    /// What the client shows, by decoded path.
    shown: BTreeMap<PathBuf, Arc<FileDiagnostics>>,
    /// Why a project cannot be checked, by its root.
    troubles: BTreeMap<PathBuf, String>,
    warnings: BTreeSet<String>,
}

/// Serves stdin and stdout. Returns whether the client asked it to shut down before it ended.
pub fn run(config_file: Option<&Path>) -> bool {
    // Work within a pool stays on its thread, so a keystroke never queues behind a survey for the cores.
    match rayon::ThreadPoolBuilder::new().num_threads(1).build() {
        Ok(pool) => pool.install(|| serve(config_file)),
        Err(_) => serve(config_file),
    }
}

fn serve(config_file: Option<&Path>) -> bool {
    let (sender, inbox) = mpsc::channel();
    let (jobs, queue) = mpsc::channel();
    let (surveys, own_config) = (sender.clone(), config_file.map(Path::to_owned));
    std::thread::spawn(move || {
        survey::serve(&queue, own_config.as_deref(), |survey| {
            drop(surveys.send(Input::Surveyed(survey)))
        })
    });
    std::thread::spawn(move || {
        wire::read_all(|message| drop(sender.send(Input::Message(message))));
        let _ = sender.send(Input::End);
    });
    let mut server = Server {
        config_file,
        ..Server::default()
    };
    loop {
        // A burst of changes is checked once, when no message is waiting.
        let patience = match server.phase {
            Phase::Running if server.is_stale => Duration::ZERO,
            Phase::Running => server.pause.unwrap_or(Duration::MAX),
            _ => Duration::MAX,
        };
        match inbox.recv_timeout(patience) {
            Ok(Input::Message(Message::Notification(note))) if note.method == "exit" => break,
            Ok(Input::Message(Message::Notification(note))) if server.phase == Phase::Running => {
                guarded(|| server.note(note));
            }
            Ok(Input::Message(Message::Request(request)))
                if request.method == STATUS && server.phase == Phase::Running =>
            {
                server.ask_for_survey(&jobs);
                server.waiting.push((server.last_job, request));
                server.answer_waiting();
            }
            Ok(Input::Message(Message::Request(request))) => server.answer(request),
            Ok(Input::Surveyed(survey)) if server.phase == Phase::Running => server.take(survey),
            Ok(Input::Message(_) | Input::Surveyed(_)) => {}
            Err(RecvTimeoutError::Timeout) if server.is_stale => server.catch_up(),
            Err(RecvTimeoutError::Timeout) => server.ask_for_survey(&jobs),
            Ok(Input::End) | Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    server.phase == Phase::ShutDown
}

/// A panic costs one message. Nothing that lasts is changed halfway.
fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

impl Server<'_> {
    fn catch_up(&mut self) {
        if self.is_stale && self.phase == Phase::Running {
            guarded(|| self.publish());
        }
    }

    /// Does nothing unless one is due.
    fn ask_for_survey(&mut self, jobs: &Sender<Job>) {
        self.catch_up();
        if self.pause.take().is_none() {
            return;
        }
        // A file that lies in no workspace and no repository has no project worth a walk.
        let repositories = self
            .roots_in_use
            .iter()
            .filter(|(_, is_repository)| **is_repository);
        self.last_job += 1;
        let _ = jobs.send(Job {
            number: self.last_job,
            documents: self.documents.without_caches(),
            folders: self
                .documents
                .folders
                .iter()
                .chain(repositories.map(|(root, _)| root))
                .cloned()
                .collect(),
            looks_for_changes: !self.documents.abilities.sends_file_events,
        });
    }

    fn take(&mut self, survey: Survey) {
        // One that nobody asked for has seen a change on disk.
        if survey.number == self.survey.number {
            self.documents.look_afresh();
        }
        (self.survey, self.is_stale) = (survey, true);
        self.answer_waiting();
        if self.documents.abilities.shows_rule_pages {
            self.catch_up();
            notify("taskdrift/surveyed", json!({}));
        }
    }

    fn answer_waiting(&mut self) {
        let done = self.survey.number;
        let ready: Vec<_> = self
            .waiting
            .extract_if(.., |(number, _)| *number <= done)
            .collect();
        ready
            .into_iter()
            .for_each(|(_, request)| self.answer(request));
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        self.catch_up();
        let failed = (
            ErrorCode::InternalError,
            "taskdrift failed on this request".to_owned(),
        );
        send(
            match guarded(|| self.result_of(&method, params)).unwrap_or(Err(failed)) {
                Ok(result) => Response::new_ok(id, result),
                Err((code, message)) => Response::new_err(id, code as i32, message),
            },
        );
    }

    /// Nothing for one that is malformed.
    fn note(&mut self, Notification { method, params }: Notification) -> Option<()> {
        let documents = &mut self.documents;
        let path = |uri: &Value| path_of(&Uri(uri.as_str()?.to_owned()));
        match method.as_str() {
            "initialized" if documents.abilities.sends_file_events => watch_files(),
            "textDocument/didOpen" => documents.open(
                from_value::<DidOpenTextDocumentParams>(params)
                    .ok()?
                    .text_document,
            )?,
            "textDocument/didChange" => {
                let changed: DidChangeTextDocumentParams = from_value(params).ok()?;
                let (uri, version) = (
                    changed.text_document.text_document_identifier.uri,
                    changed.text_document.version,
                );
                documents.change(&uri, version, changed.content_changes);
                self.is_stale = true;
                if self.shown.contains_key(&path_of(&uri)?) {
                    self.pause = Some(PAUSE_AFTER_TYPING);
                }
                return Some(());
            }
            "textDocument/didClose" => drop(
                documents
                    .open
                    .remove(&path(&params["textDocument"]["uri"])?),
            ),
            "workspace/didChangeWorkspaceFolders" => {
                let [added, removed] =
                    ["added", "removed"].map(|key| folders(&params["event"][key]));
                documents.folders.retain(|folder| !removed.contains(folder));
                documents.folders.extend(added);
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {}
            _ => return None,
        }
        documents.look_afresh();
        (self.is_stale, self.pause) = (true, Some(PAUSE_AFTER_EVENT));
        Some(())
    }
}

/// Any file may be evidence. The reflog changes with each commit and each change of branch.
fn watch_files() {
    let options =
        json!({"watchers": [{"globPattern": "**/*"}, {"globPattern": "**/.git/logs/HEAD"}]});
    let registration = json!({"id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": options});
    send(Request::new(
        0.into(),
        "client/registerCapability".to_owned(),
        json!({"registrations": [registration]}),
    ));
}

/// Of a list of workspace folders.
fn folders(list: &Value) -> Vec<PathBuf> {
    let uris = list
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|folder| folder["uri"].as_str());
    uris.filter_map(|uri| path_of(&Uri(uri.to_owned())))
        .collect()
}
