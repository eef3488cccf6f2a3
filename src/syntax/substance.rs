//! What tells a task from others of its kind: its own words, less tags, notes and fillers.

use rustc_hash::FxHashSet;

use crate::source::text::is_unspaced;
use crate::syntax::markdown::Action;
use crate::syntax::markdown::notes::Parts;
use crate::syntax::vocabulary::{FILLERS, LEAD_INS};

#[derive(Default, PartialEq)]
pub struct Substance(FxHashSet<String>);

impl Substance {
    /// A path is one word. In scripts that put no space between words, each character is one.
    pub fn of(description: &str) -> Self {
        let own = Parts::of(description).own.join(" ").to_lowercase();
        let mut words = FxHashSet::default();
        words.extend(
            own.matches(|c: char| is_unspaced(c) && c.is_alphanumeric())
                .map(str::to_owned),
        );
        for word in own.split(|c: char| c.is_whitespace() || is_unspaced(c)) {
            let word = word.trim_matches(|c: char| !c.is_alphanumeric());
            if !word.is_empty() && !FILLERS.contains(word) && !LEAD_INS.contains(word) {
                words.insert(word.to_owned());
            }
        }
        Self(words)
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
