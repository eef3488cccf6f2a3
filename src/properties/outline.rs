//! Task lists whose descriptions repeat, and the ways that people restructure them. Each task has a
//! serial that neither file shows, so a test knows which task is which without asking the matcher.

use std::ops::Range;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::Value;

use super::style::{CHECKLIST, Style};
use super::wording::{Rewording, Wording, rewording, wording};
use super::{synced, value_of};
use crate::analysis::SpecFiles;

#[derive(Clone, Debug)]
pub struct Task {
    pub serial: usize,
    pub words: String,
    /// Its words before any rewording.
    pub first_words: String,
    /// Counts only while it has no subtasks.
    pub is_ticked: bool,
    /// In the JSON.
    pub has_note: bool,
    /// On a line beneath it.
    pub has_remark: bool,
    pub depth: usize,
    /// The last part of its id. A task that is new under its parent has none yet.
    number: Option<usize>,
}

/// The tasks in the order of their lines.
#[derive(Clone, Debug)]
pub struct Outline {
    pub style: Style,
    pub tasks: Vec<Task>,
}

#[derive(Clone, Debug)]
enum Step {
    InsertBefore(Wording),
    InsertBelow(Wording),
    Reword(Rewording),
    Swap(Index),
    Delete,
    MoveBefore(Index),
    MoveUp,
    Promote,
    Demote,
}

#[derive(Clone, Debug)]
pub struct Restructuring {
    steps: Vec<(Index, Step)>,
    /// The number that each run of siblings starts from afterwards. Without one, numbers are kept.
    first_number: Option<usize>,
}

pub fn outline(style: Style) -> impl Strategy<Value = Outline> {
    let flag = prop::bool::weighted;
    let line = (
        select(vec![0, 0, 1, 1, 1, 2]),
        wording(),
        flag(0.25),
        flag(0.25),
    );
    prop::collection::vec(line, 1..12).prop_map(move |lines| {
        let mut tasks: Vec<Task> = Vec::new();
        for (depth, wording, is_ticked, has_note) in lines {
            let depth = if style.is_nested() { depth } else { 0 };
            let words = wording.words(|words| tasks.iter().any(|task| task.words == words));
            let deepest = tasks.last().map_or(0, |above| above.depth + 1);
            tasks.push(Task {
                is_ticked,
                has_note,
                ..Task::new(tasks.len(), words, deepest.min(depth))
            });
        }
        let mut outline = Outline { style, tasks };
        outline.number(Some(1));
        outline
    })
}

pub fn restructuring() -> impl Strategy<Value = Restructuring> {
    let step = prop_oneof![
        3 => wording().prop_map(Step::InsertBefore),
        1 => wording().prop_map(Step::InsertBelow),
        5 => rewording().prop_map(Step::Reword),
        2 => Just(Step::Delete),
        1 => any::<Index>().prop_map(Step::Swap),
        1 => any::<Index>().prop_map(Step::MoveBefore),
        1 => Just(Step::MoveUp),
        1 => Just(Step::Promote),
        1 => Just(Step::Demote),
    ];
    let steps = prop::collection::vec((any::<Index>(), step), 1..5);
    let first_number = select(vec![Some(1), Some(1), Some(1), Some(2), None]);
    (steps, first_number).prop_map(|(steps, first_number)| Restructuring {
        steps,
        first_number,
    })
}

impl Task {
    fn new(serial: usize, words: String, depth: usize) -> Self {
        Self {
            serial,
            first_words: words.clone(),
            words,
            is_ticked: false,
            has_note: false,
            has_remark: false,
            depth,
            number: None,
        }
    }

    pub fn note(&self) -> String {
        format!("Note {}", self.serial)
    }

    pub fn remark(&self) -> String {
        format!("Remark {}", self.serial)
    }
}

