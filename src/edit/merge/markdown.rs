//! Merges `tasks.md`. Git takes changes to neighbouring lines for a conflict, and does not know which
//! task a line belongs to. So the line of each [block](blocks) is merged by itself first and written
//! into all three sides. The text merge then sees only the rest, and its result is checked.

use std::sync::Arc;

use super::blocks::{self, Block, Line};
use super::numbering::{Lineage, Numbering, ticks_other_words};
use super::{MarkerSize, Merged, Sides, placement, text};
use crate::compare::{Candidates, Matching};
use crate::edit::marks::Marks;
use crate::formats::list::TaskList;
use crate::model::Status;
use crate::source::{Source, Span, splice};

type Blocks<'b> = Sides<&'b [Block<'b>]>;

/// Nothing if a side is not a list that we can read and write.
pub fn merge(sources: Sides<&Arc<Source>>, size: MarkerSize) -> Option<Merged<String>> {
    let lists = sources.map(TaskList::parse_alone);
    let lists = lists.as_ref();
    if !lists.all(|list| list.exceeded_limit.is_none() && list.format.is_written_by_hand()) {
        return None;
    }
    let texts = sources.map(|source| source.text.as_str());
    if !lists.all(TaskList::is_sound) {
        return Some(merge_as_text(sources, size));
    }
    let blocks = lists.map(blocks::read);
    let blocks = blocks.as_ref().map(Vec::as_slice);
    let candidates = (blocks.zip(lists)).map(|(blocks, list)| blocks::candidates(blocks, list));
    let Some(mut numbering) = Numbering::new(candidates.as_ref()) else {
        return Some(text::conflict(texts, size));
    };
    if names_moved_tasks(lists, candidates.as_ref(), &numbering) {
        return Some(text::conflict(texts, size));
    }
    let holders = blocks.map(|blocks| blocks.iter().map(|block| block.holder).collect());
    numbering.tie_to_holders(&candidates.base, holders, |block| {
        blocks.base[block].task.is_some()
    });

    let in_conflict = conflicting_blocks(&numbering, blocks);
    let mut edits: Sides<Vec<(Span, String)>> = Sides::default();
    for (lineage, &in_conflict) in numbering.lineages.iter().zip(&in_conflict) {
        if !in_conflict && let Some(lines) = versions(lineage, blocks).try_map(|b| Some(b?.line)) {
            merge_line(lines, &mut edits);
        }
    }
    let edited =
        (sources.zip(edits)).map(|(source, edits)| source.with_text(splice(&source.text, edits)));
    let mark_all = || text::mark_differences(&edited.ours.text, &edited.theirs.text, size);
    if in_conflict.contains(&true) {
        return Some(mark_all());
    }
    let merged = merge_as_text(edited.as_ref(), size);
    if !merged.is_clean {
        // What git settled outside its markers cannot be checked.
        let may_mislead = may_misplace_details(&numbering, blocks);
        return Some(if may_mislead { mark_all() } else { merged });
    }
    let source = sources.ours.with_text(merged.content);
    let list = TaskList::parse_alone(&source);
    if !list.is_sound() {
        return Some(mark_all());
    }
    Some(Merged {
        content: with_parents_in_step(&list, lists),
        is_clean: true,
    })
}

/// Git's merge, unless that is clean and puts a line beneath another task.
fn merge_as_text(sources: Sides<&Arc<Source>>, size: MarkerSize) -> Merged<String> {
    let texts = sources.map(|source| source.text.as_str());
    let merged = text::merge(texts, size);
    if !merged.is_clean || texts.only_change().is_some() {
        return merged;
    }
    let source = sources.ours.with_text(merged.content.clone());
    let lists = sources.map(TaskList::parse_alone);
    if placement::is_kept(lists.as_ref(), &TaskList::parse_alone(&source)) {
        merged
    } else {
        text::conflict(texts, size)
    }
}

fn versions<'b>(lineage: &Lineage, blocks: Blocks<'b>) -> Sides<Option<&'b Block<'b>>> {
    (blocks.zip(lineage.task)).map(|(blocks, block)| Some(&blocks[block?]))
}

/// For each block of the base, whether it conflicts or holds one that does. The markers are to show
/// what each branch has above a conflict, too.
fn conflicting_blocks(numbering: &Numbering, blocks: Blocks) -> Vec<bool> {
    let mut in_conflict = vec![false; blocks.base.len()];
    for (block, lineage) in numbering.lineages.iter().enumerate() {
        let mut next = conflicts(lineage, versions(lineage, blocks)).then_some(block);
        while let Some(block) = next.filter(|&block| !in_conflict[block]) {
            in_conflict[block] = true;
            next = blocks.base[block].holder;
        }
    }
    in_conflict
}

