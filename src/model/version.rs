//! The versions of `tasks.json`.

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

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|version| version.name() == name)
    }
}
