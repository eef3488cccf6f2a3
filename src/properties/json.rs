//! Any JSON is read as serde_json reads it, and can be located and rewritten.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;

use super::hostile::{JSON_PIECES, damage, damaged, noise, pointers};
use super::{Share, holds};
use crate::source::Source;
use crate::syntax::json::{Document, Editable, Locator, Node, ParseError};

fn any_json() -> impl Strategy<Value = Value> {
    let text = || {
        noise(
            &[
                "a", "/", "~", "0", "\"", ":", "\\", "é", "\n", "😀", "\u{2028}", "\u{7f}",
            ],
            4,
        )
    };
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        text().prop_map(Value::from)
    ];
    leaf.prop_recursive(4, 30, 4, move |inner| {
        let object = prop::collection::vec((text(), inner.clone()), 0..4)
            .prop_map(|members| members.into_iter().collect());
        prop_oneof![
            prop::collection::vec(inner, 0..4).prop_map(Value::from),
            object
        ]
    })
}

#[test]
fn spans_are_found_for_every_pointer_and_rewrites_hold_the_new_value() {
    let input = (any_json(), any_json(), any::<bool>());
    holds(input, |(old, new, is_pretty)| {
        let source = Source::new(
            String::new(),
            Ok(if is_pretty {
                format!("{old:#}")
            } else {
                old.to_string()
            }
            .into()),
        );
        assert!(Document::parse(&source).is_ok());
        let (locator, mut all) = (Locator::new(&source), Vec::new());
        pointers(&old, String::new(), &mut all);
        for pointer in all {
            assert_eq!(
                &serde_json::from_str::<Value>(locator.text(&pointer)).unwrap(),
                old.pointer(&pointer).unwrap()
            );
        }
        let mut editable = Editable::parse(&source.text).unwrap();
        assert_eq!(editable.print(), source.text);
        editable.root.assign(new.clone().into());
        assert_eq!(
            serde_json::from_str::<Value>(&editable.print()).unwrap(),
            new
        );
    });
}

#[test]
fn a_document_is_read_as_serde_json_reads_it() {
    fn assert_same(node: Node, value: &Value) {
        assert_eq!(node.string().as_deref(), value.as_str());
        assert_eq!(
            (node.number(), node.is_null()),
            (value.as_f64(), value.is_null())
        );
        assert_eq!(node.array_len(), value.as_array().map(Vec::len));
        assert_eq!(
            node.members().count(),
            value.as_object().map_or(0, |all| all.len())
        );
        node.members()
            .for_each(|(key, member)| assert_same(member, &value[key]));
        node.elements()
            .enumerate()
            .for_each(|(at, element)| assert_same(element, &value[at]));
    }
    let parsed = Share::default();
    holds((any_json(), damage(JSON_PIECES)), |(value, damage)| {
        let source = Source::new(
            String::new(),
            Ok(damaged(&value.to_string(), &damage).into()),
        );
        let expected = parsed.count(source.text.parse::<Value>());
        match (Document::parse(&source), expected) {
            (Ok(document), Some(value)) => assert_same(document.root(), &value),
            (Err(ParseError::DuplicateKeys(keys)), Some(_)) => assert!(!keys.is_empty()),
            (document, value) => assert!(document.is_err() && value.is_none()),
        }
    });
    parsed.is_at_least(30);
}

#[test]
fn a_repeated_key_is_found_wherever_it_stands_and_however_it_is_escaped() {
    let repeats = Share::default();
    let key = select(&["a", "\\u0061", "A", "ab", "ac", "", "é", "\\u00e9"][..]);
    holds(
        (prop::collection::vec(key, 0..4), any_json()),
        |(keys, value)| {
            let members: Vec<String> = keys
                .iter()
                .map(|key| format!("\"{key}\": {value}"))
                .collect();
            let text = format!("[{value}, {{\"a\": {{{}}}}}]", members.join(","));
            let distinct = text.parse::<Value>().unwrap()[1]["a"]
                .as_object()
                .unwrap()
                .len();
            let source = Source::new(String::new(), Ok(text.into()));
            let found = match Document::parse(&source) {
                Err(ParseError::DuplicateKeys(found)) => Ok(found.len()),
                other => other.map(|_| Err(())).unwrap(),
            };
            assert_eq!(repeats.count(found).unwrap_or(0), keys.len() - distinct);
        },
    );
    repeats.is_at_least(10);
}
