//! How each coding agent is told to run the hook, and what it sends.

mod event;
mod repeats;
pub mod settings;

pub use event::Event;
use serde_json::{Value, json};

/// The same for all: Gemini blocks on a missing binary, and Cursor, which also runs Claude's file, drops
/// a second hook only if its command is identical.
const COMMAND: &str = "taskdrift hook || true";
const TIMEOUT_SECONDS: u32 = 30;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Agent {
    Claude,
    Codex,
    Gemini,
    Cursor,
    Copilot,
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
        }
    }

    /// What the user must still do.
    pub fn reminder(self) -> Option<&'static str> {
        match self {
            Self::Codex => Some("Codex runs it once you have approved it in /hooks"),
            Self::Copilot => {
                Some("Copilot's cloud agent needs taskdrift installed by its setup steps")
            }
            _ => None,
        }
    }

    /// Its name for the end of a turn.
    fn event_name(self) -> &'static str {
        match self {
            Self::Claude | Self::Codex => "Stop",
            Self::Gemini => "AfterAgent",
            Self::Cursor => "stop",
            Self::Copilot => "agentStop",
        }
    }

    fn entry(self) -> Value {
        let group = |timeout: u32| json!({"hooks": [{"type": "command", "command": COMMAND, "timeout": timeout}]});
        match self {
            Self::Claude | Self::Codex => group(TIMEOUT_SECONDS),
            Self::Gemini => group(1000 * TIMEOUT_SECONDS),
            Self::Cursor => json!({"command": COMMAND, "timeout": TIMEOUT_SECONDS}),
            Self::Copilot => {
                json!({"type": "command", "command": COMMAND, "timeoutSec": TIMEOUT_SECONDS})
            }
        }
    }

    /// Such a file must have both `version` and `hooks`.
    fn has_versioned_file(self) -> bool {
        matches!(self, Self::Cursor | Self::Copilot)
    }
}
