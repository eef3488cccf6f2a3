//! A list's evidence, kept by its tasks' words so that it follows them while someone types.

use rustc_hash::FxHashMap;

use crate::commands::Workspace;
use crate::diagnostic::Finding;
use crate::engine::Engine;
use crate::model::{ListIndex, Status};
use crate::rules::{self, UNTICKED_WORK};
use crate::source::SpecId;
use crate::versions::ProjectView;

/// A list that has `unticked-work`.
pub struct StaleList {
    pub(super) id: SpecId,
    /// The one for the whole list.
    finding: Finding,
    evidence: FxHashMap<String, Vec<String>>,
}

impl StaleList {
    /// For the task of this list that has these words.
    pub(super) fn evidence_for(&self, words: &str) -> Option<&Vec<String>> {
        self.evidence.get(words)
    }
}

impl Workspace<'_> {
    /// Nothing for a finding of another rule.
    pub(super) fn stale_list(&self, view: &ProjectView, finding: &Finding) -> Option<StaleList> {
        let id = finding
            .spec
            .as_ref()
            .filter(|_| UNTICKED_WORK.made(finding))?;
        view.finder.with_spec(id, |spec| {
            let lenient = spec.read_leniently();
            let spec = lenient.as_ref().unwrap_or(spec);
            let mut evidence: FxHashMap<String, Vec<String>> = FxHashMap::default();
            for one in Engine::new(view).likely_done(spec).evidence {
                let words = spec.sound_list()?.description(one.task).to_owned();
                evidence
                    .entry(words)
                    .or_default()
                    .push(rules::describe_evidence(&one.fact));
            }
            Some(StaleList {
                id: id.clone(),
                finding: finding.clone(),
                evidence,
            })
        })
    }

    /// A finding for each task that has evidence and is still open, in the list as it is now.
    pub(super) fn mark_tasks(&self, stale: &StaleList) -> Vec<Finding> {
        self.finder().with_spec(&stale.id, |spec| {
            let lenient = spec.read_leniently();
            let Some(list) = lenient
                .as_ref()
                .unwrap_or(spec)
                .sound_list()
                .filter(|_| !spec.is_archived())
            else {
                return Vec::new();
            };
            let ignored = list.ignored_rules();
            let is_ignored =
                |task: Option<ListIndex>| ignored.contains(&(task, UNTICKED_WORK.rule.id));
            let open = list.indices().filter(|&task| {
                list.is_open(task) && list.tasks[task].status == Some(Status::Pending)
            });
            // A guess about the whole list stands at its first open task.
            let open = open.take(if stale.evidence.is_empty() {
                1
            } else {
                usize::MAX
            });
            let mark = |task: ListIndex| {
                let mut finding = Finding {
                    main: list.label_line(task, ""),
                    related: Vec::new(),
                    ..stale.finding.clone()
                };
                if !stale.evidence.is_empty() {
                    let first = stale.evidence_for(list.description(task))?.first()?;
                    finding.message =
                        format!("task {} is open, but looks done: {first}", list.name(task));
                    finding.help =
                        "tick it if it is finished, or run `taskdrift tidy` for all such tasks"
                            .into();
                    finding.tasks = Some(vec![list.id(task).to_owned()]);
                    finding.fields = vec![list.description(task).to_owned()];
                }
                finding.task(list.id(task));
                Some(finding)
            };
            open.filter(|&task| !is_ignored(Some(task)) && !is_ignored(None))
                .filter_map(mark)
                .collect()
        })
    }
}
