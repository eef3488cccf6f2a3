//! Parents and subtasks, by index. Nothing here recurses, since tasks may nest without limit.

#[derive(Clone, Copy, Debug, Default)]
struct Place {
    parent: Option<usize>,
    top: usize,
    /// Its position in the preorder, and how many positions it and its descendants take.
    first: usize,
    size: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Tree {
    places: Vec<Place>,
    preorder: Vec<usize>,
}

impl Tree {
    /// Where parents form a loop, one task of it is left with no parent.
    pub fn new(parents: impl Iterator<Item = Option<usize>>) -> Self {
        let mut places: Vec<Place> = parents
            .map(|parent| Place {
                parent,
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
        let mut preorder = vec![0; places.len()];
        for &task in &parents_first {
            places[task].top = task;
            if let Some(parent) = places[task].parent {
                places[task].first += places[parent].first;
                places[task].top = places[parent].top;
            }
            preorder[places[task].first] = task;
        }
        Self { places, preorder }
    }

    /// Tasks with no subtasks.
    pub fn flat(tasks: usize) -> Self {
        Self::new(std::iter::repeat_n(None, tasks))
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn parent(&self, task: usize) -> Option<usize> {
        self.places[task].parent
    }

    pub fn ancestors(&self, task: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(task), |&task| self.parent(task))
    }

    /// The top-level task that this one is, or is part of.
    pub fn top(&self, task: usize) -> usize {
        self.places[task].top
    }

    pub fn top_level(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&task| self.parent(task).is_none())
    }

    pub fn is_leaf(&self, task: usize) -> bool {
        self.places[task].size == 1
    }

    pub fn children(&self, task: usize) -> impl Iterator<Item = usize> + Clone {
        let mut rest = &self.family(task)[1..];
        std::iter::from_fn(move || {
            let child = *rest.first()?;
            rest = &rest[self.places[child].size..];
            Some(child)
        })
    }

    /// The task and everything below it.
    pub fn family(&self, task: usize) -> &[usize] {
        let Place { first, size, .. } = self.places[task];
        &self.preorder[first..first + size]
    }

    /// Whether `task` is `ancestor` or stands below it.
    pub fn is_within(&self, task: usize, ancestor: usize) -> bool {
        let Place { first, size, .. } = self.places[ancestor];
        (first..first + size).contains(&self.places[task].first)
    }

    /// Every task, each before its subtasks.
    pub fn top_down(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.preorder.iter().copied()
    }

    pub fn bottom_up(&self) -> impl Iterator<Item = usize> {
        self.top_down().rev()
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
        let tree = Tree::new([Some(2), Some(0), None, Some(2), None].into_iter());
        assert_eq!(tree.children(2).collect::<Vec<_>>(), [0, 3]);
        assert_eq!(tree.top_down().collect::<Vec<_>>(), [2, 0, 1, 3, 4]);
        assert!(tree.is_within(1, 2) && !tree.is_within(4, 2) && tree.top(1) == 2);
    }

    #[test]
    fn a_loop_of_parents_is_cut() {
        let tree = Tree::new([Some(1), Some(0), Some(2)].into_iter());
        assert_eq!(tree.top_level().collect::<Vec<_>>(), [1, 2]);
    }
}
