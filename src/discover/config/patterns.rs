//! The path patterns of one key.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::source::{SpecId, paths};

#[derive(Default)]
pub struct Patterns {
    /// From the root, with no slash at either end.
    pub texts: Vec<String>,
    set: GlobSet,
}

impl Patterns {
    /// An error comes with the index of its pattern.
    pub fn new<'w>(
        written: impl Iterator<Item = &'w str>,
    ) -> Result<Self, (usize, globset::Error)> {
        let mut set = GlobSetBuilder::new();
        let mut texts = Vec::new();
        for (index, pattern) in written.enumerate() {
            let text = pattern.trim_start_matches("./").trim_matches('/');
            let glob = GlobBuilder::new(text)
                .literal_separator(true)
                .backslash_escape(true)
                .build();
            set.add(glob.map_err(|error| (index, error))?);
            texts.push(text.to_owned());
        }
        let set = set.build().map_err(|error| (0, error))?;
        Ok(Self { texts, set })
    }

    pub fn is_empty(&self) -> bool {
        self.texts.is_empty()
    }

    pub fn is_match(&self, path: &str) -> bool {
        !self.is_empty() && self.set.is_match(path)
    }

    /// Whether a pattern that ends in `.md` matches.
    pub fn names_list(&self, path: &str) -> bool {
        let mut matches = (!self.is_empty() && path.ends_with(".md"))
            .then(|| self.set.matches(path))
            .into_iter()
            .flatten();
        matches.any(|index| self.texts[index].ends_with(".md"))
    }

    /// For each pattern of lists, the folder above its first wildcard.
    pub fn list_folders(&self) -> impl Iterator<Item = &str> {
        let lists = self.texts.iter().filter(|text| text.ends_with(".md"));
        let literal = lists.filter_map(|text| text.split(['*', '?', '[', '{', '\\']).next());
        literal
            .map(paths::parent)
            .filter(|folder| !folder.is_empty())
    }

    /// Whether one matches a file of the spec, its folder or a folder above.
    pub fn covers(&self, spec: &SpecId) -> bool {
        !self.covering(spec).is_empty()
    }

    /// The patterns that cover none of the specs.
    pub fn unmatched(&self, specs: &[SpecId]) -> Vec<&str> {
        let mut is_used = vec![false; self.texts.len()];
        for index in specs
            .iter()
            .filter(|_| !self.is_empty())
            .flat_map(|spec| self.covering(spec))
        {
            is_used[index] = true;
        }
        let unused = self
            .texts
            .iter()
            .zip(is_used)
            .filter(|(_, is_used)| !is_used);
        unused.map(|(text, _)| text.as_str()).collect()
    }

    fn covering(&self, spec: &SpecId) -> Vec<usize> {
        let twin = spec.twin();
        let paths = paths::ancestors(spec.list()).chain(twin.as_deref());
        paths.flat_map(|path| self.set.matches(path)).collect()
    }
}
