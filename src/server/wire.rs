//! Messages on stdin and stdout. One that cannot be read is lost, and no more.

use std::io::{self, BufRead, Read};

use lsp_server::{Message, Notification};
use regex::{Captures, Regex};
use serde::Serialize;
use serde_json::json;

use crate::source::SIZE_LIMIT;
use crate::source::text::printable;

/// Room for the largest file, with escapes.
const LONGEST_MESSAGE: u64 = 8 * SIZE_LIMIT;

/// The protocol's types of message.
pub const ERROR: u8 = 1;
pub const WARNING: u8 = 2;

/// Calls `deliver` with each message, until the input ends.
pub fn read_all(mut deliver: impl FnMut(Message)) {
    let mut input = io::stdin().lock();
    while let Some(body) = next_body(&mut input) {
        let text = String::from_utf8_lossy(&body);
        if let Ok(message) = serde_json::from_str(&text)
            .or_else(|_| serde_json::from_str(&without_lone_surrogates(&text)))
        {
            deliver(message);
        }
    }
}

/// A length that is absurd is passed over, and so is all that follows it up to the next header.
fn next_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input
            .take(LONGEST_MESSAGE)
            .read_until(b'\n', &mut line)
            .ok()?
            == 0
        {
            return None;
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, digits)) = line.rsplit_once("content-length:") {
            length = digits
                .trim()
                .parse()
                .ok()
                .filter(|&length| length <= LONGEST_MESSAGE);
        } else if let Some(length) = length.filter(|_| line.trim().is_empty()) {
            let mut body = Vec::new();
            input.take(length).read_to_end(&mut body).ok()?;
            return Some(body);
        }
    }
}

/// A buffer may hold half of a character for a moment, which JSON can write and a Rust string cannot.
fn without_lone_surrogates(json: &str) -> String {
    let escapes = Regex::new(r"\\\\|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|(\\u[dD][89a-fA-F]..)")
        .expect("the pattern is ours");
    let mended = escapes.replace_all(json, |found: &Captures| {
        found.get(1).map_or(&found[0], |_| r"\ufffd").to_owned()
    });
    mended.into_owned()
}

pub fn send(message: impl Into<Message>) {
    // If the client has gone, its end of stdin closes too.
    let _ = message.into().write(&mut io::stdout().lock());
}

pub fn notify(method: &str, params: impl Serialize) {
    send(Notification::new(method.to_owned(), params));
}

pub fn show_message(kind: u8, message: &str) {
    notify(
        "window/showMessage",
        json!({"type": kind, "message": printable(message)}),
    );
}
