//! Locks, writes that are never half done, and the notes that one run leaves for the next.

pub mod lock;
pub mod memory;
pub mod store;
