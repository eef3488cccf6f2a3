//! Changes tasks in both files.

mod guards;
mod naming;
mod record;
mod withdraw;

use std::cmp::Reverse;
use std::sync::Arc;

pub use naming::{ClaimedLine, claimed_lines, find, find_all, handle};
use rustc_hash::FxHashSet;
pub use withdraw::withdraw;

use super::marks::Marks;
use super::{Edit, EditOptions, Refusal, editable_list, on_one_line};
use crate::analysis::{Pair, Spec};
use crate::formats::BlockerStyle;
use crate::formats::list::TaskList;
use crate::model::{ListIndex, Status};
use crate::source::Source;
use crate::source::text::count;
use crate::syntax::markdown::Mark;

#[derive(Clone, Debug)]
pub struct Request {
    /// Or the task's words.
    pub id: String,
    /// Blocked, if there is a blocker.
    pub status: Option<Status>,
    pub notes: Option<String>,
    pub blocker: Option<String>,
}

impl Request {
    pub fn new(id: String, status: Option<Status>) -> Self {
        Self {
            id,
            status,
            notes: None,
            blocker: None,
        }
    }
}

/// A request, and the index of its task. Taking out a blocker's line changes the line ids below it.
type Order = (ListIndex, Request);

#[derive(Clone, Copy)]
pub struct Manner<'m> {
    /// The lines that were handed out in this checkout. Nothing if the ids are known to be right.
    pub claimed: Option<&'m [ClaimedLine]>,
    /// Whether finishing a heading ticks its open checklist, which would else refuse it.
    pub ticks_checklists: bool,
}

/// For ids that are known to be right.
pub fn tick_all<'i>(
    spec: &Spec,
    ids: impl IntoIterator<Item = &'i str>,
    ticks_checklists: bool,
    options: &EditOptions,
) -> Result<Edit, Refusal> {
    let tick = |id: &str| Request::new(id.to_owned(), Some(Status::Pass));
    let requests: Vec<Request> = ids.into_iter().map(tick).collect();
    update_all(
        spec,
        &requests,
        Manner {
            claimed: None,
            ticks_checklists,
        },
        options,
    )
}

/// Makes all the changes, or none.
pub fn update_all(
    spec: &Spec,
    requests: &[Request],
    manner: Manner,
    options: &EditOptions,
) -> Result<Edit, Refusal> {
    let list = editable_list(spec)?;
    let mut orders = Vec::new();
    let mut seen = FxHashSet::default();
    for request in requests {
        let tasks = naming::find_all(list, &request.id)?;
        let is_range = tasks.len() != 1 || naming::find(list, &request.id).is_err();
        // Nobody means to reopen finished work by starting or blocking a range.
        let spares_done =
            is_range && matches!(request.status, Some(Status::InProgress | Status::Blocked));
        let is_spared =
            |task: ListIndex| spares_done && list.tasks[task].status == Some(Status::Pass);
        for task in tasks
            .into_iter()
            .filter(|&task| !is_spared(task) && seen.insert(task))
        {
            let is_done_already = request.status == Some(Status::Pass)
                && request.notes.is_none()
                && spec.pair().is_none()
                && list.tasks[task].status == Some(Status::Pass)
                && !list.shows_status(task);
            let id = if is_range { list.id(task) } else { &request.id }.to_owned();
            orders.extend((!is_done_already).then(|| {
                (
                    task,
                    Request {
                        id,
                        ..request.clone()
                    },
                )
            }));
        }
    }
    if let Some(claimed) = manner.claimed {
        naming::require_unmoved(spec, list, &orders, claimed)?;
    }
    let mut edit = Edit::new(spec);
    if manner.ticks_checklists {
        tick_checklists(spec, list, &mut orders, &mut edit);
    }
    // Subtasks go first, since a parent cannot be finished ahead of them.
    let depth = |&(task, _): &Order| Reverse(list.tree.ancestors(task).count());
    orders.sort_by_key(depth);
    for level in orders.chunk_by(|one, other| depth(one) == depth(other)) {
        let step = apply(&Spec::parse(&edit.after, None), level, options)?;
        edit.after = step.after;
        edit.changes.extend(step.changes);
    }
    Ok(edit)
}

/// With no JSON to follow, that is all there is to do for such a heading.
fn tick_checklists(spec: &Spec, list: &TaskList, orders: &mut Vec<Order>, edit: &mut Edit) {
    let mut marks = Marks::new(list);
    let mut headings = Vec::new();
    orders.retain(|order @ &(task, ref request)| {
        let open = list.open_checklist(task).count();
        if request.status != Some(Status::Pass) || open == 0 {
            return true;
        }
        marks.tick_checklist(task);
        headings.push(order.clone());
        edit.changes.push(format!(
            "{}: ticked {}",
            list.name(task),
            count(open, "checklist item")
        ));
        spec.pair().is_some() || request.notes.is_some()
    });
    let markdown = marks.finish(&mut edit.changes);
    edit.after.markdown = Some(with_blockers_and_parents(
        list,
        &markdown,
        &headings,
        &mut edit.changes,
    ));
}

