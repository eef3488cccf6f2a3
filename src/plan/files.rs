//! The files that a task says it will touch.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use crate::analysis::Spec;
use crate::model::{TaskIndex, file_key};
use crate::syntax::markdown::paths_in;

/// The files declared for a task and its subtasks, then the paths in their descriptions and details.
pub fn of_task<'s>(spec: &'s Spec, task: TaskIndex) -> Vec<Cow<'s, str>> {
    let family = spec.tasks.tree.family(task);
    let mut files = Vec::new();
    for &member in family {
        files.extend(spec.declared_files(member).into_iter().map(Cow::from));
    }
    for &member in family {
        files.extend(paths_in(&spec.tasks.all[member].description));
        files.extend(spec.details(member).into_iter().flat_map(paths_in));
    }
    let mut seen = FxHashSet::default();
    files.retain(|path| seen.insert(file_key(path).to_owned()));
    files
}
