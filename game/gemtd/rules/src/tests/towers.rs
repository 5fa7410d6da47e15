use super::*;

fn upgrade(track: Track) -> Command {
    Command::Upgrade { at: at(4, 1), track }
}

fn upgraded(track: Track, changes: &str) -> Sandbox {
    let mut sandbox = Sandbox::solo(LANE, changes).drafted();
    sandbox.issue(upgrade(track)).unwrap();
    sandbox
}

#[test]
fn a_tower_does_its_damage_once_a_cooldown() {
    assert_eq!(Sandbox::solo(LANE, "").played().hits(), [(0, 10), (30, 10), (60, 10)]);
}

#[test]
fn a_cooldown_keeps_its_fraction_of_a_frame() {
    let sandbox = Sandbox::solo(LANE, "gems.ruby.cooldown_s = 0.25").played();
    assert_eq!(sandbox.hit_frames()[..5], [0, 8, 15, 23, 30]);
}

#[test]
fn a_tower_reaches_as_far_as_its_range_and_quality_adds_to_it() {
    let changes = "gems.ruby = { range_cells = 1.25, cooldown_s = 0.05 }";
    let span = |sandbox: Sandbox| {
        let frames = sandbox.played().hit_frames();
        (frames[0], frames[frames.len() - 1])
    };
    // One cell off the lane, 1.25 reaches 0.75 along it: from 3.25 to 4.75.
    assert_eq!(span(Sandbox::solo(LANE, changes)), (25, 37));
    assert_eq!(
        span(Sandbox::solo(LANE, changes).with_quality(at(4, 1), Quality::Flawed)),
        (19, 43)
    );
    assert_eq!(span(upgraded(Track::Range, changes)), (13, 49));
}

#[test]
fn a_projectile_lands_after_its_flight() {
    // From (4, 1) to (0.125, 2) is 4.002 cells, at half a cell a frame.
    let mut sandbox = Sandbox::solo(LANE, "gems.ruby.projectile_speed = 15");
    sandbox.start_wave();
    sandbox.run(7);
    assert_eq!((sandbox.board(0).projectiles.len(), sandbox.healths()), (1, vec![1000]));
    sandbox.run(1);
    assert_eq!((sandbox.board(0).projectiles.len(), sandbox.healths()), (0, vec![990]));
}

#[test]
fn with_no_room_for_a_projectile_the_hit_lands_at_once() {
    let changes = "combat.max_projectiles = 1\ngems.ruby.projectile_speed = 15";
    let sandbox = Sandbox::solo(&LANE.replace("....r.", "....rr"), changes).played();
    assert_eq!(sandbox.hits()[..2], [(0, 10), (8, 10)]);
    assert_eq!(sandbox.board(0).totals.damage, 60);
}

#[test]
fn armour_types_stop_each_kind_of_damage_differently() {
    let cases = [("plated", [40, 120, 80]), ("warded", [120, 40, 80]), ("light", [100, 100, 100])];
    for (armour, expected) in cases {
        let damage = |kind| {
            let changes = format!(
                "creeps.grunt.armour_type = '{armour}'\ngems.ruby = {{ damage = 100, damage_type = '{kind}' }}"
            );
            Sandbox::solo(LANE, &changes).played().damages()[0]
        };
        assert_eq!(["physical", "magical", "mixed"].map(damage), expected, "{armour}");
    }
}

#[test]
fn armour_points_divide_damage_but_never_to_nothing() {
    let damage = |damage, armour| {
        let changes = format!("creeps.grunt.extra_armour = {armour}\ngems.ruby.damage = {damage}");
        Sandbox::solo(LANE, &changes).played().damages()[0]
    };
    assert_eq!([damage(100, 5), damage(100, 20), damage(1, 100)], [80, 50, 1]);
}

#[test]
fn a_tower_may_hit_only_the_ground_or_only_the_air() {
    let hits = |hits, flying| {
        let changes = format!("gems.ruby.hits = '{hits}'\ncreeps.grunt.flying = {flying}");
        Sandbox::solo(LANE, &changes).played().hits().len()
    };
    assert_eq!(
        [hits("ground", false), hits("ground", true), hits("air", false), hits("air", true)],
        [3, 0, 0, 3]
    );
}

