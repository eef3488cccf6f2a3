//! Whether a document passes one of our own schemas.
//!
//! Nearly every file does. This says so with no second parse and with no validator to compile,
//! because it knows only the keywords that our schemas use. The validator explains the files that fail.

use serde_json::Value;

use crate::source::time::Moment;
use crate::syntax::json::{Node, Token};

/// What a schema asks of one value.
#[derive(Default)]
pub struct Expected {
    /// A bit for each type that will not do.
    barred_types: u8,
    /// Empty if any will do.
    options: Vec<Value>,
    minimum: Option<f64>,
    maximum: Option<f64>,
    needs_text: bool,
    is_timestamp: bool,
    items: Option<Box<Self>>,
    /// By the length of their keys, which tells most of them apart.
    properties: Vec<Vec<Property>>,
    property_count: usize,
    required: usize,
    is_closed: bool,
    other_properties: Option<Box<Self>>,
    if_then: Option<Box<[Self; 2]>>,
}

struct Property {
    key: String,
    is_required: bool,
    expected: Expected,
}

const NULL: u8 = 1;
const BOOLEAN: u8 = 2;
const WHOLE: u8 = 4;
const FRACTION: u8 = 8;
const STRING: u8 = 16;
const ARRAY: u8 = 32;
const OBJECT: u8 = 64;

impl Expected {
    /// Nothing if the schema asks something that this cannot judge.
    pub fn of(schema: &Value) -> Option<Self> {
        let mut own = Self::default();
        let required = one_or_many(&schema["required"]);
        for (keyword, value) in schema.as_object()? {
            match keyword.as_str() {
                "$schema" | "title" | "description" | "required" | "then" => {}
                "type" => {
                    own.barred_types = !one_or_many(value)
                        .iter()
                        .map(type_bits)
                        .sum::<Option<u8>>()?
                }
                "enum" | "const" => own.options = one_or_many(value).to_vec(),
                "minimum" => own.minimum = Some(value.as_f64()?),
                "maximum" => own.maximum = Some(value.as_f64()?),
                "minLength" if value == 1 => own.needs_text = true,
                "format" if value == "date-time" => own.is_timestamp = true,
                "items" => own.items = Some(Self::of(value)?.into()),
                "additionalProperties" if value == false => own.is_closed = true,
                "additionalProperties" => own.other_properties = Some(Self::of(value)?.into()),
                "if" => own.if_then = Some([Self::of(value)?, Self::of(&schema["then"])?].into()),
                "properties" => {
                    for (key, property) in value.as_object()? {
                        own.add(Property {
                            key: key.clone(),
                            is_required: required.iter().any(|name| name == key),
                            expected: Self::of(property)?,
                        });
                    }
                }
                _ => return None,
            }
        }
        own.required = required.len();
        Some(own)
    }

    fn add(&mut self, property: Property) {
        let length = property.key.len();
        if self.properties.len() <= length {
            self.properties.resize_with(length + 1, Vec::new);
        }
        self.properties[length].push(property);
        self.property_count += 1;
    }

    fn property(&self, key: &str) -> Option<&Property> {
        // For words this short, a call to compare them costs more than the loop.
        let mut alike = self.properties.get(key.len())?.iter();
        alike.find(|property| {
            property
                .key
                .bytes()
                .zip(key.bytes())
                .all(|(own, other)| own == other)
        })
    }

    #[inline(always)]
    pub fn is_met_by(&self, node: Node) -> bool {
        let allows = |kind: u8| self.barred_types & kind == 0;
        let is_free = self.options.is_empty();
        match node.token() {
            Token::Null => allows(NULL) && (is_free || self.options.contains(&Value::Null)),
            Token::Text(_) | Token::Unescaped(_) => {
                allows(STRING) && node.text().is_some_and(|text| self.is_met_by_text(text))
            }
            _ if !is_free => false,
            Token::Boolean => allows(BOOLEAN),
            Token::Whole(number) => allows(WHOLE) && self.is_in_range(number),
            Token::Fraction(number) => allows(FRACTION) && self.is_in_range(number),
            Token::Array { .. } => allows(ARRAY) && self.is_met_by_array(node),
            Token::Object { .. } => allows(OBJECT) && self.is_met_by_object(node),
        }
    }

    fn is_met_by_text(&self, text: &str) -> bool {
        (self.options.is_empty() || self.options.iter().any(|option| option == text))
            && !(self.needs_text && text.is_empty())
            && (!self.is_timestamp || is_exact_timestamp(text))
    }

    fn is_in_range(&self, number: f64) -> bool {
        self.minimum.is_none_or(|least| least <= number)
            && self.maximum.is_none_or(|most| number <= most)
    }

    fn is_met_by_array(&self, array: Node) -> bool {
        let items = self.items.as_ref();
        items.is_none_or(|items| array.elements().all(|item| items.is_met_by(item)))
    }

    fn is_met_by_object(&self, object: Node) -> bool {
        let ignores_others = !self.is_closed && self.other_properties.is_none();
        let (mut known, mut required) = (0, 0);
        for (key, value) in object.members() {
            if ignores_others && known == self.property_count {
                break;
            }
            let expected = match self.property(key) {
                Some(property) => {
                    known += 1;
                    required += usize::from(property.is_required);
                    Some(&property.expected)
                }
                None if self.is_closed => return false,
                None => self.other_properties.as_deref(),
            };
            if expected.is_some_and(|expected| !expected.is_met_by(value)) {
                return false;
            }
        }
        required == self.required
            && self.if_then.as_deref().is_none_or(|[condition, then]| {
                then.is_met_by(object) || !condition.is_met_by(object)
            })
    }
}

pub fn is_exact_timestamp(text: &str) -> bool {
    Moment::parse(text).is_some_and(|moment| moment.looseness.is_none())
}

fn type_bits(name: &Value) -> Option<u8> {
    Some(match name.as_str()? {
        "null" => NULL,
        "boolean" => BOOLEAN,
        "integer" => WHOLE,
        "number" => WHOLE | FRACTION,
        "string" => STRING,
        "array" => ARRAY,
        "object" => OBJECT,
        _ => return None,
    })
}

fn one_or_many(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(values) => values,
        _ => std::slice::from_ref(value),
    }
}
