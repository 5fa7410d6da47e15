//! How a [`Setup`] is serialized. A setup without a lineup has the bytes that it had before there
//! were lineups, so old replays keep their hashes and signatures.

use std::borrow::Cow;
use std::marker::PhantomData;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Lineup, Player, Setup};

/// No list in a setup is anywhere near this long.
const MAX_ITEMS: usize = 256;

#[derive(Serialize, Deserialize)]
struct Packed<'a> {
    match_id: [u8; 16],
    game: Cow<'a, str>,
    revision: u16,
    tick_rate: u32,
    mode: Cow<'a, str>,
    ruleset_name: Cow<'a, str>,
    ruleset: Cow<'a, str>,
    seed: u64,
    #[serde(deserialize_with = "short_list")]
    players: Vec<Player>,
    start_data: Cow<'a, [u8]>,
    end: End,
}

/// In postcard, the first two variants have the bytes of an `Option<Player>`.
#[derive(Serialize, Deserialize)]
enum End {
    Nothing,
    Referee(Player),
    Lineup(Option<Player>, Lineup),
}

impl Serialize for Setup {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let end = match self.referee.clone() {
            referee if !self.lineup.is_empty() => End::Lineup(referee, self.lineup.clone()),
            referee => referee.map_or(End::Nothing, End::Referee),
        };
        let packed = Packed {
            match_id: self.match_id,
            game: Cow::from(&self.game),
            revision: self.revision,
            tick_rate: self.tick_rate,
            mode: Cow::from(&self.mode),
            ruleset_name: Cow::from(&self.ruleset_name),
            ruleset: Cow::from(&self.ruleset),
            seed: self.seed,
            players: self.players.clone(),
            start_data: Cow::from(&self.start_data),
            end,
        };
        packed.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Setup {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let packed = Packed::deserialize(deserializer)?;
        let (referee, lineup) = match packed.end {
            End::Nothing => (None, Lineup::default()),
            End::Referee(referee) => (Some(referee), Lineup::default()),
            End::Lineup(_, lineup) if lineup.is_empty() => {
                return Err(Error::custom("an empty lineup is left out"));
            }
            End::Lineup(referee, lineup) => (referee, lineup),
        };
        Ok(Self {
            match_id: packed.match_id,
            game: packed.game.into(),
            revision: packed.revision,
            tick_rate: packed.tick_rate,
            mode: packed.mode.into(),
            ruleset_name: packed.ruleset_name.into(),
            ruleset: packed.ruleset.into(),
            seed: packed.seed,
            players: packed.players,
            start_data: packed.start_data.into(),
            referee,
            lineup,
        })
    }
}

/// Deserializes a list, but gives up on one that is far too long. An item can take two bytes packed
/// and 64 in memory, so a small file could otherwise exhaust memory.
pub(crate) fn short_list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    struct Bounded<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Bounded<T> {
        type Value = Vec<T>;

        fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            write!(formatter, "fewer than {MAX_ITEMS} items")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<T>, A::Error> {
            let items = std::iter::from_fn(|| list.next_element().transpose());
            let items: Vec<_> = items.take(MAX_ITEMS).collect::<Result<_, _>>()?;
            match items.len() < MAX_ITEMS {
                true => Ok(items),
                false => Err(Error::invalid_length(MAX_ITEMS, &self)),
            }
        }
    }

    deserializer.deserialize_seq(Bounded(PhantomData))
}
