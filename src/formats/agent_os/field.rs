//! The fields of a task that others speak of.

use crate::source::paths;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Id,
    Type,
    Parent,
    Subtasks,
    Description,
    Status,
    Blocker,
    Notes,
    Progress,
    StartedAt,
    CompletedAt,
    DependsOn,
    /// Where 4.0 keeps them.
    OwnFiles,
    PlannedFiles,
    Wave,
    BlockedBy,
    Blocks,
    CanParallelWith,
}

impl Field {
    /// The keys that lead to it from its task.
    pub fn path(self) -> &'static str {
        match self {
            Self::Id => "id",
            Self::Type => "type",
            Self::Parent => "parent",
            Self::Subtasks => "subtasks",
            Self::Description => "description",
            Self::Status => "status",
            Self::Blocker => "blocker",
            Self::Notes => "notes",
            Self::Progress => "progress_percent",
            Self::StartedAt => "started_at",
            Self::CompletedAt => "completed_at",
            Self::DependsOn => "depends_on",
            Self::OwnFiles => "shared_files",
            Self::PlannedFiles => "parallelization/shared_files",
            Self::Wave => "parallelization/wave",
            Self::BlockedBy => "parallelization/blocked_by",
            Self::Blocks => "parallelization/blocks",
            Self::CanParallelWith => "parallelization/can_parallel_with",
        }
    }

    pub fn key(self) -> &'static str {
        paths::name(self.path())
    }
}
