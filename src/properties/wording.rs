//! Descriptions that share words as those of a real list do, and light rewordings of them.

use proptest::prelude::*;
use proptest::sample::select;

const REPEATS: [&str; 3] = ["Verify all tests pass", "Verify the tests fail", "Review"];
const VERBS: [&str; 4] = ["Add the", "Implement the", "Document the", "Test"];
const TOPICS: [&str; 6] = ["user", "report", "session", "login", "billing", "export"];
const THINGS: [&str; 4] = ["page", "cache", "endpoint", "error log"];
const PHRASES: usize = VERBS.len() * TOPICS.len() * THINGS.len();

#[derive(Clone, Copy, Debug)]
pub enum Wording {
    Repeat(&'static str),
    /// This phrase, or the next that is free.
    Own(usize),
}

#[derive(Clone, Copy, Debug)]
pub enum Rewording {
    Append(&'static str),
    InsertSecond(&'static str),
    ReplaceFirst(&'static str),
    ReplaceLast(&'static str),
}

pub fn wording() -> impl Strategy<Value = Wording> {
    prop_oneof![
        3 => (0..PHRASES).prop_map(Wording::Own),
        1 => select(&REPEATS[..]).prop_map(Wording::Repeat),
    ]
}

pub fn rewording() -> impl Strategy<Value = Rewording> {
    prop_oneof![
        select(vec!["first", "properly", "for admins"]).prop_map(Rewording::Append),
        select(vec!["only", "quickly"]).prop_map(Rewording::InsertSecond),
        select(vec!["Build", "Check"]).prop_map(Rewording::ReplaceFirst),
        select(vec!["view", "store"]).prop_map(Rewording::ReplaceLast),
    ]
}

impl Wording {
    pub fn words(self, is_taken: impl Fn(&str) -> bool) -> String {
        match self {
            Self::Repeat(words) => words.to_owned(),
            Self::Own(first) => (first..).map(phrase).find(|own| !is_taken(own)).unwrap(),
        }
    }
}

fn phrase(number: usize) -> String {
    let verb = VERBS[number % VERBS.len()];
    let topic = TOPICS[number / VERBS.len() % TOPICS.len()];
    let thing = THINGS[number / VERBS.len() / TOPICS.len() % THINGS.len()];
    format!("{verb} {topic} {thing}")
}

impl Rewording {
    /// A lone word is never replaced, since nothing would be left of the task.
    pub fn apply(self, text: &str) -> String {
        let mut words: Vec<&str> = text.split(' ').collect();
        let last = words.len() - 1;
        match self {
            Self::Append(word) => words.push(word),
            Self::InsertSecond(word) => words.insert(1, word),
            Self::ReplaceFirst(word) if last > 0 => words[0] = word,
            Self::ReplaceLast(word) if last > 0 => words[last] = word,
            _ => {}
        }
        words.join(" ")
    }
}
