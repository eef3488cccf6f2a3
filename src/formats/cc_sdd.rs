//! cc-sdd: Kiro's list, in any folder, beside a `spec.json`.

use super::kiro::Kiro;
use super::list::TaskList;
use super::{BlockerStyle, Format, Steps, WaveBlock};
use crate::source::Source;
use crate::syntax::markdown::Outline;

pub struct CcSdd;

impl CcSdd {
    pub fn wrote(file: &Source) -> bool {
        ["feature_name", "approvals"]
            .iter()
            .any(|key| file.mentions_key(key))
    }
}

impl Format for CcSdd {
    fn steps(&self, list: &TaskList) -> Option<Steps> {
        Kiro.steps(list)
    }

    fn wave_block(&self, outline: &Outline, source: &Source) -> Option<WaveBlock> {
        Kiro.wave_block(outline, source)
    }

    fn blocker_style(&self) -> BlockerStyle {
        BlockerStyle::Note
    }
}