impl Outline {
    /// The lines of one task.
    fn write_task(&self, at: usize) -> String {
        let (task, id) = (&self.tasks[at], self.id(at));
        let (mark, status) = if self.is_ticked(at) {
            ("[x]", "Complete")
        } else {
            ("[ ]", "Pending")
        };
        let margin = "  ".repeat(task.depth);
        let dot = if task.depth == 0 { "." } else { "" };
        let (mut text, inside) = match self.style {
            Style::LineIds => (format!("{margin}- {mark} {}\n", task.words), margin + "  "),
            Style::Boxes | Style::BoxesWithChecklists => (
                format!("{margin}- {mark} {id}{dot} {}\n", task.words),
                margin + "  ",
            ),
            _ => (format!("### Task {id}: {}\n\n", task.words), String::new()),
        };
        match self.style {
            Style::BoxesWithChecklists | Style::HeadingsWithChecklists if self.is_leaf(at) => {
                text.extend(CHECKLIST.map(|item| format!("{inside}- {mark} {item}\n")));
            }
            Style::HeadingsWithStatusLines => text += &format!("**Status**: {status}\n"),
            _ => {}
        }
        if task.has_remark {
            text += &format!("{inside}- {}\n", task.remark());
        }
        if !self.style.is_nested() {
            text.push('\n');
        }
        text
    }

    pub fn markdown(&self) -> String {
        let tasks = (0..self.tasks.len()).map(|at| self.write_task(at));
        format!("# Tasks\n\n{}", tasks.collect::<String>())
    }

    /// Both files in agreement, with the notes in the JSON.
    pub fn files(&self) -> SpecFiles {
        let files = synced(self.markdown());
        let mut json = value_of(&files);
        for (at, task) in self.tasks.iter().enumerate() {
            if task.has_note {
                json["tasks"][at]["notes"] = task.note().into();
            }
        }
        files.with_json(format!("{json:#}\n"))
    }

