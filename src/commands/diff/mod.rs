//! `diff`: what a change did to the tasks of each spec.

mod files;
mod headings;
mod second_looks;

use std::sync::Arc;

pub use files::{FileFact, FileState};
pub use headings::Heading;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::Workspace;
use crate::analysis::{Revision, Spec};
use crate::compare::history::{Event, EventKind};
use crate::diagnostic::Error;
use crate::discover::Finder;
use crate::discover::config::Config;
use crate::evidence::Places;
use crate::model::ListIndex;
use crate::plan::{Count, open_tasks};
use crate::rules::{self, Context, Subject};
use crate::snapshot::Lookup;
use crate::source::in_parallel;
use crate::source::text::count;
use crate::source::{Source, Span, SpecId, paths};
use crate::versions::{Past, ProjectView};

pub struct SpecDiff {
    /// Its old one, if it is deleted.
    pub id: SpecId,
    /// Nothing for a new spec.
    pub base_id: Option<SpecId>,
    /// Nothing where that version is absent or cannot be read.
    pub before: Option<Count>,
    pub after: Option<Count>,
    pub is_deleted: bool,
    /// It counts as deleted only because it is no longer read.
    pub is_still_there: bool,
    pub changes: Vec<TaskChange>,
    /// Why its tasks could not be compared.
    pub error: Option<String>,
    /// Whether it has ticks, and the whole change touches nothing but specs.
    pub has_only_ticks: bool,
}

/// Serialised, it is one element of `changes` in `diff --format json`.
#[derive(Clone, Serialize)]
pub struct TaskChange {
    pub kind: EventKind,
    pub task: String,
    pub description: String,
    /// In the base, if the task is removed.
    pub line: usize,
    /// The old description or id.
    pub was: Option<String>,
    /// For a tick, the files that its task names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<Vec<FileFact>>,
    pub second_look: bool,
    /// Nothing if another change of its task tells it already.
    #[serde(skip)]
    pub heading: Option<Heading>,
    /// The version of the list that `line` is in.
    #[serde(skip)]
    list: Arc<Source>,
    /// For a tick, whether it comes with a note that says the work was not done.
    #[serde(skip)]
    is_disowned: bool,
    /// For a removal, a rewording or a closing, whether required work that was open goes with it.
    #[serde(skip)]
    loses_work: bool,
}

impl Workspace<'_> {
    /// The specs that changed or moved, by path. Without a base there are none.
    pub fn diff(&self) -> Result<Vec<SpecDiff>, Error> {
        let view = self.view();
        let ProjectView {
            finder,
            past: Some(past),
            lookup: Some(lookup),
            ..
        } = &view
        else {
            return Ok(Vec::new());
        };
        self.require_checked_out(&past.base, finder)?;
        let (mut ids, mut gone) = self.named_specs(finder, past)?;
        // A move may cross the edge of what is named, so every changed spec is looked at.
        ids.extend(finder.near(&past.changes)?.specs);
        gone.extend(past.departed(finder)?);
        let unread = self.no_longer_read(finder, past)?;
        gone.extend(unread.iter().cloned());
        for list in [&mut ids, &mut gone] {
            list.sort_unstable();
            list.dedup();
        }
        ids.retain(|id| {
            let is_changed = past.changes.contains(id.list()) || !past.base.has_spec(id);
            is_changed && !lookup.is_private(id.list())
        });

        let found = in_parallel(&ids, |id| {
            let base_id = past.origin_of(id)?;
            Ok(finder.with_spec(id, |spec| {
                past.with_revision(base_id.as_ref(), Some(spec), |revision| {
                    SpecDiff::new(id, revision, &view, lookup)
                })
            }))
        });
        let mut specs = found
            .into_iter()
            .collect::<Result<Vec<SpecDiff>, Error>>()?;
        let survivors: FxHashSet<&SpecId> = specs
            .iter()
            .filter_map(|spec| spec.base_id.as_ref())
            .collect();
        gone.retain(|id| !survivors.contains(id));
        for id in gone {
            let diff = past.with_revision(Some(&id), None, |revision| {
                SpecDiff::new(&id, revision, &view, lookup)
            });
            specs.push(SpecDiff {
                is_still_there: unread.contains(&id) && finder.has_spec(&id),
                ..diff
            });
        }
        files::note_bare_ticks(&mut specs, lookup);
        specs.retain(|spec| spec.has_news() && self.is_named(spec));
        specs.sort_by(|left, right| left.id.cmp(&right.id));
        Ok(specs)
    }

    /// Whether the change could hide a list without touching it.
    pub(super) fn may_hide_lists(&self) -> bool {
        self.versions().changes().is_some_and(|changes| {
            self.has_new_configuration(&changes) || changes.contains(".gitignore")
        })
    }

    /// The specs that the base read, and that the change excludes or has git ignore.
    fn no_longer_read(&self, finder: &Finder, past: &Past) -> Result<Vec<SpecId>, Error> {
        if !self.may_hide_lists() || self.given_config.is_some() {
            return Ok(Vec::new());
        }
        let old_config = Config::load(past.changes.old, None, &rules::all()).unwrap_or_default();
        let (mut specs, now) = (
            Finder::new(past.changes.old, &old_config).find(&[])?.specs,
            finder.find(&[])?,
        );
        specs.retain(|id| {
            now.spec(id.path()).is_none()
                && (finder.has_spec(id) || finder.is_in_excluded(id.list()))
        });
        Ok(specs)
    }

    /// The specs at the command line's paths, and those that only the base has there.
    fn named_specs(
        &self,
        finder: &Finder,
        past: &Past,
    ) -> Result<(Vec<SpecId>, Vec<SpecId>), Error> {
        let (mut there, mut gone) = (Vec::new(), Vec::new());
        for path in &self.project.named {
            let path = std::slice::from_ref(path);
            match finder.find(path) {
                Ok(targets) => there.extend(targets.specs),
                Err(error) => gone.extend(past.base.find(path).map_err(|_| error)?.specs),
            }
        }
        gone.retain(|id| !finder.has_spec(id));
        Ok((there, gone))
    }

    fn is_named(&self, spec: &SpecDiff) -> bool {
        let is_at = |id: &SpecId, path: &String| {
            paths::is_within(id.path(), path) || id.files().any(|file| file == *path)
        };
        let named = &self.project.named;
        let mut ids = [&spec.id].into_iter().chain(&spec.base_id);
        named.is_empty() || ids.any(|id| named.iter().any(|path| is_at(id, path)))
    }
}

