//! Why a file could not be read whole, and what its schema says of it.

pub mod broken_files;
pub mod schema;
