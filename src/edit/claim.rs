//! Takes a task that is available, and marks it in progress.

use super::update::{Request, find, handle, update};
use super::{Edit, EditOptions, Refusal, editable_list};
use crate::analysis::Spec;
use crate::diagnostic::{Command, phrase};
use crate::model::{Status, TaskIndex};
use crate::plan::{Holders, Idleness, Order, Progress, TaskState};

/// One task in particular.
pub struct Wish<'w> {
    /// Its id or its words.
    pub name: &'w str,
    /// Even if someone has it.
    pub takes_over: bool,
}

pub enum Claim {
    Taken {
        task: Box<TaskState>,
        /// What to call it in a later command.
        handle: String,
        /// Why its work may be there already.
        evidence: Option<String>,
        /// The ticked tasks above it, which are open again.
        reopened: Vec<String>,
    },
    NotAvailable {
        /// Where the spec stands, which says why.
        progress: Box<Progress>,
        wished: Option<TaskIndex>,
        /// A task that only the implied order holds back, while others are at work.
        out_of_order: Option<String>,
    },
}

pub fn claim(
    spec: &Spec,
    wish: Option<&Wish>,
    order: Order,
    holders: &Holders,
    options: &EditOptions,
) -> Result<(Claim, Option<Edit>), Refusal> {
    // The faults of what is over can mislead nobody.
    if let Some(lenient) = spec
        .read_leniently()
        .filter(|_| spec.is_archived() || spec.marked_done().is_some())
    {
        let progress = Box::new(Progress::new(
            &lenient,
            &Holders::default(),
            options.now.as_second(),
        ));
        return Ok((
            Claim::NotAvailable {
                progress,
                wished: None,
                out_of_order: None,
            },
            None,
        ));
    }
    let list = editable_list(spec)?;
    // A task that looks free in one file may be taken, or finished, in the other.
    if spec.pair().is_some_and(|pair| pair.has_drifted()) {
        let check = Command::on("check", spec.path());
        return Err(Refusal::new(
            "tasks.md and tasks.json disagree",
            phrase!["`", check, "` says how to mend that"],
        ));
    }
    let progress = Box::new(Progress::in_order(
        spec,
        holders,
        options.now.as_second(),
        order,
    ));
    let id = match wish {
        Some(wish) => Some(list.id(find(list, wish.name)?)),
        None => progress.available.first().map(String::as_str),
    };
    let wished = progress.tasks.position(|task| Some(&*task.id) == id);
    let may_take = |&task: &TaskIndex| {
        let state = &progress.tasks[task];
        let is_held = state.is_claimed || progress.kept_apart.contains(&state.id);
        let is_live = !progress.archived && !progress.is_marked_done && !progress.is_marked_blocked;
        progress.available.contains(&state.id)
            || progress.for_people.contains(&state.id)
            || (is_live && progress.routine.contains(&state.id))
            || (is_held && !progress.archived && wish.is_some_and(|wish| wish.takes_over))
    };
    let Some(task) = wished.filter(may_take) else {
        let in_any_order = || {
            Progress::in_order(spec, holders, options.now.as_second(), Order::Any)
                .available
                .into_iter()
                .next()
        };
        let out_of_order = (progress.idleness == Some(Idleness::Waiting))
            .then(in_any_order)
            .flatten();
        return Ok((
            Claim::NotAvailable {
                progress,
                wished,
                out_of_order,
            },
            None,
        ));
    };
    let request = Request::new(progress.tasks[task].id.clone(), Some(Status::InProgress));
    let edit = update(spec, &request, options)?;
    let in_list = spec.markdown_task(task);
    let taken = Claim::Taken {
        evidence: None,
        reopened: in_list
            .into_iter()
            .flat_map(|task| list.tree.ancestors(task))
            .filter(|&parent| list.tasks[parent].own_status == Some(Status::Pass))
            .map(|parent| list.name(parent))
            .collect(),
        task: Box::new(TaskState {
            idle_seconds: Some(0),
            ..TaskState::new(&Spec::parse(&edit.after, None), task)
        }),
        handle: in_list.map_or(request.id, |task| handle(list, task).to_owned()),
    };
    Ok((taken, Some(edit)))
}
