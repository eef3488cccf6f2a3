//! `claim`: one task for one worker, across all the repository's worktrees.

use super::update::remember_claims;
use super::{Outcome, Workspace, WriteOptions};
use crate::analysis::Spec;
use crate::diagnostic::Error;
use crate::edit::claim::{Claim, Wish, claim};
use crate::engine::Engine;
use crate::plan::Order;
use crate::rules::{describe_evidence, describe_guess};
use crate::source::SpecId;
use crate::storage::lock::Lock;

impl Workspace<'_> {
    /// There is a claim only if all went well; otherwise the outcome says why.
    pub fn claim(
        &self,
        id: &SpecId,
        wish: Option<&Wish>,
        order: Order,
        options: WriteOptions,
    ) -> Result<Claim, Box<Outcome>> {
        let failed = |error| Box::new(Outcome::Failed(error));
        let lock = self.lock_repository().map_err(failed)?;
        let team = self.team().map_err(failed)?;
        let mut made = None;
        let outcome = self.write(id, options, |spec, options| {
            let holders = team.as_ref().map(|team| team.holders(spec));
            let (claim, edit) = claim(spec, wish, order, &holders.unwrap_or_default(), options)?;
            if let Some(edit) = &edit {
                remember_claims(&self.claim_memory(id), spec, edit);
            }
            made = Some((claim, spec.files.clone()));
            Ok(edit)
        });
        // The rest may read the history, and nobody need wait for that.
        drop(lock);
        let (mut claim, files) = match (made, outcome) {
            (Some(made), Outcome::Edited(_) | Outcome::PassedOver) => made,
            (_, outcome) => return Err(Box::new(outcome)),
        };
        let view = self.view();
        match &mut claim {
            Claim::Taken { task, evidence, .. } => {
                let spec = Spec::parse(&files, None);
                self.search_names(&view, [id]);
                let survey = Engine::new(&view).likely_done(&spec);
                let mut all = survey.evidence.iter();
                let own = all.find(|one| spec.tasks.id(one.task.combined()) == task.id);
                *evidence = own
                    .map(|own| describe_evidence(&own.fact))
                    .or_else(|| describe_guess(&survey));
            }
            Claim::NotAvailable { progress, .. } => {
                self.date_claims(id, progress, team.as_ref(), &view, options.now);
            }
        }
        Ok(claim)
    }

    pub(super) fn lock_repository(&self) -> Result<Option<Lock>, Error> {
        let Some(repository) = &self.project.repository else {
            return Ok(None);
        };
        let folder = &repository.common_dir;
        Lock::acquire(folder)
            .map(Some)
            .map_err(|error| Error::of_file("lock", folder, &error))
    }
}
