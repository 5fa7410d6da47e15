use super::*;

fn with_talents(drawing: &str, changes: &str, talents: &[Talent]) -> Sandbox {
    let mut sandbox = Sandbox::solo(drawing, changes);
    sandbox.edit(0).hero.points = talents.len() as u16;
    sandbox.issue(Command::Favour(Gem::Ruby)).unwrap();
    talents.iter().for_each(|&talent| sandbox.issue(Command::Learn(talent)).unwrap());
    sandbox
}

#[test]
fn kills_give_experience_and_each_level_a_talent_point() {
    let changes = "creeps.grunt = { count = 4, experience = 7 }\ngems.ruby.damage = 1000";
    let hero = Sandbox::solo(LANE, changes).played().board(0).hero;
    assert_eq!((hero.experience, hero.level, hero.points), (21, 3, 2));
}

#[test]
fn a_talent_needs_a_point_a_free_rank_and_its_parent() {
    let mut sandbox = Sandbox::solo(LANE, "");
    assert_eq!(sandbox.issue(Command::Learn(Talent::Meteor)), Err(Refusal::NoTalentPoint));
    sandbox.edit(0).hero.points = 9;
    sandbox.issue(Command::Learn(Talent::Meteor)).unwrap();
    assert_eq!(sandbox.issue(Command::Learn(Talent::Quake)), Err(Refusal::TalentLocked));
    sandbox.issue(Command::Learn(Talent::Meteor)).unwrap();
    assert_eq!(sandbox.issue(Command::Learn(Talent::Meteor)), Err(Refusal::MaxLevel));
    assert_eq!(sandbox.issue(Command::Learn(Talent::Quake)), Ok(()));
    assert_eq!(sandbox.issue(Command::Learn(Talent::Affinity)), Err(Refusal::NoFavourite));
    sandbox.issue(Command::Favour(Gem::Opal)).unwrap();
    assert_eq!(sandbox.issue(Command::Favour(Gem::Ruby)), Err(Refusal::AlreadyFavoured));
    assert_eq!(sandbox.board(0).hero.points, 6);
}

#[test]
fn the_banner_and_the_drums_work_where_the_hero_is_put() {
    let hits = |cell| {
        let mut sandbox = with_talents(LANE, "", &[Talent::Banner, Talent::Drums]);
        assert_eq!(sandbox.issue(Command::MoveHero(at(10, 0))), Err(Refusal::OffBoard));
        sandbox.issue(Command::MoveHero(cell)).unwrap();
        sandbox.start_wave();
        assert_eq!(sandbox.issue(Command::MoveHero(at(0, 0))), Err(Refusal::NotBuildPhase));
        sandbox.run(29);
        sandbox.hits()
    };
    assert_eq!(hits(at(6, 1)), [(0, 15), (15, 15), (30, 15)]);
    assert_eq!(hits(at(7, 1)), [(0, 10), (30, 10)]);
}

#[test]
fn the_meteor_hits_creeps_near_its_cell_for_a_share_of_the_waves_health() {
    let meteor = Command::Meteor(at(5, 2));
    assert_eq!(Sandbox::solo(LANE, "").issue(meteor), Err(Refusal::TalentLocked));
    let changes = "creeps.grunt = { count = 2, gap_s = 0.8 }\ngems.ruby.damage = 0";
    let mut sandbox = with_talents(LONG_LANE, changes, &[Talent::Meteor, Talent::Meteor]);
    assert_eq!(sandbox.issue(meteor), Err(Refusal::NotWavePhase));
    sandbox.start_wave();
    sandbox.run(39);
    sandbox.issue(meteor).unwrap();
    assert_eq!((sandbox.healths(), sandbox.pace()), (vec![800, 1000], 125));
    sandbox.run(27);
    assert_eq!(sandbox.issue(meteor), Err(Refusal::CoolingDown));
    assert_eq!(sandbox.issue(meteor), Ok(()));
}

#[test]
fn with_the_quake_the_meteor_stuns() {
    let mut sandbox = with_talents(LANE, "", &[Talent::Meteor, Talent::Meteor, Talent::Quake]);
    sandbox.start_wave();
    sandbox.issue(Command::Meteor(at(0, 2))).unwrap();
    sandbox.finish_wave();
    assert_eq!(sandbox.leaks(), [(71 + 30, 1)]);
}

#[test]
fn affinity_draws_the_favoured_gem_and_mastery_strengthens_it() {
    let mut sandbox =
        with_talents(&LANE.replace("....r.", "....rs"), "", &[Talent::Affinity, Talent::Mastery]);
    (0..5).for_each(|x| sandbox.issue(Command::Build(at(x, 4))).unwrap());
    sandbox.start_wave();
    assert_eq!(sandbox.damages(), [20, 10, 20, 20, 20, 20, 20]);
}

#[test]
fn the_prospector_raises_bounty_and_the_haggler_lowers_prices() {
    let mut sandbox =
        with_talents(LANE, "gems.ruby.damage = 1000", &[Talent::Prospector, Talent::Haggler])
            .drafted();
    sandbox.issue(Command::Upgrade { at: at(4, 1), track: Track::Damage }).unwrap();
    assert_eq!(sandbox.board(0).player.gold, Gold(92));
    assert_eq!(sandbox.played().board(0).wave.gold, Gold(6));
}
