//! `check --fix`: applies the fixes that findings carry.

use std::sync::Arc;

use super::sync::sync;
use super::{Edit, EditOptions};
use crate::analysis::{Pair, Spec};
use crate::compare::Change;
use crate::diagnostic::{Finding, Fix, Level, TextEdit, phrase};
use crate::formats::schema::Schema;
use crate::model::{JsonIndex, Status};
use crate::source::text::clip;
use crate::source::{Source, Span, paths, splice};

/// One fix can uncover another, as a mended box uncovers drift, but no chain is longer than this.
const MOST_ROUNDS: usize = 4;

/// `check` gives a spec's findings, with their fixes.
pub fn fix(
    spec: &Spec,
    team_schema: Option<&Schema>,
    check: &dyn Fn(&Spec) -> Vec<Finding>,
) -> Edit {
    let mut edit = Edit::new(spec);
    let mut round = fix_once(spec, &check(spec));
    for _ in 0..MOST_ROUNDS {
        let Some(done) = round else { break };
        edit.after = done.after;
        edit.changes.extend(done.changes);
        let fixed = Spec::parse(&edit.after, team_schema);
        round = fix_once(&fixed, &check(&fixed));
    }
    edit
}

/// Replacements come first, since a sync needs files that can be read.
fn fix_once(spec: &Spec, findings: &[Finding]) -> Option<Edit> {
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
    let mut fixes = findings.iter().filter_map(|finding| finding.fix.as_deref());
    let sync = fixes.find(|fix| fix.sync_changes.is_some())?;
    for TextEdit { source, span, text } in &sync.edits {
        edit.after = edit
            .after
            .with_json(splice(&source.text, vec![(*span, text.clone())]));
    }
    edit.changes = sync.sync_changes.clone()?;
    Some(edit)
}

/// The file with the replacements that the findings have for it. Each is noted in `changes`.
pub fn replace(
    source: &Arc<Source>,
    findings: &[Finding],
    changes: &mut Vec<String>,
) -> Arc<Source> {
    let fixes = findings.iter().filter_map(|finding| finding.fix.as_deref());
    let mut edits: Vec<(Span, String)> = fixes
        .filter(|fix| fix.sync_changes.is_none())
        .flat_map(|fix| &fix.edits)
        .filter(|edit| edit.source.path == source.path)
        .map(|edit| (edit.span, edit.text.clone()))
        .collect();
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

/// Gives each finding that a sync would mend the edit that it would make, unless it would refuse,
/// change nothing, or undo any work. Where it would refuse, the help says what to do instead.
pub fn add_sync_fixes(spec: &Spec, findings: &mut [Finding], options: &EditOptions) {
    let mut outcome = None;
    for finding in findings.iter_mut().filter(|finding| finding.wants_sync) {
        // A warning is no ground for giving a team a file that it does not keep.
        if spec.files.json.is_none() && finding.level != Level::Error {
            continue;
        }
        match outcome.get_or_insert_with(|| sync(spec, options).map(|edit| sync_fix(spec, edit))) {
            Ok(fix) => finding.fix = fix.clone(),
            Err(refusal)
                if refusal.findings.is_empty() && spec.is_editable() && spec.pair().is_some() =>
            {
                finding.help = phrase![
                    format!("a plain sync refuses, since {}: ", refusal.reason),
                    refusal.help.clone()
                ];
            }
            Err(_) => {}
        }
    }
}

fn sync_fix(spec: &Spec, edit: Edit) -> Option<Arc<Fix>> {
    if edit.changed_files().is_empty() || spec.pair().is_some_and(undoes_work) {
        return None;
    }
    let new = edit.after.json?;
    let (title, old) = match edit.before.json {
        Some(old) => ("Bring tasks.json in line with tasks.md", old),
        None => ("Write tasks.json", new.with_text(String::new())),
    };
    Some(Arc::new(Fix {
        title: title.to_owned(),
        edits: vec![TextEdit::towards(&old, &new.text)],
        sync_changes: Some(edit.changes),
    }))
}

/// Whether a sync would reopen or remove a task that is not pending, or take another for it.
fn undoes_work(pair: Pair) -> bool {
    let has_work = |task: JsonIndex| pair.file.tasks[task].status != Some(Status::Pending);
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
