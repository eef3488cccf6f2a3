//! `sync`: which specs it acts on.

use super::{CheckOptions, Outcome, Workspace, WriteOptions};
use crate::analysis::Spec;
use crate::diagnostic::Error;
use crate::discover::Finder;
use crate::edit::from_json::from_json;
use crate::edit::sync::sync;
use crate::edit::tracker::{Side, settle};
use crate::source::SpecId;

/// Which of a spec's files is right.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Truth {
    /// Write tasks.json from tasks.md
    #[value(alias = "md")]
    Markdown,
    /// Set the boxes in tasks.md from tasks.json
    Json,
    /// Set each BMAD story's status from sprint-status.yaml
    Tracker,
    /// Set each entry of sprint-status.yaml or tracks.md from its list
    List,
}

impl Workspace<'_> {
    /// Syncs one spec after another, and hands each outcome to `report`. When the index is selected,
    /// they are those that the commit touches, or with `all` those that the index holds.
    pub fn sync(
        &self,
        truth: Truth,
        all: bool,
        options: WriteOptions,
        mut report: impl FnMut(Outcome),
    ) -> Result<(), Error> {
        let (finder, is_staged) = (self.disk(), self.versions().is_staged());
        let mut targets = if is_staged {
            self.select(
                &self.view(),
                CheckOptions {
                    all,
                    ..CheckOptions::default()
                },
            )?
        } else {
            self.targets()?
        };
        targets.specs.retain(|id| finder.has_spec(id) || !is_staged);
        // Asked first, since a file that this run writes must not oblige its neighbours.
        let mut needs_json = Vec::new();
        for id in &targets.specs {
            needs_json.push(lacks_required_json(&finder, id)?);
        }
        for (id, needs_json) in targets.specs.iter().zip(needs_json) {
            report(self.write(id, options, |spec, options| {
                let is_due = targets.named_specs.contains(id)
                    || spec.has_json_of_ours()
                    || (needs_json && may_have_tasks(spec));
                match truth {
                    Truth::Tracker => settle(spec, Side::Tracker),
                    Truth::List => settle(spec, Side::List),
                    _ if !is_due => Ok(None),
                    Truth::Markdown => sync(spec, options).map(Some),
                    Truth::Json => from_json(spec, options).map(Some),
                }
            }));
        }
        Ok(())
    }
}

fn lacks_required_json(finder: &Finder, id: &SpecId) -> Result<bool, Error> {
    Ok(!finder.has_json(id) && finder.json_requirement(id)?.is_some())
}

fn may_have_tasks(spec: &Spec) -> bool {
    spec.sound_list()
        .is_none_or(|list| !list.tasks.is_empty() && !list.has_only_line_ids())
}
