//! What an assignment file says, and the stage that its folder adds.

use std::borrow::Cow;
use std::sync::Arc;

use super::schema::{Embedded, Schema};
use super::{ArrayItem, JsonFile};
use crate::diagnostic::Label;
use crate::source::{Source, paths};
use crate::syntax::json::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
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

/// One file. Its fields are all unknown if it does not parse.
pub struct Assignment<'a> {
    pub json: JsonFile<'a>,
    pub id: Option<Cow<'a, str>>,
    pub description: Option<Cow<'a, str>>,
    pub status: Option<Stage>,
    pub folder: Option<Stage>,
    pub worker: Option<Cow<'a, str>>,
    /// True of a value of the wrong type too, since that is reported already.
    pub has_worker: bool,
    pub has_completion_time: bool,
    pub created_at: Option<Cow<'a, str>>,
    pub completed_at: Option<Cow<'a, str>>,
    pub dependencies: Vec<ArrayItem<'a>>,
    pub output_files: Vec<ArrayItem<'a>>,
}

impl<'a> Assignment<'a> {
    /// `set_root` is the folder below which `pending/`, `completed/` and the like give a stage.
    pub fn parse(source: &'a Arc<Source>, set_root: &str, team_schema: Option<&Schema>) -> Self {
        let (mut json, document) = JsonFile::parse(source);
        let root = document.as_ref().map(|document| document.root());
        if let Some(document) = &document {
            json.schema_errors = Embedded::assignment().check(document, team_schema);
        }
        let below_root = source.path.strip_prefix(set_root).unwrap_or(&source.path);
        let worker = string(root, "assignedTo");
        let context = given(root, "context");
        Self {
            json,
            id: string(root, "id").filter(|id| !id.is_empty()),
            description: string(root, "description"),
            status: string(root, "status").and_then(|name| Stage::from_name(&name)),
            folder: below_root.rsplit('/').skip(1).find_map(Stage::from_name),
            has_worker: given(root, "assignedTo").is_some()
                && worker.as_ref().is_none_or(|name| !name.trim().is_empty()),
            worker: worker.filter(|name| !name.trim().is_empty()),
            has_completion_time: given(root, "completedAt").is_some(),
            created_at: string(root, "createdAt"),
            completed_at: string(root, "completedAt"),
            dependencies: strings(root, "dependencies"),
            output_files: strings(context, "outputFiles"),
        }
    }

    /// The later of its folder and its field, since the usual scripts move a file without editing it.
    pub fn stage(&self) -> Option<Stage> {
        let status = self.status?;
        match self.folder {
            Some(folder) if !status.is_later_than(folder) => Some(folder),
            _ => Some(status),
        }
    }

    pub fn path(&self) -> &'a str {
        &self.json.source().path
    }

    /// The file's name without `.json`.
    pub fn stem(&self) -> &'a str {
        paths::name(self.path()).trim_end_matches(".json")
    }

    /// Its id, or failing that the one that its name suggests.
    pub fn name(&self) -> &str {
        self.id.as_deref().unwrap_or(self.stem())
    }

    /// Labels a top-level value, or the status if the file lacks that key.
    pub fn label(&self, key: &str, note: impl Into<String>) -> Label {
        let key = if self.json.locator.has_key(key) {
            key
        } else {
            "status"
        };
        self.json.locator.value(&format!("/{key}"), note)
    }

    pub fn label_dependency(&self, index: usize, note: impl Into<String>) -> Label {
        self.json
            .locator
            .value(&format!("/dependencies/{index}"), note)
    }

    pub fn label_output(&self, index: usize, note: impl Into<String>) -> Label {
        self.json
            .locator
            .value(&format!("/context/outputFiles/{index}"), note)
    }
}

/// The `task-001` that a name such as `task-001-tests` starts with.
pub fn leading_id(name: &str) -> Option<&str> {
    let number = name.strip_prefix("task-")?;
    let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.len() == number.len() {
        None
    } else {
        name.strip_suffix(rest)
    }
}

fn given<'d, 'a>(object: Option<Node<'d, 'a>>, key: &str) -> Option<Node<'d, 'a>> {
    object?.get(key).filter(|value| !value.is_null())
}

fn string<'a>(object: Option<Node<'_, 'a>>, key: &str) -> Option<Cow<'a, str>> {
    given(object, key)?.string()
}

fn strings<'a>(object: Option<Node<'_, 'a>>, key: &str) -> Vec<ArrayItem<'a>> {
    given(object, key)
        .and_then(ArrayItem::all)
        .unwrap_or_default()
}
