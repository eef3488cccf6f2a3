//! What every JSON file has, whoever's it is: a text, and what kept it from being read whole.

use std::borrow::Cow;
use std::sync::Arc;

use super::schema::SchemaError;
use crate::source::Source;
use crate::syntax::json::{Document, Locator, Node, ParseError};

pub struct JsonFile<'a> {
    pub locator: Locator<'a>,
    pub parse_error: Option<ParseError>,
    pub schema_errors: Vec<SchemaError>,
}

impl<'a> JsonFile<'a> {
    /// The caller checks the document against its schema.
    pub fn parse(source: &'a Arc<Source>) -> (Self, Option<Document<'a>>) {
        let mut file = Self {
            locator: Locator::new(source),
            parse_error: None,
            schema_errors: Vec::new(),
        };
        match Document::parse(source) {
            Ok(document) => (file, Some(document)),
            Err(error) => {
                file.parse_error = Some(error);
                (file, None)
            }
        }
    }

    pub fn source(&self) -> &'a Arc<Source> {
        self.locator.source
    }
}

/// A string in an array.
#[derive(Clone, Debug)]
pub struct ArrayItem<'a> {
    pub index: usize,
    pub text: Cow<'a, str>,
}

impl<'a> ArrayItem<'a> {
    /// The strings of an array. Nothing if it is no array, or has other things in it.
    pub fn all(array: Node<'_, 'a>) -> Option<Vec<Self>> {
        let mut items = Vec::with_capacity(array.array_len()?);
        for (index, item) in array.elements().enumerate() {
            items.push(Self {
                index,
                text: item.string()?,
            });
        }
        Some(items)
    }
}
