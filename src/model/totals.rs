//! The totals and percentages that a `tasks.json` states, and what its tasks give.

use super::{Status, TaskFile, Version};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Total,
    Parents,
    Subtasks,
    With(Status),
    OverallPercent,
    Implementation,
    Infrastructure,
    Waves,
    WidestWave,
}

impl Field {
    /// The fields of a new summary, in order.
    pub const STANDARD: [Self; 8] = [
        Self::Total,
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
            Self::Total => "total_tasks",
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

    pub fn pointer(self) -> String {
        format!("/summary/{}", self.key())
    }

    pub fn from_key(key: &str) -> Option<Self> {
        Self::STANDARD
            .into_iter()
            .chain(Self::OTHERS)
            .find(|field| field.key() == key)
    }
}

/// A count, or a percentage that may be rounded either way.
#[derive(Clone, Copy, Debug)]
pub struct Amount(f64);

impl Amount {
    pub fn percent(part: usize, whole: usize) -> Self {
        Self(if whole == 0 {
            0.0
        } else {
            100.0 * part as f64 / whole as f64
        })
    }

    pub fn allows(self, stated: f64) -> bool {
        (self.0.floor()..=self.0.ceil()).contains(&stated)
    }

    pub fn rounded(self) -> u64 {
        self.0.round() as u64
    }
}

/// What a summary needs to know of one task. An unknown fact makes the totals that rest on it unknown.
#[derive(Clone, Copy)]
pub struct Counted {
    pub status: Option<Status>,
    pub is_top_level: Option<bool>,
    pub is_infrastructure: Option<bool>,
}

pub fn total(field: Field, tasks: &[Counted]) -> Option<Amount> {
    let count = |test: &dyn Fn(&Counted) -> Option<bool>| -> Option<usize> {
        tasks.iter().map(|task| test(task).map(usize::from)).sum()
    };
    let with = |status| count(&|task| Some(task.status? == status));
    let number = match field {
        Field::Total => tasks.len(),
        Field::Parents => count(&|task| task.is_top_level)?,
        Field::Subtasks => count(&|task| Some(!task.is_top_level?))?,
        Field::With(status) => with(status)?,
        Field::OverallPercent => return Some(Amount::percent(with(Status::Pass)?, tasks.len())),
        Field::Implementation => count(&|task| Some(!task.is_infrastructure?))?,
        Field::Infrastructure => count(&|task| task.is_infrastructure)?,
        Field::Waves | Field::WidestWave => return None,
    };
    Some(Amount(number as f64))
}

/// Each summary field that is wrong, with its right value.
pub fn stale_summary(file: &TaskFile) -> Vec<(Field, Amount)> {
    if !file.is_complete || file.summary.is_empty() {
        return Vec::new();
    }
    let counted = |(at, task): (usize, &super::JsonTask)| {
        let is_top_level = task.parent.is_none();
        let is_clear = !task.has_unknown_place
            && task
                .kind
                .is_none_or(|k| (k == super::Kind::Parent) == is_top_level);
        Counted {
            status: task.status,
            is_top_level: is_clear.then(|| file.is_top_level(at)),
            is_infrastructure: (!task.has_unknown_place).then_some(task.is_infrastructure),
        }
    };
    let all: Vec<Counted> = file.tasks.iter().enumerate().map(counted).collect();
    let stale_over = |tasks: &[Counted]| -> Vec<(Field, Amount)> {
        let right = |field| match field {
            Field::Waves | Field::WidestWave => wave_total(field, file),
            Field::Parents | Field::Subtasks => total(field, &all),
            _ => total(field, tasks),
        };
        let wrong =
            |&(field, stated)| Some((field, right(field).filter(|right| !right.allows(stated))?));
        file.summary.iter().filter_map(wrong).collect()
    };
    let stale = stale_over(&all);
    if stale.is_empty() || file.version != Version::V4_0 {
        return stale;
    }
    let top_level: Vec<Counted> = all
        .iter()
        .filter(|task| task.is_top_level != Some(false))
        .copied()
        .collect();
    std::cmp::min_by_key(stale, stale_over(&top_level), Vec::len)
}

/// Only waves that hold each top-level task once are worth counting; the wave rules report the others.
fn wave_total(field: Field, file: &TaskFile) -> Option<Amount> {
    let mut listings = vec![0; file.tasks.len()];
    for listed in file.waves.iter().flat_map(|wave| &wave.tasks) {
        listings[file.find(&listed.text)?] += 1;
    }
    let is_whole =
        (0..file.tasks.len()).all(|task| !file.is_top_level(task) || listings[task] == 1);
    let widest = file
        .waves
        .iter()
        .map(|wave| wave.tasks.len())
        .max()
        .filter(|_| is_whole)?;
    Some(Amount(if field == Field::Waves {
        file.waves.len()
    } else {
        widest
    } as f64))
}

#[derive(Clone, Copy, Debug)]
pub struct Share {
    pub passed: usize,
    pub subtasks: usize,
}

impl Share {
    pub fn percent(self) -> Amount {
        Amount::percent(self.passed, self.subtasks)
    }
}

/// The task's progress, if its `progress_percent` says otherwise. That may count skipped and open optional subtasks or not.
pub fn stale_progress(
    file: &TaskFile,
    task: usize,
    is_optional: impl Fn(usize) -> bool,
) -> Option<Share> {
    let stated = file.tasks[task].progress.filter(|_| file.is_complete)?;
    let (mut progress, mut skipped, mut optional) = (
        Share {
            passed: 0,
            subtasks: 0,
        },
        0,
        0,
    );
    for child in file.tree.children(task) {
        progress.subtasks += 1;
        match file.tasks[child].status? {
            Status::Pass => progress.passed += 1,
            Status::Skipped => skipped += 1,
            _ => optional += usize::from(is_optional(child)),
        }
    }
    let allows = |left_out: usize| match progress.subtasks - left_out {
        0 => true,
        counted => Amount::percent(progress.passed, counted).allows(stated),
    };
    (![0, skipped, optional, skipped + optional]
        .into_iter()
        .any(allows))
    .then_some(progress)
}