impl SpecDiff {
    fn new(id: &SpecId, revision: &Revision, view: &ProjectView, lookup: &Lookup) -> Self {
        let Revision { base, spec, .. } = *revision;
        let count = |version: Option<&Spec>| {
            version
                .filter(|version| version.sound_list().is_some())
                .map(Count::of)
        };
        let error = match (base, spec) {
            (_, Some(spec)) if !spec.has_whole_markdown() => Some(rules::why_unreadable(spec)),
            (Some(base), _) if !base.is_reviewable() => {
                Some(format!("in the base, {}", rules::why_unreadable(base)))
            }
            _ => None,
        };
        let subject = match (spec, base) {
            (Some(spec), _) => Some(Subject::Spec(spec)),
            (None, base) => base.map(|base| Subject::Departed { base, now_at: None }),
        };
        let context = subject.map(|subject| Context::new(subject, Some(revision), Some(view)));
        let lost: FxHashSet<ListIndex> = context.iter().flat_map(rules::lost_work).collect();
        let unbacked = context
            .iter()
            .flat_map(|context| rules::run(&[&rules::UNBACKED_TICK], context));
        let unbacked = unbacked
            .filter(|finding| !finding.is_ignored)
            .filter_map(|finding| finding.task)
            .collect();
        let change = |event: &Event| {
            let mut change = TaskChange::new(event, revision, Places::new(lookup, Some(id)))?;
            change.loses_work |= event.old.is_some_and(|task| lost.contains(&task));
            Some(change)
        };
        let mut changes: Vec<TaskChange> = revision.events().iter().filter_map(change).collect();
        headings::assign(&mut changes, &unbacked);
        Self {
            id: id.clone(),
            base_id: base.map(|base| base.id().clone()),
            before: count(revision.old()),
            after: count(revision.now()),
            is_deleted: spec.is_none(),
            is_still_there: false,
            changes,
            error,
            has_only_ticks: false,
        }
    }

    pub fn has_moved(&self) -> bool {
        self.base_id.as_ref().is_some_and(|old| *old != self.id)
    }

    fn has_news(&self) -> bool {
        !self.changes.is_empty()
            || self.error.is_some()
            || self.has_moved()
            || self.is_deleted
            || self.base_id.is_none()
    }
}

impl TaskChange {
    /// Its closing line, or an ignore comment that stands in no task.
    fn of_whole_list(kind: EventKind, spec: &Spec) -> Option<Self> {
        let list = spec.sound_list()?;
        let (description, span) = if kind == EventKind::Closed {
            let (how, line) = list.closure?;
            (
                format!(
                    "as {}, with {}",
                    how.name(),
                    count(open_tasks(spec).len(), "open task")
                ),
                line,
            )
        } else {
            let ignored = list.ignored_rules().into_iter();
            let mut rules: Vec<&str> = ignored
                .filter(|(task, _)| task.is_none())
                .map(|(_, rule)| rule)
                .collect();
            rules.sort_unstable();
            (
                format!("in this list: {}", rules.join(", ")),
                Span::of(rules.first()?, &list.source.text),
            )
        };
        Some(Self {
            kind,
            task: String::new(),
            description,
            line: list.source.position(span.start).line,
            was: None,
            files: None,
            second_look: false,
            heading: None,
            list: Arc::clone(list.source),
            is_disowned: false,
            loses_work: !open_tasks(spec).is_empty(),
        })
    }

    fn new(event: &Event, revision: &Revision, places: Places) -> Option<Self> {
        let (base, spec) = (revision.old(), revision.now());
        let is_tick = event.kind == EventKind::Ticked;
        if event.old.is_none() && event.new.is_none() {
            return Self::of_whole_list(event.kind, spec?);
        }
        let old = base.and_then(Spec::sound_list).zip(event.old);
        let (list, task) = spec.and_then(Spec::sound_list).zip(event.new).or(old)?;
        let was = old.and_then(|(old, task)| match event.kind {
            EventKind::Reworded => Some(old.description(task)),
            EventKind::Renumbered => Some(old.id(task)),
            _ => None,
        });
        Some(Self {
            kind: event.kind,
            task: list.id(task).to_owned(),
            description: list.description(task).to_owned(),
            line: list.line(task),
            was: was.map(str::to_owned),
            files: is_tick.then(|| files::of_task(list, task, places)),
            is_disowned: is_tick
                && old.is_some_and(|(old, was)| list.gives_up_since(task, old, was)),
            second_look: false,
            heading: None,
            list: Arc::clone(list.source),
            loses_work: false,
        })
    }
}
