//! Groups for any stretch of one sequence of tasks, at a cost that does not grow with its width.

use std::ops::Range;

use super::Graph;
use crate::model::Numbered;

/// A segment tree: slot `n` is the group of slots `2n` and `2n + 1`, and the tasks come last.
pub struct Ranges {
    slots: Vec<usize>,
}

impl Ranges {
    pub fn new<I: Numbered>(
        graph: &mut Graph<I>,
        sequence: impl ExactSizeIterator<Item = I>,
    ) -> Self {
        let length = sequence.len();
        let mut slots = vec![0; length];
        slots.extend(sequence.map(I::into));
        for slot in (1..length).rev() {
            slots[slot] = graph.add_group([slots[2 * slot], slots[2 * slot + 1]]);
        }
        Self { slots }
    }

    /// Adds the group of the tasks at these places in the sequence.
    pub fn add_group<I: Numbered>(&self, graph: &mut Graph<I>, places: Range<usize>) -> usize {
        let length = self.slots.len() / 2;
        let mut left = places.start + length;
        let mut right = places.end + length;
        let mut members = Vec::new();
        while left < right {
            if left % 2 == 1 {
                members.push(self.slots[left]);
            }
            if right % 2 == 1 {
                members.push(self.slots[right - 1]);
            }
            left = left.div_ceil(2);
            right /= 2;
        }
        graph.add_group(members)
    }
}
