//! A JSON text as one flat list of values, which borrow their strings from the text.

use std::borrow::Cow;
use std::fmt;

use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::error::{self, ParseError};
use crate::source::Source;

/// Each value costs hundreds of bytes once it is reported or edited. No file that `sync` or `plan`
/// writes afresh has this many under the size limit.
const VALUE_LIMIT: usize = 1_500_000;
/// An object may lack several keys, each of which is a finding.
const CONTAINER_WEIGHT: usize = 4;
/// The usual length of a line of `tasks.json`, which holds one value.
const BYTES_PER_VALUE: usize = 20;

/// One strict JSON document with no repeated key.
pub struct Document<'a> {
    pub text: &'a str,
    /// In the order of the text, so each array or object is followed by all that is in it.
    slots: Vec<Slot<'a>>,
}

pub enum Content<'a> {
    Null,
    Boolean,
    Whole(f64),
    Fraction(f64),
    String(Cow<'a, str>),
    Array,
    Object,
}

struct Slot<'a> {
    /// Empty unless the value is a member of an object.
    key: Cow<'a, str>,
    content: Content<'a>,
    /// How many of the following slots are inside this value.
    inside: usize,
}

impl<'a> Document<'a> {
    pub fn parse(source: &'a Source) -> Result<Self, ParseError> {
        if source.error.is_some() || source.encoding.is_utf16() {
            return Err(ParseError::NotText);
        }
        let text = &source.text;
        let mut builder = Builder {
            slots: Vec::with_capacity(text.len() / BYTES_PER_VALUE),
            ..Builder::default()
        };
        let mut parser = serde_json::Deserializer::from_str(text);
        let parsed = Element(&mut builder).deserialize(&mut parser);
        if builder.is_over_limit() {
            return Err(ParseError::TooLarge("1,500,000 values"));
        }
        parsed
            .and_then(|()| parser.end())
            .map_err(|error| error::explain(text, &error))?;
        if builder.repeats_a_key {
            return Err(ParseError::DuplicateKeys(error::duplicate_keys(text)));
        }
        let slots = builder.slots;
        Ok(Self { text, slots })
    }

    pub fn root(&self) -> Node<'_, 'a> {
        Node::first_of(&self.slots)
    }
}

/// A value in a [`Document`]. Asking for the wrong type gives nothing.
#[derive(Clone, Copy)]
pub struct Node<'d, 'a> {
    own: &'d Slot<'a>,
    inside: &'d [Slot<'a>],
}

impl<'d, 'a> Node<'d, 'a> {
    fn first_of(slots: &'d [Slot<'a>]) -> Self {
        let own = &slots[0];
        let inside = &slots[1..][..own.inside];
        Self { own, inside }
    }

    pub fn content(self) -> &'d Content<'a> {
        &self.own.content
    }

    pub fn members(self) -> impl Iterator<Item = (&'d str, Self)> {
        let is_object = matches!(self.content(), Content::Object);
        values(if is_object { self.inside } else { &[] }).map(|value| (&*value.own.key, value))
    }

    pub fn elements(self) -> impl Iterator<Item = Self> {
        let is_array = matches!(self.content(), Content::Array);
        values(if is_array { self.inside } else { &[] })
    }

    pub fn get(self, key: &str) -> Option<Self> {
        let (_, value) = self.members().find(|&(name, _)| name == key)?;
        Some(value)
    }

    /// It borrows from the text, and so outlives the document.
    pub fn string(self) -> Option<Cow<'a, str>> {
        match self.content() {
            Content::String(text) => Some(text.clone()),
            _ => None,
        }
    }

    pub fn number(self) -> Option<f64> {
        match self.content() {
            Content::Whole(number) | Content::Fraction(number) => Some(*number),
            _ => None,
        }
    }

    /// Nothing if it is below `least`.
    pub fn whole_number(self, least: u64) -> Option<u64> {
        match *self.content() {
            Content::Whole(number) if number >= least as f64 => Some(number as u64),
            _ => None,
        }
    }

    pub fn array_len(self) -> Option<usize> {
        matches!(self.content(), Content::Array).then(|| self.elements().count())
    }

    pub fn is_null(self) -> bool {
        matches!(self.content(), Content::Null)
    }
}

