//! The answers to the client's requests.

use gen_lsp_types::{Code, CodeActionParams, TextDocumentPositionParams, Uri};
use lsp_server::ErrorCode;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::actions::{self, Action, FIX_ALL, QUICK_FIX};
use super::documents::{Abilities, OpenProject};
use super::positions::{Units, path_of};
use super::{PAUSE_AFTER_EVENT, Phase, STATUS, Server, folders};
use crate::commands::{Project, Reference, StaleList, Workspace};
use crate::rules;
use crate::source::text::printable;

type Failure = (ErrorCode, String);

impl Server<'_> {
    pub(super) fn result_of(&mut self, method: &str, params: Value) -> Result<Value, Failure> {
        Ok(match method {
            _ if self.phase == Phase::ShutDown => {
                return Err((
                    ErrorCode::InvalidRequest,
                    "the server has shut down".to_owned(),
                ));
            }
            "initialize" => self.initialize(&params),
            _ if self.phase == Phase::Starting => {
                return Err((
                    ErrorCode::ServerNotInitialized,
                    "the server is not initialized".to_owned(),
                ));
            }
            "shutdown" => {
                self.survey.number = u64::MAX;
                self.answer_waiting();
                self.phase = Phase::ShutDown;
                Value::Null
            }
            "textDocument/codeAction" => self.offer_actions(&parse(params)?),
            "codeAction/resolve" => self.resolve(params)?,
            "textDocument/definition" => {
                json!(
                    self.reference(&parse(params)?)
                        .and_then(|(open, found)| Some(open.location(&found.target?)))
                )
            }
            "textDocument/hover" => json!(self.hover(&parse(params)?)),
            "taskdrift/rulePage" => json!(
                params["rule"]
                    .as_str()
                    .and_then(rules::find)
                    .map(|check| check.rule.page)
            ),
            STATUS => self.status(&params),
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
        let [workspace, actions] = [
            &params["capabilities"]["workspace"],
            &params["capabilities"]["textDocument"]["codeAction"],
        ];
        (self.phase, self.pause) = (Phase::Running, Some(PAUSE_AFTER_EVENT));
        self.documents.abilities = Abilities {
            resolves_edits: actions["dataSupport"] == true
                && has(&actions["resolveSupport"]["properties"], "edit"),
            sends_file_events: workspace["didChangeWatchedFiles"]["dynamicRegistration"] == true,
            shows_rule_pages: params["initializationOptions"]["rulePages"] == true,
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
                "codeActionProvider": {"codeActionKinds": [QUICK_FIX, FIX_ALL], "resolveProvider": true},
                "definitionProvider": true,
                "hoverProvider": true,
                "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
            },
        })
    }

    fn status(&self, params: &Value) -> Value {
        let is_excluded = || {
            let file = path_of(&Uri(params["uri"].as_str()?.to_owned()))?;
            let (project, path) = Project::of_file(&file, &self.documents.folders);
            Some(
                Workspace::open_for_editor(&project, self.config_file)
                    .ok()?
                    .excludes(&path),
            )
        };
        json!({"specs": self.survey.specs, "trouble": self.troubles.values().next(), "excluded": is_excluded() == Some(true)})
    }

    /// Any trouble has been shown with the diagnostics.
    fn actions(&self, asked: &CodeActionParams) -> Vec<Action> {
        let all = || {
            let (open, path) = self.documents.project_of(&asked.text_document.uri)?;
            actions::at(
                &open,
                &path,
                asked,
                self.stale_lists(&open),
                self.config_file,
            )
            .ok()
        };
        all().unwrap_or_default()
    }

    /// An edit that is kept until it is chosen would erase whatever changed meanwhile.
    fn offer_actions(&self, asked: &CodeActionParams) -> Value {
        let question = json!({"textDocument": asked.text_document, "range": asked.range, "context": {"diagnostics": []}});
        let offer = |Action {
                         key,
                         mut outline,
                         edit,
                     }| {
            if self.documents.abilities.resolves_edits {
                outline["data"] = json!({"question": question, "key": key});
            } else {
                outline["edit"] = edit;
            }
            outline
        };
        self.actions(asked).into_iter().map(offer).collect()
    }

    fn resolve(&mut self, mut action: Value) -> Result<Value, Failure> {
        if action["data"].is_null() {
            return Ok(action);
        }
        self.documents.look_afresh();
        let mut all = self
            .actions(&parse(action["data"]["question"].clone())?)
            .into_iter();
        let gone = (
            ErrorCode::RequestFailed,
            "the files have changed, and this fix no longer applies".to_owned(),
        );
        action["edit"] = all
            .find(|fresh| action["data"]["key"] == fresh.key)
            .ok_or(gone)?
            .edit;
        Ok(action)
    }

    fn hover(&self, asked: &TextDocumentPositionParams) -> Option<Value> {
        let Some((open, found)) = self.reference(asked) else {
            return self.rule_page_at(asked);
        };
        let lines: Vec<_> = found.lines.iter().map(|line| printable(line)).collect();
        Some(
            json!({"contents": {"kind": "plaintext", "value": lines.join("\n")}, "range": open.location(&found.origin).range}),
        )
    }

    /// For a client that has no other way to it.
    fn rule_page_at(&self, asked: &TextDocumentPositionParams) -> Option<Value> {
        let shown = self.shown.get(&path_of(&asked.text_document.uri)?)?;
        let mut all = shown.all.iter().map(|(_, diagnostic)| diagnostic);
        let here = all.find(|one| {
            (one.range.start.line..=one.range.end.line).contains(&asked.position.line)
        })?;
        let Some(Code::String(rule)) = here
            .code
            .as_ref()
            .filter(|_| !self.documents.abilities.shows_rule_pages)
        else {
            return None;
        };
        Some(json!({"contents": {"kind": "markdown", "value": rules::find(rule)?.rule.page}}))
    }

    fn stale_lists(&self, open: &OpenProject) -> &[StaleList] {
        self.survey
            .stale
            .get(&open.project.root)
            .map_or(&[], Vec::as_slice)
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
            .reference_at(&path, offset, self.stale_lists(&open))?;
        Some((open, found))
    }
}

fn parse<T: DeserializeOwned>(params: Value) -> Result<T, Failure> {
    serde_json::from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}
