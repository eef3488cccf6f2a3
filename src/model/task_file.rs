//! What a `tasks.json` says. A value that is absent, of the wrong type or rejected by the schema is unknown,
//! so that no rule reports it a second time.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::totals::Field;
use super::{Status, Tree, Version};
use crate::syntax::json::Node;

pub const PLANNED_WAVES: &str = "/execution_strategy/waves";
pub const COMPUTED_WAVES: &str = "/computed/waves";

/// Whose format a `tasks.json` is in, going by its top-level keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// It has a `tasks` array and names its spec, which marks its folder as a spec folder anywhere.
    NamesItsSpec,
    /// Ours, though perhaps broken.
    Ours,
    Foreign,
}

impl Dialect {
    pub fn of(root: Node) -> Self {
        let names_spec = root.get("spec").or_else(|| root.get("spec_path")).is_some();
        let has_tasks = root
            .get("tasks")
            .is_some_and(|tasks| tasks.array_len().is_some());
        let has_version = || {
            root.get("version")
                .is_some_and(|version| version.string().is_some())
        };
        if names_spec && has_tasks {
            Self::NamesItsSpec
        } else if names_spec || (has_tasks && has_version()) || root.members().next().is_none() {
            Self::Ours
        } else {
            Self::Foreign
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Parent,
    Subtask,
}

/// A string in an array.
#[derive(Clone, Debug)]
pub struct ArrayItem<'a> {
    pub index: usize,
    pub text: Cow<'a, str>,
}

impl<'a> ArrayItem<'a> {
    /// The strings of an array. Nothing if it is no array, or has other things in it.
    pub fn all(array: Node<'_, 'a>) -> Option<Vec<Self>> {
        let mut items = Vec::with_capacity(array.array_len()?);
        for (index, item) in array.elements().enumerate() {
            items.push(Self {
                index,
                text: item.string()?,
            });
        }
        Some(items)
    }
}

#[derive(Debug, Default)]
pub struct JsonTask<'a> {
    /// Its place in the `tasks` array.
    pub index: usize,
    pub id: Cow<'a, str>,
    pub kind: Option<Kind>,
    /// In 4.0: git work, a verification or the like.
    pub is_infrastructure: bool,
    pub parent: Option<Cow<'a, str>>,
    /// Whether the schema rejected its `type`, `task_type` or `parent`.
    pub has_unknown_place: bool,
    pub subtasks: Option<Vec<ArrayItem<'a>>>,
    pub description: Option<Cow<'a, str>>,
    pub status: Option<Status>,
    pub progress: Option<f64>,
    pub started_at: Option<Cow<'a, str>>,
    pub completed_at: Option<Cow<'a, str>>,
    pub blocker: Option<Cow<'a, str>>,
    pub wave: Option<u64>,
    pub blocked_by: Option<Vec<ArrayItem<'a>>>,
    pub blocks: Option<Vec<ArrayItem<'a>>>,
    pub can_parallel_with: Vec<ArrayItem<'a>>,
    pub depends_on: Vec<ArrayItem<'a>>,
    pub shared_files: Vec<ArrayItem<'a>>,
    pub shared_files_key: &'static str,
}

impl JsonTask<'_> {
    /// The JSON pointer to one of its fields, or to itself for `""`.
    pub fn pointer(&self, field: &str) -> String {
        format!(
            "/tasks/{}{}{field}",
            self.index,
            if field.is_empty() { "" } else { "/" }
        )
    }
}

#[derive(Debug)]
pub struct Wave<'a> {
    pub index: usize,
    /// Its `wave_id`, or its `depth` among the computed waves of 4.0.
    pub number: u64,
    pub tasks: Vec<ArrayItem<'a>>,
    pub minutes: Option<f64>,
}

pub struct TaskFile<'a> {
    pub version: Version,
    pub spec: Option<Cow<'a, str>>,
    pub tasks: Vec<JsonTask<'a>>,
    pub tree: Tree,
    /// Whether `tasks` is an array and each of its elements has an id.
    pub is_complete: bool,
    /// For each repeated id: its first task, and the one that repeats it.
    pub duplicates: Vec<(usize, usize)>,
    /// Empty unless every wave could be read.
    pub waves: Vec<Wave<'a>>,
    pub has_computed_waves: bool,
    pub summary: Vec<(Field, f64)>,
    by_id: FxHashMap<Cow<'a, str>, usize>,
}