/// The outermost values in these slots.
fn values<'d, 'a>(mut slots: &'d [Slot<'a>]) -> impl Iterator<Item = Node<'d, 'a>> + Clone {
    std::iter::from_fn(move || {
        let (own, rest) = slots.split_first()?;
        let (inside, after) = rest.split_at(own.inside);
        slots = after;
        Some(Node { own, inside })
    })
}

#[derive(Default)]
struct Builder<'a> {
    slots: Vec<Slot<'a>>,
    containers: usize,
    repeats_a_key: bool,
}

impl<'a> Builder<'a> {
    /// Adds the slot that the parser's next value will fill.
    fn open<E: Error>(&mut self, key: Cow<'a, str>) -> Result<(), E> {
        self.slots.push(Slot {
            key,
            content: Content::Null,
            inside: 0,
        });
        if self.is_over_limit() {
            return Err(E::custom("too many values"));
        }
        Ok(())
    }

    fn fill<E>(&mut self, content: Content<'a>) -> Result<(), E> {
        if let Some(slot) = self.slots.last_mut() {
            slot.content = content;
        }
        Ok(())
    }

    /// Ends the array or object whose content starts at this slot.
    fn close(&mut self, start: usize) {
        self.containers += 1;
        self.slots[start - 1].inside = self.slots.len() - start;
    }

    fn is_over_limit(&self) -> bool {
        self.slots.len() + (CONTAINER_WEIGHT - 1) * self.containers > VALUE_LIMIT
    }
}

/// A value that has no key.
struct Element<'b, 'a>(&'b mut Builder<'a>);

impl<'a> DeserializeSeed<'a> for Element<'_, 'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, parser: D) -> Result<(), D::Error> {
        self.0.open("".into())?;
        self.0.deserialize(parser)
    }
}

impl<'a> DeserializeSeed<'a> for &mut Builder<'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

/// A bare `Cow` would be copied, even if it has no escape.
#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Visitor<'a> for &mut Builder<'a> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value")
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E: Error>(self, _: bool) -> Result<(), E> {
        self.fill(Content::Boolean)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<(), E> {
        self.fill(Content::Whole(number as f64))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<(), E> {
        self.fill(Content::Whole(number as f64))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<(), E> {
        if number.fract() == 0.0 {
            self.fill(Content::Whole(number))
        } else {
            self.fill(Content::Fraction(number))
        }
    }

    fn visit_borrowed_str<E: Error>(self, text: &'a str) -> Result<(), E> {
        self.fill(Content::String(text.into()))
    }

    fn visit_str<E: Error>(self, unescaped: &str) -> Result<(), E> {
        self.fill(Content::String(unescaped.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut array: A) -> Result<(), A::Error> {
        self.fill::<A::Error>(Content::Array)?;
        let start = self.slots.len();
        while array.next_element_seed(Element(self))?.is_some() {}
        self.close(start);
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<(), A::Error> {
        self.fill::<A::Error>(Content::Object)?;
        let start = self.slots.len();
        while let Some(Key(key)) = object.next_key()? {
            self.open::<A::Error>(key)?;
            object.next_value_seed(&mut *self)?;
        }
        self.close(start);
        self.repeats_a_key |= repeats_a_key(&self.slots[start..]);
        Ok(())
    }
}

fn repeats_a_key(members: &[Slot]) -> bool {
    let keys = || values(members).map(|value| &*value.own.key);
    // Keys that differ in length or in their first letter need no closer look, and most do.
    let mut lengths_by_letter = [0_u32; 32];
    let has_alike = keys().any(|key| {
        let letter = usize::from(key.bytes().next().unwrap_or(0) % 32);
        let before = lengths_by_letter[letter];
        lengths_by_letter[letter] |= 1 << (key.len() % 32);
        before == lengths_by_letter[letter]
    });
    let mut seen = FxHashSet::default();
    has_alike && keys().any(|key| !seen.insert(key))
}
