//! Where something that a list refers to is, and what it says.

use super::StaleList;
use crate::analysis::Spec;
use crate::commands::Workspace;
use crate::diagnostic::Label;
use crate::evidence::Places;
use crate::formats;
use crate::formats::list::TaskList;
use crate::formats::requirements::{RequirementKind, statements};
use crate::source::text::count;
use crate::source::{Source, Span, paths};
use crate::syntax::markdown::certain_paths_in;

/// Something that a list refers to.
pub struct Reference {
    /// Where the list does so.
    pub origin: Label,
    /// Nothing for a file that is not there, and for evidence.
    pub target: Option<Label>,
    /// What to say of it.
    pub lines: Vec<String>,
}

impl Workspace<'_> {
    /// The citation, prerequisite or path at a place in a list, with any evidence for the task on that line.
    pub fn reference_at(
        &self,
        path: &str,
        offset: usize,
        stale: &[StaleList],
    ) -> Option<Reference> {
        let finder = self.finder();
        let targets = finder.holding(&[path]).ok()?;
        let id = targets.specs.iter().find(|id| id.list() == path)?;
        let is_here = |span: Span| (span.start..=span.end).contains(&offset);
        finder.with_spec(id, |spec| {
            let list = spec.list.as_ref()?;
            let found = self
                .requirement(spec, list, is_here)
                .or_else(|| prerequisite(list, offset))
                .or_else(|| self.named_file(spec, list, offset));
            let line = list.source.line(list.source.position(offset).line);
            let task = list.task_on(line).filter(|&task| list.is_open(task));
            let own = stale.iter().find(|stale| stale.id == *id);
            let Some(evidence) = task
                .zip(own)
                .and_then(|(task, own)| own.evidence_for(list.description(task)))
            else {
                return found;
            };
            let mut found = found.unwrap_or(Reference {
                origin: list.label(line, ""),
                target: None,
                lines: Vec::new(),
            });
            found.lines.push("This task looks done:".to_owned());
            found
                .lines
                .extend(evidence.iter().map(|fact| format!("- {fact}")));
            Some(found)
        })
    }

    fn requirement(
        &self,
        spec: &Spec,
        list: &TaskList,
        is_here: impl Fn(Span) -> bool,
    ) -> Option<Reference> {
        RequirementKind::ALL.into_iter().find_map(|kind| {
            let citation = kind
                .citations(list)
                .into_iter()
                .find(|citation| is_here(citation.span))?;
            let file = self
                .finder()
                .read_if_there(&paths::join(spec.id().folder(), kind.file()))?;
            let statement = statements(&file.text, kind).remove(&citation.number)?;
            Some(Reference {
                origin: list.label(citation.span, ""),
                target: Some(Label::new(&file, statement.line, "")),
                lines: vec![statement.words],
            })
        })
    }

    fn named_file(&self, spec: &Spec, list: &TaskList, offset: usize) -> Option<Reference> {
        let line = list.text(list.source.line(list.source.position(offset).line));
        let (span, path) = certain_paths_in(line)
            .map(|(written, path)| (Span::of(written, &list.source.text), path))
            .find(|(span, _)| (span.start..=span.end).contains(&offset))?;
        let found = match self.view().lookup {
            Some(lookup) => Places::new(&lookup, Some(spec.id())).find(&path),
            None => [formats::project_of(spec.id()), "", spec.id().folder()]
                .map(|from| paths::join(from, &path))
                .into_iter()
                .find(|path| self.versions().current.has(path)),
        };
        let file = found.map(|path| Source::new(path.clone(), self.versions().current.read(&path)));
        let words = match &file {
            Some(file) if file.error.is_none() => format!(
                "{} has {}",
                file.path,
                count(file.text.lines().count(), "line")
            ),
            Some(file) => format!("{} is there", file.path),
            None => format!("{path} is not there"),
        };
        Some(Reference {
            origin: list.label(span, ""),
            target: file.map(|file| Label::new(&file, Span::default(), "")),
            lines: vec![words],
        })
    }
}

fn prerequisite(list: &TaskList, offset: usize) -> Option<Reference> {
    let mut all = list.indices().flat_map(|task| list.prerequisites(task));
    let prerequisite = all.find(|one| (one.span.start..=one.span.end).contains(&offset))?;
    let first = Span::of(prerequisite.first, &list.source.text);
    let (id, span) = match &prerequisite.last {
        Some(last) if offset > first.end => (&**last, Span::new(first.end, prerequisite.span.end)),
        Some(_) => (prerequisite.first, first),
        None => (prerequisite.first, prerequisite.span),
    };
    let task = list.find(id)?;
    Some(Reference {
        origin: list.label(span, ""),
        target: Some(list.label_line(task, "")),
        lines: vec![format!("{} {}", list.id(task), list.description(task))],
    })
}
