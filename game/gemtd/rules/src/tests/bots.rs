use gemlock_core::{Bot, BotLevel, Choice, Frame, Game, Input, Rng, Seat, Setup, Wish, World};

use super::*;
use crate::bot::{Mazing, blueprint};
use crate::map::{Layout, Maze};

fn setup(ruleset: &str, mode: &str, players: usize, seed: u64) -> Setup {
    let setup = Setup::new::<GemTd>(mode, players, seed).unwrap();
    setup.with_ruleset::<GemTd>(ruleset, &format!("extends = '{ruleset}'")).unwrap()
}

/// Plays until a round begins, and returns seat 0's commands and every refusal.
fn play(setup: &Setup, level: BotLevel, round: u8) -> (Vec<(Frame, Command)>, Vec<Event>) {
    let mut world = World::<GemTd>::new(setup).unwrap();
    world.listen();
    let bot = |seat| world.game().bot(seat, level, setup.seed).unwrap();
    let mut bots: Vec<Box<dyn Bot<GemTd>>> = Seat::all(world.players()).map(bot).collect();
    let (mut commands, mut refusals) = (Vec::new(), Vec::new());
    while !world.is_over() && arena(&world).round.round < round {
        let inputs: Vec<Input> = bots.iter_mut().map(|bot| bot.input(&world)).collect();
        commands.extend(inputs[0].command.unpack().map(|command| (world.frame(), command)));
        world.step(&inputs);
        refusals.extend(world.events().iter().filter(|event| GemTd::refusal(event).is_some()));
    }
    (commands, refusals)
}

#[test]
fn bots_give_legal_commands_at_a_humans_pace_under_every_ruleset() {
    for (ruleset, _) in GemTd::RULESETS {
        for &level in BotLevel::ALL {
            let (commands, refusals) = play(&setup(ruleset, "versus", 4, 3), level, 13);
            assert_eq!(refusals, [], "{ruleset}, {level:?}");
            let builds =
                commands.iter().filter(|(_, command)| matches!(command, Command::Build(_)));
            let rounds =
                setup(ruleset, "solo", 1, 3).rules::<GemTd>().unwrap().waves.list.len().min(8);
            assert!(builds.count() >= 5 * rounds - 5, "{ruleset}, {level:?}");
            assert!(
                commands.windows(2).all(|pair| pair[1].0 - pair[0].0 >= 9),
                "over 200 clicks a minute"
            );
        }
    }
}

#[test]
fn a_normal_bot_mazes_combines_upgrades_and_attacks() {
    let (commands, _) = play(&setup("standard", "versus", 2, 1), BotLevel::Normal, 20);
    let gives = |is_it: fn(&Command) -> bool| commands.iter().any(|(_, command)| is_it(command));
    assert!(
        gives(|c| matches!(c, Command::Combine { .. }))
            && gives(|c| matches!(c, Command::Upgrade { .. }))
    );
    assert!(
        gives(|c| matches!(c, Command::Send(_))) && gives(|c| matches!(c, Command::Hex { .. }))
    );
}

#[test]
fn a_bot_crafts_from_an_open_draft_dispels_and_uses_its_heros_perk() {
    type IsPerk = fn(&Command) -> bool;
    let perks: [(&str, IsPerk); 4] = [
        ("warlord", |it| matches!(it, Command::MoveHero(_))),
        ("jeweller", |it| matches!(it, Command::Recut { .. })),
        ("mason", |it| matches!(it, Command::LayStone(_))),
        ("stormcaller", |it| matches!(it, Command::Meteor(_))),
    ];
    let mut all = Vec::new();
    for (hero, is_perk) in perks {
        let wish = Wish::default().with_pick("hero", hero);
        let setup = setup("standard", "teams", 4, 2).with_lineup::<GemTd>(&[wish]).unwrap();
        let (commands, refusals) = play(&setup, BotLevel::Hard, 14);
        assert_eq!(refusals, [], "{hero}");
        let count =
            |is_it: fn(&Command) -> bool| commands.iter().filter(|(_, it)| is_it(it)).count();
        assert!(
            count(is_perk) >= 5 && count(|it| matches!(it, Command::Craft { .. })) >= 4,
            "{hero}"
        );
        all.extend(commands);
    }
    assert!(all.iter().any(|&(_, command)| command == Command::Dispel));
}

#[test]
fn a_hard_bot_builds_again_on_well_placed_stones() {
    let (commands, refusals) = play(&setup("classic", "solo", 1, 1), BotLevel::Hard, 45);
    assert_eq!(refusals, []);
    let rebuilds = |pair: &[(Frame, Command)]| matches!((pair[0].1, pair[1].1), (Command::RemoveStone(stone), Command::Build(gem)) if stone == gem);
    assert!(commands.windows(2).any(rebuilds));
}

/// How many legs of a bot's maze come within eight cells of the board's middle, and its length.
fn judge(layout: &Layout, mazing: Mazing, seed: u64) -> (usize, u64) {
    let cells = blueprint(layout, mazing, &mut Rng::new(seed, 0));
    let mut maze = Maze { walls: layout.terrain().clone(), points: layout.points().to_vec() };
    cells.iter().for_each(|&cell| maze.walls.set_blocked(cell, true));
    let legs = maze.solve().unwrap();
    let crosses =
        |leg: &&map::Leg| leg.cells.iter().any(|cell| cell.distance_squared(at(18, 18)) <= 64);
    (
        legs.iter().filter(crosses).count(),
        legs.iter().map(|leg| leg.length.thousandths()).sum::<u64>() / 1000,
    )
}

#[test]
fn a_hard_bots_maze_pulls_the_legs_through_the_middle() {
    let layout = |ruleset, seed| {
        World::<GemTd>::new(&setup(ruleset, "solo", 1, seed)).unwrap().game().layout().clone()
    };
    let fixed = layout("standard", 0);
    assert_eq!(judge(&fixed, Mazing::Never, 0), (2, 112));
    for seed in 0..10 {
        let (legs, length) = judge(&fixed, Mazing::Expert, seed);
        assert!(legs >= 5 && length > 450, "seed {seed}: {legs} legs, {length} cells");
        let (legs, length) = judge(&layout("shuffled", seed), Mazing::Expert, seed);
        assert!(legs >= 5 && length > 250, "shuffled seed {seed}: {legs} legs, {length} cells");
    }
}

#[test]
fn identical_play_gives_identical_boards_in_every_seat() {
    let masons = vec![Wish::default().with_pick("hero", "mason"); 8];
    let setup = setup("standard", "versus", 8, 5).with_lineup::<GemTd>(&masons).unwrap();
    let mut world = World::<GemTd>::new(&setup).unwrap();
    let mut style = bot::Style::of(BotLevel::Hard);
    // A hex names a seat, so no two seats can cast the same one.
    style.hexes = false;
    let mut bot: Box<dyn Bot<GemTd>> = Box::new(bot::Player::new(world.game(), Seat(0), style, 5));
    while arena(&world).round.round < 12 && !world.is_over() {
        let input = bot.input(&world);
        world.step(&[input; 8]);
    }
    let mut state = world.to_json();
    for board in state["boards"].as_array_mut().unwrap() {
        for seated in ["/versus/attacker", "/versus/target", "/report/attacker", "/outbox"] {
            board.pointer_mut(seated).unwrap().take();
        }
    }
    assert!(board(&world, Seat(7)).totals.kills > 100);
    (1..8).for_each(|seat| assert_eq!(state["boards"][seat], state["boards"][0]));
}
