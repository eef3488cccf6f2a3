//! The answers to the client's requests.

use gen_lsp_types::{CodeActionParams, TextDocumentPositionParams};
use lsp_server::ErrorCode;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::actions::{self, Abilities, FIX_ALL, QUICK_FIX};
use super::documents::OpenProject;
use super::positions::Units;
use super::{Server, folders};
use crate::commands::{Reference, Workspace};
use crate::source::text::printable;

type Failure = (ErrorCode, String);

impl Server<'_> {
    pub(super) fn result_of(&mut self, method: &str, params: Value) -> Result<Value, Failure> {
        Ok(match method {
            _ if self.is_shut_down => {
                return Err((
                    ErrorCode::InvalidRequest,
                    "the server has shut down".to_owned(),
                ));
            }
            "initialize" => self.initialize(&params),
            "shutdown" => {
                self.is_shut_down = true;
                Value::Null
            }
            "textDocument/codeAction" => {
                json!(self.code_actions(&parse(params)?).unwrap_or_default())
            }
            "textDocument/definition" => json!(
                self.reference(&parse(params)?)
                    .map(|(open, found)| open.location(&found.target))
            ),
            "textDocument/hover" => {
                json!(self.reference(&parse(params)?).and_then(|(open, found)| {
                    let contents =
                        json!({"kind": "plaintext", "value": printable(found.words.as_ref()?)});
                    Some(json!({"contents": contents, "range": open.location(&found.origin).range}))
                }))
            }
            _ => {
                return Err((
                    ErrorCode::MethodNotFound,
                    format!("taskdrift does not know {method}"),
                ));
            }
        })
    }

    fn initialize(&mut self, params: &Value) -> Value {
        const WHOLE_TEXT: u8 = 1;
        let has = |list: &Value, word: &str| {
            list.as_array()
                .is_some_and(|list| list.iter().any(|one| one == word))
        };
        let edits = &params["capabilities"]["workspace"]["workspaceEdit"];
        self.abilities = Abilities {
            checks_versions: edits["documentChanges"] == true,
            creates_files: has(&edits["resourceOperations"], "create"),
        };
        let (units, encoding) = if has(
            &params["capabilities"]["general"]["positionEncodings"],
            "utf-8",
        ) {
            (Units::Utf8, "utf-8")
        } else {
            (Units::Utf16, "utf-16")
        };
        self.documents.units = units;
        self.documents.folders = folders(&params["workspaceFolders"]);
        self.documents
            .folders
            .extend(folders(&json!([{"uri": params["rootUri"]}])));
        json!({
            "serverInfo": {"name": "taskdrift", "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "positionEncoding": encoding,
                "textDocumentSync": {"openClose": true, "change": WHOLE_TEXT, "save": true},
                "codeActionProvider": {"codeActionKinds": [QUICK_FIX, FIX_ALL]},
                "definitionProvider": true,
                "hoverProvider": true,
                "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
            },
        })
    }

    /// Any trouble has been shown with the diagnostics.
    fn code_actions(&self, asked: &CodeActionParams) -> Option<Vec<Value>> {
        let (open, path) = self.documents.project_of(&asked.text_document.uri)?;
        actions::at(&open, &path, asked, self.abilities, self.config_file).ok()
    }

    fn reference(
        &self,
        asked: &TextDocumentPositionParams,
    ) -> Option<(OpenProject<'_>, Reference)> {
        let (open, path) = self.documents.project_of(&asked.text_document.uri)?;
        let offset = open
            .units
            .offset(&open.documents[&path].text, asked.position);
        let found = Workspace::open_for_editor(&open.project, self.config_file)
            .ok()?
            .reference_at(&path, offset)?;
        Some((open, found))
    }
}

fn parse<T: DeserializeOwned>(params: Value) -> Result<T, Failure> {
    serde_json::from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}
