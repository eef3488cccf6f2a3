//! How each coding agent is told to run the hook, and what it sends.

mod event;
mod session;
pub mod settings;

use std::path::Path;

pub use event::{AgentEvent, Moment};
use serde_json::{Value, json};
pub use session::Session;

/// A teammate may not have taskdrift, and Gemini blocks on a missing binary.
const PLAIN_COMMAND: &str = "taskdrift hook || true";
/// Cursor appends its event as a here-document, which only the last command would get. It also runs
/// Claude's file, and drops a second hook only if its command is identical.
const GROUPED_COMMAND: &str = "sh -c 'taskdrift hook || true'";
/// For a project that has taskdrift from npm. An agent may run it from any folder of the project.
const NODE_COMMAND: &str = r#"sh -c 'PATH="$PATH:$(git rev-parse --show-toplevel 2>/dev/null || pwd)/node_modules/.bin"; taskdrift hook || true'"#;
const TIMEOUT_SECONDS: u32 = 30;

/// Whether the project at `root` has taskdrift among its npm packages.
pub fn is_from_npm(root: &Path) -> bool {
    root.join("node_modules/.bin/taskdrift").exists()
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Agent {
    Claude,
    Codex,
    Gemini,
    Cursor,
    Copilot,
    Kiro,
}

impl Agent {
    /// From the project's root.
    pub fn file(self) -> &'static str {
        match self {
            Self::Claude => ".claude/settings.json",
            Self::Codex => ".codex/hooks.json",
            Self::Gemini => ".gemini/settings.json",
            Self::Cursor => ".cursor/hooks.json",
            Self::Copilot => ".github/hooks/taskdrift.json",
            Self::Kiro => ".kiro/hooks/taskdrift.json",
        }
    }

    /// What the user must still do.
    pub fn reminder(self) -> Option<&'static str> {
        match self {
            Self::Codex => Some("Codex runs it once you have approved it in /hooks"),
            Self::Copilot => {
                Some("Copilot's cloud agent needs taskdrift installed by its setup steps")
            }
            Self::Kiro => Some("Kiro's CLI is sent back to work by it; its IDE may only run it"),
            _ => None,
        }
    }

    /// Its names for the events to hook, with the end of a turn first.
    fn event_names(self) -> &'static [&'static str] {
        match self {
            Self::Claude | Self::Codex => &["Stop", "SessionStart", "SubagentStop"],
            Self::Gemini => &["AfterAgent", "SessionStart"],
            Self::Cursor => &["stop", "sessionStart", "subagentStop"],
            // Copilot says which event it sends only under a name in PascalCase.
            Self::Copilot => &["agentStop", "SessionStart", "SubagentStop"],
            // What Kiro reads from a hook at a session's start is not known.
            Self::Kiro => &["Stop"],
        }
    }

    /// For the project at `root`.
    pub fn command(self, root: &Path) -> &'static str {
        match self {
            _ if is_from_npm(root) => NODE_COMMAND,
            Self::Claude | Self::Cursor => GROUPED_COMMAND,
            Self::Codex | Self::Gemini | Self::Copilot | Self::Kiro => PLAIN_COMMAND,
        }
    }

    fn entry(self, event: &str, command: &str) -> Value {
        let group = |timeout: u32| json!({"hooks": [{"type": "command", "command": command, "timeout": timeout}]});
        match self {
            // Cursor passes over Claude's file unless some group in it has a matcher.
            Self::Claude if event == "SessionStart" => {
                json!({"matcher": "", "hooks": group(TIMEOUT_SECONDS)["hooks"]})
            }
            Self::Claude | Self::Codex => group(TIMEOUT_SECONDS),
            Self::Gemini => group(1000 * TIMEOUT_SECONDS),
            Self::Kiro => {
                json!({"name": "taskdrift", "trigger": event, "action": {"type": "command", "command": command}, "timeout": TIMEOUT_SECONDS})
            }
            Self::Cursor => json!({"command": command, "timeout": TIMEOUT_SECONDS}),
            Self::Copilot => {
                json!({"type": "command", "command": command, "timeoutSec": TIMEOUT_SECONDS})
            }
        }
    }

    /// A file that has one must have `hooks` too.
    fn file_version(self) -> Option<Value> {
        match self {
            Self::Cursor | Self::Copilot => Some(json!(1)),
            Self::Kiro => Some(json!("v1")),
            _ => None,
        }
    }

    /// Whether `hooks` is one list for all events, and not an object with a list for each.
    fn has_one_list(self) -> bool {
        self == Self::Kiro
    }
}
