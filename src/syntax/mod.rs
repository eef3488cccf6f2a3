//! Markdown and JSON as spanned syntax, and edits that keep the layout.

pub mod json;
pub mod markdown;
pub mod vocabulary;

pub mod identifiers;
pub mod words;
