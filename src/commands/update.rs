//! `update` and `close`, what its ticks lack, and the memory of the line ids that were handed out.

use rustc_hash::FxHashSet;

use super::{Outcome, Workspace, WriteOptions};
use crate::analysis::{Revision, Spec};
use crate::compare::checklist::open_checks;
use crate::compare::history::EventKind;
use crate::diagnostic::Finding;
use crate::edit::close::close;
use crate::edit::update::{
    ClaimedLine, Manner, Request, claimed_lines, find_all, tick_all, update_all, withdraw,
};
use crate::edit::{Edit, Refusal};
use crate::engine::Engine;
use crate::model::{ListIndex, Status};
use crate::plan::Holders;
use crate::source::SpecId;
use crate::storage::memory::Memory;
use crate::syntax::markdown::Closed;
use crate::versions::ProjectView;

/// What is wrong with the ticks of an update.
#[derive(Default)]
pub struct TickReview {
    pub findings: Vec<Finding>,
    /// Each ticked task that still has open checklist items, with their words.
    pub open_checks: Vec<(String, Vec<String>)>,
}

impl Workspace<'_> {
    pub fn update(&self, id: &SpecId, requests: &[Request], options: WriteOptions) -> Outcome {
        let starts = !options.force
            && requests
                .iter()
                .any(|request| request.status == Some(Status::InProgress));
        let guard = || Ok((self.lock_repository()?, self.team()?));
        let (_lock, team) = match starts.then(guard).transpose() {
            Ok(guard) => guard.unwrap_or_default(),
            Err(error) => return Outcome::Failed(error),
        };
        self.write(id, options, |spec, options| {
            if let Some(team) = &team {
                require_untaken(spec, requests, &team.holders(spec))?;
            }
            let memory = self.claim_memory(id);
            let claimed: Vec<ClaimedLine> = memory.recall();
            let manner = Manner {
                claimed: (!options.force).then_some(&claimed),
                ticks_checklists: options.force,
            };
            let edit = update_all(spec, requests, manner, options)?;
            remember_claims(&memory, spec, &edit);
            Ok(Some(edit))
        })
    }

    /// Ticks the tasks that have evidence.
    pub fn tick_likely_done(&self, id: &SpecId, options: WriteOptions) -> Outcome {
        let view = self.view();
        self.search_names(&view, [id]);
        self.write(id, options, |spec, options| {
            let tasks = Engine::new(&view).likely_done(spec).tasks();
            let ids = tasks.iter().map(|task| spec.tasks.id(task.combined()));
            let mut edit = tick_all(spec, ids, options.force, options)?;
            if tasks.is_empty() {
                edit.remarks.push("no open task has evidence".into());
            }
            Ok(Some(edit))
        })
    }

    pub fn withdraw(
        &self,
        id: &SpecId,
        names: &[String],
        reason: &str,
        options: WriteOptions,
    ) -> Outcome {
        self.write(id, options, |spec, options| {
            let claimed: Vec<ClaimedLine> = self.claim_memory(id).recall();
            withdraw(
                spec,
                names,
                reason,
                (!options.force).then_some(&claimed),
                options,
            )
            .map(Some)
        })
    }

    pub fn close(&self, id: &SpecId, how: Closed, reason: &str, options: WriteOptions) -> Outcome {
        self.write(id, options, |spec, options| {
            close(spec, how, reason, options).map(Some)
        })
    }

    /// For an edit that has been written. Against a base, more rules can speak.
    pub fn tick_review(&self, edit: &Edit) -> TickReview {
        let [before, after] = [&edit.before, &edit.after].map(|files| Spec::parse(files, None));
        let revision = Revision::new(Some(&before), Some(&after));
        let ticked: Vec<ListIndex> = revision
            .events_of(EventKind::Ticked)
            .filter_map(|event| event.new)
            .collect();
        let Some(list) = revision.list().filter(|_| !ticked.is_empty()) else {
            return TickReview::default();
        };
        let mut findings = Engine::new(&self.view()).check_spec(&after);
        let ids: FxHashSet<&str> = ticked.iter().map(|&task| list.id(task)).collect();
        let older = Engine::new(&ProjectView::of_files(self.finder())).check_spec(&before);
        let older: FxHashSet<[&str; 4]> = older.iter().flat_map(Finding::identities).collect();
        findings.retain(|finding| {
            finding.task.as_deref().is_some_and(|id| ids.contains(id))
                && finding.identities().any(|key| !older.contains(&key))
        });
        let mut open = open_checks(list);
        let with_open = |&task: &ListIndex| Some((list.name(task), open.remove(&task)?));
        TickReview {
            findings,
            open_checks: ticked.iter().filter_map(with_open).collect(),
        }
    }

    /// To be opened under the spec's lock.
    pub(super) fn claim_memory(&self, id: &SpecId) -> Memory {
        Memory::of(self.project, "lines", id.path())
    }
}

fn require_untaken(spec: &Spec, requests: &[Request], holders: &Holders) -> Result<(), Refusal> {
    let Some(list) = spec.sound_list() else {
        return Ok(());
    };
    for request in requests {
        for task in find_all(list, &request.id)? {
            if let Some(holder) = holders.get(&task.combined()) {
                return Err(Refusal::new(
                    format!("task {} is taken in {}", list.name(task), holder.name),
                    "`taskdrift claim` gives you one that is free; to take this one over, add --force",
                ));
            }
        }
    }
    Ok(())
}

pub(super) fn remember_claims(memory: &Memory, spec: &Spec, edit: &Edit) {
    if let (Some(before), Some(markdown), None) = (&spec.list, &edit.after.markdown, spec.pair()) {
        let earlier: Vec<ClaimedLine> = memory.recall();
        memory.keep(&claimed_lines(
            before,
            &before.parse_edited(markdown),
            &earlier,
        ));
    }
}
