//! Which old task each new one is, when ids may have moved.

use rustc_hash::FxHashMap;

use crate::formats::agent_os::TaskFile;
use crate::formats::list::TaskList;
use crate::syntax::markdown::{id, plain_words};

/// A task, as far as matching cares.
pub struct Candidate<'a> {
    pub id: &'a str,
    words: String,
    /// Of a wrapped description, since JSON may hold no more.
    first_line: String,
}

impl<'a> Candidate<'a> {
    pub fn of_markdown(list: &TaskList<'a>) -> Vec<Self> {
        let candidate = |task: usize| {
            let description = &list.entry(task).description;
            let (words, first_line) = (
                plain_words(&description.text),
                plain_words(description.first_line()),
            );
            Self {
                id: list.tasks[task].id,
                words,
                first_line,
            }
        };
        (0..list.tasks.len()).map(candidate).collect()
    }

    /// Beside a list that calls task 1 `1.0`, the JSON's `1.0` is task `1`.
    pub fn of_json(file: &'a TaskFile, list: Option<&TaskList>) -> Vec<Self> {
        let uses_zeros = list.is_some_and(|list| {
            (0..list.tasks.len()).any(|t| list.entry(t).id != Some(list.tasks[t].id))
        });
        let candidate = |task: &'a crate::formats::agent_os::JsonTask| {
            let is_own_id =
                list.and_then(|list| list.find(&task.id).map(|at| list.tasks[at].id == task.id));
            let short = task.id.strip_suffix(".0").filter(|short| {
                uses_zeros && is_own_id != Some(true) && file.find(short).is_none()
            });
            let words = plain_words(task.description.as_deref().unwrap_or_default());
            Self {
                id: short.unwrap_or(&task.id),
                first_line: words.clone(),
                words,
            }
        };
        file.tasks.iter().map(candidate).collect()
    }
}

/// For each old task, the new one that it is.
///
/// Parents are matched before their subtasks, so that a renumbered parent takes its subtasks along even where
/// every parent has a "Write tests". Then come id and description, a unique description, and the id alone.
pub fn match_tasks(old: &[Candidate], new: &[Candidate]) -> Vec<Option<usize>> {
    use Clue::{Id, Number, Parent, Words};
    const PASSES: [&[Clue]; 6] = [
        &[Parent, Number, Words],
        &[Parent, Words],
        &[Id, Words],
        &[Words],
        &[Parent, Number],
        &[Id],
    ];
    let mut matcher = Matcher {
        old,
        new,
        new_of: vec![None; old.len()],
        is_taken: vec![false; new.len()],
    };
    let old_by_id: FxHashMap<&str, usize> = old
        .iter()
        .enumerate()
        .map(|(at, task)| (task.id, at))
        .collect();
    let new_parents: Vec<Option<&str>> = new
        .iter()
        .map(|task| id::prefixes(task.id).next())
        .collect();
    for depth in 0..=new.iter().map(|task| id::depth(task.id)).max().unwrap_or(0) {
        let moved_parent = |task: &Candidate| {
            let parent = id::prefixes(task.id).next()?;
            Some(new[matcher.new_of[*old_by_id.get(parent)?]?].id).filter(|&now| now != parent)
        };
        let moved_parents: Vec<Option<&str>> = old.iter().map(moved_parent).collect();
        for clues in PASSES {
            for is_first_line in [false, true]
                .into_iter()
                .filter(|&first| !first || clues.contains(&Words))
            {
                matcher.pair(
                    Pass {
                        depth,
                        clues,
                        is_first_line,
                    },
                    &moved_parents,
                    &new_parents,
                );
            }
        }
    }
    matcher.new_of
}

pub fn is_renumbered(old: &[Candidate], new: &[Candidate]) -> bool {
    let moved =
        |(task, now): (&Candidate, Option<usize>)| now.is_some_and(|now| new[now].id != task.id);
    old.iter().zip(match_tasks(old, new)).any(moved)
}

/// Something that two tasks must have in common to be paired.
#[derive(Clone, Copy, PartialEq)]
enum Clue {
    /// The parent's id, which for an old task is where its renumbered parent went.
    Parent,
    /// The last part of the id.
    Number,
    Id,
    Words,
}

#[derive(Clone, Copy)]
struct Pass {
    depth: usize,
    clues: &'static [Clue],
    is_first_line: bool,
}

impl Pass {
    /// The free tasks of this depth by their clues. Clues that several have lead to none.
    fn index<'t>(
        self,
        tasks: &'t [Candidate],
        parents: &[Option<&'t str>],
        is_free: impl Fn(usize) -> bool,
    ) -> FxHashMap<Vec<&'t str>, Option<usize>> {
        let mut found: FxHashMap<Vec<&str>, Option<usize>> = FxHashMap::default();
        for (at, task) in tasks
            .iter()
            .enumerate()
            .filter(|&(at, task)| is_free(at) && id::depth(task.id) == self.depth)
        {
            let read = |clue: &Clue| match clue {
                Clue::Parent => parents[at],
                Clue::Number => task.id.rsplit('.').next(),
                Clue::Id => Some(task.id),
                Clue::Words => Some(if self.is_first_line {
                    &*task.first_line
                } else {
                    &task.words
                }),
            };
            if let Some(key) = self.clues.iter().map(read).collect() {
                found
                    .entry(key)
                    .and_modify(|only| *only = None)
                    .or_insert(Some(at));
            }
        }
        found
    }
}

struct Matcher<'m> {
    old: &'m [Candidate<'m>],
    new: &'m [Candidate<'m>],
    new_of: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Matcher<'_> {
    fn pair(&mut self, pass: Pass, old_parents: &[Option<&str>], new_parents: &[Option<&str>]) {
        let old = pass.index(self.old, old_parents, |at| self.new_of[at].is_none());
        let new = pass.index(self.new, new_parents, |at| !self.is_taken[at]);
        for (clues, old) in old {
            if let (Some(old), Some(&Some(new))) = (old, new.get(&clues)) {
                (self.new_of[old], self.is_taken[new]) = (Some(new), true);
            }
        }
    }
}

/// For each task of the markdown, the JSON's task with its id.
pub fn by_id(list: &TaskList, file: &TaskFile) -> Vec<Option<usize>> {
    let mut json_of = Vec::with_capacity(list.tasks.len());
    for task in 0..list.tasks.len() {
        let found = file
            .find(list.id(task))
            .or_else(|| file.find(list.written_id(task)));
        // `1.0` is only another name for task 1 while no task has it as its own.
        json_of.push(found.filter(|&json| list.find(file.id(json)) == Some(task)));
    }
    json_of
}

/// For each task of the markdown, the JSON's task that it was before any renumbering.
pub fn by_likeness(list: &TaskList, file: &TaskFile) -> Vec<Option<usize>> {
    let old = Candidate::of_json(file, Some(list));
    let mut json_of = vec![None; list.tasks.len()];
    for (json, markdown) in match_tasks(&old, &Candidate::of_markdown(list))
        .iter()
        .enumerate()
    {
        if let Some(markdown) = *markdown {
            json_of[markdown] = Some(json);
        }
    }
    json_of
}