    /// The JSON's record of each task, if it has exactly these tasks.
    pub fn records<'v>(&self, json: &'v Value) -> Option<Vec<&'v Value>> {
        let all = json["tasks"].as_array()?;
        let mut records = Vec::new();
        for (at, task) in self.tasks.iter().enumerate() {
            let id = self.id(at);
            records.push(
                all.iter()
                    .find(|record| record["id"] == id && record["description"] == task.words)?,
            );
        }
        (records.len() == all.len()).then_some(records)
    }

    pub fn id(&self, at: usize) -> String {
        let number = self.tasks[at].number.unwrap();
        match self.parent(at) {
            Some(parent) => format!("{}.{number}", self.id(parent)),
            None => number.to_string(),
        }
    }

    pub fn find(&self, serial: usize) -> Option<usize> {
        self.tasks.iter().position(|task| task.serial == serial)
    }

    pub fn is_leaf(&self, at: usize) -> bool {
        self.family(at).len() == 1
    }

    pub fn is_ticked(&self, at: usize) -> bool {
        self.leaves(at).all(|task| self.tasks[task].is_ticked)
    }

    /// The tasks whose ticks decide this one's: itself, if it has no subtasks.
    pub fn leaves(&self, at: usize) -> impl Iterator<Item = usize> {
        self.family(at).filter(|&task| self.is_leaf(task))
    }

    pub fn parent(&self, at: usize) -> Option<usize> {
        (0..at).rfind(|&above| self.tasks[above].depth < self.tasks[at].depth)
    }

    pub fn subtasks(&self, parent: Option<usize>) -> impl Iterator<Item = usize> {
        (0..self.tasks.len()).filter(move |&task| self.parent(task) == parent)
    }

    pub fn siblings(&self, at: usize) -> impl Iterator<Item = &Task> {
        self.subtasks(self.parent(at)).map(|task| &self.tasks[task])
    }

    pub fn has_same_number(&self, at: usize, other: &Self, there: usize) -> bool {
        self.tasks[at].number == other.tasks[there].number
    }

    /// A task and all that is beneath it.
    fn family(&self, at: usize) -> Range<usize> {
        let beneath = self.tasks[at + 1..]
            .iter()
            .take_while(|task| task.depth > self.tasks[at].depth);
        at..at + 1 + beneath.count()
    }

    pub fn restructured(&self, restructuring: &Restructuring) -> Self {
        let mut outline = self.clone();
        for (count, (pick, step)) in restructuring.steps.iter().enumerate() {
            let at = pick.index(outline.tasks.len());
            outline.take_step(at, step, self, count);
        }
        outline.number(restructuring.first_number);
        outline
    }

    /// A step that makes no sense for this task does nothing.
    fn take_step(&mut self, at: usize, step: &Step, original: &Self, count: usize) {
        let new_task = |wording: Wording, depth| {
            let all = || original.tasks.iter().chain(&self.tasks);
            let words = wording.words(|words| all().any(|task| task.first_words == words));
            Task::new(original.tasks.len() + count, words, depth)
        };
        let is_nested = self.style.is_nested();
        let (depth, family) = (self.tasks[at].depth, self.family(at));
        let elder = self
            .subtasks(self.parent(at))
            .filter(|&task| task < at)
            .last();
        match (step, elder, self.parent(at)) {
            (&Step::InsertBefore(wording), ..) => self.tasks.insert(at, new_task(wording, depth)),
            (&Step::InsertBelow(wording), ..) => {
                let task = new_task(wording, depth + usize::from(is_nested));
                self.tasks.insert(family.end, task);
            }
            (Step::Reword(rewording), ..) => {
                let task = &mut self.tasks[at];
                task.words = rewording.apply(&task.first_words);
            }
            (Step::Swap(pick), _, parent) => {
                let other = *pick.get(&self.subtasks(parent).collect::<Vec<_>>());
                if other != at {
                    self.swap(at.min(other), at.max(other));
                }
            }
            (Step::Delete, ..) if family.len() < self.tasks.len() => {
                self.tasks.drain(family);
            }
            (Step::MoveBefore(pick), ..) => {
                let other = pick.index(self.tasks.len());
                if !family.contains(&other) {
                    self.move_family(at, other, self.tasks[other].depth);
                }
            }
            (Step::MoveUp, Some(elder), _) => self.move_family(at, elder, depth),
            (Step::Promote, _, Some(parent)) => {
                self.move_family(at, self.family(parent).end, depth - 1);
            }
            (Step::Demote, Some(_), _) if is_nested => self.move_family(at, at, depth + 1),
            _ => {}
        }
    }

    fn swap(&mut self, first: usize, second: usize) {
        let (elder, younger) = (self.family(first), self.family(second));
        self.tasks[first].number = None;
        self.tasks[second].number = None;
        self.tasks[elder.start..younger.end].rotate_right(younger.len());
        self.tasks[elder.start + younger.len()..younger.end].rotate_left(elder.len());
    }

    fn move_family(&mut self, at: usize, before: usize, depth: usize) {
        let old_depth = self.tasks[at].depth;
        let mut family: Vec<Task> = self.tasks.drain(self.family(at)).collect();
        family[0].number = None;
        for task in &mut family {
            task.depth = task.depth - old_depth + depth;
        }
        let place = if before > at {
            before - family.len()
        } else {
            before
        };
        self.tasks.splice(place..place, family);
    }

    fn number(&mut self, first: Option<usize>) {
        for at in 0..self.tasks.len() {
            let elders = self
                .subtasks(self.parent(at))
                .filter(|&task| task < at)
                .count();
            let highest = self.siblings(at).filter_map(|task| task.number).max();
            self.tasks[at].number = Some(match (first, self.tasks[at].number) {
                (Some(first), _) => first + elders,
                (None, Some(kept)) => kept,
                (None, None) => highest.unwrap_or(0) + 1,
            });
        }
    }
}
