//! The comments by which a team accepts a finding, and `unused-ignore`.

use std::cell::Cell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{ALL, Context, Findings, LooksAt, UNUSED_IGNORE};
use crate::diagnostic::{Finding, Fix, Label, Phrase, Rule};
use crate::formats::list::TaskList;
use crate::model::ListIndex;
use crate::source::text::{clip, nearest};
use crate::source::{Source, Span};
use crate::syntax::markdown::directives;

const HELP: &str = "delete it; `taskdrift explain unused-ignore` says more";

#[derive(Default)]
pub struct Ignores {
    comments: Vec<Comment>,
    /// Each comment, and the place among its rules.
    by_reach: FxHashMap<(String, Reach), Vec<(usize, usize)>>,
}

struct Comment {
    source: Arc<Source>,
    span: Span,
    extent: Span,
    /// Where each is named, and whether it has silenced anything. Or why the comment is malformed.
    rules: Result<Vec<(Span, Cell<bool>)>, &'static str>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Reach {
    Spec,
    Task(String),
    /// A file's path, and where the line starts.
    Line(String, usize),
}

impl Ignores {
    pub fn read(list: &TaskList, siblings: &[Arc<Source>]) -> Self {
        let mut ignores = Self::default();
        for source in [list.source].into_iter().chain(siblings) {
            for directive in directives(&source.text) {
                let index = ignores.comments.len();
                let rules = directive.meaning.map(|ignore| {
                    let in_list = ignore.line.filter(|_| source.path == list.source.path);
                    let task = in_list.and_then(|line| list.task_on(line));
                    let own = ignore.line.map_or(Reach::Spec, |line| {
                        Reach::Line(source.path.clone(), line.start)
                    });
                    for reach in [own]
                        .into_iter()
                        .chain(task.map(|task| Reach::Task(list.id(task).to_owned())))
                    {
                        for (at, &rule) in ignore.rules.iter().enumerate() {
                            ignores
                                .by_reach
                                .entry((rule.to_owned(), reach.clone()))
                                .or_default()
                                .push((index, at));
                        }
                    }
                    let unused = |rule| (Span::of(rule, &source.text), Cell::new(false));
                    ignore.rules.into_iter().map(unused).collect()
                });
                ignores.comments.push(Comment {
                    source: Arc::clone(source),
                    span: directive.span,
                    extent: directive.extent,
                    rules,
                });
            }
        }
        ignores
    }

    /// Whether a comment would accept a finding about this task alone.
    pub fn accept_task(&self, rule: &'static Rule, list: &TaskList, task: ListIndex) -> bool {
        let mut finding = Finding::new(
            rule,
            String::new(),
            list.label_line(task, ""),
            Phrase::default(),
        );
        self.accept(finding.task(list.id(task)))
    }

    /// Whether a comment accepts the finding. Each that does counts as used.
    pub fn accept(&self, finding: &Finding) -> bool {
        if self.by_reach.is_empty() || is_of_reading(finding.rule.id) {
            return false;
        }
        let lines = finding.labels().map(|label| {
            Reach::Line(
                label.path().to_owned(),
                label.source.line(label.start().line).start,
            )
        });
        let reaches = [Reach::Spec]
            .into_iter()
            .chain(finding.task.clone().map(Reach::Task))
            .chain(lines);
        let mut is_accepted = false;
        for reach in reaches {
            let key = (finding.rule.id.to_owned(), reach);
            for &(comment, at) in self.by_reach.get(&key).into_iter().flatten() {
                if let Ok(rules) = &self.comments[comment].rules {
                    rules[at].1.set(true);
                }
                is_accepted = true;
            }
        }
        is_accepted
    }
}

