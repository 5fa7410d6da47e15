use super::*;

/// A ruby and a sapphire, which attack in that order.
fn pair(changes: &str) -> Sandbox {
    Sandbox::solo(&LONG_LANE.replace("....r.", "....rs"), changes)
}

fn started(mut sandbox: Sandbox) -> Sandbox {
    sandbox.start_wave();
    sandbox
}

#[test]
fn splash_hits_creeps_near_the_target() {
    let changes = "
        creeps.grunt = { count = 4, gap_s = 0.267 }
        gems.ruby = { damage = 100, effects.splash = { percent = 40, radius_cells = 2 } }";
    let mut sandbox = started(Sandbox::solo(LONG_LANE, changes));
    sandbox.run(30);
    assert_eq!(sandbox.healths(), [800, 960, 960, 1000]);
}

#[test]
fn splash_still_lands_where_its_target_died() {
    let changes = "
        creeps.grunt.count = 2
        gems.ruby = { projectile_speed = 15, effects.splash = { percent = 50, radius_cells = 2 } }
        gems.sapphire.damage = 1000";
    let mut sandbox = started(pair(changes));
    sandbox.run(8);
    assert_eq!(sandbox.healths(), [995]);
}

#[test]
fn one_attack_can_have_several_targets() {
    let changes = "creeps.grunt.count = 4\ngems.ruby.effects.targets = 3";
    assert_eq!(started(Sandbox::solo(LANE, changes)).healths(), [990, 990, 990, 1000]);
}

#[test]
fn criticals_multiply_damage_at_their_chance() {
    let changes = "
        creeps.grunt = { count = 10, health_percent = 10000 }
        [gems.ruby]
        cooldown_s = 0.05
        range_cells = 50
        effects = { targets = 10, critical = { chance_percent = 25, damage_percent = 300 } }";
    let damages = Sandbox::solo(LONG_LANE, changes).played().damages();
    let count = |damage| damages.iter().filter(|&&d| d == damage).count();
    assert_eq!(count(10) + count(30), 1590);
    assert!((350..450).contains(&count(30)), "{}", count(30));
}

#[test]
fn a_bonus_counts_only_against_its_prey() {
    let cases = [
        ("air", "creeps.grunt.flying = true", 25),
        ("boss", "creeps.grunt.boss = true", 25),
        ("armoured", "creeps.grunt.armour_type = 'fortified'", 20),
        ("slowed", "gems.ruby.effects.slow = { percent = 1, seconds = 1 }", 25),
    ];
    for (prey, makes_it_prey, expected) in cases {
        let bonus =
            format!("gems.sapphire.effects.bonus = {{ against = '{prey}', percent = 150 }}");
        assert_eq!(started(pair(&bonus)).damages()[1], 10, "{prey}");
        assert_eq!(
            started(pair(&format!("{bonus}\n{makes_it_prey}"))).damages()[1],
            expected,
            "{prey}"
        );
    }
}

#[test]
fn only_the_strongest_slow_counts_and_it_ends() {
    for (ruby, sapphire) in [(20, 40), (40, 20), (40, 40)] {
        let changes = format!(
            "gems.ruby = {{ cooldown_s = 60, effects.slow = {{ percent = {ruby}, seconds = 1 }} }}
             gems.sapphire = {{ cooldown_s = 60, effects.slow = {{ percent = {sapphire}, seconds = 1 }} }}"
        );
        let mut sandbox = started(pair(&changes));
        assert_eq!(sandbox.pace(), 75);
        sandbox.run(27);
        assert_eq!([sandbox.pace(), sandbox.pace()], [75, 125]);
    }
}

#[test]
fn slows_have_a_floor_and_grow_with_quality() {
    let slow = |percent| format!("gems.ruby.effects.slow = {{ percent = {percent}, seconds = 1 }}");
    assert_eq!(started(Sandbox::solo(LANE, &slow(99))).pace(), 31);
    assert_eq!(
        started(Sandbox::solo(LANE, &slow(20)).with_quality(at(4, 1), Quality::Flawed)).pace(),
        75
    );
}

#[test]
fn poison_adds_up_to_a_cap() {
    let changes = "gems.ruby.effects.poison = { percent = 200, seconds = 5 }";
    let mut sandbox = started(Sandbox::solo(LONG_LANE, changes));
    let losses = [(); 4].map(|()| {
        let before = sandbox.healths()[0];
        sandbox.run(30);
        before - sandbox.healths()[0]
    });
    assert_eq!(losses, [10 + 20, 10 + 40, 10 + 60, 10 + 60]);
}

