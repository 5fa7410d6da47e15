//! A game that changes its pools in every way that a game can.

#![allow(unreachable_pub, reason = "the macros declare public types")]

use serde::{Deserialize, Serialize};

use crate::ruleset::NoRules;
use crate::*;

/// With the other runs, this makes a tree of four levels.
pub(super) const CAPACITY: u16 = 14_000;

crate::records! {
    Item {
        value: u16,
        #[since(2)]
        newer: u16,
    }
}

#[derive(State)]
pub(super) struct Heap {
    first: Pool<Item>,
    second: Pool<Item>,
    named: HandlePool<Item>,
}

#[derive(State)]
pub(super) struct Bare {
    value: u32,
}

#[derive(State)]
pub(super) enum Part {
    Heap(Heap),
    Bare(Bare),
}

/// The first number chooses a pool.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Edit {
    Resize(u8, u16),
    Write(u8, u16, u16),
    Remove(u8, u16),
    /// Takes mutable access, and changes nothing.
    Touch(u8),
    /// The other pool becomes a clone of it.
    Copy(u8),
    Swap,
    Name(u16),
    /// Changes the part's variant, which a rollback cannot undo.
    Morph,
    Panic,
}

/// Each of two seats has a part.
pub(super) struct Churn {
    revision: u16,
}

impl Churn {
    pub(super) fn setup() -> Setup {
        Setup::new::<Self>("duel", 2, 1).unwrap()
    }

    fn heap() -> Part {
        let pool = || Pool::new(CAPACITY.into());
        Part::Heap(Heap { first: pool(), second: pool(), named: HandlePool::new(4) })
    }

    fn edit(&self, Heap { first, second, named }: &mut Heap, edit: Edit) {
        let item = |value| Item { value, newer: if self.revision >= 2 { !value } else { 0 } };
        let mut pools = [first, second];
        match edit {
            Edit::Resize(pool, len) => {
                let (pool, mut places) = (&mut pools[usize::from(pool)], 0..);
                pool.retain(|_| places.next() < Some(len));
                (pool.len() as u16..len).for_each(|value| pool.try_push(item(value % 3)).unwrap());
            }
            Edit::Write(pool, place, value) => {
                let pool = &mut pools[usize::from(pool)];
                if let Some(place) = usize::from(place).checked_rem(pool.len()) {
                    pool[place] = item(value);
                }
            }
            Edit::Remove(pool, place) => {
                let pool = &mut pools[usize::from(pool)];
                if let Some(place) = usize::from(place).checked_rem(pool.len()) {
                    pool.remove(place);
                }
            }
            Edit::Touch(pool) => pools[usize::from(pool)].retain(|_| true),
            Edit::Copy(from) => *pools[usize::from(1 - from)] = pools[usize::from(from)].clone(),
            Edit::Swap => {
                let [first, second] = pools;
                std::mem::swap(first, second);
            }
            Edit::Name(value) if named.insert(item(value)).is_none() => named.clear(),
            Edit::Name(_) | Edit::Morph | Edit::Panic => {}
        }
    }
}

impl Game for Churn {
    const NAME: &'static str = "churn";
    const REVISION: u16 = 2;
    const TICK_RATE: u32 = 30;
    const MODES: &'static [Mode] = &[Mode { name: "duel", min_players: 2, max_players: 2 }];

    type Rules = NoRules;
    type Part = Part;
    type Cache = ();
    type Message = ();
    type Held = ();
    type Command = Edit;
    type Event = ();

    fn new(setup: &Setup, _: NoRules) -> Result<Self, String> {
        Ok(Self { revision: setup.revision })
    }

    fn start(&self) -> Vec<Part> {
        vec![Self::heap(), Self::heap()]
    }

    fn cache(&self, _: &Part) {}

    fn part_of(&self, seat: Seat) -> PartId {
        PartId(seat.0)
    }

    fn step(&self, part: &mut Part, (): &mut (), step: &mut Step<'_, Self>) {
        match (step.command(step.seats()[0]), &mut *part) {
            // Unlike `panic!`, it prints nothing.
            (Some(Edit::Panic), _) => std::panic::resume_unwind(Box::new("as asked")),
            (Some(Edit::Morph), Part::Heap(_)) => *part = Part::Bare(Bare { value: 7 }),
            (Some(Edit::Morph), Part::Bare(_)) => *part = Self::heap(),
            (Some(edit), Part::Heap(heap)) => self.edit(heap, edit),
            _ => {}
        }
    }

    fn is_over(&self, _: &Part) -> bool {
        false
    }

    fn standings(&self, _: &[Part]) -> Vec<Standing> {
        Standing::by_score([0, 0])
    }
}
