//! The ways that one outline can be written as a list, and read back after a merge.

pub const CHECKLIST: [&str; 2] = ["Code is written", "Tests pass"];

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