#[test]
fn poison_is_magical_ignores_armour_points_runs_out_and_counts_for_its_tower() {
    let changes = "
        creeps.grunt = { armour_type = 'plated', extra_armour = 60 }
        gems.ruby = { damage = 100, cooldown_s = 60, effects.poison = { percent = 20, seconds = 2.1 } }";
    let sandbox = Sandbox::solo(LONG_LANE, changes).played();
    assert_eq!(sandbox.board(0).turrets[0].damage, 10 + 4 * 12);
}

#[test]
fn an_armour_break_refreshes_its_timer_and_does_not_add_up() {
    let changes = |cooldown| {
        format!(
            "creeps.grunt.extra_armour = 20\ngems.sapphire.damage = 300\n\
             gems.ruby = {{ damage = 0, cooldown_s = {cooldown}, \
             effects.armour_break = {{ armour = 10, seconds = 1.5 }} }}"
        )
    };
    let by_sapphire = |cooldown| {
        let mut sandbox = started(pair(&changes(cooldown)));
        sandbox.run(90);
        sandbox.damages().into_iter().filter(|&damage| damage > 0).collect::<Vec<_>>()
    };
    assert_eq!(by_sapphire(1), [200, 200, 200, 200]);
    assert_eq!(by_sapphire(60), [200, 200, 150, 150]);
}

#[test]
fn armour_broken_below_nothing_adds_damage() {
    let changes = "gems.ruby.effects.armour_break = { armour = 10, seconds = 1 }";
    assert_eq!(started(pair(changes)).damages(), [10, 15]);
}

#[test]
fn a_stunned_creep_stands_and_is_then_immune_for_a_while() {
    let changes =
        "gems.ruby = { cooldown_s = 0.1, effects.stun = { percent = 100, seconds = 0.5 } }";
    let mut sandbox = started(Sandbox::solo(LONG_LANE, changes));
    let paces: Vec<_> = (0..60).map(|_| sandbox.pace()).collect();
    assert_eq!(paces, [vec![0; 14], vec![125; 31], vec![0; 14], vec![125]].concat());
}

#[test]
fn bosses_shrug_off_effects_in_part_or_in_full() {
    let changes = "
        creeps.grunt.resists = { slow = 50, poison = 100, stun = 100, armour_break = 100 }
        [gems.ruby.effects]
        slow = { percent = 40, seconds = 5 }
        poison = { percent = 500, seconds = 5 }
        stun = { percent = 100, seconds = 5 }
        armour_break = { armour = 10, seconds = 5 }";
    let mut sandbox = started(Sandbox::solo(LONG_LANE, changes));
    sandbox.run(30);
    assert_eq!((sandbox.healths(), sandbox.pace()), (vec![980], 100));
}

#[test]
fn of_auras_of_one_kind_only_the_strongest_counts_within_its_radius() {
    let drawing = LANE.replace("....r.....", "...orq..r.");
    let aura = |gem, kind, percent| {
        format!(
            "gems.{gem} = {{ damage = 0, effects.aura = {{ kind = '{kind}', percent = {percent}, radius_cells = 2 }} }}\n"
        )
    };
    let dealt = |changes: String| {
        let sandbox = Sandbox::solo(&drawing, &changes).played();
        [1, 3].map(|ruby| sandbox.board(0).turrets[ruby].damage)
    };
    assert_eq!(dealt(aura("opal", "damage", 100) + &aura("aquamarine", "damage", 50)), [60, 30]);
    assert_eq!(dealt(aura("opal", "damage", 100) + &aura("aquamarine", "speed", 100)), [100, 30]);
    assert_eq!(dealt(aura("opal", "range", 900) + "gems.ruby.range_cells = 0.5"), [30, 0]);
}

#[test]
fn a_bounty_bonus_carries_its_fractions_from_kill_to_kill() {
    let changes = "
        creeps.grunt.count = 5
        gems.ruby = { damage = 1000, effects = { targets = 5, bounty_percent = 10 } }";
    assert_eq!(Sandbox::solo(LANE, changes).played().board(0).wave.gold, Gold(22));
}
