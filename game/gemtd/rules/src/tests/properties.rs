//! What holds for any commands, any accepted ruleset and any accepted state image.

use gemlock_core::{
    Bot, BotLevel, Choice, Game, Input, Rng, Seat, Setup, Simulation, Timeline, World,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use toml::{Table, Value};

use super::*;
use crate::map::Maze;

/// The standard game on a board so small that random clicks meet, with short timers.
const CRAMPED: &str = "extends = 'standard'
    board = { width = 7, height = 7, route = [[0, 0], [6, 1], [0, 5], [6, 6]], layout = 'fixed' }
    round = { starting_gold = 400, first_build_s = 4, build_s = 3, time_bank_s = 1, countdown_s = 0 }
    draft.odds = [[40, 60, 0, 0, 0]]
    hero.level_experience = [1, 2, 3, 4, 5, 6, 7, 8, 9]
    combat = { max_creeps = 9, max_projectiles = 5 }
    versus.essence_per_round = 40
    waves.list = [
        { creep = 'summoner', health = 300, armour = 0, speed = 12, bounty = 9 },
        { creep = 'siege', health = 500, armour = 1, speed = 12, bounty = 9 },
        { creep = 'thief', health = 900, armour = 2, speed = 12, bounty = 90 },
        { creep = 'air', health = 900, armour = 3, speed = 12, bounty = 9 },
        { creep = 'golem', health = 900, armour = 4, speed = 12, bounty = 9 },
    ]";

fn cramped(is_classic: bool, seed: u64) -> Setup {
    let classic =
        if is_classic { "\ncombine = { keep = 'one', recipes_from = 'board' }" } else { "" };
    // The four seats have the four heroes.
    let setup = Setup::new::<GemTd>(["versus", "teams"][seed as usize % 2], 4, seed).unwrap();
    setup.with_ruleset::<GemTd>("cramped", &format!("{CRAMPED}{classic}")).unwrap()
}

fn any_of<C: Choice>(rng: &mut Rng) -> C {
    C::ALL[rng.below(C::ALL.len() as u32) as usize]
}

/// Mostly well-formed commands, legal or not; sometimes noise, nothing, or an absence.
fn any_input(rng: &mut Rng) -> Input {
    let cell = at(rng.below(8) as u8, rng.below(8) as u8);
    let command = match rng.below(33) {
        0..4 => Command::Build(cell),
        4 if rng.chance(10) => Command::Ready,
        5..8 => Command::Combine { at: cell, count: rng.below(4) as u8 },
        8..14 => Command::Craft { at: cell, recipe: rng.below(20) as u8 },
        14 => Command::Keep(cell),
        15 => Command::Upgrade { at: cell, track: any_of(rng) },
        16 if rng.chance(30) => {
            let orders = [
                crate::Order::Upgrade(any_of(rng)),
                crate::Order::SetPriority(any_of(rng)),
                crate::Order::RemoveStone,
            ];
            let cells = crate::CellSet::covering(
                (0..20).map(|_| at(rng.below(8) as u8, rng.below(8) as u8)),
            );
            Command::Order { order: orders[rng.below(3) as usize], cells: cells[0] }
        }
        16 => Command::RemoveStone(cell),
        17 => Command::SetPriority { at: cell, priority: any_of(rng) },
        18 => Command::Activate(cell),
        19 => Command::Learn(any_of(rng)),
        20 => Command::Favour(any_of(rng)),
        21 => Command::MoveHero(cell),
        22 => Command::Meteor(cell),
        23 if rng.chance(10) => Command::Invest,
        24 => Command::Send(any_of(rng)),
        25 => Command::Hex { hex: any_of(rng), victim: Seat(rng.below(4) as u8) },
        26 if rng.chance(1) && rng.chance(10) => Command::Surrender,
        27 if rng.chance(5) => return Input::ABSENT,
        28 => {
            let bytes = [rng.below(16) as u8, rng.below(256) as u8, rng.below(256) as u8];
            let command = gemlock_core::Command::from_bytes(&bytes[..1 + rng.below(3) as usize]);
            return Input { command: command.unwrap(), ..Input::IDLE };
        }
        29 => Command::Dispel,
        30 => Command::Recut { at: cell, gem: any_of(rng) },
        31 => Command::LayStone(cell),
        _ => return Input::IDLE,
    };
    Input::command(&command)
}

fn any_inputs(rng: &mut Rng) -> [Input; 4] {
    [(); 4].map(|()| any_input(rng))
}

fn assert_sound(world: &World<GemTd>) {
    let layout = world.game().layout();
    for (seat, board) in boards(world) {
        let mut maze = Maze { walls: layout.terrain().clone(), points: layout.points().to_vec() };
        board.write_walls(layout, &mut maze.walls);
        assert!(maze.solve().is_ok(), "{maze}");
        // The counters are unsigned, so going below zero would show as more than was ever gained.
        let player = board.player;
        assert!(player.gold.0 <= 400 + board.totals.gold.0, "{player:?}");
        assert!(player.essence.0 <= 80 * u32::from(player.round), "{player:?}");
        assert!(
            player.lives <= world.game().starting_lives(seat) && player.lumber <= 5,
            "{player:?}"
        );
        let walls = 5 + board.hero.perks(world.game().rules()).stones_per_round();
        assert!(
            board.towers.len() + board.stones.len()
                <= usize::from(walls) * usize::from(player.round)
        );
    }
}

/// The paths of all numbers in a table.
fn numbers(value: &Value, path: &[Value], found: &mut Vec<Vec<Value>>) {
    let mut visit = |key: Value, inner| numbers(inner, &[path, &[key]].concat(), found);
    match value {
        Value::Table(table) => {
            table.iter().for_each(|(key, inner)| visit(key.as_str().into(), inner))
        }
        Value::Array(items) => {
            (0..).zip(items).for_each(|(index, inner)| visit(Value::Integer(index), inner))
        }
        Value::String(text) if !text.starts_with(|c: char| c.is_ascii_digit()) => {}
        Value::Boolean(_) => {}
        _ => found.push(path.to_vec()),
    }
}

fn number_at<'a>(rules: &'a mut Value, path: &[Value]) -> &'a mut Value {
    path.iter().fold(rules, |value, key| match key {
        Value::Integer(index) => &mut value[*index as usize],
        key => &mut value[key.as_str().unwrap()],
    })
}

