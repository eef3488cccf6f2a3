//! `taskdrift explain`, `schema` and `completions`: the commands that print what is built in.

use super::console::Console;
use super::{Exit, Outcome};
use crate::diagnostic::Error;
use crate::formats::schema::EMBEDDED;
use crate::rules;
use crate::source::text::list;
use crate::workspace::config::find_rule;

pub fn explain(id: Option<&str>, console: &mut Console) -> Outcome {
    let line = |rule: &&crate::diagnostic::Rule| {
        format!(
            "{:<21} {:<8} {}\n",
            rule.id,
            rule.level.name(),
            rule.summary()
        )
    };
    console.print(&match id {
        Some(id) => find_rule(id, &rules::ALL)?.page.to_owned(),
        None => rules::ALL.iter().map(line).collect(),
    });
    Ok(Exit::Fine)
}

pub fn schema(name: Option<&str>, console: &mut Console) -> Outcome {
    let names = EMBEDDED.iter().map(|schema| schema.name);
    let Some(name) = name else {
        console.print(&names.map(|name| format!("{name}\n")).collect::<String>());
        return Ok(Exit::Fine);
    };
    let wanted = name.trim_end_matches(".json");
    let schema = EMBEDDED
        .iter()
        .find(|schema| schema.name == wanted || schema.name.strip_prefix("tasks-") == Some(wanted));
    let unknown = || {
        Error::new(format!("unknown schema `{name}`")).help(format!("use {}", list(names, "or")))
    };
    console.print(schema.ok_or_else(unknown)?.text);
    Ok(Exit::Fine)
}

pub fn completions(
    shell: clap_complete::Shell,
    mut command: clap::Command,
    console: &mut Console,
) -> Exit {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "taskdrift", &mut script);
    console.print(&String::from_utf8_lossy(&script));
    Exit::Fine
}
