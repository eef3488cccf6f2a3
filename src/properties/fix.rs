//! `check --fix` converges, ticks nothing and loses no work.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::Value;

use super::outline::{outline, restructuring};
use super::style::Style;
use super::versions::Restructured;
use super::{Share, errors, fixed, holds, json_of, markdown_of, value_of};
use crate::analysis::SpecFiles;

#[derive(Clone, Copy, Debug)]
enum Fault {
    /// How an empty box is typed, and a ticked one.
    MistypedBox(&'static str, &'static str),
    CapitalisedStatus,
    HyphenatedStatus,
    WrongSpec,
    /// Drift that a fix may follow only if the box is now ticked.
    FlippedBox,
    StartedInJson,
    UnknownStatus,
    RepeatedLine,
    TruncatedJson,
}

const FIXABLE: [Fault; 6] = [
    Fault::MistypedBox("-[ ]", "-[x]"),
    Fault::MistypedBox("- []", "- [ x]"),
    Fault::MistypedBox("- [  ]", "- [x ]"),
    Fault::CapitalisedStatus,
    Fault::HyphenatedStatus,
    Fault::WrongSpec,
];
const OTHERS: [Fault; 5] = [
    Fault::StartedInJson,
    Fault::FlippedBox,
    Fault::UnknownStatus,
    Fault::RepeatedLine,
    Fault::TruncatedJson,
];

fn damaged(files: &SpecFiles, faults: &[(Index, Fault)]) -> SpecFiles {
    let (title, tasks) = markdown_of(files).split_once("\n\n").unwrap();
    let mut lines: Vec<String> = tasks.lines().map(str::to_owned).collect();
    let mut json = value_of(files);
    let mut ending = "\n}\n";
    for &(pick, fault) in faults {
        let line = pick.get_mut(&mut lines);
        let status = &mut pick.get_mut(json["tasks"].as_array_mut().unwrap())["status"];
        let word = status.as_str().unwrap().to_owned();
        match fault {
            Fault::MistypedBox(empty, ticked) => {
                *line = line.replace("- [ ]", empty).replace("- [x]", ticked);
            }
            Fault::CapitalisedStatus => *status = (word[..1].to_uppercase() + &word[1..]).into(),
            Fault::StartedInJson => *status = "in-progress".into(),
            Fault::HyphenatedStatus => *status = word.replace('_', "-").into(),
            Fault::WrongSpec => json["spec"] = "another".into(),
            Fault::FlippedBox if line.contains("[x]") => *line = line.replace("[x]", "[ ]"),
            Fault::FlippedBox => *line = line.replace("[ ]", "[x]"),
            Fault::UnknownStatus => *status = "nearly".into(),
            Fault::RepeatedLine => *line = format!("{line}\n{line}"),
            Fault::TruncatedJson => ending = "",
        }
    }
    files
        .with_markdown(format!("{title}\n\n{}\n", lines.join("\n")))
        .with_json(format!("{json:#}").replace("\n}", ending))
}

/// The status that was meant, however it is spelt.
fn status_of(record: &Value) -> String {
    record["status"]
        .as_str()
        .unwrap()
        .to_lowercase()
        .replace('-', "_")
}

fn keeps_work(old: &Value, new: &Value) -> bool {
    match status_of(old).as_str() {
        "pending" => true,
        "pass" => status_of(new) == "pass",
        _ => status_of(new) != "pending",
    }
}

#[test]
fn a_fix_converges_and_neither_ticks_a_box_nor_loses_work() {
    let mended = Share::default();
    let fault = prop_oneof![5 => select(&FIXABLE[..]), 1 => select(&OTHERS[..])];
    let faults = prop::collection::vec((any::<Index>(), fault), 0..5);
    let input = (
        outline(Style::Boxes),
        prop::option::of(restructuring()),
        faults,
    );
    holds(input, |(old, restructuring, faults)| {
        let new = &restructuring.map_or(old.clone(), |steps| old.restructured(&steps));
        let versions = Restructured { old: &old, new };
        let before = damaged(&old.files().with_markdown(new.markdown()), &faults);
        let once = fixed(&before);
        let twice = fixed(&once);
        assert_eq!(markdown_of(&twice), markdown_of(&once));
        assert_eq!(json_of(&twice), json_of(&once));
        mended.count(errors(&once).is_empty().then_some(()).ok_or(()));

        // Mending a box only moves spaces.
        let [typed, read] = [&before, &once].map(|files| markdown_of(files).replace(' ', ""));
        assert_eq!(read, typed);

        let Ok(json_before) = serde_json::from_str(json_of(&before)) else {
            return assert_eq!(json_of(&once), json_of(&before));
        };
        let json_after = value_of(&once);
        let was = old.records(&json_before).unwrap();
        // A JSON that could not be synced still has the old tasks.
        let (versions, is) = match old.records(&json_after) {
            Some(records) => (
                Restructured {
                    new: &old,
                    ..versions
                },
                records,
            ),
            None => (versions, new.records(&json_after).unwrap()),
        };
        versions.assert_notes_followed(&is);
        for task in (0..was.len()).filter(|&task| status_of(was[task]) != "pending") {
            let is_kept = (0..is.len())
                .any(|now| versions.may_be_same(task, now) && keeps_work(was[task], is[now]));
            assert!(is_kept, "{} lost its work\n{versions}", old.id(task));
        }
    });
    mended.is_at_least(58);
}

#[test]
fn a_fix_mends_every_slip_of_spelling() {
    let faults = prop::collection::vec((any::<Index>(), select(&FIXABLE[..])), 1..5);
    holds((outline(Style::Boxes), faults), |(list, faults)| {
        let sound = list.files();
        let after = fixed(&damaged(&sound, &faults));
        assert_eq!(errors(&after), [""; 0]);
        assert_eq!(markdown_of(&after), markdown_of(&sound));
        assert_eq!(value_of(&after)["spec"], value_of(&sound)["spec"]);
    });
}
