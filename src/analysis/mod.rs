//! A spec, analysed once for every rule and command: its two files parsed as far as they can be,
//! their comparison, and the one set of tasks that they give together.

mod assignments;
mod combine;
mod files;
mod origins;
mod pair;
mod prerequisites;
mod revision;

use std::sync::Arc;

pub use assignments::AssignmentSet;
pub use files::SpecFiles;
use origins::{Declared, Origins};
pub use pair::Pair;
pub use revision::Revision;

use crate::compare::Comparison;
use crate::diagnostic::Label;
use crate::formats::agent_os::hierarchy::{self, HierarchyError};
use crate::formats::agent_os::{Field, Ownership, TaskFile, Version};
use crate::formats::list::TaskList;
use crate::formats::schema::Schema;
use crate::formats::tracker::{OwnStage, Stage};
use crate::formats::{self, JsonFile, Steps};
use crate::model::{JsonIndex, ListIndex, TaskIndex, Tasks};
use crate::source::{Source, Span, SpecId, TASK_LIMIT};
use crate::syntax::json::{Node, ParseError};
use crate::syntax::markdown::Closed;

pub struct Spec<'a> {
    pub files: &'a SpecFiles,
    /// Absent if `tasks.md` is, or if it is not text.
    pub list: Option<TaskList<'a>>,
    pub json: Option<JsonFile<'a>>,
    /// Absent unless the JSON parses, is ours, and is of a version that we know.
    pub file: Option<TaskFile<'a>>,
    pub is_foreign: bool,
    /// From whichever of the files are sound.
    pub tasks: Tasks<'a>,
    lies_in_archive: bool,
    comparison: Option<Comparison>,
    origins: Origins,
}

impl<'a> Spec<'a> {
    fn empty(files: &'a SpecFiles) -> Self {
        Self {
            files,
            list: None,
            json: None,
            file: None,
            is_foreign: false,
            tasks: Tasks::default(),
            lies_in_archive: formats::is_archived(&files.id),
            comparison: None,
            origins: Origins::default(),
        }
    }

    pub fn parse(files: &'a SpecFiles, team_schema: Option<&Schema>) -> Self {
        let mut spec = Self::empty(files);
        if let Some(markdown) = &files.markdown
            && markdown.error.is_none()
        {
            let format = files.format.unwrap_or_else(|| formats::of(markdown));
            spec.list = Some(match files.json {
                Some(_) => TaskList::parse_as(markdown, format),
                None => TaskList::parse_alone_as(markdown, format),
            });
        }
        spec.parse_json(team_schema);
        if let (Some(list), Some(file)) = (spec.sound_list(), spec.sound_file()) {
            spec.comparison = Some(Comparison::new(list, file));
        }
        (spec.tasks, spec.origins) = combine::combine(&spec);
        spec
    }

    /// Its list alone, if that is not sound but [a lenient reading](TaskList::read_leniently) is.
    pub fn read_leniently(&self) -> Option<Self> {
        let list = self.list.as_ref().filter(|list| !list.is_sound())?;
        let mut spec = Self::empty(self.files);
        spec.list = Some(Some(list.read_leniently()).filter(TaskList::is_sound)?);
        (spec.tasks, spec.origins) = combine::combine(&spec);
        Some(spec)
    }

    /// Whether its tasks can be held against those of another version.
    pub fn is_reviewable(&self) -> bool {
        self.has_whole_markdown() || self.read_leniently().is_some()
    }

    fn parse_json(&mut self, team_schema: Option<&Schema>) {
        let Some(source) = &self.files.json else {
            return;
        };
        let (json, document) = JsonFile::parse(source);
        let json = self.json.insert(json);
        let Some(document) = document else { return };
        let root = document.root();
        if self.files.may_be_foreign && Ownership::of(root) == Ownership::Foreign {
            self.is_foreign = true;
            return;
        }
        if root.get("tasks").and_then(Node::array_len) > Some(TASK_LIMIT) {
            json.parse_error = Some(ParseError::TooLarge("100,000 tasks"));
            return;
        }
        match Version::of(root) {
            Ok(version) => {
                json.schema_errors = version.schema().check(&document, team_schema);
                self.file = Some(TaskFile::read(source, root, version, &json.schema_errors));
            }
            Err(error) => json.schema_errors.push(error),
        }
    }