fn conflicts(lineage: &Lineage, versions: Sides<Option<&Block>>) -> bool {
    let work = versions.map(|block| block.map(|block| (block.line.state(), &block.details)));
    let words = versions.map(|block| block.map(|block| block.line.rest));
    let is_alike = work.ours == work.theirs && words.ours == words.theirs;
    if ticks_other_words(versions.map(|block| block.map(|block| (&*block.words, block.is_done)))) {
        return true;
    }
    if ticks_without_details(versions) {
        return true;
    }
    if is_alike && (lineage.is_equally_sure() || words.ours != words.base) {
        return false;
    }
    let has_work = work.as_ref().map(|own| own.is_some() && *own != work.base);
    let is_reworded = words.map(|own| own.is_some() && own != words.base);
    lineage.conflicts(has_work.or(is_reworded), has_work)
}

/// Whether one branch finished a task to which the other added a bullet of work.
fn ticks_without_details(versions: Sides<Option<&Block>>) -> bool {
    let Some(Sides { base, ours, theirs }) = versions.try_map(|block| block) else {
        return false;
    };
    let misses_work = |ticked: &Block, open: &Block| {
        ticked.is_done && !open.is_done && open.bullets > base.bullets.max(ticked.bullets)
    };
    !base.is_done && (misses_work(ours, theirs) || misses_work(theirs, ours))
}

/// Whether one branch changed the lines beneath a block, and the other which block stands where.
fn may_misplace_details(numbering: &Numbering, blocks: Blocks) -> bool {
    let (mut has_details, mut has_moves) = (Sides::default(), Sides::default());
    for lineage in &numbering.lineages {
        let details = versions(lineage, blocks).map(|block| block.map(|block| &block.details));
        has_details = (details.map(|own| own.is_some() && own != details.base)).or(has_details);
        has_moves = (lineage.task.map(|block| block != lineage.task.base)).or(has_moves);
    }
    (has_details.ours && has_moves.theirs) || (has_details.theirs && has_moves.ours)
}

/// Whether a branch declared a new prerequisite by an id that the other branch has given away.
fn names_moved_tasks(
    lists: Sides<&TaskList>,
    candidates: Sides<&Candidates>,
    numbering: &Numbering,
) -> bool {
    let declared = lists.map(|list| {
        let prerequisites = list.indices().flat_map(|task| list.prerequisites(task));
        prerequisites
            .map(|prerequisite| list.text(prerequisite.span))
            .collect::<Vec<_>>()
    });
    numbering.lineages.iter().any(|lineage| {
        let Some(id) = lineage.id else { return false };
        let sides = candidates.zip(lineage.task).zip(declared.as_ref());
        !sides.all(|((list, task), own)| {
            task.is_none_or(|task| list.tasks[task].id == id) || *own == declared.base
        })
    })
}

/// A tick merges with new formatting or a new number, and finishing with starting. A tick and a new
/// blocker do not, and are left to the text merge.
fn merge_line(lines: Sides<Line>, edits: &mut Sides<Vec<(Span, String)>>) {
    let states = lines.map(Line::state);
    let overtakes = |one: Line, other: Line| one.is_finished && other.is_started;
    let mark = if states.ours == states.base {
        lines.theirs.mark
    } else if states.as_ref().only_change().is_some() || overtakes(lines.ours, lines.theirs) {
        lines.ours.mark
    } else if overtakes(lines.theirs, lines.ours) {
        lines.theirs.mark
    } else {
        return;
    };
    let lead = lines.map(|line| line.lead).only_change();
    let rest = lines.map(|line| line.rest).only_change();
    if let (Some(lead), Some(rest)) = (lead, rest) {
        for (line, edits) in lines.zip(edits.as_mut()).into_array() {
            edits.push((line.span, [mark, lead, rest].concat()));
        }
    }
}

/// Where each branch finished some of a parent's subtasks, neither could tick the parent.
fn with_parents_in_step(merged: &TaskList, sides: Sides<&TaskList>) -> String {
    let candidates = Candidates::of_markdown(merged);
    let branches = [sides.ours, sides.theirs].map(|side| {
        (
            side,
            Matching::new(&Candidates::of_markdown(side), &candidates),
        )
    });
    let mut marks = Marks::new(merged);
    for parent in merged.indices().filter(|&task| !merged.tree.is_leaf(task)) {
        let was_in_step = branches.iter().all(|(side, matching)| {
            matching.old_of[parent].is_some_and(|task| {
                side.is_ticked(task) == (side.tasks[task].status == Some(Status::Pass))
            })
        });
        // A parent's blocker is not for a merge to remove.
        if was_in_step && merged.entry(parent).blockers.is_empty() {
            marks.keep_in_step(parent);
        }
    }
    marks.text()
}
