//! What a path says by itself: spec roots, folders to stay out of, and names of assignment files.

use crate::source::paths::{self, ancestors, ends_with};

pub const AGENT_OS_ROOTS: [&str; 3] = [".agent-os/specs", ".agent-os/tasks", "agent-os/specs"];
pub const OTHER_ROOTS: [&str; 2] = ["specs", "openspec/changes"];
const QUEUE: &str = "coordination/tasks";

/// The nearest spec root at or above a folder.
pub fn spec_root(folder: &str) -> Option<&str> {
    ancestors(folder).find(|above| {
        OTHER_ROOTS
            .iter()
            .chain(&AGENT_OS_ROOTS)
            .any(|root| ends_with(above, root))
    })
}

pub fn is_in_agent_os_root(folder: &str) -> bool {
    ancestors(folder).any(|above| AGENT_OS_ROOTS.iter().any(|root| ends_with(above, root)))
}

pub fn is_below_dot_agent_os(folder: &str) -> bool {
    folder.split('/').any(|name| name == ".agent-os")
}

/// The `coordination/tasks` folder at or above a path.
pub fn queue(path: &str) -> Option<&str> {
    ancestors(path).find(|above| ends_with(above, QUEUE))
}

/// Whether a folder that cannot be listed is likely to hide task files.
pub fn is_likely_to_matter(folder: &str) -> bool {
    let leads_to_root = matches!(
        paths::name(folder),
        "" | ".agent-os" | "agent-os" | "openspec" | "coordination"
    );
    leads_to_root || spec_root(folder).is_some() || queue(folder).is_some()
}

/// Why the walk never enters this folder, if so.
pub fn barrier(folder: &str) -> Option<&'static str> {
    match paths::name(folder) {
        ".git" | "node_modules" | ".vscode" | ".zed" => Some("never searched"),
        "templates" if spec_root(folder).is_none() => Some("holds templates"),
        _ => None,
    }
}

pub fn has_assignment_name(path: &str) -> bool {
    let name = paths::name(path);
    name == "task.json" || name.starts_with("task-") || name.ends_with("-task.json")
}

pub fn has_report_name(path: &str, set_root: &str) -> bool {
    let in_reports = path[set_root.len()..]
        .split('/')
        .any(|name| name == "reports");
    in_reports
        || paths::name(set_root) == "reports"
        || path.ends_with("-report.json")
        || path.ends_with("-blocked.json")
}
