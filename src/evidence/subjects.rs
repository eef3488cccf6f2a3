//! A guess about a whole list: nothing is ticked, and a commit of code is named for the spec.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Question;
use super::places::{Places, is_document};
use crate::model::Status;
use crate::snapshot::Commit;
use crate::source::paths;
use crate::syntax::markdown::{Action, Mark};
use crate::syntax::words::{bare_words, is_filler};
use crate::versions::Before;
pub fn named_commit(question: &Question, places: Places) -> Option<Arc<Commit>> {
    let Question {
        spec,
        list,
        project,
        ..
    } = question;
    let is_used = spec
        .tasks
        .all
        .iter()
        .any(|task| matches!(task.status, Some(Status::Pass | Status::InProgress)))
        || list.outline.entries.iter().any(|entry| {
            entry
                .checkbox()
                .is_some_and(|checkbox| checkbox.mark == Mark::Ticked)
        });
    let name = name_words(spec.id().name().trim_end_matches(".story"));
    let lookup = places.lookup;
    if is_used || name.len() < 2 || !lookup.is_in_tip(spec.id().list()) {
        return None;
    }
    let oldest = lookup.oldest_in_question()?;
    let first = project
        .lineage(spec.id(), oldest)
        .find(|version| !matches!(version.before, Before::At(_)));
    let since = first.map_or(oldest.saturating_add(1), |first| first.commit.age);
    let shared_with = |name: &FxHashSet<String>, commit: &Commit| {
        // Less the `feat` or `test` of a conventional commit.
        let subject = commit
            .subject
            .split_once([':', '('])
            .filter(|(kind, _)| !kind.contains(' '));
        let subject: FxHashSet<String> =
            words(subject.map_or(&commit.subject, |(_, rest)| rest)).collect();
        name & &subject
    };
    let shared = |commit: &Commit| shared_with(&name, commit);
    let is_anothers = |commit: &Commit| {
        let own = shared(commit).len();
        // Stories are many and their names alike, so commits go by their numbers.
        if list.format.is_part_of_document() {
            let number = story_numbers(spec.id().name()).next();
            let mut named = story_numbers(&commit.subject).peekable();
            return match named.peek() {
                Some(_) => named.all(|named| Some(named) != number),
                None => own < name.len(),
            };
        }
        let neighbours = project.folders_in(paths::parent(spec.path()));
        neighbours.iter().any(|other| {
            let theirs = name_words(other);
            let fit = shared_with(&theirs, commit).len();
            fit > own || (fit == own && theirs.len() < name.len())
        })
    };
    let is_the_work = |commit: &Commit| {
        let shared = shared(commit).len();
        let is_code = |path: &str| {
            !is_document(path) && !places.is_planning(path) && places.is_in_project(path)
        };
        shared >= 2
            && 2 * shared >= name.len()
            && commit.is_new
            && !commit.is_first
            && !commit.is_revert()
            && commit.files.iter().any(|path| is_code(path))
            && !is_anothers(commit)
    };
    let candidates = lookup
        .history
        .commits()
        .take(since)
        .filter(|commit| is_the_work(commit));
    let commit = candidates.max_by_key(|commit| (shared(commit).len(), commit.age))?;
    // A part of the name that subjects had before the list is the name of an area, and not of this work.
    let part = shared(&commit);
    if part != name
        && lookup
            .history
            .commits()
            .skip(since.saturating_add(1))
            .any(|earlier| shared(&earlier) == part)
    {
        return None;
    }
    Some(commit)
}

/// Less its number, date and leading verb.
fn name_words(name: &str) -> FxHashSet<String> {
    let mut words = words(name)
        .filter(|word| word.contains(char::is_alphabetic))
        .peekable();
    words.next_if(|first| Action::of_word(first).is_some());
    words.collect()
}

/// In lower case and in the singular, less those that say nothing.
fn words(text: &str) -> impl Iterator<Item = String> {
    let all = bare_words(text).into_iter();
    all.filter(|word| !is_filler(word)).map(|word| {
        word.strip_suffix('s')
            .filter(|stem| stem.len() > 2)
            .map_or(word.clone(), str::to_owned)
    })
}

/// Each `3.1` or `3-1`.
fn story_numbers(text: &str) -> impl Iterator<Item = (u32, u32)> {
    let runs = text.split(|c: char| !c.is_ascii_digit() && c != '.' && c != '-');
    runs.filter_map(|run| {
        let mut parts = run.trim_matches(['.', '-']).split(['.', '-']);
        Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
    })
}
