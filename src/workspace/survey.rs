//! The answers that take a walk of the whole project. Each is worked out on first use.

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::moves::Gone;
use crate::diagnostic::Error;
use crate::snapshot::Inventory;

/// Its clones share their answers. An editor keeps one from one keystroke to the next.
#[derive(Clone, Default)]
pub struct Survey {
    pub(super) inventory: Arc<OnceLock<Option<Inventory>>>,
    pub(super) roots_with_json: Arc<Mutex<FxHashMap<String, bool>>>,
    pub(super) gone: Arc<OnceLock<Result<Gone, Error>>>,
    pub(super) new_tasks: Arc<OnceLock<FxHashSet<String>>>,
}
