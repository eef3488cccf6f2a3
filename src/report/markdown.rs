//! A user's text in markdown.

use std::fmt::Write;

use crate::source::text::{clip_to, printable};

const LONGEST_TEXT: usize = 300;

/// Whatever could start markup, a link, a mention or a new cell becomes a character reference.
pub fn as_text(text: &str) -> String {
    let mut out = String::new();
    for c in printable(&clip_to(text, LONGEST_TEXT)).chars() {
        if "\\`*_~[]<>&|$!#@:".contains(c) {
            let _ = write!(out, "&#{};", u32::from(c));
        } else {
            out.push(c);
        }
    }
    out.replace("www.", "www&#46;")
}
