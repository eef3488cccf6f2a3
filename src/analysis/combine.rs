//! One set of tasks from a spec's two files: the markdown's in their order, then those that only
//! the JSON has.

use typed_index_collections::TiVec;

use super::origins::{Declared, Origins};
use super::{Spec, prerequisites};
use crate::compare::Comparison;
use crate::formats::agent_os::{JsonTask, TaskFile};
use crate::formats::list::TaskList;
use crate::model::{JsonIndex, ListIndex, Status, Task, TaskIndex, Tasks, Tree, Wave};

pub fn combine<'a>(spec: &Spec<'a>) -> (Tasks<'a>, Origins) {
    let file = spec.sound_file();
    let comparison = spec.comparison.as_ref();
    // Beside generated markdown the JSON is the whole truth.
    let list = spec
        .sound_list()
        .filter(|list| list.format.is_written_by_hand() || file.is_none());
    let in_list = list.map_or(0, |list| list.tasks.len());
    let mut builder = Builder::with_capacity(in_list.max(file.map_or(0, |file| file.tasks.len())));
    if let Some(list) = list {
        builder.add_markdown(list, file.zip(comparison));
    }
    if let Some(file) = file {
        builder.add_json(file, comparison, list.is_some());
    }
    let mut origins = builder.origins;
    let tree = match list {
        Some(list) if list.tasks.len() == builder.tasks.len() => list.tree.retyped(),
        _ => Tree::new(builder.parents.into_iter()),
    };
    let mut tasks = Tasks::new(builder.tasks, tree);
    if let Some(file) = file {
        add_json_order(file, &mut tasks, &mut origins);
    }
    if let Some(list) = list {
        prerequisites::add(list, &mut tasks, &mut origins);
    }
    (tasks, origins)
}

struct Builder<'a> {
    tasks: TiVec<TaskIndex, Task<'a>>,
    parents: Vec<Option<TaskIndex>>,
    origins: Origins,
}

impl<'a> Builder<'a> {
    fn with_capacity(tasks: usize) -> Self {
        Self {
            tasks: TiVec::with_capacity(tasks),
            parents: Vec::with_capacity(tasks),
            origins: Origins {
                markdown: TiVec::with_capacity(tasks),
                json: TiVec::with_capacity(tasks),
                of_json: TiVec::with_capacity(tasks),
                ..Origins::default()
            },
        }
    }

    fn add_markdown(&mut self, list: &TaskList<'a>, json: Option<(&TaskFile<'a>, &Comparison)>) {
        for index in list.indices() {
            let mut task = markdown_task(list, index);
            let mut in_json = None;
            if let Some((file, comparison)) = json
                && let Some(json_index) = comparison.json_of[index]
            {
                in_json = Some(json_index);
                let json_task = &file.tasks[json_index];
                if json_task.status.is_some() {
                    task.status = Some(comparison.right_status[index]);
                }
                // Tools know a task 1 that is written `1.0` by whichever id the JSON has.
                if json_task.id == list.written_id(index) {
                    task.id = json_task.id.clone();
                }
                task.blocker = task.blocker.or_else(|| json_task.blocker.clone());
                task.completed_at = json_task.completed_at.clone();
            }
            self.push(task, Some(index), in_json);
            self.parents
                .push(list.tree.parent(index).map(ListIndex::combined));
        }
    }

    fn add_json(
        &mut self,
        file: &TaskFile<'a>,
        comparison: Option<&Comparison>,
        has_markdown: bool,
    ) {
        let first = self.tasks.next_key();
        for (index, task) in file.tasks.iter_enumerated() {
            match comparison.and_then(|comparison| comparison.markdown_of[index]) {
                Some(added) if has_markdown => self.origins.of_json.push(added.combined()),
                in_markdown => {
                    self.origins.of_json.push(self.tasks.next_key());
                    self.push(json_task(task), in_markdown, Some(index));
                }
            }
        }
        for &index in self.origins.json[first..].iter().flatten() {
            self.parents.push(
                file.tree
                    .parent(index)
                    .map(|parent| self.origins.of_json[parent]),
            );
        }
    }

    fn push(&mut self, task: Task<'a>, markdown: Option<ListIndex>, json: Option<JsonIndex>) {
        self.tasks.push(task);
        self.origins.markdown.push(markdown);
        self.origins.json.push(json);
    }
}

fn markdown_task<'a>(list: &TaskList<'a>, index: ListIndex) -> Task<'a> {
    let task = &list.tasks[index];
    let is_blocked = task.own_status == Some(Status::Blocked) && task.status != Some(Status::Pass);
    Task {
        id: task.id.clone(),
        description: list.entry(index).description.text.clone(),
        status: if is_blocked {
            task.own_status
        } else {
            task.status
        },
        is_ticked: list.is_ticked(index),
        duty: task.duty,
        is_held_up: task.is_held_up,
        blocker: list.blocker(index).map(|blocker| blocker.reason.clone()),
        completed_at: None,
    }
}

fn json_task<'a>(task: &JsonTask<'a>) -> Task<'a> {
    Task {
        id: task.id.clone(),
        description: task.description.clone().unwrap_or_default(),
        status: task.status,
        blocker: task.blocker.clone(),
        completed_at: task.completed_at.clone(),
        ..Task::default()
    }
}

/// Adds the JSON's dependencies and waves.
fn add_json_order(file: &TaskFile, tasks: &mut Tasks, origins: &mut Origins) {
    for (index, task) in file.tasks.iter_enumerated() {
        for (field, item) in task.prerequisites() {
            let Some(awaited) = file.find(&item.text) else {
                continue;
            };
            let place = Declared::InJson {
                task: index,
                field,
                index: item.index,
            };
            origins.add_wait(
                tasks,
                origins.of_json[index],
                origins.of_json[awaited],
                place,
            );
        }
    }
    for wave in &file.waves {
        let members = wave.tasks.iter().filter_map(|item| file.find(&item.text));
        tasks.waves.push(Wave {
            number: wave.number,
            tasks: members.map(|task| origins.of_json[task]).collect(),
            minutes: wave.minutes,
        });
    }
    tasks.waves.sort_by_key(|wave| wave.number);
}