impl<'a> TaskFile<'a> {
    /// `rejected` holds the pointers that failed the schema.
    pub fn read<'p>(
        root: Node<'_, 'a>,
        version: Version,
        rejected: impl Iterator<Item = &'p str>,
    ) -> Self {
        let array = root.get("tasks");
        let mut tasks = Vec::with_capacity(array.and_then(Node::array_len).unwrap_or(0));
        let elements = array.into_iter().flat_map(Node::elements).enumerate();
        tasks.extend(elements.map(|(index, node)| read_task(index, node, version)));
        let summary = root.get("summary").into_iter().flat_map(Node::members);
        let mut summary: Vec<_> = summary
            .filter_map(|(key, n)| Some((Field::from_key(&key)?, n.number()?)))
            .collect();
        let mut spec = root.get("spec").and_then(Node::string);
        for pointer in rejected {
            match pointer.split('/').skip(1).collect::<Vec<_>>()[..] {
                ["spec"] => spec = None,
                ["summary", key] => summary.retain(|(field, _)| field.key() != key),
                ["tasks", index, ref field @ ..] => {
                    if let Some(task) = index
                        .parse()
                        .ok()
                        .and_then(|index: usize| tasks.get_mut(index))
                    {
                        forget(task, field);
                    }
                }
                _ => {}
            }
        }
        tasks.retain(|task| !task.id.is_empty());
        let is_complete = array.and_then(Node::array_len) == Some(tasks.len());
        let mut by_id = FxHashMap::with_capacity_and_hasher(tasks.len(), Default::default());
        let firsts = tasks
            .iter()
            .enumerate()
            .map(|(at, task)| (*by_id.entry(task.id.clone()).or_insert(at), at));
        let duplicates = firsts.filter(|(first, at)| first != at).collect();
        let tree = Tree::new(
            tasks
                .iter()
                .map(|task| by_id.get(task.parent.as_deref()?).copied()),
        );
        let planned = root
            .get("execution_strategy")
            .and_then(|strategy| strategy.get("waves"));
        let has_computed_waves = planned.is_none() && version == Version::V4_0;
        let waves = match planned {
            None if has_computed_waves => root
                .get("computed")
                .and_then(|c| read_waves(c.get("waves")?, "depth", 0)),
            planned => planned.and_then(|waves| read_waves(waves, "wave_id", 1)),
        };
        let waves = waves.unwrap_or_default();
        Self {
            version,
            spec,
            tasks,
            tree,
            is_complete,
            duplicates,
            waves,
            has_computed_waves,
            summary,
            by_id,
        }
    }

    /// Whether ids can be trusted to name one task each.
    pub fn is_sound(&self) -> bool {
        self.duplicates.is_empty()
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        self.by_id.get(id).copied()
    }

    /// Whether the id surely names no task.
    pub fn lacks(&self, id: &str) -> bool {
        self.is_complete && self.find(id).is_none()
    }

    pub fn is_top_level(&self, task: usize) -> bool {
        let task = &self.tasks[task];
        task.parent.is_none() && task.kind != Some(Kind::Subtask) && !task.has_unknown_place
    }

    pub fn waves_pointer(&self) -> &'static str {
        if self.has_computed_waves {
            COMPUTED_WAVES
        } else {
            PLANNED_WAVES
        }
    }

    pub fn wave_pointer(&self, wave: &Wave) -> String {
        format!("{}/{}", self.waves_pointer(), wave.index)
    }
}

fn whole_number(node: Node, least: u64) -> Option<u64> {
    node.number()
        .filter(|number| number.fract() == 0.0 && *number >= least as f64)
        .map(|number| number as u64)
}

fn read_task<'a>(index: usize, node: Node<'_, 'a>, version: Version) -> JsonTask<'a> {
    let mut task = JsonTask {
        index,
        ..JsonTask::default()
    };
    let is_v4 = version == Version::V4_0;
    for (key, value) in node.members() {
        match &*key {
            "id" => task.id = value.string().unwrap_or_default(),
            "type" if !is_v4 => {
                task.kind = value.string().map(|kind| {
                    if kind == "parent" {
                        Kind::Parent
                    } else {
                        Kind::Subtask
                    }
                });
            }
            "task_type" if is_v4 => {
                task.is_infrastructure = value.string().is_some_and(|t| t != "implementation")
            }
            "parent" => task.parent = value.string(),
            "subtasks" => task.subtasks = ArrayItem::all(value),
            "description" => task.description = value.string(),
            "status" => task.status = value.string().and_then(|name| Status::from_name(&name)),
            "progress_percent" => task.progress = value.number(),
            "started_at" => task.started_at = value.string(),
            "completed_at" => task.completed_at = value.string(),
            "blocker" => task.blocker = value.string(),
            "depends_on" if is_v4 => task.depends_on = ArrayItem::all(value).unwrap_or_default(),
            "shared_files" if is_v4 => {
                (task.shared_files, task.shared_files_key) =
                    (ArrayItem::all(value).unwrap_or_default(), "shared_files");
            }
            "parallelization" => read_parallelization(&mut task, value),
            _ => {}
        }
    }
    task
}

fn read_parallelization<'a>(task: &mut JsonTask<'a>, node: Node<'_, 'a>) {
    for (key, value) in node.members() {
        match &*key {
            "wave" => task.wave = whole_number(value, 1),
            "blocked_by" => task.blocked_by = ArrayItem::all(value),
            "blocks" => task.blocks = ArrayItem::all(value),
            "can_parallel_with" => {
                task.can_parallel_with = ArrayItem::all(value).unwrap_or_default()
            }
            "shared_files" => {
                task.shared_files = ArrayItem::all(value).unwrap_or_default();
                task.shared_files_key = "parallelization/shared_files";
            }
            _ => {}
        }
    }
}

fn read_waves<'a>(waves: Node<'_, 'a>, number_key: &str, least: u64) -> Option<Vec<Wave<'a>>> {
    let read = |(index, wave): (usize, Node<'_, 'a>)| {
        let (number, tasks) = (
            whole_number(wave.get(number_key)?, least)?,
            ArrayItem::all(wave.get("tasks")?)?,
        );
        Some(Wave {
            index,
            number,
            tasks,
            minutes: wave
                .get("estimated_duration_minutes")
                .and_then(Node::number),
        })
    };
    waves.elements().enumerate().map(read).collect()
}

fn forget(task: &mut JsonTask, field: &[&str]) {
    match field {
        ["status"] => task.status = None,
        ["progress_percent"] => task.progress = None,
        ["type" | "task_type" | "parent"] => (task.kind, task.has_unknown_place) = (None, true),
        // It still says that work began.
        ["started_at"] => task.started_at = Some(Cow::Borrowed("")),
        _ => {}
    }
}
