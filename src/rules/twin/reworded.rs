//! Shows which words of a reworded text differ.

use crate::compare::words::{SpannedWords, differences};
use crate::diagnostic::Label;
use crate::source::Span;
use crate::source::text::quoted;

/// Marks the words that each label has and the other lacks. `json` covers a string with its quotes.
pub fn mark(markdown: &mut Label, json: &mut Label) {
    let start = json.span.start + 1;
    let inside_quotes = Span::new(start, (json.span.end - 1).max(start));
    let markdown_words = SpannedWords::new(&markdown.source.text, markdown.span, str::to_owned);
    let json_words = SpannedWords::new(&json.source.text, inside_quotes, unescape);
    for (in_json, in_markdown) in differences(&json_words, &markdown_words) {
        json.marks.extend(in_json);
        markdown.marks.extend(in_markdown);
    }
    markdown.message = note(markdown, "tasks.json");
    json.message = note(json, "tasks.md");
}

fn unescape(word: &str) -> String {
    serde_json::from_str(&format!("\"{word}\"")).unwrap_or_else(|_| word.to_owned())
}

fn note(label: &Label, other_file: &str) -> String {
    if label.marks.is_empty() {
        format!("lacks words that {other_file} has")
    } else {
        format!("not in {other_file}")
    }
}

/// Both texts in quotes. Long ones start a little before their first difference, so that clipping
/// does not hide it.
pub fn excerpts(texts: [&str; 2]) -> [String; 2] {
    const LEAD_WORDS: usize = 3;
    let pairs = texts[0].split_whitespace().zip(texts[1].split_whitespace());
    let shared = pairs.take_while(|(left, right)| left == right).count();
    let both_fit = texts
        .iter()
        .all(|text| quoted(text).len() == text.len() + 2);
    if both_fit || shared <= LEAD_WORDS {
        return texts.map(quoted);
    }
    texts.map(|text| {
        let first_shown = text
            .split_whitespace()
            .nth(shared - LEAD_WORDS)
            .unwrap_or(text);
        quoted(&format!(
            "...{}",
            &text[Span::of(first_shown, text).start..]
        ))
    })
}
