//! The language server. It holds no rule and no fix of its own, and writes no file.

mod actions;
mod diagnostics;
mod documents;
mod positions;
mod requests;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use actions::Abilities;
use documents::{Document, Documents};
use gen_lsp_types::{
    DidChangeTextDocumentParams, DidOpenTextDocumentParams, PublishDiagnosticsParams, Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use positions::path_of;
use serde_json::{Value, from_value, json};

use crate::diagnostic::Error;
use crate::report::CurrentFolder;
use crate::snapshot::take_warnings;
use crate::source::text::printable;

/// A client may send no file events, so an idle server looks again now and then. It rests at least this
/// long, and fifty times as long as a look takes.
const SHORTEST_REST: Duration = Duration::from_secs(1);

#[derive(Default)]
struct Server<'c> {
    config_file: Option<&'c Path>,
    documents: Documents,
    abilities: Abilities,
    /// What the client shows, by decoded path.
    shown: BTreeMap<PathBuf, PublishDiagnosticsParams>,
    /// The roots whose trouble has been shown, and is not mended yet.
    troubled: BTreeSet<PathBuf>,
    /// Each is shown once.
    warnings: BTreeSet<String>,
    is_stale: bool,
    is_shut_down: bool,
}

/// Serves stdin and stdout. Returns whether the client asked it to shut down before it ended.
pub fn run(config_file: Option<&Path>) -> bool {
    let inbox = read_messages();
    let mut server = Server {
        config_file,
        ..Server::default()
    };
    let mut rest = SHORTEST_REST;
    loop {
        // A burst of changes is checked once, when no message is waiting.
        let patience = if server.is_stale {
            Duration::ZERO
        } else {
            rest
        };
        match inbox.recv_timeout(patience) {
            Ok(Message::Notification(notification)) if notification.method == "exit" => break,
            Ok(Message::Notification(notification)) => {
                guarded(|| server.note(notification));
            }
            Ok(Message::Request(request)) => server.answer(request),
            Ok(Message::Response(_)) => {}
            Err(RecvTimeoutError::Timeout) => {
                let start = Instant::now();
                if !server.is_stale {
                    server.documents.caches.get_mut().clear();
                }
                guarded(|| server.publish());
                rest = SHORTEST_REST.max(50 * start.elapsed());
            }
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    server.is_shut_down
}

/// A message that cannot be read is lost, and no more.
fn read_messages() -> Receiver<Message> {
    let (sender, inbox) = mpsc::channel();
    std::thread::spawn(move || {
        loop {
            match Message::read(&mut io::stdin().lock()) {
                Ok(Some(message)) => drop(sender.send(message)),
                Err(error) if error.kind() == ErrorKind::InvalidData => {}
                Ok(None) | Err(_) => break,
            }
        }
    });
    inbox
}

/// A panic costs one message. Nothing that lasts is changed halfway.
fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

fn send(message: impl Into<Message>) {
    // If the client has gone, its end of stdin closes too.
    let _ = message.into().write(&mut io::stdout().lock());
}

impl Server<'_> {
    fn answer(&mut self, Request { id, method, params }: Request) {
        if self.is_stale {
            guarded(|| self.publish());
        }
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
            "textDocument/didOpen" => {
                let opened = from_value::<DidOpenTextDocumentParams>(params)
                    .ok()?
                    .text_document;
                let document = Document {
                    uri: opened.uri,
                    version: opened.version,
                    text: opened.text.into(),
                };
                documents.open.insert(path_of(&document.uri)?, document);
            }
            "textDocument/didChange" => {
                let changed: DidChangeTextDocumentParams = from_value(params).ok()?;
                let document = changed.text_document;
                documents.change(
                    &document.text_document_identifier.uri,
                    document.version,
                    changed.content_changes,
                );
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
        if method != "textDocument/didChange" {
            documents.caches.get_mut().clear();
        }
        self.is_stale = true;
        Some(())
    }

    /// Sends what differs from what the client shows.
    fn publish(&mut self) {
        self.is_stale = false;
        let (mut now, mut troubled) = (BTreeMap::new(), BTreeSet::new());
        for open in self.documents.projects() {
            let by_file =
                diagnostics::of_project(&open, self.config_file).unwrap_or_else(|error| {
                    if !self.troubled.contains(&open.project.root) {
                        show_trouble(&error);
                    }
                    troubled.insert(open.project.root.clone());
                    BTreeMap::new()
                });
            for (path, diagnostics) in by_file {
                let (uri, version) = (open.uri(&path), open.version(&path));
                now.extend(path_of(&uri).map(|file| {
                    (
                        file,
                        PublishDiagnosticsParams {
                            uri,
                            version,
                            diagnostics,
                        },
                    )
                }));
            }
        }
        for warning in take_warnings() {
            if self.warnings.insert(warning.clone()) {
                show_message(WARNING, &format!("taskdrift {warning}"));
            }
        }
        let publish = |params: &PublishDiagnosticsParams| {
            send(Notification::new(
                "textDocument/publishDiagnostics".to_owned(),
                params,
            ))
        };
        for (file, old) in &self.shown {
            if !now.contains_key(file) && !old.diagnostics.is_empty() {
                publish(&PublishDiagnosticsParams {
                    uri: old.uri.clone(),
                    version: None,
                    diagnostics: Vec::new(),
                });
            }
        }
        for (file, new) in &now {
            if self.shown.get(file) != Some(new) {
                publish(new);
            }
        }
        (self.shown, self.troubled) = (now, troubled);
    }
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

/// The protocol's types of message.
const ERROR: u8 = 1;
const WARNING: u8 = 2;

fn show_trouble(error: &Error) {
    let place = error.label.as_ref().map_or(String::new(), |label| {
        format!("{}:{}: ", label.path(), label.start().line)
    });
    let message = format!(
        "taskdrift cannot run: {place}{}",
        CurrentFolder::default().phrase(&error.message)
    );
    show_message(ERROR, &message);
}

fn show_message(kind: u8, message: &str) {
    send(Notification::new(
        "window/showMessage".to_owned(),
        json!({"type": kind, "message": printable(message)}),
    ));
}
