//! What an assignment file says, and the stage that its folder adds.

use std::borrow::Cow;

use super::ArrayItem;
use crate::syntax::json::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Pending,
    Assigned,
    InProgress,
    Completed,
    Failed,
}

impl Stage {
    pub const ALL: [Self; 5] = [
        Self::Pending,
        Self::Assigned,
        Self::InProgress,
        Self::Completed,
        Self::Failed,
    ];

    /// As a status, and as a folder's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Assigned => "assigned",
            Self::InProgress => "in-progress",
            Self::Completed => "completed",
            Self::Failed => "failed",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|stage| stage.name() == name)
    }

    pub fn is_final(self) -> bool {
        matches!(self, Self::Completed | Self::Failed)
    }

    /// Neither of the two final stages is later than the other.
    pub fn is_later_than(self, other: Self) -> bool {
        !other.is_final() && self as u8 > other as u8
    }
}

#[derive(Debug, Default)]
pub struct Assignment<'a> {
    pub id: Option<Cow<'a, str>>,
    pub status: Option<Stage>,
    pub folder: Option<Stage>,
    pub has_worker: bool,
    pub has_completion_time: bool,
    pub created_at: Option<Cow<'a, str>>,
    pub completed_at: Option<Cow<'a, str>>,
    pub dependencies: Vec<ArrayItem<'a>>,
    pub output_files: Vec<ArrayItem<'a>>,
}

impl<'a> Assignment<'a> {
    /// `path` is the file's, below the root of its set.
    pub fn read(root: Node<'_, 'a>, path: &str) -> Self {
        let string = |key| root.get(key)?.string();
        let is_given = |key| root.get(key).is_some_and(|value| !value.is_null());
        let output_files = root
            .get("context")
            .and_then(|context| context.get("outputFiles"));
        Self {
            id: string("id").filter(|id| !id.is_empty()),
            status: string("status").and_then(|name| Stage::from_name(&name)),
            folder: path.rsplit('/').skip(1).find_map(Stage::from_name),
            has_worker: is_given("assignedTo")
                && string("assignedTo").is_none_or(|name| !name.trim().is_empty()),
            has_completion_time: is_given("completedAt"),
            created_at: string("createdAt"),
            completed_at: string("completedAt"),
            dependencies: root
                .get("dependencies")
                .and_then(ArrayItem::all)
                .unwrap_or_default(),
            output_files: output_files.and_then(ArrayItem::all).unwrap_or_default(),
        }
    }

    /// The later of its folder and its field, since the usual scripts move a file without editing it.
    pub fn stage(&self) -> Option<Stage> {
        let status = self.status?;
        Some(
            self.folder
                .filter(|&folder| !status.is_later_than(folder))
                .unwrap_or(status),
        )
    }
}
