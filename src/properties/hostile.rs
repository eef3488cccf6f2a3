//! Damaged and random input: no panic, no span outside its text, and no edit that leaves drift.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::Value;

use super::{
    AT_ROOT, Share, errors, findings, holds, json_of, lists, markdown_of, planned, spec_files,
    sync, update,
};
use crate::analysis::{Spec, SpecFiles};
use crate::commands::Overview;
use crate::diagnostic::{Finding, Report};
use crate::edit::merge::{Sides, merge};
use crate::edit::update::Request;
use crate::edit::{from_json::from_json, plan};
use crate::model::Status;
use crate::plan::Progress;
use crate::report::{self, Printer};
use crate::syntax::json::child_pointer;

const MARKDOWN_PIECES: &[&str] = &[
    "\n",
    "\n",
    "\n",
    "\r\n",
    "\r",
    " ",
    "  ",
    "\t",
    "> ",
    "- ",
    "\n- [ ] ",
    "\n- [x] ",
    "\n  - [-] ",
    "[ ]",
    "[]",
    "[✅]",
    "*",
    "**",
    "_",
    "~~",
    "`",
    "\\",
    "1",
    "1.",
    "1.0 ",
    "1.1 ",
    "1.2b ",
    "2. ",
    "2.1 ",
    "1.1.1 ",
    "T001 ",
    "T-2 ",
    "-",
    ":",
    "：",
    ")",
    "\n## ",
    "#",
    "Task ",
    "Task 1: ",
    "Task Group 1: ",
    "Phase 2: ",
    "\n```",
    "\n~~~",
    "<!--",
    "-->",
    "---",
    "===",
    "⚠️ ",
    "⚠",
    "Blocking issue: ",
    "_Blocked: ",
    "(depends on ",
    "**Dependencies:** ",
    "1-2",
    "1.1-9.9",
    ", ",
    "é",
    "語",
    "e\u{301}",
    "\u{1b}[2J",
    "\u{9b}",
    "\u{202e}",
    "\u{feff}",
    "\u{a0}",
    "word",
    "|",
    "> Auto-generated from tasks.json\n",
    "**Status**: pass",
    "\n| ID | Type | Description | Status |\n",
    "| A | b | c | pass | - | d |",
];
pub(super) const JSON_PIECES: &[&str] = &[
    "{",
    "}",
    "[",
    "]",
    ",",
    ":",
    "\"",
    "\\",
    "\n",
    "\r",
    "null",
    "-1",
    "1e400",
    "\"1\"",
    "\"1.1\"",
    "é",
    "\\u001b",
    "\\ud83d",
    "//",
    "\"id\": \"2\",",
];
const JSON_VALUES: &[&str] = &[
    "null",
    "[]",
    "{}",
    "\"\"",
    "0",
    "1.5",
    "-1",
    "1e300",
    "\"1\"",
    "\"1.0\"",
    "\"2\"",
    "\"1.1\"",
    "[\"1\", \"1.1\", \"1\"]",
    "[\"2\"]",
    "\"pass\"",
    "\"blocked\"",
    "\"in_progress\"",
    "\"skipped\"",
    "\"parent\"",
    "\"subtask\"",
    "\"3.0\"",
    "\"4.0\"",
    "\"2026-01-01\"",
    "\"é\\n\\u001b 語\"",
];

pub(super) fn noise(pieces: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(pieces), 0..most).prop_map(|pieces| pieces.concat())
}

/// Cuts a little out of a text at a few places, and puts noise in.
pub(super) fn damage(
    pieces: &'static [&'static str],
) -> impl Strategy<Value = Vec<(Index, usize, String)>> {
    prop::collection::vec((any::<Index>(), 0..6usize, noise(pieces, 4)), 0..3)
}

pub(super) fn damaged(text: &str, damage: &[(Index, usize, String)]) -> String {
    damage
        .iter()
        .fold(text.to_owned(), |text, (place, cut, noise)| {
            let at = place.index(text.chars().count() + 1);
            text.chars()
                .take(at)
                .chain(noise.chars())
                .chain(text.chars().skip(at + cut))
                .collect()
        })
}

pub(super) fn pointers(value: &Value, pointer: String, found: &mut Vec<String>) {
    value
        .as_object()
        .into_iter()
        .flatten()
        .for_each(|(key, inner)| pointers(inner, child_pointer(&pointer, key), found));
    value
        .as_array()
        .into_iter()
        .flatten()
        .enumerate()
        .for_each(|(at, inner)| pointers(inner, format!("{pointer}/{at}"), found));
    found.push(pointer);
}

/// Damage to a healthy pair: to the markdown's text, the JSON's values, and now and then the JSON's text.
#[derive(Clone, Debug)]
struct Harm {
    markdown: Vec<(Index, usize, String)>,
    values: Vec<(Index, &'static str)>,
    json: Vec<(Index, usize, String)>,
}

impl Harm {
    fn any() -> impl Strategy<Value = Self> {
        let values = prop::collection::vec((any::<Index>(), select(JSON_VALUES)), 0..3);
        let json = prop_oneof![6 => Just(Vec::new()), 1 => damage(JSON_PIECES)];
        (damage(MARKDOWN_PIECES), values, json).prop_map(|(markdown, values, json)| Self {
            markdown,
            values,
            json,
        })
    }

