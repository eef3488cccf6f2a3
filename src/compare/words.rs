//! Which words of two texts differ.

use std::ops::Range;

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffTag};

use crate::source::Span;
use crate::syntax::markdown::plain_words;
use crate::syntax::words::bare_words;

/// Longer texts, and those with more differences, have all between their common start and end marked.
const MOST_WORDS: usize = 200;
const MOST_DIFFERENCES: usize = 6;

/// The words of a stretch of text, without their markup, and where each stands.
pub struct SpannedWords {
    words: Vec<String>,
    spans: Vec<Span>,
}

impl SpannedWords {
    pub fn new(text: &str, span: Span, decode: impl Fn(&str) -> String) -> Self {
        let mut found = Self {
            words: Vec::new(),
            spans: Vec::new(),
        };
        for word in text
            .get(span.range())
            .unwrap_or_default()
            .split_whitespace()
        {
            // Punctuation stands by itself, so that a new comma does not mark the word before it.
            let bare = word.trim_end_matches([',', '.', ';', ':', '!', '?']);
            for part in [bare, &word[bare.len()..]] {
                let plain = plain_words(&decode(part));
                if !plain.is_empty() {
                    found.words.push(plain);
                    found.spans.push(Span::of(part, text));
                }
            }
        }
        found
    }

    fn cover(&self, words: Range<usize>) -> Option<Span> {
        let spans = &self.spans[words];
        Some(Span::new(spans.first()?.start, spans.last()?.end))
    }
}

/// Each place where the two differ, with what each of them has there, if anything.
pub fn differences(old: &SpannedWords, new: &SpannedWords) -> Vec<(Option<Span>, Option<Span>)> {
    if old.words.len().max(new.words.len()) <= MOST_WORDS {
        let mut found = Vec::new();
        for change in similar::capture_diff_slices(Algorithm::Myers, &old.words, &new.words) {
            if change.tag() != DiffTag::Equal {
                found.push((old.cover(change.old_range()), new.cover(change.new_range())));
            }
        }
        if found.len() <= MOST_DIFFERENCES {
            return found;
        }
    }
    let start = count_equal(old.words.iter(), new.words.iter());
    let end = count_equal(
        old.words[start..].iter().rev(),
        new.words[start..].iter().rev(),
    );
    vec![(
        old.cover(start..old.words.len() - end),
        new.cover(start..new.words.len() - end),
    )]
}

fn count_equal<T: PartialEq>(old: impl Iterator<Item = T>, new: impl Iterator<Item = T>) -> usize {
    old.zip(new).take_while(|(old, new)| old == new).count()
}

/// Whether at least half of the old words are still there, in any order and any case.
pub fn keeps_most_words(old: &str, new: &str) -> bool {
    if old == new {
        return true;
    }
    let mut available: FxHashMap<String, usize> = FxHashMap::default();
    for word in bare_words(new) {
        *available.entry(word).or_default() += 1;
    }
    let old_words = bare_words(old);
    let mut kept = 0;
    for word in &old_words {
        if let Some(left @ 1..) = available.get_mut(word) {
            *left -= 1;
            kept += 1;
        }
    }
    2 * kept >= old_words.len()
}

/// Whether words were only added or only left out, and no more than remain. One word put for another
/// may make it other work: `Test the login`, `Test the export`.
pub fn is_light_rewording(old: &str, new: &str) -> bool {
    let mut versions = [old, new].map(bare_words);
    versions.sort_by_key(Vec::len);
    let [few, many] = versions;
    let mut rest = many.iter();
    2 * few.len() >= many.len() && few.iter().all(|word| rest.any(|other| other == word))
}
