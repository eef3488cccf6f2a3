//! What a line of plain text is, taken by itself.

use super::{EMPHASIS, blocker, prerequisite};

/// The width of the indentation, block quote marks included, and the trimmed rest.
pub fn split_indent(line: &str) -> (usize, &str) {
    let content = line.trim_start_matches(|c: char| {
        c.is_whitespace() || matches!(c, '>' | '\u{feff}' | '\u{200b}')
    });
    let margin = line[..line.len() - content.len()].chars();
    (
        margin.fold(0, |width, c| {
            if c == '\t' {
                width / 4 * 4 + 4
            } else {
                width + 1
            }
        }),
        content.trim_end(),
    )
}

pub fn may_continue_description(content: &str) -> bool {
    let stands_alone = is_label(content)
        || prerequisite::is_label(content)
        || blocker::on_own_line(content).is_some();
    !stands_alone && !content.starts_with('|') && !is_html_block(content)
}

/// `**Label:** text`, `**Label**: text` or `_Label: text_`.
fn is_label(content: &str) -> bool {
    let words = content.trim_start_matches(EMPHASIS);
    let (inside, after) = words.split_at(words.find(EMPHASIS).unwrap_or(words.len()));
    let has_colon =
        inside.contains([':', '：']) || after.trim_start_matches(EMPHASIS).starts_with([':', '：']);
    words.len() < content.len() && has_colon
}

pub fn is_rule(content: &str) -> bool {
    content.len() >= 3 && content.bytes().all(|byte| b"-=*_".contains(&byte))
}

fn is_html_block(content: &str) -> bool {
    let tag = content
        .strip_prefix('<')
        .map(|tag| tag.trim_start_matches('/'));
    tag.is_some_and(|tag| {
        ["details", "summary", "div", "table", "p>"]
            .iter()
            .any(|name| tag.starts_with(name))
    })
}
