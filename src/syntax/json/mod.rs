//! Strict JSON: reading it in place, finding a value's span, and editing it in its own layout.

mod document;
mod error;
mod locate;
mod print;
mod tree;

pub use document::{Document, Node, Token};
pub use error::{Cause, DEPTH_LIMIT, ParseError};
pub use locate::{Locator, child_pointer, pointer_steps};
pub use print::Editable;
pub use tree::{Container, Json, Member};

use crate::source::Span;

/// The spanned syntax tree of a text that is already known to be strict JSON.
fn syntax_tree(text: &str) -> Option<jsonc_parser::ast::Value<'_>> {
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default());
    parsed.ok()?.value
}

fn span_of(node: &impl jsonc_parser::common::Ranged) -> Span {
    Span::new(node.start(), node.end())
}

fn key_span(member: &jsonc_parser::ast::ObjectProp) -> Span {
    span_of(&member.name)
}
