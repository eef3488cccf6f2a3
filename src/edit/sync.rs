//! Brings `tasks.json` in line with `tasks.md`, changing only what it must.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::document::{self, Object, array_at};
use super::new_tasks::{self, LastWaves};
use super::{Edit, Refusal, Surroundings, both, renumber, writable};
use crate::compare::{Change, Comparison, hierarchy};
use crate::model::{Status, TaskFile, TaskList, Version, totals};
use crate::plan;
use crate::source::text::{clip, count, quoted, shell_word};
use crate::source::time;
use crate::spec::{Spec, SpecFiles};

/// Creates the JSON if there is none.
pub fn sync(files: &SpecFiles, surroundings: &Surroundings) -> Result<Edit, Refusal> {
    let spec = Spec::parse(files, None);
    let (list, file) = writable(&spec)?;
    let mut edit = Edit::unchanged(files);
    if list.is_generated {
        let agrees = |file| {
            Comparison::new(list, file).changes.is_empty()
                && hierarchy::breaks(file, None).is_empty()
                && totals::stale_summary(file).is_empty()
        };
        return if file.is_some_and(agrees) {
            Ok(edit)
        } else {
            Err(Refusal::generated())
        };
    }
    match file {
        None => edit.files = files.with_json(new_tasks::empty_file(&files.folder, surroundings)),
        Some(file) if list.tasks.is_empty() && !file.tasks.is_empty() && !surroundings.force => {
            let reason = format!(
                "tasks.md has no tasks, and tasks.json has {}",
                file.tasks.len()
            );
            return Err(Refusal::new(
                reason,
                "restore tasks.md, or empty tasks.json too with --force",
            ));
        }
        Some(file) => {
            if Comparison::new(list, file)
                .changes
                .iter()
                .any(|change| !matches!(change, Change::Status(_)))
            {
                renumber::apply(&mut edit, list, file, surroundings.force)?;
            }
        }
    }
    let had_waves = file.is_some_and(|file| !file.waves.is_empty());
    apply(&mut edit, None, had_waves, surroundings)?;
    if file.is_none() {
        edit.changes = vec![format!("written with {}", count(list.tasks.len(), "task"))];
    }
    edit.files = document::stamped(files, edit.files, surroundings.now);
    edit.remarks = blocked_in_json_only(&edit.files, surroundings)?;
    Ok(edit)
}

/// Applies the comparison of two files whose ids already agree, then corrects the totals.
pub(super) fn apply(
    edit: &mut Edit,
    updated: Option<usize>,
    has_waves: bool,
    surroundings: &Surroundings,
) -> Result<(), Refusal> {
    let files = edit.files.clone();
    let spec = Spec::parse(&files, None);
    let (list, file) = both(&spec)?;
    let comparison = Comparison::after_update(list, file, updated);
    let is_settled = comparison
        .pairs()
        .all(|pair| file.tasks[pair.stored].status == Some(comparison.settled[pair.listed]));
    if !is_settled
        || !comparison.changes.is_empty()
        || !hierarchy::breaks(file, Some((list, &comparison))).is_empty()
    {
        let now = time::format(surroundings.now);
        let mut writer = Writer {
            list,
            file,
            comparison: &comparison,
            now,
            changes: &mut edit.changes,
        };
        edit.files = document::change(&files, |document| writer.write(document, has_waves));
    }
    let recounted = document::with_right_totals(&edit.files, &|id| list.is_optional(id));
    if edit.changes.is_empty() && !document::has_same_json(&edit.files, &recounted) {
        edit.changes.push("totals corrected".to_owned());
    }
    edit.files = recounted;
    Ok(())
}

fn blocked_in_json_only(
    files: &SpecFiles,
    surroundings: &Surroundings,
) -> Result<Vec<String>, Refusal> {
    let spec = Spec::parse(files, None);
    let (list, file) = both(&spec)?;
    let remark = |task: &crate::model::JsonTask| {
        let stated = list.tasks[list.find(&task.id)?].stated;
        (task.status == Some(Status::Blocked) && stated != task.status).then(|| {
            let reason = task.blocker.as_deref().map(|reason| format!(" ({})", clip(reason))).unwrap_or_default();
            let (spec, id) = (surroundings.current_folder.argument(&files.folder), shell_word(&task.id));
            format!("{id} is blocked in tasks.json alone{reason}; `taskdrift update {spec} {id} --status pending` frees it")
        })
    };
    Ok(file.tasks.iter().filter_map(remark).collect())
}

struct Writer<'w> {
    list: &'w TaskList<'w>,
    file: &'w TaskFile<'w>,
    comparison: &'w Comparison,
    now: String,
    changes: &'w mut Vec<String>,
}