#[test]
fn each_priority_picks_its_own_target() {
    let cases = [
        (Priority::First, [490, 100, 900, 600]),
        (Priority::Weakest, [500, 90, 900, 600]),
        (Priority::Strongest, [500, 100, 890, 600]),
        (Priority::Nearest, [500, 100, 900, 590]),
    ];
    for (priority, expected) in cases {
        let mut sandbox = Sandbox::solo(LONG_LANE, "creeps.grunt = { count = 4, gap_s = 0.1 }");
        assert_eq!(sandbox.board(0).turrets[0].priority, Priority::First);
        sandbox.start_wave();
        sandbox.issue(Command::SetPriority { at: at(4, 1), priority }).unwrap();
        sandbox.run(58);
        sandbox.edit(0).creeps.iter_mut().zip([500, 100, 900, 600]).for_each(|(c, h)| c.health = h);
        sandbox.run(1);
        assert_eq!(sandbox.healths(), expected, "{priority}");
    }
}

#[test]
fn damage_and_kills_are_counted_for_each_tower_without_overkill() {
    let sandbox =
        Sandbox::solo(&LANE.replace("....r.", "....rd"), "gems.diamond.damage = 400").played();
    let counts: Vec<_> = sandbox.board(0).turrets.iter().map(|t| (t.damage, t.kills)).collect();
    assert_eq!(counts, [(30, 0), (970, 1)]);
}

#[test]
fn upgrades_cost_more_with_each_level_and_end() {
    let mut sandbox = Sandbox::solo(LANE, "round.starting_gold = 39");
    assert_eq!(sandbox.issue(upgrade(Track::Damage)), Err(Refusal::GemsToPlace));
    let mut sandbox = sandbox.drafted();
    assert_eq!(
        sandbox.issue(Command::Upgrade { at: at(0, 0), track: Track::Damage }),
        Err(Refusal::NoTower)
    );
    sandbox.issue(upgrade(Track::Damage)).unwrap();
    assert_eq!(sandbox.issue(upgrade(Track::Damage)), Err(Refusal::NotEnoughGold));
    sandbox.edit(0).player.gold.0 += 1;
    sandbox.issue(upgrade(Track::Damage)).unwrap();
    assert_eq!(sandbox.board(0).player.gold, Gold(0));
    assert_eq!(sandbox.issue(upgrade(Track::Damage)), Err(Refusal::MaxLevel));
    sandbox.start_wave();
    assert_eq!(sandbox.damages(), [20]);
    assert_eq!(sandbox.issue(upgrade(Track::Speed)), Err(Refusal::NotBuildPhase));
}

#[test]
fn speed_strength_duration_and_the_ability_each_show_in_a_fight() {
    assert_eq!(upgraded(Track::Speed, "").played().hit_frames(), [0, 15, 30, 45, 60]);

    let slow = "gems.ruby = { cooldown_s = 60, effects.slow = { percent = 25, seconds = 0.8 } }";
    assert_eq!(Sandbox::solo(LANE, slow).played().leaks(), [(77, 1)]);
    assert_eq!(upgraded(Track::Strength, slow).played().leaks(), [(83, 1)]);
    assert_eq!(upgraded(Track::Duration, slow).played().leaks(), [(83, 1)]);

    let ability = "gems.ruby.ability.critical = { chance_percent = 100, damage_percent = 400 }";
    assert_eq!(Sandbox::solo(LANE, ability).played().damages()[0], 10);
    let mut sandbox = upgraded(Track::Ability, ability);
    assert_eq!(sandbox.issue(upgrade(Track::Ability)), Err(Refusal::MaxLevel));
    assert_eq!(sandbox.board(0).player.gold, Gold(75));
    assert_eq!(sandbox.played().damages()[0], 40);
}

#[test]
fn an_upgrade_that_would_do_nothing_is_refused() {
    let mut sandbox = Sandbox::solo(LANE, "").drafted();
    for track in [Track::Strength, Track::Duration, Track::Ability] {
        assert_eq!(sandbox.issue(upgrade(track)), Err(Refusal::NoEffect));
    }
}

