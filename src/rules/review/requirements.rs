//! A list against the requirements that it cites.

use rustc_hash::FxHashSet;

use crate::diagnostic::Label;
use crate::formats::list::TaskList;
use crate::formats::requirements::{RequirementKind, Unknown};
use crate::rules::{Context, Findings};
use crate::source::paths;
use crate::source::text::{clip, quoted};
use crate::syntax::words::Substance;

/// One finding for each missing requirement, however often it is cited.
pub fn unknown(context: &Context, findings: &mut Findings) {
    let Some(list) = context.list() else { return };
    for trace in context.traces() {
        let file = paths::name(&trace.source.path);
        let mut reported = FxHashSet::default();
        let is_finished = |unknown: &Unknown| {
            list.task_at(unknown.citation.span.start)
                .is_some_and(|task| list.is_ticked(task))
        };
        // A citation by open work is the one to show.
        let mut all: Vec<&Unknown> = trace.unknown.iter().collect();
        all.sort_by_key(|unknown| is_finished(unknown));
        for unknown @ Unknown { citation, nearest } in all {
            if !reported.insert(&citation.number) {
                continue;
            }
            let cited = match trace.kind {
                RequirementKind::Requirement => format!("requirement {}", citation.number),
                RequirementKind::Story | RequirementKind::Functional => {
                    clip(list.text(citation.span)).into_owned()
                }
            };
            let task = list.task_at(citation.span.start);
            let subject = task.map_or("this list".to_owned(), |task| {
                format!("task {}", list.name(task))
            });
            let finding = findings.add(
                format!("{subject} cites {cited}, which is not in {file}"),
                list.label(citation.span, "cited here"),
                format!("correct the number, or add the requirement to {file}"),
            );
            finding
                .against(Label::new(&trace.source, nearest.0, &nearest.1))
                .hint_if(is_finished(unknown))
                .field(cited);
            finding.task = task.map(|task| list.id(task).to_owned());
        }
    }
}

pub fn uncovered(context: &Context, findings: &mut Findings) {
    let (Some(spec), Some(list), Some(project)) = (context.spec(), context.list(), context.project)
    else {
        return;
    };
    for trace in context.traces() {
        // Another list beside it may have the task.
        if trace.uncovered.is_empty() || project.shares_folder(spec.id()) {
            continue;
        }
        for requirement in &trace.uncovered {
            let title =
                trace.source.text[requirement.heading.range()].trim_start_matches(['#', ' ']);
            if has_section_for(list, title) {
                continue;
            }
            let number = requirement.number.first();
            let citation = match trace.kind {
                RequirementKind::Story => format!("[US{number}]"),
                _ => format!("_Requirements: {number}.1_"),
            };
            findings
                .add(
                    format!("no task cites {}", quoted(title)),
                    Label::new(
                        &trace.source,
                        requirement.heading,
                        format!("cited nowhere in {}", list.file_name()),
                    ),
                    format!("add a task for it, or write `{citation}` on the task that covers it"),
                )
                .field(citation);
        }
    }
}

/// Whether a heading of the list has the requirement's own title, as `## Phase 2: Tide alerts` has that
/// of `User Story 3 - Tide alerts`.
fn has_section_for(list: &TaskList, title: &str) -> bool {
    let after_number = title.trim_start_matches(|c: char| !c.is_ascii_digit());
    let name = Substance::of(after_number.trim_start_matches(|c: char| !c.is_alphabetic()));
    let mut headings = list
        .outline
        .entries
        .iter()
        .filter(|entry| entry.heading_level() > Some(1));
    name != Substance::default()
        && headings.any(|entry| {
            let words = list.text(entry.line).replace(['(', ')'], " ");
            Substance::of(&words).covers(&name)
        })
}
