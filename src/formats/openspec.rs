//! OpenSpec.

use super::Format;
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
}
