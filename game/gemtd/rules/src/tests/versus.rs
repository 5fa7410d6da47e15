use gemlock_core::{Input, Seat};

use super::*;

fn duel(changes: &str) -> Sandbox {
    Sandbox::new("versus", 2, LONG_LANE, changes)
}

fn hex(hex: Hex) -> Command {
    Command::Hex { hex, victim: Seat(0) }
}

/// A duel in which a hex has just taken effect on seat 0, in frame 31 of the wave.
fn hexed(kind: Hex, changes: &str) -> Sandbox {
    let mut sandbox = duel(changes);
    sandbox.start_wave();
    sandbox.issue_as(1, hex(kind)).unwrap();
    sandbox.run(30);
    sandbox
}

#[test]
fn attacks_exist_only_in_versus() {
    let mut sandbox = Sandbox::new("party", 2, LANE, "");
    for command in [Command::Invest, Command::Send(SendKind::Swarm), hex(Hex::Haste)] {
        assert_eq!(sandbox.issue_as(1, command), Err(Refusal::NotVersus));
    }
    assert_eq!(sandbox.played().board(0).player.essence, Essence(0));
}

#[test]
fn essence_comes_each_round_from_investments_and_from_a_fast_clear() {
    let mut sandbox = duel("gems.ruby.damage = 1000");
    (0..2).for_each(|_| sandbox.issue(Command::Invest).unwrap());
    assert_eq!(sandbox.issue(Command::Invest), Err(Refusal::MaxLevel));
    assert_eq!(
        (sandbox.board(0).player.gold, sandbox.board(0).player.essence),
        (Gold(20), Essence(100))
    );
    sandbox.edit(1).towers[0].gem = Gem::Opal.into();
    sandbox.next_round();
    // Seat 1's creep leaks half way from par to the clock.
    assert_eq!(
        [0, 1].map(|seat| sandbox.board(seat).player.essence.0),
        [100 + 20 + 114, 100 + 10 + 100]
    );
}

#[test]
fn a_send_joins_the_next_wave_at_its_strength_and_is_shown_in_its_build_phase() {
    let mut sandbox = duel("creeps.extra.health_percent = 300");
    sandbox.issue_as(1, Command::Send(SendKind::Tank)).unwrap();
    assert_eq!(sandbox.board(1).player.essence, Essence(90));
    sandbox.start_wave();
    assert_eq!(sandbox.healths(), [990]);
    sandbox.next_round();
    assert_eq!(
        [0, 1].map(|seat| sandbox.board(seat).versus.incoming),
        [[0, 0, 1, 0, 0, 0], [0; 6]]
    );
    sandbox.start_wave();
    assert_eq!(sandbox.healths(), [1990, 6000]);
    sandbox.next_round();
    assert_eq!(sandbox.board(0).versus.incoming, [0; 6]);
}

#[test]
fn sends_unlock_are_capped_and_cost_essence() {
    let mut sandbox = duel("versus.essence_per_round = 25\nversus.fast_clear_essence = 0");
    assert_eq!(sandbox.issue(Command::Send(SendKind::Siege)), Err(Refusal::NotUnlocked));
    (0..2).for_each(|_| sandbox.issue(Command::Send(SendKind::Swarm)).unwrap());
    assert_eq!(sandbox.issue(Command::Send(SendKind::Swarm)), Err(Refusal::SendLimit));
    assert_eq!(sandbox.issue(Command::Send(SendKind::Tank)), Err(Refusal::NotEnoughEssence));
    sandbox.next_round();
    assert_eq!(sandbox.issue(Command::Send(SendKind::Siege)), Ok(()));
    assert_eq!(sandbox.issue(Command::Send(SendKind::Swarm)), Ok(()));
    sandbox.next_round();
    assert_eq!(sandbox.issue(Command::Send(SendKind::Swarm)), Err(Refusal::NoNextWave));
}

#[test]
fn a_send_joins_the_next_wave_until_the_frame_of_the_clear_and_is_refused_after() {
    let mut sandbox = duel("");
    sandbox.start_wave();
    sandbox.run(238);
    sandbox.issue_as(1, Command::Send(SendKind::Swarm)).unwrap();
    assert_eq!(sandbox.issue_as(1, Command::Send(SendKind::Swarm)), Err(Refusal::SendsClosed));
    sandbox.next_round();
    assert_eq!(sandbox.board(0).versus.incoming[0], 1);
}

#[test]
fn a_cheap_send_raises_income_a_leak_pays_its_sender_and_a_kill_the_defender() {
    let gold = |send, defender: Gem| {
        let mut sandbox = duel("gems.diamond.damage = 9000\nwaves.perfect_bounties = 0");
        sandbox.issue_as(1, Command::Send(send)).unwrap();
        sandbox.next_round();
        sandbox.edit(0).towers[0].gem = defender.into();
        sandbox.next_round();
        [0, 1].map(|seat| sandbox.board(seat).player.gold.0 - 100)
    };
    assert_eq!(gold(SendKind::Tank, Gem::Ruby), [0, 4]);
    assert_eq!(gold(SendKind::Swarm, Gem::Ruby), [0, 3 + 4 + 3]);
    assert_eq!(gold(SendKind::Tank, Gem::Diamond), [8 + 8, 0]);
}

