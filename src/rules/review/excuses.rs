//! Words by which a task says that what looks like drift is meant.

use crate::formats::list::TaskList;
use crate::model::ListIndex;
use crate::source::Span;
use crate::syntax::markdown;

/// Whether a note in the text says that the work was left, or was done in another way.
pub fn says_not_done_here(text: &str) -> bool {
    const SIGNS: [&str; 20] = [
        "skipped",
        "deferred",
        "not needed",
        "not required",
        "n/a",
        "superseded",
        "obsolete",
        "cancelled",
        "follow-up",
        "covered by",
        "covered in",
        "tested in",
        "(completed -",
        "if missing",
        "if needed",
        "if it doesn't exist",
        "if doesn't exist",
        "instead)",
        "スキップ",
        "跳过",
    ];
    let lowered = text.to_lowercase();
    // Not as a part of a path or of a longer word, like the `n/a` in `domain/account.py`.
    let is_joined = |c: char| c.is_ascii_alphanumeric() || matches!(c, '/' | '_');
    SIGNS.iter().any(|sign| {
        lowered.match_indices(sign).any(|(at, _)| {
            let after = &lowered[at + sign.len()..];
            let is_whole = !lowered[..at].ends_with(is_joined)
                && !after.trim_start_matches('.').starts_with(is_joined);
            !sign.is_ascii() || (is_whole && (sign.contains(' ') || !starts_with_noun(after)))
        })
    })
}

/// In `Refund cancelled orders` the sign describes the work, and in `deferred to v2` the task.
fn starts_with_noun(after: &str) -> bool {
    const LINKS: [&str; 12] = [
        "to", "by", "for", "in", "as", "until", "due", "because", "since", "per", "and", "but",
    ];
    let word = after
        .strip_prefix(' ')
        .unwrap_or_default()
        .split(|c: char| !c.is_alphabetic())
        .next();
    word.is_some_and(|word| !word.is_empty() && !LINKS.contains(&word))
}

/// Whether the task is about removing a file, or says itself that it was not made.
pub fn expects_no_file(list: &TaskList, task: ListIndex, named: &[&str]) -> bool {
    // Each is a search of its line.
    const MOST_PATHS: usize = 20;
    let text = &list.source.text;
    let description = list.description(task);
    starts_with_removal(description)
        || says_not_done_here(description)
        || markdown::is_struck(list.entry(task), text)
        || named.iter().take(MOST_PATHS).any(|path| {
            let span = Span::of(path, text);
            let rest_of_line = text[span.end..].split(['\n', '\r']).next();
            // A `.local` file is each developer's own.
            path.contains(".local.")
                || is_marked_removed(text, span)
                || rest_of_line.is_some_and(says_not_done_here)
        })
}

fn is_removal_word(word: &str) -> bool {
    const STEMS: [&str; 9] = [
        "remov", "delet", "drop", "retir", "deprecat", "elimin", "supprim", "entfern", "удал",
    ];
    let word = word
        .trim_matches(|c: char| !c.is_alphabetic())
        .to_lowercase();
    !word.starts_with("dropdown") && STEMS.iter().any(|stem| word.starts_with(stem))
}

/// Chinese, Japanese and Korean may put the verb anywhere.
pub fn starts_with_removal(description: &str) -> bool {
    let mut words = description
        .split_whitespace()
        .filter(|word| !word.starts_with(['[', '(']));
    words.next().is_some_and(is_removal_word)
        || ["删除", "刪除", "移除", "削除", "廃止", "삭제"]
            .iter()
            .any(|verb| description.contains(verb))
}

/// As in `and delete the old src/a.py`, or `src/a.py (removed)`.
fn is_marked_removed(text: &str, path: Span) -> bool {
    const WORDS_BEFORE: usize = 4;
    let before = text[..path.start]
        .rsplit(['\n', '\r'])
        .next()
        .unwrap_or_default();
    let mut words_before = before
        .split_whitespace()
        .rev()
        .filter(|word| *word != "`")
        .take(WORDS_BEFORE);
    // In `add a delete button to src/a.tsx`, the file is where the work goes.
    let verb = words_before
        .find(|word| is_removal_word(word) || matches!(*word, "in" | "to" | "at" | "into"));
    let after = text[path.end..]
        .trim_start_matches(['`', ' ', '*'])
        .strip_prefix('(');
    verb.is_some_and(is_removal_word)
        || after
            .and_then(|note| note.split_whitespace().next())
            .is_some_and(is_removal_word)
}
