use super::*;

fn outlook(sandbox: &Sandbox) -> Outlook {
    let (game, board) = (sandbox.world.game(), sandbox.board(0));
    let mut cache = Cache::new(game);
    cache.refresh(game, board);
    Outlook::of(game, board, &cache)
}

#[test]
fn the_gauge_is_near_the_damage_that_the_wave_then_takes() {
    for changes in [
        "",
        "gems.ruby = { range_cells = 3, cooldown_s = 0.1 }",
        "creeps.grunt = { count = 5, gap_s = 1, armour_type = 'plated', extra_armour = 10 }
         gems.ruby = { damage = 100, range_cells = 3, cooldown_s = 0.2, effects.targets = 2 }",
        "strain = { share_percent = [5], speed_percent = 25 }\ngems.ruby.cooldown_s = 0.1",
    ] {
        let sandbox = Sandbox::solo(LONG_LANE, changes);
        let expected = outlook(&sandbox).ground.unwrap().damage;
        let dealt = sandbox.played().board(0).totals.damage;
        assert!((65..=100).contains(&(expected * 100 / dealt)), "{expected} of {dealt}: {changes}");
    }
}

#[test]
fn flyers_are_judged_apart_and_only_towers_that_hit_them_count() {
    let changes = "creeps.extra = { flying = true, count = 2 }\ngems.ruby.hits = 'ground'";
    let mut sandbox = Sandbox::new("versus", 2, LONG_LANE, changes);
    assert_eq!(outlook(&sandbox).air, None);
    sandbox.issue_as(1, Command::Send(SendKind::Flyer)).unwrap();
    sandbox.next_round();
    let (ground, air) = (outlook(&sandbox).ground.unwrap(), outlook(&sandbox).air.unwrap());
    assert_eq!((air.wave, air.health, air.lives, air.percent()), (2, 4000, 2, 0));
    assert_eq!((ground.health, ground.damage), (2000, 51));
}
