//! The versions of `tasks.json`.

use crate::formats::schema::{Embedded, SchemaError, SchemaErrorKind};
use crate::syntax::json::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    V1_0,
    V2_0,
    V2_1,
    V3_0,
    V4_0,
}

impl Version {
    pub const ALL: [Self; 5] = [Self::V1_0, Self::V2_0, Self::V2_1, Self::V3_0, Self::V4_0];

    pub fn name(self) -> &'static str {
        match self {
            Self::V1_0 => "1.0",
            Self::V2_0 => "2.0",
            Self::V2_1 => "2.1",
            Self::V3_0 => "3.0",
            Self::V4_0 => "4.0",
        }
    }

    /// The version that a file declares. With none at all, it is judged by the most lenient schema
    /// that fits, which then reports the gap.
    pub fn of(root: Node) -> Result<Self, SchemaError> {
        let Some(declared) = root.get("version") else {
            let first_task = root.get("tasks").and_then(|tasks| tasks.elements().next());
            let is_v4 = first_task.is_some_and(|task| task.get("task_type").is_some());
            return Ok(if is_v4 { Self::V4_0 } else { Self::V3_0 });
        };
        let name = declared.string().unwrap_or_default();
        if let Some(version) = Self::ALL.into_iter().find(|version| version.name() == name) {
            return Ok(version);
        }
        let known = Self::ALL.iter().map(|version| version.name().into());
        Err(SchemaError {
            pointer: "/version".to_owned(),
            problem: SchemaErrorKind::NotAllowed(known.collect()),
            meaning: None,
            file: None,
        })
    }

    pub fn schema(self) -> &'static Embedded {
        Embedded::find(self.name()).expect("a test finds the schema of each version")
    }

    pub fn has_skipped(self) -> bool {
        matches!(self, Self::V3_0 | Self::V4_0)
    }

    /// 4.0 computes its waves from `depends_on` instead.
    pub fn stores_a_plan(self) -> bool {
        self != Self::V4_0
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_version_has_its_schema() {
        for version in super::Version::ALL {
            assert!(version.schema().name.ends_with(version.name()));
        }
    }
}
