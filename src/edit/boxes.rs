//! The only edits that are ever made to `tasks.md`: a box's mark, and a blocker.

use super::{Edit, Refusal, Surroundings, writable};
use crate::compare::matching::{Candidate, is_renumbered};
use crate::compare::{Change, Comparison};
use crate::model::{Status, TaskList};
use crate::source::text::{clip, list};
use crate::source::{Span, splice};
use crate::spec::{Spec, SpecFiles};
use crate::syntax::markdown::{BLOCKER_SIGN, Mark};

/// Replacements in one list's text.
pub struct Marks<'m> {
    list: &'m TaskList<'m>,
    edits: Vec<(Span, String)>,
}

impl<'m> Marks<'m> {
    pub fn new(list: &'m TaskList<'m>) -> Self {
        Self {
            list,
            edits: Vec::new(),
        }
    }

    pub fn mark_of(&self, task: usize) -> Option<Mark> {
        self.list
            .entry(task)
            .checkbox()
            .map(|checkbox| checkbox.mark)
    }

    /// Does nothing to a heading, or to a box that has the mark already.
    pub fn set(&mut self, task: usize, mark: Mark) {
        let written = match mark {
            Mark::Ticked => "[x]",
            Mark::Started => "[-]",
            _ => "[ ]",
        };
        let checkbox = self
            .list
            .entry(task)
            .checkbox()
            .filter(|checkbox| checkbox.mark != mark);
        self.edits
            .extend(checkbox.map(|checkbox| (checkbox.span, written.to_owned())));
    }

    pub fn remove_blockers(&mut self, task: usize) {
        self.edits.extend(
            self.list
                .entry(task)
                .blockers
                .iter()
                .map(|blocker| (blocker.extent, String::new())),
        );
    }

    /// Puts the reason at the end of the first line of the task's description.
    pub fn set_blocker(&mut self, task: usize, reason: &str) {
        let entry = self.list.entry(task);
        let text = &self.list.source.text;
        let inline = entry
            .blockers
            .first()
            .map(|blocker| blocker.extent.start)
            .filter(|&start| start < entry.line.end);
        let end = inline.unwrap_or(entry.description.span.end.min(entry.line.end));
        let end = text[..end].trim_end().len();
        self.remove_blockers(task);
        self.edits
            .push((Span::new(end, end), format!(" {BLOCKER_SIGN} {reason}")));
    }

    /// Ticks a parent whose subtasks all pass, and unticks one whose subtasks do not.
    pub fn keep_in_step(&mut self, parent: usize) {
        match (self.list.tasks[parent].status, self.mark_of(parent)) {
            (Some(Status::Pass), Some(mark)) if mark != Mark::Ticked => {
                self.set(parent, Mark::Ticked);
                self.remove_blockers(parent);
            }
            (Some(status), Some(Mark::Ticked)) if status != Status::Pass => {
                self.set(parent, Mark::Open)
            }
            _ => {}
        }
    }

    pub fn into_text(self) -> String {
        splice(&self.list.source.text, self.edits)
    }
}

/// `sync --from json`: sets the boxes to what the JSON says. A blocker goes with a tick, which would
/// make it part of the description.
pub fn from_json(files: &SpecFiles, surroundings: &Surroundings) -> Result<Edit, Refusal> {
    let spec = Spec::parse(files, None);
    let (tasks, Some(file)) = writable(&spec)? else {
        return Ok(Edit::unchanged(files));
    };
    let comparison = Comparison::new(tasks, file);
    let mut edit = Edit::unchanged(files);
    if comparison.changes.is_empty() {
        return Ok(edit);
    } else if tasks.is_generated {
        return Err(Refusal::generated());
    } else if is_renumbered(
        &Candidate::all_stored(file, Some(tasks)),
        &Candidate::all_listed(tasks),
    ) {
        let help = "tick the boxes by hand, then run a plain `taskdrift sync`";
        return Err(Refusal::new(
            "tasks were renumbered, so an id may name another task in tasks.json",
            help,
        ));
    }
    let mut is_due = vec![false; tasks.tasks.len()];
    for change in &comparison.changes {
        if let Change::Status(pair) = change {
            [pair.listed]
                .into_iter()
                .chain(tasks.tree.ancestors(pair.listed))
                .for_each(|task| is_due[task] = true);
        }
    }
    let mut marks = Marks::new(tasks);
    for pair in comparison.pairs().filter(|pair| is_due[pair.listed]) {
        let (task, is_leaf) = (&file.tasks[pair.stored], tasks.tree.is_leaf(pair.listed));
        let (mark, word) = match (task.status, marks.mark_of(pair.listed)) {
            (Some(Status::Pass), _) => (Mark::Ticked, "ticked"),
            (Some(Status::InProgress), _) if is_leaf && task.started_at.is_none() => {
                (Mark::Started, "marked in progress")
            }
            (_, Some(mark)) if !is_leaf && mark != Mark::Ticked => continue,
            _ => (Mark::Open, "unticked"),
        };
        if marks.mark_of(pair.listed).is_some_and(|old| old != mark) {
            marks.set(pair.listed, mark);
            if mark == Mark::Ticked {
                marks.remove_blockers(pair.listed);
            }
            edit.changes.push(format!("{}: {word}", clip(&task.id)));
        }
    }
    edit.files = files.with_markdown(marks.into_text());
    edit.remarks.extend(drift_left(&edit.files, surroundings));
    Ok(edit)
}

fn drift_left(files: &SpecFiles, surroundings: &Surroundings) -> Option<String> {
    let spec = Spec::parse(files, None);
    let (tasks, file) = (spec.sound_list()?, spec.sound_file()?);
    let mut ids: Vec<_> = Comparison::new(tasks, file)
        .changes
        .iter()
        .map(|change| clip(change.id(tasks, file)))
        .collect();
    ids.dedup();
    let folder = surroundings.current_folder.argument(&files.folder);
    let remark = || {
        format!(
            "no box can settle {}: edit tasks.md, or run `taskdrift sync {folder}`",
            list(&ids, "and")
        )
    };
    (!ids.is_empty()).then(remark)
}
