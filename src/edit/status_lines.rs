//! A status line is weak evidence against `tasks.json`: earlier releases finished and blocked tasks
//! there and left the line as it was.

use super::Refusal;
use crate::analysis::{Pair, Spec};
use crate::compare::Change;
use crate::diagnostic::{Command, phrase};
use crate::model::Status;
use crate::source::text::clipped_list;

/// Refuses to reopen a task, or to drop its blocker, on a status line alone.
pub fn refuse_losses(spec: &Spec, pair: Pair) -> Result<(), Refusal> {
    let mut tasks = Vec::new();
    for &change in &pair.comparison.changes {
        if let Change::Status(task) = change
            && pair.list.status_line(task.markdown).is_some()
        {
            let loses_blocker = pair.file.tasks[task.json].blocker.is_some()
                && !matches!(
                    pair.comparison.right_status[task.markdown],
                    Status::Pass | Status::Blocked
                );
            if pair.reopens(change) || loses_blocker {
                tasks.push(task.markdown);
            }
        }
    }
    if tasks.is_empty() {
        return Ok(());
    }
    tasks.sort_unstable();
    let ids = clipped_list(tasks.iter().map(|&task| pair.list.id(task)));
    Err(Refusal::new(
        format!("it would reopen or unblock {ids} on the word of a status line alone"),
        phrase![
            "if tasks.json is right, `",
            Command::on("sync --from json", spec.path()),
            "` mends the line; if the line is right, run `",
            Command::on("sync --force", spec.path()),
            "`"
        ],
    ))
}