#[test]
fn a_sent_thief_that_gets_through_brings_its_loot_home() {
    let drawing = LANE.replace("S........E", "S...1....E");
    let changes = "creeps.extra.theft = { bounty_percent = 500, returned_percent = 0 }";
    let mut sandbox = Sandbox::new("versus", 2, &drawing, changes);
    sandbox.issue_as(1, Command::Send(SendKind::Thief)).unwrap();
    (0..2).for_each(|_| sandbox.next_round());
    assert_eq!([0, 1].map(|seat| sandbox.board(seat).player.gold.0), [60, 144]);
}

#[test]
fn sends_go_to_the_next_living_player_of_a_ring_that_is_reshuffled() {
    let targets =
        |sandbox: &Sandbox| (0..8).map(|s| sandbox.board(s).versus.target.0).collect::<Vec<_>>();
    let mut sandbox = Sandbox::new("versus", 8, LANE, "versus.ring_waves = 2");
    let first = targets(&sandbox);
    let mut round_the_ring: Vec<_> =
        std::iter::successors(Some(0), |&s| Some(first[usize::from(s)])).take(8).collect();
    round_the_ring.sort_unstable();
    assert_eq!(round_the_ring, [0, 1, 2, 3, 4, 5, 6, 7]);

    sandbox.next_round();
    assert_eq!(targets(&sandbox), first);
    sandbox.issue(Command::Send(SendKind::Runner)).unwrap();
    sandbox.issue_as(first[0], Command::Surrender).unwrap();
    sandbox.next_round();
    let defender = sandbox.board(first[usize::from(first[0])]).versus;
    assert_eq!((defender.attacker, defender.incoming), (Seat(0), [0, 1, 0, 0, 0, 0]));
    let changed =
        targets(&sandbox).iter().zip(&first).filter(|(now, before)| now != before).count();
    assert!(changed > 1);
}

#[test]
fn a_hex_is_cast_in_a_wave_on_a_living_rival_with_a_cost_and_a_cooldown() {
    let mut sandbox = duel("versus.essence_per_round = 30\nversus.hexes.mend.from_wave = 2");
    assert_eq!(sandbox.issue_as(1, hex(Hex::Jam)), Err(Refusal::NotWavePhase));
    sandbox.start_wave();
    assert_eq!(sandbox.issue_as(1, hex(Hex::Mend)), Err(Refusal::NotUnlocked));
    for victim in [1, 2, 200].map(Seat) {
        assert_eq!(
            sandbox.issue_as(1, Command::Hex { hex: Hex::Jam, victim }),
            Err(Refusal::NotARival)
        );
    }
    sandbox.issue_as(1, hex(Hex::Jam)).unwrap();
    sandbox.run(28);
    assert_eq!(sandbox.issue_as(1, hex(Hex::Jam)), Err(Refusal::CoolingDown));
    sandbox.issue_as(1, hex(Hex::Jam)).unwrap();
    assert_eq!(sandbox.issue_as(1, hex(Hex::Haste)), Err(Refusal::NotEnoughEssence));
}

#[test]
fn haste_takes_hold_thirty_frames_later_and_lasts_its_time() {
    let mut sandbox = duel("");
    sandbox.start_wave();
    sandbox.issue_as(1, hex(Hex::Haste)).unwrap();
    let paces: Vec<_> = (0..90).map(|_| sandbox.pace()).collect();
    assert_eq!(paces, [vec![125; 29], vec![250; 60], vec![125]].concat());
}

#[test]
fn a_slow_hex_costs_the_victim_essence_and_score() {
    let changes = "gems.ruby.damage = 1000\ngems.ruby.range_cells = 2";
    let essence_and_score = |is_hexed: bool| {
        let mut sandbox = Sandbox::new(
            "versus",
            2,
            &LONG_LANE.replace("....r................", "....................r"),
            changes,
        );
        sandbox.start_wave();
        if is_hexed {
            sandbox.issue_as(1, hex(Hex::Slow)).unwrap();
        }
        sandbox.finish_wave();
        (sandbox.board(0).player.essence.0, sandbox.board(0).totals.score)
    };
    assert_eq!([essence_and_score(false), essence_and_score(true)], [(117, 211), (115, 204)]);
}

#[test]
fn a_friends_slow_is_no_shield_from_leaks_or_from_haste() {
    let mut sandbox = hexed(Hex::Slow, "");
    assert_eq!(sandbox.pace(), 63);
    sandbox.issue_as(1, hex(Hex::Haste)).unwrap();
    sandbox.run(30);
    assert_eq!(sandbox.pace(), 125);
    sandbox.finish_wave();
    assert_eq!(sandbox.damages()[..5], [10, 10, 5, 5, 10]);
}

