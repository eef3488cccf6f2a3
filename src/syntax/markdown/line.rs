//! What a line of plain text is, taken by itself.

use super::{EMPHASIS, blocker, prerequisite};

const TAB_STOP: usize = 4;

/// The width of the indentation, block quote marks included, and the trimmed rest.
pub fn split_indent(line: &str) -> (usize, &str) {
    let content = line.trim_start_matches(|c: char| {
        c.is_whitespace() || matches!(c, '>' | '\u{feff}' | '\u{200b}')
    });
    let margin = &line[..line.len() - content.len()];
    let mut width = 0;
    for c in margin.chars() {
        width += if c == '\t' {
            TAB_STOP - width % TAB_STOP
        } else {
            1
        };
    }
    (width, content.trim_end())
}

/// An emoji, or any other symbol outside ASCII.
pub fn is_ornament(c: char) -> bool {
    !c.is_ascii() && !c.is_alphanumeric()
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
    const BLOCK_TAGS: [&str; 5] = ["details", "summary", "div", "table", "p>"];
    let Some(tag) = content.strip_prefix('<') else {
        return false;
    };
    let tag = tag.trim_start_matches('/');
    BLOCK_TAGS.iter().any(|name| tag.starts_with(name))
}
