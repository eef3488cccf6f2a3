//! A `tasks.json` against its list, and against itself.

pub mod broken_hierarchy;
pub mod drift;
pub mod json_missing;
pub mod ownership;
pub mod reworded;
pub mod time_order;
pub mod totals;