#[test]
fn harden_jam_mend_and_famine_each_show_in_the_fight() {
    let finished = |kind, changes| {
        let mut sandbox = hexed(kind, changes);
        sandbox.finish_wave();
        sandbox
    };
    assert_eq!(finished(Hex::Harden, "").damages()[..5], [10, 10, 5, 5, 10]);
    assert_eq!(finished(Hex::Jam, "").hit_frames()[..5], [0, 30, 60, 120, 150]);
    assert_eq!(finished(Hex::Famine, "gems.ruby.damage = 400").board(0).wave.gold, Gold(2));

    let mut sandbox = hexed(Hex::Mend, "gems.ruby = { damage = 500, cooldown_s = 60 }");
    sandbox.run(100);
    assert_eq!(sandbox.healths(), [540]);
}

#[test]
fn seven_rivals_cannot_pile_on_and_get_back_what_did_not_take_hold() {
    let mut sandbox = Sandbox::new("versus", 8, LONG_LANE, "");
    sandbox.start_wave();
    let mut inputs = [Input::command(&hex(Hex::Slow)); 8];
    inputs[0] = Input::IDLE;
    sandbox.step(&inputs);
    let slowed_frames = (0..200).filter(|_| sandbox.pace() < 125).count();
    assert_eq!(slowed_frames, 90);
    let essence: Vec<_> = (1..8).map(|seat| sandbox.board(seat).player.essence.0).collect();
    assert_eq!(essence, [88, 94, 100, 100, 100, 100, 100]);
}

#[test]
fn a_hex_that_finds_no_wave_is_refunded() {
    let mut sandbox = duel("gems.diamond.damage = 1000");
    sandbox.edit(0).towers[0].gem = Gem::Diamond.into();
    sandbox.start_wave();
    sandbox.issue_as(1, hex(Hex::Haste)).unwrap();
    sandbox.run(59);
    assert_eq!(sandbox.board(1).player.essence, Essence(88));
    sandbox.run(1);
    assert_eq!(sandbox.board(1).player.essence, Essence(100));
}

const DISPEL: &str = "versus.dispel = { essence = 9, shield_s = 2, cooldown_s = 3 }";

#[test]
fn a_dispel_ends_a_hex_for_essence_and_then_cools_down() {
    let mut sandbox = hexed(Hex::Haste, DISPEL);
    assert_eq!(sandbox.pace(), 250);
    sandbox.issue(Command::Dispel).unwrap();
    assert_eq!((sandbox.pace(), sandbox.board(0).player.essence), (125, Essence(91)));
    assert_eq!(sandbox.board(0).report.hexes[Hex::Haste as usize].dispelled_frames, 58);
    sandbox.run(87);
    assert_eq!(sandbox.issue(Command::Dispel), Err(Refusal::CoolingDown));
    assert_eq!(sandbox.issue(Command::Dispel), Ok(()));
}

#[test]
fn a_hex_that_meets_the_shield_is_lost_and_a_later_one_is_not() {
    let mut sandbox = duel(DISPEL);
    assert_eq!(sandbox.issue(Command::Dispel), Err(Refusal::NotWavePhase));
    sandbox.start_wave();
    sandbox.issue(Command::Dispel).unwrap();
    sandbox.issue_as(1, hex(Hex::Haste)).unwrap();
    sandbox.run(30);
    assert_eq!(sandbox.pace(), 125);
    sandbox.issue_as(1, hex(Hex::Slow)).unwrap();
    sandbox.run(40);
    assert_eq!((sandbox.pace(), sandbox.board(1).player.essence), (63, Essence(76)));
    assert_eq!(hexed(Hex::Haste, "").issue(Command::Dispel), Err(Refusal::NoDispel));
}

#[test]
fn versus_has_a_share_of_health_for_each_wave_and_the_last_one_holds() {
    let changes =
        "versus = { health_percent = [50, 200], pressure_from_wave = 3, pressure_percent = 10 }";
    let healths = |mode| {
        let sandbox = Sandbox::new(mode, 2, LANE, changes);
        [1, 2, 3].map(|wave| sandbox.world.game().wave_health(wave))
    };
    assert_eq!([healths("versus"), healths("party")], [[500, 4000, 6300], [1000, 2000, 3000]]);
}

#[test]
fn essence_beyond_the_limit_is_not_carried_into_the_next_round() {
    let mut sandbox = duel("versus = { kept_essence = 85, fast_clear_essence = 0 }");
    (0..2).for_each(|_| sandbox.issue(Command::Send(SendKind::Tank)).unwrap());
    sandbox.next_round();
    assert_eq!([0, 1].map(|seat| sandbox.board(seat).player.essence.0), [180, 185]);
}
