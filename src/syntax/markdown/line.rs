//! What a line of plain text is, taken by itself.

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

/// Whether the line is a table's or an HTML block's, and so no part of the paragraph above it.
pub fn interrupts_paragraph(content: &str) -> bool {
    // A wrap may put the `|` of `a | b` first.
    let is_row = content
        .strip_prefix('|')
        .is_some_and(|cells| cells.ends_with('|'));
    is_row || is_html_block(content)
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
