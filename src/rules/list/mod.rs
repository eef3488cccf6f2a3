//! Mistakes in a list by itself.

pub mod file_name;
pub mod misplaced_task;
pub mod no_tasks;
pub mod parent_ticked_early;
pub mod stale_count;
pub mod unknown_mark;
pub mod unread_task;
