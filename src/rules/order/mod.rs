//! Dependencies, waves, and work that may run side by side.

pub mod dependencies;
pub mod dependency_mirror;
pub mod file_conflict;
pub mod side_by_side;
pub mod wave_block;
pub mod waves;
