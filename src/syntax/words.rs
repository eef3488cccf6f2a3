//! A text's words: all of them, and those that tell a task from others of its kind.

use rustc_hash::FxHashSet;

use crate::source::text::is_unspaced;
use crate::syntax::markdown::Action;
use crate::syntax::markdown::notes::Parts;
use crate::syntax::vocabulary::{FILLERS, LEAD_INS};

/// In lower case. In scripts that put no space between words, each character counts as one.
pub fn bare_words(text: &str) -> Vec<String> {
    words_between(text, |c| !c.is_alphanumeric()).collect()
}

fn words_between(text: &str, is_gap: fn(char) -> bool) -> impl Iterator<Item = String> {
    let words = text
        .split(is_gap)
        .flat_map(|run| run.matches(is_unspaced).chain(run.split(is_unspaced)));
    words
        .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()))
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

/// Whether a word in lower case says nothing of which task it is.
pub fn is_filler(word: &str) -> bool {
    FILLERS.contains(word) || LEAD_INS.contains(word)
}

/// A task's own words, less tags, notes and fillers.
#[derive(Default, PartialEq)]
pub struct Substance(FxHashSet<String>);

impl Substance {
    /// A path is one word.
    pub fn of(description: &str) -> Self {
        let own = Parts::of(description).own.join(" ");
        Self(
            words_between(&own, char::is_whitespace)
                .filter(|word| !is_filler(word))
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn shared_with(&self, other: &Self) -> usize {
        self.0.intersection(&other.0).count()
    }

    pub fn has_half_of(&self, other: &Self) -> bool {
        2 * self.shared_with(other) >= other.0.len()
    }

    /// Whether it has two thirds of the other.
    pub fn covers(&self, other: &Self) -> bool {
        3 * self.shared_with(other) >= 2 * other.0.len()
    }

    /// Whether they share more than a common verb. Two in different scripts may, for all we can tell.
    pub fn may_overlap(&self, other: &Self) -> bool {
        // Words that start with this many of the same letters are forms of one.
        const STEM: usize = 7;
        let is_latin = |words: &Self| {
            words
                .0
                .iter()
                .all(|word| word.chars().all(|c| c < '\u{250}'))
        };
        // As in `test` and `tests`, or `parse` and `src/parser.rs`.
        let is_akin = |one: &str, other: &str| {
            // A file is the same in another folder.
            let one = one
                .rsplit_once('/')
                .filter(|(_, name)| name.contains('.'))
                .map_or(one, |(_, name)| name);
            let shared_start = one
                .chars()
                .zip(other.chars())
                .take_while(|(a, b)| a == b)
                .count();
            (one.len() >= 4 && other.contains(one.trim_end_matches(['s', 'e'])))
                || (shared_start >= STEM && !other.contains('/'))
        };
        let mut own = self.0.iter().filter(|word| Action::of_word(word).is_none());
        is_latin(self) != is_latin(other)
            || own.any(|word| {
                other
                    .0
                    .iter()
                    .any(|theirs| word == theirs || is_akin(word, theirs) || is_akin(theirs, word))
            })
    }

    pub fn without(mut self, other: &Self) -> Self {
        self.0.retain(|word| !other.0.contains(word));
        self
    }

    pub fn add(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    /// Whether each has two thirds of the other.
    pub fn is_close_to(&self, other: &Self) -> bool {
        3 * self.shared_with(other) >= 2 * self.0.len().max(other.0.len())
    }
}

/// Whether a task's new words share nothing with its old ones.
pub fn is_other_work(old: &str, new: &str) -> bool {
    !new.starts_with(old) && !Substance::of(old).may_overlap(&Substance::of(new))
}
