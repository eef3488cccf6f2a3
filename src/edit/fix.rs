//! `check --fix`: applies the fixes that findings carry.

use std::sync::Arc;

use super::sync::sync;
use super::{Edit, EditOptions};
use crate::compare::Change;
use crate::diagnostic::{Finding, Fix};
use crate::formats::schema::Schema;
use crate::model::Status;
use crate::source::text::clip;
use crate::source::{Source, Span, paths, splice};
use crate::spec::{Pair, Spec};

/// One fix can uncover another, as a mended box uncovers drift, but no chain is longer than this.
const MOST_ROUNDS: usize = 4;

/// `check` gives a spec's findings, each with a fix only if that may be applied.
pub fn fix(
    spec: &Spec,
    team_schema: Option<&Schema>,
    options: &EditOptions,
    check: &dyn Fn(&Spec) -> Vec<Finding>,
) -> Edit {
    let mut edit = Edit::new(spec);
    let mut round = fix_once(spec, &check(spec), options);
    for _ in 0..MOST_ROUNDS {
        let Some(done) = round else { break };
        edit.after = done.after;
        edit.changes.extend(done.changes);
        let fixed = Spec::parse(&edit.after, team_schema);
        round = fix_once(&fixed, &check(&fixed), options);
    }
    edit
}

/// Replacements come first, since a sync needs files that can be read.
fn fix_once(spec: &Spec, findings: &[Finding], options: &EditOptions) -> Option<Edit> {
    let mut edit = Edit::new(spec);
    for source in [&mut edit.after.markdown, &mut edit.after.json]
        .into_iter()
        .flatten()
    {
        *source = replace(source, findings, &mut edit.changes);
    }
    if !edit.changed_files().is_empty() {
        return Some(edit);
    }
    if findings
        .iter()
        .any(|finding| finding.fix == Some(Fix::Sync))
    {
        safe_sync(spec, options)
    } else {
        None
    }
}

/// The file with the replacements that the findings have for it. Each is noted in `changes`.
pub fn replace(
    source: &Arc<Source>,
    findings: &[Finding],
    changes: &mut Vec<String>,
) -> Arc<Source> {
    let mut edits: Vec<(Span, String)> = Vec::new();
    for finding in findings {
        if let Some(Fix::Replace { path, span, text }) = &finding.fix
            && *path == source.path
        {
            edits.push((*span, text.clone()));
        }
    }
    edits.sort();
    // What overlaps an earlier replacement waits for the next round.
    edits.dedup_by(|later, earlier| later.0.start < earlier.0.end);
    if edits.is_empty() {
        return Arc::clone(source);
    }
    for (span, text) in &edits {
        let (name, line) = (paths::name(&source.path), source.position(span.start).line);
        changes.push(format!(
            "{name}:{line}: `{}` is now `{}`",
            clip(source.text[span.range()].trim()),
            clip(text.trim())
        ));
    }
    source.with_text(splice(&source.text, edits))
}

/// Git need not be asked, since all that it would be asked about is work that is undone.
pub fn can_sync_safely(spec: &Spec) -> bool {
    let options = EditOptions {
        now: jiff::Timestamp::UNIX_EPOCH,
        force: false,
        root_name: "",
        committed: &|| None,
    };
    safe_sync(spec, &options).is_some()
}

/// What sync would do, unless it would refuse, change nothing, or undo any work.
fn safe_sync(spec: &Spec, options: &EditOptions) -> Option<Edit> {
    if spec.pair().is_some_and(undoes_work) {
        return None;
    }
    sync(spec, options)
        .ok()
        .filter(|edit| !edit.changed_files().is_empty())
}

/// Whether a sync would reopen or remove a task that is not pending, or take another for it.
fn undoes_work(pair: Pair) -> bool {
    let has_work = |task: usize| pair.file.tasks[task].status != Some(Status::Pending);
    let reopens = pair.comparison.matches().any(|task| {
        let (old, new) = (
            pair.file.tasks[task.json].status,
            pair.comparison.right_status[task.markdown],
        );
        old != Some(new) && (old == Some(Status::Pass) || new == Status::Pending)
    });
    let removes = pair
        .comparison
        .changes
        .iter()
        .any(|&change| matches!(change, Change::Extra(task) if has_work(task)));
    reopens || removes || pair.comparison.guesses.iter().any(|&task| has_work(task))
}
