//! The waves that a `tasks.json` stores, and the one that each task is in.

use rustc_hash::FxHashMap;
use typed_index_collections::{TiVec, ti_vec};

use super::TaskFile;
use crate::diagnostic::Label;
use crate::formats::ArrayItem;
use crate::model::JsonIndex;

pub(super) const PLANNED_WAVES: &str = "execution_strategy/waves";
pub(super) const COMPUTED_WAVES: &str = "computed/waves";

#[derive(Debug)]
pub struct StoredWave<'a> {
    pub(super) index: usize,
    /// Its `wave_id`, or its `depth` among the computed waves of 4.0.
    pub number: u64,
    pub tasks: Vec<ArrayItem<'a>>,
    pub minutes: Option<f64>,
}

/// Where a wave lists an id.
#[derive(Clone, Copy)]
pub struct Seat<'f> {
    pub wave: &'f StoredWave<'f>,
    pub item: &'f ArrayItem<'f>,
}

/// How the waves list one task.
#[derive(Clone, Copy)]
pub enum Seating<'f> {
    Absent,
    Once(Seat<'f>),
    Twice {
        first: Seat<'f>,
        again: Seat<'f>,
    },
    /// Once, but the task itself names this other wave.
    Elsewhere {
        seat: Seat<'f>,
        named: u64,
    },
}

impl<'f> Seating<'f> {
    /// Nothing if the task's wave is in doubt.
    pub fn seat(self) -> Option<Seat<'f>> {
        match self {
            Self::Once(seat) => Some(seat),
            _ => None,
        }
    }
}

impl TaskFile<'_> {
    pub fn seats(&self) -> impl Iterator<Item = Seat<'_>> {
        self.waves
            .iter()
            .flat_map(|wave| wave.tasks.iter().map(move |item| Seat { wave, item }))
    }

    /// Each wave that has the number of an earlier one, after that one.
    pub fn repeated_waves(&self) -> Vec<[&StoredWave<'_>; 2]> {
        let mut first_with = FxHashMap::default();
        let mut repeats = Vec::new();
        for wave in &self.waves {
            let first = *first_with.entry(wave.number).or_insert(wave);
            if first.index != wave.index {
                repeats.push([first, wave]);
            }
        }
        repeats
    }

    /// For each task. Nothing without waves, or if two share a number, since no wave is then known.
    pub fn seating(&self) -> Option<TiVec<JsonIndex, Seating<'_>>> {
        if self.waves.is_empty() || !self.repeated_waves().is_empty() {
            return None;
        }
        let mut seating = ti_vec![Seating::Absent; self.tasks.len()];
        for seat in self.seats() {
            let Some(task) = self.find(&seat.item.text) else {
                continue;
            };
            seating[task] = match (seating[task], self.tasks[task].wave) {
                (Seating::Absent, Some(named))
                    if named != seat.wave.number && !self.has_computed_waves =>
                {
                    Seating::Elsewhere { seat, named }
                }
                (Seating::Absent, _) => Seating::Once(seat),
                (Seating::Once(first) | Seating::Elsewhere { seat: first, .. }, _) => {
                    Seating::Twice { first, again: seat }
                }
                (twice, _) => twice,
            };
        }
        Some(seating)
    }

    pub fn wave_number_key(&self) -> &'static str {
        if self.has_computed_waves {
            "depth"
        } else {
            "wave_id"
        }
    }

    pub fn label_seat(&self, seat: Seat, note: impl Into<String>) -> Label {
        let (waves, wave, item) = (self.waves_path(), seat.wave.index, seat.item.index);
        self.locator
            .value(&format!("/{waves}/{wave}/tasks/{item}"), note)
    }

    pub fn label_wave_number(&self, wave: &StoredWave, note: impl Into<String>) -> Label {
        let (waves, key) = (self.waves_path(), self.wave_number_key());
        self.locator
            .value(&format!("/{waves}/{}/{key}", wave.index), note)
    }

    pub(super) fn first_wave_number(&self) -> u64 {
        if self.has_computed_waves { 0 } else { 1 }
    }

    pub(super) fn waves_path(&self) -> &'static str {
        if self.has_computed_waves {
            COMPUTED_WAVES
        } else {
            PLANNED_WAVES
        }
    }
}
