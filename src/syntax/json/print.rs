//! Prints an edited file. What did not change is copied byte for byte, and what is new is laid out
//! like its neighbours.

use jsonc_parser::common::Ranged;
use serde_json::Value;

use super::syntax_tree;
use super::tree::{Container, Json, Layout, Text};

/// A whole file, open for editing.
pub struct Editable<'a> {
    pub root: Json<'a>,
    before: &'a str,
    after: &'a str,
    style: Style<'a>,
}

/// How the file's first member is written, which new values go by.
#[derive(Clone, Copy)]
struct Style<'a> {
    /// The line ending, unless the file is all on one line.
    line_break: Option<&'a str>,
    indent: &'a str,
    colon: &'a str,
}

impl<'a> Editable<'a> {
    /// The text must be known to be strict JSON.
    pub fn parse(text: &'a str) -> Option<Self> {
        let tree = syntax_tree(text)?;
        let before = &text[..tree.start()];
        let after = &text[tree.end()..];
        let root = Json::read(tree, text);
        Some(Self {
            style: Style::of(&root),
            root,
            before,
            after,
        })
    }

    pub fn with_root(&self, root: Json<'a>) -> Self {
        Self { root, ..*self }
    }

    pub fn print(&self) -> String {
        let mut printer = Printer {
            style: self.style,
            out: self.before.to_owned(),
        };
        printer.value(&self.root, None, self.style.line_break);
        printer.out + self.after
    }
}

impl<'a> Style<'a> {
    fn of(root: &Json<'a>) -> Self {
        if let Json::Object(object) = root
            && let Some(Layout::Filled { opening, .. }) = object.layout.as_deref()
        {
            let key = object.entries[0].key.written;
            return Self {
                line_break: ["\r\n", "\n", "\r"]
                    .into_iter()
                    .find(|end| opening.contains(end)),
                indent: opening.rsplit(['\n', '\r']).next().unwrap_or_default(),
                colon: key.rsplit('"').next().unwrap_or_default(),
            };
        }
        Self {
            line_break: Some("\n"),
            indent: "  ",
            colon: ": ",
        }
    }
}

/// The whitespace and commas to print in one object or array.
struct Gaps {
    opening: String,
    between: String,
    closing: String,
}

impl Gaps {
    /// The line break and indentation that the entries stand at, if they have lines of their own.
    fn entry_break(&self) -> Option<&str> {
        let start = self.opening.rfind(['\n', '\r'])?;
        let is_crlf = self.opening[..=start].ends_with("\r\n");
        Some(&self.opening[start - usize::from(is_crlf)..])
    }
}

struct Printer<'a> {
    style: Style<'a>,
    out: String,
}

