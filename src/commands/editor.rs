//! What an editor asks: the findings of its open files, and where a reference leads.

use std::path::Path;

use super::{CheckOptions, Project, Selection, Workspace};
use crate::analysis::Spec;
use crate::diagnostic::{Error, Label, Report};
use crate::evidence::Places;
use crate::formats;
use crate::formats::list::TaskList;
use crate::formats::requirements::{RequirementKind, statements};
use crate::snapshot::or_warn;
use crate::source::{Source, Span, paths};
use crate::syntax::markdown::certain_paths_in;

/// Something that a list refers to.
pub struct Reference {
    /// Where the list does so.
    pub origin: Label,
    pub target: Label,
    /// Those of a requirement or a task. A file has none.
    pub words: Option<String>,
}

impl<'p> Workspace<'p> {
    /// With `HEAD` as the base, if there is one.
    pub fn open_for_editor(
        project: &'p Project,
        config_file: Option<&Path>,
    ) -> Result<Self, Error> {
        let head = project
            .repository
            .as_ref()
            .and_then(|repository| or_warn("HEAD", repository.resolve("HEAD"))?);
        let selection = Selection {
            needs_base: head.is_some(),
            ..Selection::default()
        };
        Self::open(project, &selection, config_file)
    }

    /// What `check --all` says of the specs and sets that these files are part of, with no walk of the
    /// project. Also gives the files that were checked.
    pub fn check_files(&self, files: &[&str]) -> Result<(Report, Vec<String>), Error> {
        let view = self.view();
        let mut targets = view.finder.holding(files)?;
        targets.is_touched_only = true;
        let of_specs = targets
            .specs
            .iter()
            .flat_map(|id| id.files().chain(id.siblings()));
        let of_sets = targets
            .sets
            .values()
            .flat_map(|set| &set.members)
            .chain(&targets.registries);
        let checked = of_specs.chain(of_sets.cloned()).collect();
        Ok((
            self.check_targets(&view, targets, CheckOptions::default())?,
            checked,
        ))
    }

    /// The citation, prerequisite or path at a place in a list.
    pub fn reference_at(&self, path: &str, offset: usize) -> Option<Reference> {
        let finder = self.finder();
        let targets = finder.holding(&[path]).ok()?;
        let id = targets.specs.iter().find(|id| id.list() == path)?;
        let is_here = |span: Span| (span.start..=span.end).contains(&offset);
        finder.with_spec(id, |spec| {
            let list = spec.list.as_ref()?;
            self.requirement(spec, list, is_here)
                .or_else(|| prerequisite(list, is_here))
                .or_else(|| self.named_file(spec, list, offset))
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
                target: Label::new(&file, statement.line, ""),
                words: Some(statement.words),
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
        Some(Reference {
            origin: list.label(span, ""),
            target: Label::new(&Source::new(found?, Ok(Vec::new())), Span::default(), ""),
            words: None,
        })
    }
}

fn prerequisite(list: &TaskList, is_here: impl Fn(Span) -> bool) -> Option<Reference> {
    let mut all = list.indices().flat_map(|task| list.prerequisites(task));
    let prerequisite = all.find(|prerequisite| is_here(prerequisite.span))?;
    let task = list.find(prerequisite.first)?;
    Some(Reference {
        origin: list.label(prerequisite.span, ""),
        target: list.label_line(task, ""),
        words: Some(format!("{} {}", list.id(task), list.description(task))),
    })
}
