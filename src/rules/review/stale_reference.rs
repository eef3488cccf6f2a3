//! A prerequisite or a citation that kept its number, while what it meant was given another.

use std::borrow::Cow;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::compare::Matching;
use crate::diagnostic::Label;
use crate::formats::list::TaskList;
use crate::formats::requirements::{Citation, Number, RequirementKind, Statement, statements};
use crate::model::ListIndex;
use crate::rules::{Context, Findings};
use crate::snapshot::Snapshot;
use crate::source::text::{clip, quoted};
use crate::source::{Source, Span, paths};

/// A list, its base version, and which task is which.
#[derive(Clone, Copy)]
struct ListPair<'v> {
    old: &'v TaskList<'v>,
    new: &'v TaskList<'v>,
    matching: &'v Matching<ListIndex>,
}

pub fn stale_reference(context: &Context, findings: &mut Findings) {
    let Some((revision, new)) = context.reviewed_by_hand() else {
        return;
    };
    let matching = revision
        .delta
        .as_ref()
        .and_then(|delta| delta.matching.as_ref());
    let (Some(old), Some(matching), true) =
        (revision.old_list(), matching, context.list().is_some())
    else {
        return;
    };
    let versions = ListPair { old, new, matching };
    add_prerequisites(versions, findings);
    for kind in RequirementKind::ALL {
        add_citations(context, versions, kind, findings);
    }
}

/// Of a task's references, those that it had before and that were not brought up to date. `moved` gives
/// the new number of what an old one named.
fn stale<T: Copy + Eq + Hash>(
    before: &[T],
    now: &[T],
    moved: impl Fn(T) -> Option<T>,
) -> FxHashSet<T> {
    let [before, now]: [FxHashSet<T>; 2] = [before, now].map(|all| all.iter().copied().collect());
    let right: FxHashSet<T> = before
        .iter()
        .map(|&one| moved(one).unwrap_or(one))
        .collect();
    // Once some were edited, a number that is right for any of the old ones is taken to be meant.
    let is_stale = |one: T| {
        moved(one).is_some_and(|new| {
            now != right && (before == now || !(right.contains(&one) || now.contains(&new)))
        })
    };
    before
        .intersection(&now)
        .copied()
        .filter(|&one| is_stale(one))
        .collect()
}

fn add_prerequisites(ListPair { old, new, matching }: ListPair, findings: &mut Findings) {
    let moved = |id: &str| {
        let was = old.find(id).filter(|&was| !matching.is_guess(was))?;
        matching.new_of[was].filter(|&now| new.find(id) != Some(now) && !new.has_line_id(now))
    };
    for task in new.indices() {
        let Some(was) = matching.old_of[task] else {
            continue;
        };
        let (before, now) = (awaited_ids(old, was), awaited_ids(new, task));
        let [before_ids, now_ids] =
            [&before, &now].map(|ends| ends.iter().map(|&(id, _)| id).collect::<Vec<_>>());
        let stale = stale(&before_ids, &now_ids, |id| Some(new.written_id(moved(id)?)));
        for (id, is_in_range) in now.into_iter().filter(|(id, _)| stale.contains(id)) {
            let (Some(meant), Some(other)) = (moved(id), new.find(id)) else {
                continue;
            };
            let right = new.written_id(meant);
            let message = format!(
                "task {} waits for {}, but {} is now task {}",
                new.name(task),
                clip(id),
                quoted(new.description(meant)),
                clip(right)
            );
            let label = new.label(
                Span::of(id, &new.source.text),
                format!("now names {}", quoted(new.description(other))),
            );
            let finding = findings.add(message, label, format!("write {}", clip(right)));
            finding
                .task(new.id(task))
                .field(id)
                .hint_if(new.is_ticked(task));
            // The tasks between a range's ends may have changed too.
            if !is_in_range {
                finding.replace_with(right.to_owned());
            }
        }
    }
}

