//! Merges the values of a `tasks.json`: objects by key, tasks and waves by id, lists of strings as sets.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::Sides;
use crate::model::Status;
use crate::source::time::Moment;

/// Which side wins a true conflict.
#[derive(Clone, Copy)]
pub enum Favour {
    Ours,
    Theirs,
}

pub struct Merger<'m> {
    pub favour: Favour,
    /// The ids of the tasks whose status follows from their subtasks.
    pub parents: &'m FxHashSet<&'m str>,
}

impl Merger<'_> {
    /// A side that lacks the value has nothing. `path` holds the keys and ids that lead here.
    pub fn merge(&self, sides: Sides<Option<&Value>>, path: &mut Vec<String>) -> Option<Value> {
        if let Some(only_change) = sides.settle() {
            return only_change.cloned();
        }
        let both = sides.ours.zip(sides.theirs);
        let merged = both.and_then(|(ours, theirs)| match (ours, theirs) {
            (Value::Object(_), Value::Object(_)) => Some(Value::Object(
                self.merge_parts(sides.map(members), path).collect(),
            )),
            (Value::Array(_), Value::Array(_)) => Some(
                self.merge_parts(sides.try_map(elements)?, path)
                    .map(|(_, element)| element)
                    .collect(),
            ),
            _ => self.reconcile(ours, theirs, path).cloned(),
        });
        merged.or_else(|| match self.favour {
            Favour::Ours => sides.ours.cloned(),
            Favour::Theirs => sides.theirs.cloned(),
        })
    }

    /// Keeps our order, with each part that only they have after the part that it follows on their side.
    fn merge_parts(
        &self,
        sides: Sides<Parts>,
        path: &mut Vec<String>,
    ) -> impl Iterator<Item = (String, Value)> + use<> {
        let by_key = sides.as_ref().map(|parts| {
            parts
                .iter()
                .map(|(key, value)| (key, *value))
                .collect::<FxHashMap<_, _>>()
        });
        let mut followers: FxHashMap<Option<&String>, Vec<&String>> = FxHashMap::default();
        let mut last_shared = None;
        for (key, _) in &sides.theirs {
            if by_key.ours.contains_key(key) {
                last_shared = Some(key);
            } else {
                followers.entry(last_shared).or_default().push(key);
            }
        }
        let anchors = [None]
            .into_iter()
            .chain(sides.ours.iter().map(|(key, _)| Some(key)));
        let keys = anchors.flat_map(|anchor| {
            anchor
                .into_iter()
                .chain(followers.remove(&anchor).into_iter().flatten())
        });
        let merge = |key: &String| {
            path.push(key.clone());
            let merged = self.merge(by_key.as_ref().map(|parts| parts.get(key).copied()), path);
            path.pop().zip(merged)
        };
        keys.filter_map(merge).collect::<Vec<_>>().into_iter()
    }

    /// Both sides changed a field that only records or sums up work, so neither is wrong.
    fn reconcile<'v>(
        &self,
        ours: &'v Value,
        theirs: &'v Value,
        path: &[String],
    ) -> Option<&'v Value> {
        let seconds = |value: &Value| Some(Moment::parse(value.as_str()?)?.seconds);
        let pick = |takes_theirs: bool| if takes_theirs { theirs } else { ours };
        match path.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["updated" | "markdown_generated"] | ["tasks", _, "completed_at"] => {
                Some(pick(seconds(theirs)? > seconds(ours)?))
            }
            ["created"] | ["tasks", _, "started_at"] => {
                Some(pick(seconds(theirs)? < seconds(ours)?))
            }
            ["tasks", _, "attempts" | "duration_minutes"]
            | [
                "execution_strategy",
                "waves",
                _,
                "estimated_duration_minutes",
            ] => Some(pick(theirs.as_f64()? > ours.as_f64()?)),
            ["summary", key] if crate::model::totals::Field::from_key(key).is_some() => Some(ours),
            ["tasks", id, "progress_percent"] if self.parents.contains(id) => Some(ours),
            ["tasks", id, "status"] if self.parents.contains(id) => Some(pick(
                theirs == Status::Blocked.name() || theirs == Status::Skipped.name(),
            )),
            _ => None,
        }
    }
}

type Parts<'v> = Vec<(String, &'v Value)>;

fn members(object: Option<&Value>) -> Parts<'_> {
    object
        .and_then(Value::as_object)
        .into_iter()
        .flatten()
        .map(|(key, value)| (key.clone(), value))
        .collect()
}

/// Nothing unless each element has a name of its own.
fn elements(array: Option<&Value>) -> Option<Parts<'_>> {
    let named = |element| {
        let name = crate::syntax::json::identity(element);
        Some((
            name.as_str()
                .map(str::to_owned)
                .or_else(|| (name != element).then(|| name.to_string()))?,
            element,
        ))
    };
    let parts: Parts = array
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
        .map(named)
        .collect::<Option<_>>()?;
    (parts
        .iter()
        .map(|(name, _)| name)
        .collect::<FxHashSet<_>>()
        .len()
        == parts.len())
    .then_some(parts)
}
