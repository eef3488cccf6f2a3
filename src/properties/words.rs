//! No write loses a word, and no merge ticks words that nobody ticked.

use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};

use super::{Share, errors, holds, markdown_of, merge_pair, spec_files, synced, update, value_of};
use crate::analysis::SpecFiles;
use crate::edit::merge::Sides;
use crate::edit::update::Request;
use crate::formats::list::TaskList;
use crate::model::Status;

/// Stands for whatever taskdrift itself labelled as a blocker.
const REASON: &str = "REASON";

/// What people write after a task's id. Each `@` becomes a word that occurs nowhere else.
const WORDINGS: [&str; 12] = [
    "@ @",
    "@ @ ⚠️ @ @",
    "@ ⚠️ @\n    @ @\n    File: @",
    "@ **⚠️ @** @",
    "@ ⚠️",
    "@ :) @ ⚠️ @ (@) ⚠️ @",
    "@ ⚠️ @ <!-- @ -->",
    "@ ⚠️ @\n    **Note**: @",
    "@ ⚠️ Blocking issue: REASON\n    File: @",
    "@ ⚠️ @ ⚠️ Blocking issue: REASON",
    "@\n    - _Blocked: REASON_ @ @",
    "@\n    _Blocked: REASON_, @\n    @",
];

const STATUS_LINES: [&str; 6] = [
    "Pending",
    "Pending (@ @)",
    "Pending ⚠️ @",
    "Done | **@**: ⚠️ @",
    "Blocked ⚠️ REASON | **@**: @",
    "Blocked ⚠️ REASON **@**: @",
];

fn list_with_signs() -> impl Strategy<Value = String> {
    let line = || (select(vec![' ', 'x']), select(WORDINGS.to_vec()));
    (line(), line(), line(), select(STATUS_LINES.to_vec())).prop_map(|(a, b, c, status)| {
        let text = format!(
            "- [{}] 1. {}\n  - [{}] 1.1 {}\n- [{}] 2. {}\n\n## Task 3: @\n**Status**: {status}\n",
            a.0, a.1, b.0, b.1, c.0, c.1
        );
        let pieces = text.split_inclusive('@').enumerate();
        pieces
            .map(|(at, piece)| piece.replace('@', &format!("word{at}")))
            .collect()
    })
}

fn own_words(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| word.starts_with("word")).collect()
}

#[test]
fn an_update_keeps_every_word_that_it_did_not_label() {
    let statuses = vec![
        Status::Pass,
        Status::Pending,
        Status::InProgress,
        Status::Blocked,
    ];
    let step = (select(vec!["1", "1.1", "2", "3"]), select(statuses));
    let share = Share::default();
    let input = (
        list_with_signs(),
        any::<bool>(),
        prop::collection::vec(step, 1..5),
    );
    holds(input, |(text, has_json, steps)| {
        let mut files = if has_json {
            synced(text.clone())
        } else {
            spec_files(text.clone(), None)
        };
        for (id, status) in steps {
            let request = Request {
                id: id.to_owned(),
                status: Some(status),
                notes: None,
                blocker: (status == Status::Blocked).then(|| REASON.to_owned()),
            };
            // Only a parent may have to refuse.
            let outcome = update(&files, &request);
            assert!(
                outcome.is_ok() || id == "1",
                "{:?}\n{}",
                outcome.err(),
                markdown_of(&files)
            );
            if let Some(edit) = share.count(outcome) {
                files = edit.after;
            }
            assert_eq!(own_words(markdown_of(&files)), own_words(&text));
            assert_eq!(errors(&files), [""; 0], "{}", markdown_of(&files));
        }
    });
    share.is_at_least(80);
}

const VERBS: [&str; 3] = ["Enable", "Disable", "Test"];
const THINGS: [&str; 4] = ["cache", "login form", "export", "search index"];
const ENDINGS: [&str; 3] = ["", " for guests", " and password reset"];

/// Whether it is ticked, its verb and its ending.
type Wording = (bool, &'static str, &'static str);

fn written(tasks: &[Wording], style: usize) -> String {
    let lines = tasks.iter().zip(THINGS).enumerate();
    lines
        .map(|(at, (&(is_ticked, verb, ending), thing))| {
            let (id, mark) = (at + 1, if is_ticked { 'x' } else { ' ' });
            let words = format!("{verb} the {thing}{ending}");
            match style {
                0 => format!("- [{mark}] {id}. {words}\n"),
                1 => format!("- [{mark}] {id}. Now\n  and then\n  {words}\n"),
                2 => format!("## Task {id}: {words}\n\n- [{mark}] Check {thing}\n\n"),
                3 => format!(
                    "## Task {id}: {words}\n\nStatus: {}\n\n",
                    if is_ticked { "Done" } else { "Pending" }
                ),
                _ => format!("- [{mark}] {words}\n"),
            }
        })
        .collect()
}

#[test]
fn a_clean_merge_never_ticks_words_that_neither_side_ticked() {
    let branch = || {
        let rewording = (
            any::<Index>(),
            select(VERBS.to_vec()),
            select(ENDINGS.to_vec()),
        );
        (
            subsequence(vec![0, 1, 2, 3], 0..3),
            prop::option::of(rewording),
        )
    };
    let share = Share::default();
    holds((branch(), branch(), 0..5usize), |(ours, theirs, style)| {
        let base = vec![(false, VERBS[0], ENDINGS[1]); THINGS.len()];
        let [ours, theirs] = [ours, theirs].map(|(ticks, rewording)| {
            let mut tasks = base.clone();
            if let Some((task, verb, ending)) = rewording {
                *task.get_mut(&mut tasks) = (false, verb, ending);
            }
            ticks
                .into_iter()
                .for_each(|task: usize| tasks[task].0 = true);
            tasks
        });
        let sides =
            Sides { base, ours, theirs }.map(|tasks| synced_or_empty(written(&tasks, style)));
        let finished = |files: &SpecFiles| -> Vec<String> {
            let list = TaskList::parse_alone(files.markdown.as_ref().unwrap());
            let tasks = list
                .indices()
                .filter(|&task| list.tasks[task].status == Some(Status::Pass));
            tasks
                .map(|task| list.description(task).to_owned())
                .collect()
        };
        let vouched = [finished(&sides.ours), finished(&sides.theirs)].concat();

        let list = TaskList::parse(sides.ours.markdown.as_ref().unwrap());
        let [markdown, json] = merge_pair(sides.as_ref(), &list);
        share.count(if markdown.is_clean { Ok(()) } else { Err(()) });
        let merged = spec_files(markdown.content, Some(json.content));
        if markdown.is_clean {
            for words in finished(&merged) {
                assert!(vouched.contains(&words), "{words} in tasks.md");
            }
        }
        if json.is_clean {
            for task in value_of(&merged)["tasks"].as_array().unwrap() {
                let words = task["description"].as_str().unwrap().to_owned();
                assert!(
                    task["status"] != "pass" || vouched.contains(&words),
                    "{words} in tasks.json"
                );
            }
        }
    });
    share.is_at_least(50);
}

/// A list with no ids gets a JSON with no tasks.
fn synced_or_empty(markdown: String) -> SpecFiles {
    let files = spec_files(markdown, None);
    super::sync(&files, false).map_or_else(
        |_| files.with_json(super::json_of(&synced(String::new())).to_owned()),
        |edit| edit.after,
    )
}
