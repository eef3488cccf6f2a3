//! The answers that take a walk of the whole project. Each is worked out on first use.

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Error;
use crate::discover::moves::VanishedSpecs;
use crate::snapshot::{Histories, Inventory};

/// Its clones share their answers. An editor keeps one from one keystroke to the next.
#[derive(Clone, Default)]
pub struct ProjectCache {
    pub(super) inventory: Arc<OnceLock<Option<Inventory>>>,
    pub(super) roots_with_json: Arc<Mutex<FxHashMap<String, bool>>>,
    pub(super) gone: Arc<OnceLock<Result<VanishedSpecs, Error>>>,
    pub(super) new_tasks: Arc<OnceLock<FxHashSet<String>>>,
    pub(super) sightings: Arc<OnceLock<Sightings>>,
    pub(super) histories: Arc<Histories>,
}

impl ProjectCache {
    /// For when the files may have changed. The history holds until `HEAD` moves.
    pub fn with_only_history(&self) -> Self {
        Self {
            histories: Arc::clone(&self.histories),
            ..Self::default()
        }
    }
}

/// By a list's path, and then by a name that it uses. A name that the code lacks has no entry.
pub type Sightings = FxHashMap<String, FxHashMap<String, Sighting>>;

pub enum Sighting {
    /// The code had the name before the list did.
    Old,
    New {
        /// A file that has it.
        path: Arc<str>,
        /// Whether the base lacks it. With no base, true.
        is_brought: bool,
    },
}