/// Each id as it is written, and whether it is an end of a range.
fn awaited_ids<'l>(list: &'l TaskList, task: ListIndex) -> Vec<(&'l str, bool)> {
    let mut ids = Vec::new();
    for prerequisite in list.prerequisites(task) {
        ids.push((prerequisite.first, prerequisite.last.is_some()));
        if let Some(Cow::Borrowed(last)) = prerequisite.last {
            ids.push((last, true));
        }
    }
    ids
}

fn add_citations(
    context: &Context,
    ListPair { old, new, matching }: ListPair,
    kind: RequirementKind,
    findings: &mut Findings,
) {
    let base = context
        .places()
        .and_then(|places| places.lookup.versions.base);
    let (Some(source), Some(base)) = (context.readable_sibling(kind.file()), base) else {
        return;
    };
    let earlier = Source::new(
        String::new(),
        base.read(&paths::join(paths::parent(&old.source.path), kind.file())),
    );
    if earlier.error.is_some() || earlier.text == source.text {
        return;
    }
    let (before, now) = (
        statements(&earlier.text, kind),
        statements(&source.text, kind),
    );
    let (old_by_words, new_by_words) = (by_words(&before), by_words(&now));
    let moved = |number: &Number| {
        let words = &*before.get(number)?.words;
        old_by_words.get(words).copied()??;
        new_by_words
            .get(words)
            .copied()?
            .filter(|meant| meant.number != *number)
    };
    let (old_citations, new_citations) = (by_task(old, kind), by_task(new, kind));
    for task in new.indices() {
        let earlier = matching.old_of[task].and_then(|was| old_citations.get(&was));
        let (Some(earlier), Some(citations)) = (earlier, new_citations.get(&task)) else {
            continue;
        };
        let [earlier, cited] = [earlier, citations].map(|all| {
            all.iter()
                .map(|citation| &citation.number)
                .collect::<Vec<_>>()
        });
        let stale = stale(&earlier, &cited, |number| Some(&moved(number)?.number));
        for citation in citations
            .iter()
            .filter(|citation| stale.contains(&citation.number))
        {
            let (Some(meant), Some(other)) = (moved(&citation.number), now.get(&citation.number))
            else {
                continue;
            };
            let written = new.text(citation.span);
            let right = renumbered(written, &meant.number);
            let message = format!(
                "task {} cites {}, but {} is now {right}",
                new.name(task),
                clip(written),
                quoted(&meant.words)
            );
            let label = new.label(citation.span, format!("now names {}", quoted(&other.words)));
            let finding = findings.add(message, label, format!("write {right}"));
            finding
                .against(Label::new(source, meant.line, "what it meant"))
                .task(new.id(task))
                .hint_if(new.is_ticked(task))
                .field(written);
            if !citation.is_in_range && written.ends_with(|c: char| c.is_ascii_digit()) {
                finding.replace_with(right);
            }
        }
    }
}

/// Words that stand twice name nothing.
fn by_words(all: &FxHashMap<Number, Statement>) -> FxHashMap<&str, Option<&Statement>> {
    let mut by_words = FxHashMap::default();
    for statement in all.values().filter(|statement| !statement.words.is_empty()) {
        by_words
            .entry(&*statement.words)
            .and_modify(|only| *only = None)
            .or_insert(Some(statement));
    }
    by_words
}

fn by_task(list: &TaskList, kind: RequirementKind) -> FxHashMap<ListIndex, Vec<Citation>> {
    let mut by_task: FxHashMap<ListIndex, Vec<Citation>> = FxHashMap::default();
    for citation in kind.citations(list) {
        if let Some(task) = list.task_at(citation.span.start) {
            by_task.entry(task).or_default().push(citation);
        }
    }
    by_task
}

/// `FR-002` with another number, and as many digits.
fn renumbered(written: &str, number: &Number) -> String {
    let digits = written.trim_start_matches(|c: char| !c.is_ascii_digit());
    let prefix = &written[..written.len() - digits.len()];
    let width = if digits.starts_with('0') {
        digits.len()
    } else {
        0
    };
    format!("{prefix}{:0>width$}", number.to_string())
}
