//! The fixes for findings, as edits for the client to make.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use gen_lsp_types::{CodeActionParams, Range};
use rustc_hash::FxHashSet;
use serde_json::{Map, Value, json};

use super::diagnostics;
use super::documents::OpenProject;
use crate::commands::{StaleList, Workspace};
use crate::diagnostic::{Error, Finding, Fix, Label, TextEdit};
use crate::edit::Edit;
use crate::rules::accepting_comment;
use crate::source::{Source, splice};
use crate::storage::store::digest;

pub const QUICK_FIX: &str = "quickfix";
pub const FIX_ALL: &str = "source.fixAll.taskdrift";

/// Each file as it is, and its new text.
type Rewrites = Vec<(Arc<Source>, String)>;

pub struct Action {
    /// What names it again, however the files have changed meanwhile.
    pub key: String,
    /// All of it but its edit.
    pub outline: Value,
    pub edit: Value,
}

/// They are worked out from the buffers and files as they are now, whatever diagnostics the client still shows.
pub fn at(
    open: &OpenProject,
    path: &str,
    asked: &CodeActionParams,
    stale: &[StaleList],
    config_file: Option<&Path>,
) -> Result<Vec<Action>, Error> {
    let workspace = Workspace::open_for_editor(&open.project, config_file)?;
    let (report, _) = workspace.check_files(&[path], stale)?;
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
    let [mut fixes, mut choices, mut comments]: [Vec<Action>; 3] = Default::default();
    // One edit of a whole spec settles many findings, and is offered once.
    let mut settled = FxHashSet::default();
    for finding in report.findings.iter().filter(|_| is_wanted(QUICK_FIX)) {
        let Some(side) = diagnostics::sides(finding).find(is_in_range) else {
            continue;
        };
        let action = |title: &str, is_of_spec: bool, is_preferred: bool, rewrites: Rewrites| {
            let diagnostics = [diagnostics::at(open, finding, side)];
            Some(Action {
                key: key_of(finding, title, is_of_spec),
                outline: json!({"title": title, "kind": QUICK_FIX, "isPreferred": is_preferred, "diagnostics": diagnostics}),
                edit: workspace_edit(open, &rewrites)?,
            })
        };
        if let Some(fix) = &finding.fix {
            let is_sync = fix.sync_changes.is_some();
            if settled.insert(key_of(finding, &fix.title, is_sync)) {
                fixes.extend(action(&fix.title, is_sync, true, of_fix(fix)));
            }
        }
        let is_of_spec = finding.tasks.is_none();
        if settled.insert(key_of(finding, finding.rule.id, is_of_spec)) {
            let others = workspace.choices(finding).into_iter();
            let others =
                others.filter(|(title, _)| settled.insert(key_of(finding, title, is_of_spec)));
            choices.extend(
                others.filter_map(|(title, edit)| action(title, is_of_spec, false, of_edit(&edit))),
            );
        }
        let comment = accepting_comment(finding)
            .and_then(|fix| action(&fix.title, false, false, of_fix(&fix)));
        comments.extend(comment.filter(|new| comments.iter().all(|known| known.edit != new.edit)));
    }
    let mut actions: Vec<Action> = [fixes, choices, comments].into_iter().flatten().collect();
    if is_wanted(FIX_ALL) {
        let rewrites: Rewrites = workspace
            .fix_all(&report, path)
            .iter()
            .flat_map(of_edit)
            .collect();
        let outline = json!({"title": "Fix all that taskdrift can", "kind": FIX_ALL});
        let edit = workspace_edit(open, &rewrites).filter(|_| !rewrites.is_empty());
        actions.extend(edit.map(|edit| Action {
            key: FIX_ALL.to_owned(),
            outline,
            edit,
        }));
    }
    Ok(actions)
}

fn key_of(finding: &Finding, title: &str, is_of_spec: bool) -> String {
    let own = (!is_of_spec).then(|| {
        (
            finding.identities().next(),
            &finding.message,
            finding.main.start().line,
        )
    });
    digest((title, &finding.scope, own))
}

fn of_fix(fix: &Fix) -> Rewrites {
    let mut by_file: BTreeMap<&str, Vec<&TextEdit>> = BTreeMap::new();
    for edit in &fix.edits {
        by_file.entry(&edit.source.path).or_default().push(edit);
    }
    let rewrite = |edits: Vec<&TextEdit>| {
        let replacements = edits
            .iter()
            .map(|edit| (edit.span, edit.text.clone()))
            .collect();
        (
            Arc::clone(&edits[0].source),
            splice(&edits[0].source.text, replacements),
        )
    };
    by_file.into_values().map(rewrite).collect()
}

fn of_edit(edit: &Edit) -> Rewrites {
    let files = edit.changed_files().into_iter();
    files
        .map(|file| {
            (
                file.new
                    .with_text(file.old.map_or("", |old| &old.text).to_owned()),
                file.new.text.clone(),
            )
        })
        .collect()
}

/// Nothing if it needs a new file that the client cannot make.
fn workspace_edit(open: &OpenProject, rewrites: &Rewrites) -> Option<Value> {
    let by_file = rewrites.iter().map(|(source, text)| {
        let edits: Vec<_> = TextEdit::by_lines(source, text)
            .iter()
            .map(|edit| open.units.edit(edit))
            .collect();
        (&*source.path, edits)
    });
    let is_new =
        |path: &str| open.version(path).is_none() && !open.project.root.join(path).exists();
    let needs_file = rewrites.iter().any(|(source, _)| is_new(&source.path));
    if !open.abilities.checks_versions && !needs_file {
        let changes: Map<String, Value> = by_file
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
    (open.abilities.creates_files || !needs_file).then(|| json!({"documentChanges": steps}))
}
