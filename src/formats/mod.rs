//! What the files of each tool mean.

pub mod schema;
