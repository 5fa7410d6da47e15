use gemlock_core::ruleset::{read, resolve};
use gemlock_core::{Choice, Game, Setup, World};

use super::*;
use crate::ruleset::Rules;

fn built_in(name: &str) -> Rules {
    read::<GemTd>(&format!("extends = '{name}'")).unwrap()
}

#[test]
fn every_built_in_ruleset_reads_back_whole_from_its_resolved_text() {
    for (name, text) in GemTd::RULESETS {
        assert_eq!(read::<GemTd>(&resolve::<GemTd>(text).unwrap()).unwrap(), built_in(name));
    }
}

#[test]
fn the_standard_rules_are_those_of_the_game() {
    let rules = built_in("standard");
    let route = [at(4, 4), at(4, 18), at(32, 18), at(32, 4), at(18, 4), at(18, 32), at(32, 32)];
    assert_eq!(rules.board.points().collect::<Vec<_>>(), route);
    assert_eq!((rules.last_wave(), rules.round.lives.get(), rules.lumber(1)), (50, 50, 5));
    assert_eq!([rules.odds(1, 1), rules.odds(50, 12)], [[100, 0, 0, 0, 0], [0, 0, 55, 38, 7]]);
    for wave in 1..=50 {
        let is_boss = rules.creeps[rules.creep_named(&rules.wave(wave).creep)].boss;
        assert_eq!(is_boss, wave % 10 == 0, "wave {wave}");
    }
    assert!(rules.specials.iter().count() >= 16);
    for shape in Pattern::ALL {
        assert!(rules.specials.iter().any(|(.., special)| special.shape == *shape), "{shape}");
    }
    let malachite = &rules.specials[rules.specials.position("malachite").unwrap()];
    let parts: Vec<_> = malachite.parts.iter().map(ToString::to_string).collect();
    assert_eq!(parts, ["chipped amethyst", "flawed aquamarine", "chipped diamond"]);
}

#[test]
fn every_wave_is_stronger_than_the_one_before() {
    for (name, _) in GemTd::RULESETS {
        for pair in built_in(name).waves.list.windows(2) {
            let (before, after) = (&pair[0], &pair[1]);
            let grows = after.health > before.health && after.speed > before.speed;
            assert!(grows && after.armour >= before.armour, "{name}: {after:?}");
        }
    }
}

#[test]
fn a_mistake_between_values_names_its_line_its_key_and_what_is_allowed() {
    let cases = [
        (
            "board.route = [[0, 0], [37, 3]]",
            "board.route[1]: expected a cell from (0, 0) to (36, 36), not (37, 3)",
        ),
        (
            "board.route = [[1, 1], [2, 2], [1, 1]]",
            "board.route[2]: expected a cell not yet on the route",
        ),
        (
            "board.layout = 'random'",
            "board.layout: unknown word `random`, expected one of `fixed`, `shuffled`, `shuffled_in_versus`",
        ),
        (
            "draft.odds = [[50, 40, 0, 0, 0]]",
            "draft.odds[0]: expected odds that add up to 100, not 90",
        ),
        ("waves.clock_percent = 5", "waves.clock_percent: expected more than par_percent"),
        (
            "specials.jade.shape = 'cross'",
            "specials.jade.parts: expected 5 parts for a cross, not 3",
        ),
        (
            "specials.jade.parts = ['ruby', 'a', 'b']",
            "specials.jade.parts[0]: expected a quality (chipped,",
        ),
        (
            "specials.jade.active.kind = 'freeze'",
            "specials.jade.active: expected `seconds` and no `percent`",
        ),
        (
            "versus.sends.tank.creep = 'ogre'",
            "versus.sends.tank.creep: expected one of air, armoured,",
        ),
        (
            "creeps.summoner.summon.creep = 'summoner'",
            "creeps.summoner.summon.creep: expected a creep that does not summon",
        ),
        (
            "hero.talents.banner.requires = 'drums'",
            "hero.talents.banner.requires: expected a talent that does not lead",
        ),
        (
            "gems.ruby.effects.slows = 3",
            "gems.ruby.effects.slows: unknown key `slows`, expected one of `targets`,",
        ),
        (
            "gems.ruby.ability.targets = 5",
            "gems.ruby: expected at most 4 targets with splash, not 5",
        ),
        (
            "versus.hexes.slow.strength = 91",
            "versus.hexes.slow.strength: expected a whole number from 1 to 90",
        ),
        ("gems.ruby = 3", "gems.ruby: invalid type: integer `3`, expected a table"),
    ];
    for (line, expected) in cases {
        let message =
            read::<GemTd>(&format!("extends = 'standard'\n{line}")).unwrap_err().to_string();
        assert!(message.starts_with(&format!("line 2: {expected}")), "{message}");
    }
}