    pub fn id(&self) -> &'a SpecId {
        &self.files.id
    }

    /// What reports and commands call it.
    pub fn path(&self) -> &'a str {
        self.id().path()
    }

    /// The markdown's tasks, if every one was read and each only once.
    pub fn sound_list(&self) -> Option<&TaskList<'a>> {
        self.list.as_ref().filter(|list| list.is_sound())
    }

    /// The JSON's tasks, if each id names one.
    pub fn sound_file(&self) -> Option<&TaskFile<'a>> {
        self.file.as_ref().filter(|file| file.is_sound())
    }

    /// Nothing unless both files are sound.
    pub fn pair(&self) -> Option<Pair<'_, 'a>> {
        Some(Pair {
            list: self.list.as_ref()?,
            file: self.file.as_ref()?,
            comparison: self.comparison.as_ref()?,
        })
    }

    /// Whether `tasks.md` is sound, or absent.
    pub fn has_whole_markdown(&self) -> bool {
        self.files.markdown.is_none() || self.sound_list().is_some()
    }

    pub fn has_json_of_ours(&self) -> bool {
        self.files.json.is_some() && !self.is_foreign
    }

    /// Whether taskdrift may write its files: there is a `tasks.md`, and no generator owns it.
    pub fn is_editable(&self) -> bool {
        self.files.markdown.is_some()
            && self
                .list
                .as_ref()
                .is_none_or(|list| list.format.is_written_by_hand())
    }

    /// A closed list counts as archived, wherever it lies.
    pub fn is_archived(&self) -> bool {
        self.closed().is_some() || self.lies_in_archive
    }

    pub fn closed(&self) -> Option<Closed> {
        Some(self.list.as_ref()?.closure?.0)
    }

    pub fn own_stage(&self) -> Option<OwnStage> {
        let list = self.list.as_ref()?;
        list.format.own_stage(&list.source.text)
    }

    /// Where a story or its tracker, or a track's registry, says that it is done.
    pub fn marked_done(&self) -> Option<(&Arc<Source>, Span)> {
        let own = self.own_stage().filter(|own| own.stage == Stage::Done);
        let tracked = self
            .files
            .tracked
            .as_ref()
            .filter(|tracked| tracked.stage == Some(Stage::Done));
        let in_list = self.files.markdown.as_ref().zip(own.map(|own| own.span));
        in_list.or(tracked.map(|tracked| (&tracked.file, tracked.span)))
    }

    /// Whether a story or its tracker says that it is blocked.
    pub fn is_marked_blocked(&self) -> bool {
        let tracked = self.files.tracked.as_ref().and_then(|entry| entry.stage);
        [self.own_stage().map(|own| own.stage), tracked].contains(&Some(Stage::Blocked))
    }

    /// The order that the list implies, if it implies one.
    pub fn steps(&self) -> Option<Steps> {
        let list = self.sound_list()?;
        list.format.steps(list)
    }

    pub fn hierarchy_errors(&self) -> Vec<HierarchyError> {
        let Some(file) = self.sound_file() else {
            return Vec::new();
        };
        let pair = self.pair();
        hierarchy::errors(file, |task| {
            pair.is_some_and(|pair| pair.has_other_parent(task))
        })
    }

    /// Where `tasks.json` has one of [`Self::tasks`].
    pub fn json_task(&self, task: TaskIndex) -> Option<JsonIndex> {
        self.origins.json[task]
    }

    /// Where `tasks.md` has one of [`Self::tasks`].
    pub fn markdown_task(&self, task: TaskIndex) -> Option<ListIndex> {
        self.origins.markdown[task]
    }

    /// Labels the place where a wait in the graph of [`Self::tasks`] is declared.
    pub fn label_wait(&self, wait: usize, note: impl Into<String>) -> Option<Label> {
        match self.origins.waits[wait] {
            Declared::InMarkdown(span) => Some(self.list.as_ref()?.label(span, note)),
            Declared::InJson { task, field, index } => {
                Some(self.file.as_ref()?.label_item(task, field, index, note))
            }
        }
    }

    /// Whether a wait is part of a stored plan, which a fresh plan would forget.
    pub fn is_planned_wait(&self, wait: usize) -> bool {
        matches!(
            self.origins.waits[wait],
            Declared::InJson {
                field: Field::BlockedBy,
                ..
            }
        )
    }

    /// Prerequisites in the markdown that name no task, each with the task that declares it.
    pub fn unknown_prerequisites(&self) -> &[(ListIndex, Span)] {
        &self.origins.unknown_prerequisites
    }

    /// The tasks that the JSON says this one holds up. Only a plan goes by that.
    pub fn held_up_by(&self, task: TaskIndex) -> Vec<TaskIndex> {
        let (Some(file), Some(json)) = (&self.file, self.json_task(task)) else {
            return Vec::new();
        };
        let ids = file.tasks[json].blocks.iter().flatten();
        ids.filter_map(|id| Some(self.origins.of_json[file.find(&id.text)?]))
            .collect()
    }

    /// The files that the JSON says a task will change.
    pub fn declared_files(&self, task: TaskIndex) -> Vec<&str> {
        let (Some(file), Some(json)) = (&self.file, self.json_task(task)) else {
            return Vec::new();
        };
        file.tasks[json]
            .files
            .iter()
            .map(|item| &*item.text)
            .collect()
    }

    /// The lines that people wrote beneath a task.
    pub fn details(&self, task: TaskIndex) -> Vec<&'a str> {
        match (&self.list, self.markdown_task(task)) {
            (Some(list), Some(task)) if list.format.is_written_by_hand() => list.details(task),
            _ => Vec::new(),
        }
    }
}
