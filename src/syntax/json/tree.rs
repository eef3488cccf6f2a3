//! A JSON value that remembers how it was written, so that an edit changes no other byte.

use std::borrow::Cow;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use rustc_hash::FxHashMap;
use serde_json::Value;

#[derive(Clone, Debug)]
pub enum Json<'a> {
    /// A number, `true`, `false` or `null`. It is never converted, so it cannot be rounded.
    Literal(Cow<'a, str>),
    String(Text<'a>),
    Array(Container<'a>),
    Object(Container<'a>),
}

/// A string or a key.
#[derive(Clone, Debug, Default)]
pub struct Text<'a> {
    pub value: Cow<'a, str>,
    /// With its quotes and escapes; for a key, up to its value. Empty if it is new.
    pub(super) written: &'a str,
}

#[derive(Clone, Debug, Default)]
pub struct Container<'a> {
    pub entries: Vec<Member<'a>>,
    /// Nothing if it is new, and is to be laid out like its neighbours.
    pub(super) layout: Option<Box<Layout<'a>>>,
}

/// An element or a member.
#[derive(Clone, Debug)]
pub struct Member<'a> {
    /// Empty in an array.
    pub key: Text<'a>,
    pub value: Json<'a>,
    /// The comma and whitespace before it. Empty if it is new or came first.
    pub(super) gap: &'a str,
}

/// The whitespace and commas inside a container.
#[derive(Clone, Debug)]
pub(super) enum Layout<'a> {
    Empty(&'a str),
    /// `between` is empty if there was only one entry.
    Filled {
        opening: &'a str,
        between: &'a str,
        closing: &'a str,
    },
}

impl<'a> Member<'a> {
    pub fn element(value: Json<'a>) -> Self {
        Self::new("", value)
    }

    pub fn new(key: &str, value: Json<'a>) -> Self {
        Self {
            key: key.into(),
            value,
            gap: "",
        }
    }

    pub fn with_value(&self, value: Json<'a>) -> Self {
        Self {
            key: self.key.clone(),
            value,
            gap: self.gap,
        }
    }
}

impl<'a> Json<'a> {
    pub const NULL: Self = Self::Literal(Cow::Borrowed("null"));

    pub(super) fn read(value: ast::Value<'a>, text: &'a str) -> Self {
        let (start, end) = (value.start(), value.end());
        match value {
            ast::Value::StringLit(string) => Self::String(Text {
                value: string.value,
                written: &text[start..end],
            }),
            ast::Value::Array(array) => {
                let entries = array.elements.into_iter().map(|value| (None, value));
                Self::Array(Container::read(entries, text, start + 1, end - 1))
            }
            ast::Value::Object(object) => {
                let members = object.properties.into_iter();
                let entries = members.map(|member| (Some(member.name), member.value));
                Self::Object(Container::read(entries, text, start + 1, end - 1))
            }
            _ => Self::Literal(Cow::Borrowed(&text[start..end])),
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(&text.value),
            _ => None,
        }
    }

    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Literal(literal) => literal.parse().ok(),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        *self == Self::NULL
    }

    /// Nothing, unless this is an object.
    pub fn members(&self) -> &[Member<'a>] {
        match self {
            Self::Object(object) => &object.entries,
            _ => &[],
        }
    }

    /// Nothing, unless this is an array.
    pub fn elements(&self) -> impl Iterator<Item = &Self> {
        let entries: &[Member] = match self {
            Self::Array(array) => &array.entries,
            _ => &[],
        };
        entries.iter().map(|entry| &entry.value)
    }

    pub fn members_mut(&mut self) -> Option<&mut Vec<Member<'a>>> {
        match self {
            Self::Object(object) => Some(&mut object.entries),
            _ => None,
        }
    }

    /// The entries of the array at a path, as [`Self::get`] takes it.
    pub fn array_mut(&mut self, path: &str) -> Option<&mut Vec<Member<'a>>> {
        match self.get_mut(path)? {
            Self::Array(array) => Some(&mut array.entries),
            _ => None,
        }
    }

    /// The elements of the array at a path, if there is one.
    pub fn elements_mut(&mut self, path: &str) -> impl Iterator<Item = &mut Self> {
        self.array_mut(path)
            .into_iter()
            .flatten()
            .map(|entry| &mut entry.value)
    }

    /// `path` is one key, or several with `/` between them.
    pub fn get(&self, path: &str) -> Option<&Self> {
        let mut found = self;
        for key in path.split('/') {
            found = &found.members()[found.position(key)?].value;
        }
        Some(found)
    }

    pub fn get_mut(&mut self, path: &str) -> Option<&mut Self> {
        let mut found = self;
        for key in path.split('/') {
            let position = found.position(key)?;
            found = &mut found.members_mut()?[position].value;
        }
        Some(found)
    }

    pub fn get_str(&self, path: &str) -> Option<&str> {
        self.get(path)?.as_str()
    }

    pub fn position(&self, key: &str) -> Option<usize> {
        self.members()
            .iter()
            .position(|member| member.key.value == key)
    }

    /// Changes a member of an object, or adds it at the end.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        let value = Self::from(value.into());
        if let Some(old) = self.get_mut(key) {
            old.assign(value);
        } else if let Some(members) = self.members_mut() {
            members.push(Member::new(key, value));
        }
    }

    /// Changes a value only if it is there.
    pub fn replace(&mut self, path: &str, value: impl Into<Value>) {
        if let Some(old) = self.get_mut(path) {
            old.assign(value.into().into());
        }
    }

    pub fn remove(&mut self, key: &str) {
        if let Some(members) = self.members_mut() {
            members.retain(|member| member.key.value != key);
        }
    }

    /// Takes on another value, and keeps its own layout.
    pub fn assign(&mut self, value: Self) {
        match (self, value) {
            (old, new) if *old == new => {}
            (Self::Array(old), Self::Array(new)) | (Self::Object(old), Self::Object(new)) => {
                old.entries = new.entries;
            }
            (old, new) => *old = new,
        }
    }

    /// For a value that moves to another file: its spelling stays, and its whitespace goes.
    pub fn without_layout(mut self) -> Self {
        if let Self::Array(container) | Self::Object(container) = &mut self {
            container.layout = None;
            for entry in &mut container.entries {
                entry.gap = "";
                entry.value = std::mem::replace(&mut entry.value, Self::NULL).without_layout();
            }
        }
        self
    }
}

