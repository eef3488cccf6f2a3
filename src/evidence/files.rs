//! Evidence: the files that pending tasks name came with them or after them.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::places::Places;
use super::{Evidence, Fact, pending_tasks};
use crate::analysis::Spec;
use crate::formats::list::{NamedFile, Role, TaskList};
use crate::model::ListIndex;
use crate::snapshot::{Commit, FileChange};
use crate::source::Source;
use crate::syntax::markdown::notes::Parts;

/// With no verb to go by, it takes this many files.
const MANY_FILES: usize = 3;

/// How a file that a pending task names came to be there.
#[derive(Clone)]
enum Arrival {
    Absent,
    /// Before the task, or in a way that proves nothing.
    Earlier,
    Uncommitted,
    In(Arc<Commit>),
}

struct Mention {
    task: ListIndex,
    file: NamedFile,
    /// Whether an earlier task names it too.
    is_repeat: bool,
    /// Whether one that is not pending does.
    is_shared: bool,
}

pub fn evidence(spec: &Spec, list: &TaskList, places: Places) -> Vec<Evidence> {
    if !list.may_name_files() {
        return Vec::new();
    }
    let is_new_path = |path: &str| {
        places
            .find(path)
            .is_some_and(|path| places.lookup.may_be_new(&path))
    };
    let mut open = list.indices().filter(|&task| list.is_open(task));
    if !open.any(|task| list.paths_near(task).any(|path| is_new_path(&path))) {
        return Vec::new();
    }
    let mentions = mentions(spec, list);
    let is_new = |mention: &Mention| is_new_path(&mention.file.path);
    // With a base, the history is asked only if the change brings one of the files.
    if !mentions.iter().any(is_new) {
        return Vec::new();
    }
    let mut dating = Dating {
        list,
        places,
        versions: FxHashMap::default(),
    };
    let arrivals: Vec<Arrival> = mentions
        .iter()
        .map(|mention| dating.arrival(mention))
        .collect();
    let has_come = |arrival: &Arrival| matches!(arrival, Arrival::Uncommitted | Arrival::In(_));
    let own = || {
        mentions
            .iter()
            .zip(&arrivals)
            .filter(|(mention, _)| !mention.is_repeat && !mention.is_shared)
    };
    let came = own().filter(|(_, arrival)| has_come(arrival)).count();
    let absent = own()
        .filter(|(_, arrival)| matches!(arrival, Arrival::Absent))
        .count();
    let are_many = came >= MANY_FILES && came >= absent;

    let mut landed = Vec::new();
    for (mention, arrival) in mentions.iter().zip(&arrivals) {
        let is_own = !mention.is_repeat && !mention.is_shared;
        let is_told = match mention.file.role {
            Role::Created => !mention.is_repeat,
            Role::CreatedIn => is_own,
            _ => is_own && are_many,
        };
        let commit = match arrival {
            _ if !is_told || !is_new(mention) => continue,
            Arrival::Uncommitted => None,
            Arrival::In(commit) => Some(Arc::clone(commit)),
            Arrival::Absent | Arrival::Earlier => continue,
        };
        let (path, span) = (mention.file.path.clone(), mention.file.span);
        landed.push(Evidence {
            task: mention.task,
            fact: Fact::File { path, span, commit },
        });
    }
    landed
}

/// The files of the pending tasks.
fn mentions(spec: &Spec, list: &TaskList) -> Vec<Mention> {
    let pending: FxHashSet<ListIndex> = pending_tasks(spec, list).into_iter().collect();
    let mut mentions = Vec::new();
    let (mut seen, mut shared) = (FxHashSet::default(), FxHashSet::default());
    for task in list.indices().filter(|_| !pending.is_empty()) {
        let is_pending = pending.contains(&task);
        // An open parent only sums its subtasks up.
        if !is_pending && !list.tree.is_leaf(task) && !list.is_ticked(task) {
            continue;
        }
        for file in list.named_files(task) {
            let is_repeat = !seen.insert(file.path.clone());
            if !is_pending {
                shared.insert(file.path);
            } else if file.role != Role::NotExpected {
                mentions.push(Mention {
                    task,
                    file,
                    is_repeat,
                    is_shared: false,
                });
            }
        }
    }
    for mention in &mut mentions {
        mention.is_shared = shared.contains(&mention.file.path);
    }
    mentions
}

struct Dating<'d> {
    list: &'d TaskList<'d>,
    places: Places<'d>,
    /// The list as commits have it, by their age.
    versions: FxHashMap<usize, Option<Arc<Source>>>,
}

impl Dating<'_> {
    fn arrival(&mut self, mention: &Mention) -> Arrival {
        let lookup = self.places.lookup;
        let Some(path) = self.places.find(&mention.file.path) else {
            return Arrival::Absent;
        };
        if self.places.is_planning(&path) {
            return Arrival::Earlier;
        }
        if lookup.versions.current.is_empty(&path) {
            return Arrival::Absent;
        }
        let list = &*self.list.source.path;
        if !lookup.is_in_tip(&path) {
            let is_work = !lookup.is_ignored(&path) && !lookup.is_ignored(list);
            return if is_work {
                Arrival::Uncommitted
            } else {
                Arrival::Earlier
            };
        }
        if !lookup.is_in_tip(list) {
            return Arrival::Earlier;
        }
        let listed = lookup.history.arrival_of(list, usize::MAX);
        match lookup
            .history
            .arrival_of(&path, listed.map_or(usize::MAX, |(commit, _)| commit.age))
        {
            Some((commit, FileChange::Added))
                if !commit.is_first && self.was_pending_in(&commit, mention) =>
            {
                Arrival::In(commit)
            }
            _ => Arrival::Earlier,
        }
    }

    /// Whether the commit's list names the file, and nobody has noted anything on the task since.
    fn was_pending_in(&mut self, commit: &Commit, mention: &Mention) -> bool {
        let (list, history) = (self.list, &self.places.lookup.history);
        let read = || {
            Some(Source::new(
                String::new(),
                Ok(history.file_in(commit, &list.source.path)?),
            ))
        };
        let Some(then) = self.versions.entry(commit.age).or_insert_with(read) else {
            return false;
        };
        let written = list.text(mention.file.span);
        let notes = Parts::of(list.entry(mention.task).description.first_line()).notes;
        then.text.contains(written) && notes.iter().all(|note| then.text.contains(note))
    }
}
