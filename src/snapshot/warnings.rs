//! What a run could not read, and went on without. Any thread may add to it, and the command line or
//! the server tells the user at the end.

use std::collections::BTreeSet;
use std::sync::Mutex;

use crate::diagnostic::Error;
use crate::source::lock;

static WARNINGS: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

pub fn warn(message: String) {
    let mut warnings = lock(&WARNINGS);
    warnings.insert(message);
}

/// For an answer that the run can do without. `what` is worded to follow "cannot read".
pub fn or_warn<T>(what: &str, answer: Result<T, Error>) -> Option<T> {
    answer
        .map_err(|error| warn(format!("cannot read {what}: {}", error.message)))
        .ok()
}

pub fn take_warnings() -> BTreeSet<String> {
    std::mem::take(&mut lock(&WARNINGS))
}
