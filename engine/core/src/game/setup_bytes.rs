//! How a [`Setup`] is serialized. One that format 1 can hold, with the flat hash and no lineup, has the
//! bytes that it has there. So old replays keep their hashes and signatures.

use std::borrow::Cow;
use std::marker::PhantomData;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Lineup, Player, Setup, StateHash};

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
    Format2(Option<Player>, Lineup, StateHash),
}

fn fits_format_1(lineup: &Lineup, state_hash: StateHash) -> bool {
    lineup.is_empty() && state_hash == StateHash::Flat
}

impl Serialize for Setup {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let referee = self.referee.clone();
        let end = match fits_format_1(&self.lineup, self.state_hash) {
            true => referee.map_or(End::Nothing, End::Referee),
            false => End::Format2(referee, self.lineup.clone(), self.state_hash),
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
        let (referee, lineup, state_hash) = match packed.end {
            End::Nothing => (None, Lineup::default(), StateHash::Flat),
            End::Referee(referee) => (Some(referee), Lineup::default(), StateHash::Flat),
            End::Format2(_, lineup, state_hash) if fits_format_1(&lineup, state_hash) => {
                return Err(Error::custom("a setup that fits format 1 has that form"));
            }
            End::Format2(referee, lineup, state_hash) => (referee, lineup, state_hash),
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
            state_hash,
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
