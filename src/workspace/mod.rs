//! Configuration, discovery, and the ways to analyse and write a spec.

pub mod check;
pub mod config;
pub mod discover;
pub mod project;
pub mod store;
