//! A user's text in markdown.

use std::fmt::Write;

use crate::source::text::{clip_to, printable};

const LONGEST_TEXT: usize = 300;

/// Whatever could start markup, a link, a mention or a new cell becomes a character reference.
pub fn as_text(text: &str) -> String {
    with_entities(&clip_to(text, LONGEST_TEXT), "&#", |c| {
        "\\`*_~[]<>&|$!#@:".contains(c)
    })
}

/// Each special character as `prefix`, its number and a semicolon. So is the dot of `www.`, which makes a link.
pub fn with_entities(text: &str, prefix: &str, is_special: impl Fn(char) -> bool) -> String {
    let mut out = String::new();
    for c in printable(text).chars() {
        if is_special(c) || (c == '.' && out.ends_with("www")) {
            let _ = write!(out, "{prefix}{};", u32::from(c));
        } else {
            out.push(c);
        }
    }
    out
}