/// The comment that would accept a finding, at the end of its line in the markdown.
pub fn accepting_comment(finding: &Finding) -> Option<Fix> {
    let (id, spec) = (finding.rule.id, finding.spec.as_ref()?);
    if is_of_reading(id) || id == UNUSED_IGNORE.rule.id {
        return None;
    }
    let takes_comments = |path: &str| {
        path == spec.list() || (path.ends_with(".md") && spec.siblings().any(|own| own == path))
    };
    let label = finding
        .labels()
        .find(|label| takes_comments(label.path()))?;
    // These speak of a whole list, and would only move on to its next open task.
    let is_of_list = [&super::FINISHED_EARLY, &super::ARCHIVED_UNFINISHED]
        .iter()
        .any(|check| check.rule.id == id)
        || finding.tasks.as_ref().is_some_and(Vec::is_empty);
    let (word, place) = if is_of_list {
        ("ignore-file", "in this list")
    } else {
        ("ignore", "here")
    };
    let line = label.source.line(label.start().line);
    let end = line.start + label.source.text[line.range()].trim_end().len();
    Some(Fix::replacing(
        format!("Ignore `{id}` {place}, with a comment"),
        &label.source,
        Span::new(end, end),
        format!(" <!-- taskdrift: {word}[{id}] -->"),
    ))
}

fn is_of_reading(id: &str) -> bool {
    super::find(id).is_some_and(|check| check.looks_at == LooksAt::Reading)
}

/// It must run last, since it asks what the other rules found.
pub fn unused_ignore(context: &Context, findings: &mut Findings) {
    let Some(spec) = context.spec() else { return };
    // Other rules are silent on what cannot be read, and the files beside a list may serve others too.
    let did_all_run =
        context.list().is_some() && (spec.pair().is_some() || !spec.has_json_of_ours());
    for comment in &context.ignores().comments {
        let delete = || {
            Fix::replacing(
                "Delete the comment",
                &comment.source,
                comment.extent,
                String::new(),
            )
        };
        let rules = match &comment.rules {
            Ok(rules) => rules,
            Err(why) => {
                let label = Label::new(&comment.source, comment.span, "not understood");
                findings
                    .add(format!("this comment is malformed: {why}"), label, HELP)
                    .fix(delete());
                continue;
            }
        };
        let can_judge =
            did_all_run && (spec.id().owns_folder() || comment.source.path == spec.id().list());
        let name = |span: Span| &comment.source.text[span.range()];
        let faults: Vec<(Span, String)> = rules
            .iter()
            .filter_map(|(span, is_used)| {
                Some((
                    *span,
                    fault(context, name(*span), can_judge && !is_used.get())?,
                ))
            })
            .collect();
        let sound = rules
            .iter()
            .filter(|(span, _)| faults.iter().all(|(faulty, _)| faulty != span));
        let kept: Vec<&str> = sound.map(|&(span, _)| name(span)).collect();
        let names = Span::new(rules[0].0.start, rules[rules.len() - 1].0.end);
        for (span, message) in faults {
            let fix = if kept.is_empty() {
                delete()
            } else {
                Fix::replacing(
                    "Take the rule out of the comment",
                    &comment.source,
                    names,
                    kept.join(", "),
                )
            };
            findings
                .add(message, Label::new(&comment.source, span, ""), HELP)
                .field(name(span))
                .fix(fix);
        }
    }
}

/// What is wrong with naming this rule, if anything.
fn fault(context: &Context, id: &str, is_idle: bool) -> Option<String> {
    let Some(check) = super::find(id) else {
        let meant = nearest(id, ALL.iter().map(|check| check.rule.id));
        let hint = meant.map_or(String::new(), |meant| format!(" (did you mean `{meant}`?)"));
        return Some(format!("there is no rule `{}`{hint}", clip(id)));
    };
    if check.looks_at == LooksAt::Reading {
        Some(format!(
            "`{id}` says that a file was not read whole, so no comment can silence it"
        ))
    } else {
        let may_fire_elsewhere = check.looks_at == LooksAt::Past
            || context.is_off(&check.rule)
            || id == UNUSED_IGNORE.rule.id;
        (is_idle && !may_fire_elsewhere).then(|| format!("this comment silences no `{id}`"))
    }
}
