//! Drives the real program in real git repositories.

#[cfg(unix)]
mod action;
mod agent_hook;
mod agent_settings;
mod assignments;
mod check;
mod claim;
mod config;
mod diff;
mod discovery;
mod docs;
mod first_runs;
mod fix;
mod fixtures;
mod formatters;
mod grammar;
mod harness;
mod history;
mod install;
mod limits;
mod line_ids;
mod losses;
mod matching;
mod merge;
mod order;
mod plan;
mod reports;
mod requirements;
mod review;
mod staged;
mod status;
mod sync;
mod update;
mod validate;