#[test]
fn gold_buys_quality_up_to_perfect() {
    let mut sandbox = Sandbox::solo(LANE, "").drafted();
    (0..4).for_each(|_| sandbox.issue(upgrade(Track::Quality)).unwrap());
    assert_eq!(sandbox.issue(upgrade(Track::Quality)), Err(Refusal::MaxLevel));
    assert_eq!(sandbox.board(0).player.gold, Gold(100 - 10 - 20 - 30 - 40));
    assert_eq!(sandbox.played().damages()[0], 810);
}

fn with_special(changes: &str) -> Sandbox {
    let mut sandbox = Sandbox::solo(LONG_LANE, changes).drafted();
    sandbox.edit(0).towers[0].special = 1;
    sandbox
}

#[test]
fn a_special_tower_pays_for_quality_by_its_power() {
    let mut sandbox = with_special("");
    sandbox.edit(0).towers[0].power_percent = 500;
    sandbox.issue(upgrade(Track::Quality)).unwrap();
    assert_eq!(sandbox.board(0).player.gold, Gold(50));
    assert_eq!(sandbox.played().damages()[0], 150);
}

#[test]
fn an_active_ability_needs_a_special_tower_a_wave_gold_and_its_cooldown() {
    let activate = Command::Activate(at(4, 1));
    assert_eq!(Sandbox::solo(LANE, "").issue(activate), Err(Refusal::NoActive));
    let mut sandbox = with_special("round.starting_gold = 15\ncreeps.grunt.count = 2");
    assert_eq!(sandbox.issue(activate), Err(Refusal::NotWavePhase));
    sandbox.start_wave();
    sandbox.issue(activate).unwrap();
    assert_eq!((sandbox.healths(), sandbox.board(0).player.gold), (vec![960, 970], Gold(8)));
    sandbox.run(28);
    assert_eq!(sandbox.issue(activate), Err(Refusal::CoolingDown));
    assert_eq!(sandbox.issue(activate), Ok(()));
    sandbox.run(30);
    assert_eq!(sandbox.issue(activate), Err(Refusal::NotEnoughGold));
}

#[test]
fn a_frenzy_speeds_attacks_and_a_freeze_holds_creeps() {
    let activated = |active: &str| {
        let mut sandbox = with_special(&format!("specials.malachite.active = {{ {active} }}"));
        sandbox.start_wave();
        sandbox.issue(Command::Activate(at(4, 1))).unwrap();
        sandbox.finish_wave();
        sandbox
    };
    let frenzy = activated("kind = 'frenzy', percent = 200, seconds = 2");
    assert_eq!(frenzy.hit_frames()[..7], [0, 30, 40, 50, 60, 70, 100]);
    assert_eq!(activated("kind = 'freeze', percent = 0, seconds = 2").leaks(), [(239 + 60, 1)]);
}

#[test]
fn an_order_reaches_every_tower_that_accepts_it_in_one_frame() {
    let drawing = LANE.replace("....r.", "...rrr");
    let mut sandbox = Sandbox::solo(&drawing, "round.starting_gold = 25").drafted();
    let order = |order, xs: &[u8]| Command::Order {
        order,
        cells: CellSet::covering(xs.iter().map(|&x| at(x, 1)))[0],
    };
    sandbox.issue(order(Order::SetPriority(Priority::Weakest), &[0, 3, 5])).unwrap();
    let priorities: Vec<_> = sandbox.board(0).turrets.iter().map(|it| it.priority.get()).collect();
    assert_eq!(priorities, [Priority::Weakest, Priority::First, Priority::Weakest]);

    let upgrade = Order::Upgrade(Track::Damage);
    sandbox.issue(order(upgrade, &[3, 4, 5])).unwrap();
    assert_eq!(sandbox.board(0).player.gold, Gold(5));
    assert_eq!(sandbox.issue(order(upgrade, &[4, 5])), Err(Refusal::NotEnoughGold));
    assert_eq!(sandbox.issue(order(upgrade, &[0, 1])), Err(Refusal::NoTower));
}
