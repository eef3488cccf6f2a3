//! The `taskdrift` program.

fn main() -> std::process::ExitCode {
    taskdrift::run()
}
