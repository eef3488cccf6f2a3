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

/// How much a rule's findings matter, by default or by a team's choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    Error,
    /// The rule may still call some of its findings hints.
    Warning,
    /// A warning, but a hint while a commit is being made, since the next commit usually mends it.
    HintAtCommit,
    Hint,
}

impl Weight {
    pub fn level(self) -> Level {
        if self == Self::Error {
            Level::Error
        } else {
            Level::Warning
        }
    }
}

#[derive(Debug)]
pub struct Rule {
    pub id: &'static str,
    pub weight: Weight,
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
    /// A warning that is usually not worth a person's attention. It is counted, and shown only on request.
    pub is_hint: bool,
    /// Whether the configuration sets its rule's level, which is then the last word.
    pub is_configured: bool,
    pub message: String,
    pub help: Phrase,
    pub main: Label,
    pub related: Vec<Label>,
    /// The path of the spec, or the assignment. With the rule, task and fields, it names a finding apart from its line.
    pub scope: String,
    pub spec: Option<SpecId>,
    pub task: Option<String>,
    /// For a rule that speaks of many tasks in one finding, all their ids.
    pub tasks: Option<Vec<String>>,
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
            level: rule.weight.level(),
            is_hint: rule.weight == Weight::Hint,
            is_configured: false,
            message,
            help,
            main,
            related: Vec::new(),
            scope: String::new(),
            spec: None,
            task: None,
            tasks: None,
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

    /// An error is never a hint, and a level that a team has set stays as it is.
    pub fn hint_if(&mut self, is_idle: bool) -> &mut Self {
        self.is_hint |= is_idle && self.level == Level::Warning && !self.is_configured;
        self
    }

    /// For the formats whose levels are fixed, and have none for a hint.
    pub fn marked_message(&self) -> String {
        format!(
            "{}{}",
            self.message,
            if self.is_hint { " (hint)" } else { "" }
        )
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