pub fn update(spec: &Spec, request: &Request, options: &EditOptions) -> Result<Edit, Refusal> {
    let task = naming::find(editable_list(spec)?, &request.id)?;
    apply(spec, &[(task, request.clone())], options)
}

/// None of the tasks may be beneath another.
fn apply(spec: &Spec, asked: &[Order], options: &EditOptions) -> Result<Edit, Refusal> {
    let list = editable_list(spec)?;
    let mut orders = Vec::new();
    for (task, request) in asked {
        let request = Request {
            status: guards::allowed_status(list, *task, request)?,
            blocker: request.blocker.as_deref().map(on_one_line),
            ..request.clone()
        };
        if spec.pair().is_none() {
            guards::require_no_json(spec, list, *task, &request)?;
        }
        orders.push((*task, request));
    }
    if let Some(pair) = spec.pair() {
        guards::require_no_other_drift(spec, pair, &orders)?;
    }

    let mut told = Vec::new();
    let mut marks = Marks::new(list);
    for ((task, request), (_, asked)) in orders.iter().zip(asked) {
        let is_start = asked.status == Some(Status::InProgress);
        mark(&mut marks, spec, *task, request, is_start);
    }
    let markdown = marks.finish(&mut told);
    let markdown = with_blockers_and_parents(list, &markdown, &orders, &mut told);
    let marked = list.parse_edited(&markdown);
    guards::require_same_tasks(list, &marked, &orders)?;

    let mut edit = Edit::new(spec);
    edit.after.markdown = Some(Arc::clone(&markdown));
    if let Some(pair) = spec.pair() {
        let pair = Pair {
            list: &marked,
            ..pair
        };
        record::record(&mut edit, pair, &orders, options);
    } else {
        for (task, request) in &orders {
            if let Some(status) = request.status
                && state(list, *task) != state(&marked, *task)
            {
                edit.changes
                    .push(format!("{}: now {status}", list.name(*task)));
            }
        }
    }
    edit.changes.extend(told);
    Ok(edit)
}

/// All that an update may change of a task in the markdown.
fn state<'l>(list: &'l TaskList, task: ListIndex) -> impl PartialEq + 'l {
    let reason = list.blocker(task).map(|blocker| &*blocker.reason);
    (list.mark(task), list.tasks[task].own_status, reason)
}

fn mark(marks: &mut Marks, spec: &Spec, task: ListIndex, request: &Request, is_start: bool) {
    let (Some(list), Some(status)) = (&spec.list, request.status) else {
        return;
    };
    let has_json = spec.pair().is_some();
    let new_mark = match (status, list.mark(task)) {
        (Status::Pass, _) => Mark::Ticked,
        // With a JSON, the start is recorded there and the box stays empty.
        (Status::InProgress, _) if is_start && !has_json => Mark::Started,
        (Status::InProgress, Some(Mark::Started)) if has_json => Mark::Started,
        (Status::Blocked, Some(Mark::Blocked)) => Mark::Blocked,
        (Status::Blocked, _) if list.format.blocker_style() == BlockerStyle::NoteAndMark => {
            Mark::Blocked
        }
        _ => Mark::Open,
    };
    marks.set(task, new_mark);
    let is_shown = list.status_line(task).is_some() || status == Status::Blocked;
    if is_shown {
        marks.set_status_line(task, status);
    }
    match (status, &request.blocker) {
        (Status::Pass, _) => marks.remove_blockers(task),
        (Status::Blocked, None) => {}
        (Status::Blocked, Some(reason)) if has_blocker(list, task, reason) => {}
        _ => marks.free(task),
    }
}

fn has_blocker(list: &TaskList, task: ListIndex, reason: &str) -> bool {
    list.blocker(task)
        .is_some_and(|shown| shown.reason == reason)
}

/// These follow from the marks, and so take a fresh reading of them.
fn with_blockers_and_parents(
    old: &TaskList,
    markdown: &Arc<Source>,
    orders: &[Order],
    told: &mut Vec<String>,
) -> Arc<Source> {
    let marked = old.parse_edited(markdown);
    let mut marks = Marks::new(&marked);
    let mut seen = FxHashSet::default();
    // If the tasks are no longer the same, the caller refuses.
    if marked.tasks.len() == old.tasks.len() {
        for (task, request) in orders {
            if let Some(reason) = &request.blocker
                && marked.shows_status(*task)
                && !has_blocker(&marked, *task, reason)
            {
                marks.add_blocker(*task, reason);
            }
        }
        for (task, _) in orders
            .iter()
            .filter(|(_, request)| request.status.is_some())
        {
            for parent in marked
                .tree
                .ancestors(*task)
                .take_while(|&parent| seen.insert(parent))
            {
                marks.keep_in_step(parent);
            }
        }
    }
    marks.finish(told)
}