impl<'w> Writer<'w> {
    fn write(&mut self, document: &mut Value, has_waves: bool) {
        let Some(tasks) = array_at(document, "/tasks") else {
            return;
        };
        let in_a_wave: FxHashSet<&str> = self
            .file
            .waves
            .iter()
            .flat_map(|wave| &wave.tasks)
            .map(|item| &*item.text)
            .collect();
        let mut waves = LastWaves::after(
            self.file.waves.iter().map(|wave| wave.number).max(),
            self.file.has_computed_waves,
        );
        self.reword(tasks);
        // Each new task goes after the task that the markdown has before it.
        let mut new_before: Vec<Vec<Value>> = vec![Vec::new(); tasks.len() + 1];
        let mut place = 0;
        for listed in 0..self.list.tasks.len() {
            let stored = self.comparison.stored_of[listed];
            let mut task = match stored {
                Some(stored) => tasks[stored]
                    .as_object_mut()
                    .map(std::mem::take)
                    .unwrap_or_default(),
                None => self.new_task(listed),
            };
            if let Some(stored) = stored {
                self.rehang(&mut task, listed, stored);
            }
            self.set_status(&mut task, listed);
            let is_newly_top_level = self.list.tree.parent(listed).is_none()
                && stored.is_none_or(|at| !self.file.is_top_level(at));
            if has_waves && is_newly_top_level && !in_a_wave.contains(self.id(listed)) {
                waves.add(&mut task, plan::estimated_minutes(&self.list.tree, listed));
            }
            match stored {
                Some(stored) => (tasks[stored], place) = (task.into(), stored + 1),
                None => new_before[place].push(task.into()),
            }
        }
        let old = std::mem::take(tasks).into_iter().map(Some).chain([None]);
        tasks.extend(
            new_before
                .into_iter()
                .zip(old)
                .flat_map(|(new, old)| new.into_iter().chain(old)),
        );
        waves.write(document, self.file.waves_pointer());
    }

    /// The id by which the JSON knows a task of the markdown.
    fn id(&self, listed: usize) -> &'w str {
        self.comparison.stored_of[listed].map_or(self.list.tasks[listed].id, |stored| {
            &self.file.tasks[stored].id
        })
    }

    fn relatives(&self, listed: usize) -> (Option<&'w str>, Vec<&'w str>) {
        let tree = &self.list.tree;
        (
            tree.parent(listed).map(|parent| self.id(parent)),
            tree.children(listed).map(|child| self.id(child)).collect(),
        )
    }

    fn note(&mut self, listed: usize, what: impl std::fmt::Display) {
        self.changes
            .push(format!("{}: {what}", clip(self.id(listed))));
    }

    fn reword(&mut self, tasks: &mut [Value]) {
        for change in &self.comparison.changes {
            let (pair, key, text) = match *change {
                Change::Description(pair) => {
                    (pair, "description", self.list.description(pair.listed))
                }
                Change::Blocker(pair) => (
                    pair,
                    "blocker",
                    self.list
                        .blocker(pair.listed)
                        .map_or("", |blocker| blocker.reason),
                ),
                _ => continue,
            };
            tasks[pair.stored][key] = text.into();
            self.note(pair.listed, format!("{key} is now {}", quoted(text)));
        }
    }

    fn new_task(&mut self, listed: usize) -> Object {
        self.note(
            listed,
            format!("added {}", quoted(self.list.description(listed))),
        );
        let (parent, subtasks) = self.relatives(listed);
        new_tasks::task(self.list, listed, parent, subtasks, self.file.version)
    }

    fn set_status(&mut self, task: &mut Object, listed: usize) {
        let held =
            self.comparison.stored_of[listed].and_then(|stored| self.file.tasks[stored].status);
        let status = self.comparison.settled[listed];
        if held == Some(status) {
            return;
        }
        document::set_status(
            task,
            status,
            self.list.tree.is_leaf(listed),
            Some(&self.now),
        );
        if let Some(blocker) = self
            .list
            .blocker(listed)
            .filter(|_| status == Status::Blocked)
        {
            task.insert("blocker".to_owned(), blocker.reason.into());
        }
        if let Some(held) = held {
            self.note(listed, format!("{held} -> {status}"));
        }
    }

    /// Makes `type`, `parent` and `subtasks` say what the markdown's ids do.
    fn rehang(&mut self, task: &mut Object, listed: usize, stored: usize) {
        let ((parent, subtasks), held) = (self.relatives(listed), &self.file.tasks[stored]);
        let is_v4 = self.file.version == Version::V4_0;
        if held.parent.as_deref() != parent || (!is_v4 && task["type"] != new_tasks::kind(parent)) {
            match parent {
                Some(parent) => task.insert("parent".to_owned(), parent.into()),
                None => task.shift_remove("parent"),
            };
            if !is_v4 {
                task.insert("type".to_owned(), new_tasks::kind(parent).into());
            }
            self.note(
                listed,
                parent.map_or_else(
                    || "now a top-level task".to_owned(),
                    |id| format!("now a subtask of {}", clip(id)),
                ),
            );
        }
        let is_right = match &held.subtasks {
            None => subtasks.is_empty() || !self.file.tree.is_leaf(stored),
            Some(items) => {
                let ids: FxHashSet<&str> = items.iter().map(|item| &*item.text).collect();
                items.len() == subtasks.len() && subtasks.iter().all(|id| ids.contains(id))
            }
        };
        if !is_right {
            task.insert("subtasks".to_owned(), subtasks.into());
            if self
                .list
                .tree
                .children(listed)
                .all(|child| self.comparison.stored_of[child].is_some())
            {
                self.note(listed, "`subtasks` corrected");
            }
        }
    }
}
