//! Takes the first task that is available, and marks it in progress.

use super::update::{Request, handle, update};
use super::{Edit, EditOptions, Refusal, editable_list};
use crate::analysis::Spec;
use crate::diagnostic::{Command, phrase};
use crate::model::Status;
use crate::plan::{Progress, TaskState};

pub enum Claim {
    Taken {
        task: TaskState,
        /// What to call it in a later command.
        handle: String,
        /// Why its work may be there already.
        evidence: Option<String>,
    },
    /// Where the spec stands, which says why.
    NothingAvailable(Box<Progress>),
}

pub fn claim(spec: &Spec, options: &EditOptions) -> Result<(Claim, Option<Edit>), Refusal> {
    let list = editable_list(spec)?;
    // A task that looks free in one file may be taken, or finished, in the other.
    if spec.pair().is_some_and(|pair| pair.has_drifted()) {
        let check = Command::Check {
            spec: spec.path().to_owned(),
        };
        return Err(Refusal::new(
            "tasks.md and tasks.json disagree",
            phrase!["`", check, "` says how to mend that"],
        ));
    }
    let progress = Progress::new(spec, options.now.as_second());
    let first = progress.available.first();
    let Some(task) = progress.tasks.position(|task| Some(&task.id) == first) else {
        return Ok((Claim::NothingAvailable(Box::new(progress)), None));
    };
    let request = Request {
        id: progress.tasks[task].id.clone(),
        status: Some(Status::InProgress),
        notes: None,
        blocker: None,
    };
    let edit = update(spec, &request, options)?;
    let in_list = spec.markdown_task(task);
    let taken = Claim::Taken {
        evidence: None,
        task: TaskState::new(&Spec::parse(&edit.after, None), task),
        handle: in_list.map_or(request.id, |task| handle(list, task).to_owned()),
    };
    Ok((taken, Some(edit)))
}
