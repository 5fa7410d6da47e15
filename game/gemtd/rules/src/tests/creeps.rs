use super::*;

const DETOUR: &str = "
    ..#....
    ..#....
    S.#...E
    ..#....
    .......";

#[test]
fn a_wave_sets_health_armour_speed_bounty_and_leak_damage() {
    let changes = "
        waves.list = [{ creep = 'grunt', health = 40, armour = 15, speed = 15, bounty = 6 }]
        gems.ruby = { damage = 40, cooldown_s = 9 }
        [creeps.grunt]
        count = 2
        health_percent = 50
        speed_percent = 50
        extra_armour = 5
        bounty_percent = 150
        leak_damage = 7";
    let sandbox = Sandbox::solo(LANE, changes).played();
    assert_eq!((sandbox.hits(), sandbox.leaks()), (vec![(0, 20)], vec![(35, 7)]));
    assert_eq!((sandbox.board(0).player.gold, sandbox.board(0).player.lives), (Gold(109), 43));
}

#[test]
fn creeps_come_one_gap_apart() {
    let sandbox = Sandbox::solo(LANE, "creeps.grunt = { count = 3, gap_s = 0.5 }").played();
    assert_eq!(sandbox.leaks(), [(71, 1), (86, 1), (101, 1)]);
}

#[test]
fn ground_creeps_go_round_walls_and_flyers_over_them() {
    // The way round is 4 + 3√2 cells, and the flight 6.
    assert_eq!(Sandbox::solo(DETOUR, "").played().leaks(), [(65, 1)]);
    assert_eq!(Sandbox::solo(DETOUR, "creeps.grunt.flying = true").played().leaks(), [(47, 1)]);
}

#[test]
fn walkers_and_flyers_both_visit_the_checkpoints() {
    let drawing = "
        S.....E
        .......
        .......
        .......
        ...1...";
    // Each leg is 1 + 3√2 on foot and 5 in the air.
    assert_eq!(Sandbox::solo(drawing, "").played().leaks(), [(83, 1)]);
    assert_eq!(Sandbox::solo(drawing, "creeps.grunt.flying = true").played().leaks(), [(79, 1)]);
}

#[test]
fn a_perfect_wave_pays_a_bonus_and_one_leak_loses_it() {
    let gold = |count| {
        let changes = format!("gems.ruby.damage = 1000\ncreeps.grunt.count = {count}");
        Sandbox::solo(LANE, &changes).played().board(0).player.gold
    };
    assert_eq!([gold(3), gold(4)], [Gold(100 + 3 * 4 + 12), Gold(100 + 3 * 4)]);
}

const SUMMONER: &str = "creeps.grunt.summon = { creep = 'minion', every_s = 0.5, times = 2 }";

#[test]
fn a_summoner_calls_minions_to_where_it_stands_so_many_times() {
    let mut sandbox = Sandbox::solo(LANE, SUMMONER);
    sandbox.start_wave();
    sandbox.run(14);
    assert_eq!(sandbox.healths(), [990]);
    sandbox.run(1);
    assert_eq!(sandbox.healths(), [990, 100, 100]);
    sandbox.finish_wave();
    assert_eq!(sandbox.leaks(), [(71, 1); 5]);
}

#[test]
fn a_full_pool_makes_creeps_wait_and_loses_none() {
    let sandbox =
        Sandbox::solo(LANE, "combat.max_creeps = 2\ncreeps.grunt.count = 5\nwaves.grace_s = 60")
            .played();
    assert_eq!(sandbox.leaks(), [(71, 1), (71, 1), (143, 1), (143, 1), (215, 1)]);

    let changes = format!(
        "{SUMMONER}\ncombat.max_creeps = 2\ngems.ruby = {{ damage = 100, range_cells = 50 }}"
    );
    let mut sandbox = Sandbox::solo(LONG_LANE, &changes);
    sandbox.issue(Command::SetPriority { at: at(4, 1), priority: Priority::Weakest }).unwrap();
    assert_eq!(sandbox.played().board(0).wave.kills, 4);
}

#[test]
fn siege_wears_the_nearest_tower_down_until_the_wave_ends() {
    let changes = "
        creeps.grunt.siege = { wear = 50, every_s = 0.5, radius_cells = 2.5 }
        gems.ruby.cooldown_s = 0.5";
    let mut sandbox = Sandbox::solo(LANE, changes);
    sandbox.start_wave();
    sandbox.run(40);
    assert!(sandbox.tower(at(4, 1)).disabled.get());
    sandbox.finish_wave();
    assert_eq!(sandbox.hit_frames(), [0, 15]);
    sandbox.next_round();
    assert_eq!(sandbox.issue(Command::Build(at(4, 1))), Err(Refusal::Occupied));
    assert_eq!(sandbox.played().hit_frames(), [0, 15]);
}

#[test]
fn a_worn_down_tower_gives_no_aura() {
    let changes = "
        creeps.grunt.siege = { wear = 100, every_s = 0.5, radius_cells = 1.1 }
        gems.opal = { damage = 0, effects.aura = { kind = 'damage', percent = 100, radius_cells = 9 } }";
    let sandbox = Sandbox::solo(
        &LANE.replacen("..........", "r.........", 1).replace("....r.", "..o..."),
        changes,
    );
    assert_eq!(sandbox.played().board(0).turrets[0].damage, 20 + 10 + 10);
}

#[test]
fn a_thief_steals_at_each_checkpoint_and_drops_some_when_killed() {
    let drawing = LANE.replace("S........E", "S.1..2...E");
    let gold = |starting, damage| {
        let changes = format!(
            "creeps.grunt.theft = {{ bounty_percent = 500, returned_percent = 25 }}
             gems.ruby.damage = {damage}\nround.starting_gold = {starting}"
        );
        Sandbox::solo(&drawing, &changes).played().board(0).player.gold.0
    };
    assert_eq!([gold(100, 10), gold(30, 10), gold(100, 400)], [60, 0, 60 + 10 + 4 + 12]);
}

#[test]
fn creeps_that_outlive_the_clock_enrage() {
    let mut sandbox = Sandbox::solo(LANE, "gems.ruby.effects.slow = { percent = 60, seconds = 5 }");
    sandbox.start_wave();
    sandbox.run(106);
    assert_eq!([sandbox.pace(), sandbox.pace()], [50, 250]);
    sandbox.finish_wave();
    assert_eq!(sandbox.timeline(|what| (what == Happening::Enraged).then_some(())), [(108, ())]);
    assert_eq!(sandbox.leaks()[0].1, 1 + 2);
}

#[test]
fn par_and_the_clock_grow_with_the_path() {
    let times = |drawing| {
        let wave = Sandbox::solo(drawing, "").played().board(0).wave;
        (wave.par_at - wave.starts_at, wave.enrages_at - wave.starts_at)
    };
    assert_eq!([times(LANE), times(LONG_LANE)], [(36, 108), (120, 360)]);
}
