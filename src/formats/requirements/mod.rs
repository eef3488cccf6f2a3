//! The requirements that a list cites, held against the file that declares them: `requirements.md`
//! for Kiro and its kin, `spec.md` for Spec Kit.

mod citations;
mod declared;
mod number;
mod statements;

use std::sync::Arc;

pub use citations::Citation;
use citations::Citations;
pub use declared::Requirement;
use declared::{Declared, Resolution};
pub use number::Number;
use rustc_hash::FxHashSet;
pub use statements::{Statement, statements};

use super::list::TaskList;
use crate::source::paths::{REQUIREMENTS_MD, SPEC_MD};
use crate::source::{Source, Span};

/// With this many different ones unknown, and most of their kind, they are of another numbering.
const MANY_UNKNOWN: usize = 3;
/// With this many uncovered, and over a third of all, the list does not try to cite each.
const MANY_UNCOVERED: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub enum RequirementKind {
    /// `_Requirements: 4.5_`
    Requirement,
    /// `[US4]`
    Story,
    /// `FR-018`
    Functional,
}

impl RequirementKind {
    pub const ALL: [Self; 3] = [Self::Requirement, Self::Story, Self::Functional];

    /// The name of the file that declares them.
    pub fn file(self) -> &'static str {
        match self {
            Self::Requirement => REQUIREMENTS_MD,
            Self::Story | Self::Functional => SPEC_MD,
        }
    }

    /// Those that can be nothing else.
    pub fn citations(self, list: &TaskList) -> Vec<Citation> {
        Citations::find(list, self).firm
    }
}

/// How one kind of citation fits its file.
pub struct Trace {
    pub kind: RequirementKind,
    pub source: Arc<Source>,
    pub unknown: Vec<Unknown>,
    pub uncovered: Vec<Requirement>,
    resolved: usize,
}

pub struct Unknown {
    pub citation: Citation,
    /// The nearest thing in the file, and what to say of it.
    pub nearest: (Span, String),
}

impl Trace {
    /// A file is read only if the list cites it. Nothing comes of one whose format is in doubt.
    pub fn all(list: &TaskList, read: impl Fn(&str) -> Option<Arc<Source>>) -> Vec<Self> {
        let mut traces = Vec::new();
        for kind in RequirementKind::ALL {
            let citations = Citations::find(list, kind);
            if !citations.firm.is_empty()
                && let Some(source) = read(kind.file())
            {
                traces.extend(Self::new(list, kind, citations, &source));
            }
        }
        let unknown: usize = traces.iter().map(|trace| trace.unknown.len()).sum();
        if unknown > traces.iter().map(|trace| trace.resolved).sum() {
            return Vec::new();
        }
        traces.retain(|trace| !trace.has_another_numbering());
        traces
    }

    fn new(
        list: &TaskList,
        kind: RequirementKind,
        citations: Citations,
        source: &Arc<Source>,
    ) -> Option<Self> {
        let declared = Declared::read(&source.text, kind)?;
        let mut trace = Self {
            kind,
            source: Arc::clone(source),
            unknown: Vec::new(),
            uncovered: uncovered(list, &declared, &citations),
            resolved: 0,
        };
        for citation in citations.firm {
            match declared.resolve(&citation.number) {
                Resolution::Missing { nearest, note } => trace.unknown.push(Unknown {
                    citation,
                    nearest: (nearest, note),
                }),
                Resolution::Known => trace.resolved += 1,
            }
        }
        Some(trace)
    }

    fn has_another_numbering(&self) -> bool {
        let different: FxHashSet<_> = self
            .unknown
            .iter()
            .map(|unknown| &unknown.citation.number)
            .collect();
        self.unknown.len() > self.resolved && different.len() >= MANY_UNKNOWN
    }
}

fn uncovered(list: &TaskList, declared: &Declared, citations: &Citations) -> Vec<Requirement> {
    let wholes = declared.whole_ones();
    let uncovered: Vec<Requirement> = wholes
        .filter(|whole| !citations.covers(list, whole) && !declared.is_met_already(whole))
        .cloned()
        .collect();
    let is_cited_only_in_part =
        uncovered.len() >= MANY_UNCOVERED && 3 * uncovered.len() > declared.whole_ones().count();
    if is_cited_only_in_part || declared.has_rival(&citations.covered) {
        return Vec::new();
    }
    uncovered
}
