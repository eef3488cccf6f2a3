//! The ways that one outline can be written as a list, and read back after a merge.

use super::outline::Outline;

const CHECKLIST: [&str; 2] = ["Code is written", "Tests pass"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Boxes,
    BoxesWithChecklists,
    HeadingsWithChecklists,
    HeadingsWithStatusLines,
    LineIds,
}

/// What a list says of one task.
#[derive(Default)]
pub struct Written {
    pub is_ticked: bool,
    /// Whether its own box and those of its checklist disagree.
    pub is_mixed: bool,
    pub remarks: Vec<String>,
}

impl Style {
    /// Those that a `tasks.json` can stand beside.
    pub const NUMBERED: [Self; 4] = [
        Self::Boxes,
        Self::BoxesWithChecklists,
        Self::HeadingsWithChecklists,
        Self::HeadingsWithStatusLines,
    ];

    pub fn is_nested(self) -> bool {
        matches!(
            self,
            Self::Boxes | Self::BoxesWithChecklists | Self::LineIds
        )
    }

    /// The lines of one task.
    pub fn write(self, list: &Outline, at: usize) -> String {
        let (task, id) = (&list.tasks[at], list.id(at));
        let (mark, status) = if list.is_ticked(at) {
            ("[x]", "Complete")
        } else {
            ("[ ]", "Pending")
        };
        let margin = "  ".repeat(task.depth);
        let dot = if task.depth == 0 { "." } else { "" };
        let (mut text, inside) = match self {
            Self::LineIds => (format!("{margin}- {mark} {}\n", task.words), margin + "  "),
            Self::Boxes | Self::BoxesWithChecklists => (
                format!("{margin}- {mark} {id}{dot} {}\n", task.words),
                margin + "  ",
            ),
            _ => (format!("### Task {id}: {}\n\n", task.words), String::new()),
        };
        match self {
            Self::BoxesWithChecklists | Self::HeadingsWithChecklists if list.is_leaf(at) => {
                text.extend(CHECKLIST.map(|item| format!("{inside}- {mark} {item}\n")));
            }
            Self::HeadingsWithStatusLines => text += &format!("**Status**: {status}\n"),
            _ => {}
        }
        if task.has_remark {
            text += &format!("{inside}- {}\n", task.remark());
        }
        if !self.is_nested() {
            text.push('\n');
        }
        text
    }
}

/// Each task of a list in any style.
pub fn read(text: &str) -> Vec<Written> {
    let mut tasks: Vec<Written> = Vec::new();
    let mut first_mark = None;
    for line in text.lines() {
        let is_check = CHECKLIST.iter().any(|item| line.ends_with(item));
        if line.starts_with("###") || (line.contains("- [") && !is_check) {
            tasks.push(Written::default());
            first_mark = None;
        }
        let Some(task) = tasks.last_mut() else {
            continue;
        };
        if line.contains("- [") || line.starts_with("**Status**") {
            let is_ticked = line.contains("[x]") || line.ends_with("Complete");
            task.is_ticked |= is_ticked;
            task.is_mixed |= *first_mark.get_or_insert(is_ticked) != is_ticked;
        } else if let Some(remark) = line.trim().strip_prefix("- ") {
            task.remarks.push(remark.to_owned());
        }
    }
    tasks
}

/// The text with no task ticked, and no remarks.
pub fn without_work(text: &str) -> String {
    let lines = text.split_inclusive('\n');
    let kept: String = lines.filter(|line| !line.contains("- Remark")).collect();
    kept.replace("[x]", "[ ]").replace("Complete", "Pending")
}
