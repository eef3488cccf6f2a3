//! `plan`: computing a spec's plan, and storing it.

use super::{Outcome, Workspace, WriteOptions};
use crate::diagnostic::Finding;
use crate::edit::{Refusal, plan};
use crate::plan::Plan;
use crate::rules::{self, Context};

pub struct Planned<'s> {
    pub plan: Plan<'s>,
    /// The prerequisites that the plan leaves out, since they name no task.
    pub warnings: Vec<Finding>,
}

impl Workspace<'_> {
    /// The plan borrows from the spec, so it is handed to `show`.
    pub fn plan(
        &self,
        folder: &str,
        show: impl FnOnce(Planned) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        self.finder().with_spec(folder, |spec| {
            show(Planned {
                plan: plan::compute(spec)?,
                warnings: rules::run(&[&rules::UNKNOWN_PREREQUISITE], &Context::alone(spec)),
            })
        })
    }

    pub fn store_plan(&self, folder: &str, mut options: WriteOptions) -> Outcome {
        // A dry run replaces nothing, so it needs no force.
        options.force |= options.is_dry_run;
        self.write(folder, options, |spec, options| {
            plan::store(spec, options).map(Some)
        })
    }
}
