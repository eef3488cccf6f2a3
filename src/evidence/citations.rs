//! Evidence: a commit's subject cites the task, and the commit did work of the task's or of its list's.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::files::Mention;
use super::places::{Places, is_document};
use super::{Evidence, Fact, Question, Scope};
use crate::formats::list::TaskList;
use crate::model::{ListIndex, Status};
use crate::snapshot::Commit;
use crate::source::{Source, paths};
use crate::syntax::markdown::same_words;
use crate::syntax::vocabulary::TASK;

pub fn evidence(question: &Question, places: Places, mentions: &[Mention]) -> Vec<Evidence> {
    let (list, history) = (question.list, &places.lookup.history);
    let Some(oldest) = places.lookup.oldest_in_question() else {
        return Vec::new();
    };
    let Some(listed) = question.lineage.oldest_age() else {
        return Vec::new();
    };
    let is_code = |path: &Arc<str>| !is_document(path) && !places.is_planning(path);
    // By age, with the tasks for which each commit did work.
    let mut commits: BTreeMap<usize, (Arc<Commit>, Vec<ListIndex>)> = BTreeMap::new();
    for version in question.lineage.versions() {
        let mut cited = cited_by(&version.commit.subject, list);
        if !cited.is_empty() && version.commit.files.iter().any(is_code) {
            cited.retain(|task| question.tasks().binary_search(task).is_ok());
            commits.insert(version.commit.age, (Arc::clone(&version.commit), cited));
        }
    }
    for mention in mentions {
        let path = mention
            .found
            .as_deref()
            .filter(|path| !places.is_planning(path));
        let ages = 0..=oldest.min(listed);
        for (commit, _) in path
            .into_iter()
            .flat_map(|path| history.changes_to(path, ages.clone()))
        {
            if cited_by(&commit.subject, list).contains(&mention.task) {
                let (_, tasks) = commits.entry(commit.age).or_insert((commit, Vec::new()));
                tasks.push(mention.task);
            }
        }
    }
    let mut found: Vec<Evidence> = Vec::new();
    for (commit, mut tasks) in commits
        .into_values()
        .rev()
        .filter(|(commit, _)| commit.is_new && !is_of_another_spec(&commit.subject, question))
    {
        if commit.is_revert() {
            found.retain(|earlier| !tasks.contains(&earlier.task));
            continue;
        }
        let [Some(before), Some(after)] = [commit.parent(), commit.id.clone()].map(|revision| {
            question
                .lineage
                .list_in(&revision, commit.age + usize::from(revision != commit.id))
        }) else {
            continue;
        };
        let [before, after] =
            [&before, &after].map(|source: &Arc<Source>| list.parse_edited(source));
        tasks.sort_unstable();
        tasks.dedup();
        for task in tasks {
            let status_in = |then: &TaskList| {
                let was = then.find(list.id(task))?;
                same_words(then.description(was), list.description(task))
                    .then_some(then.tasks[was].status)
            };
            // If it is ticked then and open now, someone has reopened it.
            let is_reopened =
                question.scope == Scope::Pending && status_in(&after) == Some(Some(Status::Pass));
            if status_in(&before).is_some_and(|status| status != Some(Status::Pass)) && !is_reopened
            {
                found.push(Evidence {
                    task,
                    fact: Fact::Commit(Arc::clone(&commit)),
                    is_telling: false,
                });
            }
        }
    }
    found
}

/// Every Spec Kit list has a `T001`, so `feat(002-billing): T001` speaks of that spec's alone.
fn is_of_another_spec(subject: &str, question: &Question) -> bool {
    let words = subject.split(|c: char| !c.is_alphanumeric() && c != '-');
    let id = question.spec.id();
    let neighbours = question.project.folders_in(paths::parent(id.path()));
    // Outside the scope, a name of one word may as well be a word of the sentence.
    let is_name = |word: &str| {
        word.contains('-')
            || subject.starts_with(&format!("{word}:"))
            || subject.contains(&format!("({word})"))
    };
    let mut named =
        words.filter(|&word| neighbours.iter().any(|name| name == word) && is_name(word));
    named.clone().next().is_some() && named.all(|name| name != id.name())
}

/// As in `T001`, `T001-T005` and `task 3`. A bare number is too common to count, and so is `1.2` where
/// stories have such numbers.
fn cited_by(subject: &str, list: &TaskList) -> Vec<ListIndex> {
    let words = subject.split(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '-'));
    let (mut cited, mut follows_task) = (Vec::new(), false);
    for word in words
        .map(|word| word.trim_matches(['.', '-']))
        .filter(|word| !word.is_empty())
    {
        let is_distinct = word.starts_with(char::is_alphabetic)
            || (word.contains('.') && !list.format.is_part_of_document());
        let find = |id: &str| list.find(id).filter(|&task| !list.has_line_id(task));
        let range = find(word).map(|task| (task, task)).or_else(|| {
            let (first, last) = word.split_once("..").or(word.split_once('-'))?;
            find(first).zip(find(last))
        });
        match range.filter(|_| is_distinct || follows_task) {
            Some((first, last)) => {
                cited.extend((usize::from(first)..=usize::from(last)).map(ListIndex::from))
            }
            None => {
                let word = word.to_lowercase();
                follows_task = matches!(&*word, "task" | "tasks") || TASK.contains(&word);
            }
        }
    }
    cited
}
