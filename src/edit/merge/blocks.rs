//! A list as a merge sees it: every heading, box and status line, with what it belongs to and the
//! other lines that belong to it.

use std::borrow::Cow;

use typed_index_collections::TiVec;

use crate::compare::{Candidate, Candidates};
use crate::formats::list::TaskList;
use crate::model::{ListIndex, Status, Tree};
use crate::source::{Span, lines};
use crate::syntax::markdown::{Entry, Mark, after_list_marker};

pub struct Block<'a> {
    /// Nothing for a checklist item, a status line or a heading that is no task.
    pub task: Option<ListIndex>,
    /// Its parent task, or else the box or heading that it stands beneath.
    pub holder: Option<usize>,
    pub line: Line<'a>,
    /// By its own box, or for a heading by its status line or checklist.
    pub is_done: bool,
    /// What a tick of it vouches for.
    pub words: String,
    /// The lines beneath it that have words and are no blocks, trimmed.
    pub details: Vec<&'a str>,
    /// How many of those are bullets, other than labels such as `Estimate: 2h`.
    pub bullets: usize,
}

/// The first line of a block, from its box or else from its start.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub span: Span,
    /// Its box, or all of a status line.
    pub mark: &'a str,
    /// Up to the end of its id.
    pub lead: &'a str,
    pub rest: &'a str,
    pub is_blocked: bool,
    pub is_started: bool,
    pub is_finished: bool,
}

impl<'a> Line<'a> {
    fn new(list: &TaskList<'a>, entry: &Entry) -> Self {
        let start = Span::new(entry.line.start, entry.line.start);
        let checkbox = entry.checkbox();
        let mark = checkbox.map_or(start, |checkbox| checkbox.span);
        let id_end = entry
            .id
            .map_or(mark.end, |id| Span::of(id, &list.source.text).end);
        // The punctuation after an id changes with its depth.
        let after_id = list.text(Span::new(id_end, entry.line.end));
        let rest = after_id.trim_start_matches(['.', ':', ')']);
        let is_blocked = !entry.blockers.is_empty();
        let says = |mark| !is_blocked && checkbox.is_some_and(|checkbox| checkbox.mark == mark);
        Self {
            span: Span::new(mark.start, entry.line.end),
            mark: list.text(mark),
            lead: list.text(Span::new(mark.end, entry.line.end - rest.len())),
            rest,
            is_blocked,
            is_started: says(Mark::Started),
            is_finished: says(Mark::Ticked),
        }
    }

    fn of_status(list: &TaskList, line: &'a str, task: ListIndex) -> Self {
        let status = list.tasks[task].own_status;
        Self {
            span: Span::of(line, &list.source.text),
            mark: line,
            lead: "",
            rest: "",
            is_blocked: false,
            is_started: status == Some(Status::InProgress),
            is_finished: status == Some(Status::Pass),
        }
    }

    pub fn state(self) -> (String, bool) {
        (self.mark.to_ascii_lowercase(), self.is_blocked)
    }
}

/// In the order of their lines.
pub fn read<'a>(list: &TaskList<'a>) -> Vec<Block<'a>> {
    let mut reader = Reader {
        list,
        blocks: Vec::new(),
        sections: Vec::new(),
        boxes: Vec::new(),
    };
    let all = &list.outline.entries;
    let mut task_of = vec![None; all.len()];
    for (index, task) in list.tasks.iter_enumerated() {
        task_of[task.entry] = Some(index);
    }
    let mut entries = all.iter().zip(task_of).peekable();
    // All of the file stands beneath its title, so the title tells nothing apart.
    let titles = all.iter().filter(|entry| entry.heading_level() == Some(1));
    if titles.count() == 1 {
        entries.next_if(|(entry, task)| entry.heading_level() == Some(1) && task.is_none());
    }
    for line in lines(&list.source.text) {
        let end = Span::of(line, &list.source.text).end;
        match entries.next_if(|(entry, _)| entry.line.start < end) {
            Some((entry, task)) => reader.entry(entry, task, indent(line)),
            None if line.contains(char::is_alphanumeric) => reader.detail(line),
            None => {}
        }
    }
    with_parents_as_holders(reader.blocks, list)
}

