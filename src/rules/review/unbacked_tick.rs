//! Work that is newly called done, while none of the files that it names is there.

use super::excuses::{expects_no_file, starts_with_removal};
use crate::analysis::{Revision, Spec};
use crate::compare::history::EventKind;
use crate::diagnostic::{Command, Phrase, phrase};
use crate::formats::assignment::Stage;
use crate::model::file_key;
use crate::rules::assignments::stages_in_base;
use crate::rules::{Context, Findings};
use crate::snapshot::Lookup;
use crate::source::text::{clip, clip_to, list as listed};
use crate::source::{Span, paths};
use crate::syntax::markdown::is_certain_path;

/// A path may be meant from any folder. This many that fit are tried against the ignore rules.
const MOST_ANCHORS: usize = 20;
const LONGEST_SHOWN_PATH: usize = 200;

/// The named files that are not there, by their place among the names.
enum Absence {
    Untracked(Vec<usize>),
    All,
}

pub fn unbacked_tick(context: &Context, findings: &mut Findings) {
    let Some(lookup) = context.project.and_then(|project| project.lookup()) else {
        return;
    };
    add_for_tasks(context, lookup, findings);
    add_for_assignments(context, lookup, findings);
}

fn add_for_tasks(context: &Context, lookup: &Lookup, findings: &mut Findings) {
    let (Some(list), Some(revision)) =
        (context.revision.and_then(Revision::list), context.revision)
    else {
        return;
    };
    // Such a list tells of work from before it was committed, and the files may have gone since.
    let is_new = revision.base.is_none();
    if is_new && context.spec().is_some_and(Spec::is_archived) {
        return;
    }
    for task in revision
        .events_of(EventKind::Ticked)
        .filter_map(|event| event.new)
    {
        let named = list.named_files(task);
        let Some(absence) = absence(&named, lookup, || expects_no_file(list, task, &named)) else {
            continue;
        };
        if is_new
            && matches!(absence, Absence::All)
            && named.iter().any(|path| lookup.was_deleted(path))
        {
            continue;
        }
        let (shown, what, help) = describe(context, &named, &absence, "untick the task");
        findings
            .add(
                format!("task {} is ticked, but {what}", list.name(task)),
                list.label(Span::of(named[shown], &list.source.text), "not there"),
                help,
            )
            .related([list.label_status(task, "newly ticked")])
            .task(list.id(task));
    }
}

fn add_for_assignments(context: &Context, lookup: &Lookup, findings: &mut Findings) {
    let mut completed = context
        .assignments()
        .iter()
        .filter(|file| file.stage() == Some(Stage::Completed))
        .peekable();
    let Some(earlier) = completed.peek().and_then(|_| stages_in_base(context)) else {
        return;
    };
    for file in completed {
        if earlier
            .get(file.name())
            .is_some_and(|stages| stages.contains(&Stage::Completed))
        {
            continue;
        }
        let outputs: Vec<_> = file
            .output_files
            .iter()
            .filter(|item| is_certain_path(file_key(&item.text)))
            .collect();
        let named: Vec<&str> = outputs.iter().map(|item| file_key(&item.text)).collect();
        let is_removal = || file.description.as_deref().is_some_and(starts_with_removal);
        let Some(absence) = absence(&named, lookup, is_removal) else {
            continue;
        };
        let (shown, what, help) = describe(context, &named, &absence, "leave the assignment open");
        let label = file.label_output(outputs[shown].index, "not there");
        findings.add(
            format!("{} is completed, but {what}", clip(file.name())),
            label,
            help,
        );
    }
}

fn absence(named: &[&str], lookup: &Lookup, is_excused: impl FnOnce() -> bool) -> Option<Absence> {
    let untracked: Vec<usize> = (0..named.len())
        .filter(|&at| lookup.is_untracked(named[at]))
        .collect();
    if !untracked.is_empty() {
        return Some(Absence::Untracked(untracked));
    }
    // Listing the repository is the dear part, so it comes last.
    let is_backed = named.is_empty()
        || named
            .iter()
            .any(|path| lookup.exists(path) || lookup.is_out_of_sight(path))
        || is_excused()
        || named.iter().any(|path| may_be_elsewhere(path, lookup));
    (!is_backed).then_some(Absence::All)
}

/// Work lands in other folders and under other extensions, and some of it is never committed.
fn may_be_elsewhere(path: &str, lookup: &Lookup) -> bool {
    let (Some(inventory), Some((first, rest))) = (lookup.inventory(), path.split_once('/')) else {
        return true;
    };
    let anchors = inventory.folders_named(first);
    let is_unseen = |path: &str| inventory.is_in_other_repository(path) || lookup.is_ignored(path);
    inventory.has_name_like(paths::name(path))
        || anchors.is_empty()
        || is_unseen(path)
        || anchors
            .iter()
            .take(MOST_ANCHORS)
            .filter(|anchor| *anchor != first)
            .any(|anchor| is_unseen(&paths::join(anchor, rest)))
}

/// The name to underline, the words after "but", and the help.
fn describe(
    context: &Context,
    named: &[&str],
    absence: &Absence,
    undo: &str,
) -> (usize, String, Phrase) {
    let (absent, help): (Vec<usize>, Phrase) = match absence {
        Absence::Untracked(absent) => {
            let files = absent.iter().map(|&at| named[at].to_owned()).collect();
            (
                absent.clone(),
                phrase![
                    "it is on disk, but untracked: run `",
                    Command::GitAdd { files },
                    "`"
                ],
            )
        }
        Absence::All => (
            (0..named.len()).collect(),
            format!("if the work went elsewhere, correct the path; if it is not done, {undo}")
                .into(),
        ),
    };
    let files = listed(
        absent
            .iter()
            .map(|&at| format!("`{}`", clip_to(named[at], LONGEST_SHOWN_PATH))),
        "and",
    );
    let verb = if absent.len() == 1 { "is" } else { "are" };
    let is_commit = context.project.is_some_and(|project| project.is_commit());
    let place = if is_commit {
        "this commit"
    } else {
        "the work tree"
    };
    (absent[0], format!("{files} {verb} not in {place}"), help)
}
