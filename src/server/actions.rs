//! The fixes that findings carry, as edits for the client to make.

use std::collections::BTreeMap;
use std::path::Path;

use gen_lsp_types::{CodeActionParams, Range};
use serde_json::{Map, Value, json};

use super::diagnostics;
use super::documents::OpenProject;
use crate::commands::{Outcome, Workspace, WriteOptions};
use crate::diagnostic::{Error, Label, TextEdit};
use crate::edit::ChangedFile;
use crate::rules::accepting_comment;

pub const QUICK_FIX: &str = "quickfix";
pub const FIX_ALL: &str = "source.fixAll.taskdrift";

/// What the client can do with an edit.
#[derive(Clone, Copy, Default)]
pub struct Abilities {
    /// It refuses one for a buffer that has changed since.
    pub checks_versions: bool,
    pub creates_files: bool,
}

/// They are worked out from the buffers as they are now, whatever diagnostics the client still shows.
pub fn at(
    open: &OpenProject,
    path: &str,
    asked: &CodeActionParams,
    abilities: Abilities,
    config_file: Option<&Path>,
) -> Result<Vec<Value>, Error> {
    let workspace = Workspace::open_for_editor(&open.project, config_file)?;
    let (report, _) = workspace.check_files(&[path])?;
    let only: Option<Vec<String>> =
        serde_json::from_value(json!(asked.context.only)).unwrap_or_default();
    let is_wanted = |kind: &str| {
        let covers = |wanted: &String| kind == wanted || kind.starts_with(&format!("{wanted}."));
        only.as_ref().is_none_or(|only| only.iter().any(covers))
    };
    let is_in_range = |side: &&Label| {
        let Range { start, end } = open.units.range(&side.source, side.span);
        side.path() == path
            && start.line <= asked.range.end.line
            && asked.range.start.line <= end.line
    };
    let (mut fixes, mut comments) = (Vec::new(), Vec::new());
    for finding in report.findings.iter().filter(|_| is_wanted(QUICK_FIX)) {
        let Some(side) = diagnostics::sides(finding).find(is_in_range) else {
            continue;
        };
        let comment = accepting_comment(finding);
        for (fix, actions, is_preferred) in [
            (finding.fix.as_deref(), &mut fixes, true),
            (comment.as_ref(), &mut comments, false),
        ] {
            // One sync mends many findings.
            if let Some(fix) = fix
                && let Some(edit) = workspace_edit(open, &fix.edits, abilities)
                && actions.iter().all(|known: &Value| known["edit"] != edit)
            {
                let diagnostics = [diagnostics::at(open, finding, side)];
                actions.push(json!({"title": fix.title, "kind": QUICK_FIX, "isPreferred": is_preferred, "diagnostics": diagnostics, "edit": edit}));
            }
        }
    }
    fixes.append(&mut comments);
    if is_wanted(FIX_ALL) {
        let options = WriteOptions {
            now: jiff::Timestamp::now(),
            force: false,
            is_dry_run: true,
        };
        let edits: Vec<TextEdit> = workspace
            .fix(&report, options)
            .iter()
            .flat_map(text_edits)
            .collect();
        if let Some(edit) = workspace_edit(open, &edits, abilities).filter(|_| !edits.is_empty()) {
            fixes.push(
                json!({"title": "Fix all that taskdrift can", "kind": FIX_ALL, "edit": edit}),
            );
        }
    }
    Ok(fixes)
}

fn text_edits(outcome: &Outcome) -> Vec<TextEdit> {
    let Outcome::Edited(edit) = outcome else {
        return Vec::new();
    };
    let towards = |file: ChangedFile| {
        let old = file.old.map_or("", |old| &old.text);
        TextEdit::towards(&file.new.with_text(old.to_owned()), &file.new.text)
    };
    edit.changed_files().into_iter().map(towards).collect()
}

/// Nothing if it needs a new file that the client cannot make.
fn workspace_edit(open: &OpenProject, edits: &[TextEdit], abilities: Abilities) -> Option<Value> {
    let mut by_file: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for edit in edits {
        by_file
            .entry(&edit.source.path)
            .or_default()
            .push(open.units.edit(edit));
    }
    let is_new =
        |path: &str| open.version(path).is_none() && !open.project.root.join(path).exists();
    let needs_file = by_file.keys().any(|path| is_new(path));
    if !abilities.checks_versions && !needs_file {
        let changes: Map<String, Value> = by_file
            .iter()
            .map(|(path, edits)| (open.uri(path).0, json!(edits)))
            .collect();
        return Some(json!({"changes": changes}));
    }
    let mut steps = Vec::new();
    for (path, edits) in by_file {
        if is_new(path) {
            steps.push(json!({"kind": "create", "uri": open.uri(path)}));
        }
        steps.push(json!({"textDocument": {"uri": open.uri(path), "version": open.version(path)}, "edits": edits}));
    }
    (abilities.creates_files || !needs_file).then(|| json!({"documentChanges": steps}))
}