impl Printer<'_> {
    /// `model` is a neighbour for a new container to look like. `own_break` starts a line at this
    /// value's indentation; there is none inside a one-line container.
    fn value(&mut self, value: &Json, model: Option<&Json>, own_break: Option<&str>) {
        match value {
            Json::Literal(literal) => self.out += literal,
            Json::String(text) => self.text(text),
            Json::Array(array) => {
                self.out.push('[');
                self.entries(value, array, model, own_break);
                self.out.push(']');
            }
            Json::Object(object) => {
                self.out.push('{');
                self.entries(value, object, model, own_break);
                self.out.push('}');
            }
        }
    }

    fn text(&mut self, text: &Text) {
        if text.written.is_empty() {
            self.out += &Value::from(&*text.value).to_string();
        } else {
            self.out += text.written;
        }
    }

    fn entries(
        &mut self,
        value: &Json,
        container: &Container,
        model: Option<&Json>,
        own_break: Option<&str>,
    ) {
        if container.entries.is_empty() {
            if let Some(Layout::Empty(inside)) = container.layout.as_deref() {
                self.out += inside;
            }
            return;
        }
        let is_object = matches!(value, Json::Object(_));
        let gaps = self.gaps(layout_of(value).or_else(|| layout_of(model?)), own_break);
        let mut elements = value
            .elements()
            .chain(model.and_then(|model| model.elements().next()));
        let element_model = elements.find(|element| layout_of(element).is_some());
        for (index, entry) in container.entries.iter().enumerate() {
            self.out += match entry.gap {
                _ if index == 0 => &gaps.opening,
                "" => &gaps.between,
                own => own,
            };
            let mut entry_model = element_model;
            if is_object {
                self.text(&entry.key);
                if entry.key.written.is_empty() {
                    self.out += self.style.colon;
                }
                entry_model = member_model(&entry.value, &entry.key.value, model);
            }
            self.value(&entry.value, entry_model, gaps.entry_break());
        }
        self.out += &gaps.closing;
    }

    fn gaps(&self, layout: Option<&Layout>, own_break: Option<&str>) -> Gaps {
        let mut gaps = match (layout, own_break) {
            (
                Some(&Layout::Filled {
                    opening,
                    between,
                    closing,
                }),
                _,
            ) => Gaps {
                opening: opening.to_owned(),
                between: between.to_owned(),
                closing: closing.to_owned(),
            },
            (_, own_break) => Gaps {
                opening: own_break
                    .map_or_else(String::new, |own| own.to_owned() + self.style.indent),
                between: String::new(),
                closing: own_break.unwrap_or_default().to_owned(),
            },
        };
        if gaps.between.is_empty() {
            let is_spaced = gaps.opening.is_empty() && self.style.colon.ends_with(' ');
            gaps.between = format!(",{}", if is_spaced { " " } else { &gaps.opening });
        }
        gaps
    }
}

fn layout_of<'j>(value: &'j Json) -> Option<&'j Layout<'j>> {
    match value {
        Json::Array(container) | Json::Object(container) => container.layout.as_deref(),
        _ => None,
    }
}

/// Looked up only for a new container, since the search is linear.
fn member_model<'j>(value: &Json, key: &str, model: Option<&'j Json<'j>>) -> Option<&'j Json<'j>> {
    let is_container = matches!(value, Json::Array(_) | Json::Object(_));
    if is_container && layout_of(value).is_none() {
        model?.get(key)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::Member;
    use super::*;

    fn edited(text: &str, edit: impl Fn(&mut Json)) -> String {
        let mut file = Editable::parse(text).unwrap();
        edit(&mut file.root);
        file.print()
    }

    #[test]
    fn untouched_values_keep_their_spelling() {
        let text = "{\r\n\t\"big\": 123456789012345678901234,\r\n\t\"s\": \"\\u00e9\",\r\n\t\"e\": [ ],\r\n\t\"n\": 1.50\r\n}";
        let wanted = text.replace("1.50", "1.50,\r\n\t\"list\": [\r\n\t\t1\r\n\t]");
        assert_eq!(edited(text, |root| root.set("list", json!([1]))), wanted);
    }

    #[test]
    fn a_new_element_is_laid_out_like_its_neighbours() {
        let text = "{\n  \"tasks\": [\n    { \"id\": \"1\", \"subtasks\": [\"a\"] }\n  ]\n}\n";
        let printed = edited(text, |root| {
            let task = json!({"id": "0", "subtasks": ["b", "c"]});
            root.array_mut("tasks")
                .unwrap()
                .insert(0, Member::element(task.into()));
        });
        let line = "    { \"id\": \"0\", \"subtasks\": [\"b\", \"c\"] },\n";
        assert_eq!(printed, text.replace("[\n", &format!("[\n{line}")));
    }

    #[test]
    fn a_minified_file_stays_minified() {
        assert_eq!(
            edited(r#"{"a":[],"b":1}"#, |root| root
                .set("a", json!([{"x": 1, "y": 2}]))),
            r#"{"a":[{"x":1,"y":2}],"b":1}"#
        );
    }
}
