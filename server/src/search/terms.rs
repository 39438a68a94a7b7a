//! Text as the terms that it is found by: words, and pairs of characters in scripts without spaces.

use std::collections::BTreeSet;

use baton_engine::form::typed::folded;

/// A longer word is found by its beginning.
const MAX_WORD: usize = 32;
/// A query's word of at least this many characters also finds the words that begin with it.
const MIN_PREFIX: usize = 3;
const MAX_QUERY_TERMS: usize = 12;

pub type Terms = BTreeSet<String>;

/// What a query asks of a text.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wanted {
    pub term: String,
    /// Any term that begins with it will do.
    pub prefix: bool,
}

pub fn index(text: &str, terms: &mut Terms) {
    for run in runs(text) {
        match run {
            Run::Word(word) => terms.extend([word]),
            // The last character stands alone, so that each character begins a term.
            Run::Unspaced(run) => terms.extend((0..run.len()).map(|at| run[at..].iter().take(2).collect::<String>())),
        }
    }
}

pub fn query(text: &str) -> Vec<Wanted> {
    let mut wanted = Vec::new();
    for run in runs(text) {
        match run {
            Run::Word(term) => {
                let prefix = term.chars().count() >= MIN_PREFIX && !term.chars().any(char::is_numeric);
                wanted.push(Wanted { term, prefix });
            }
            Run::Unspaced(run) if run.len() == 1 => wanted.push(Wanted { term: run.iter().collect(), prefix: true }),
            Run::Unspaced(run) => {
                wanted.extend(run.windows(2).map(|pair| Wanted { term: pair.iter().collect(), prefix: false }));
            }
        }
    }
    wanted.truncate(MAX_QUERY_TERMS);
    wanted
}

impl Wanted {
    pub fn is_in(&self, terms: &Terms) -> bool {
        let next = terms.range(self.term.clone()..).next();
        next.is_some_and(|term| if self.prefix { term.starts_with(&self.term) } else { *term == self.term })
    }
}

enum Run {
    Word(String),
    Unspaced(Vec<char>),
}

fn runs(text: &str) -> Vec<Run> {
    let characters: Vec<char> = folded(text).collect();
    let class = |character: char| character.is_alphanumeric().then(|| is_unspaced(character));
    let runs = characters.chunk_by(|&a, &b| class(a) == class(b));
    runs.filter_map(|run| {
        Some(if class(run[0])? { Run::Unspaced(run.to_vec()) } else { Run::Word(run.iter().take(MAX_WORD).collect()) })
    })
    .collect()
}

/// Thai, kana, Han and Hangul.
fn is_unspaced(character: char) -> bool {
    matches!(character as u32, 0x0e00..=0x0e7f | 0x3040..=0x30ff | 0x3400..=0x9fff | 0xac00..=0xd7af | 0xf900..=0xfaff | 0x20000..=0x3ffff)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds(asked: &str, text: &str) -> bool {
        let mut terms = Terms::new();
        index(text, &mut terms);
        query(asked).iter().all(|wanted| wanted.is_in(&terms))
    }

    #[test]
    fn words_are_found_in_any_case_width_and_order() {
        for asked in ["taxi", "AIRPORT taxi", "ｔａｘｉ", "airp", "Zürich", " t2 "] {
            assert!(finds(asked, "Taxi to ZÜRICH airport, T2"), "{asked}");
        }
        for asked in ["axi", "ta", "taxi hotel", "t"] {
            assert!(!finds(asked, "Taxi to ZÜRICH airport, T2"), "{asked}");
        }
    }

    #[test]
    fn any_stretch_of_chinese_is_found() {
        for asked in ["上海", "出差报销", "上", "销", "q3 报销", "海出"] {
            assert!(finds(asked, "Q3上海出差报销"), "{asked}");
        }
        for asked in ["北京", "海上", "上差"] {
            assert!(!finds(asked, "Q3上海出差报销"), "{asked}");
        }
    }
}
