//! OpenSpec.

use super::list::TaskList;
use super::{Format, Steps};
use crate::source::{Source, paths};

const ROOTS: [&str; 1] = ["openspec/changes"];

pub struct OpenSpec;

impl Format for OpenSpec {
    fn recognises(&self, list: &Source) -> bool {
        paths::is_below_any(&list.path, &ROOTS)
    }

    fn spec_roots(&self) -> &'static [&'static str] {
        &ROOTS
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
