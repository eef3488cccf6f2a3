//! What a change did to the tasks: for people, as JSON and as markdown.

mod digest;
mod human;
mod markdown;

pub use human::human;
pub use markdown::{Share, markdown, markdown_of};
use serde::Serialize;

use super::CurrentFolder;
use crate::commands::{SpecDiff, TaskChange};

const ONLY_SPECS: &str = "the change that ticks these touches nothing but specs";
const NOTHING: &str = "No task changed.\n";

#[derive(Serialize)]
struct Output<'o> {
    version: u32,
    specs: Vec<SpecJson<'o>>,
}

#[derive(Serialize)]
struct SpecJson<'o> {
    path: String,
    base_path: Option<String>,
    changes: Vec<TaskChange>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    only_specs_changed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'o str>,
}

pub fn json(specs: &[SpecDiff], current_folder: &CurrentFolder) -> String {
    let entries = specs.iter().map(|spec| SpecJson {
        path: current_folder.show(spec.id.path()),
        base_path: spec
            .base_id
            .as_ref()
            .map(|id| current_folder.show(id.path())),
        changes: spec
            .changes
            .iter()
            .map(|change| from_here(change, current_folder))
            .collect(),
        only_specs_changed: spec.has_only_ticks,
        error: spec.error.as_deref(),
    });
    super::pretty_json(&Output {
        version: 1,
        specs: entries.collect(),
    })
}

fn from_here(change: &TaskChange, current_folder: &CurrentFolder) -> TaskChange {
    let mut change = change.clone();
    for file in change.files.iter_mut().flatten() {
        file.path = current_folder.show(&file.path);
    }
    change
}
