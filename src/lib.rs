//! Finds and repairs drift in the task files of teams that work with coding agents.
//!
//! The interface is the command line and its JSON output. The library exposes only [`run`].

// docs/architecture.md gives each module's job, and the order in which they may import each other.
mod agent;
mod analysis;
mod cli;
mod commands;
mod compare;
mod diagnostic;
mod discover;
mod edit;
mod engine;
mod evidence;
mod formats;
mod install;
mod model;
mod plan;
#[cfg(test)]
mod properties;
mod report;
mod rules;
mod server;
mod snapshot;
mod source;
mod storage;
mod syntax;
mod versions;

/// Runs the `taskdrift` command line with the arguments of this process.
pub fn run() -> std::process::ExitCode {
    cli::run()
}
