//! Changes to a `tasks.json` that several commands share.

use serde_json::{Map, Value};

use crate::model::{Status, totals};
use crate::source::time;
use crate::spec::{Spec, SpecFiles};
use crate::syntax::json;

pub type Object = Map<String, Value>;

/// The files after a change to the JSON's value, in the layout that it had.
/// Callers have already refused JSON that does not parse.
pub fn change(files: &SpecFiles, edit: impl FnOnce(&mut Value)) -> SpecFiles {
    let Some(text) = files.json.as_ref().map(|source| &source.text) else {
        return files.clone();
    };
    let Ok(old) = serde_json::from_str::<Value>(text) else {
        return files.clone();
    };
    let mut new = old.clone();
    edit(&mut new);
    if new == old {
        files.clone()
    } else {
        files.with_json(json::rewrite(text, &old, &new))
    }
}

pub fn array_at<'v>(value: &'v mut Value, pointer: &str) -> Option<&'v mut Vec<Value>> {
    value.pointer_mut(pointer)?.as_array_mut()
}

pub fn task_at(document: &mut Value, index: usize) -> Option<&mut Object> {
    document.get_mut("tasks")?.get_mut(index)?.as_object_mut()
}

pub fn is_unset(task: &Object, key: &str) -> bool {
    task.get(key).is_none_or(Value::is_null)
}

/// Changes a key only where the file has it, since each tool writes its own choice of them.
pub fn replace(object: &mut Object, key: &str, value: impl Into<Value>) {
    if let Some(slot) = object.get_mut(key) {
        *slot = value.into();
    }
}

pub fn attempts(task: &Object) -> u64 {
    task.get("attempts")
        .and_then(Value::as_f64)
        .map_or(0, |attempts| attempts as u64)
}

/// Sets a status and the fields that would contradict it.
pub fn set_status(task: &mut Object, status: Status, is_leaf: bool, completed_at: Option<&str>) {
    let was_passed = task
        .get("status")
        .is_some_and(|old| old == Status::Pass.name());
    let was_blocked = task
        .get("status")
        .is_some_and(|old| old == Status::Blocked.name());
    task.insert("status".to_owned(), status.name().into());
    if was_blocked && status != Status::Blocked {
        replace(task, "blocker", Value::Null);
    }
    if is_leaf && was_passed != (status == Status::Pass) {
        replace(task, "progress_percent", if was_passed { 0 } else { 100 });
    }
    if status == Status::Pass {
        if is_leaf && attempts(task) == 0 {
            task.insert("attempts".to_owned(), 1.into());
        }
        if is_unset(task, "completed_at") {
            task.insert("completed_at".to_owned(), completed_at.into());
        }
    } else if was_passed {
        replace(task, "completed_at", Value::Null);
    }
}

/// The files with each stale total and percentage corrected.
pub fn with_right_totals(files: &SpecFiles, is_optional: &dyn Fn(&str) -> bool) -> SpecFiles {
    let spec = Spec::parse(files, None);
    let Some(file) = &spec.file else {
        return files.clone();
    };
    let summary = totals::stale_summary(file)
        .into_iter()
        .map(|(field, right)| (field.pointer(), right));
    let progress = file.tasks.iter().enumerate().filter_map(|(at, task)| {
        let progress =
            totals::stale_progress(file, at, |child| is_optional(&file.tasks[child].id))?;
        Some((task.pointer("progress_percent"), progress.percent()))
    });
    let corrections: Vec<_> = summary.chain(progress).collect();
    if corrections.is_empty() {
        return files.clone();
    }
    change(files, |document| {
        for (pointer, right) in corrections {
            if let Some(slot) = document.pointer_mut(&pointer) {
                *slot = right.rounded().into();
            }
        }
    })
}

pub fn has_same_json(left: &SpecFiles, right: &SpecFiles) -> bool {
    left.json.as_ref().map(|source| &source.text) == right.json.as_ref().map(|source| &source.text)
}

/// `new`, with `updated` set if anything else differs from `old`.
pub fn stamped(old: &SpecFiles, new: SpecFiles, now: jiff::Timestamp) -> SpecFiles {
    if has_same_json(old, &new) {
        return new;
    }
    change(&new, |document| {
        if let Some(root) = document.as_object_mut() {
            replace(root, "updated", time::format(now));
        }
    })
}
