//! Saves, whole campaigns, and any commands at all.

use gemlock_core::{BotLevel, Rng};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::state::Building;

fn from_save(text: &str) -> Result<Sandbox, String> {
    let setup =
        Setup { start_data: text.into(), ..Setup::new::<Frontier>("campaign", 1, 1).unwrap() };
    World::<Frontier>::new(&setup).map(|_| Sandbox::of(&setup)).map_err(|error| error.to_string())
}

/// Format 1, which every later version must open.
const SAVE: &str = include_str!("format-1.toml");

#[test]
fn a_full_save_gives_every_field_and_is_written_back_as_it_was() {
    let mut sandbox = from_save(SAVE).unwrap();
    let house = |level, stored, seconds: u32| Building { level, stored, frames: seconds * 30 };
    let realm = crate::state::Realm {
        cleared: 1 << 23 | 0b101,
        gold: 1234,
        raw: [1, 2, 3, 4, 5],
        stock: [6, 7, 8],
        orders: 21,
        specials: 9,
        houses: [house(1, 2, 15), house(5, 3, 40), house(2, 1, 285)],
        expansions: 1,
        ..Default::default()
    };
    assert_eq!(sandbox.lord().realm, realm);
    let filled: Vec<_> = sandbox.lord().slots().filter(|(_, slot)| !slot.is_empty()).collect();
    let [hat, anvil] =
        [(Generator::ChefHat, 5), (Generator::Anvil, 2)].map(|(kind, level)| Slot::of(kind, level));
    assert_eq!(
        filled,
        [
            (cell(0, 0), hat),
            (cell(8, 0), Slot::piece(Resource::Wood, 10)),
            (cell(3, 7), anvil),
            (cell(4, 7), Slot::of(Generator::Saw, 1)),
            (cell(5, 7), Slot::of(Generator::Kiln, 3))
        ]
    );
    assert_eq!(sandbox.save(), SAVE);
    assert_eq!(from_save(&SAVE.to_uppercase().replace('\n', "\r\n\r\n")).unwrap().save(), SAVE);
    assert_eq!(from_save(&SAVE.replace('\n', "\r")).unwrap().save(), SAVE);
}

#[test]
fn a_damaged_or_newer_save_is_refused_by_name() {
    for (old, new, message) in [
        (
            "format = 1",
            "format = 2\ncastles = 3",
            "line 2: format: the save was made by a newer version",
        ),
        ("gold = 1234", "gold = -1", "line 3: gold: expected a whole number"),
        ("saw1", ".", "expected a generator for wood"),
        ("wood10", "wood11", "line 14: workshop[0]: expected a cell such as"),
        ("border_keep", "atlantis", "no node \"atlantis\""),
        ("expansions = 1", "expansions = 2", "expected 9 rows"),
    ] {
        let error = from_save(&SAVE.replace(old, new)).err().unwrap();
        assert!(error.contains(message), "{error}");
    }
    assert!((1..SAVE.len() - 1).all(|length| from_save(&SAVE[..length]).is_err()));
}

#[test]
fn bots_of_every_level_finish_the_map_and_the_orders() {
    for (seed, &level) in (1..).zip(BotLevel::ALL) {
        let mut sandbox = Sandbox::new();
        sandbox.play_with_bots(&[level], seed);
        let standing = &sandbox.world.outcome().standings[0];
        assert!(
            standing.won && (standing.figures["nodes"], standing.figures["orders"]) == (24, 20)
        );
    }
}

/// `cargo test -p gemlock-frontier balance -- --nocapture` prints the figures.
#[test]
fn balance_the_first_levels_are_kind_and_skill_matters_in_the_last() {
    let win_percent = |level: BotLevel, node: u8| {
        let wins = (0..40).filter(|&seed| {
            let mut sandbox = Sandbox::of(&Setup::new::<Frontier>("campaign", 1, seed).unwrap());
            sandbox.lord().realm.cleared = (1 << 24) - 1;
            sandbox.issue(Command::Enter { node, carry: [0; 3] });
            let mut bot = sandbox.world.game().bot(Seat(0), level, seed).unwrap();
            while sandbox.lord().level.is_running() {
                let input = bot.input(&sandbox.world);
                sandbox.step(input);
            }
            sandbox.lord().level.phase == Phase::Won
        });
        wins.count() * 100 / 40
    };
    let [easy, normal, hard] = [BotLevel::Easy, BotLevel::Normal, BotLevel::Hard]
        .map(|level| (0..24).map(|node| win_percent(level, node)).collect::<Vec<_>>());
    println!("easy   {easy:3?}\nnormal {normal:3?}\nhard   {hard:3?}");
    assert!(
        easy[..3].iter().all(|&percent| percent >= 80)
            && normal.iter().all(|&percent| percent >= 25)
    );
    let late = |percents: &[usize]| percents[18..].iter().sum::<usize>() / 6;
    assert!(late(&easy) + 15 <= late(&hard) && hard[23] < 85);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(12)
    })]

    #[test]
    fn a_refused_command_changes_nothing_and_every_save_opens(seed: u64) {
        let [mut tried, mut filtered] = [(); 2].map(|()| from_save(SAVE).unwrap());
        let mut rng = Rng::new(seed, 0);
        for _ in 0..6000 {
            let mut bytes = [rng.below(12) as u8, 0, 0, 0, 0];
            bytes[1..].iter_mut().for_each(|byte| *byte = rng.below(4) as u8 * rng.below(4) as u8);
            let unpack = |length| gemlock_core::Command::from_bytes(&bytes[..length]).unwrap().unpack::<Command>();
            let Some(command) = (1..=5).find_map(unpack).filter(|&it| it != Command::Leave || rng.chance(5)) else { continue };
            let is_accepted = tried.try_command(command).is_ok();
            filtered.step(if is_accepted { Input::command(&command) } else { Input::IDLE });
            prop_assert!(tried.world.image() == filtered.world.image());
        }
        prop_assert_eq!(tried.world.check(), Ok(()));
        prop_assert_eq!(from_save(&tried.save()).unwrap().save(), tried.save());
    }
}
