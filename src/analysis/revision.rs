//! A spec that a change touched, beside its version in the base.

use rustc_hash::FxHashSet;

use super::Spec;
use crate::compare::history::{Delta, Event, EventKind};
use crate::formats::list::TaskList;
use crate::syntax::markdown::plain_words;

pub struct Revision<'r> {
    /// Nothing for a new spec.
    pub base: Option<&'r Spec<'r>>,
    /// Nothing for a deleted one.
    pub spec: Option<&'r Spec<'r>>,
    /// Of [`Self::old`] and [`Self::now`]. Nothing if either cannot be read.
    pub delta: Option<Delta>,
    /// Whether a branch that is being merged in gave the spec its path.
    pub was_moved_elsewhere: bool,
    /// Whether such a branch changed its JSON.
    pub has_json_from_elsewhere: bool,
    /// An old repeated id or mistyped box must not turn the review off.
    lenient: [Option<Spec<'r>>; 2],
}

impl<'r> Revision<'r> {
    pub fn new(base: Option<&'r Spec<'r>>, spec: Option<&'r Spec<'r>>) -> Self {
        let mut revision = Self {
            base,
            spec,
            delta: None,
            was_moved_elsewhere: false,
            has_json_from_elsewhere: false,
            lenient: [base, spec].map(|version| version?.read_leniently()),
        };
        let versions = [revision.old(), revision.now()];
        if versions
            .iter()
            .flatten()
            .all(|version| version.has_whole_markdown())
        {
            revision.delta = Some(Delta::new(revision.old_list(), revision.list()));
        }
        revision
    }

    /// The base's version, as far as it can be read.
    pub fn old(&self) -> Option<&Spec<'r>> {
        self.lenient[0].as_ref().or(self.base)
    }

    /// The same for what is checked.
    pub fn now(&self) -> Option<&Spec<'r>> {
        self.lenient[1].as_ref().or(self.spec)
    }

    pub fn old_list(&self) -> Option<&TaskList<'r>> {
        self.old()?.sound_list()
    }

    pub fn list(&self) -> Option<&TaskList<'r>> {
        self.now()?.sound_list()
    }

    pub fn events(&self) -> &[Event] {
        self.delta.as_ref().map_or(&[], |delta| &delta.events)
    }

    pub fn events_of(&self, kind: EventKind) -> impl Iterator<Item = &Event> {
        self.events().iter().filter(move |event| event.kind == kind)
    }

    /// Takes out what a branch that is being merged in did itself, which is not new.
    pub fn leave_out(&mut self, theirs: &Revision) {
        if let Some(other) = &theirs.delta
            && let Some(mut own) = self.delta.take()
        {
            let done: FxHashSet<_> = other
                .events
                .iter()
                .flat_map(|event| theirs.keys(event))
                .collect();
            own.events
                .retain(|event| !self.keys(event).any(|key| done.contains(&key)));
            for (own, theirs) in [
                (&mut own.checklist.ticked, &other.checklist.ticked),
                (&mut own.checklist.cut, &other.checklist.cut),
            ] {
                let done: FxHashSet<&String> = theirs.iter().map(|check| &check.words).collect();
                own.retain(|check| !done.contains(&check.words));
            }
            self.delta = Some(own);
        }
        let folder = |version: Option<&Spec>| version.map(|version| version.path().to_owned());
        self.was_moved_elsewhere |=
            folder(theirs.spec) == folder(self.spec) && folder(theirs.base) != folder(self.spec);
        let json = |version: Option<&Spec>| Some(version?.files.json.as_ref()?.text.clone());
        self.has_json_from_elsewhere |= json(theirs.spec) != json(theirs.base);
    }

    /// An event's kind with each wording of its task, which is what names it on any branch.
    fn keys(&self, event: &Event) -> impl Iterator<Item = (EventKind, String)> {
        let versions = [self.old_list().zip(event.old), self.list().zip(event.new)];
        let words = versions
            .into_iter()
            .flatten()
            .map(|(list, task)| plain_words(list.description(task)));
        let of_list = (event.old.is_none() && event.new.is_none()).then(String::new);
        words.chain(of_list).map(|words| (event.kind, words))
    }
}
