//! The totals and percentages that a `tasks.json` states, and what its tasks give.

use serde_json::{Map, Value};
use typed_index_collections::ti_vec;

use super::{Field, TaskFile, TaskType, Version};
use crate::diagnostic::Label;
use crate::model::{JsonIndex, Status, Tasks};

/// A member of `summary`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Total {
    Tasks,
    Parents,
    Subtasks,
    With(Status),
    OverallPercent,
    Implementation,
    Infrastructure,
    Waves,
    WidestWave,
}

impl Total {
    /// Those of a new summary, in order.
    const STANDARD: [Self; 8] = [
        Self::Tasks,
        Self::Parents,
        Self::Subtasks,
        Self::With(Status::Pass),
        Self::With(Status::InProgress),
        Self::With(Status::Blocked),
        Self::With(Status::Pending),
        Self::OverallPercent,
    ];
    const OTHERS: [Self; 5] = [
        Self::With(Status::Skipped),
        Self::Implementation,
        Self::Infrastructure,
        Self::Waves,
        Self::WidestWave,
    ];

    pub fn key(self) -> &'static str {
        match self {
            Self::Tasks => "total_tasks",
            Self::Parents => "parent_tasks",
            Self::Subtasks => "subtasks",
            Self::With(Status::Pass) => "completed",
            Self::With(status) => status.name(),
            Self::OverallPercent => "overall_percent",
            Self::Implementation => "implementation_tasks",
            Self::Infrastructure => "infrastructure_tasks",
            Self::Waves => "parallel_waves",
            Self::WidestWave => "max_parallelism",
        }
    }

    pub(super) fn pointer(self) -> String {
        format!("/summary/{}", self.key())
    }

    pub(super) fn from_key(key: &str) -> Option<Self> {
        Self::STANDARD
            .into_iter()
            .chain(Self::OTHERS)
            .find(|total| total.key() == key)
    }

    /// Nothing if a fact that it rests on is unknown.
    fn of(self, tasks: &[Counted]) -> Option<Amount> {
        let mut count = 0;
        for task in tasks {
            let is_counted = match self {
                Self::Tasks => true,
                Self::Parents => task.is_top_level?,
                Self::Subtasks => !task.is_top_level?,
                Self::With(status) => task.status? == status,
                Self::OverallPercent => task.status? == Status::Pass,
                Self::Implementation => !task.is_infrastructure?,
                Self::Infrastructure => task.is_infrastructure?,
                Self::Waves | Self::WidestWave => return None,
            };
            count += usize::from(is_counted);
        }
        match self {
            Self::OverallPercent => Some(Amount::percent(count, tasks.len())),
            _ => Some(Amount(count as f64)),
        }
    }
}

/// A count, or a percentage that may be rounded either way.
#[derive(Clone, Copy, Debug)]
struct Amount(f64);

impl Amount {
    fn percent(part: usize, whole: usize) -> Self {
        Self(if whole == 0 {
            0.0
        } else {
            100.0 * part as f64 / whole as f64
        })
    }

    fn allows(self, stated: f64) -> bool {
        (self.0.floor()..=self.0.ceil()).contains(&stated)
    }

    fn rounded(self) -> u64 {
        self.0.round() as u64
    }
}

/// What a summary needs to know of one task.
#[derive(Clone, Copy)]
struct Counted {
    status: Option<Status>,
    is_top_level: Option<bool>,
    is_infrastructure: Option<bool>,
}

/// The `summary` that a new file would have for these tasks.
pub fn summary(tasks: &Tasks) -> Map<String, Value> {
    let mut counted = Vec::new();
    for (index, task) in tasks.all.iter_enumerated() {
        counted.push(Counted {
            status: Some(task.status.unwrap_or(Status::Pending)),
            is_top_level: Some(tasks.tree.parent(index).is_none()),
            is_infrastructure: None,
        });
    }
    let mut summary = Map::new();
    for total in Total::STANDARD {
        summary.insert(
            total.key().to_owned(),
            total.of(&counted).map(Amount::rounded).into(),
        );
    }
    summary
}

#[derive(Clone, Copy)]
pub struct StaleTotal {
    pub total: Total,
    pub right: u64,
}

