//! Three-way merges of `tasks.json` and `tasks.md`, for git to call.

mod json;
mod markdown;
mod text;
mod values;

use crate::model::TaskList;
use crate::source::Source;
use crate::source::paths;

/// One thing as the common ancestor and the two branches have it.
#[derive(Clone, Copy)]
pub struct Sides<T> {
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

impl<T> Sides<T> {
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Sides<U> {
        Sides {
            base: convert(self.base),
            ours: convert(self.ours),
            theirs: convert(self.theirs),
        }
    }

    pub fn as_ref(&self) -> Sides<&T> {
        Sides {
            base: &self.base,
            ours: &self.ours,
            theirs: &self.theirs,
        }
    }

    fn try_map<U>(self, convert: impl FnMut(T) -> Option<U>) -> Option<Sides<U>> {
        let Sides { base, ours, theirs } = self.map(convert);
        Some(Sides {
            base: base?,
            ours: ours?,
            theirs: theirs?,
        })
    }

    /// The one that changed, unless both did and differently.
    fn settle(self) -> Option<T>
    where
        T: PartialEq,
    {
        if self.ours == self.base {
            Some(self.theirs)
        } else {
            (self.theirs == self.base || self.theirs == self.ours).then_some(self.ours)
        }
    }
}

pub struct Merged<T> {
    pub content: T,
    /// If not, the content has conflict markers, or is our side of a binary file.
    pub is_clean: bool,
}

/// `list` is our side's `tasks.md`, which alone knows the subtasks that are optional.
pub fn merge(path: &str, sides: Sides<&[u8]>, list: Option<&TaskList>) -> Merged<Vec<u8>> {
    let sources = sides.map(|bytes| Source::new(path.to_owned(), Ok(bytes.to_vec())));
    if sources
        .as_ref()
        .try_map(|source| source.error.is_none().then_some(()))
        .is_none()
    {
        return text::merge_bytes(sides);
    }
    let by_task = match paths::name(path) {
        paths::TASKS_MD => markdown::merge(sources.as_ref()),
        _ => json::merge(sources.as_ref(), &|id| {
            list.is_some_and(|list| list.is_optional(id))
        }),
    };
    let merged =
        by_task.unwrap_or_else(|| text::merge(sources.as_ref().map(|source| source.text.as_str())));
    Merged {
        content: sources.ours.encoding.encode(&merged.content),
        is_clean: merged.is_clean,
    }
}
