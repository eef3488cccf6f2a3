//! The files that a task names, and what it says that it does to them.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::TaskList;
use crate::model::ListIndex;
use crate::source::text::{strip_prefix_any_case, strip_word};
use crate::source::{Span, floor_boundary};
use crate::syntax::markdown::notes::{notes_in, says, says_not_done};
use crate::syntax::markdown::{
    Action, Entry, after_list_marker, certain_paths_in, file_names_in, is_box_line,
    possible_paths_in,
};
use crate::syntax::vocabulary::{DONE_OTHERWISE, NEW_FILE, OLD_FILE, PLACES, Words};

/// How far from a path its verb or its note may stand, in bytes.
const NEAR: usize = 300;

pub struct NamedFile {
    pub path: String,
    pub span: Span,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// `Create src/a.py`
    Created,
    /// `Create the model in src/a.py`
    CreatedIn,
    /// It is to be removed, or a note says that it was not made.
    NotExpected,
    Other,
}

impl<'a> TaskList<'a> {
    /// Spares most lists the search.
    pub fn may_name_files(&self) -> bool {
        memchr::memchr2(b'/', b'\\', self.source.text.as_bytes()).is_some()
    }

    /// Every path on a task's lines, whatever is said of it. That is far cheaper than [`Self::named_files`].
    pub fn paths_near(&self, task: ListIndex) -> impl Iterator<Item = Cow<'_, str>> {
        let next = self.tasks.get(ListIndex::from(usize::from(task) + 1));
        let end = next.map_or(self.source.text.len(), |next| {
            self.outline.entries[next.entry].line.start
        });
        let start = self
            .own_entries(task)
            .map(|entry| self.outline.entries[entry].line.start)
            .min();
        possible_paths_in(self.text(Span::new(start.unwrap_or(end).min(end), end)))
            .map(|(_, path)| path)
    }

    /// The paths in its description, on its `File:` and `Files:` lines, in the bullets beneath such a
    /// line, and in a bullet that starts by creating one. Other paths beneath it are mostly inputs.
    pub fn named_files(&self, task: ListIndex) -> Vec<NamedFile> {
        let mut files = self.files_in(self.text(self.entry(task).description.span), None);
        // After a label, the least indentation of the bullets that belong to it.
        let mut open_label = None;
        for line in self.details(task) {
            let content = line.trim_start();
            let indent = line.len() - content.len();
            let bullet = after_list_marker(content).filter(|text| text.starts_with(' '));
            if content.is_empty()
                || self
                    .outline
                    .is_hidden(Span::of(content, &self.source.text).start)
            {
                continue;
            }
            if let Some(value) = after_file_label(content) {
                let inherited = files.is_empty().then(|| self.description(task));
                files.extend(self.files_in(value, inherited));
                open_label = Some(indent + usize::from(bullet.is_some()));
            } else if let Some(text) =
                bullet.filter(|_| open_label.is_some_and(|least| indent >= least))
            {
                let inherited = files.is_empty().then(|| self.description(task));
                files.extend(self.files_in(text, inherited));
            } else {
                open_label = None;
                // An annotation, such as `_Prompt: ..._`, only speaks of the work.
                let found = bullet
                    .filter(|text| !is_box_line(content) && !text.starts_with(" _"))
                    .map(|text| self.files_in(text, None));
                files.extend(found.into_iter().flatten().filter(|file| file.is_created()));
            }
        }
        let mut seen = FxHashSet::default();
        files.retain(|file| seen.insert(file.path.clone()));
        files
    }

    /// Its words, its details and its checklist. Code, comments and annotations such as `_Prompt: ..._` only
    /// speak of the work.
    pub fn lines_of_work(&self, task: ListIndex) -> impl Iterator<Item = &'a str> {
        let own = self.entry(task).description.span;
        let details = self.details(task).into_iter().filter_map(move |line| {
            let content = line.trim_start();
            let start = Span::of(content, &self.source.text).start;
            let words = after_list_marker(content).unwrap_or(content).trim_start();
            let is_aside = words.starts_with('_') && after_file_label(content).is_none();
            (start >= own.end && !words.is_empty() && !is_aside && !self.outline.is_hidden(start))
                .then_some(words)
        });
        [self.text(own)].into_iter().chain(details)
    }

    /// Every path and bare name on [those lines](Self::lines_of_work) that is not among [`Self::named_files`].
    pub fn other_files(&self, task: ListIndex, named: &[NamedFile]) -> Vec<NamedFile> {
        let mut files = Vec::new();
        for line in self.lines_of_work(task) {
            let words = match line.split_once("] ").filter(|_| line.starts_with('[')) {
                Some((_, after_box)) => after_box,
                None => line,
            };
            files.extend(self.files_in(words, Some(self.description(task))));
            let is_bare =
                |name: &&str| !words[..Span::of(name, words).start].ends_with(['/', '\\']);
            let mut names = file_names_in(words).filter(is_bare).peekable();
            if names.peek().is_some() && Action::of(words) != Some(Action::Remove) {
                files.extend(names.map(|name| NamedFile {
                    path: name.to_owned(),
                    span: Span::of(name, &self.source.text),
                    role: Role::Other,
                }));
            }
        }
        let mut seen: FxHashSet<String> = named.iter().map(|file| file.path.clone()).collect();
        files.retain(|file| seen.insert(file.path.clone()));
        files
    }

    /// Those on the line of a box that is no task.
    pub fn files_of_check(&self, entry: &Entry) -> Vec<NamedFile> {
        self.files_in(self.words_of_check(entry), None)
    }

    /// `words` is a slice of the list. If it has no verb, that of `inherited` counts.
    fn files_in(&self, words: &str, inherited: Option<&str>) -> Vec<NamedFile> {
        let is_left = || says_it_needs_no_file(words);
        let (words, inherited) = match files_and_action(words) {
            Some((files, action)) => (files, Some(action)),
            None => (words, inherited),
        };
        let mut paths = certain_paths_in(words).peekable();
        if paths.peek().is_none() {
            return Vec::new();
        }
        let own = Action::of(words);
        let main = own.or_else(|| Action::of(inherited?));
        let is_left = is_left();
        let mut files: Vec<NamedFile> = Vec::new();
        for (written, path) in paths {
            let at = Span::of(written, words);
            let before = &words[floor_boundary(words, at.start.saturating_sub(NEAR))..at.start];
            let after = &words[at.end..floor_boundary(words, at.end + NEAR)];
            // What is struck through is no longer meant.
            if before.matches("~~").count() % 2 == 1 && after.contains("~~") {
                continue;
            }
            let (clause, is_place) = last_clause(before, after);
            let role = match clause.or(main) {
                _ if is_left || main == Some(Action::Remove) => Role::NotExpected,
                Some(Action::Remove) if !is_place => Role::NotExpected,
                _ if has_note(after, NEW_FILE) => Role::Created,
                _ if has_note(after, OLD_FILE) => Role::Other,
                // A later path, with no verb of its own, is an input.
                Some(Action::Create) if is_place && clause.is_none() && !files.is_empty() => {
                    Role::Other
                }
                Some(Action::Create) if is_place || own.is_none() => Role::CreatedIn,
                Some(Action::Create) => Role::Created,
                _ => Role::Other,
            };
            let span = Span::of(written, &self.source.text);
            files.push(NamedFile { path, span, role });
        }
        files
    }
}

