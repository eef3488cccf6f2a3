//! What tells a task from others of its kind: its own words, less tags, notes and fillers.

use rustc_hash::FxHashSet;

use crate::source::text::is_unspaced;
use crate::syntax::markdown::notes::Parts;
use crate::syntax::vocabulary::{FILLERS, LEAD_INS};

#[derive(PartialEq)]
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

    pub fn shared_with(&self, other: &Self) -> usize {
        self.0.intersection(&other.0).count()
    }

    /// Whether each has two thirds of the other.
    pub fn is_close_to(&self, other: &Self) -> bool {
        3 * self.shared_with(other) >= 2 * self.0.len().max(other.0.len())
    }
}
