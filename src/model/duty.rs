//! What a list asks of a task. Every command and rule goes by this one answer.

/// A task's status says how far it has come, and this says whether anyone need finish it. The
/// variants are in order, from the most that can be asked to the least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Duty {
    #[default]
    Required,
    /// A check that the list's tool adds everywhere, and that nobody promised. It is not offered, and holds nothing up.
    Routine,
    /// Nothing waits for it, and it is offered only when no other work is left.
    Optional,
    /// Given up. It is neither counted nor offered.
    Withdrawn,
}

impl Duty {
    /// Whether the list is unfinished while such a task is open.
    pub fn is_counted(self) -> bool {
        self < Self::Optional
    }
}
