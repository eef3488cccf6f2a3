//! Evidence: the files that a task is the first to name came with it or after it.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::places::Places;
use super::{Evidence, Fact, Question};
use crate::formats::list::{NamedFile, Role};
use crate::model::ListIndex;
use crate::snapshot::{Commit, FileChange};
use crate::source::Source;
use crate::syntax::markdown::Action;
use crate::syntax::markdown::notes::Parts;

/// With no verb to go by, it takes this many files to warn of a list.
const MANY_FILES: usize = 3;

/// A file that one of the tasks in question names.
pub struct Mention {
    pub task: ListIndex,
    file: NamedFile,
    /// The one file that it can mean.
    pub found: Option<String>,
    /// Whether it is a path, and nothing is there.
    pub is_missing: bool,
    /// Whether no earlier task names it anywhere.
    is_first: bool,
    /// Whether it is the first task to have it among its own files, or to say that it creates it.
    is_main: bool,
    /// Whether it is one of those of a task that is not in question, too.
    is_shared: bool,
}

/// How a file came to be there.
enum Arrival {
    Absent,
    /// Before the task, or in a way that proves nothing.
    Earlier,
    /// An uncommitted one has no commit.
    Since(Option<Arc<Commit>>),
}

/// Whether an open task's lines have the path of a file that may be new. That spares most lists the rest.
pub fn may_tell(question: &Question, places: Places) -> bool {
    let list = question.list;
    let is_new = |path: &str| {
        places
            .find(path)
            .is_some_and(|path| places.lookup.may_be_new(&path))
    };
    let mut open = list.indices().filter(|&task| list.is_open(task));
    list.may_name_files() && open.any(|task| list.paths_near(task).any(|path| is_new(&path)))
}

pub fn mentions(question: &Question, places: Places) -> Vec<Mention> {
    let list = question.list;
    let mut mentions = Vec::new();
    let [mut seen, mut seen_main, mut shared]: [FxHashSet<String>; 3] = Default::default();
    for task in list.indices() {
        let is_asked = question.tasks().binary_search(&task).is_ok();
        // A parent only sums its subtasks up, unless it was ticked before them.
        let is_ahead =
            || list.is_ticked(task) && list.tree.children(task).any(|child| !list.is_ticked(child));
        if !list.tree.is_leaf(task) && !is_ahead() {
            continue;
        }
        let main = list.named_files(task);
        let others = list.other_files(task, &main).into_iter().map(|file| {
            let is_main = file.role == Role::Created;
            (file, is_main)
        });
        for (file, is_main) in main.into_iter().map(|file| (file, true)).chain(others) {
            let candidates = places.candidates(&file.path);
            let found = Some(&candidates)
                .filter(|all| all.len() == 1)
                .map(|all| all[0].clone());
            let key = found.as_ref().unwrap_or(&file.path);
            let is_first = seen.insert(key.clone());
            if is_main && !is_asked {
                shared.insert(key.clone());
            }
            let is_main = is_main && seen_main.insert(key.clone());
            if is_asked && file.role != Role::NotExpected {
                let is_missing = candidates.is_empty()
                    && file.path.contains('/')
                    && !places.lookup.is_out_of_sight(&file.path);
                mentions.push(Mention {
                    task,
                    file,
                    found,
                    is_missing,
                    is_first,
                    is_main,
                    is_shared: false,
                });
            }
        }
    }
    for mention in &mut mentions {
        mention.is_shared = shared.contains(mention.found.as_ref().unwrap_or(&mention.file.path));
    }
    mentions
}

pub fn evidence(question: &Question, places: Places, mentions: &[Mention]) -> Vec<Evidence> {
    let is_new = |mention: &Mention| {
        mention
            .found
            .as_ref()
            .is_some_and(|path| places.lookup.may_be_new(path))
    };
    // With a base, the history is asked only if the change brings one of the files.
    if !mentions.iter().any(is_new) {
        return Vec::new();
    }
    let mut dating = Dating {
        question,
        places,
        versions: FxHashMap::default(),
    };
    let dated: Vec<(&Mention, Arrival)> = mentions
        .iter()
        .filter(|mention| mention.is_first || mention.is_main)
        .map(|mention| (mention, dating.arrival(mention)))
        .collect();
    let is_own = |mention: &Mention| mention.is_main && !mention.is_shared;
    let own = || dated.iter().filter(|(mention, _)| is_own(mention));
    let came = own()
        .filter(|(_, arrival)| matches!(arrival, Arrival::Since(_)))
        .count();
    let absent = own()
        .filter(|(_, arrival)| matches!(arrival, Arrival::Absent))
        .count();
    let are_many = came >= MANY_FILES && came >= absent;

    let mut found = Vec::new();
    for (mention, arrival) in dated {
        let (Arrival::Since(commit), Some(path)) = (arrival, &mention.found) else {
            continue;
        };
        let is_telling = match mention.file.role {
            Role::Created => mention.is_main,
            Role::CreatedIn => is_own(mention),
            _ => is_own(mention) && are_many,
        };
        let only_reads = !mention.file.is_created()
            && Action::only_reads(question.list.description(mention.task));
        if is_new(mention) && (is_telling || mention.is_first) && !only_reads {
            let NamedFile {
                path: written,
                span,
                ..
            } = &mention.file;
            let fact = Fact::File {
                written: written.clone(),
                path: path.clone(),
                span: *span,
                commit,
            };
            found.push(Evidence {
                task: mention.task,
                fact,
                is_telling,
            });
        }
    }
    found
}

struct Dating<'d> {
    question: &'d Question<'d>,
    places: Places<'d>,
    /// The list as commits have it, by their age.
    versions: FxHashMap<usize, Option<Arc<Source>>>,
}

impl Dating<'_> {
    fn arrival(&mut self, mention: &Mention) -> Arrival {
        let lookup = self.places.lookup;
        let path = match &mention.found {
            Some(path) if self.places.is_planning(path) => return Arrival::Earlier,
            Some(path) if !lookup.versions.current.is_empty(path) => path,
            _ => return Arrival::Absent,
        };
        if !lookup.is_in_tip(path) {
            let is_work =
                !lookup.is_ignored(path) && !lookup.is_ignored(&self.question.list.source.path);
            return if is_work {
                Arrival::Since(None)
            } else {
                Arrival::Earlier
            };
        }
        let Some(oldest) = self.question.lineage.oldest_age() else {
            return Arrival::Earlier;
        };
        match lookup.history.arrival_of(path, oldest) {
            Some((commit, FileChange::Added))
                if !commit.is_first && self.was_asked_in(&commit, mention) =>
            {
                Arrival::Since(Some(commit))
            }
            _ => Arrival::Earlier,
        }
    }

    /// Whether the commit's list names the file, and nobody has noted anything on the open task since.
    fn was_asked_in(&mut self, commit: &Commit, mention: &Mention) -> bool {
        let (list, read) = (self.question.list, || {
            self.question.lineage.list_in(&commit.id, commit.age)
        });
        let Some(then) = self.versions.entry(commit.age).or_insert_with(read) else {
            return false;
        };
        let notes = Parts::of(list.entry(mention.task).description.first_line()).notes;
        then.text.contains(list.text(mention.file.span))
            && (!list.is_open(mention.task) || notes.iter().all(|note| then.text.contains(note)))
    }
}
