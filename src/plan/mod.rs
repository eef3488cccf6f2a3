//! Order, waves and progress, computed from a spec's tasks.

mod estimates;
mod files;
mod holders;
mod implied;
mod offer;
mod order;
mod progress;
mod queue;
mod standing;
mod waves;

pub use holders::{Holder, Holders, Reach};
pub use offer::Idleness;
pub use order::{PAIR_LIMIT, PlanError};
pub use progress::{Count, Order, Progress, TaskState};
pub use queue::Queue;
pub use standing::{Standing, open_tasks, unticked_tasks};
pub use waves::{Plan, estimated_minutes};
