//! `update` and `claim`, and what they remember of the line ids that were handed out.

use super::analyse::Engine;
use super::memory::Memory;
use super::{Outcome, Workspace, WriteOptions};
use crate::analysis::Spec;
use crate::edit::Edit;
use crate::edit::claim::{Claim, claim};
use crate::edit::update::{ClaimedLine, Request, claimed_lines, update_all};
use crate::source::SpecId;

impl Workspace<'_> {
    pub fn update(&self, id: &SpecId, requests: &[Request], options: WriteOptions) -> Outcome {
        self.write(id, options, |spec, options| {
            let memory = self.claim_memory(id);
            let claimed: Vec<ClaimedLine> = memory.recall();
            let edit = update_all(spec, requests, &claimed, options)?;
            remember_claims(&memory, spec, &edit);
            Ok(Some(edit))
        })
    }

    /// There is a claim only if all went well; otherwise the outcome says why.
    pub fn claim(&self, id: &SpecId, options: WriteOptions) -> Result<Claim, Box<Outcome>> {
        let mut made = None;
        let outcome = self.write(id, options, |spec, options| {
            let (mut claim, edit) = claim(spec, options)?;
            if let Claim::Taken { task, evidence, .. } = &mut claim {
                let (finder, lookup) = (self.finder(), self.lookup());
                let landed = Engine::new(&finder, None, lookup.as_ref()).likely_done(spec);
                let own = landed
                    .into_iter()
                    .find(|one| spec.tasks.id(one.task.combined()) == task.id);
                *evidence = own.map(|own| own.evidence);
            }
            made = Some(claim);
            if let Some(edit) = &edit {
                remember_claims(&self.claim_memory(id), spec, edit);
            }
            Ok(edit)
        });
        match (made, outcome) {
            (Some(claim), Outcome::Edited(_) | Outcome::PassedOver) => Ok(claim),
            (_, outcome) => Err(Box::new(outcome)),
        }
    }

    /// To be opened under the spec's lock.
    fn claim_memory(&self, id: &SpecId) -> Memory {
        Memory::of(self.project, "lines", id.path())
    }
}

fn remember_claims(memory: &Memory, spec: &Spec, edit: &Edit) {
    if let (Some(before), Some(markdown), None) = (&spec.list, &edit.after.markdown, spec.pair()) {
        let earlier: Vec<ClaimedLine> = memory.recall();
        memory.keep(&claimed_lines(
            before,
            &before.parse_edited(markdown),
            &earlier,
        ));
    }
}