/// A number in a ruleset, with the least and the most that it may be.
type Limits = (Vec<Value>, [Value; 2]);

/// Finds each number's limits in the message that refuses it.
fn limits(rules: &Value) -> Vec<Limits> {
    let mut paths = Vec::new();
    numbers(rules, &[], &mut paths);
    // These must fit with their neighbours, and have tests of their own.
    let is_free = |path: &Vec<Value>| {
        let tied =
            ["route", "odds", "alike", "active", "width", "height", "par_percent", "clock_percent"];
        let is_slow_hex = path[0].as_str() == Some("versus") && path.contains(&"slow".into());
        !is_slow_hex && !path.iter().any(|key| key.as_str().is_some_and(|key| tied.contains(&key)))
    };
    let limit = |path: Vec<Value>| {
        let mut broken = rules.clone();
        *number_at(&mut broken, &path) = Value::Integer(-1);
        let message = broken.try_into::<ruleset::Rules>().unwrap_err().to_string();
        let words: Vec<_> = message.split([' ', ',']).skip_while(|word| *word != "from").collect();
        (path, [words[1].into(), words[3].into()])
    };
    paths.into_iter().filter(is_free).map(limit).collect()
}

#[test]
fn no_accepted_ruleset_overflows_or_hangs() {
    let setup = cramped(false, 1);
    let rules = Value::Table(setup.ruleset.parse::<Table>().unwrap());
    let limits = limits(&rules);
    let mut accepted = 0;
    for seed in 0..60 {
        let (mut rng, mut rules) = (Rng::new(seed, 0), rules.clone());
        let extreme_percent = [100, 30, 5][seed as usize % 3];
        let high_percent = [100, 50, 0, 90][seed as usize % 4];
        for (path, limits) in &limits {
            // Waiting tests nothing, and waves with too many creeps are refused.
            let keys = [
                "first_build_s",
                "build_s",
                "time_bank_s",
                "countdown_s",
                "gap_s",
                "count",
                "times",
            ];
            let stays = path.last().unwrap().as_str().is_some_and(|key| keys.contains(&key));
            let is_sorted =
                path[0].as_str() == Some("quality") && path[1].as_str() == Some("damage_percent");
            if !stays && (!is_sorted || seed % 12 == 0) && rng.chance(extreme_percent) {
                *number_at(&mut rules, path) =
                    limits[usize::from(rng.chance(high_percent))].clone();
            }
        }
        let text = rules.as_table().unwrap().to_string();
        // An old replay may have rules that no new match may.
        let Ok(ruleset) = gemlock_core::ruleset::resolve::<GemTd>(&text) else { continue };
        let setup = Setup { ruleset, ..setup.clone() };
        accepted += 1;
        let mut world = World::<GemTd>::new(&setup).unwrap();
        let mut bot: Box<dyn Bot<GemTd>> = world.game().bot(Seat(0), BotLevel::Hard, seed).unwrap();
        while !world.is_over() {
            let mut inputs = any_inputs(&mut rng);
            inputs[0] = bot.input(&world);
            world.step(&inputs);
            assert!(world.frame().0 < 400_000, "seed {seed} does not end");
        }
    }
    assert!(accepted >= 55, "{accepted}");
}

