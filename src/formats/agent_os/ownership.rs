//! Whose format a `tasks.json` is in, going by its top-level keys.

use crate::source::Source;
use crate::syntax::json::{Document, Node};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ownership {
    /// It has a `tasks` array and names its spec, which makes a spec folder of any folder.
    NamesItsSpec,
    /// Ours, though perhaps broken.
    Ours,
    Foreign,
}

impl Ownership {
    pub fn of(root: Node) -> Self {
        let names_spec = root.get("spec").is_some() || root.get("spec_path").is_some();
        let has_tasks = root.get("tasks").and_then(Node::array_len).is_some();
        if names_spec && has_tasks {
            return Self::NamesItsSpec;
        }
        let has_version = root.get("version").and_then(Node::string).is_some();
        let is_empty = root.members().next().is_none();
        if names_spec || (has_tasks && has_version) || is_empty {
            Self::Ours
        } else {
            Self::Foreign
        }
    }

    /// A file that does not parse is taken for ours, so that breaking it does not hide it.
    pub fn of_source(source: &Source) -> Self {
        if let Ok(document) = Document::parse(source) {
            Self::of(document.root())
        } else if source.mentions_key("spec") || source.mentions_key("spec_path") {
            Self::NamesItsSpec
        } else {
            Self::Ours
        }
    }
}
