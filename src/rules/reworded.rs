//! Which words of a reworded text differ.

use similar::{Algorithm, DiffTag};

use crate::diagnostic::Label;
use crate::source::Span;
use crate::source::text::quoted;
use crate::syntax::markdown::plain_words;

/// Longer texts are not diffed word by word: only their common start and end are left unmarked.
const MOST_WORDS: usize = 200;
const MOST_MARKS: usize = 6;

/// Marks the words that each label has and the other lacks. `stored` covers a JSON string with its quotes.
pub fn mark(written: &mut Label, stored: &mut Label) {
    let inside_quotes = Span::new(
        stored.span.start + 1,
        (stored.span.end - 1).max(stored.span.start + 1),
    );
    let (written_spans, written_words) =
        words(&written.source.text, written.span, |word| word.to_owned());
    let (stored_spans, stored_words) = words(&stored.source.text, inside_quotes, |word| {
        serde_json::from_str(&format!("\"{word}\"")).unwrap_or_else(|_| word.to_owned())
    });
    for (old, new) in differences(&stored_words, &written_words) {
        let cover = |spans: &[Span]| Some(Span::new(spans.first()?.start, spans.last()?.end));
        stored.marks.extend(cover(&stored_spans[old]));
        written.marks.extend(cover(&written_spans[new]));
    }
    let note = |own: &Label, other: &str| {
        if own.marks.is_empty() {
            format!("lacks words that {other} has")
        } else {
            format!("not in {other}")
        }
    };
    (written.message, stored.message) = (note(written, "tasks.json"), note(stored, "tasks.md"));
}

/// Both texts in quotes, from a little before their first difference, so that clipping does not hide it.
pub fn excerpts(texts: [&str; 2]) -> [String; 2] {
    const LEAD_WORDS: usize = 3;
    let [left, right] = texts.map(|text| text.split_whitespace());
    let shared = left
        .zip(right)
        .take_while(|(left, right)| left == right)
        .count();
    let fits = texts
        .iter()
        .all(|text| quoted(text).len() == text.len() + 2);
    let skipped = if fits {
        0
    } else {
        shared.saturating_sub(LEAD_WORDS)
    };
    texts.map(
        |text| match text.split_whitespace().nth(skipped).filter(|_| skipped > 0) {
            Some(word) => quoted(&format!("...{}", &text[Span::of(word, text).start..])),
            None => quoted(text),
        },
    )
}

fn words(text: &str, span: Span, decode: impl Fn(&str) -> String) -> (Vec<Span>, Vec<String>) {
    // Punctuation stands by itself, so that a new comma does not mark the word before it.
    let found = text
        .get(span.range())
        .unwrap_or_default()
        .split_whitespace()
        .flat_map(|word| {
            <[&str; 2]>::from(
                word.split_at(word.trim_end_matches([',', '.', ';', ':', '!', '?']).len()),
            )
        });
    found
        .map(|word| (Span::of(word, text), plain_words(&decode(word))))
        .filter(|(_, plain)| !plain.is_empty())
        .unzip()
}

type Stretch = std::ops::Range<usize>;

fn differences(old: &[String], new: &[String]) -> Vec<(Stretch, Stretch)> {
    if old.len().max(new.len()) <= MOST_WORDS {
        let changes = similar::capture_diff_slices(Algorithm::Myers, old, new).into_iter();
        let changes = changes.filter(|change| change.tag() != DiffTag::Equal);
        let changes: Vec<_> = changes
            .map(|change| (change.old_range(), change.new_range()))
            .collect();
        if changes.len() <= MOST_MARKS {
            return changes;
        }
    }
    let start = old
        .iter()
        .zip(new)
        .take_while(|(old, new)| old == new)
        .count();
    let end = old[start..]
        .iter()
        .rev()
        .zip(new[start..].iter().rev())
        .take_while(|(old, new)| old == new)
        .count();
    vec![(start..old.len() - end, start..new.len() - end)]
}
