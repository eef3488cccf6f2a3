//! Which JSON files are assignments, and which set each belongs to.

use super::{Finder, Targets, places};
use crate::formats::assignment::Stage;
use crate::source::{Source, SourceError, paths};
use crate::syntax::json::Document;

/// How sure a JSON file's path makes it that it is an assignment.
#[derive(Clone, Copy, PartialEq)]
pub enum Certainty {
    Certain,
    ByNameOnly,
}

/// Says whether a folder is a spec folder.
type IsSpec<'a> = &'a dyn Fn(&str) -> bool;

impl Finder<'_> {
    pub(super) fn assignment_certainty(&self, path: &str, is_spec: IsSpec) -> Option<Certainty> {
        let folder = paths::parent(path);
        let is_in_spec = |folder: &str| paths::ancestors(folder).any(is_spec);
        let holder = paths::ancestors(folder).find(|above| paths::name(above) == "assignments");
        if places::queue(folder).is_some()
            || self.config.assignments.is_match(path)
            || (paths::name(path).starts_with("task-") && is_in_spec(folder))
            || holder.is_some_and(|holder| is_in_spec(paths::parent(holder)))
        {
            Some(Certainty::Certain)
        } else if places::has_assignment_name(path) {
            Some(Certainty::ByNameOnly)
        } else {
            None
        }
    }

    pub(super) fn add_assignment(
        &self,
        path: &str,
        certainty: Certainty,
        is_spec: IsSpec,
        targets: &mut Targets,
    ) {
        let root = set_root(path, is_spec);
        let is_report = places::has_report_name(path, root);
        if (certainty == Certainty::Certain && !is_report) || self.has_assignment_keys(path) {
            targets.set(root).members.insert(path.to_owned());
        } else if is_report {
            targets.pass_over(path, "a worker's report");
        } else {
            targets.pass_over(path, "has neither `context` nor `acceptance`");
        }
    }

    /// Breaking a file must not hide it, so one that does not parse is searched as text.
    fn has_assignment_keys(&self, path: &str) -> bool {
        const KEYS: [&str; 2] = ["context", "acceptance"];
        let source = Source::new(String::new(), self.snapshot.read(path));
        match Document::parse(&source) {
            Ok(document) => KEYS.iter().any(|key| document.root().get(key).is_some()),
            Err(_) if matches!(source.error, Some(SourceError::Read(_))) => true,
            Err(_) => KEYS.iter().any(|key| source.mentions_key(key)),
        }
    }
}

/// The queue, else the spec folder, else the file's own folder. Folders named for stages share the
/// one above them.
pub fn set_root<'p>(path: &'p str, is_spec: IsSpec) -> &'p str {
    let folder = paths::parent(path);
    if let Some(queue) = places::queue(folder) {
        queue
    } else if let Some(spec) = paths::ancestors(folder).find(|above| is_spec(above)) {
        spec
    } else if Stage::from_name(paths::name(folder)).is_some() {
        paths::parent(folder)
    } else {
        folder
    }
}
