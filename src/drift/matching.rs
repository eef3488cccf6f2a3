//! Which old task each new one is, when ids may have moved.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::markdown::{id, plain_words};
use crate::model::{TaskFile, TaskList};

/// A task, as far as matching cares.
pub struct Candidate<'a> {
    pub id: &'a str,
    words: String,
    /// Of a wrapped description, since JSON may hold no more.
    first_line: String,
}

impl<'a> Candidate<'a> {
    pub fn all_listed(list: &TaskList<'a>) -> Vec<Self> {
        let candidate = |task: usize| {
            let description = &list.entry(task).description;
            let (words, first_line) = (plain_words(&description.text), plain_words(description.first_line()));
            Self { id: list.tasks[task].id, words, first_line }
        };
        (0..list.tasks.len()).map(candidate).collect()
    }

    /// Beside a list that calls task 1 `1.0`, the JSON's `1.0` is task `1`.
    pub fn all_stored(file: &'a TaskFile, list: Option<&TaskList>) -> Vec<Self> {
        let uses_zeros = list
            .is_some_and(|list| (0..list.tasks.len()).any(|t| list.entry(t).id != Some(list.tasks[t].id)));
        let candidate = |task: &'a crate::model::JsonTask| {
            let is_own_id = list.and_then(|list| list.find(&task.id).map(|at| list.tasks[at].id == task.id));
            let short = task
                .id
                .strip_suffix(".0")
                .filter(|short| uses_zeros && is_own_id != Some(true) && file.find(short).is_none());
            let words = plain_words(task.description.as_deref().unwrap_or_default());
            Self { id: short.unwrap_or(&task.id), first_line: words.clone(), words }
        };
        file.tasks.iter().map(candidate).collect()
    }
}

/// For each old task, the new one that it is.
///
/// Parents are matched before their subtasks, so that a renumbered parent takes its subtasks along even where
/// every parent has a "Write tests". Then come id and description, a unique description, and the id alone.
pub fn match_tasks(old: &[Candidate], new: &[Candidate]) -> Vec<Option<usize>> {
    let mut matcher =
        Matcher { old, new, new_of: vec![None; old.len()], is_taken: vec![false; new.len()], depth: 0 };
    let old_by_id: FxHashMap<&str, usize> = old.iter().enumerate().map(|(at, task)| (task.id, at)).collect();
    let deepest = new.iter().map(|task| id::depth(task.id)).max().unwrap_or(0);
    for depth in 0..=deepest {
        matcher.depth = depth;
        let moved_parent = |task: &Candidate| {
            let (parent, _) = task.id.rsplit_once('.')?;
            let now = new[matcher.new_of[*old_by_id.get(parent)?]?].id;
            (now != parent).then_some(now)
        };
        let moved_to: Vec<Option<&str>> = old.iter().map(moved_parent).collect();
        let parent_of = |at: usize| id::prefixes(new[at].id).next();
        let number = |id| str::rsplit(id, '.').next();
        let words = [|task: &Candidate| task.words.clone(), |task: &Candidate| task.first_line.clone()];
        for words in words {
            matcher.pair_by(
                |at| Some((moved_to[at]?, number(old[at].id), words(&old[at]))),
                |at| Some((parent_of(at)?, number(new[at].id), words(&new[at]))),
            );
            matcher.pair_by(
                |at| Some((moved_to[at]?, words(&old[at]))),
                |at| Some((parent_of(at)?, words(&new[at]))),
            );
        }
        for words in words {
            matcher
                .pair_by(|at| Some((old[at].id, words(&old[at]))), |at| Some((new[at].id, words(&new[at]))));
        }
        for words in words {
            matcher.pair_by(|at| Some(words(&old[at])), |at| Some(words(&new[at])));
        }
        matcher.pair_by(
            |at| Some((moved_to[at]?, number(old[at].id))),
            |at| Some((parent_of(at)?, number(new[at].id))),
        );
        matcher.pair_by(|at| Some(old[at].id), |at| Some(new[at].id));
    }
    matcher.new_of
}

pub fn is_renumbered(old: &[Candidate], new: &[Candidate]) -> bool {
    let moved = |(task, now): (&Candidate, Option<usize>)| now.is_some_and(|now| new[now].id != task.id);
    old.iter().zip(match_tasks(old, new)).any(moved)
}

struct Matcher<'m> {
    old: &'m [Candidate<'m>],
    new: &'m [Candidate<'m>],
    new_of: Vec<Option<usize>>,
    is_taken: Vec<bool>,
    depth: usize,
}

impl Matcher<'_> {
    /// Pairs the unmatched tasks of the current depth whose key is unique on both sides.
    fn pair_by<K: Hash + Eq>(
        &mut self,
        old_key: impl Fn(usize) -> Option<K>,
        new_key: impl Fn(usize) -> Option<K>,
    ) {
        let unique = |tasks: &[Candidate],
                      is_free: &dyn Fn(usize) -> bool,
                      key: &dyn Fn(usize) -> Option<K>| {
            let mut found: FxHashMap<K, Option<usize>> = FxHashMap::default();
            for at in (0..tasks.len()).filter(|&at| is_free(at) && id::depth(tasks[at].id) == self.depth) {
                if let Some(key) = key(at) {
                    found.entry(key).and_modify(|only| *only = None).or_insert(Some(at));
                }
            }
            found
        };
        let old = unique(self.old, &|at| self.new_of[at].is_none(), &old_key);
        let new = unique(self.new, &|at| !self.is_taken[at], &new_key);
        for (key, old) in old {
            if let (Some(old), Some(&Some(new))) = (old, new.get(&key)) {
                (self.new_of[old], self.is_taken[new]) = (Some(new), true);
            }
        }
    }
}
