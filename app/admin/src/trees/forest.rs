//! Nodes with parents, and the rows in which they are shown.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Item {
    pub key: String,
    pub name: String,
    pub parent: Option<String>,
    /// Nothing can go under it.
    pub leaf: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Row {
    pub item: Item,
    pub depth: usize,
    pub has_children: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Forest {
    items: BTreeMap<String, Item>,
    /// In the order in which they were given.
    children: BTreeMap<Option<String>, Vec<String>>,
}

impl FromIterator<Item> for Forest {
    fn from_iter<I: IntoIterator<Item = Item>>(items: I) -> Self {
        let mut forest = Self::default();
        for item in items {
            forest.children.entry(item.parent.clone()).or_default().push(item.key.clone());
            forest.items.insert(item.key.clone(), item);
        }
        forest
    }
}

impl Forest {
    pub fn get(&self, key: &str) -> Option<&Item> {
        self.items.get(key)
    }

    pub fn size(&self) -> usize {
        self.items.len()
    }

    /// A node, then those over it.
    pub fn upward(&self, key: &str) -> impl Iterator<Item = &Item> + use<'_> {
        successors(self.get(key), |item| self.get(item.parent.as_ref()?)).take(self.items.len())
    }

    pub fn may_hold(&self, parent: &str, child: &str) -> bool {
        self.get(parent).is_some_and(|parent| !parent.leaf) && self.upward(parent).all(|above| above.key != child)
    }

    /// From the top down, into the nodes that are open.
    pub fn rows(&self, is_open: impl Fn(&str) -> bool) -> Vec<Row> {
        let below = |parent: Option<&String>| self.children.get(&parent.cloned()).map_or(&[][..], Vec::as_slice);
        let mut pending: Vec<_> = below(None).iter().rev().map(|key| (key, 0)).collect();
        let mut rows = Vec::new();
        while let Some((key, depth)) = pending.pop() {
            let children = below(Some(key));
            rows.push(Row { item: self.items[key].clone(), depth, has_children: !children.is_empty() });
            if is_open(key) {
                pending.extend(children.iter().rev().map(|key| (key, depth + 1)));
            }
        }
        rows
    }

    /// The nodes whose name or key holds `words`, with those over them.
    pub fn search(&self, words: &str) -> Vec<Row> {
        let words = words.trim().to_lowercase();
        let found =
            self.items.values().filter(|item| format!("{} {}", item.name, item.key).to_lowercase().contains(&words));
        let shown: BTreeSet<_> = found.flat_map(|item| self.upward(&item.key)).map(|item| item.key.as_str()).collect();
        self.rows(|key| shown.contains(key)).into_iter().filter(|row| shown.contains(row.item.key.as_str())).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn company() -> Forest {
        let item = |(key, parent): (&str, Option<&str>)| Item {
            key: key.into(),
            parent: parent.map(Into::into),
            ..Item::default()
        };
        [("east", Some("sales")), ("sales", Some("all")), ("all", None), ("law", Some("all"))]
            .into_iter()
            .map(item)
            .collect()
    }

    fn outline(rows: Vec<Row>) -> Vec<String> {
        rows.into_iter().map(|row| format!("{}{}", " ".repeat(row.depth), row.item.key)).collect()
    }

    #[test]
    fn rows_follow_what_is_open_and_a_search_keeps_the_way_down() {
        assert_eq!(outline(company().rows(|_| true)), ["all", " sales", "  east", " law"]);
        assert_eq!(outline(company().rows(|key| key == "all")), ["all", " sales", " law"]);
        assert_eq!(outline(company().search(" EAS")), ["all", " sales", "  east"]);
    }

    #[test]
    fn nothing_goes_under_itself() {
        assert!(company().may_hold("law", "sales"));
        assert!(!company().may_hold("east", "sales") && !company().may_hold("sales", "sales"));
    }
}
