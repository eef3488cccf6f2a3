//! The merge driver's entries in git's configuration and in `.gitattributes`.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use super::{Log, set_config, unset_config, write};
use crate::diagnostic::Error;
use crate::formats::{self, spec_roots};
use crate::source::SpecId;
use crate::source::paths::{self, TASKS_JSON, TASKS_MD};

const SCRIPT: &str = include_str!("../../hooks/merge-driver");
const NAME_KEY: &str = "merge.taskdrift.name";
const DRIVER_KEY: &str = "merge.taskdrift.driver";
/// Set when this clone's `install` added the attributes. Otherwise they are the team's, and stay.
const ADDED_KEY: &str = "taskdrift.addedAttributes";
const ATTRIBUTES: &str = ".gitattributes";

/// For the spec roots and the `include` patterns alone: a `tasks.json` elsewhere is likely another tool's.
fn attribute_lines(include: &[String]) -> Vec<String> {
    // The pattern for `specs` matches at any depth, so it covers these too.
    let mut roots: Vec<&str> = spec_roots()
        .filter(|root| !root.ends_with("/specs"))
        .collect();
    roots.reverse();
    let mut lines = Vec::new();
    for root in roots {
        for name in [TASKS_MD, TASKS_JSON] {
            lines.push(format!("**/{root}/**/{name} merge=taskdrift"));
        }
    }
    for pattern in formats::ALL
        .iter()
        .flat_map(|format| format.list_patterns())
    {
        lines.push(format!("**/{pattern} merge=taskdrift"));
    }
    for pattern in include.iter().flat_map(|pattern| alternatives(pattern)) {
        let files = if paths::is_pair_file(&pattern) {
            SpecId::of_folder(paths::parent(&pattern)).files().collect()
        } else if pattern.ends_with(".md") {
            vec![pattern]
        } else {
            SpecId::of_folder(&pattern).files().collect()
        };
        // A space would end the pattern.
        let line = |file: String| {
            format!(
                "/{} merge=taskdrift",
                file.replace(char::is_whitespace, "[[:space:]]")
            )
        };
        lines.extend(files.into_iter().map(line));
    }
    lines
}

/// Git's patterns have no `{a,b}`.
fn alternatives(pattern: &str) -> Vec<String> {
    let Some((head, after)) = pattern.split_once('}') else {
        return vec![pattern.to_owned()];
    };
    let (before, choices) = head.rsplit_once('{').unwrap_or(("", head));
    let expanded = choices
        .split(',')
        .map(|choice| format!("{before}{choice}{after}"));
    expanded
        .flat_map(|pattern| alternatives(&pattern))
        .collect()
}

fn read_attributes(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match path.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Ok(metadata) if !metadata.is_file() => Err(Error::new(format!(
            "{ATTRIBUTES} is not a regular file, so git does not read it"
        ))),
        _ => fs::read(path)
            .map(Some)
            .map_err(|error| Error::of_file("read", path, &error)),
    }
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

/// The script without its comments, after a line that hands it git's placeholders.
fn driver_command() -> String {
    let body: Vec<&str> = SCRIPT
        .lines()
        .filter(|line| !line.starts_with('#'))
        .collect();
    format!("set -- %O %A %B %P %L\n{}", body.join("\n"))
}

/// Keeps to the file's own line ending.
fn append_lines(bytes: &mut Vec<u8>, added: &[String]) {
    let has_crlf = bytes.windows(2).any(|pair| pair == b"\r\n");
    let ending = if has_crlf { "\r\n" } else { "\n" };
    if !bytes.is_empty() && !bytes.ends_with(b"\n") {
        bytes.extend(ending.bytes());
    }
    for line in added {
        bytes.extend(line.bytes());
        bytes.extend(ending.bytes());
    }
}

pub fn install(root: &Path, include: &[String], log: &mut Log) -> Result<(), Error> {
    let path = root.join(ATTRIBUTES);
    let old = read_attributes(&path)?;
    set_config(root, DRIVER_KEY, &driver_command())?;
    set_config(root, NAME_KEY, "taskdrift: merges task files by task")?;
    log.steps
        .push("Registered the merge driver in this clone's git configuration".to_owned());

    let mut new = old.clone().unwrap_or_default();
    let mut missing = attribute_lines(include);
    missing.retain(|wanted| !lines(&new).any(|line| line.trim_ascii() == wanted.as_bytes()));
    if missing.is_empty() {
        return Ok(());
    }
    append_lines(&mut new, &missing);
    write(path, old, new, false)?;
    set_config(root, ADDED_KEY, "true")?;
    log.steps.push(format!(
        "Added the task files to {ATTRIBUTES}; commit that file"
    ));
    Ok(())
}

pub fn uninstall(root: &Path, include: &[String], log: &mut Log) -> Result<(), Error> {
    // A name with no driver stops git from merging at all, so the name goes first.
    unset_config(root, NAME_KEY)?;
    if unset_config(root, DRIVER_KEY)? {
        log.steps
            .push("Removed the merge driver from git's configuration".to_owned());
    }
    if !unset_config(root, ADDED_KEY)? {
        return Ok(());
    }
    let path = root.join(ATTRIBUTES);
    let Some(old) = read_attributes(&path)? else {
        return Ok(());
    };
    let ours = attribute_lines(include);
    let mut kept = Vec::new();
    for line in lines(&old) {
        if !ours.iter().any(|own| line.trim_ascii() == own.as_bytes()) {
            kept.extend_from_slice(line);
        }
    }
    if kept == old {
        return Ok(());
    }
    if kept.is_empty() {
        fs::remove_file(&path).map_err(|error| Error::of_file("remove", &path, &error))?;
    } else {
        write(path, Some(old), kept, false)?;
    }
    log.steps
        .push(format!("Removed the task files from {ATTRIBUTES}"));
    Ok(())
}
