//! Prints a new value in the layout of the old text. What did not change is copied byte for byte,
//! and what is new is laid out like its neighbours.

use jsonc_parser::ast;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::{key_span, span_of, syntax_tree};
use crate::source::Span;

/// `text`, which holds `old`, changed to hold `new`.
///
/// The elements of an array are paired by position if it keeps its length, and else by id.
pub fn rewrite(text: &str, old: &Value, new: &Value) -> String {
    let Some(tree) = syntax_tree(text) else {
        return format!("{new:#}\n");
    };
    let whole = span_of(&tree);
    let mut printer = Printer::new(text, &tree);
    printer.out.push_str(&text[..whole.start]);
    let line_break = printer.line_break;
    printer.value(
        Some(Old {
            tree: &tree,
            value: old,
        }),
        new,
        line_break,
    );
    printer.out + &text[whole.end..]
}

#[derive(Clone, Copy)]
struct Old<'t> {
    tree: &'t ast::Value<'t>,
    value: &'t Value,
}

/// The whitespace and commas of one object or array.
struct Gaps {
    opening: String,
    between: String,
    closing: String,
}

impl Gaps {
    /// The line break and indentation that the items stand at, if they have lines of their own.
    fn item_break(&self) -> Option<&str> {
        let start = self.opening.rfind(['\n', '\r'])?;
        let is_crlf = self.opening[..=start].ends_with("\r\n");
        Some(&self.opening[start - usize::from(is_crlf)..])
    }
}

struct Printer<'t> {
    text: &'t str,
    out: String,
    /// The document's line ending, unless it is all on one line.
    line_break: Option<&'static str>,
    indent: String,
    colon: &'t str,
}

impl<'t> Printer<'t> {
    fn new(text: &'t str, tree: &ast::Value) -> Self {
        let first = tree
            .as_object()
            .and_then(|object| object.properties.first());
        let colon = first.map_or(": ", |member| {
            &text[key_span(member).end..span_of(&member.value).start]
        });
        let opening = first.map_or("", |member| {
            &text[span_of(tree).start + 1..key_span(member).start]
        });
        let ending = ["\r\n", "\n", "\r"]
            .into_iter()
            .find(|ending| opening.contains(ending));
        let indent = opening
            .rsplit(['\n', '\r'])
            .next()
            .unwrap_or_default()
            .to_owned();
        Self {
            text,
            out: String::with_capacity(text.len()),
            line_break: ending,
            indent,
            colon,
        }
    }

    /// `own_break` starts a line at this value's indentation; there is none inside a one-line container.
    fn value(&mut self, old: Option<Old>, new: &Value, own_break: Option<&str>) {
        match (old, new) {
            (Some(old), _) if old.value == new => {
                self.out.push_str(&self.text[span_of(old.tree).range()])
            }
            (_, Value::Object(members)) if !members.is_empty() => {
                self.object(old, members, own_break)
            }
            (_, Value::Array(elements)) if !elements.is_empty() => {
                self.array(old, elements, own_break)
            }
            _ => self.out.push_str(&new.to_string()),
        }
    }

    fn object(&mut self, old: Option<Old>, new: &Map<String, Value>, own_break: Option<&str>) {
        let old = old.and_then(|old| Some((old.tree.as_object()?, old.value.as_object()?)));
        let members = old.map_or(&[][..], |(tree, _)| &tree.properties);
        let spans: Vec<Span> = members.iter().map(span_of).collect();
        let gaps = self.gaps(old.map(|(tree, _)| span_of(tree)), &spans, own_break);
        let places: FxHashMap<&str, usize> = members
            .iter()
            .enumerate()
            .map(|(place, member)| (member.name.as_str(), place))
            .collect();
        self.out.push('{');
        for (index, (key, value)) in new.iter().enumerate() {
            let place = places.get(key.as_str()).copied();
            self.gap_before(index, place, &spans, &gaps);
            let member = place.map(|place| &members[place]);
            match member {
                Some(member) => self
                    .out
                    .push_str(&self.text[key_span(member).start..span_of(&member.value).start]),
                None => self
                    .out
                    .extend([Value::from(key.as_str()).to_string().as_str(), self.colon]),
            }
            let old_value = old.and_then(|(_, values)| values.get(key));
            let old = member.zip(old_value).map(|(member, value)| Old {
                tree: &member.value,
                value,
            });
            self.value(old, value, gaps.item_break());
        }
        self.out.extend([&gaps.closing, "}"]);
    }

