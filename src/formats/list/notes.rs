//! What is noted on a task and beneath it, beside its own words.

use super::TaskList;
use crate::model::ListIndex;
use crate::source::Span;
use crate::syntax::markdown::notes::{NOT_DONE, Parts, gives_up, notes_in, says_not_done};
use crate::syntax::markdown::{after_list_marker, is_box_line, is_labelled_blocker, plain_words};

impl TaskList<'_> {
    /// Whether a note on its line says that the work was not done, whatever its box says.
    pub fn is_said_not_done(&self, task: ListIndex) -> bool {
        notes_in(self.description(task))
            .into_iter()
            .any(says_not_done)
    }

    /// Whether it has gained such a note or a strike, or words after its own or a line beneath it that start by
    /// saying so.
    pub fn gives_up_since(&self, task: ListIndex, old: &TaskList, was: ListIndex) -> bool {
        let starts_so = |words: &&str| {
            let words = words.trim_start();
            let in_bullet = after_list_marker(words).unwrap_or(words).trim_start();
            [words, in_bullet].into_iter().any(is_labelled_blocker)
                || NOT_DONE.into_iter().any(|list| gives_up(words, list))
        };
        let count = |list: &TaskList, task| {
            usize::from(list.is_said_not_done(task))
                + list.details(task).into_iter().filter(starts_so).count()
        };
        let (now, before) = (self.description(task), old.description(was));
        // In `List orders cancelled by the user`, nothing sets the new words off.
        let is_set_off = |added: &&str| {
            let first = added.split_whitespace().next().unwrap_or_default();
            before.ends_with('.')
                || !first.starts_with(char::is_alphanumeric)
                || !first.contains(char::is_lowercase)
        };
        // Words after a strike may take the place of the struck ones.
        let is_struck = match now.splitn(3, "~~").collect::<Vec<_>>()[..] {
            [_, struck, after] if before.contains(struck) && !before.contains("~~") => {
                before.ends_with(after)
                    || !after
                        .trim_start()
                        .starts_with(|c: char| c.is_alphanumeric() || c == '`')
            }
            _ => false,
        };
        count(self, task) > count(old, was)
            || now
                .strip_prefix(before)
                .filter(is_set_off)
                .as_ref()
                .is_some_and(starts_so)
            || is_struck
    }

    /// Each note on its line, its blocker, and each line of prose beneath it, as plain words.
    pub fn notes(&self, task: ListIndex) -> Vec<String> {
        let entry = self.entry(task);
        let mut notes = Parts::of(self.description(task)).notes;
        // A blocker or a comment.
        let end = entry.description.span.end.min(entry.line.end);
        let after_words = self
            .text(Span::new(end, entry.line.end))
            .replace("<!--", "");
        notes.push(&after_words);
        let status = self.status_line(task).map(|line| line.words);
        for line in self.details(task) {
            let span = Span::of(line, &self.source.text);
            match status.filter(|words| span.range().contains(&words.start)) {
                Some(words) => notes.push(self.text(Span::new(words.end, span.end))),
                None if span.end > entry.description.span.end && !is_box_line(line) => {
                    notes.push(line)
                }
                None => {}
            }
        }
        let words = notes
            .into_iter()
            .map(|note| plain_words(note.trim_matches(|c: char| !c.is_alphanumeric())));
        words.filter(|note| !note.is_empty()).collect()
    }
}
