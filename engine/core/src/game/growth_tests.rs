//! A game gains a character after its release.

use crate::replay::{Replay, verify};
use crate::test_games::recorded;
use crate::{Frame, Setup, Wish, World, ruleset};

/// One version of a game that draws heroes, counts them and sums their power.
macro_rules! version {
    ($name:ident, $revision:literal, $rules:literal, { $($hero:tt)* }, { $($field:tt)* }, { $($start:tt)* }) => {
        #[allow(unreachable_pub, dead_code, reason = "the macros declare more than is used")]
        mod $name {
            use crate::ruleset::{Every, Int, Ruleset};
            use crate::*;

            terms! { Hero { Knight, Archer, $($hero)* } }
            tables! { Rules { power: Every<Hero, Int<1, 99>>, } }
            impl Ruleset for Rules {}

            #[derive(State)]
            pub(super) struct Hall {
                pub(super) last: Tag<Hero>,
                drawn: PerChoice<Hero, u32, { Hero::COUNT }>,
                $($field)*
                power: u32,
                rng: Rng,
            }

            pub(super) struct Draw(Rules);

            impl SimpleGame for Draw {
                const NAME: &'static str = "draw";
                const REVISION: u16 = $revision;
                const MODES: &'static [Mode] = &[Mode { name: "solo", min_players: 1, max_players: 1 }];
                const RULESETS: &'static [(&'static str, &'static str)] = &[("standard", $rules)];
                const PICKS: &'static [PickSlot] = &[PickSlot::of::<Hero>("hero")];
                type Rules = Rules;
                type State = Hall;
                type Held = ();
                type Command = ();
                type Event = ();

                fn new(_: &Setup, rules: Rules) -> Result<Self, String> {
                    Ok(Self(rules))
                }

                fn start(&self) -> Hall {
                    let (last, drawn) = Default::default();
                    Hall { last, drawn, power: 0, rng: Rng::new(1, 1), $($start)* }
                }

                fn step(&self, hall: &mut Hall, _: &mut Step<'_, Self>) {
                    let heroes = self.0.power.keys();
                    let hero = heroes[hall.rng.below(heroes.len() as u32) as usize];
                    hall.last = hero.into();
                    hall.drawn[hero] += 1;
                    hall.power += self.0.power[hero].get();
                }

                fn is_over(&self, hall: &Hall) -> bool {
                    hall.power > 500
                }

                fn standings(&self, hall: &Hall) -> Vec<Standing> {
                    Standing::by_score([hall.power.into()])
                }

                fn bot(&self, _: Seat, _: BotLevel, _: u64) -> Option<Box<dyn Bot<Self>>> {
                    Some(Box::new(test_games::Idler))
                }
            }
        }
    };
}

version!(released, 1, "power = { knight = 2, archer = 3 }", {}, {}, {});
version!(
    grown, 2, "power = { knight = 2, archer = 3, medic = 7 }",
    { #[since(2)] Medic, },
    { #[since(2)] ward: Space, },
    { ward: Space::new(4) }
);

#[test]
fn an_old_replay_keeps_its_hashes_and_the_name_of_its_rules() {
    let setup = Setup::new::<released::Draw>("solo", 1, 1).unwrap();
    let replay = Replay::from_bytes(recorded::<released::Draw>(&setup, 999, &[])).unwrap();
    assert!(replay.frames() > Frame(150));
    assert_eq!(verify::<grown::Draw>(&replay, |_| ()).unwrap().mismatch, None);
    assert_eq!(setup.relabelled::<grown::Draw>().ruleset_name, "standard");
    let state = World::<grown::Draw>::new(&setup).unwrap().to_json();
    assert_eq!(state["drawn"].to_string(), r#"{"knight":0,"archer":0}"#);
}

#[test]
fn only_a_new_match_has_the_new_character_and_it_must_have_its_numbers() {
    let (old, new) =
        (Setup::new::<released::Draw>("solo", 1, 1), Setup::new::<grown::Draw>("solo", 1, 1));
    let (old, new) = (old.unwrap(), new.unwrap());
    let medic = [Wish::parse::<grown::Draw>("medic").unwrap()];
    assert!(new.clone().with_lineup::<grown::Draw>(&medic).is_ok());
    assert!(old.clone().with_lineup::<grown::Draw>(&medic).is_err());

    let mut world = World::<grown::Draw>::new(&new).unwrap();
    (0..30).for_each(|_| world.step(&[crate::Input::IDLE]));
    assert!(world.to_json()["drawn"]["medic"].as_u64() > Some(0));
    let error = ruleset::admit::<grown::Draw>(&old.ruleset).unwrap_err().to_string();
    assert!(error.contains("power: missing key `medic`"), "{error}");

    let mut world = World::<grown::Draw>::new(&old).unwrap();
    world.state_mut().last = grown::Hero::Medic.into();
    assert!(world.check().unwrap_err().to_string().contains("2 stands for none of knight, archer"));
}
