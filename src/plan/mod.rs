//! Waves and progress, computed from a spec's tasks.

mod files;
mod order;
pub mod progress;
mod waves;

pub use order::PAIR_LIMIT;
pub use waves::{Plan, PlanError, estimated_minutes};
