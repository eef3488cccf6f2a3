//! `tidy`: the live lists that need a decision, and the answers that settle one.

use jiff::Timestamp;
use serde::Serialize;

use super::{Outcome, Workspace, WriteOptions};
use crate::analysis::{Spec, SpecFiles};
use crate::diagnostic::Error;
use crate::edit::Refusal;
use crate::edit::close::close;
use crate::edit::tracker::{Side, settle};
use crate::edit::update::tick_all;
use crate::engine::Engine;
use crate::evidence::{Fact, Survey};
use crate::formats::list::stated_words;
use crate::formats::tracker::Stage;
use crate::model::ListIndex;
use crate::plan::{Count, Holders, Progress};
use crate::rules::{self, Disagreement};
use crate::source::text::{list as listed, quoted};
use crate::source::{SpecId, in_parallel};
use crate::syntax::markdown::Closed;
use crate::versions::ProjectView;

/// In the order in which lists are asked about.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    LooksDone,
    Tracker,
    SaysFinished,
    Idle,
    Unarchived,
}

/// One list as it stands.
pub struct Case {
    /// As they were read. An answer holds for these alone.
    files: SpecFiles,
    /// Sorted. It needs no decision if there is none.
    pub reasons: Vec<Reason>,
    pub count: Count,
    pub last_changed: Option<Timestamp>,
    pub open: Vec<OpenTask>,
    /// The open boxes outside any task, and the lines that were not read.
    pub other_open: Vec<String>,
    /// Why the list as a whole may have shipped.
    pub guess: Option<String>,
    /// What its tracker, its own status and its ticked parents say.
    pub remarks: Vec<String>,
    pub dispute: Option<Dispute>,
    /// Why its tasks cannot be ticked.
    pub fault: Option<String>,
    /// The command by which its tool archives it.
    pub archiver: Option<&'static str>,
}

pub struct OpenTask {
    pub id: String,
    pub description: String,
    pub evidence: Vec<Fact>,
    /// Those of a heading, which a tick would have to tick too.
    pub open_checks: usize,
}

/// The same for all lists that disagree with one tracker in the same way.
#[derive(PartialEq)]
pub struct Dispute {
    tracker: String,
    /// The list's and the tracker's. Nothing for a finished plan whose entry is open.
    pub stages: Option<[Stage; 2]>,
}

pub enum Answer<'a> {
    Tick(&'a [&'a OpenTask]),
    Close(Closed, &'a str),
    Right(Side),
}

impl Case {
    pub fn id(&self) -> &SpecId {
        &self.files.id
    }

    pub fn likely_done(&self) -> Vec<&OpenTask> {
        self.open
            .iter()
            .filter(|task| !task.evidence.is_empty())
            .collect()
    }
}

/// One sitting. It reads the history and searches the code only once.
pub struct Tidying<'t> {
    workspace: &'t Workspace<'t>,
    view: ProjectView<'t>,
    now: Timestamp,
    idle_seconds: i64,
    pub specs: Vec<SpecId>,
}

impl<'t> Tidying<'t> {
    pub fn new(
        workspace: &'t Workspace<'t>,
        now: Timestamp,
        idle_days: u32,
    ) -> Result<Self, Error> {
        let idle_seconds = i64::from(idle_days) * 24 * 60 * 60;
        Ok(Self {
            specs: workspace.targets()?.specs,
            view: workspace.view(),
            workspace,
            now,
            idle_seconds,
        })
    }

    /// Those that need a decision, the most telling first, and the paths of those that cannot be read. `tick`
    /// is called once for each spec.
    pub fn cases(&self, tick: impl Fn() + Sync) -> (Vec<Case>, Vec<&str>) {
        self.workspace.search_names(&self.view, &self.specs);
        let all = in_parallel(&self.specs, |id| {
            tick();
            self.view.finder.with_spec(id, |spec| {
                let is_unread = !spec.is_archived() && !spec.is_reviewable();
                (
                    self.assess(spec).filter(|case| !case.reasons.is_empty()),
                    is_unread.then_some(id.path()),
                )
            })
        });
        let (cases, unread): (Vec<_>, Vec<_>) = all.into_iter().unzip();
        let mut cases: Vec<Case> = cases.into_iter().flatten().collect();
        cases.sort_by_key(|case| case.reasons[0]);
        (cases, unread.into_iter().flatten().collect())
    }

    /// From the files as they are now. Nothing if the list is no longer live.
    pub fn afresh(&self, id: &SpecId) -> Option<Case> {
        self.workspace.snapshots.work_tree.look_afresh();
        self.workspace
            .disk()
            .with_spec(id, |spec| self.assess(spec))
    }

