//! Finds and repairs drift between `tasks.md` and `tasks.json`.
//!
//! The interface is the command line and its JSON output. The library exposes only [`run`].

// Each module imports only from those above it; see docs/architecture.md.

mod text;

mod paths;
mod source;
mod timestamp;

mod diagnostic;

mod json;
mod markdown;

mod model;

mod drift;
mod schema;

mod spec;

mod board;

mod plan;
mod snapshot;

mod config;

mod discover;

mod project;
mod rules;

mod edit;

mod check;
mod store;

mod install;
mod render;

mod cli;

#[cfg(test)]
mod properties;

/// Runs the `taskdrift` command line with the arguments of this process.
pub fn run() -> std::process::ExitCode {
    cli::run()
}
