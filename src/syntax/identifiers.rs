//! The words of a text that are shaped as names in code, in whatever language the text is.

use crate::source::Span;

/// A shorter one, such as `iOS` or `a_b`, is seldom one thing's name.
const SHORTEST: usize = 5;

/// Each `TideChart`, `tideChart`, `parse_table` or `MAX_DEPTH` that is no part of a file's path or name.
pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    let is_in_run =
        |byte: &u8| is_in_identifier(*byte) || matches!(byte, b'.' | b'/' | b'\\' | b'-');
    let runs = text.as_bytes().split(move |byte| !is_in_run(byte));
    runs.filter(|run| run.len() >= SHORTEST && has_joint(run) && !is_file(run))
        .flat_map(|run| run.split(|&byte| !is_in_identifier(byte)))
        .filter_map(|word| Some(str::from_utf8(word).ok()?.trim_matches('_')))
        .filter(|word| word.len() >= SHORTEST && has_joint(word.as_bytes()))
        .filter(|word| word.starts_with(|c: char| c.is_ascii_alphabetic()))
        .filter(move |word| {
            !is_like_a_product(word) || text[..Span::of(word, text).start].ends_with('`')
        })
}

/// One word with capitals after it, as in `OpenAI` and `GraphQL`.
fn is_like_a_product(word: &str) -> bool {
    let middle = word[1..].trim_end_matches(|c: char| c.is_ascii_uppercase());
    word.starts_with(|c: char| c.is_ascii_uppercase())
        && middle.bytes().all(|byte| byte.is_ascii_lowercase())
}

pub fn is_in_identifier(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Whether two words meet in it.
fn has_joint(word: &[u8]) -> bool {
    word.windows(3).any(|three| match three {
        [before, b'_', after] => before.is_ascii_alphanumeric() && after.is_ascii_alphanumeric(),
        [before, middle, after] => {
            middle.is_ascii_uppercase()
                && (before.is_ascii_lowercase()
                    || (before.is_ascii_alphanumeric()
                        && after.is_ascii_lowercase()
                        && *after != b's'))
        }
        _ => false,
    })
}

fn is_file(run: &[u8]) -> bool {
    let run = run.strip_suffix(b".").unwrap_or(run);
    let extension = run
        .iter()
        .rposition(|&byte| byte == b'.')
        .map(|dot| &run[dot + 1..]);
    run.ends_with(b"/")
        || extension.is_some_and(|end| end.len() <= 6 && end.iter().all(u8::is_ascii_lowercase))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_joined_words_outside_paths_count() {
        let text = "조석표 TideTable을 `parse_table()`, _Note_ Tide.drawAxis URLs HTTPClient in src/tide_table.py, TideChart.tsx, iOS, GraphQL";
        assert_eq!(
            super::identifiers(text).collect::<Vec<_>>(),
            ["TideTable", "parse_table", "drawAxis", "HTTPClient"]
        );
    }
}
