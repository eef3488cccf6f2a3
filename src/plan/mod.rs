//! Order, waves and progress, computed from a spec's tasks.

mod files;
mod order;
mod progress;
mod waves;

pub use order::{PAIR_LIMIT, PlanError};
pub use progress::{Progress, TaskState};
pub use waves::{Plan, estimated_minutes};