    fn array(&mut self, old: Option<Old>, new: &[Value], own_break: Option<&str>) {
        let old = old.and_then(|old| Some((old.tree.as_array()?, old.value.as_array()?)));
        let (trees, values) = old.map_or((&[][..], &[][..]), |(tree, values)| {
            (&tree.elements, values)
        });
        let spans: Vec<Span> = trees.iter().map(span_of).collect();
        let gaps = self.gaps(old.map(|(tree, _)| span_of(tree)), &spans, own_break);
        let places: FxHashMap<String, usize> = if values.len() == new.len() {
            FxHashMap::default()
        } else {
            values
                .iter()
                .enumerate()
                .rev()
                .map(|(place, value)| (identity(value).to_string(), place))
                .collect()
        };
        // A new element takes the layout of the first one, which costs no more than its own size.
        let model = spans
            .first()
            .filter(|span| span.end - span.start < 4096)
            .map(|_| 0);
        self.out.push('[');
        for (index, value) in new.iter().enumerate() {
            let place = if values.len() == new.len() {
                Some(index)
            } else {
                places.get(&identity(value).to_string()).copied()
            };
            self.gap_before(index, place, &spans, &gaps);
            let old = place.or(model).map(|place| Old {
                tree: &trees[place],
                value: &values[place],
            });
            self.value(old, value, gaps.item_break());
        }
        self.out.extend([&gaps.closing, "]"]);
    }

    fn gap_before(&mut self, index: usize, old_place: Option<usize>, spans: &[Span], gaps: &Gaps) {
        self.out.push_str(match old_place {
            _ if index == 0 => &gaps.opening,
            Some(place) if place > 0 => &self.text[spans[place - 1].end..spans[place].start],
            _ => &gaps.between,
        });
    }

    fn gaps(&self, container: Option<Span>, items: &[Span], own_break: Option<&str>) -> Gaps {
        let (opening, closing) = match (container, items.first().zip(items.last()), own_break) {
            (Some(container), Some((first, last)), _) => (
                self.text[container.start + 1..first.start].to_owned(),
                self.text[last.end..container.end - 1].to_owned(),
            ),
            (_, _, Some(own_break)) => {
                (format!("{own_break}{}", self.indent), own_break.to_owned())
            }
            _ => (String::new(), String::new()),
        };
        let between = match items {
            [.., one, next] => self.text[one.end..next.start].to_owned(),
            _ if opening.is_empty() && self.colon.ends_with(' ') => ", ".to_owned(),
            _ => format!(",{opening}"),
        };
        Gaps {
            opening,
            between,
            closing,
        }
    }
}

/// What tells an array's element from the others: its id, or else itself.
pub fn identity(element: &Value) -> &Value {
    ["id", "wave_id", "depth", "group_id"]
        .iter()
        .find_map(|key| element.get(key))
        .unwrap_or(element)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn edited(text: &str, edit: impl Fn(&mut Value)) -> String {
        let old: Value = serde_json::from_str(text).unwrap();
        let mut new = old.clone();
        edit(&mut new);
        rewrite(text, &old, &new)
    }

    #[test]
    fn untouched_values_keep_their_spelling() {
        let text = "{\r\n\t\"big\": 123456789012345678901234,\r\n\t\"s\": \"\\u00e9\",\r\n\t\"n\": 1.50\r\n}";
        let wanted = text.replace("1.50", "1.50,\r\n\t\"list\": [\r\n\t\t1\r\n\t]");
        assert_eq!(edited(text, |value| value["list"] = json!([1])), wanted);
    }

    #[test]
    fn a_new_element_is_laid_out_like_its_neighbours() {
        let text = "{\n  \"tasks\": [\n    { \"id\": \"1\", \"subtasks\": [\"a\"] }\n  ]\n}\n";
        let add = |value: &mut Value| {
            value["tasks"]
                .as_array_mut()
                .unwrap()
                .insert(0, json!({"id": "0", "subtasks": ["b", "c"]}));
        };
        let line = "    { \"id\": \"0\", \"subtasks\": [\"b\", \"c\"] },\n";
        assert_eq!(
            edited(text, add),
            text.replace("[\n", &format!("[\n{line}"))
        );
    }

    #[test]
    fn a_minified_file_stays_minified() {
        assert_eq!(
            edited(r#"{"a":[],"b":1}"#, |value| value["a"] =
                json!([{"x": 1, "y": 2}])),
            r#"{"a":[{"x":1,"y":2}],"b":1}"#
        );
    }
}
