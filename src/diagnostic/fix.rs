//! What would mend a finding, as edits to text.

use std::sync::Arc;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};

use crate::source::{Source, Span};

/// It never guesses, and loses no work.
#[derive(Debug)]
pub struct Fix {
    pub title: String,
    /// Those of one file do not overlap.
    pub edits: Vec<TextEdit>,
    /// What a sync changes, a line for each task. Nothing for a fix of one place.
    pub sync_changes: Option<Vec<String>>,
}

#[derive(Clone, Debug)]
pub struct TextEdit {
    /// The file as it was read. One that is yet to be made is empty.
    pub source: Arc<Source>,
    pub span: Span,
    pub text: String,
}

impl Fix {
    pub fn replacing(
        title: impl Into<String>,
        source: &Arc<Source>,
        span: Span,
        text: String,
    ) -> Self {
        Self {
            title: title.into(),
            edits: vec![TextEdit {
                source: Arc::clone(source),
                span,
                text,
            }],
            sync_changes: None,
        }
    }
}

impl TextEdit {
    /// The edits that turn the file into this text, and leave every line alone that stays the same.
    pub fn by_lines(source: &Arc<Source>, new: &str) -> Vec<Self> {
        let [old_lines, new_lines]: [Vec<&str>; 2] =
            [&source.text, new].map(|text| text.split_inclusive('\n').collect());
        let deadline = Some(Instant::now() + Duration::from_millis(200));
        let steps = similar::capture_diff_slices_deadline(
            Algorithm::Myers,
            &old_lines,
            &new_lines,
            deadline,
        );
        let start_of = |line: usize| {
            old_lines
                .get(line)
                .map_or(source.text.len(), |line| Span::of(line, &source.text).start)
        };
        let changes = steps.iter().filter(|step| step.tag() != DiffTag::Equal);
        changes
            .map(|step| Self {
                source: Arc::clone(source),
                span: Span::new(
                    start_of(step.old_range().start),
                    start_of(step.old_range().end),
                ),
                text: new_lines[step.new_range()].concat(),
            })
            .collect()
    }

    /// The one edit that turns the file into this text, and leaves their common start and end alone.
    pub fn towards(source: &Arc<Source>, new: &str) -> Self {
        fn shared(old: impl Iterator<Item = char>, new: impl Iterator<Item = char>) -> usize {
            let same = old.zip(new).take_while(|(old, new)| old == new);
            same.map(|(c, _)| c.len_utf8()).sum()
        }
        let old = &source.text;
        let start = shared(old.chars(), new.chars());
        let end = shared(old[start..].chars().rev(), new[start..].chars().rev());
        Self {
            source: Arc::clone(source),
            span: Span::new(start, old.len() - end),
            text: new[start..new.len() - end].to_owned(),
        }
    }
}
