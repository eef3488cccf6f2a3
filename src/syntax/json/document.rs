//! A JSON text as one flat list of keys and values, which borrow their strings from the text.

use std::borrow::Cow;
use std::fmt;

use rustc_hash::FxHashSet;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::error::{self, ParseError};
use crate::source::Source;

/// Each value costs hundreds of bytes once it is reported or edited. No file that `sync` or `plan`
/// writes afresh has this many under the size limit.
const VALUE_LIMIT: usize = 1_500_000;
/// An object may lack several keys, each of which is a finding.
const CONTAINER_WEIGHT: usize = 4;
/// As is usual in a `tasks.json`.
const BYTES_PER_TOKEN: usize = 10;

/// One strict JSON document with no repeated key.
#[derive(Default)]
pub struct Document<'a> {
    pub text: &'a str,
    /// In the order of the text, so each array or object is followed by all that is in it.
    tokens: Vec<Token<'a>>,
    unescaped: Vec<String>,
    weight: usize,
    repeats_a_key: bool,
}

#[derive(Clone, Copy)]
pub enum Token<'a> {
    Null,
    Boolean,
    Whole(f64),
    Fraction(f64),
    Text(&'a str),
    /// A string with an escape, by its place among those.
    Unescaped(usize),
    /// `end` is the place of the first token that is not inside it.
    Array {
        end: usize,
    },
    Object {
        end: usize,
    },
}

impl<'a> Document<'a> {
    pub fn parse(source: &'a Source) -> Result<Self, ParseError> {
        if source.error.is_some() || source.encoding.is_utf16() {
            return Err(ParseError::NotText);
        }
        let text = &source.text;
        let mut document = Self {
            text,
            tokens: Vec::with_capacity(text.len() / BYTES_PER_TOKEN),
            weight: 1,
            ..Self::default()
        };
        let mut parser = serde_json::Deserializer::from_str(text);
        let parsed = parser.deserialize_any(&mut document);
        if document.weight > VALUE_LIMIT {
            return Err(ParseError::TooLarge("1,500,000 values"));
        }
        parsed
            .and_then(|()| parser.end())
            .map_err(|error| error::explain(text, &error))?;
        if document.repeats_a_key {
            return Err(ParseError::DuplicateKeys(error::duplicate_keys(text)));
        }
        Ok(document)
    }

    pub fn root(&self) -> Node<'_, 'a> {
        self.node(0)
    }

    fn node(&self, at: usize) -> Node<'_, 'a> {
        Node { document: self, at }
    }

    fn add<E>(&mut self, token: Token<'a>) -> Result<(), E> {
        self.tokens.push(token);
        Ok(())
    }

    /// Adds to the weight, and stops the parser before a huge file fills the memory.
    fn weigh<E: Error>(&mut self, weight: usize) -> Result<(), E> {
        self.weight += weight;
        if self.weight > VALUE_LIMIT {
            return Err(E::custom("too many values"));
        }
        Ok(())
    }
}

/// A value in a [`Document`]. Asking for the wrong type gives nothing.
#[derive(Clone, Copy)]
pub struct Node<'d, 'a> {
    document: &'d Document<'a>,
    at: usize,
}

