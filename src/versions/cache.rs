//! The answers that take a walk of the whole project. Each is worked out on first use.

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Error;
use crate::discover::moves::VanishedSpecs;
use crate::snapshot::Inventory;

/// Its clones share their answers. An editor keeps one from one keystroke to the next.
#[derive(Clone, Default)]
pub struct ProjectCache {
    pub(super) inventory: Arc<OnceLock<Option<Inventory>>>,
    pub(super) roots_with_json: Arc<Mutex<FxHashMap<String, bool>>>,
    pub(super) gone: Arc<OnceLock<Result<VanishedSpecs, Error>>>,
    pub(super) new_tasks: Arc<OnceLock<FxHashSet<String>>>,
}
