//! A task's status, and the one that subtasks give their parent.

use crate::syntax::markdown::Mark;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Pending,
    InProgress,
    Pass,
    Blocked,
    Skipped,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::InProgress => "in_progress",
            Self::Pass => "pass",
            Self::Blocked => "blocked",
            Self::Skipped => "skipped",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        let all = [
            Self::Pending,
            Self::Pass,
            Self::InProgress,
            Self::Blocked,
            Self::Skipped,
        ];
        all.into_iter().find(|status| status.name() == name)
    }

    /// Whether nothing need wait for the task any longer.
    pub fn is_done(self) -> bool {
        matches!(self, Self::Pass | Self::Skipped)
    }
}

impl From<Mark> for Status {
    fn from(mark: Mark) -> Self {
        match mark {
            Mark::Open | Mark::Unknown => Self::Pending,
            Mark::Ticked => Self::Pass,
            Mark::Started => Self::InProgress,
            Mark::Blocked => Self::Blocked,
        }
    }
}

impl std::fmt::Display for Status {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}

/// Counts subtasks. Skipped ones and open optional ones do not count.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rollup {
    pub counted: usize,
    pub passed: usize,
    started: usize,
}

impl Rollup {
    pub fn add(&mut self, status: Status, is_optional: bool) {
        self.passed += usize::from(status == Status::Pass);
        self.started += usize::from(status == Status::InProgress);
        self.counted +=
            usize::from(status == Status::Pass || (status != Status::Skipped && !is_optional));
    }

    /// Nothing, if no subtask counts.
    pub fn status(self) -> Option<Status> {
        if self.counted == 0 {
            None
        } else if self.passed == self.counted {
            Some(Status::Pass)
        } else if self.passed + self.started > 0 {
            Some(Status::InProgress)
        } else {
            Some(Status::Pending)
        }
    }
}

impl FromIterator<(Status, bool)> for Rollup {
    fn from_iter<T: IntoIterator<Item = (Status, bool)>>(subtasks: T) -> Self {
        let mut rollup = Self::default();
        subtasks
            .into_iter()
            .for_each(|(status, is_optional)| rollup.add(status, is_optional));
        rollup
    }
}
