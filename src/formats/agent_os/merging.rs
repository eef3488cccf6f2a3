//! What a three-way merge must know of `tasks.json`: what names an element, and which values only
//! record or sum up work, so that neither branch's is wrong.

use super::totals::Total;
use crate::model::Status;
use crate::source::time::Moment;
use crate::syntax::json::Json;

/// What tells an array's element from the others: its id, or a string itself.
pub fn element_name(element: &Json) -> Option<String> {
    let keys = ["id", "wave_id", "depth", "group_id"];
    match keys.iter().find_map(|key| element.get(key)) {
        Some(Json::Literal(number)) => Some(number.to_string()),
        Some(id) => id.as_str().map(str::to_owned),
        None => element.as_str().map(str::to_owned),
    }
}

/// For a value that both branches changed: whether theirs is the one to keep, or nothing if they
/// conflict. `path` holds the keys and element names that lead to it.
pub fn prefers_theirs(
    path: &[&str],
    ours: &Json,
    theirs: &Json,
    is_parent: &dyn Fn(&str) -> bool,
) -> Option<bool> {
    match *path {
        // A time that only one branch has is kept.
        [
            "tasks",
            _,
            "started_at" | "completed_at" | "duration_minutes",
        ] if ours.is_null() || theirs.is_null() => Some(ours.is_null()),
        ["updated" | "markdown_generated"] | ["tasks", _, "completed_at"] => {
            Some(seconds(theirs)? > seconds(ours)?)
        }
        ["created"] | ["tasks", _, "started_at"] => Some(seconds(theirs)? < seconds(ours)?),
        [
            "tasks",
            _,
            "attempts" | "duration_minutes" | "progress_percent" | "isolation_score",
        ]
        | ["tasks", _, "parallelization", "isolation_score"]
        | [
            "execution_strategy",
            "waves",
            _,
            "estimated_duration_minutes",
        ]
        | ["execution_strategy" | "computed", _] => Some(theirs.as_f64()? > ours.as_f64()?),
        // These are worked out again after the merge.
        ["summary", key] if Total::from_key(key).is_some() => Some(false),
        ["tasks", id, "status"] if is_parent(id) => Some(matches!(
            status(theirs),
            Some(Status::Blocked | Status::Skipped)
        )),
        ["tasks", _, "status"] => match (status(ours)?, status(theirs)?) {
            (Status::InProgress, Status::Pass) => Some(true),
            (Status::Pass, Status::InProgress) => Some(false),
            _ => None,
        },
        _ => None,
    }
}

/// The id of the task that a path leads to, if it leads to a whole task.
pub fn task_at(path: &[String]) -> Option<&str> {
    match path {
        [tasks, id] if tasks == "tasks" => Some(id),
        _ => None,
    }
}

fn seconds(value: &Json) -> Option<i64> {
    Some(Moment::parse(value.as_str()?)?.seconds)
}

fn status(value: &Json) -> Option<Status> {
    Status::from_name(value.as_str()?)
}