impl<'d, 'a> Node<'d, 'a> {
    pub fn token(self) -> Token<'a> {
        self.document.tokens[self.at]
    }

    pub fn members(self) -> impl Iterator<Item = (&'d str, Self)> {
        let end = match self.token() {
            Token::Object { end } => end,
            _ => 0,
        };
        let mut at = self.at + 1;
        std::iter::from_fn(move || {
            let key = (at < end).then_some(self.document.node(at))?.text()?;
            let value = self.document.node(at + 1);
            at = value.end();
            Some((key, value))
        })
    }

    pub fn elements(self) -> impl Iterator<Item = Self> {
        let end = match self.token() {
            Token::Array { end } => end,
            _ => 0,
        };
        let mut at = self.at + 1;
        std::iter::from_fn(move || {
            let element = (at < end).then_some(self.document.node(at))?;
            at = element.end();
            Some(element)
        })
    }

    pub fn get(self, key: &str) -> Option<Self> {
        let (_, value) = self.members().find(|&(name, _)| name == key)?;
        Some(value)
    }

    pub fn text(self) -> Option<&'d str> {
        match self.token() {
            Token::Text(text) => Some(text),
            Token::Unescaped(place) => Some(&self.document.unescaped[place]),
            _ => None,
        }
    }

    /// Its text, made to outlive the document.
    #[inline]
    pub fn string(self) -> Option<Cow<'a, str>> {
        match self.token() {
            Token::Text(text) => Some(text.into()),
            _ => Some(self.text()?.to_owned().into()),
        }
    }

    pub fn number(self) -> Option<f64> {
        match self.token() {
            Token::Whole(number) | Token::Fraction(number) => Some(number),
            _ => None,
        }
    }

    /// Nothing if it is below `least`.
    pub fn whole_number(self, least: u64) -> Option<u64> {
        match self.token() {
            Token::Whole(number) if number >= least as f64 => Some(number as u64),
            _ => None,
        }
    }

    pub fn array_len(self) -> Option<usize> {
        matches!(self.token(), Token::Array { .. }).then(|| self.elements().count())
    }

    pub fn is_null(self) -> bool {
        matches!(self.token(), Token::Null)
    }

    fn end(self) -> usize {
        match self.token() {
            Token::Array { end } | Token::Object { end } => end,
            _ => self.at + 1,
        }
    }

    fn repeats_a_key(self) -> bool {
        let mut seen = FxHashSet::default();
        self.members().any(|(key, _)| !seen.insert(key))
    }
}

impl<'a> DeserializeSeed<'a> for &mut Document<'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for &mut Document<'a> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value")
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.add(Token::Null)
    }

    fn visit_bool<E: Error>(self, _: bool) -> Result<(), E> {
        self.add(Token::Boolean)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<(), E> {
        self.add(Token::Whole(number as f64))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<(), E> {
        self.add(Token::Whole(number as f64))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<(), E> {
        if number.fract() == 0.0 {
            self.add(Token::Whole(number))
        } else {
            self.add(Token::Fraction(number))
        }
    }

    fn visit_borrowed_str<E: Error>(self, text: &'a str) -> Result<(), E> {
        self.add(Token::Text(text))
    }

    fn visit_str<E: Error>(self, unescaped: &str) -> Result<(), E> {
        self.unescaped.push(unescaped.to_owned());
        self.add(Token::Unescaped(self.unescaped.len() - 1))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut array: A) -> Result<(), A::Error> {
        let at = self.tokens.len();
        self.tokens.push(Token::Null);
        while array.next_element_seed(&mut *self)?.is_some() {
            self.weigh::<A::Error>(1)?;
        }
        let end = self.tokens.len();
        self.tokens[at] = Token::Array { end };
        self.weigh(CONTAINER_WEIGHT - 1)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<(), A::Error> {
        let at = self.tokens.len();
        self.tokens.push(Token::Null);
        // Keys that differ in length or in their first letter need no closer look, and most do.
        let (mut lengths_by_letter, mut has_alike) = ([0_u32; 32], false);
        while object.next_key_seed(&mut *self)?.is_some() {
            let key = self.node(self.tokens.len() - 1).text().unwrap_or_default();
            let lengths = &mut lengths_by_letter[usize::from(key.bytes().next().unwrap_or(0) % 32)];
            has_alike |= *lengths & 1 << (key.len() % 32) != 0;
            *lengths |= 1 << (key.len() % 32);
            object.next_value_seed(&mut *self)?;
            self.weigh::<A::Error>(1)?;
        }
        let end = self.tokens.len();
        self.tokens[at] = Token::Object { end };
        self.repeats_a_key |= has_alike && self.node(at).repeats_a_key();
        self.weigh(CONTAINER_WEIGHT - 1)
    }
}
