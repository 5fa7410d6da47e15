//! The rulesets that a game comes with: today's, and those of its earlier releases.

use crate::Game;

/// A ruleset's name and its TOML text.
type Named = (&'static str, &'static str);

/// A game's [`RULESETS`](Game::RULESETS) and [`PAST_RULESETS`](Game::PAST_RULESETS).
#[derive(Clone, Copy, Debug)]
pub struct BuiltIns {
    current: &'static [Named],
    past: &'static [Named],
}

impl BuiltIns {
    /// Those of a game.
    pub fn of<G: Game>() -> Self {
        Self { current: G::RULESETS, past: G::PAST_RULESETS }
    }

    /// Each name with its text, today's first.
    pub fn all(self) -> impl Iterator<Item = Named> {
        self.current.iter().chain(self.past).copied()
    }

    /// The names, as a list for a message.
    pub fn names(self) -> String {
        self.all().map(|(name, _)| name).collect::<Vec<_>>().join(", ")
    }

    /// The ruleset of that name, in any letter case.
    pub fn find(self, name: &str) -> Option<Named> {
        self.all().find(|(known, _)| known.eq_ignore_ascii_case(name))
    }

    /// The text that a name meant under a rules revision.
    pub fn text_at(self, name: &str, revision: u16) -> Option<&'static str> {
        let valid_until = |&(known, text): &Named| {
            let (stem, last) = known.rsplit_once('-')?;
            let last: u16 = last.parse().ok()?;
            (stem.eq_ignore_ascii_case(name) && last >= revision).then_some((last, text))
        };
        let past = self.past.iter().filter_map(valid_until).min_by_key(|&(last, _)| last);
        past.map(|(_, text)| text).or_else(|| Some(self.find(name)?.1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_means_the_text_of_its_revision() {
        let built_in = BuiltIns {
            current: &[("standard", "new"), ("quick", "same")],
            past: &[("standard-3", "older"), ("standard-1", "oldest")],
        };
        let texts = |name| [1, 2, 3, 4].map(|revision| built_in.text_at(name, revision).unwrap());
        assert_eq!(texts("Standard"), ["oldest", "older", "older", "new"]);
        assert_eq!(texts("standard-1"), ["oldest"; 4]);
        assert_eq!(texts("quick"), ["same"; 4]);
        assert_eq!(built_in.text_at("standard-2", 1), None);
    }
}
