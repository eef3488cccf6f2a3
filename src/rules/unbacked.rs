//! Work that is newly called done, while none of the files that it names is there.

use super::assignments::stages_in_base;
use super::{Context, Findings};
use crate::compare::history::EventKind;
use crate::diagnostic::{Command, Phrase, phrase};
use crate::formats::assignment::Stage;
use crate::formats::list::TaskList;
use crate::model::file_key;
use crate::snapshot::Lookup;
use crate::source::text::{clip, clip_to, list as listed};
use crate::source::{Span, paths};
use crate::syntax::markdown::{self, is_certain_path};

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
    let (Some(list), Some(revision)) = (context.list(), context.revision) else {
        return;
    };
    for task in revision
        .events_of(EventKind::Ticked)
        .filter_map(|event| event.new)
    {
        let named = list.named_files(task);
        let Some(absence) = absence(&named, lookup, || expects_no_file(list, task, &named)) else {
            continue;
        };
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

/// Whether the task is about removing a file, or says itself that it was not done.
fn expects_no_file(list: &TaskList, task: usize, named: &[&str]) -> bool {
    const NOT_DONE: [&str; 10] = [
        "skipped",
        "deferred",
        "not needed",
        "not required",
        "n/a",
        "superseded",
        "obsolete",
        "cancelled",
        "スキップ",
        "跳过",
    ];
    let description = list.description(task);
    let lowered = description.to_lowercase();
    starts_with_removal(description)
        || named
            .iter()
            .any(|path| is_marked_removed(&list.source.text, Span::of(path, &list.source.text)))
        || markdown::is_struck(list.entry(task), &list.source.text)
        || NOT_DONE.iter().any(|words| lowered.contains(words))
}

fn is_removal_word(word: &str) -> bool {
    const STEMS: [&str; 9] = [
        "remov", "delet", "drop", "retir", "deprecat", "elimin", "supprim", "entfern", "удал",
    ];
    let word = word
        .trim_matches(|c: char| !c.is_alphabetic())
        .to_lowercase();
    !word.starts_with("dropdown") && STEMS.iter().any(|stem| word.starts_with(stem))
}

/// Chinese, Japanese and Korean may put the verb anywhere.
fn starts_with_removal(description: &str) -> bool {
    let mut words = description
        .split_whitespace()
        .filter(|word| !word.starts_with(['[', '(']));
    words.next().is_some_and(is_removal_word)
        || ["删除", "刪除", "移除", "削除", "廃止", "삭제"]
            .iter()
            .any(|verb| description.contains(verb))
}

/// As in `and delete the old src/a.py`, or `src/a.py (removed)`.
fn is_marked_removed(text: &str, path: Span) -> bool {
    const WORDS_BEFORE: usize = 4;
    let before = text[..path.start]
        .rsplit(['\n', '\r'])
        .next()
        .unwrap_or_default();
    let mut words_before = before
        .split_whitespace()
        .rev()
        .filter(|word| *word != "`")
        .take(WORDS_BEFORE);
    // In `add a delete button to src/a.tsx`, the file is where the work goes.
    let verb = words_before
        .find(|word| is_removal_word(word) || matches!(*word, "in" | "to" | "at" | "into"));
    let after = text[path.end..]
        .trim_start_matches(['`', ' ', '*'])
        .strip_prefix('(');
    verb.is_some_and(is_removal_word)
        || after
            .and_then(|note| note.split_whitespace().next())
            .is_some_and(is_removal_word)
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
