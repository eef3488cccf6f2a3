//! One view of a spec's tasks, from whichever of its files are sound: statuses, hierarchy and who waits for whom.

use std::ops::Range;

use crate::compare::Comparison;
use crate::model::graph::{Graph, Target};
use crate::model::{JsonTask, Status, TaskFile, TaskList, Tree};
use crate::source::Span;
use crate::spec::Spec;
use crate::syntax::markdown::{Prerequisite, id};

#[derive(Clone, Copy, Debug)]
pub enum Origin {
    Markdown(Span),
    Json {
        stored: usize,
        field: &'static str,
        index: usize,
    },
}

#[derive(Debug)]
pub struct Card<'s> {
    pub id: &'s str,
    pub listed: Option<usize>,
    pub stored: Option<usize>,
    /// The JSON's where the markdown agrees with it. Unknown if neither file states one.
    pub status: Option<Status>,
    pub is_ticked: bool,
}

impl Card<'_> {
    pub fn is_done(&self) -> bool {
        self.is_ticked || self.status.is_some_and(Status::is_done)
    }
}

pub struct Board<'s> {
    /// Left out when it is generated, since the JSON is then the whole truth.
    pub list: Option<&'s TaskList<'s>>,
    pub file: Option<&'s TaskFile<'s>>,
    /// The markdown's tasks in their order, then those that only the JSON has.
    pub cards: Vec<Card<'s>>,
    pub tree: Tree,
    pub graph: Graph<Origin>,
    /// Prerequisites in the markdown that name no task, each with the task that declares it.
    pub unknown_prerequisites: Vec<(usize, &'s Prerequisite<'s>)>,
    card_of_stored: Vec<usize>,
}

pub fn compare(spec: &Spec) -> Option<Comparison> {
    Some(Comparison::new(spec.sound_list()?, spec.sound_file()?))
}

impl<'s> Board<'s> {
    pub fn new(spec: &'s Spec, comparison: Option<&Comparison>) -> Self {
        let file = spec.sound_file();
        let list = spec
            .sound_list()
            .filter(|list| !list.is_generated || file.is_none());
        let comparison = comparison.filter(|_| list.is_some());
        let mut cards = list.map_or_else(Vec::new, |list| listed_cards(list, file, comparison));
        let stored_tasks = file.map_or(&[][..], |file| &file.tasks).iter().enumerate();
        let card_of = |(stored, task): (usize, &'s JsonTask)| {
            comparison
                .and_then(|comparison| comparison.listed_of[stored])
                .unwrap_or_else(|| {
                    let (id, status) = (&*task.id, task.status);
                    cards.push(Card {
                        id,
                        listed: None,
                        stored: Some(stored),
                        status,
                        is_ticked: false,
                    });
                    cards.len() - 1
                })
        };
        let card_of_stored: Vec<usize> = stored_tasks.map(card_of).collect();
        let tree = Tree::new(cards.iter().map(|card| match card.listed {
            Some(listed) => list?.tree.parent(listed),
            None => Some(card_of_stored[file?.tree.parent(card.stored?)?]),
        }));
        let (graph, unknown_prerequisites) = (Graph::default(), Vec::new());
        let mut board = Self {
            list,
            file,
            cards,
            tree,
            graph,
            unknown_prerequisites,
            card_of_stored,
        };
        board.add_stored_waits();
        board.add_listed_waits();
        board
    }

    /// The card of the JSON's task with this id.
    pub fn find_stored(&self, id: &str) -> Option<usize> {
        Some(self.card_of_stored[self.file?.find(id)?])
    }

    pub fn stored(&self, card: usize) -> Option<&'s JsonTask<'s>> {
        Some(&self.file?.tasks[self.cards[card].stored?])
    }

