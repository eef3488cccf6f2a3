//! One thing as the common ancestor and the two branches have it.

#[derive(Clone, Copy, Default)]
pub struct Sides<T> {
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

impl<T> Sides<T> {
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Sides<U> {
        Sides {
            base: convert(self.base),
            ours: convert(self.ours),
            theirs: convert(self.theirs),
        }
    }

    pub fn try_map<U>(self, convert: impl FnMut(T) -> Option<U>) -> Option<Sides<U>> {
        let Sides { base, ours, theirs } = self.map(convert);
        Some(Sides {
            base: base?,
            ours: ours?,
            theirs: theirs?,
        })
    }

    pub fn as_ref(&self) -> Sides<&T> {
        Sides {
            base: &self.base,
            ours: &self.ours,
            theirs: &self.theirs,
        }
    }

    pub fn as_mut(&mut self) -> Sides<&mut T> {
        Sides {
            base: &mut self.base,
            ours: &mut self.ours,
            theirs: &mut self.theirs,
        }
    }

    pub fn into_array(self) -> [T; 3] {
        [self.base, self.ours, self.theirs]
    }

    pub fn zip<U>(self, other: Sides<U>) -> Sides<(T, U)> {
        Sides {
            base: (self.base, other.base),
            ours: (self.ours, other.ours),
            theirs: (self.theirs, other.theirs),
        }
    }

    pub fn all(self, test: impl FnMut(T) -> bool) -> bool {
        self.into_array().into_iter().all(test)
    }

    /// The one that changed, unless both did and differently.
    pub fn only_change(self) -> Option<T>
    where
        T: PartialEq,
    {
        if self.ours == self.base {
            Some(self.theirs)
        } else if self.theirs == self.base || self.theirs == self.ours {
            Some(self.ours)
        } else {
            None
        }
    }
}

impl Sides<bool> {
    pub fn or(self, other: Self) -> Self {
        self.zip(other).map(|(one, other)| one || other)
    }
}
