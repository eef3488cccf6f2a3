//! What the client shows: the last survey, with the open files' own findings laid over it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use gen_lsp_types::PublishDiagnosticsParams;

use super::Server;
use super::diagnostics::{self, FileDiagnostics};
use super::wire::{ERROR, WARNING, notify, show_message};
use crate::commands::Workspace;
use crate::snapshot::take_warnings;

impl Server<'_> {
    /// Checks the open files, and sends what differs from what the client shows.
    pub(super) fn publish(&mut self) {
        self.is_stale = false;
        let mut now = self.survey.files.clone();
        let mut troubles = self.survey.troubles.clone();
        self.roots_in_use.clear();
        for open in self.documents.projects() {
            let root = &open.project.root;
            let files: Vec<&str> = open.documents.keys().map(String::as_str).collect();
            let stale = self.survey.stale.get(root).map_or(&[][..], Vec::as_slice);
            let workspace = Workspace::open_for_editor(&open.project, self.config_file);
            let (report, checked) =
                match workspace.and_then(|workspace| workspace.check_files(&files, stale)) {
                    Ok(checked) => checked,
                    Err(error) => {
                        troubles.insert(root.clone(), diagnostics::trouble(&error));
                        continue;
                    }
                };
            troubles.remove(root);
            if !checked.is_empty() {
                self.roots_in_use
                    .insert(open.client_root.clone(), open.project.repository.is_some());
            }
            for path in &checked {
                now.remove(&open.client_root.join(path));
                // An open task file has an entry even with no finding.
                if open.documents.contains_key(path) {
                    now.insert(
                        open.client_root.join(path),
                        Arc::new(FileDiagnostics::none(&open, path)),
                    );
                }
            }
            let scopes: BTreeSet<&String> = report.checked.iter().map(|note| &note.path).collect();
            for (file, mut fresh) in diagnostics::by_file(&open, &report.findings) {
                // A tracker also has the findings of lists that are not open.
                let others = now.get(&file).into_iter().flat_map(|old| &old.all);
                fresh
                    .all
                    .extend(others.filter(|(scope, _)| !scopes.contains(scope)).cloned());
                now.insert(file, Arc::new(fresh));
            }
        }
        now.retain(|file, _| !self.documents.has_gone(file));
        self.show_news(troubles);
        self.send_differences(now);
    }

    /// Each trouble is shown once until it is mended, and each warning once.
    fn show_news(&mut self, troubles: BTreeMap<PathBuf, String>) {
        for (_, trouble) in troubles
            .iter()
            .filter(|(root, _)| !self.troubles.contains_key(*root))
        {
            show_message(ERROR, &format!("taskdrift cannot run: {trouble}"));
        }
        self.troubles = troubles;
        for warning in take_warnings() {
            if self.warnings.insert(warning.clone()) {
                show_message(WARNING, &format!("taskdrift {warning}"));
            }
        }
    }

    fn send_differences(&mut self, now: BTreeMap<PathBuf, Arc<FileDiagnostics>>) {
        let publish =
            |params: PublishDiagnosticsParams| notify("textDocument/publishDiagnostics", params);
        for (file, old) in &self.shown {
            if !now.contains_key(file) && !old.all.is_empty() {
                publish(PublishDiagnosticsParams {
                    uri: old.uri.clone(),
                    version: None,
                    diagnostics: Vec::new(),
                });
            }
        }
        for (file, new) in &now {
            if !self
                .shown
                .get(file)
                .is_some_and(|old| Arc::ptr_eq(old, new) || old == new)
            {
                let diagnostics = new
                    .all
                    .iter()
                    .map(|(_, diagnostic)| diagnostic.clone())
                    .collect();
                publish(PublishDiagnosticsParams {
                    uri: new.uri.clone(),
                    version: new.version,
                    diagnostics,
                });
            }
        }
        self.shown = now;
    }
}
