//! Three-way merges of `tasks.json` and `tasks.md`, for git to call.

mod json;
mod markdown;
mod numbering;
mod sides;
mod text;
mod values;

pub use sides::Sides;

use crate::formats::list::TaskList;
use crate::source::{Source, paths};

pub struct Merged<T> {
    pub content: T,
    /// If not, the content has conflict markers, or is our side of a binary file.
    pub is_clean: bool,
}

/// `list` is our side's `tasks.md`, which alone knows the subtasks that are optional.
pub fn merge(path: &str, sides: Sides<&[u8]>, list: Option<&TaskList>) -> Merged<Vec<u8>> {
    let sources = sides.map(|bytes| Source::new(path.to_owned(), Ok(bytes.to_vec())));
    let sources = sources.as_ref();
    if !sources.all(|source| source.error.is_none()) {
        return text::merge_bytes(sides);
    }
    let by_task = match paths::name(path) {
        paths::TASKS_MD => markdown::merge(sources),
        _ => json::merge(sources, &|id| list.is_some_and(|list| list.is_optional(id))),
    };
    let merged = by_task.unwrap_or_else(|| text::merge(sources.map(|source| source.text.as_str())));
    Merged {
        content: sources.ours.encoding.encode(&merged.content),
        is_clean: merged.is_clean,
    }
}
