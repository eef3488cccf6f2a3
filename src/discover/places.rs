//! What a path says by itself: queues, folders to stay out of, and names of assignment files.

use crate::formats::{home_of, spec_root, spec_roots};
use crate::source::paths::{self, ancestors, ends_with};

const QUEUE: &str = "coordination/tasks";

/// The `coordination/tasks` folder at or above a path.
pub fn queue(path: &str) -> Option<&str> {
    ancestors(path).find(|above| ends_with(above, QUEUE))
}

/// Whether a folder that cannot be listed is likely to hide task files.
pub fn is_likely_to_matter(folder: &str) -> bool {
    let leads_to_place = spec_roots()
        .chain([QUEUE])
        .any(|place| paths::parent(place) == paths::name(folder));
    leads_to_place || spec_root(folder).is_some() || queue(folder).is_some()
}

/// Why the walk never enters this folder, if so.
pub fn barrier(folder: &str) -> Option<&'static str> {
    match paths::name(folder) {
        ".git" | "node_modules" | ".vscode" | ".zed" => Some("never searched"),
        "templates" if spec_root(folder).is_none() => Some("holds templates"),
        _ => None,
    }
}

/// The folder of test data that a list lies below. Within a spec root, such a name is only a spec's.
pub fn test_data(path: &str) -> Option<&str> {
    let is_for_tests = |above: &&str| matches!(paths::name(above), "fixtures" | "testdata");
    let folder = paths::parent(path);
    // Hardly any path has such a folder at all.
    ancestors(folder).find(is_for_tests)?;
    ancestors(spec_root(folder).or(home_of(path)).unwrap_or(folder)).find(is_for_tests)
}

pub fn has_assignment_name(path: &str) -> bool {
    let name = paths::name(path);
    name == "task.json" || name.starts_with("task-") || name.ends_with("-task.json")
}

pub fn has_report_name(path: &str, set_root: &str) -> bool {
    path[set_root.len()..]
        .split('/')
        .any(|name| name == "reports")
        || paths::name(set_root) == "reports"
        || path.ends_with("-report.json")
        || path.ends_with("-blocked.json")
}
