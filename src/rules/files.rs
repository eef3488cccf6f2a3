//! Files that cannot be read, decoded or parsed, and ids that repeat.

use std::sync::Arc;

use crate::diagnostic::{Finding, Label};
use crate::model::TaskFile;
use crate::source::paths;
use crate::source::text::clip;
use crate::source::{ReadError, Source, SourceError, Span};
use crate::spec::JsonFile;
use crate::syntax::json::{Cause, DEPTH_LIMIT, Locator, ParseError};

rules! {
    UNREADABLE: "unreadable", Error;
    TOO_LARGE: "too-large", Error;
    ENCODING: "encoding", Error;
    CONFLICT_MARKER: "conflict-marker", Error;
    JSON_SYNTAX: "json-syntax", Error;
    DUPLICATE_KEY: "duplicate-key", Error;
    DUPLICATE_ID: "duplicate-id", Error;
}

const SAVE_AS_UTF8: &str = "save the file as UTF-8";

pub fn source_error(source: &Arc<Source>) -> Option<Finding> {
    let name = paths::name(&source.path);
    let whole = Label::new(source, Span::default(), "");
    let finding = match source.error.as_ref()? {
        SourceError::Read(why @ ReadError::TooLarge) => Finding::new(
            &TOO_LARGE,
            format!("{name} was not read: {why}"),
            whole,
            "split it, or move the bulk elsewhere",
        ),
        SourceError::Read(why) => {
            let help =
                "make it readable, and put a regular file in the place of a link or a special file";
            Finding::new(
                &UNREADABLE,
                format!("{name} cannot be read: {why}"),
                whole,
                help,
            )
        }
        SourceError::Encoding { offset } => {
            let message = format!("{name} is not UTF-8 text");
            let label = Label::new(
                source,
                Span::of_char(&source.text, *offset),
                "the first bad byte",
            );
            Finding::new(&ENCODING, message, label, SAVE_AS_UTF8)
        }
    };
    Some(finding.field(name))
}

pub fn conflict(source: &Arc<Source>, marker: Span) -> Finding {
    let name = paths::name(&source.path);
    let help = "keep the right side of each conflict and delete the marker lines";
    let label = Label::new(source, marker, "left by git");
    Finding::new(
        &CONFLICT_MARKER,
        format!("{name} has an unresolved merge conflict"),
        label,
        help,
    )
    .field(name)
}

pub fn duplicate_id(id: &str, place: &str, again: Label, first: Label) -> Finding {
    let message = format!("the id {} is used twice in {place}", clip(id));
    Finding::new(
        &DUPLICATE_ID,
        message,
        again,
        "give one of them a new id, or delete the copy",
    )
    .related([first])
    .task(id)
}

pub fn check_json(json: &JsonFile, findings: &mut Vec<Finding>) {
    let source = json.locator.source;
    let name = paths::name(&source.path);
    match &json.error {
        None => {}
        Some(ParseError::NotText) => findings.push(source_error(source).unwrap_or_else(|| {
            let message = format!(
                "{name} is UTF-16 (its first byte is a byte order mark), but JSON must be UTF-8"
            );
            Finding::new(
                &ENCODING,
                message,
                Label::new(source, Span::default(), ""),
                SAVE_AS_UTF8,
            )
            .field(name)
        })),
        Some(ParseError::Conflict(marker)) => findings.push(conflict(source, *marker)),
        Some(ParseError::TooDeep(span)) => {
            let message = format!("{name} is nested past the limit of {DEPTH_LIMIT} levels");
            findings.push(Finding::new(
                &TOO_LARGE,
                message,
                Label::new(source, *span, "too deep"),
                "flatten this value",
            ));
        }
        Some(ParseError::Syntax(span, cause)) => {
            let (problem, note, help) = describe(cause);
            let message = format!("{name} is not valid JSON: {problem}");
            findings.push(Finding::new(
                &JSON_SYNTAX,
                message,
                Label::new(source, *span, note),
                help,
            ));
        }
        Some(ParseError::DuplicateKeys(keys)) => findings.extend(keys.iter().map(|duplicate| {
            let message = format!(
                "the key `{}` stands twice in one object",
                clip(&duplicate.key)
            );
            let help = "delete one of them; tools differ in which one they read";
            Finding::new(
                &DUPLICATE_KEY,
                message,
                Label::new(source, duplicate.again, "again here"),
                help,
            )
            .related([Label::new(source, duplicate.first, "first here")])
            .field(&duplicate.pointer)
        })),
    }
}

pub fn check_stored_ids(file: &TaskFile, locator: &Locator, findings: &mut Vec<Finding>) {
    findings.extend(file.duplicates.iter().map(|&(first, again)| {
        let label = |task: usize, note| locator.value(&file.tasks[task].pointer("id"), note);
        let (id, name) = (&file.tasks[again].id, paths::TASKS_JSON);
        duplicate_id(
            id,
            name,
            label(again, "again here"),
            label(first, "first here"),
        )
        .field(name)
    }));
}

/// The problem, the note under it, and the help.
fn describe(cause: &Cause) -> (&str, &str, &str) {
    match cause {
        Cause::Empty => (
            "it is empty",
            "",
            "restore it from git, or delete it and write it again",
        ),
        Cause::CutOff => (
            "it is cut off",
            "the file ends here",
            "close what is still open, or restore the file from git",
        ),
        Cause::TrailingComma => (
            "it has a trailing comma",
            "nothing follows this",
            "delete the comma",
        ),
        Cause::MissingComma => (
            "a comma is missing",
            "expected a comma after this",
            "add the comma",
        ),
        Cause::Comment => (
            "it has a comment",
            "JSON has no comments",
            "delete the comment, or make it a key such as `notes`",
        ),
        Cause::CodeFence => (
            "it is wrapped in a code fence",
            "this is markdown",
            "delete everything outside the outer braces",
        ),
        Cause::WrongQuotes => (
            "it has the wrong kind of quotes",
            "not a JSON quote",
            "use straight double quotes",
        ),
        Cause::ForeignLiteral => (
            "it has a value that only Python or JavaScript knows",
            "not a JSON value",
            "write a number, null, true or false",
        ),
        Cause::SecondDocument => (
            "it holds a second document",
            "the second starts here",
            "keep one document in the file",
        ),
        Cause::Other(words) => (
            words,
            "reading stopped here",
            "correct the syntax here, or restore the file from git",
        ),
    }
}
