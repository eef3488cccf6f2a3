//! Parents and subtasks, by index. Nothing here recurses, since tasks may nest without limit.

use crate::model::Numbered;

#[derive(Clone, Copy, Debug, Default)]
struct Place {
    parent: Option<usize>,
    top: usize,
    /// Its position in the preorder, and how many positions it and its descendants take.
    first: usize,
    size: usize,
}

#[derive(Clone, Debug)]
pub struct Tree<I = usize> {
    places: Vec<Place>,
    preorder: Vec<I>,
}

impl<I: Numbered> Default for Tree<I> {
    fn default() -> Self {
        Self::flat(0)
    }
}

impl<I: Numbered> Tree<I> {
    /// Where parents form a loop, one task of it is left with no parent.
    pub fn new(parents: impl Iterator<Item = Option<I>>) -> Self {
        let mut places: Vec<Place> = parents
            .map(|parent| Place {
                parent: parent.map(I::into),
                size: 1,
                ..Place::default()
            })
            .collect();
        let parents_first = order_parents_first(&mut places);
        for &task in parents_first.iter().rev() {
            if let Some(parent) = places[task].parent {
                places[parent].size += places[task].size;
            }
        }
        // Siblings keep their order: first the offset below the parent, then the position itself.
        let mut taken_below = vec![1; places.len()];
        let mut taken_at_top = 0;
        for place in &mut places {
            let taken = match place.parent {
                Some(parent) => &mut taken_below[parent],
                None => &mut taken_at_top,
            };
            place.first = *taken;
            *taken += place.size;
        }
        let mut preorder = vec![I::from(0); places.len()];
        for &task in &parents_first {
            places[task].top = task;
            if let Some(parent) = places[task].parent {
                places[task].first += places[parent].first;
                places[task].top = places[parent].top;
            }
            preorder[places[task].first] = task.into();
        }
        Self { places, preorder }
    }

    /// Tasks with no subtasks.
    pub fn flat(tasks: usize) -> Self {
        Self::new(std::iter::repeat_n(None, tasks))
    }

    /// The same tree in another numbering that has the same order.
    pub fn retyped<J: Numbered>(&self) -> Tree<J> {
        Tree {
            places: self.places.clone(),
            preorder: self.top_down().map(|task| J::from(task.into())).collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn parent(&self, task: I) -> Option<I> {
        self.place(task).parent.map(I::from)
    }

    pub fn ancestors(&self, task: I) -> impl Iterator<Item = I> {
        std::iter::successors(self.parent(task), |&task| self.parent(task))
    }

    /// The top-level task that this one is, or is part of.
    pub fn top(&self, task: I) -> I {
        self.place(task).top.into()
    }

    pub fn top_level(&self) -> impl Iterator<Item = I> {
        (0..self.len())
            .map(I::from)
            .filter(|&task| self.parent(task).is_none())
    }

    pub fn is_leaf(&self, task: I) -> bool {
        self.place(task).size == 1
    }

    pub fn children(&self, task: I) -> impl Iterator<Item = I> + Clone {
        let mut rest = &self.family(task)[1..];
        std::iter::from_fn(move || {
            let child = *rest.first()?;
            rest = &rest[self.place(child).size..];
            Some(child)
        })
    }

    /// The task and everything below it.
    pub fn family(&self, task: I) -> &[I] {
        let Place { first, size, .. } = self.place(task);
        &self.preorder[first..first + size]
    }

    /// Whether `task` is `ancestor` or stands below it.
    pub fn is_within(&self, task: I, ancestor: I) -> bool {
        let Place { first, size, .. } = self.place(ancestor);
        (first..first + size).contains(&self.place(task).first)
    }

    /// Every task, each before its subtasks.
    pub fn top_down(&self) -> impl DoubleEndedIterator<Item = I> {
        self.preorder.iter().copied()
    }

    pub fn bottom_up(&self) -> impl Iterator<Item = I> {
        self.top_down().rev()
    }

    fn place(&self, task: I) -> Place {
        self.places[task.into()]
    }
}

fn order_parents_first(places: &mut [Place]) -> Vec<usize> {
    const UNSEEN: usize = usize::MAX;
    let mut seen_from = vec![UNSEEN; places.len()];
    let mut order = Vec::with_capacity(places.len());
    for start in 0..places.len() {
        let climb_start = order.len();
        let mut next = Some(start);
        while let Some(task) = next
            && seen_from[task] == UNSEEN
        {
            seen_from[task] = start;
            order.push(task);
            next = places[task].parent;
            if next.is_some_and(|parent| seen_from[parent] == start) {
                places[task].parent = None;
            }
        }
        order[climb_start..].reverse();
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn children_keep_their_order_wherever_the_parent_stands() {
        let tree: Tree = Tree::new([Some(2), Some(0), None, Some(2), None].into_iter());
        assert_eq!(tree.children(2).collect::<Vec<_>>(), [0, 3]);
        assert_eq!(tree.top_down().collect::<Vec<_>>(), [2, 0, 1, 3, 4]);
        assert!(tree.is_within(1, 2) && !tree.is_within(4, 2) && tree.top(1) == 2);
    }

    #[test]
    fn a_loop_of_parents_is_cut() {
        let tree: Tree = Tree::new([Some(1), Some(0), Some(2)].into_iter());
        assert_eq!(tree.top_level().collect::<Vec<_>>(), [1, 2]);
    }
}
