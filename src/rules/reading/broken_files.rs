//! Files that cannot be read, decoded or parsed, and ids that repeat.

use std::sync::Arc;

use crate::diagnostic::{Finding, Label};
use crate::formats::WaveBlock;
use crate::formats::agent_os::Field;
use crate::rules::{Context, Findings, Subject};
use crate::source::paths::{self, TASKS_JSON, TASKS_MD};
use crate::source::text::clip;
use crate::source::{ReadError, Source, SourceError, Span, is_conflict_marker, lines};
use crate::syntax::json::{Cause, DEPTH_LIMIT, ParseError};

pub fn unreadable(context: &Context, findings: &mut Findings) {
    for source in context.sources() {
        if let Some(SourceError::Read(why)) = &source.error
            && *why != ReadError::TooLarge
        {
            let name = paths::name(&source.path);
            let help =
                "make it readable, and put a regular file in the place of a link or a special file";
            findings
                .add(format!("{name} cannot be read: {why}"), whole(source), help)
                .field(name);
        }
    }
}

pub fn too_large(context: &Context, findings: &mut Findings) {
    let mut add = |source: &Arc<Source>, why: String| {
        let name = paths::name(&source.path);
        let help = "split it, or move the bulk elsewhere";
        findings
            .add(format!("{name} was not read: {why}"), whole(source), help)
            .field(name);
    };
    for source in context.sources() {
        if let Some(SourceError::Read(why @ ReadError::TooLarge)) = &source.error {
            add(source, why.to_string());
        }
    }
    if let Some(list) = context.spec().and_then(|spec| spec.list.as_ref())
        && let Some(limit) = list.exceeded_limit
    {
        add(list.source, format!("it is over the limit of {limit}"));
    }
    for json in context.json_files() {
        if let Some(ParseError::TooLarge(limit)) = json.parse_error {
            add(json.source(), format!("it is over the limit of {limit}"));
        }
    }
    for json in context.json_files() {
        if let Some(ParseError::TooDeep(span)) = json.parse_error {
            let name = paths::name(&json.source().path);
            let message = format!("{name} is nested past the limit of {DEPTH_LIMIT} levels");
            findings.add(
                message,
                Label::new(json.source(), span, "too deep"),
                "flatten this value",
            );
        }
    }
}

pub fn encoding(context: &Context, findings: &mut Findings) {
    const HELP: &str = "save the file as UTF-8";
    for source in context.sources() {
        if let Some(SourceError::Encoding { offset }) = source.error {
            let name = paths::name(&source.path);
            let label = Label::new(
                source,
                Span::of_char(&source.text, offset),
                "the first bad byte",
            );
            findings
                .add(format!("{name} is not UTF-8 text"), label, HELP)
                .field(name);
        }
    }
    for json in context.json_files() {
        let source = json.source();
        if source.error.is_none() && source.encoding.is_utf16() {
            let name = paths::name(&source.path);
            let message = format!(
                "{name} is UTF-16 (its first byte is a byte order mark), but JSON must be UTF-8"
            );
            findings.add(message, whole(source), HELP).field(name);
        }
    }
}

pub fn conflict_marker(context: &Context, findings: &mut Findings) {
    let mut markers = Vec::new();
    if let Some(list) = context.spec().and_then(|spec| spec.list.as_ref())
        && let Some(marker) = list.outline.conflict
    {
        markers.push((list.source, marker));
    }
    if let Subject::Registry { file, .. } = context.subject {
        let marker = lines(&file.text).find(|line| is_conflict_marker(line));
        markers.extend(marker.map(|line| (file, Span::of(line, &file.text))));
    }
    for json in context.json_files() {
        if let Some(ParseError::Conflict(marker)) = json.parse_error {
            markers.push((json.source(), marker));
        }
    }
    for (source, marker) in markers {
        let name = paths::name(&source.path);
        let message = format!("{name} has an unresolved merge conflict");
        let help = "keep the right side of each conflict and delete the marker lines";
        findings
            .add(message, Label::new(source, marker, "left by git"), help)
            .field(name);
    }
}

pub fn json_syntax(context: &Context, findings: &mut Findings) {
    // No write touches the block, so it is left out when a spec is judged for one.
    if let (Some(list), Some(_)) = (context.list(), context.project)
        && let Some(WaveBlock::Broken(span, cause)) = &list.wave_block
    {
        let (problem, note, help) = describe(cause);
        let message = format!("the block of waves is not valid JSON: {problem}");
        findings
            .add(message, list.label(*span, note), help)
            .field("block");
    }
    for json in context.json_files() {
        if let Some(ParseError::Syntax(span, cause)) = &json.parse_error {
            let (problem, note, help) = describe(cause);
            let name = paths::name(&json.source().path);
            let label = Label::new(json.source(), *span, note);
            findings.add(format!("{name} is not valid JSON: {problem}"), label, help);
        }
    }
}

pub fn duplicate_key(context: &Context, findings: &mut Findings) {
    for json in context.json_files() {
        let Some(ParseError::DuplicateKeys(keys)) = &json.parse_error else {
            continue;
        };
        for duplicate in keys {
            let message = format!(
                "the key `{}` stands twice in one object",
                clip(&duplicate.key)
            );
            let label = Label::new(json.source(), duplicate.again, "again here");
            findings
                .add(
                    message,
                    label,
                    "delete one of them; tools differ in which one they read",
                )
                .related([Label::new(json.source(), duplicate.first, "first here")])
                .field(&duplicate.pointer);
        }
    }
}

pub fn duplicate_id(context: &Context, findings: &mut Findings) {
    if let Some(set) = context.assignment_set() {
        for (index, file) in set.files.iter().enumerate() {
            if let Some(first) = set.first_with_id[index]
                && first != index
            {
                let labels = [set.files[first].label("id", ""), file.label("id", "")];
                add_duplicate(findings, file.name(), "one set of assignments", labels);
            }
        }
    }
    let Some(spec) = context.spec() else { return };
    // Both sides of a conflict hold the same ids, and the conflict is reported.
    if let Some(list) = &spec.list
        && list.outline.conflict.is_none()
    {
        for duplicate in &list.duplicates {
            let task = &list.tasks[duplicate.task];
            let is_heading = list.outline.entries[duplicate.entry]
                .heading_level()
                .is_some();
            let first = match task.heading {
                Some(heading) if is_heading => heading,
                _ => task.entry,
            };
            let labels = [list.label_id(first, ""), list.label_id(duplicate.entry, "")];
            add_duplicate(findings, &task.id, list.file_name(), labels).field(TASKS_MD);
        }
    }
    if let Some(file) = &spec.file {
        for duplicate in &file.duplicates {
            let labels =
                [duplicate.first, duplicate.again].map(|task| file.label(task, Field::Id, ""));
            add_duplicate(findings, file.id(duplicate.again), TASKS_JSON, labels).field(TASKS_JSON);
        }
    }
}

fn add_duplicate<'f>(
    findings: &'f mut Findings,
    id: &str,
    place: &str,
    [mut first, mut again]: [Label; 2],
) -> &'f mut Finding {
    first.message = "first here".to_owned();
    again.message = "again here".to_owned();
    let message = format!("the id {} is used twice in {place}", clip(id));
    findings
        .add(
            message,
            again,
            "give one of them a new id, or delete the copy",
        )
        .related([first])
        .task(id)
}

fn whole(source: &Arc<Source>) -> Label {
    Label::new(source, Span::default(), "")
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
