//! Evidence: the code has the names that a task was the first to use, and did not have them before.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::places::{Places, is_document};
use super::{Evidence, Fact, Question, Scope};
use crate::analysis::Spec;
use crate::formats;
use crate::formats::list::TaskList;
use crate::model::ListIndex;
use crate::snapshot::{CodeSearch, Lookup};
use crate::source::{Span, SpecId, in_parallel};
use crate::syntax::identifiers::identifiers;
use crate::syntax::markdown::Action;
use crate::versions::{Before, ProjectView, Sighting};

/// How many of the new names in a list's open tasks the code has.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub present: usize,
    pub total: usize,
    /// Whether the change brought one. With no base, whether there is one.
    is_news: bool,
}

impl Tally {
    pub fn is_telling(self) -> bool {
        self.is_news && self.present >= 3 && 2 * self.present >= self.total
    }
}

pub fn evidence(question: &Question) -> (Vec<Evidence>, Tally) {
    let Question {
        spec,
        list,
        project,
        ..
    } = question;
    let (mut found, mut tally) = (Vec::new(), Tally::default());
    let Some(sightings) = project
        .sightings
        .get()
        .and_then(|all| all.get(spec.id().list()))
    else {
        return (found, tally);
    };
    for (task, names) in first_uses(list, question.tasks()) {
        let (mut facts, mut has_all, mut is_news) = (Vec::new(), true, false);
        for name in names {
            match sightings.get(name) {
                Some(Sighting::Old) => continue,
                Some(Sighting::New { path, is_brought }) => {
                    let span = Span::of(name, &list.source.text);
                    facts.push(Fact::Name {
                        name: name.to_owned(),
                        span,
                        path: Arc::clone(path),
                    });
                    is_news |= is_brought;
                }
                None => has_all = false,
            }
            tally.total += 1;
        }
        tally.present += facts.len();
        tally.is_news |= is_news;
        if has_all && is_news {
            found.extend(facts.into_iter().map(|fact| Evidence {
                task,
                fact,
                is_telling: false,
            }));
        }
    }
    (found, tally)
}

/// Searches the code once for the names of all these lists, and leaves the answers with the project.
/// Until that is done, no task has evidence of this kind.
pub fn search(project: &ProjectView, specs: &[&SpecId], scope: Scope) {
    let Some(lookup) = project
        .lookup
        .as_ref()
        .filter(|lookup| lookup.has_history())
    else {
        return;
    };
    if lookup.versions.is_staged() {
        return;
    }
    let mut lists = in_parallel(specs, |&id| (id, names_of(project, id, scope)));
    lists.retain(|(_, names)| !names.is_empty());
    if lists.is_empty() {
        return;
    }
    let mut names: Vec<&str> = lists
        .iter()
        .flat_map(|(_, names)| names)
        .map(String::as_str)
        .collect();
    names.sort_unstable();
    names.dedup();
    let is_code = |path: &str| !Places::new(lookup, None).is_planning(path);
    let Some(mut code) = CodeSearch::new(lookup, &names, |path| !is_document(path), &is_code)
    else {
        return project.pass_over("", "the names in its code: the clone is partial or sparse");
    };
    if lookup
        .versions
        .base
        .is_some_and(|base| !code.has_any_gained(base))
    {
        return;
    }
    let sightings = code.read_all().map(|()| {
        let dating = Dating {
            project,
            lookup,
            code: &code,
            names: &names,
        };
        in_parallel(&lists, |(id, own)| {
            Some((id.list().to_owned(), dating.sightings(id, own)?))
        })
    });
    match sightings.filter(|_| !code.is_over_limit()) {
        Some(all) => drop(project.sightings.set(all.into_iter().flatten().collect())),
        None => project.pass_over("", "the names in its code: there is over 1 GiB to search"),
    }
}

