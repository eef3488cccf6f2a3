//! OpenSpec.

use super::list::TaskList;
use super::{Format, Steps};

pub struct OpenSpec;

impl Format for OpenSpec {
    fn spec_roots(&self) -> &'static [&'static str] {
        &["openspec/changes"]
    }

    fn steps(&self, list: &TaskList) -> Option<Steps> {
        Some(Steps::by_parent(list))
    }

    fn archiver(&self) -> Option<&'static str> {
        Some("openspec archive")
    }

    fn counts_every_box(&self) -> bool {
        true
    }
}