#[test]
fn false_removes_any_optional_key_and_a_mistake_that_it_causes_is_called_inherited() {
    let rules = read::<GemTd>("extends = 'standard'\nhero.talents.drums.requires = false").unwrap();
    assert_eq!(rules.hero.talents[Talent::Drums].requires, None);
    let message =
        read::<GemTd>("extends = 'standard'\ncreeps.air = false").unwrap_err().to_string();
    assert!(message.starts_with("waves.list[4].creep: expected one of armoured,"), "{message}");
    assert!(message.ends_with("(in the ruleset that this one extends)"), "{message}");
}

#[test]
fn a_shuffled_layout_follows_the_seed_and_always_has_a_route() {
    let setup = Setup::new::<GemTd>("solo", 1, 0)
        .unwrap()
        .with_ruleset::<GemTd>("s", "extends = 'shuffled'")
        .unwrap();
    let rules = World::<GemTd>::new(&setup).unwrap().game().rules().clone();
    let layout = |seed| map::Layout::new(&rules.board, Mode::Solo, seed);
    for seed in 0..100 {
        let (walls, points) = (layout(seed).terrain().clone(), layout(seed).points().to_vec());
        assert_eq!((points.len(), points[0], points[6]), (7, at(4, 4), at(32, 32)));
        assert!((8..=16).contains(&walls.cells().filter(|&cell| !walls.is_free(cell)).count()));
        assert!(map::Maze { walls, points }.solve().is_ok());
        assert_eq!(layout(seed), layout(seed));
        assert_ne!(layout(seed).points(), layout(seed + 1).points());
    }
}

#[test]
fn a_small_shuffled_board_keeps_all_its_checkpoints() {
    let route: Vec<_> = (0..11).map(|point| [point % 5, point / 5]).collect();
    let text =
        format!("extends = 'shuffled'\nboard = {{ width = 5, height = 5, route = {route:?} }}");
    assert_eq!(
        map::Layout::new(&read::<GemTd>(&text).unwrap().board, Mode::Solo, 1).points().len(),
        11
    );
}

#[test]
fn a_ruleset_whose_frames_could_take_too_long_is_refused() {
    let waves = "{ creep = 'air', health = 1, armour = 0, speed = 1, bounty = 0 },".repeat(100);
    let text = format!(
        "extends = 'standard'\ncombat.max_creeps = 1001\nround.lumber = 10\nwaves.list = [{waves}]"
    );
    let expected =
        "line 2: combat.max_creeps: expected at most 1000 for boards of 1000 towers, not 1001";
    assert_eq!(read::<GemTd>(&text).unwrap_err().to_string(), expected);
}

/// The damage that these towers do to a wave that they cannot kill, each on its own.
fn damage_of(towers: &[state::Tower]) -> u64 {
    let changes = "extends = 'standard'
        resonance = false
        board = { width = 31, height = 5, route = [[0, 2], [30, 2]] }
        waves.list = [{ creep = 'ordinary', health = 1_000_000, armour = 4, speed = 6, bounty = 0 }]";
    let setup =
        Setup::new::<GemTd>("solo", 1, 1).unwrap().with_ruleset::<GemTd>("lane", changes).unwrap();
    let mut sandbox = Sandbox::of(&setup);
    for (x, &tower) in (13..).zip(towers) {
        sandbox.edit(0).towers.try_push(state::Tower { cell: at(x, 1), ..tower }).unwrap();
        sandbox.edit(0).turrets.try_push(state::Turret::default()).unwrap();
    }
    sandbox.played().board(0).totals.damage
}

#[test]
fn every_standard_combination_does_clearly_more_damage_than_its_parts() {
    let gem = |gem, quality| state::Tower::gem(at(0, 0), gem, quality, 1);
    for &kind in Gem::ALL {
        let pair = damage_of(&[gem(kind, Quality::Normal); 2]);
        let result = damage_of(&[gem(kind, Quality::Flawless)]);
        assert!(result * 100 > pair * 125, "{kind}: {result} against {pair}");
    }
    let mut gains = Vec::new();
    for (recipe, name, special) in built_in("standard").specials.iter() {
        let parts: Vec<_> =
            special.parts.iter().map(|part| gem(part.gem, Quality::Normal)).collect();
        let power_percent = 100 * parts.len() as u16;
        let result = damage_of(&[state::Tower { special: recipe + 1, power_percent, ..parts[0] }]);
        gains.push((name.to_owned(), result * 100 / damage_of(&parts)));
    }
    assert!(gains.iter().all(|(_, percent)| *percent > 125), "{gains:?}");
}
