//! However a list is written and restructured, no sync, fix or merge puts work on another task.
//! With `--nocapture`, each property prints how much it accepted.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::outline::{Outline, outline, restructuring};
use super::style::{self, Style};
use super::versions::Restructured;
use super::{Share, fixed, holds, json_of, merge_file, sync, update, value_of};
use crate::analysis::SpecFiles;
use crate::edit::merge::Sides;
use crate::edit::update::Request;
use crate::formats::list::TaskList;

#[derive(Clone, Copy, Debug)]
enum Work {
    Tick,
    Note,
    Remark,
}

/// `write` gives the files after it, or nothing if it refuses.
fn keeps_work_in_place(style: Style, write: impl Fn(&SpecFiles) -> Option<SpecFiles>) -> Share {
    let accepted = Share::default();
    holds((outline(style), restructuring()), |(old, restructuring)| {
        let new = &old.restructured(&restructuring);
        let edited = old.files().with_markdown(new.markdown());
        let Some(after) = accepted.count(write(&edited).ok_or(())) else {
            return;
        };
        let versions = Restructured { old: &old, new };
        let json = value_of(&after);
        let records = new.records(&json).unwrap();
        versions.assert_notes_followed(&records);
        for (at, record) in records.iter().enumerate() {
            // A status line alone reopens nothing.
            let may_stay_finished = style == Style::HeadingsWithStatusLines
                && (0..old.tasks.len())
                    .any(|was| old.is_ticked(was) && versions.may_be_same(was, at));
            let is_finished = record["status"] == "pass";
            assert!(
                is_finished == new.is_ticked(at) || (is_finished && may_stay_finished),
                "{} has another's status\n{versions}",
                new.id(at)
            );
        }
    });
    accepted
}

#[test]
fn sync_keeps_each_note_and_tick_on_its_task() {
    for style in Style::NUMBERED {
        let accepted = keeps_work_in_place(style, |files| Some(sync(files, false).ok()?.after));
        println!("sync, {style:?}: {accepted}");
        accepted.is_at_least(70);
    }
}

#[test]
fn a_fix_keeps_each_note_and_tick_on_its_task() {
    for style in Style::NUMBERED {
        let accepted = keeps_work_in_place(style, |files| {
            let after = fixed(files);
            let is_in_step = sync(files, true).is_ok_and(|edit| edit.changed_files().is_empty());
            (is_in_step || json_of(&after) != json_of(files)).then_some(after)
        });
        println!("--fix, {style:?}: {accepted}");
        accepted.is_at_least(65);
    }
}

#[test]
fn a_merge_keeps_work_on_its_box() {
    merges_work_into_place(Style::Boxes).is_at_least(60);
    merges_work_into_place(Style::BoxesWithChecklists).is_at_least(60);
}

#[test]
fn a_merge_keeps_a_checklist_with_its_heading() {
    merges_work_into_place(Style::HeadingsWithChecklists).is_at_least(65);
}

#[test]
fn a_merge_keeps_a_status_line_with_its_heading() {
    merges_work_into_place(Style::HeadingsWithStatusLines).is_at_least(65);
}

#[test]
fn a_merge_keeps_work_on_a_task_with_a_line_id() {
    merges_work_into_place(Style::LineIds).is_at_least(70);
}

