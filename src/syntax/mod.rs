//! Markdown and JSON as spanned syntax, and edits that keep the layout.

pub mod json;
pub mod markdown;
mod substance;
pub mod vocabulary;

pub use substance::Substance;
