//! Kiro: an ordered list that may end in a block of waves.

use std::borrow::Cow;

use typed_index_collections::ti_vec;

use super::list::TaskList;
use super::{Format, Steps};
use crate::model::{ListIndex, Wave};
use crate::source::{Source, Span, paths};
use crate::syntax::json::{Cause, Document, Node, ParseError};
use crate::syntax::markdown::{self, Outline, Unnumbered, plain_words};

const ROOTS: [&str; 1] = [".kiro/specs"];
const BLOCK_TITLE: &str = "task dependency graph";

pub struct Kiro;

/// `{"waves": [{"id": 0, "tasks": ["1.1"]}]}`, in a fence. Spans are in `tasks.md`.
pub enum WaveBlock {
    /// In the order in which they run.
    Waves(Vec<BlockWave>),
    Broken(Span, Cause),
}

pub struct BlockWave {
    pub number: u64,
    /// Where each id stands, inside its quotes.
    pub ids: Vec<Span>,
}

impl Format for Kiro {
    fn recognises(&self, list: &Source) -> bool {
        paths::is_below_any(&list.path, &ROOTS)
            || (list.text.contains("\"waves\"") && self.has_block(list))
    }

    fn spec_roots(&self) -> &'static [&'static str] {
        &ROOTS
    }

    fn steps(&self, list: &TaskList) -> Option<Steps> {
        Some(match &list.wave_block {
            Some(WaveBlock::Waves(waves)) => steps_of(list, waves),
            _ => Steps::by_parent(list),
        })
    }

    /// A block of any other shape is someone's own, and is left alone.
    fn wave_block(&self, outline: &Outline, source: &Source) -> Option<WaveBlock> {
        let block = find_block(outline, &source.text)?;
        let json = Source::new(String::new(), Ok(source.text[block.range()].into()));
        let place = |span: Span| Span::new(block.start + span.start, block.start + span.end);
        let document = match Document::parse(&json) {
            Ok(document) => document,
            Err(ParseError::Syntax(span, cause)) => {
                return Some(WaveBlock::Broken(place(span), cause));
            }
            Err(_) => return None,
        };
        let mut waves = Vec::new();
        for wave in document.root().get("waves")?.elements() {
            let mut wave = read_wave(wave, &json.text)?;
            wave.ids = wave.ids.into_iter().map(place).collect();
            waves.push(wave);
        }
        (!waves.is_empty()).then_some(WaveBlock::Waves(waves))
    }
}

impl Kiro {
    fn has_block(&self, list: &Source) -> bool {
        let outline = markdown::outline(&list.text, self.grammar(), Unnumbered::AreChecks);
        self.wave_block(&outline, list).is_some()
    }
}

fn find_block(outline: &Outline, text: &str) -> Option<Span> {
    let mut blocks = outline.json_blocks.iter().copied();
    blocks.find(|block| {
        let json = text[block.range()].trim_start();
        json.starts_with('{') && json.contains("\"waves\"") && is_under_title(*block, outline, text)
    })
}

fn is_under_title(block: Span, outline: &Outline, text: &str) -> bool {
    let above = outline
        .entries
        .partition_point(|entry| entry.line.start < block.start);
    outline.entries[..above].last().is_some_and(|heading| {
        heading.heading_level().is_some()
            && plain_words(&text[heading.line.range()])
                .to_lowercase()
                .contains(BLOCK_TITLE)
    })
}

fn read_wave(wave: Node, json: &str) -> Option<BlockWave> {
    let number = wave.get("id").or(wave.get("wave"))?.whole_number(0)?;
    let tasks = wave.get("tasks")?;
    let mut ids = Vec::with_capacity(tasks.array_len()?);
    for id in tasks.elements() {
        let Cow::Borrowed(id) = id.string()? else {
            return None;
        };
        ids.push(Span::of(id, json));
    }
    Some(BlockWave { number, ids })
}

/// A parent stands for its subtasks, and a task that is listed twice runs in its first wave.
fn steps_of(list: &TaskList, waves: &[BlockWave]) -> Steps {
    let mut is_placed = ti_vec![false; list.tasks.len()];
    let mut steps = Steps {
        are_stated: true,
        ..Steps::default()
    };
    for wave in waves {
        let mut tasks = Vec::new();
        for listed in wave.ids.iter().filter_map(|&id| list.find(list.text(id))) {
            if is_placed[listed] {
                continue;
            }
            for &task in list.tree.family(listed) {
                if !std::mem::replace(&mut is_placed[task], true) && list.tree.is_leaf(task) {
                    tasks.push(task.combined());
                }
            }
        }
        steps.all.push(Wave {
            number: wave.number,
            tasks,
            minutes: None,
        });
    }
    steps.outside = list
        .indices()
        .filter(|&task| !is_placed[task] && list.tree.is_leaf(task))
        .map(ListIndex::combined)
        .collect();
    steps
}