impl<'a> Container<'a> {
    pub fn with_entries(&self, entries: Vec<Member<'a>>) -> Self {
        Self {
            entries,
            layout: self.layout.clone(),
        }
    }

    /// `start` and `end` lie just inside the brackets.
    fn read(
        parsed: impl ExactSizeIterator<Item = (Option<ast::ObjectPropName<'a>>, ast::Value<'a>)>,
        text: &'a str,
        start: usize,
        end: usize,
    ) -> Self {
        let mut entries = Vec::with_capacity(parsed.len());
        let mut read_to = start;
        for (name, value) in parsed {
            let entry_start = name.as_ref().map_or(value.start(), Ranged::start);
            let gap = &text[read_to..entry_start];
            let key = match name {
                Some(ast::ObjectPropName::String(name)) => Text {
                    value: name.value,
                    written: &text[entry_start..value.start()],
                },
                _ => Text::default(),
            };
            read_to = value.end();
            entries.push(Member {
                key,
                gap,
                value: Json::read(value, text),
            });
        }
        let closing = &text[read_to..end];
        let layout = match entries.first_mut() {
            None => Layout::Empty(closing),
            Some(first) => {
                let opening = std::mem::take(&mut first.gap);
                let between = entries[entries.len() - 1].gap;
                Layout::Filled {
                    opening,
                    between,
                    closing,
                }
            }
        };
        Self {
            entries,
            layout: Some(Box::new(layout)),
        }
    }

    fn has_same_members(&self, other: &Self) -> bool {
        let mut pairs = self.entries.iter().zip(&other.entries);
        if pairs
            .clone()
            .all(|(own, other)| own.key.value == other.key.value)
        {
            return pairs.all(|(own, other)| own.value == other.value);
        }
        let others: FxHashMap<&str, &Json> = other
            .entries
            .iter()
            .map(|entry| (&*entry.key.value, &entry.value))
            .collect();
        self.entries
            .iter()
            .all(|own| others.get(&*own.key.value) == Some(&&own.value))
    }
}

/// Whitespace, escapes and the order of keys make no difference.
impl PartialEq for Json<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Literal(own), Self::Literal(other)) => own == other,
            (Self::String(own), Self::String(other)) => own.value == other.value,
            (Self::Array(own), Self::Array(other)) | (Self::Object(own), Self::Object(other)) => {
                own.entries.len() == other.entries.len() && own.has_same_members(other)
            }
            _ => false,
        }
    }
}

impl From<&str> for Text<'_> {
    fn from(value: &str) -> Self {
        Self {
            value: Cow::Owned(value.to_owned()),
            written: "",
        }
    }
}

impl From<Value> for Json<'_> {
    fn from(value: Value) -> Self {
        match value {
            Value::String(value) => Self::String(Text {
                value: value.into(),
                written: "",
            }),
            Value::Array(elements) => {
                let entries = elements
                    .into_iter()
                    .map(|value| Member::element(value.into()));
                Self::Array(Container {
                    entries: entries.collect(),
                    layout: None,
                })
            }
            Value::Object(members) => {
                let entries = members
                    .into_iter()
                    .map(|(key, value)| Member::new(&key, value.into()));
                Self::Object(Container {
                    entries: entries.collect(),
                    layout: None,
                })
            }
            literal => Self::Literal(literal.to_string().into()),
        }
    }
}
