//! A task's status, and the one that subtasks give their parent.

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

impl std::fmt::Display for Status {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}

/// Counts subtasks. Skipped ones and open optional ones do not count.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rollup {
    counted: usize,
    passed: usize,
    started: usize,
}

impl Rollup {
    pub fn add(&mut self, status: Status, is_optional: bool) {
        match status {
            Status::Pass => self.passed += 1,
            Status::InProgress => self.started += 1,
            _ => {}
        }
        if status == Status::Pass || (status != Status::Skipped && !is_optional) {
            self.counted += 1;
        }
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