fn names_of(project: &ProjectView, id: &SpecId, scope: Scope) -> Vec<String> {
    let has_any = |bytes: Vec<u8>| {
        // UTF-16 has NULs between its letters, and must be decoded first.
        memchr::memchr(0, &bytes).is_some()
            || identifiers(&String::from_utf8_lossy(&bytes))
                .next()
                .is_some()
    };
    if (scope == Scope::Pending && formats::is_archived(id))
        || !project.finder.snapshot.read(id.list()).is_ok_and(has_any)
    {
        return Vec::new();
    }
    project.finder.with_spec(id, |spec: &Spec| {
        let lenient = spec.read_leniently();
        let question = Question::new(lenient.as_ref().unwrap_or(spec), project, scope);
        let uses = question.map_or(Vec::new(), |question| {
            first_uses(question.list, question.tasks())
        });
        uses.into_iter()
            .flat_map(|(_, names)| names)
            .map(str::to_owned)
            .collect()
    })
}

/// For each of these tasks, the names that no earlier task uses.
fn first_uses<'a>(list: &TaskList<'a>, tasks: &[ListIndex]) -> Vec<(ListIndex, Vec<&'a str>)> {
    let mut seen = FxHashSet::default();
    let mut uses = Vec::new();
    // A parent only sums its subtasks up.
    for task in list.indices().filter(|&task| list.tree.is_leaf(task)) {
        let mut names: Vec<&str> = list.lines_of_work(task).flat_map(identifiers).collect();
        names.retain(|&name| seen.insert(name));
        let words = list.description(task);
        if !names.is_empty()
            && tasks.binary_search(&task).is_ok()
            && Action::of(words) != Some(Action::Remove)
            && !Action::only_reads(words)
        {
            uses.push((task, names));
        }
    }
    uses
}

struct Dating<'d> {
    project: &'d ProjectView<'d>,
    lookup: &'d Lookup<'d>,
    code: &'d CodeSearch<'d>,
    /// Sorted. The search knows each by its place here.
    names: &'d [&'d str],
}

impl Dating<'_> {
    /// Nothing if the history cannot tell which of the names are new.
    fn sightings(&self, id: &SpecId, own: &[String]) -> Option<FxHashMap<String, Sighting>> {
        let places = own
            .iter()
            .filter_map(|name| self.names.binary_search(&&**name).ok());
        let own: Vec<usize> = places.collect();
        let holder = |name: usize| self.code.holder(name, self.names[name]);
        if self.lookup.is_private(id.list()) || !own.iter().any(|&name| holder(name).is_some()) {
            return None;
        }
        let in_base = match self
            .lookup
            .versions
            .base
            .and_then(|base| base.commit.as_deref())
        {
            Some(base) => self.code.had(base, &own)?,
            None => FxHashSet::default(),
        };
        let mut sightings = FxHashMap::default();
        for (commit, names) in self.by_last_commit_without(id, own)? {
            let had = self.code.had(&commit, &names)?;
            for name in names {
                let sighting = match holder(name) {
                    _ if had.contains(&name) => Sighting::Old,
                    Some(path) => Sighting::New {
                        path: Arc::clone(path),
                        is_brought: !in_base.contains(&name),
                    },
                    None => continue,
                };
                sightings.insert(self.names[name].to_owned(), sighting);
            }
        }
        Some(sightings)
    }

    /// Each name under the commit before the list first had it. A task that was added later may well
    /// speak of what an earlier one built.
    fn by_last_commit_without(
        &self,
        id: &SpecId,
        mut names: Vec<usize>,
    ) -> Option<BTreeMap<String, Vec<usize>>> {
        let versions: Vec<_> = self.project.lineage(id, usize::MAX).collect();
        let is_dated = match versions.last() {
            Some(first) => first.before == Before::Nowhere && !first.commit.is_first,
            None => self.project.committed_path(id).is_none(),
        };
        if !is_dated {
            return None;
        }
        let mut groups = BTreeMap::new();
        for version in versions.iter().rev() {
            if names.is_empty() {
                break;
            }
            let then = version.read(&self.lookup.history)?;
            let had: FxHashSet<&str> = identifiers(&then.text).collect();
            let new = names.extract_if(.., |&mut name| had.contains(self.names[name]));
            groups.insert(version.commit.parent(), new.collect::<Vec<_>>());
        }
        groups
            .entry(self.lookup.versions.tip?.commit.clone()?)
            .or_default()
            .append(&mut names);
        groups.retain(|_, names| !names.is_empty());
        Some(groups)
    }
}
