//! Whether a text merge left each line with what it belongs to. Git lines two versions up by the
//! lines that they share, so where tasks share a checklist it can put a change beneath another task.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Sides, blocks};
use crate::formats::list::TaskList;

/// A line, with a hash of the titles that it stands beneath.
type Placed<'a> = (u64, [&'a str; 3]);

/// Whether, beneath each title, the merge gained and lost just the lines that the branches did.
pub fn is_kept(sides: Sides<&TaskList>, merged: &TaskList) -> bool {
    let (sides, merged) = (sides.map(count_lines), count_lines(merged));
    let all = [&merged, &sides.ours, &sides.theirs];
    all.into_iter().flat_map(FxHashMap::keys).all(|line| {
        let count = |lines: &FxHashMap<Placed, isize>| lines.get(line).copied().unwrap_or(0);
        let Sides { base, ours, theirs } = sides.as_ref().map(count);
        let (ours, theirs, gained) = (ours - base, theirs - base, count(&merged) - base);
        // What both branches did may have been one change.
        let shared = if ours.signum() == theirs.signum() {
            ours.abs().min(theirs.abs())
        } else {
            0
        };
        (ours + theirs - gained).abs() <= shared
    })
}

fn count_lines<'a>(list: &TaskList<'a>) -> FxHashMap<Placed<'a>, isize> {
    let mut counts = FxHashMap::default();
    let mut titles: Vec<u64> = Vec::new();
    for block in blocks::read(list) {
        // An id places a task by itself.
        let has_id = block.task.is_some_and(|task| !list.has_line_id(task));
        let above = block.holder.and_then(|holder| titles.get(holder).copied());
        let above = above.filter(|_| !has_id).unwrap_or_default();
        let line = block.line;
        let title = FxBuildHasher.hash_one((above, line.lead, line.rest));
        titles.push(title);
        *counts
            .entry((above, [line.mark, line.lead, line.rest]))
            .or_default() += 1;
        for detail in block.details {
            *counts.entry((title, ["", "", detail])).or_default() += 1;
        }
    }
    counts
}
