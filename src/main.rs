//! The `taskdrift` program.

/// A check makes many small allocations on every core, which this serves faster than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    taskdrift::run()
}
