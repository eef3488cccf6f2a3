//! Adds the hook to the text of an agent's settings, or takes it out, and changes no other byte.

use serde_json::{Map, Value, json};

use super::{Agent, GROUPED_COMMAND, NODE_COMMAND, PLAIN_COMMAND};
use crate::source::Source;
use crate::syntax::json::{Document, Editable, Json, Member, ParseError};

/// Each does all that those before it do.
const COMMANDS: [&str; 3] = [PLAIN_COMMAND, GROUPED_COMMAND, NODE_COMMAND];
const EMPTY: &str = "{}\n";

/// A file that holds the hook and nothing else.
pub fn fresh(agent: Agent, command: &str) -> String {
    file_with(agent, agent.event_names(), command)
}

/// Whether `install` made the whole file, in this release or in one that hooked only the stop.
pub fn is_wholly_ours(agent: Agent, source: &Source) -> bool {
    let text = source.text.replace("\r\n", "\n");
    COMMANDS.iter().any(|command| text == fresh(agent, command))
        || text == file_with(agent, &agent.event_names()[..1], PLAIN_COMMAND)
}

fn file_with(agent: Agent, events: &[&str], command: &str) -> String {
    let entries = |&event: &&str| (event.to_owned(), json!([agent.entry(event, command)]));
    let hooks = if agent.has_one_list() {
        events
            .iter()
            .map(|event| agent.entry(event, command))
            .collect()
    } else {
        Value::Object(events.iter().map(entries).collect::<Map<_, _>>())
    };
    let settings = match agent.file_version() {
        Some(version) => json!({"version": version, "hooks": hooks}),
        None => json!({"hooks": hooks}),
    };
    format!("{settings:#}\n")
}

/// Nothing if each event runs the hook already, in whatever words. An error says why the file is left alone.
pub fn with_hook(agent: Agent, command: &str, source: &Source) -> Result<Option<String>, String> {
    let mut file = open(source)?;
    let before = file.root.clone();
    let root = &mut file.root;
    if let Some(version) = agent.file_version()
        && root.get("version").is_none()
    {
        root.set("version", version);
    }
    for &event in agent.event_names() {
        let entries = entries_for(agent, event, root)?;
        for entry in entries.iter_mut() {
            upgrade(&mut entry.value, command);
        }
        if !entries.iter().any(|entry| runs_the_hook(&entry.value)) {
            entries.push(Member::element(agent.entry(event, command).into()));
        }
    }
    Ok((file.root != before).then(|| file.print()))
}

/// The list that an event's entry belongs in. It is made if need be.
fn entries_for<'j, 'a>(
    agent: Agent,
    event: &'static str,
    root: &'j mut Json<'a>,
) -> Result<&'j mut Vec<Member<'a>>, String> {
    if root.get("hooks").is_none() {
        root.set(
            "hooks",
            if agent.has_one_list() {
                json!([])
            } else {
                json!({})
            },
        );
    }
    if agent.has_one_list() {
        return root
            .array_mut("hooks")
            .ok_or_else(|| "its `hooks` is not a list".to_owned());
    }
    let Some(hooks @ Json::Object(_)) = root.get_mut("hooks") else {
        return Err("its `hooks` is not an object".to_owned());
    };
    if hooks.get(event).is_none() {
        hooks.set(event, json!([]));
    }
    hooks
        .array_mut(event)
        .ok_or_else(|| format!("its `hooks.{event}` is not a list"))
}

fn upgrade(entry: &mut Json, command: &str) {
    if let Some(group) = entry.array_mut("hooks") {
        for hook in group {
            upgrade(&mut hook.value, command);
        }
    } else if let Some(action) = entry.get_mut("action") {
        upgrade(action, command);
    } else if COMMANDS
        .iter()
        .take_while(|&&plainer| plainer != command)
        .any(|&plainer| entry.get_str("command") == Some(plainer))
    {
        entry.set("command", json!(command));
    }
}

/// Nothing if it does not hold the command that `install` writes.
pub fn without_hook(agent: Agent, source: &Source) -> Result<Option<String>, String> {
    let mut file = open(source)?;
    let before = file.root.clone();
    if let Some(entries) = file
        .root
        .array_mut("hooks")
        .filter(|_| agent.has_one_list())
    {
        entries.retain_mut(|entry| !remove_from(&mut entry.value));
    }
    let Some(hooks) = file.root.get_mut("hooks") else {
        return Ok(None);
    };
    let had_events = !hooks.members().is_empty();
    for &event in agent.event_names() {
        let Some(entries) = hooks.array_mut(event).filter(|entries| !entries.is_empty()) else {
            continue;
        };
        entries.retain_mut(|entry| !remove_from(&mut entry.value));
        // What the removal left empty was most likely made for the hook.
        if entries.is_empty() {
            hooks.remove(event);
        }
    }
    if had_events && hooks.members().is_empty() && agent.file_version().is_none() {
        file.root.remove("hooks");
    }
    Ok((file.root != before).then(|| file.print()))
}

/// Takes our command out of a group, and returns whether the whole entry is to go.
fn remove_from(entry: &mut Json) -> bool {
    let is_ours = |hook: &Json| {
        hook.get_str("command")
            .is_some_and(|command| COMMANDS.contains(&command))
    };
    match entry.array_mut("hooks") {
        Some(group) if !group.is_empty() => {
            group.retain(|hook| !is_ours(&hook.value));
            group.is_empty()
        }
        _ => is_ours(entry) || entry.get("action").is_some_and(is_ours),
    }
}

fn runs_the_hook(entry: &Json) -> bool {
    let in_group = entry.get("hooks").into_iter().flat_map(Json::elements);
    [entry]
        .into_iter()
        .chain(in_group)
        .chain(entry.get("action"))
        .any(|hook| {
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
