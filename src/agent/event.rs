//! What an agent sends when it ends a turn.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use super::repeats;
use crate::source::Source;

/// Each field takes any value, so that an odd one cannot hide the guard against loops.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Event {
    cwd: Value,
    workspace_roots: Value,
    stop_hook_active: Value,
    loop_count: Value,
    status: Value,
    hook_event_name: Value,
    session_id: Value,
}

impl Event {
    /// Nothing until the bytes hold a whole event. What follows it is ignored.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let source = Source::new(String::new(), Ok(bytes.to_vec()));
        Self::deserialize(&mut serde_json::Deserializer::from_str(&source.text)).ok()
    }

    /// Not if a hook has already kept this turn going, or the user stopped it.
    pub fn wants_check(&self) -> bool {
        let is_repeat = self.stop_hook_active == true || self.loop_count.as_f64() > Some(0.0);
        !is_repeat && (self.status.is_null() || self.status == "completed")
    }

    /// Returns whether the reply may be given. Gemini's `stop_hook_active` holds only until the agent
    /// next calls a tool, so its replies are counted here.
    pub fn count_reply(&self, reply: &str) -> bool {
        match self.session_id.as_str() {
            Some(session) if self.hook_event_name == "AfterAgent" => {
                repeats::count_reply(session, reply)
            }
            _ => true,
        }
    }

    /// At least one, and perhaps relative to the current folder.
    pub fn folders(&self) -> Vec<PathBuf> {
        let folder = |value: &Value| {
            value
                .as_str()
                .filter(|path| !path.is_empty())
                .map(PathBuf::from)
        };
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
}
