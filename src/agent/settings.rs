//! Adds the hook to the text of an agent's settings, or takes it out, and changes no other byte.

use serde_json::json;

use super::{Agent, COMMAND};
use crate::source::Source;
use crate::syntax::json::{Document, Editable, Entry, Json, ParseError};

const EMPTY: &str = "{}\n";

/// A file that holds the hook and nothing else.
pub fn fresh(agent: Agent) -> String {
    let hooks = json!({agent.event_name(): [agent.entry()]});
    let settings = if agent.has_versioned_file() {
        json!({"version": 1, "hooks": hooks})
    } else {
        json!({"hooks": hooks})
    };
    format!("{settings:#}\n")
}

/// Nothing if it runs the hook already, in whatever words. An error says why the file is left alone.
pub fn with_hook(agent: Agent, source: &Source) -> Result<Option<String>, String> {
    let mut file = open(source)?;
    let root = &mut file.root;
    if agent.has_versioned_file() && root.get("version").is_none() {
        root.set("version", 1);
    }
    if root.get("hooks").is_none() {
        root.set("hooks", json!({}));
    }
    let Some(hooks @ Json::Object(_)) = root.get_mut("hooks") else {
        return Err("its `hooks` is not an object".to_owned());
    };
    let event = agent.event_name();
    if hooks.get(event).is_none() {
        hooks.set(event, json!([]));
    }
    let Some(entries) = hooks.array_mut(event) else {
        return Err(format!("its `hooks.{event}` is not a list"));
    };
    if entries.iter().any(|entry| runs_the_hook(&entry.value)) {
        return Ok(None);
    }
    entries.push(Entry::element(agent.entry().into()));
    Ok(Some(file.print()))
}

/// Nothing if it does not hold the command that `install` writes.
pub fn without_hook(agent: Agent, source: &Source) -> Result<Option<String>, String> {
    let mut file = open(source)?;
    let before = file.root.clone();
    let event = agent.event_name();
    let Some(hooks) = file.root.get_mut("hooks") else {
        return Ok(None);
    };
    let Some(entries) = hooks.array_mut(event) else {
        return Ok(None);
    };
    let had_entries = !entries.is_empty();
    entries.retain_mut(|entry| !remove_from(&mut entry.value));
    // What the removal left empty was most likely made for the hook.
    if had_entries && entries.is_empty() {
        hooks.remove(event);
        if hooks.members().is_empty() && !agent.has_versioned_file() {
            file.root.remove("hooks");
        }
    }
    Ok((file.root != before).then(|| file.print()))
}

/// Takes our command out of a group, and returns whether the whole entry is to go.
fn remove_from(entry: &mut Json) -> bool {
    let is_ours = |hook: &Json| hook.get_str("command") == Some(COMMAND);
    match entry.array_mut("hooks") {
        Some(group) if !group.is_empty() => {
            group.retain(|hook| !is_ours(&hook.value));
            group.is_empty()
        }
        _ => is_ours(entry),
    }
}

fn runs_the_hook(entry: &Json) -> bool {
    let in_group = entry.get("hooks").into_iter().flat_map(Json::elements);
    [entry].into_iter().chain(in_group).any(|hook| {
        let command = hook.get_str("command").or(hook.get_str("bash"));
        command.is_some_and(|command| command.contains("taskdrift hook"))
    })
}

fn open(source: &Source) -> Result<Editable<'_>, String> {
    let is_blank = source.error.is_none() && source.text.trim().is_empty();
    let at_line = |offset: usize| source.position(offset).line;
    match Document::parse(source) {
        Ok(_) => {}
        Err(_) if is_blank => {}
        Err(ParseError::NotText) => return Err("it is not UTF-8 text".to_owned()),
        Err(ParseError::TooLarge(limit)) => return Err(format!("it is over the limit of {limit}")),
        Err(ParseError::DuplicateKeys(keys)) => {
            return Err(format!(
                "line {} repeats a key",
                at_line(keys[0].again.start)
            ));
        }
        Err(
            ParseError::Syntax(span, _) | ParseError::Conflict(span) | ParseError::TooDeep(span),
        ) => {
            return Err(format!("line {} is not strict JSON", at_line(span.start)));
        }
    }
    Editable::parse(if is_blank { EMPTY } else { &source.text })
        .filter(|file| matches!(file.root, Json::Object(_)))
        .ok_or_else(|| "it is not a JSON object".to_owned())
}