impl NamedFile {
    pub fn is_created(&self) -> bool {
        matches!(self.role, Role::Created | Role::CreatedIn)
    }
}

/// The two sides of BMAD's `` `src/a.ts` -- what to do ``. Paths on the right are only spoken of.
fn files_and_action(words: &str) -> Option<(&str, &str)> {
    words.split_once(" -- ").filter(|_| words.starts_with('`'))
}

/// Whether a note says that the work was left, or was done in another way.
pub fn says_it_needs_no_file(words: &str) -> bool {
    notes_in(words)
        .iter()
        .any(|note| says_not_done(note) || says(note, DONE_OTHERWISE))
}

/// The verb of the clause that a path ends, if that is not the first, and whether the path is only
/// where the work goes.
fn last_clause(before: &str, after: &str) -> (Option<Action>, bool) {
    let lowered = before.to_lowercase();
    let words: Vec<&str> = lowered.split_whitespace().collect();
    let follows_link =
        |at: &usize| matches!(words[at - 1], "and" | "then") || words[at - 1].ends_with([',', ';']);
    let mut starts = (1..words.len()).rev().filter(follows_link);
    let verb = starts.find_map(|at| Some((at, Action::of_word(words[at])?)));
    let clause = &words[verb.map_or(0, |(at, _)| at)..];
    let next = after.trim_start_matches(['`', ' ']);
    let is_place = clause.iter().any(|word| PLACES.contains(word))
        || before
            .trim_end_matches(['`', ' '])
            .ends_with(['在', '于', '於'])
        || next.starts_with(['中', 'に', '에']);
    (verb.map(|(_, action)| action), is_place)
}

/// Whether brackets straight after a path start with one of these words.
fn has_note(after: &str, words: Words) -> bool {
    let note = after
        .trim_start_matches(['`', ' ', '*'])
        .strip_prefix(['(', '（', '[']);
    note.is_some_and(|note| words.iter().any(|word| strip_word(note, word).is_some()))
}

fn after_file_label(content: &str) -> Option<&str> {
    let label = content.trim_start_matches(['-', '+', '*', '_', ' ']);
    let rest = strip_prefix_any_case(label, "file")?;
    let rest = rest
        .trim_start_matches("(s)")
        .trim_start_matches(['s', 'S'])
        .trim_start_matches(['*', '_']);
    rest.strip_prefix([':', '：'])
}
