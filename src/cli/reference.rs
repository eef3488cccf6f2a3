//! `taskdrift explain`, `schema` and `completions`: the commands that print what is built in.

use super::Exit;
use super::console::Console;
use crate::diagnostic::Error;
use crate::discover::config::find_rule;
use crate::formats::schema::{EMBEDDED, Embedded};
use crate::rules::{self, Audience, Check};
use crate::source::text::list;

pub fn explain(id: Option<&str>, console: &Console) -> Result<Exit, Error> {
    let rules = rules::all();
    if let Some(id) = id {
        console.print(find_rule(id, &rules)?.page);
    } else {
        for (title, audience) in [
            ("For every list:", Audience::Lists),
            ("\nFor a tasks.json and assignments:", Audience::Json),
        ] {
            console.print(&format!("{title}\n"));
            for Check { rule, .. } in rules::ALL.iter().filter(|check| check.audience == audience) {
                console.print(&format!(
                    "{:<21} {:<8} {}\n",
                    rule.id,
                    rule.weight.level().name(),
                    rule.summary()
                ));
            }
        }
    }
    Ok(Exit::Fine)
}

pub fn schema(name: Option<&str>, console: &Console) -> Result<Exit, Error> {
    let names: Vec<&str> = EMBEDDED.iter().map(|schema| schema.name).collect();
    let Some(name) = name else {
        console.print(&(names.join("\n") + "\n"));
        return Ok(Exit::Fine);
    };
    let Some(schema) = Embedded::find(name.trim_end_matches(".json")) else {
        return Err(Error::new(format!("unknown schema `{name}`"))
            .help(format!("use {}", list(names, "or"))));
    };
    console.print(schema.text);
    Ok(Exit::Fine)
}

pub fn completions(
    shell: clap_complete::Shell,
    mut command: clap::Command,
    console: &Console,
) -> Exit {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "taskdrift", &mut script);
    console.print(&String::from_utf8_lossy(&script));
    Exit::Fine
}
