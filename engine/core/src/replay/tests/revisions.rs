//! One game in three versions, to show that each kind of change keeps old replays playing.

use bytemuck::{Pod, Zeroable};

use crate::replay::{Playback, Replay, ReplayWriter};
use crate::ruleset::{Int, Ruleset};
use crate::{Game, Input, Mode, Pool, Setup, Simulation, Standing, State, Step, Value};

#[derive(serde::Serialize, serde::Deserialize)]
struct Rules {
    pay: Int<1, 100>,
}

impl Ruleset for Rules {}

#[derive(Clone, Copy, Pod, Zeroable, Value)]
#[repr(C)]
struct Purse {
    gold: u32,
}

#[derive(Clone, Copy, Pod, Zeroable, Value)]
#[repr(C)]
struct LaterPurse {
    #[since(2)]
    interest: u32,
    gold: u32,
}

#[derive(Clone, Copy, Pod, Zeroable, Value)]
#[repr(C)]
struct Loan {
    #[since(2)]
    gold: u32,
}

macro_rules! version {
    ($game:ident, $part:ident, $purse:ty, $revision:literal, $rules:literal, $step:expr $(, $pool:ident)?) => {
        struct $game(u32, u16);

        #[derive(State)]
        struct $part {
            purse: $purse,
            $($pool: Pool<Loan>,)?
        }

        impl Game for $game {
            const NAME: &'static str = "bank";
            const REVISION: u16 = $revision;
            const TICK_RATE: u32 = 30;
            const MODES: &'static [Mode] = &[Mode { name: "save", min_players: 1, max_players: 1 }];
            const RULESETS: &'static [(&'static str, &'static str)] = &[("standard", $rules)];

            type Rules = Rules;
            type Part = $part;
            type Cache = ();
            type Message = ();
            type Held = ();
            type Command = u8;
            type Event = ();

            fn new(setup: &Setup, rules: Rules) -> Result<Self, String> {
                Ok(Self(rules.pay.get(), setup.revision))
            }

            fn start(&self) -> Vec<$part> {
                vec![$part { purse: Zeroable::zeroed() $(, $pool: Pool::new(1))? }]
            }

            fn cache(&self, _: &$part) {}

            fn step(&self, part: &mut $part, (): &mut (), _: &mut Step<'_, Self>) {
                let step: fn(&mut $purse, u32, u16) = $step;
                step(&mut part.purse, self.0, self.1);
            }

            fn is_over(&self, part: &$part) -> bool {
                part.purse.gold > 1000
            }

            fn standings(&self, _: &[$part]) -> Vec<Standing> {
                Vec::new()
            }
        }
    };
}

version!(First, FirstPart, Purse, 1, "pay = 3", |purse, pay, _| purse.gold += pay);
version!(Rebalanced, RebalancedPart, Purse, 1, "pay = 7", |purse, pay, _| purse.gold += pay);
version!(
    Revised,
    RevisedPart,
    LaterPurse,
    2,
    "pay = 7",
    |purse, pay, revision| {
        if revision >= 2 {
            purse.interest = purse.gold / 100;
        }
        purse.gold += pay + purse.interest;
    },
    loans
);
// The same change, made without regard for old matches.
version!(Careless, CarelessPart, Purse, 1, "pay = 3", |purse, pay, _| purse.gold +=
    pay + purse.gold / 100);

fn record<G: Game>() -> Replay {
    let setup = Setup::new::<G>("save", 1, 1).unwrap();
    let (mut simulation, mut writer) =
        (Simulation::<G>::new(&setup).unwrap(), ReplayWriter::create(Vec::new(), &setup).unwrap());
    while !simulation.world().is_over() {
        writer.push(&[Input::IDLE], &[], simulation.step(&[Input::IDLE], &[])).unwrap();
    }
    Replay::from_bytes(
        writer.finish(simulation.checkpoint(), &simulation.world().outcome()).unwrap(),
    )
    .unwrap()
}

fn verifies<G: Game>(replay: &Replay) -> bool {
    let mut playback = Playback::<G>::new(replay).unwrap();
    while playback.advance() {}
    playback.mismatch().is_none()
}

#[test]
fn a_replay_outlives_new_balance_new_logic_a_new_field_and_a_new_pool() {
    let [old, rebalanced, revised] =
        [record::<First>(), record::<Rebalanced>(), record::<Revised>()];
    assert_eq!([old.frames().0, rebalanced.frames().0], [334, 143]);
    assert!(revised.frames() < rebalanced.frames() && verifies::<Revised>(&revised));
    assert!(
        verifies::<Rebalanced>(&old) && verifies::<Revised>(&old) && !verifies::<Careless>(&old)
    );
    let world = crate::World::<Revised>::new(old.setup()).unwrap();
    assert_eq!(world.with_image(crate::Frame(1), &[3, 0, 0, 0]).unwrap().parts()[0].purse.gold, 3);
    let refusal = Playback::<First>::new(&revised).err().unwrap().to_string();
    assert!(refusal.contains("newer version"), "{refusal}");
}
