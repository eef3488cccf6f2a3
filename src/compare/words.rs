//! Which words of two texts differ.

use std::ops::Range;

use similar::{Algorithm, DiffTag};

use crate::source::Span;
use crate::syntax::markdown::plain_words;

/// Longer texts, and those with more differences, have all between their common start and end marked.
const MOST_WORDS: usize = 200;
const MOST_DIFFERENCES: usize = 6;

/// The words of a stretch of text, without their markup, and where each stands.
pub struct Words {
    words: Vec<String>,
    spans: Vec<Span>,
}

impl Words {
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
pub fn differences(old: &Words, new: &Words) -> Vec<(Option<Span>, Option<Span>)> {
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
