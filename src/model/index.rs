//! The three numberings of a spec's tasks. Each is a type, so that one cannot be used for another.

use std::hash::Hash;

/// An index in any numbering. A plain `usize` is one, for what is not a spec's task.
pub trait Numbered: Copy + Ord + Hash + From<usize> + Into<usize> {}

impl Numbered for usize {}

macro_rules! numbering {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(usize);

        impl Numbered for $name {}

        impl From<usize> for $name {
            fn from(place: usize) -> Self {
                Self(place)
            }
        }

        impl From<$name> for usize {
            fn from(index: $name) -> Self {
                index.0
            }
        }
    };
}

numbering! {
    /// A task of a markdown list.
    ListIndex
}

numbering! {
    /// A task of a `tasks.json`.
    JsonIndex
}

numbering! {
    /// One of the [`Tasks`](super::Tasks) that a spec's two files give together.
    TaskIndex
}

impl ListIndex {
    /// The same task among the spec's, of which the list's are the first. That holds for a sound
    /// list, unless it is generated from the JSON beside it.
    pub fn combined(self) -> TaskIndex {
        TaskIndex(self.0)
    }
}
