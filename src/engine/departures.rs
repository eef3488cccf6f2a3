//! The specs of the base that are no longer read, and what became of each.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Engine;
use crate::diagnostic::{Error, Report};
use crate::discover::Targets;
use crate::discover::moves::{Fingerprint, VanishedSpecs};
use crate::formats;
use crate::rules::{self, Context, Subject};
use crate::snapshot::Filter;
use crate::source::{Source, SpecId, paths};
use crate::versions::Past;

/// How many new markdown files are read to find where a list went.
const MOST_READ: usize = 5_000;

impl Engine<'_> {
    pub(super) fn check_departures(
        &self,
        targets: &Targets,
        report: &mut Report,
    ) -> Result<(), Error> {
        let Some(past) = self.past.filter(|_| !targets.is_open_only) else {
            return Ok(());
        };
        let mut departed = past.departed(self.finder)?;
        departed.retain(|id| targets.is_asked_for(id));
        if departed.is_empty() {
            return Ok(());
        }
        let places = self.unread_places(past, &departed)?;
        for id in &departed {
            let now_at = places.get(id);
            let folders = self.view.folders_in(paths::parent(id.path()));
            let folder_stays = id.owns_folder() && folders.iter().any(|name| name == id.name());
            past.with_revision(Some(id), None, |revision| {
                let Some(base) = revision.base else { return };
                let subject = Subject::Departed { base, now_at };
                if (now_at.is_some() || folder_stays) && !formats::is_archived(id) {
                    let checks = [&rules::TASK_DROPPED, &rules::ARCHIVED_UNFINISHED];
                    report.findings.extend(self.run_rules(
                        &checks,
                        subject,
                        Some(revision),
                        id.path(),
                    ));
                    report.specs += 1;
                } else {
                    // Mostly a clean-up.
                    let context = Context::new(subject, Some(revision), Some(self.view));
                    report.deleted_specs += 1;
                    report.deleted_open_tasks += rules::open_and_gone(&context, revision).len();
                }
            });
        }
        Ok(())
    }

    /// The new markdown files that hold these specs' lists.
    fn unread_places(
        &self,
        past: &Past,
        departed: &[SpecId],
    ) -> Result<FxHashMap<SpecId, Arc<Source>>, Error> {
        let (old, new) = (past.changes.old, past.changes.new);
        let is_new_markdown = |path: &str| path.ends_with(".md") && old.kind(path).is_none();
        let files = match past.changes.listed() {
            Some(paths) => paths
                .filter(|path| is_new_markdown(path))
                .map(str::to_owned)
                .collect(),
            None => {
                let barrier = |folder: &str| {
                    matches!(paths::name(folder), ".git" | "node_modules")
                        .then_some("never searched")
                };
                new.list("", Filter::new(&barrier, &is_new_markdown))?.files
            }
        };
        let gone = VanishedSpecs::new(
            departed
                .iter()
                .map(|id| Fingerprint::read(old, id))
                .collect(),
        );
        let mut places = FxHashMap::default();
        for path in files.iter().take(MOST_READ) {
            if let Some(origin) = gone.origin_of(&Fingerprint::read(new, &SpecId::of_file(path))) {
                places.insert(origin.clone(), Source::new(path.clone(), new.read(path)));
            }
        }
        Ok(places)
    }
}
