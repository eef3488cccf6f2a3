//! Trackers by themselves, and the stories that a change leaves in place but out of sight.

use std::sync::Arc;

use super::Engine;
use crate::diagnostic::{Error, Report};
use crate::discover::Targets;
use crate::formats;
use crate::formats::tracker::Registry;
use crate::rules::{self, Emptiness, Subject};
use crate::source::{Source, SpecId};
use crate::versions::Past;

impl Engine<'_> {
    pub(super) fn check_trackers(
        &self,
        targets: &Targets,
        report: &mut Report,
    ) -> Result<(), Error> {
        for path in &targets.registries {
            let Some(registry) = self.finder.registry(path) else {
                continue;
            };
            let subject = Subject::Registry {
                file: &registry.file,
                loose: &self.finder.loose_entries(&registry),
            };
            self.add_findings(subject, path, report);
            let lists = self.finder.unregistered(&registry)?;
            self.report_empty(&registry.file, Emptiness::NoEntry, &lists, report);
        }
        Ok(())
    }

    pub(super) fn check_lost_stories(
        &self,
        targets: &Targets,
        report: &mut Report,
    ) -> Result<(), Error> {
        let Some(past) = self.past.filter(|_| !targets.is_open_only) else {
            return Ok(());
        };
        let (registries, stories) = past.base.stories_near(&past.changes)?;
        for old in &registries {
            self.check_lost_tracker(past, old, targets, report)?;
        }
        for id in &stories {
            let is_lost = targets.is_asked_for(id)
                && targets.spec(id.path()).is_none()
                && !formats::is_archived(id)
                && self.finder.touches_spec(&past.base, id)
                && !self.finder.is_story(id);
            if is_lost && let Some(file) = self.finder.read_if_there(id.list()) {
                past.with_revision(Some(id), None, |revision| {
                    let Some(base) = revision.base else { return };
                    let subject = Subject::Departed {
                        base,
                        now_at: Some(&file),
                    };
                    let found =
                        self.run_rules(&[&rules::TASK_DROPPED], subject, Some(revision), id.path());
                    report.findings.extend(found);
                    report.specs += 1;
                });
            }
        }
        Ok(())
    }

    fn check_lost_tracker(
        &self,
        past: &Past,
        old: &Registry,
        targets: &Targets,
        report: &mut Report,
    ) -> Result<(), Error> {
        let now = self.finder.registry(&old.file.path);
        let (file, cause) = match &now {
            None => (&old.file, Emptiness::Deleted),
            // Any other is reported with or without a base.
            Some(now)
                if now.entries.is_empty()
                    && now.file.error.is_none()
                    && now.tracker.declares_lists() =>
            {
                (&now.file, Emptiness::Emptied)
            }
            Some(_) => return Ok(()),
        };
        let mut lists = past.base.lists_of(old)?;
        // The tracker may only have moved.
        lists.retain(|id| {
            old.entry_for(id).is_some()
                && (targets.is_asked_for(id) || targets.named.contains(&old.file.path))
                && !formats::is_archived(id)
                && self.finder.has_spec(id)
                && self.finder.tracked(id).is_none()
        });
        self.report_empty(file, cause, &lists, report);
        Ok(())
    }

    fn report_empty(
        &self,
        file: &Arc<Source>,
        cause: Emptiness,
        lists: &[SpecId],
        report: &mut Report,
    ) {
        if !lists.is_empty() {
            let subject = Subject::EmptyRegistry { file, cause, lists };
            self.add_findings(subject, &file.path, report);
        }
    }
}
