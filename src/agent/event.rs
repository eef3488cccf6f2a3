//! What an agent sends to the hook, and the shape of reply that it reads.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::source::Source;

#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    Start,
    Stop,
    SubagentStop,
}

/// Each field takes any value, so that an odd one cannot hide the others.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct AgentEvent {
    hook_event_name: Value,
    cwd: Value,
    workspace_roots: Value,
    session_id: Value,
    #[serde(rename = "sessionId")]
    copilot_session_id: Value,
    conversation_id: Value,
    agent_id: Value,
    subagent_id: Value,
    agent_type: Value,
    agent_name: Value,
    subagent_type: Value,
    permission_mode: Value,
    source: Value,
    stop_hook_active: Value,
    loop_count: Value,
    status: Value,
    timestamp: Value,
}

impl AgentEvent {
    /// Nothing until the bytes hold a whole event. What follows it is ignored.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let source = Source::new(String::new(), Ok(bytes.to_vec()));
        Self::deserialize(&mut serde_json::Deserializer::from_str(&source.text)).ok()
    }

    /// Nothing for an event that calls for no reply, such as a turn that the user stopped.
    pub fn moment(&self) -> Option<Moment> {
        let is_completed = self.status.is_null() || self.status == "completed";
        match self.name().to_ascii_lowercase().as_str() {
            "sessionstart" => Some(Moment::Start),
            "" | "stop" | "agentstop" | "afteragent" if is_completed => Some(Moment::Stop),
            // Claude's internal agents have no type, and do no work on tasks.
            "subagentstop" if is_completed && self.agent_type != "" && !self.only_reads() => {
                Some(Moment::SubagentStop)
            }
            _ => None,
        }
    }

    pub fn session(&self) -> Option<&str> {
        [
            &self.conversation_id,
            &self.session_id,
            &self.copilot_session_id,
        ]
        .into_iter()
        .find_map(text)
    }

    /// Nothing unless it is a subagent that stops.
    pub fn subagent(&self) -> Option<&str> {
        let id = text(&self.agent_id).or(text(&self.subagent_id));
        (self.moment() == Some(Moment::SubagentStop)).then_some(id.unwrap_or("subagent"))
    }

    /// Whether a start only takes up a session that has done work already.
    pub fn is_resumed(&self) -> bool {
        matches!(self.source.as_str(), Some("resume" | "compact" | "fork"))
    }

    /// Whether some hook, perhaps not ours, has kept this turn going.
    pub fn is_repeat(&self) -> bool {
        self.stop_hook_active == true || self.loop_count.as_f64() > Some(0.0)
    }

    /// At least one, and perhaps relative to the current folder.
    pub fn folders(&self) -> Vec<PathBuf> {
        let folder = |value: &Value| text(value).map(native_path);
        if let Some(cwd) = folder(&self.cwd) {
            return vec![cwd];
        }
        let roots = self.workspace_roots.as_array().into_iter().flatten();
        let mut folders: Vec<PathBuf> = roots.filter_map(folder).collect();
        if folders.is_empty() {
            folders.push(".".into());
        }
        folders
    }

    /// The reply that sends the agent back to work. Codex rejects any key that it does not know.
    pub fn block(&self, reason: &str) -> Value {
        let mut reply = json!({"decision": "block", "reason": reason});
        // Copilot in VS Code looks only here. Gemini has a timestamp too, but another name for it.
        if !self.timestamp.is_null() && matches!(self.name(), "Stop" | "SubagentStop") {
            reply["hookSpecificOutput"] =
                json!({"hookEventName": self.name(), "decision": "block", "reason": reason});
        }
        reply
    }

    /// The reply to a start.
    pub fn context(&self, context: &str) -> Value {
        let is_cursor = !self.conversation_id.is_null() || !self.workspace_roots.is_null();
        if is_cursor {
            return json!({"additional_context": context});
        }
        let mut reply = json!({"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": context}});
        // Copilot's CLI looks only here, and its event is the same as VS Code's.
        if !self.timestamp.is_null() {
            reply["additionalContext"] = json!(context);
        }
        reply
    }

    /// Such a subagent has brought no finding, and could mend none.
    fn only_reads(&self) -> bool {
        let mut kinds = [&self.agent_type, &self.agent_name, &self.subagent_type]
            .into_iter()
            .filter_map(text);
        self.permission_mode == "plan"
            || kinds.any(|kind| matches!(kind, "Explore" | "Plan" | "explore" | "code-review"))
    }

    fn name(&self) -> &str {
        self.hook_event_name.as_str().unwrap_or_default()
    }
}

fn text(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

/// On Windows, Cursor puts a slash before the drive.
fn native_path(path: &str) -> PathBuf {
    match path.as_bytes() {
        [b'/', _, b':', ..] if cfg!(windows) => path[1..].into(),
        _ => path.into(),
    }
}