    /// The id by which the JSON knows the task.
    pub fn stored_id(&self, card: usize) -> &'s str {
        self.stored(card)
            .map_or(self.cards[card].id, |task| &task.id)
    }

    pub fn description(&self, card: usize) -> &'s str {
        let listed = self
            .list
            .zip(self.cards[card].listed)
            .map(|(list, listed)| list.description(listed));
        listed
            .or_else(|| self.stored(card)?.description.as_deref())
            .unwrap_or_default()
    }

    pub fn blocker(&self, card: usize) -> Option<&'s str> {
        let listed = self
            .list
            .zip(self.cards[card].listed)
            .and_then(|(list, listed)| list.blocker(listed));
        listed
            .map(|blocker| blocker.reason)
            .or_else(|| self.stored(card)?.blocker.as_deref())
    }

    fn add_stored_waits(&mut self) {
        for (stored, task) in self
            .file
            .map_or(&[][..], |file| &file.tasks)
            .iter()
            .enumerate()
        {
            let blocked_by = task
                .blocked_by
                .iter()
                .flatten()
                .map(|item| ("parallelization/blocked_by", item));
            for (field, item) in
                blocked_by.chain(task.depends_on.iter().map(|item| ("depends_on", item)))
            {
                if let Some(awaited) = self.find_stored(&item.text) {
                    self.add_wait(
                        self.card_of_stored[stored],
                        awaited,
                        Origin::Json {
                            stored,
                            field,
                            index: item.index,
                        },
                    );
                }
            }
        }
    }

    fn add_listed_waits(&mut self) {
        let Some(list) = self.list else { return };
        let mut positions = Vec::new();
        for (waiter, prerequisite) in
            (0..list.tasks.len()).flat_map(|t| list.prerequisites(t).map(move |p| (t, p)))
        {
            let origin = Origin::Markdown(prerequisite.span);
            let is_known = match &prerequisite.last {
                None => list
                    .find(prerequisite.first)
                    .map(|awaited| self.add_wait(waiter, awaited, origin))
                    .is_some(),
                Some(last) => {
                    if positions.is_empty() {
                        positions = self.sort_ids(list);
                    }
                    let run = self.run_between(list, prerequisite.first, last);
                    self.add_run(waiter, run.clone(), &positions, origin);
                    !run.is_empty()
                }
            };
            if !is_known {
                self.unknown_prerequisites.push((waiter, prerequisite));
            }
        }
    }

    /// A wait for a task's own parent or subtask says nothing new. A wait for itself is a cycle.
    fn add_wait(&mut self, waiter: usize, awaited: usize, origin: Origin) {
        if waiter == awaited
            || !(self.tree.is_within(waiter, awaited) || self.tree.is_within(awaited, waiter))
        {
            self.graph.add(waiter, Target::One(awaited), origin);
        }
    }

    /// Adds the stretches of the run that are not of the waiter's own line.
    fn add_run(&mut self, waiter: usize, run: Range<usize>, positions: &[usize], origin: Origin) {
        let own_line = self
            .tree
            .ancestors(waiter)
            .chain(self.tree.family(waiter).iter().copied());
        let holes = own_line
            .filter_map(|card| positions.get(card).copied())
            .filter(|at| run.contains(at));
        let mut holes: Vec<usize> = holes.chain([run.end]).collect();
        holes.sort_unstable();
        let mut start = run.start;
        for hole in holes {
            if start < hole {
                self.graph.add(waiter, Target::Run(start..hole), origin);
            }
            start = hole + 1;
        }
    }

    /// Fills in the graph's order of ids, and returns each task's position in it.
    fn sort_ids(&mut self, list: &TaskList) -> Vec<usize> {
        self.graph.sorted = (0..list.tasks.len()).collect();
        self.graph
            .sorted
            .sort_by_cached_key(|&task| id::sort_key(list.tasks[task].id));
        let mut positions = vec![0; list.tasks.len()];
        self.graph
            .sorted
            .iter()
            .enumerate()
            .for_each(|(position, &task)| positions[task] = position);
        positions
    }

    fn run_between(&self, list: &TaskList, first: &str, last: &str) -> Range<usize> {
        let own_ids = list
            .find(first)
            .zip(list.find(last))
            .map(|(a, b)| (list.tasks[a].id, list.tasks[b].id));
        let (first, last) = own_ids
            .filter(|(a, b)| id::depth(a) == id::depth(b))
            .unwrap_or((first, last));
        let (first, last) = (id::sort_key(first), id::sort_key(last));
        let key = |task: &usize| id::sort_key(list.tasks[*task].id);
        let start = self.graph.sorted.partition_point(|task| key(task) < first);
        let end = self.graph.sorted.partition_point(|task| key(task) <= last);
        if first.0 == last.0 {
            start..end.max(start)
        } else {
            0..0
        }
    }
}

fn listed_cards<'s>(
    list: &'s TaskList,
    file: Option<&TaskFile>,
    comparison: Option<&Comparison>,
) -> Vec<Card<'s>> {
    let card = |(listed, task): (usize, &crate::model::Task<'s>)| {
        let stored = comparison.and_then(|comparison| comparison.stored_of[listed]);
        let is_held = file
            .zip(stored)
            .is_some_and(|(file, stored)| file.tasks[stored].status.is_some());
        let is_blocked = task.stated == Some(Status::Blocked) && task.status != Some(Status::Pass);
        let shown = if is_blocked { task.stated } else { task.status };
        let status = comparison
            .filter(|_| is_held)
            .map(|comparison| comparison.settled[listed])
            .or(shown);
        let is_ticked = list.is_ticked(listed);
        Card {
            id: task.id,
            listed: Some(listed),
            stored,
            status,
            is_ticked,
        }
    };
    list.tasks.iter().enumerate().map(card).collect()
}
