use gemlock_core::{Seat, Setup, Wish, World};

use super::*;

const PERKS: &str = "[heroes]
    warlord.command = { damage_percent = 100, radius_cells = 3, move_cooldown_s = 1 }
    jeweller.recut = { gold = 7, every_rounds = 2 }
    jeweller.discount_percent = 30
    mason.stones = 2
    stormcaller.storm = { damage_percent = 500, cooldown_s = 2 }";

fn with_hero(class: HeroClass, drawing: &str) -> Sandbox {
    Sandbox::solo(drawing, PERKS).with_hero(class)
}

#[test]
fn each_seat_gets_the_hero_that_it_picked() {
    let wishes = ["mason", "jeweller"].map(|hero| Wish::parse::<GemTd>(hero).unwrap());
    let setup = Setup::new::<GemTd>("versus", 2, 1).unwrap().with_lineup::<GemTd>(&wishes).unwrap();
    let world = World::<GemTd>::new(&setup).unwrap();
    let heroes = [0, 1].map(|seat| board(&world, Seat(seat)).hero.class());
    assert_eq!(heroes, [Some(HeroClass::Mason), Some(HeroClass::Jeweller)]);
}

#[test]
fn revision_1_has_no_pick_and_refuses_rules_that_need_newer_state() {
    let old = Sandbox::at_revision(1, "solo", 1, LANE, "");
    assert_eq!(old.board(0).hero.class(), None);
    let setup = Setup { revision: 1, ..Setup::new::<GemTd>("solo", 1, 1).unwrap() };
    let problem = World::<GemTd>::new(&setup.with_lineup::<GemTd>(&[]).unwrap()).err().unwrap();
    assert_eq!(problem.to_string(), "rules revision 1 has no `heroes`");
}

#[test]
fn a_hero_has_none_of_the_others_perks() {
    let mut sandbox = with_hero(HeroClass::Warlord, LANE).drafted();
    let recut = Command::Recut { at: at(4, 1), gem: Gem::Opal };
    assert_eq!(sandbox.issue(recut), Err(Refusal::WrongHero));
    assert_eq!(sandbox.issue(Command::LayStone(at(0, 0))), Err(Refusal::WrongHero));
    let mut sandbox = sandbox.with_hero(HeroClass::Mason);
    sandbox.start_wave();
    assert_eq!(sandbox.issue(Command::MoveHero(at(0, 0))), Err(Refusal::NotBuildPhase));
    assert_eq!(sandbox.issue(Command::Meteor(at(0, 2))), Err(Refusal::TalentLocked));
}

#[test]
fn the_warlords_aura_follows_it_through_a_wave() {
    let mut sandbox = with_hero(HeroClass::Warlord, LONG_LANE);
    sandbox.issue(Command::MoveHero(at(8, 1))).unwrap();
    sandbox.start_wave();
    sandbox.issue(Command::MoveHero(at(7, 1))).unwrap();
    assert_eq!(sandbox.issue(Command::MoveHero(at(8, 1))), Err(Refusal::CoolingDown));
    sandbox.run(28);
    sandbox.issue(Command::MoveHero(at(8, 1))).unwrap();
    sandbox.run(30);
    assert_eq!(sandbox.hits(), [(0, 10), (30, 20), (60, 10)]);
}

#[test]
fn the_jeweller_recuts_one_new_gem_into_a_pair_and_then_waits() {
    let recut = |x, gem| Command::Recut { at: at(x, 1), gem };
    let mut sandbox = with_hero(HeroClass::Jeweller, &LANE.replace("....r.", "....ro"));
    assert_eq!(sandbox.issue(recut(5, Gem::Ruby)), Err(Refusal::GemsToPlace));
    let mut sandbox = sandbox.drafted();
    assert_eq!(sandbox.issue(recut(5, Gem::Opal)), Err(Refusal::NoEffect));
    sandbox.issue(recut(5, Gem::Ruby)).unwrap();
    assert_eq!(sandbox.board(0).player.gold, Gold(93));
    assert_eq!(sandbox.issue(recut(4, Gem::Opal)), Err(Refusal::CoolingDown));
    sandbox.issue(Command::Combine { at: at(4, 1), count: 2 }).unwrap();
    for refusal in [Refusal::CoolingDown, Refusal::NotFresh] {
        sandbox.next_round();
        sandbox = sandbox.drafted();
        assert_eq!(sandbox.issue(recut(4, Gem::Opal)), Err(refusal));
    }
}

#[test]
fn the_jewellers_discount_adds_to_hagglers() {
    let mut sandbox = with_hero(HeroClass::Jeweller, LANE).drafted();
    sandbox.edit(0).hero.talents[Talent::Haggler as usize] = 1;
    sandbox.issue(Command::Upgrade { at: at(4, 1), track: Track::Damage }).unwrap();
    assert_eq!(sandbox.board(0).player.gold, Gold(95));
}

#[test]
fn the_mason_lays_stones_in_each_round_that_lengthen_the_route_and_never_block_it() {
    let mut sandbox = with_hero(HeroClass::Mason, &LANE.replacen("..........", "....#.....", 1));
    sandbox.next_round();
    assert_eq!(sandbox.leaks().len(), 1);
    sandbox.issue(Command::LayStone(at(4, 2))).unwrap();
    sandbox.issue(Command::LayStone(at(4, 3))).unwrap();
    assert_eq!(sandbox.issue(Command::LayStone(at(0, 0))), Err(Refusal::NoStonesLeft));
    assert_eq!((sandbox.board(0).player.lumber, sandbox.board(0).player.gold), (5, Gold(100)));
    let mut sandbox = sandbox.played();
    // Four of the nine steps are now diagonal.
    assert_eq!(sandbox.leaks(), [(85, 1)]);
    sandbox.next_round();
    assert_eq!(sandbox.issue(Command::LayStone(at(4, 4))), Err(Refusal::BlocksPath));
    assert_eq!(sandbox.issue(Command::LayStone(at(0, 0))), Ok(()));
}

#[test]
fn the_stormcallers_meteor_needs_no_talent_and_grows_with_the_towers_and_not_the_wave() {
    let meteor = |drawing: &str, rounds: usize, talent: u8| {
        let mut sandbox = with_hero(HeroClass::Stormcaller, drawing);
        sandbox.edit(0).hero.talents[Talent::Meteor as usize] = talent;
        (1..rounds).for_each(|_| sandbox.next_round());
        sandbox.start_wave();
        sandbox.issue(Command::Meteor(at(0, 2))).unwrap();
        sandbox.run(58);
        assert_eq!(sandbox.issue(Command::Meteor(at(0, 2))), Err(Refusal::CoolingDown));
        assert_eq!(sandbox.issue(Command::Meteor(at(0, 2))), Ok(()));
        sandbox.hits().into_iter().find(|&(frame, _)| frame == 1).unwrap().1
    };
    assert_eq!([1, 2].map(|round| meteor(LANE, round, 0)), [50, 50]);
    assert_eq!([meteor(&LANE.replace("r.", "ro"), 1, 0), meteor(LANE, 1, 2)], [100, 60]);
}
