//! `taskdrift hook`

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::{Exit, Invocation};
use crate::agent::Event;
use crate::diagnostic::{Error, Level};
use crate::report::hook::Reply;
use crate::report::{CurrentFolder, Printer};
use crate::source::SIZE_LIMIT;
use crate::workspace::{Project, Turn};

/// How long to wait for an event when stdin is left open.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Arguments {
    // Taken here, since a usage error would exit 2.
    #[arg(hide = true, trailing_var_arg = true, allow_hyphen_values = true)]
    unexpected: Vec<OsString>,
}

/// Always `Fine`: some agents read exit 2 as "keep working", and would never stop.
pub fn run(arguments: &Arguments, invocation: &Invocation) -> Exit {
    let event = read_event();
    let mut reply = Reply::default();
    if event.wants_check() {
        if let Some(word) = arguments.unexpected.first() {
            let error = Error::new(format!(
                "`hook` takes no argument such as `{}`",
                word.display()
            ));
            reply.add_trouble(&error, plain(&CurrentFolder::default()));
        }
        check(&event, invocation.common.config.as_deref(), &mut reply);
        if !event.count_reply(&reply.json()) {
            reply = Reply::default();
        }
    }
    invocation.console.print(&reply.json());
    Exit::Fine
}

fn check(event: &Event, config_file: Option<&Path>, reply: &mut Reply) {
    let mut turns = Vec::new();
    let mut roots = Vec::new();
    let mut first_folder = None;
    for folder in event.folders() {
        let folder = match dunce::canonicalize(&folder) {
            Ok(folder) => folder,
            Err(error) => {
                reply.add_trouble(
                    &Error::of_file("find", &folder, &error),
                    plain(&CurrentFolder::default()),
                );
                continue;
            }
        };
        let project = Project::locate(&folder, &[]);
        if roots.contains(&project.root) {
            continue;
        }
        let current_folder = CurrentFolder::new(&project.root, first_folder.get_or_insert(folder));
        match Turn::check(&project, config_file) {
            Ok(turn) => turns.push((turn, current_folder)),
            Err(error) => reply.add_trouble(&error, plain(&current_folder)),
        }
        roots.push(project.root);
    }
    for (turn, current_folder) in &turns {
        reply.add_findings(&turn.findings, Level::Error, plain(current_folder));
    }
    for (turn, current_folder) in &turns {
        turn.remember(&reply.add_findings(&turn.findings, Level::Warning, plain(current_folder)));
    }
}

fn plain(current_folder: &CurrentFolder) -> Printer<'_> {
    Printer {
        current_folder,
        has_colour: false,
    }
}

/// Does not wait for the end of the input, which may never come.
fn read_event() -> Event {
    if io::stdin().is_terminal() {
        return Event::default();
    }
    let (sender, chunks) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().take(SIZE_LIMIT);
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = input.read(&mut buffer) {
            let _ = sender.send(buffer[..length].to_vec());
        }
    });
    let deadline = Instant::now() + PATIENCE;
    let mut bytes = Vec::new();
    while let Ok(chunk) = chunks.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
        bytes.extend(chunk);
        bytes.extend(chunks.try_iter().flatten());
        if bytes.trim_ascii_end().ends_with(b"}")
            && let Some(event) = Event::parse(&bytes)
        {
            return event;
        }
    }
    Event::parse(&bytes).unwrap_or_default()
}
