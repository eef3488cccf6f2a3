//! What each tool's files mean.
//!
//! [`list`] reads what all task lists have in common, and a [`Format`] says where a tool departs
//! from it. To add a tool, implement that in a file here and name it in [`ALL`].

pub mod agent_os;
pub mod assignment;
mod bmad;
mod cc_sdd;
mod conductor;
pub mod github_event;
mod json_file;
mod kiro;
pub mod list;
mod openspec;
pub mod requirements;
pub mod schema;
mod spec_kit;
mod spec_workflow;
mod steps;
pub mod tracker;

use std::sync::Arc;

pub use bmad::{story_name, story_number};
pub use json_file::{ArrayItem, JsonFile};
pub use kiro::{BlockWave, WaveBlock};
pub use steps::Steps;

use crate::model::{JsonIndex, ListIndex, Status};
use crate::source::{Source, SpecId, paths};
use crate::syntax::markdown::{CommonGrammar, Grammar, Outline, Unnumbered};
use agent_os::{JsonTask, TaskFile};
use cc_sdd::CcSdd;
use list::TaskList;
use tracker::{OwnStage, Tracked, Tracker};

const ARCHIVES: [&str; 4] = ["archive", "archived", "completed", "done"];

/// A list is read by the first of these that recognises it.
pub static ALL: [&dyn Format; 9] = [
    &conductor::Conductor,
    &bmad::Bmad,
    &agent_os::Generated,
    &agent_os::AgentOs,
    &openspec::OpenSpec,
    &kiro::Kiro,
    &spec_workflow::SpecWorkflow,
    &spec_kit::SpecKit,
    &Plain,
];

/// How a blocker is written, so that the list's own tool does not offer the task.
#[derive(Clone, Copy, PartialEq)]
pub enum BlockerStyle {
    /// `⚠️ reason`, after the task's words.
    Sign,
    /// `_Blocked: reason_`, beneath it.
    Note,
    /// The same, and `[~]` in its box.
    NoteAndMark,
}

/// The questions on which tools differ. The defaults describe a list that people write.
pub trait Format: Sync {
    fn recognises(&self, list: &Source) -> bool {
        paths::is_below_any(&list.path, self.spec_roots())
    }

    /// The folders that the tool keeps its specs in, at any depth.
    fn spec_roots(&self) -> &'static [&'static str] {
        &[]
    }

    /// The spec that a file at this path belongs to, if the tool keeps a list or its twin there.
    fn spec_of(&self, _path: &str) -> Option<SpecId> {
        None
    }

    /// For a tool with no spec root: the folders that its lists usually lie in.
    fn usual_places(&self) -> &'static [&'static str] {
        &[]
    }

    /// The same lists as git's patterns, for the merge driver.
    fn list_patterns(&self) -> &'static [&'static str] {
        &[]
    }

    /// For such a tool: its folder at the top of a project, if the path is one of its files.
    fn home<'p>(&self, _path: &'p str) -> Option<&'p str> {
        None
    }

    fn tracker(&self) -> Option<&dyn Tracker> {
        None
    }

    fn own_stage(&self, _text: &str) -> Option<OwnStage> {
        None
    }

    /// Whether the list is one section of a longer document. Such a file is a list only if it is
    /// [recognised](Self::recognises), may have no tasks yet, and may be finished with a few checks left open.
    fn is_part_of_document(&self) -> bool {
        false
    }

    fn grammar(&self) -> &dyn Grammar {
        &CommonGrammar
    }

    /// What boxes with no id are, in a list with no twin, if that does not depend on the other boxes.
    fn unnumbered_boxes(&self) -> Option<Unnumbered> {
        self.counts_every_box().then_some(Unnumbered::AreTasks)
    }

    /// What a claim writes.
    fn started_box(&self) -> &'static str {
        "[-]"
    }

    /// Whether a task is a check that the tool adds to every list.
    fn is_routine(&self, _description: &str) -> bool {
        false
    }

    /// Where the tool archives specs, other than in a folder below its root.
    fn archives(&self) -> &'static [&'static str] {
        &[]
    }

    /// The order that the list implies. Without one, top-level tasks are independent.
    fn steps(&self, _list: &TaskList) -> Option<Steps> {
        None
    }

    /// The waves that the tool writes into the list itself.
    fn wave_block(&self, _outline: &Outline, _source: &Source) -> Option<WaveBlock> {
        None
    }

    fn blocker_style(&self) -> BlockerStyle {
        BlockerStyle::Sign
    }

    /// Whether the tool counts each box by its own mark, with or without an id.
    fn counts_every_box(&self) -> bool {
        false
    }

    /// The tool's command that archives a finished spec by its name, if that does more than move it.
    fn archiver(&self) -> Option<&'static str> {
        None
    }

    /// If not, `tasks.json` is the truth, and the list is only checked against it. Each parent then has a
    /// status of its own, and nothing keeps its `progress_percent` up to date.
    fn is_written_by_hand(&self) -> bool {
        true
    }

    /// Whether the list should have this task of `tasks.json`.
    fn shows(&self, file: &TaskFile, task: JsonIndex) -> bool {
        file.can_be_written_by_hand(task)
    }

    /// Whether the list's description is the JSON's in a form that only this tool gives it.
    fn is_own_wording(&self, _list: &TaskList, _task: ListIndex, _json: &JsonTask) -> bool {
        false
    }

    /// The status that `tasks.json` should have for a task, if the common rules do not apply.
    fn json_status(
        &self,
        _list: &TaskList,
        _task: ListIndex,
        _held: Option<Status>,
    ) -> Option<Status> {
        None
    }
}