    pub fn answer(&self, case: &Case, answer: &Answer) -> Outcome {
        let options = WriteOptions {
            now: self.now,
            force: false,
            is_dry_run: false,
        };
        self.workspace.write(case.id(), options, |spec, options| {
            if !spec.files.says_the_same_as(&case.files) {
                return Err(Refusal::new(
                    "it changed while the question was on screen",
                    "look at it again, and answer again",
                ));
            }
            match *answer {
                Answer::Tick(tasks) => {
                    let ids = tasks.iter().map(|task| &*task.id);
                    let mut edit = tick_all(spec, ids.clone(), true, options)?;
                    // A tick takes the blocker's words away, so they are shown once more.
                    let blocked = ids.filter_map(|id| {
                        let list = spec.list.as_ref()?;
                        let reason = &list.blocker(list.find(id)?)?.reason;
                        Some(format!("{id} was blocked by \"{reason}\"").into())
                    });
                    edit.remarks.extend(blocked);
                    Ok(Some(edit))
                }
                Answer::Close(how, reason) => close(spec, how, reason, options).map(Some),
                Answer::Right(side) => settle(spec, side),
            }
        })
    }

    fn assess(&self, whole: &Spec) -> Option<Case> {
        let lenient = whole.read_leniently();
        let spec = lenient.as_ref().unwrap_or(whole);
        let list = spec
            .sound_list()
            .filter(|_| spec.is_editable() && !spec.is_archived())?;
        let engine = Engine::new(&self.view);
        let findings = engine.check_only(&[&rules::TRACKER_DRIFT, &rules::FINISHED_EARLY], spec);
        let has = |check: &rules::Check| findings.iter().any(|finding| check.made(finding));
        let progress = Progress::new(spec, &Holders::default(), self.now.as_second());
        let is_in_doubt = progress.is_active() || has(&rules::FINISHED_EARLY);
        let survey = if is_in_doubt {
            engine.likely_done(spec)
        } else {
            Survey::default()
        };
        let last_changed = self.workspace.last_changed(spec.id(), &self.view);
        let is_old = last_changed
            .is_some_and(|then| self.now.as_second() - then.as_second() >= self.idle_seconds);
        let archiver = list
            .format
            .archiver()
            .filter(|_| progress.is_finished() && !progress.tasks.is_empty());
        let reasons = [
            (
                Reason::LooksDone,
                survey.warrants_warning() || !survey.evidence.is_empty(),
            ),
            (Reason::Tracker, has(&rules::TRACKER_DRIFT)),
            (Reason::SaysFinished, has(&rules::FINISHED_EARLY)),
            (Reason::Idle, progress.is_active() && is_old),
            (Reason::Unarchived, archiver.is_some()),
        ];
        let in_list = progress
            .open
            .iter()
            .filter_map(|&task| spec.markdown_task(task));
        let open = in_list.filter(|&task| list.tree.is_leaf(task)).map(|task| {
            let from = survey.evidence.partition_point(|one| one.task < task);
            let own = survey.evidence[from..]
                .iter()
                .take_while(|one| one.task == task);
            OpenTask {
                id: list.id(task).to_owned(),
                description: list.description(task).to_owned(),
                evidence: own.map(|one| one.fact.clone()).collect(),
                open_checks: list.open_checklist(task).count(),
            }
        });
        let dispute = rules::disagreement(spec)
            .zip(spec.files.tracked.as_ref())
            .map(|(disagreement, tracked)| Dispute {
                tracker: tracked.file.path.clone(),
                stages: match disagreement {
                    Disagreement::Stages { own, tracked } => Some([own.stage, tracked]),
                    Disagreement::OpenEntry => None,
                },
            });
        let mut others = list.open_boxes();
        others.extend(
            list.unread_lines()
                .iter()
                .map(|miss| list.source.line(list.source.position(miss.span.start).line)),
        );
        others.sort_unstable();
        others.dedup();
        let mut remarks: Vec<String> = findings
            .iter()
            .map(|finding| finding.message.clone())
            .collect();
        if let Some(words) = stated_words(&list.source.text).filter(|_| remarks.is_empty()) {
            remarks.push(format!(
                "its own status is {}",
                quoted(words.trim_end_matches('*'))
            ));
        }
        let is_ahead = |&task: &ListIndex| {
            list.is_ticked(task) && list.tree.children(task).any(|child| list.is_open(child))
        };
        let ahead: Vec<&str> = list
            .indices()
            .filter(is_ahead)
            .map(|task| list.id(task))
            .collect();
        if !ahead.is_empty() {
            remarks.push(format!(
                "ticked, but with open subtasks: {}",
                listed(ahead, "and")
            ));
        }
        Some(Case {
            files: whole.files.clone(),
            reasons: reasons
                .into_iter()
                .filter(|&(_, holds)| holds)
                .map(|(reason, _)| reason)
                .collect(),
            count: progress.progress,
            last_changed,
            open: open.collect(),
            other_open: others
                .into_iter()
                .map(|line| list.text(line).to_owned())
                .collect(),
            guess: rules::describe_guess(&survey),
            dispute: dispute.filter(|_| has(&rules::TRACKER_DRIFT)),
            remarks,
            fault: lenient.is_some().then(|| rules::why_unreadable(whole)),
            archiver,
        })
    }
}
