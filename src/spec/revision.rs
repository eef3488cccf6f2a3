//! A spec that a change touched, beside its version in the base.

use super::Spec;
use crate::compare::history::{self, Event, EventKind};
use crate::formats::list::TaskList;

pub struct Revision<'r> {
    /// Nothing for a new spec.
    pub base: Option<&'r Spec<'r>>,
    /// Nothing if either version has a `tasks.md` that cannot be read whole.
    pub events: Option<Vec<Event>>,
}

impl<'r> Revision<'r> {
    pub fn new(base: Option<&'r Spec<'r>>, spec: Option<&Spec>) -> Self {
        let is_whole =
            base.is_none_or(Spec::has_whole_markdown) && spec.is_none_or(Spec::has_whole_markdown);
        let (old, new) = (
            base.and_then(Spec::sound_list),
            spec.and_then(Spec::sound_list),
        );
        Self {
            base,
            events: is_whole.then(|| history::events(old, new)),
        }
    }

    pub fn base_list(&self) -> Option<&'r TaskList<'r>> {
        self.base?.sound_list()
    }

    pub fn events_of(&self, kind: EventKind) -> impl Iterator<Item = &Event> {
        self.events
            .iter()
            .flatten()
            .filter(move |event| event.kind == kind)
    }
}
