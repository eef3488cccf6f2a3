//! A spec's list and its twin, as text.

use std::sync::Arc;

use crate::formats::Format;
use crate::formats::tracker::Tracked;
use crate::source::{Source, SpecId, paths};

#[derive(Clone)]
pub struct SpecFiles {
    pub id: SpecId,
    /// Set if the list itself does not tell.
    pub format: Option<&'static dyn Format>,
    pub tracked: Option<Tracked>,
    pub markdown: Option<Arc<Source>>,
    pub json: Option<Arc<Source>>,
    /// If not, a `tasks.json` of another shape is a broken one of ours.
    pub may_be_foreign: bool,
}

impl SpecFiles {
    /// A `tasks.json` that is read apart from its folder.
    pub fn json_alone(json: &Arc<Source>, may_be_foreign: bool) -> Self {
        Self {
            id: SpecId::of_folder(""),
            format: None,
            tracked: None,
            markdown: None,
            json: Some(Arc::clone(json)),
            may_be_foreign,
        }
    }

    /// Whether its own files, and its stage in a tracker, are the same in both.
    pub fn says_the_same_as(&self, other: &Self) -> bool {
        let texts = |files: &Self| {
            [&files.markdown, &files.json].map(|file| file.as_ref().map(|file| file.bytes()))
        };
        let stage = |files: &Self| files.tracked.as_ref().map(|tracked| tracked.stage);
        texts(self) == texts(other) && stage(self) == stage(other)
    }

    #[cfg(test)]
    pub fn with_markdown(&self, text: String) -> Self {
        let markdown = self.markdown.as_ref().map(|source| source.with_text(text));
        Self {
            markdown,
            ..self.clone()
        }
    }

    pub fn with_json(&self, text: String) -> Self {
        let json = match &self.json {
            Some(source) => source.with_text(text),
            None => Source::new(
                paths::join(self.id.folder(), paths::TASKS_JSON),
                Ok(text.into()),
            ),
        };
        Self {
            json: Some(json),
            ..self.clone()
        }
    }
}
