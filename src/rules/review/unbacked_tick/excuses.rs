//! What a list says by which a missing file is no surprise.

use std::cell::OnceCell;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::formats::list::{NamedFile, Role, TaskList, says_it_needs_no_file};
use crate::model::ListIndex;
use crate::source::{Span, lines, paths};
use crate::syntax::markdown::notes::Parts;
use crate::syntax::markdown::{Action, Entry, file_names_in, strike};

/// "A separate repository", "in the tap repo" or a `Repository:` label. A bare "repository" is as
/// often a class.
static ELSEWHERE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?xi)
        \b(separate|external|another|other|different|upstream|sibling)\b [^\n.,;]{0,30} \brepo(sitory)?\b
        | \b(in|to|at|of)\s+ (the\s+)? (?<name>[\w./`*@-]+)\s+ repo\b
        | ^[\s*_>\[(-]* repo(sitory)? [*_]* :";
    Regex::new(pattern).expect("a test uses it")
});

/// The same in a note or a heading, where it is seldom a class.
static ELSEWHERE_IN_NOTE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(\b(in|to|at)\s+(the\s+)?|\()(?<name>[\w./`*@-]+)(\s[\w-]+)?\s+repo(sitory)?\b|別リポジトリ|[另外]\w*仓库")
        .expect("a test uses it")
});

pub struct Excuses<'e> {
    list: &'e TaskList<'e>,
    /// For each file name that a task renames or removes, where the last such task starts.
    undone: OnceCell<FxHashMap<String, usize>>,
}

impl<'e> Excuses<'e> {
    pub fn new(list: &'e TaskList<'e>) -> Self {
        Self {
            list,
            undone: OnceCell::new(),
        }
    }

    pub fn cover_task(&self, task: ListIndex, files: &[NamedFile]) -> bool {
        let entry = self.list.entry(task);
        strike(entry, &self.list.source.text).is_some() || self.cover(entry, Some(task), files)
    }

    pub fn cover_check(
        &self,
        entry: &Entry,
        owner: Option<ListIndex>,
        files: &[NamedFile],
    ) -> bool {
        let words = self.list.words_of_check(entry);
        words.starts_with("~~")
            || speaks_of_another_repository(words)
            || self.cover(entry, owner, files)
    }

    fn cover(&self, entry: &Entry, task: Option<ListIndex>, files: &[NamedFile]) -> bool {
        let list = self.list;
        let is_undone_later = |file: &NamedFile| {
            let last = self.undone().get(paths::name(&file.path));
            last.is_some_and(|&at| at > file.span.end.max(entry.line.end))
        };
        // A `.local` file is each developer's own.
        let is_expected = |file: &NamedFile| {
            file.role != Role::NotExpected
                && !file.path.contains(".local.")
                && !is_undone_later(file)
        };
        let family = task
            .into_iter()
            .flat_map(|task| [task].into_iter().chain(list.tree.ancestors(task)));
        let mut own_lines = family.flat_map(|task| {
            [list.description(task)]
                .into_iter()
                .chain(list.details(task))
        });
        !files.iter().all(is_expected)
            || task.is_some_and(|task| {
                says_it_needs_no_file(list.description(task))
                    || Action::of(list.description(task)) == Some(Action::Remove)
            })
            || own_lines.any(speaks_of_another_repository)
            || list
                .sections_above(entry.line.start)
                .into_iter()
                .flat_map(lines)
                .any(speaks_of_another_repository)
    }

    fn undone(&self) -> &FxHashMap<String, usize> {
        self.undone.get_or_init(|| {
            let list = self.list;
            let mut undone = FxHashMap::default();
            let tasks = list.indices().flat_map(|task| {
                [list.text(list.entry(task).description.span)]
                    .into_iter()
                    .chain(list.details(task))
            });
            let checks = list.other_boxes().map(|entry| list.words_of_check(entry));
            for words in tasks.chain(checks).filter(|words| words.contains('.')) {
                if matches!(Action::of(words), Some(Action::Remove | Action::Rename)) {
                    let at = Span::of(words, &list.source.text).start;
                    for name in file_names_in(words) {
                        let last = undone.entry(name.to_owned()).or_insert(at);
                        *last = at.max(*last);
                    }
                }
            }
            undone
        })
    }
}

fn speaks_of_another_repository(line: &str) -> bool {
    // The patterns are compiled only for a line that may match.
    if !line.to_lowercase().contains("repo") && !line.contains(['リ', '仓']) {
        return false;
    }
    let is_elsewhere = |pattern: &Regex, text: &str| {
        pattern.captures_iter(text).any(|found| {
            let name = found.name("name").map(|name| name.as_str().to_lowercase());
            !matches!(
                name.as_deref(),
                Some("the" | "this" | "main" | "same" | "current" | "our" | "git" | "in" | "at")
            )
        })
    };
    let mut notes = Parts::of(line.trim_start_matches([' ', '-'])).notes;
    notes.extend(line.starts_with('#').then_some(line));
    is_elsewhere(&ELSEWHERE, line)
        || notes
            .into_iter()
            .any(|note| is_elsewhere(&ELSEWHERE_IN_NOTE, note))
}