fn is_bullet_of_work(line: &str) -> bool {
    let words = after_list_marker(line).and_then(|rest| rest.strip_prefix(' '));
    let first = words.and_then(|words| words.split_whitespace().next());
    first.is_some_and(|first| {
        let is_aside = first.starts_with('_') && !first.starts_with("__");
        !is_aside && (!first.contains([':', '：']) || first.contains("TODO"))
    })
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

struct Reader<'r, 'a> {
    list: &'r TaskList<'a>,
    blocks: Vec<Block<'a>>,
    /// The open headings by their level, and the open boxes by their indentation.
    sections: Vec<(usize, usize)>,
    boxes: Vec<(usize, usize)>,
}

impl<'a> Reader<'_, 'a> {
    fn entry(&mut self, entry: &Entry, task: Option<ListIndex>, indent: usize) {
        let (block, line) = (self.blocks.len(), Line::new(self.list, entry));
        if let Some(level) = entry.heading_level() {
            self.sections.retain(|&(above, _)| above < level);
            let holder = self.holder_at(0);
            self.push(task, holder, line);
            self.sections.push((level, block));
        } else {
            let holder = self.holder_at(indent);
            self.push(task, holder, line);
            self.boxes.push((indent, block));
        }
    }

    fn detail(&mut self, line: &'a str) {
        let holder = self.holder_at(indent(line));
        let line = line.trim();
        if let Some((heading, task)) = self.heading_with_status(line) {
            let line = Line::of_status(self.list, line, task);
            self.push(None, Some(heading), line);
        } else if let Some(holder) = holder {
            self.blocks[holder].bullets += usize::from(is_bullet_of_work(line));
            self.blocks[holder].details.push(line);
        }
    }

    /// The heading whose status line this is, and its task.
    fn heading_with_status(&self, line: &str) -> Option<(usize, ListIndex)> {
        let text = &self.list.source.text;
        let line = Span::of(line, text).range();
        self.sections.iter().find_map(|&(_, heading)| {
            let task = self.blocks[heading].task?;
            let word = Span::of(self.list.entry(task).status_word?, text);
            line.contains(&word.start).then_some((heading, task))
        })
    }

    /// Closes the boxes that a line with this indentation is not beneath.
    fn holder_at(&mut self, indent: usize) -> Option<usize> {
        let open = self.boxes.partition_point(|&(above, _)| above < indent);
        self.boxes.truncate(open);
        let &(_, holder) = self.boxes.last().or(self.sections.last())?;
        Some(holder)
    }

    fn push(&mut self, task: Option<ListIndex>, holder: Option<usize>, line: Line<'a>) {
        self.blocks.push(Block {
            task,
            holder,
            line,
            is_done: task.map_or(line.is_finished, |task| {
                self.list.tasks[task].own_status == Some(Status::Pass)
            }),
            words: task.map_or_else(
                || line.rest.replace("~~", "¬"),
                |task| self.list.words(task),
            ),
            details: Vec::new(),
            bullets: 0,
        });
    }
}

/// An id says whose subtask a task is, wherever it stands.
fn with_parents_as_holders<'a>(mut blocks: Vec<Block<'a>>, list: &TaskList) -> Vec<Block<'a>> {
    let block_of: TiVec<ListIndex, usize> = (0..blocks.len())
        .filter(|&block| blocks[block].task.is_some())
        .collect();
    for (task, &block) in block_of.iter_enumerated() {
        if let Some(parent) = list.tree.parent(task) {
            blocks[block].holder = block_of.get(parent).copied();
        }
    }
    blocks
}

/// Each block for the matcher. One that has no id is looked for beneath its holder.
pub fn candidates<'c>(blocks: &[Block<'c>], list: &'c TaskList) -> Candidates<'c> {
    let (mut candidates, mut parents) = (TiVec::new(), Vec::new());
    for block in blocks {
        let (candidate, is_top_level) = match block.task {
            Some(task) if !list.has_line_id(task) => (
                Candidate::of_task(list, task),
                list.tree.parent(task).is_none(),
            ),
            Some(task) => (Candidate::unnumbered(list.description(task)), false),
            None => {
                let words = block.line.rest.trim_start_matches('#').trim();
                (Candidate::unnumbered(words), false)
            }
        };
        candidates.push(candidate);
        parents.push(block.holder.filter(|_| !is_top_level));
    }
    Candidates {
        tasks: candidates,
        tree: Cow::Owned(Tree::new(parents.into_iter())),
    }
}
