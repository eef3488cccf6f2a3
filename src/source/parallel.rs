//! Work that is shared among the cores.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

/// Fewer items than this are done before a pool of threads could start.
const PARALLEL_FROM: usize = 8;

/// Within other parallel work it runs on one thread. A thread that waited there would take up another
/// item, and could ask for a lock that it holds.
pub fn in_parallel<'t, T: Sync, U: Send>(
    items: &'t [T],
    work: impl Fn(&'t T) -> U + Sync + Send,
) -> Vec<U> {
    if items.len() < PARALLEL_FROM || rayon::current_thread_index().is_some() {
        items.iter().map(work).collect()
    } else {
        items.par_iter().map(work).collect()
    }
}

/// The server outlives a panic, and must still be able to take what the panicking thread held.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
