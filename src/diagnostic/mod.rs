//! Findings, and the report that holds them.

mod error;
mod fix;
mod phrase;
mod report;

use std::sync::Arc;

pub use error::Error;
pub use fix::{Fix, TextEdit};
pub(crate) use phrase::phrase;
pub use phrase::{Command, Part, Phrase, ProjectPath};
pub use report::{PathNote, Report};

use crate::source::text::clip;
use crate::source::{Position, Source, Span, SpecId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Error,
    Warning,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

#[derive(Debug)]
pub struct Rule {
    pub id: &'static str,
    pub level: Level,
    /// The rule's page in `docs/rules`: a title, a one-line summary, then fixed headings.
    pub page: &'static str,
}

impl Rule {
    pub fn summary(&self) -> &'static str {
        self.page
            .lines()
            .skip(1)
            .find(|line| !line.is_empty())
            .unwrap_or(self.id)
    }

    /// The text under one of the page's headings.
    pub fn section(&self, heading: &str) -> &'static str {
        let mut sections = self.page.split("\n## ");
        sections
            .find_map(|section| section.strip_prefix(heading))
            .unwrap_or_default()
            .trim()
    }
}

#[derive(Clone, Debug)]
pub struct Label {
    pub source: Arc<Source>,
    pub span: Span,
    pub message: String,
    /// The parts of the span that matter, where a format can show them instead of the whole.
    pub marks: Vec<Span>,
}

impl Label {
    pub fn new(source: &Arc<Source>, span: Span, message: impl Into<String>) -> Self {
        Self {
            source: Arc::clone(source),
            span,
            message: message.into(),
            marks: Vec::new(),
        }
    }

    pub fn path(&self) -> &str {
        &self.source.path
    }

    pub fn start(&self) -> Position {
        self.source.position(self.span.start)
    }

    pub fn end(&self) -> Position {
        self.source.position(self.span.end)
    }
}

/// Findings with one cause and one fix, which a report for people shows as one block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    /// Worded to follow a count of specs.
    pub title: Phrase,
    pub help: Phrase,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    pub level: Level,
    pub message: String,
    pub help: Phrase,
    pub main: Label,
    pub related: Vec<Label>,
    /// The path of the spec, or the assignment. With the rule, task and fields, it names a finding apart from its line.
    pub scope: String,
    pub spec: Option<SpecId>,
    pub task: Option<String>,
    /// What names the task in every version, if its id does not.
    pub task_words: Option<String>,
    pub fields: Vec<String>,
    /// Whether the first related label would serve as well as the main one.
    pub is_two_sided: bool,
    pub group: Option<Group>,
    /// Shared by all the findings that one sync would mend.
    pub fix: Option<Arc<Fix>>,
    /// Whether a sync would mend it. It gets that fix only if the sync would undo no work.
    pub wants_sync: bool,
    /// Accepted by a comment. It is only counted.
    pub is_ignored: bool,
}

impl Finding {
    pub fn new(rule: &'static Rule, message: String, main: Label, help: Phrase) -> Self {
        Self {
            rule,
            level: rule.level,
            message,
            help,
            main,
            related: Vec::new(),
            scope: String::new(),
            spec: None,
            task: None,
            task_words: None,
            fields: Vec::new(),
            is_two_sided: false,
            group: None,
            fix: None,
            wants_sync: false,
            is_ignored: false,
        }
    }

    pub fn task(&mut self, id: &str) -> &mut Self {
        self.task = Some(id.to_owned());
        self
    }

    pub fn field(&mut self, field: impl Into<String>) -> &mut Self {
        self.fields.push(field.into());
        self
    }

    pub fn related(&mut self, labels: impl IntoIterator<Item = Label>) -> &mut Self {
        self.related.extend(labels);
        self
    }

    /// Adds the other file's half of a disagreement.
    pub fn against(&mut self, label: Label) -> &mut Self {
        self.related.insert(0, label);
        self.is_two_sided = true;
        self
    }

    pub fn fix(&mut self, fix: Fix) -> &mut Self {
        self.fix = Some(Arc::new(fix));
        self
    }

    pub fn fix_by_sync(&mut self) -> &mut Self {
        self.wants_sync = true;
        self
    }

    /// The fix is to put this text in the place of what the main label underlines.
    pub fn replace_with(&mut self, text: String) -> &mut Self {
        let title = format!("Write `{}`", clip(text.trim()));
        self.fix(Fix::replacing(
            title,
            &self.main.source,
            self.main.span,
            text,
        ))
    }

    pub fn labels(&self) -> impl Iterator<Item = &Label> {
        std::iter::once(&self.main).chain(&self.related)
    }

    pub fn fails(&self, strict: bool) -> bool {
        strict || self.level == Level::Error
    }

    /// What stays the same when the finding moves to another line: one key for each of its fields.
    pub fn identities(&self) -> impl Iterator<Item = [&str; 4]> {
        let fields = self.fields.iter().map(String::as_str);
        let fields = fields.chain(self.fields.is_empty().then_some(""));
        fields.map(|field| {
            [
                self.rule.id,
                &self.scope,
                self.task_words
                    .as_deref()
                    .or(self.task.as_deref())
                    .unwrap_or(""),
                field,
            ]
        })
    }
}

/// By file and position, which is the order of every report.
pub fn sort_findings(findings: &mut [Finding]) {
    fn key(finding: &Finding) -> impl Ord {
        (
            finding.main.path(),
            finding.main.span.start,
            finding.rule.id,
            &finding.message,
        )
    }
    findings.sort_by(|left, right| key(left).cmp(&key(right)));
}