/// A list of no tool that we know.
struct Plain;

impl Format for Plain {
    fn recognises(&self, _: &Source) -> bool {
        true
    }

    fn spec_roots(&self) -> &'static [&'static str] {
        &["specs"]
    }

    /// Most tools share these two names.
    fn spec_of(&self, path: &str) -> Option<SpecId> {
        paths::is_pair_file(path).then(|| SpecId::of_folder(paths::parent(path)))
    }
}

pub fn of(list: &Source) -> &'static dyn Format {
    ALL.into_iter()
        .find(|format| format.recognises(list))
        .unwrap_or(&Plain)
}

/// The format of a list that only a file beside it gives away.
pub fn of_neighbours(
    spec: &SpecId,
    tracked: Option<&Tracked>,
    read: impl Fn(&str) -> Option<Arc<Source>>,
) -> Option<&'static dyn Format> {
    if let Some(Tracked { file, .. }) = tracked {
        let is_its_tool = |format: &&dyn Format| {
            format
                .tracker()
                .is_some_and(|tracker| tracker.is_its_file(&file.path))
        };
        return ALL.into_iter().find(is_its_tool);
    }
    if spec.twin().is_none() || agent_os::is_in_root(spec.folder()) {
        return None;
    }
    let file = read(&paths::join(spec.folder(), paths::SPEC_JSON))?;
    CcSdd::wrote(&file).then_some(&CcSdd)
}

/// The spec that a file would belong to, by its path alone.
pub fn spec_of(path: &str) -> Option<SpecId> {
    ALL.iter().find_map(|format| format.spec_of(path))
}

/// The tool that must look into a file at this path to know whether it is a list.
pub fn in_doubt_of(path: &str) -> Option<&'static dyn Format> {
    ALL.into_iter()
        .find(|format| format.is_part_of_document() && format.spec_of(path).is_some())
}

pub fn home_of(path: &str) -> Option<&str> {
    ALL.iter().find_map(|format| format.home(path))
}

pub fn spec_roots() -> impl Iterator<Item = &'static str> {
    ALL.iter().flat_map(|format| format.spec_roots()).copied()
}

/// The nearest spec root at or above a folder.
pub fn spec_root(folder: &str) -> Option<&str> {
    paths::ancestors(folder).find(|above| spec_roots().any(|root| paths::ends_with(above, root)))
}

/// The folder that holds the spec's root, or its tool's folder. For a spec outside any, the top.
pub fn project_of(spec: &SpecId) -> &str {
    if let Some(home) = home_of(spec.list()) {
        return paths::parent(home);
    }
    let Some(root) = spec_root(spec.folder()) else {
        return "";
    };
    let above = spec_roots()
        .filter(|tail| paths::ends_with(root, tail))
        .map(|tail| &root[..root.len() - tail.len()]);
    above.min().unwrap_or_default().trim_end_matches('/')
}

/// The archive that the path is or lies in, by its name.
pub fn archive_of(path: &str) -> Option<&str> {
    paths::ancestors(path).find(|folder| {
        let name = paths::name(folder);
        ARCHIVES
            .iter()
            .any(|archive| name.eq_ignore_ascii_case(archive))
    })
}

/// Where a spec folder would go if it were archived.
pub fn archives_beside(spec: &SpecId) -> impl Iterator<Item = String> {
    let root = paths::parent(spec.path());
    // Those of spec-workflow and Conductor lie beside the root.
    let outside = ["archive/specs", "archive"].map(|name| paths::join(paths::parent(root), name));
    ARCHIVES
        .iter()
        .map(move |name| paths::join(root, name))
        .chain(outside)
}

/// A spec folder's archive lies below its root, or where its tool says.
pub fn is_archived(spec: &SpecId) -> bool {
    let above = paths::parent(spec.path());
    archive_of(above).is_some_and(|archive| !spec.owns_folder() || spec_root(archive).is_some())
        || ALL
            .iter()
            .any(|format| paths::is_below_any(above, format.archives()))
}

/// Whether an archived spec's name ends by saying why it will never be finished, perhaps with a date.
pub fn is_given_up(spec: &SpecId) -> bool {
    let name = spec.name().to_lowercase();
    let mut words = name.split(|c: char| !c.is_alphabetic());
    matches!(
        words.rfind(|word| !word.is_empty()),
        Some("merged" | "superseded" | "abandoned")
    )
}
