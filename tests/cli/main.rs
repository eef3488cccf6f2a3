//! Drives the real program in real git repositories.

#[cfg(unix)]
mod action;
mod assignments;
mod check;
mod config;
mod discovery;
mod docs;
mod fix;
mod fixtures;
mod formatters;
mod grammar;
mod harness;
mod history;
mod install;
mod limits;
mod losses;
mod matching;
mod merge;
mod plan;
mod reports;
mod staged;
mod status;
mod sync;
mod update;
mod validate;