#[derive(Clone, Copy)]
pub struct StaleProgress {
    pub passed: usize,
    pub subtasks: usize,
    pub right: u64,
}

impl TaskFile<'_> {
    pub fn stale_totals(&self) -> Vec<StaleTotal> {
        if !self.is_complete || self.summary.is_empty() {
            return Vec::new();
        }
        let all: Vec<Counted> = self.indices().map(|task| self.counted(task)).collect();
        let stale = self.stale_when_counting(&all, &all);
        if stale.is_empty() || self.version != Version::V4_0 {
            return stale;
        }
        // Some 4.0 tools count only the top-level tasks.
        let mut top_level = all.clone();
        top_level.retain(|task| task.is_top_level != Some(false));
        std::cmp::min_by_key(stale, self.stale_when_counting(&top_level, &all), Vec::len)
    }

    /// Nothing if the task's `progress_percent` is right. It may count skipped and open optional
    /// subtasks or not.
    pub fn stale_progress(
        &self,
        task: JsonIndex,
        is_optional: &dyn Fn(&str) -> bool,
    ) -> Option<StaleProgress> {
        let stated = self.tasks[task].progress?;
        if !self.is_complete {
            return None;
        }
        let (mut subtasks, mut passed, mut skipped, mut optional) = (0, 0, 0, 0);
        for child in self.tree.children(task) {
            subtasks += 1;
            match self.tasks[child].status? {
                Status::Pass => passed += 1,
                Status::Skipped => skipped += 1,
                _ if is_optional(self.id(child)) => optional += 1,
                _ => {}
            }
        }
        for left_out in [0, skipped, optional, skipped + optional] {
            let counted = subtasks - left_out;
            if counted == 0 || Amount::percent(passed, counted).allows(stated) {
                return None;
            }
        }
        Some(StaleProgress {
            passed,
            subtasks,
            right: Amount::percent(passed, subtasks).rounded(),
        })
    }

    pub fn label_total(&self, total: Total, note: impl Into<String>) -> Label {
        self.locator.value(&total.pointer(), note)
    }

    pub fn written_total(&self, total: Total) -> &str {
        self.locator.text(&total.pointer())
    }

    pub fn written_progress(&self, task: JsonIndex) -> &str {
        self.locator.text(&self.pointer(task, Field::Progress))
    }

    fn counted(&self, index: JsonIndex) -> Counted {
        let task = &self.tasks[index];
        let mut counted = Counted {
            status: task.status,
            is_top_level: None,
            is_infrastructure: None,
        };
        if !task.has_unknown_place {
            counted.is_infrastructure = Some(task.is_infrastructure);
            counted.is_top_level = match (task.kind, &task.parent) {
                (Some(TaskType::Parent), Some(_)) | (Some(TaskType::Subtask), None) => None,
                (_, parent) => Some(parent.is_none()),
            };
        }
        counted
    }

    fn stale_when_counting(&self, tasks: &[Counted], all: &[Counted]) -> Vec<StaleTotal> {
        let mut stale = Vec::new();
        for &(total, stated) in &self.summary {
            let right = match total {
                Total::Waves | Total::WidestWave => self.wave_total(total),
                Total::Parents | Total::Subtasks => total.of(all),
                _ => total.of(tasks),
            };
            if let Some(right) = right
                && !right.allows(stated)
            {
                stale.push(StaleTotal {
                    total,
                    right: right.rounded(),
                });
            }
        }
        stale
    }

    /// Only waves that hold each top-level task once are counted; the wave rules report the others.
    fn wave_total(&self, total: Total) -> Option<Amount> {
        let mut listings = ti_vec![0; self.tasks.len()];
        for seat in self.seats() {
            listings[self.find(&seat.item.text)?] += 1;
        }
        if self
            .indices()
            .any(|task| self.is_top_level(task) && listings[task] != 1)
        {
            return None;
        }
        let widest = self.waves.iter().map(|wave| wave.tasks.len()).max()?;
        let number = if total == Total::Waves {
            self.waves.len()
        } else {
            widest
        };
        Some(Amount(number as f64))
    }
}
