//! Gives tasks up, in a way that people, agents and the list's own tool all see.

use std::sync::Arc;

use super::{ClaimedLine, Order, Request, guards, naming, record, with_blockers_and_parents};
use crate::analysis::{Pair, Spec};
use crate::edit::marks::Marks;
use crate::edit::{Edit, EditOptions, Refusal, as_plain_text, editable_list};
use crate::model::{ListIndex, Status};
use crate::syntax::markdown::Mark;

pub fn withdraw(
    spec: &Spec,
    names: &[String],
    reason: &str,
    claimed: Option<&[ClaimedLine]>,
    options: &EditOptions,
) -> Result<Edit, Refusal> {
    let list = editable_list(spec)?;
    if let Some(pair) = spec.pair() {
        guards::require_no_other_drift(spec, pair, &[])?;
    }
    let mut named: Vec<Order> = Vec::new();
    for name in names {
        let request = Request::new(name.clone(), None);
        named.extend(
            naming::find_all(list, name)?
                .into_iter()
                .map(|task| (task, request.clone())),
        );
    }
    if let Some(claimed) = claimed {
        naming::require_unmoved(spec, list, &named, claimed)?;
    }
    let mut tasks: Vec<ListIndex> = named.into_iter().map(|(task, _)| task).collect();
    let mut family: Vec<ListIndex> = tasks
        .iter()
        .flat_map(|&task| list.tree.family(task))
        .copied()
        .collect();
    family.sort_unstable();
    family.dedup();
    tasks.sort_unstable();
    let mut edit = Edit::new(spec);
    let is_done = |task: ListIndex| list.tasks[task].status == Some(Status::Pass);
    for &task in tasks
        .iter()
        .filter(|&&task| is_done(task) && !list.is_withdrawn(task))
    {
        edit.remarks
            .push(format!("{} is finished, and stays so", list.name(task)).into());
    }
    family.retain(|&task| !is_done(task) && !list.is_withdrawn(task));

    let (mut marks, reason) = (Marks::new(list), as_plain_text(reason));
    let mut orders: Vec<Order> = Vec::new();
    // A tool that counts every box goes by nothing else.
    let ticks = list.format.counts_every_box();
    for &task in &family {
        if ticks || tasks.binary_search(&task).is_ok() {
            marks.strike(task, &reason);
            edit.changes.push(format!("{}: withdrawn", list.name(task)));
        }
        let status = match list.mark(task) {
            Some(_) if ticks => {
                marks.tick(task);
                Status::Pass
            }
            _ if list.tasks[task].own_status == Some(Status::Blocked) => Status::Blocked,
            _ => {
                marks.set(task, Mark::Open);
                Status::Pending
            }
        };
        if list.tree.is_leaf(task) {
            let id = list.id(task).to_owned();
            orders.push((task, Request::new(id, Some(status))));
        }
    }
    let markdown = marks.finish(&mut edit.changes);
    let markdown = with_blockers_and_parents(list, &markdown, &orders, &mut edit.changes);
    let marked = list.parse_edited(&markdown);
    let is_same = marked.is_sound() && marked.tasks.len() == list.tasks.len();
    if let Some(&task) = family
        .iter()
        .find(|&&task| !is_same || !marked.is_withdrawn(task))
    {
        return Err(Refusal::new(
            format!(
                "task {} would not read as withdrawn once it is struck through",
                list.name(task)
            ),
            "put `~~` before and after all its words by hand",
        ));
    }
    edit.after.markdown = Some(Arc::clone(&markdown));
    if let Some(pair) = spec.pair() {
        record::record(
            &mut edit,
            Pair {
                list: &marked,
                ..pair
            },
            &orders,
            options,
        );
    }
    Ok(edit)
}
