//! Bends a wished-for order of tasks to their waits.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use petgraph::Direction::Incoming;
use petgraph::algo::toposort;

use super::events::Events;
use super::{Graph, node};
use crate::model::{Numbered, Tree};

impl<I: Numbered> Graph<I> {
    /// The same tasks, with each one that comes too late moved to just before the first that needs
    /// it. With a cycle no order is right, and they stay as they are.
    pub fn in_working_order(&self, tree: &Tree<I>, wished: &[I]) -> Vec<I> {
        if self.waits == 0 {
            return wished.to_vec();
        }
        let events = Events::new(self, tree).edges;
        let Ok(waiters_first) = toposort(&events, None) else {
            return wished.to_vec();
        };
        let mut places = vec![None; events.node_count()];
        for (place, &task) in wished.iter().enumerate() {
            places[task.into()] = Some(place);
        }
        // An event is due at the earliest place of any task that needs it.
        let mut due: Vec<usize> = places
            .iter()
            .map(|place| place.unwrap_or(usize::MAX))
            .collect();
        for &event in &waiters_first {
            for awaited in events.neighbors(event) {
                due[awaited.index()] = due[awaited.index()].min(due[event.index()]);
            }
        }

        let by_urgency = |event: usize| Reverse((due[event], places[event], event));
        let mut unmet: Vec<usize> = events
            .node_indices()
            .map(|event| events.neighbors(event).count())
            .collect();
        let free = (0..unmet.len()).filter(|&event| unmet[event] == 0);
        let mut free: BinaryHeap<_> = free.map(by_urgency).collect();
        let mut order = Vec::with_capacity(wished.len());
        while let Some(Reverse((_, place, event))) = free.pop() {
            if place.is_some() {
                order.push(event.into());
            }
            for waiter in events.neighbors_directed(node(event), Incoming) {
                unmet[waiter.index()] -= 1;
                if unmet[waiter.index()] == 0 {
                    free.push(by_urgency(waiter.index()));
                }
            }
        }
        order
    }
}