    fn to(&self, files: &SpecFiles) -> SpecFiles {
        let mut value = super::value_of(files);
        for (place, new) in &self.values {
            let mut all = Vec::new();
            pointers(&value, String::new(), &mut all);
            *value.pointer_mut(&all[place.index(all.len())]).unwrap() =
                serde_json::from_str(new).unwrap();
        }
        spec_files(
            damaged(markdown_of(files), &self.markdown),
            Some(damaged(&format!("{value:#}"), &self.json).into()),
        )
    }
}

fn assert_spans_hold(findings: &[Finding]) {
    for label in findings
        .iter()
        .flat_map(|finding| finding.related.iter().chain([&finding.main]))
    {
        assert!(
            label.marks.iter().chain([&label.span]).all(|span| label
                .source
                .text
                .get(span.range())
                .is_some()),
            "{label:?}"
        );
    }
}

/// What sync is there to end.
fn drift(files: &SpecFiles) -> Vec<String> {
    errors(files)
        .into_iter()
        .filter(|error| {
            !["wave-", "unknown-reference", "dependency-cycle"]
                .iter()
                .any(|rule| error.starts_with(rule))
        })
        .collect()
}

#[test]
fn reader_takes_any_markdown() {
    let input = (
        noise(MARKDOWN_PIECES, 40),
        prop::collection::vec(any::<u8>(), 0..8),
    );
    let synced = Share::default();
    holds(input, |(text, raw)| {
        assert_spans_hold(&findings(&spec_files(
            [b"\xff\xfe", &raw[..]].concat(),
            Some(raw),
        )));
        let files = spec_files(text, None);
        assert_spans_hold(&findings(&files));
        if let Some(edit) = synced.count(sync(&files, false)) {
            assert_eq!(drift(&edit.after), [""; 0]);
        }
    });
    synced.is_at_least(60);
}

#[test]
fn rendering_keeps_any_text_as_text() {
    let input = (lists::list(), Harm::any(), any::<bool>());
    holds(input, |(list, harm, is_one_line)| {
        let mut files = harm.to(&planned(list.markdown()));
        if is_one_line {
            files = files.with_json(json_of(&files).replace('\n', ""));
        }
        let report = Report {
            findings: findings(&files),
            ..Report::default()
        };
        assert_spans_hold(&report.findings);
        let (printer, spec) = (
            Printer {
                current_folder: &AT_ROOT,
                has_colour: false,
            },
            Spec::parse(&files, None),
        );
        let plans = plan::compute(&spec).map(|plan| {
            report::plan::human(&plan, printer) + &report::plan::mermaid(&plan).unwrap()
        });
        for text in [
            report::human::findings(&report.findings, printer),
            report::short::render(&report, printer),
            report::json::render(&report, &AT_ROOT),
            report::github::annotations(&report) + &report::github::summary(&report, &[], printer),
            report::sarif::render(&report, &[]),
            report::gitlab::render(&report),
            report::junit::render(&report, false),
            report::status::human(
                &Overview {
                    specs: vec![Progress::new(&spec, &Default::default(), 0)],
                    ..Overview::default()
                },
                true,
                printer,
            ),
            plans.unwrap_or_default(),
        ] {
            assert!(
                !text.contains(|c| c != '\n' && crate::source::text::is_unprintable(c)),
                "{text:?}"
            );
        }
    });
}

#[test]
fn edits_refuse_or_end_drift_and_merges_keep_both_sides() {
    let input = (
        lists::list(),
        Harm::any(),
        Harm::any(),
        noise(MARKDOWN_PIECES, 4),
    );
    let [synced, updated, ticked]: [Share; 3] = Default::default();
    holds(input, |(list, ours, theirs, reason)| {
        let base = planned(list.markdown());
        let (ours, theirs) = (ours.to(&base), theirs.to(&base));
        if let Some(edit) = synced.count(sync(&ours, true))
            && Spec::parse(&ours, None).is_editable()
        {
            assert_eq!(drift(&edit.after), [""; 0]);
            let again = sync(&edit.after, false).unwrap().after;
            assert_eq!(json_of(&again), json_of(&edit.after));
        }
        for (status, blocker) in [
            (Status::Pass, None),
            (Status::Pending, None),
            (Status::InProgress, None),
            (Status::Blocked, Some(format!("a{reason}"))),
        ] {
            for id in ["1", "1.1"] {
                let request = Request {
                    id: id.to_owned(),
                    status: Some(status),
                    notes: None,
                    blocker: blocker.clone(),
                };
                if let Some(edit) = updated.count(update(&ours, &request)) {
                    assert_eq!(drift(&edit.after), [""; 0]);
                }
            }
        }
        if let Some(edit) =
            ticked.count(from_json(&Spec::parse(&ours, None), &super::options(false)))
        {
            assert_eq!(json_of(&edit.after), json_of(&ours));
        }
        let sides = Sides {
            base: &base,
            ours: &ours,
            theirs: &theirs,
        };
        for (name, text_of) in [
            ("tasks.md", markdown_of as fn(&SpecFiles) -> &str),
            ("tasks.json", json_of),
        ] {
            let merged = merge(
                name,
                sides.map(|files| text_of(files).as_bytes()),
                None,
                Default::default(),
            );
            assert!(
                merged.is_clean
                    || String::from_utf8_lossy(&merged.content).contains("<<<<<<< ours")
            );
        }
    });
    synced.is_at_least(30);
    updated.is_at_least(5);
    ticked.is_at_least(30);
}