#[test]
fn stepping_rolling_back_and_hashing_allocate_nothing() {
    let standard = Setup::new::<GemTd>("versus", 4, 1).unwrap();
    for setup in [cramped(false, 1), cramped(true, 2), standard] {
        let (mut timeline, mut rng) = (Timeline::<GemTd>::new(&setup).unwrap(), Rng::new(1, 0));
        let mut next_inputs = || {
            let mut inputs = [Input::IDLE; 4];
            allocation_counter::opt_out(|| inputs = any_inputs(&mut rng));
            inputs
        };
        let counted = allocation_counter::measure(|| {
            while !timeline.is_over() {
                (0..4).for_each(|_| timeline.advance(&next_inputs()));
                timeline.amend(timeline.confirmed().frame, &next_inputs());
                (0..4).for_each(|_| _ = timeline.confirm(&[]));
            }
        });
        assert_eq!((counted.count_total, timeline.world().crash()), (0, None));
        assert!(boards(timeline.world()).any(|(_, board)| board.totals.damage > 0));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::with_cases(24)
    })]

    #[test]
    fn any_commands_leave_the_route_open_and_the_resources_sound(seed: u64, is_classic: bool) {
        let (mut world, mut rng) = (World::<GemTd>::new(&cramped(is_classic, seed)).unwrap(), Rng::new(seed, 0));
        while !world.is_over() {
            world.step(&any_inputs(&mut rng));
            assert_sound(&world);
        }
    }

    #[test]
    fn a_refused_command_changes_nothing(seed: u64, is_classic: bool) {
        let [mut clicked, mut filtered] = [(); 2].map(|()| World::<GemTd>::new(&cramped(is_classic, seed)).unwrap());
        let mut rng = Rng::new(seed, 0);
        clicked.listen();
        while !clicked.is_over() {
            let mut inputs = any_inputs(&mut rng);
            clicked.step(&inputs);
            for (seat, _) in clicked.events().iter().filter_map(GemTd::refusal) {
                inputs[seat.index()] = Input::IDLE;
            }
            filtered.step(&inputs);
            prop_assert_eq!(clicked.image(), filtered.image());
        }
    }

    #[test]
    fn restoring_an_image_with_empty_caches_equals_playing_straight(seed: u64, is_classic: bool) {
        let [mut straight, mut restored] = [(); 2].map(|()| World::<GemTd>::new(&cramped(is_classic, seed)).unwrap());
        let mut rng = Rng::new(seed, 0);
        while !straight.is_over() {
            let inputs = any_inputs(&mut rng);
            straight.step(&inputs);
            restored.step(&inputs);
            prop_assert_eq!(straight.image(), restored.image());
            if rng.chance(10) {
                restored = restored.with_image(restored.frame(), &restored.image()).unwrap();
            }
        }
    }

    #[test]
    fn rolling_back_wrong_guesses_equals_playing_straight(seed: u64, is_classic: bool) {
        let mut straight = Simulation::<GemTd>::new(&cramped(is_classic, seed)).unwrap();
        let mut timeline = Timeline::<GemTd>::new(&cramped(is_classic, seed)).unwrap();
        let mut rng = Rng::new(seed, 0);
        while !timeline.is_over() {
            let depth = 1 + rng.below(gemlock_core::prediction_window::<GemTd>());
            (0..depth).for_each(|_| timeline.advance(&any_inputs(&mut rng)));
            while timeline.confirmed().frame < timeline.head() {
                let (frame, seat) = (timeline.confirmed().frame, rng.below(4) as usize);
                let mut inputs = timeline.inputs(frame).to_vec();
                inputs[seat] = any_input(&mut rng);
                timeline.amend(frame, &inputs);
                prop_assert_eq!(timeline.confirm(&[]), straight.step(&inputs, &[]));
            }
        }
        prop_assert_eq!(straight.world().crash(), None);
    }

    #[test]
    fn an_altered_image_is_refused_or_safe_to_step(seed: u64, is_classic: bool) {
        let (mut world, mut rng) = (World::<GemTd>::new(&cramped(is_classic, seed)).unwrap(), Rng::new(seed, 0));
        let mut accepted = 0;
        while !world.is_over() {
            world.step(&any_inputs(&mut rng));
            let mut bytes = world.image();
            for _ in 0..3 {
                let (offset, len) = (rng.below(bytes.len() as u32) as usize, 1 + rng.below(4) as usize);
                let byte = [0, 255, rng.below(256) as u8][rng.below(3) as usize];
                bytes.iter_mut().skip(offset).take(len).for_each(|old| *old = byte);
            }
            if let Ok(mut altered) = world.with_image(world.frame(), &bytes) {
                (0..40).for_each(|_| altered.step(&any_inputs(&mut rng)));
                altered.outcome();
                accepted += 1;
            }
        }
        prop_assert!(accepted > 0);
    }
}
