//! `taskdrift hook`

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde_json::json;

use super::{Exit, Invocation, now};
use crate::agent::{self, AgentEvent, Moment, Session};
use crate::commands::{CheckOptions, Project, findings_since};
use crate::diagnostic::{Error, Level};
use crate::report::briefing::Briefing;
use crate::report::hook::Reason;
use crate::report::{CurrentFolder, Printer};
use crate::source::SIZE_LIMIT;

/// How long to wait for an event when stdin is left open.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Arguments {
    // Taken here, since a usage error would exit 2.
    #[arg(hide = true, trailing_var_arg = true, allow_hyphen_values = true)]
    unexpected: Vec<OsString>,
}

/// A project that the agent works in.
struct Place {
    project: Project,
    /// Paths are told from where the agent stands.
    current_folder: CurrentFolder,
}

impl Place {
    fn printer(&self) -> Printer<'_> {
        Printer {
            current_folder: &self.current_folder,
            has_colour: false,
        }
    }
}

/// Always `Fine`: some agents read exit 2 as "keep working", and would never stop. Trouble that the
/// agent cannot mend goes to stderr.
pub fn run(arguments: &Arguments, invocation: &Invocation) -> Exit {
    if let Some(word) = arguments.unexpected.first() {
        let message = format!("`hook` takes no argument such as `{}`", word.display());
        invocation.console.report(&Error::new(message));
    }
    let event = read_event();
    let mut reply = None;
    if let Some(moment) = event.moment()
        && let places @ [first, ..] = &places(&event, invocation)[..]
    {
        let mut session = Session::open(&first.project, &event);
        reply = match moment {
            Moment::Start => {
                start(&mut session, places, invocation).map(|text| event.context(&text))
            }
            _ => stop(&mut session, &event, places, invocation).map(|text| event.block(&text)),
        };
        session.close();
    }
    invocation
        .console
        .print(&format!("{}\n", reply.unwrap_or(json!({}))));
    Exit::Fine
}

fn start(session: &mut Session, places: &[Place], invocation: &Invocation) -> Option<String> {
    let mut briefing = Briefing::default();
    for place in places {
        let project = &place.project;
        if session.wants_note(project) {
            let standing = findings_since(project, None, invocation.common.config.as_deref());
            session.take_note(project, &standing.unwrap_or_default());
        }
        let standing = invocation.open_work_tree(project).and_then(|workspace| {
            Ok((
                workspace.status(&[], now()?)?,
                workspace.check(CheckOptions::default())?,
            ))
        });
        match standing {
            Ok((overview, report)) => briefing.add(&overview, &report.findings, place.printer()),
            Err(error) if error.is_of_configuration => {
                briefing.add_trouble(&error, place.printer())
            }
            Err(error) => invocation.console.report(&error),
        }
    }
    briefing.text(
        places
            .iter()
            .any(|place| agent::is_from_npm(&place.project.root)),
    )
}

fn stop(
    session: &mut Session,
    event: &AgentEvent,
    places: &[Place],
    invocation: &Invocation,
) -> Option<String> {
    let (mut troubles, mut turns) = (Vec::new(), Vec::new());
    for place in places {
        let project = &place.project;
        let bookmark = session.bookmark(project);
        match findings_since(
            project,
            bookmark.as_ref(),
            invocation.common.config.as_deref(),
        ) {
            Ok(mut findings) => {
                session.sift(project, &mut findings);
                turns.push((place, findings));
            }
            Err(error) if !error.is_of_configuration => invocation.console.report(&error),
            Err(error) if session.is_trouble_due(project) => troubles.push((place, error)),
            Err(_) => {}
        }
    }
    if !session.may_send_back() {
        return None;
    }
    let mut reason = Reason::default();
    for (place, error) in &troubles {
        reason.add_trouble(error, place.printer());
        session.note_trouble_told(&place.project);
    }
    for level in [Level::Error, Level::Warning] {
        for (place, findings) in &turns {
            let shown = reason.add_findings(findings, level, place.printer());
            session.note_told(&place.project, &shown);
        }
    }
    Some(reason.text(event.subagent().is_some()))
}

fn places(event: &AgentEvent, invocation: &Invocation) -> Vec<Place> {
    let mut folders = Vec::new();
    for folder in event.folders() {
        match dunce::canonicalize(&folder) {
            Ok(folder) => folders.push(folder),
            Err(error) => invocation
                .console
                .report(&Error::of_file("find", &folder, &error)),
        }
    }
    let mut projects: Vec<Project> = folders
        .iter()
        .map(|folder| Project::locate(folder, &[]))
        .collect();
    if event.subagent().is_none()
        && let Some(outer) = projects.first().and_then(project_around)
    {
        projects.insert(0, outer);
    }
    let mut places: Vec<Place> = Vec::new();
    for project in projects {
        if places
            .iter()
            .all(|place| place.project.root != project.root)
        {
            places.push(Place {
                current_folder: CurrentFolder::new(&project.root, &folders[0]),
                project,
            });
        }
    }
    places
}

/// Claude's `cwd` follows a `cd` into a nested repository, which must not hide the project. A worktree
/// that lies within the project stands for it instead.
fn project_around(inner: &Project) -> Option<Project> {
    let folder = dunce::canonicalize(std::env::var_os("CLAUDE_PROJECT_DIR")?).ok()?;
    let is_worktree = inner
        .repository
        .as_ref()
        .is_some_and(|own| own.is_linked_worktree());
    (inner.root.starts_with(&folder) && !is_worktree).then(|| Project::locate(&folder, &[]))
}

/// Does not wait for the end of the input, which may never come.
fn read_event() -> AgentEvent {
    if io::stdin().is_terminal() {
        return AgentEvent::default();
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
            && let Some(event) = AgentEvent::parse(&bytes)
        {
            return event;
        }
    }
    AgentEvent::parse(&bytes).unwrap_or_default()
}
