//! A client of the language server.

use std::collections::BTreeMap;
use std::io::{BufReader, Write};
use std::process::{Child, Stdio};

use lsp_server::{Message, Notification, Request, ResponseError};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use crate::harness::Project;

pub struct Client<'p> {
    project: &'p Project,
    server: Child,
    answers: BufReader<std::process::ChildStdout>,
    count: i32,
    pub shown: BTreeMap<String, Vec<Value>>,
    pub messages: Vec<String>,
}

impl<'p> Client<'p> {
    pub fn start(project: &'p Project, capabilities: Value) -> Self {
        let mut client = Self::uninitialized(project);
        client
            .ask(
                "initialize",
                json!({"rootUri": client.uri(""), "capabilities": capabilities}),
            )
            .unwrap();
        client
    }

    pub fn uninitialized(project: &'p Project) -> Self {
        let mut server = project
            .taskdrift("server")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        Self {
            project,
            answers: BufReader::new(server.stdout.take().unwrap()),
            server,
            count: 0,
            shown: BTreeMap::new(),
            messages: Vec::new(),
        }
    }

    pub fn uri(&self, path: &str) -> String {
        let path = self.project.path(path).to_str().unwrap().replace('\\', "/");
        format!(
            "file:///{}",
            path.trim_start_matches('/').replace(' ', "%20")
        )
    }

    pub fn path(&self, uri: &Value) -> String {
        let decode = |uri: &str| {
            percent_decode_str(&uri.replace("///", "/"))
                .decode_utf8()
                .unwrap()
                .into_owned()
        };
        decode(uri.as_str().unwrap())
            .strip_prefix(&decode(&self.uri("")))
            .unwrap()
            .trim_start_matches('/')
            .to_owned()
    }

    pub fn send_raw(&mut self, body: &str) {
        self.send_as(&body.len().to_string(), body);
    }

    pub fn send_as(&mut self, length: &str, body: &str) {
        write!(
            self.server.stdin.as_mut().unwrap(),
            "Content-Length: {length}\r\n\r\n{body}"
        )
        .unwrap();
    }

    /// Waits, with no word to the server, until the file has this many diagnostics.
    pub fn awaits(&mut self, path: &str, number: usize) {
        while self.shown.get(path).map_or(0, Vec::len) != number {
            self.receive();
        }
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.to_owned(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.count += 1;
        Message::from(Request::new(self.count.into(), method.to_owned(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
        loop {
            if let Some(result) = self.receive() {
                return result;
            }
        }
    }

    /// Waits for one message, and returns it if it is an answer.
    pub fn receive(&mut self) -> Option<Result<Value, ResponseError>> {
        match Message::read(&mut self.answers)
            .unwrap()
            .expect("the server has ended")
        {
            Message::Response(response) => return Some(response.response_result),
            Message::Notification(Notification { method, params })
                if method == "window/showMessage" =>
            {
                self.messages.push(params["message"].to_string());
            }
            Message::Notification(Notification { params, .. }) => {
                self.shown.insert(
                    self.path(&params["uri"]),
                    params["diagnostics"].as_array().unwrap().clone(),
                );
            }
            Message::Request(request) => panic!("unasked: {request:?}"),
        }
        None
    }

    pub fn open(&mut self, path: &str, text: &str) -> &mut Self {
        self.tell("textDocument/didOpen", json!({"textDocument": {"uri": self.uri(path), "languageId": "markdown", "version": 1, "text": text}}));
        self
    }

    pub fn type_in(&mut self, path: &str, text: &str) -> &mut Self {
        self.tell("textDocument/didChange", json!({"textDocument": {"uri": self.uri(path), "version": 2}, "contentChanges": [{"text": text}]}));
        self
    }

    /// The server checks the whole project before it answers this.
    pub fn all_shown(&mut self) -> &BTreeMap<String, Vec<Value>> {
        self.ask("taskdrift/status", json!({})).unwrap();
        &self.shown
    }

    pub fn codes(&mut self, path: &str) -> Vec<String> {
        let shown = self.all_shown().get(path).into_iter().flatten();
        shown
            .map(|one| one["code"].as_str().unwrap().to_owned())
            .collect()
    }

    pub fn at(&mut self, method: &str, path: &str, line: u32, character: u32) -> Value {
        let place = json!({"textDocument": {"uri": self.uri(path)}, "position": {"line": line, "character": character}});
        self.ask(&format!("textDocument/{method}"), place).unwrap()
    }

    /// For the whole file.
    pub fn actions(&mut self, path: &str, kind: &str) -> Vec<Value> {
        let range =
            json!({"start": {"line": 0, "character": 0}, "end": {"line": 9999, "character": 0}});
        let params = json!({"textDocument": {"uri": self.uri(path)}, "range": range, "context": {"diagnostics": [], "only": [kind]}});
        self.ask("textDocument/codeAction", params)
            .unwrap()
            .as_array()
            .unwrap()
            .clone()
    }

    /// Makes an action's `changes` on disk.
    pub fn apply(&self, action: &Value) {
        for (uri, edits) in action["edit"]["changes"].as_object().unwrap() {
            let path = self.path(&json!(uri));
            let mut text: Vec<u16> = self.project.read(&path).encode_utf16().collect();
            for edit in edits.as_array().unwrap().iter().rev() {
                let [start, end] = ["start", "end"].map(|end| {
                    let [line, column] = ["line", "character"]
                        .map(|key| edit["range"][end][key].as_u64().unwrap() as usize);
                    text.split_inclusive(|&unit| unit == u16::from(b'\n'))
                        .take(line)
                        .map(<[u16]>::len)
                        .sum::<usize>()
                        + column
                });
                text.splice(start..end, edit["newText"].as_str().unwrap().encode_utf16());
            }
            self.project
                .write(&path, String::from_utf16(&text).unwrap());
        }
    }

    pub fn stop(mut self) {
        self.ask("shutdown", Value::Null).unwrap();
        self.tell("exit", Value::Null);
        assert!(self.server.wait().unwrap().success());
    }
}

impl Drop for Client<'_> {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
