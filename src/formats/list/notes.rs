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

    /// Whether it says more often than before that the work was not done, or has words struck out.
    pub fn gives_up_since(&self, task: ListIndex, old: &TaskList, was: ListIndex) -> bool {
        let count = |list: &TaskList, task| {
            let lines = list.details(task).into_iter();
            usize::from(list.is_said_not_done(task))
                + lines.filter(|line| starts_by_giving_up(line)).count()
        };
        let (before, now) = (old.description(was), self.description(task));
        count(self, task) > count(old, was)
            || added_remark(before, now).is_some_and(starts_by_giving_up)
            || strikes_words_out(before, now)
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

fn starts_by_giving_up(text: &str) -> bool {
    let text = text.trim_start();
    let in_bullet = after_list_marker(text).unwrap_or(text).trim_start();
    [text, in_bullet].into_iter().any(is_labelled_blocker)
        || NOT_DONE.into_iter().any(|words| gives_up(text, words))
}

/// The words that were added at the end, if a sign or capitals set them off. In `List orders cancelled
/// by the user`, nothing does.
fn added_remark<'t>(before: &str, now: &'t str) -> Option<&'t str> {
    let added = now.strip_prefix(before)?;
    let first = added.split_whitespace().next()?;
    let goes_on = first.starts_with(char::is_alphanumeric) && first.contains(char::is_lowercase);
    (before.ends_with('.') || !goes_on).then_some(added)
}

/// Not if new words follow the strike, since they may take the place of the struck ones.
fn strikes_words_out(before: &str, now: &str) -> bool {
    let [_, struck, after] = now.splitn(3, "~~").collect::<Vec<_>>()[..] else {
        return false;
    };
    let has_words_after = after
        .trim_start()
        .starts_with(|c: char| c.is_alphanumeric() || c == '`');
    let is_replaced = has_words_after && !before.ends_with(after);
    before.contains(struck) && !before.contains("~~") && !is_replaced
}