/// One branch works on the list, and the other restructures it. A restructuring that sync refuses
/// counts as a merge that is not clean.
fn merges_work_into_place(style: Style) -> Share {
    let (clean, synced) = (Share::default(), Share::default());
    let kinds = [
        Work::Tick,
        Work::Tick,
        Work::Tick,
        Work::Note,
        Work::Note,
        Work::Remark,
    ];
    let work = prop::collection::vec((any::<Index>(), select(kinds.to_vec())), 1..4);
    let input = (outline(style), restructuring(), work, any::<bool>());
    holds(input, |(old, restructuring, work, we_restructure)| {
        let new = &old.restructured(&restructuring);
        let worked = &worked_on(&old, &work);
        let mut lists = Sides {
            base: &old,
            ours: worked,
            theirs: new,
        };
        if we_restructure {
            std::mem::swap(&mut lists.ours, &mut lists.theirs);
        }
        // Git keeps a file that merged cleanly even if the other did not.
        let versions = Restructured { old: &old, new };
        let mut is_clean = merges_markdown(lists, versions, worked);
        if style != Style::LineIds {
            let base = old.files();
            let files = synced.count(lists.try_map(|list| branch(&base, &old, list)).ok_or(()));
            is_clean &= files.is_some_and(|files| merges_json(files.as_ref(), versions, worked));
        }
        clean.count(is_clean.then_some(()).ok_or(()));
    });
    println!("merge, {style:?}: {clean} clean, {synced} synced beforehand");
    clean
}

fn worked_on(old: &Outline, work: &[(Index, Work)]) -> Outline {
    let mut worked = old.clone();
    for (pick, kind) in work {
        let at = pick.index(old.tasks.len());
        let task = &mut worked.tasks[at];
        match kind {
            Work::Tick if old.is_leaf(at) => task.is_ticked = true,
            Work::Remark => task.has_remark = true,
            _ => task.has_note = true,
        }
    }
    worked
}

/// The files of a branch that made `list` of `old`, unless sync refuses.
fn branch(base: &SpecFiles, old: &Outline, list: &Outline) -> Option<SpecFiles> {
    let mut files = sync(&base.with_markdown(list.markdown()), false)
        .ok()?
        .after;
    for (at, task) in list.tasks.iter().enumerate() {
        if task.has_note && !old.tasks[task.serial].has_note {
            let request = Request {
                id: list.id(at),
                status: None,
                notes: Some(task.note()),
                blocker: None,
            };
            files = update(&files, &request).unwrap().after;
        }
    }
    Some(files)
}

/// Returns whether the merge is clean, and fails if it is clean and wrong.
fn merges_markdown(lists: Sides<&Outline>, versions: Restructured, worked: &Outline) -> bool {
    let texts = lists.map(Outline::markdown);
    let texts = texts.as_ref().map(String::as_bytes);
    let merged = merge_file("tasks.md", texts, None, Default::default());
    let text = String::from_utf8(merged.content).unwrap();
    assert_eq!(merged.is_clean, !text.contains("<<<<<<<"), "{versions}");
    if merged.is_clean {
        assert_eq!(
            style::without_work(&text),
            style::without_work(&versions.new.markdown()),
            "{versions}"
        );
        let written = style::read(&text);
        for new in (0..written.len()).filter(|&new| written[new].is_mixed) {
            // A parent had no checklist to tick.
            let was_parent = |old| !worked.is_leaf(old) && versions.may_be_same(old, new);
            assert!(
                (0..worked.tasks.len()).any(was_parent),
                "{text}\n{versions}"
            );
        }
        let ticks: Vec<bool> = written.iter().map(|task| task.is_ticked).collect();
        versions.assert_ticks_followed(worked, &ticks);
        Restructured {
            old: worked,
            ..versions
        }
        .assert_remarks_followed(&written);
    }
    merged.is_clean
}

/// The same for the JSON.
fn merges_json(files: Sides<&SpecFiles>, versions: Restructured, worked: &Outline) -> bool {
    let list = TaskList::parse(files.ours.markdown.as_ref().unwrap());
    let texts = files.map(|files| json_of(files).as_bytes());
    let merged = merge_file("tasks.json", texts, Some(&list), Default::default());
    if merged.is_clean {
        let json = serde_json::from_slice(&merged.content).unwrap();
        let records = versions.new.records(&json);
        let records = records.unwrap_or_else(|| panic!("{json:#}\n{versions}"));
        let ticks: Vec<bool> = records
            .iter()
            .map(|task| task["status"] == "pass")
            .collect();
        versions.assert_ticks_followed(worked, &ticks);
        Restructured {
            old: worked,
            ..versions
        }
        .assert_notes_followed(&records);
    }
    merged.is_clean
}
