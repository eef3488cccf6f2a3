//! A guard against loops, for an agent whose events have none.

use crate::workspace::memory::Memory;
use crate::workspace::store;

const MOST_REPEATS: u32 = 3;

/// Notes that the session is due this reply. Returns whether it may still be given.
pub fn count_reply(session: &str, reply: &str) -> bool {
    let memory = Memory::open(store::temporary_file_for(session, "replies"));
    let (last, times): (String, u32) = memory.recall();
    let times = if last == reply { times } else { 0 };
    memory.keep(&(reply.to_owned(), MOST_REPEATS.min(times.saturating_add(1))));
    times < MOST_REPEATS
}
