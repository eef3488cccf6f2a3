//! Whether the two files word a task alike.

use crate::model::{JsonTask, Status, TaskList};
use crate::source::lines;
use crate::syntax::markdown::{plain_words, same_words};

const TDD_PHASES: [&str; 4] = ["red", "green", "refactor", "verify"];

pub fn agrees(list: &TaskList, listed: usize, task: &JsonTask) -> bool {
    let Some(stored) = task.description.as_deref() else {
        return true;
    };
    let written = &list.entry(listed).description;
    if same_words(&written.text, stored) || same_words(written.first_line(), stored) {
        return true;
    }
    list.is_generated && agrees_with_generated(&written.text, list.tasks[listed].stated, task)
}

/// A generator prints the first line, and may append the blocker and the TDD phase.
fn agrees_with_generated(written: &str, shown_status: Option<Status>, task: &JsonTask) -> bool {
    let first_line = |text: Option<&str>| {
        plain_words(text.and_then(|text| lines(text).next()).unwrap_or_default())
    };
    let (written, description) = (
        plain_words(written),
        first_line(task.description.as_deref()),
    );
    let Some(appended) = written.strip_prefix(&description) else {
        return false;
    };
    let is_stale_blocker = shown_status == Some(Status::Blocked) && task.status != shown_status;
    let appended = appended.replacen(&first_line(task.blocker.as_deref()), " ", 1);
    let mut words = appended
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    is_stale_blocker || words.all(|word| TDD_PHASES.contains(&word))
}
