//! How far another version of a spec has come with each of our tasks.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::analysis::{Spec, SpecFiles};
use crate::compare::Matching;
use crate::formats::agent_os::TaskFile;
use crate::formats::list::TaskList;
use crate::model::{ListIndex, Status};
use crate::plan::Reach;
use crate::source::{Source, is_conflict_marker};
use crate::syntax::markdown::Mark;

#[derive(Default)]
pub struct Version {
    /// By our task.
    pub reaches: FxHashMap<ListIndex, Reach>,
    pub has_tasks: bool,
    /// Why it may hold claims that are not among the reaches.
    pub fault: Option<&'static str>,
}

/// In the middle of a merge, both sides count.
pub fn of_version(files: &SpecFiles, ours: &TaskList) -> Version {
    let mut version = Version::default();
    let has_conflict = [&files.markdown, &files.json]
        .into_iter()
        .flatten()
        .any(|file| file.text.lines().any(is_conflict_marker));
    if !has_conflict {
        add(files, ours, &mut version);
        return version;
    }
    for side in [Side::Ours, Side::Theirs] {
        let files = SpecFiles {
            markdown: files.markdown.as_ref().map(|file| one_side(file, side)),
            json: files.json.as_ref().map(|file| one_side(file, side)),
            ..files.clone()
        };
        add(&files, ours, &mut version);
    }
    version
}

/// Whichever file says more counts, since the two may have drifted.
fn add(files: &SpecFiles, ours: &TaskList, version: &mut Version) {
    let spec = Spec::parse(files, None);
    version.fault = version.fault.or(fault_of(&spec));
    let Some(list) = &spec.list else { return };
    let lenient = (!list.is_sound()).then(|| list.read_leniently());
    let list = lenient.as_ref().unwrap_or(list);
    let matching = Matching::of_lists(list, ours);
    let [theirs_by_place, ours_by_place] = [list, ours].map(unnumbered_by_place);
    let mut own_of = matching.new_of;
    for (place, task) in theirs_by_place {
        if let (Some(task), Some(&Some(own))) = (task, ours_by_place.get(&place)) {
            own_of[task] = Some(own);
        }
    }
    for task in list.indices() {
        let recorded = spec
            .file
            .as_ref()
            .and_then(|file| file.tasks[file.find(list.id(task))?].status);
        let marked = (list.mark(task) == Some(Mark::Started)).then_some(Status::InProgress);
        let statuses = [list.tasks[task].status, recorded, marked];
        if let Some(reach) = statuses.into_iter().filter_map(reach_of).max()
            && let Some(own) = own_of[task]
        {
            let known = version.reaches.entry(own).or_insert(reach);
            *known = reach.max(*known);
        }
    }
    version.has_tasks |= !list.tasks.is_empty();
}

fn fault_of(spec: &Spec) -> Option<&'static str> {
    let is_whole =
        |file: &TaskFile| file.is_complete && file.tasks.iter().all(|task| task.status.is_some());
    if spec.list.as_ref().is_none_or(|list| list.tasks.is_empty()) {
        Some("its list has no task that can be read")
    } else if !spec.is_reviewable() {
        Some("its list has errors")
    } else if spec.has_json_of_ours() && !spec.sound_file().is_some_and(is_whole) {
        Some("its tasks.json has errors")
    } else {
        None
    }
}

/// Words such as "Write the tests" repeat, and then only its heading tells which task one is. Nothing
/// for those that repeat under one heading.
fn unnumbered_by_place<'l>(list: &'l TaskList) -> FxHashMap<[&'l str; 2], Option<ListIndex>> {
    let mut by_place = FxHashMap::default();
    for task in list
        .indices()
        .filter(|&task| list.has_line_id(task) && list.tree.parent(task).is_none())
    {
        by_place
            .entry([list.heading_above(task), list.description(task)])
            .and_modify(|known| *known = None)
            .or_insert(Some(task));
    }
    by_place
}

fn reach_of(status: Option<Status>) -> Option<Reach> {
    match status? {
        Status::InProgress => Some(Reach::Started),
        Status::Blocked => Some(Reach::Blocked),
        Status::Pass => Some(Reach::Finished),
        _ => None,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Ours,
    Base,
    Theirs,
}

fn one_side(file: &Arc<Source>, wanted: Side) -> Arc<Source> {
    let mut text = String::new();
    let mut side = None;
    for line in file.text.split_inclusive('\n') {
        match (side, line.get(..7)) {
            (None, Some("<<<<<<<")) => side = Some(Side::Ours),
            (Some(_), Some("|||||||")) => side = Some(Side::Base),
            (Some(_), Some("=======")) => side = Some(Side::Theirs),
            (Some(_), Some(">>>>>>>")) => side = None,
            _ if side.is_none_or(|side| side == wanted) => text += line,
            _ => {}
        }
    }
    file.with_text(text)
}
