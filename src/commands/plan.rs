//! `plan`: computing a spec's plan, and storing it.

use super::{Outcome, Workspace, WriteOptions};
use crate::analysis::Spec;
use crate::diagnostic::Finding;
use crate::edit::{Refusal, plan};
use crate::plan::Plan;
use crate::rules::{self, Context};
use crate::source::SpecId;

pub struct Planned<'s> {
    pub plan: Plan<'s>,
    /// The prerequisites that the plan leaves out, since they name no task.
    pub warnings: Vec<Finding>,
}

impl Workspace<'_> {
    /// The plan borrows from the spec, so it is handed to `show`. A fresh one ignores a stored plan.
    pub fn plan(
        &self,
        id: &SpecId,
        is_fresh: bool,
        show: impl FnOnce(Planned) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        self.finder().with_spec(id, |spec| {
            if is_fresh {
                show(Planned::new(&Spec::parse(
                    &plan::without_stored_plan(spec),
                    None,
                ))?)
            } else {
                show(Planned::new(spec)?)
            }
        })
    }

    pub fn store_plan(&self, id: &SpecId, is_fresh: bool, mut options: WriteOptions) -> Outcome {
        // A dry run replaces nothing, so it needs no force.
        options.force |= options.is_dry_run;
        self.write(id, options, |spec, options| {
            plan::store(spec, is_fresh, options).map(Some)
        })
    }
}

impl<'s> Planned<'s> {
    fn new(spec: &'s Spec) -> Result<Self, Refusal> {
        Ok(Self {
            plan: plan::compute(spec)?,
            warnings: rules::run(&[&rules::UNKNOWN_PREREQUISITE], &Context::alone(spec)),
        })
    }
}
