//! Which versions of a project a run compares, and one view of them for everything above.

mod cache;
mod lineage;
mod past;
mod project;
mod snapshots;
mod team;
mod view;

pub use cache::{ProjectCache, Sighting};
pub use lineage::{Before, Lineage};
pub use past::Past;
pub use project::{Project, is_name};
pub use snapshots::{ExactBase, ManualRun, Selection, Snapshots};
pub use team::Team;
pub use view::ProjectView;
