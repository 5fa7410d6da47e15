use gemlock_core::{Game, Seat, Setup, Wish, World};

use super::*;

/// Seats 0 and 2 against 1 and 3.
fn two_against_two(changes: &str) -> Sandbox {
    Sandbox::new("teams", 4, LANE, &format!("gems.diamond.damage = 9000\n{changes}"))
}

/// Gives these seats a tower that kills every creep.
fn arm(sandbox: &mut Sandbox, seats: &[u8]) {
    seats.iter().for_each(|&seat| sandbox.edit(seat).towers[0].gem = Gem::Diamond.into());
}

fn lives(sandbox: &Sandbox) -> [u32; 4] {
    [0, 1, 2, 3].map(|seat| sandbox.board(seat).player.lives)
}

#[test]
fn the_teams_must_be_of_equal_size() {
    let problem = |setup: Result<Setup, _>| {
        setup.map(drop).map_err(|it: gemlock_core::SetupError| it.to_string())
    };
    let uneven = "the teams must be of equal size, not 3 against 2";
    assert_eq!(problem(Setup::new::<GemTd>("teams", 5, 1)), Err(uneven.to_owned()));
    let reds = vec![Wish::default().with_team("red"); 3];
    let setup = Setup::new::<GemTd>("teams", 4, 1).unwrap();
    assert!(
        problem(setup.clone().with_lineup::<GemTd>(&reds)).unwrap_err().ends_with("3 against 1")
    );
    assert!(World::<GemTd>::new(&Setup { lineup: Default::default(), ..setup }).is_err());
}

#[test]
fn a_team_shares_its_lives() {
    let mut sandbox = two_against_two("creeps.grunt.leak_damage = 7");
    arm(&mut sandbox, &[0]);
    assert_eq!(lives(&sandbox), [100; 4]);
    sandbox.next_round();
    assert_eq!(lives(&sandbox), [93, 86, 93, 86]);
}

#[test]
fn a_team_falls_and_wins_as_one_whoever_leaked() {
    let mut sandbox = two_against_two("round.lives = 1\ncreeps.grunt.leak_damage = 2");
    arm(&mut sandbox, &[0, 1, 3]);
    sandbox.start_wave();
    let mut results = sandbox.results();
    results.sort_unstable();
    assert_eq!(results, [(0, 2, false), (1, 1, true), (2, 2, false), (3, 1, true)]);
    assert_eq!((sandbox.board(0).phase(), arena(&sandbox.world).round.round), (Phase::Fallen, 1));
}

#[test]
fn leaks_that_empty_the_pool_only_together_still_end_the_match() {
    let mut sandbox = two_against_two("round.lives = 1");
    arm(&mut sandbox, &[1, 3]);
    sandbox.start_wave();
    assert!(sandbox.results().iter().all(|&(seat, _, won)| won == (seat % 2 == 1)));
    assert_eq!(lives(&sandbox), [0, 2, 0, 2]);
}

#[test]
fn every_send_goes_to_a_rival_and_no_ally_can_be_hexed() {
    let mut sandbox = Sandbox::new("teams", 8, LANE, "versus.ring_waves = 1");
    let mut rings = Vec::new();
    for _ in 0..2 {
        let mut targets: Vec<u8> = (0..8).map(|seat| sandbox.board(seat).versus.target.0).collect();
        assert!((0..).zip(&targets).all(|(seat, target)| (seat + target) % 2 == 1), "{targets:?}");
        rings.push(targets.clone());
        targets.sort_unstable();
        assert_eq!(targets, [0, 1, 2, 3, 4, 5, 6, 7]);
        sandbox.next_round();
    }
    assert_ne!(rings[0], rings[1]);
    sandbox.start_wave();
    let hex = |seat| Command::Hex { hex: Hex::Haste, victim: Seat(seat) };
    assert_eq!([2, 3].map(|seat| sandbox.issue(hex(seat))), [Err(Refusal::NotARival), Ok(())]);
}

#[test]
fn the_board_of_a_player_who_gives_up_plays_on_and_still_leaks() {
    let mut sandbox = two_against_two("");
    arm(&mut sandbox, &[1, 2, 3]);
    sandbox.issue(Command::Surrender).unwrap();
    assert!(sandbox.world.is_out(Seat(0)) && !sandbox.world.is_out(Seat(2)));
    assert_eq!(sandbox.issue(Command::Invest), Err(Refusal::GaveUp));
    assert_eq!((sandbox.board(0).phase(), sandbox.board(0).towers.len()), (Phase::Ready, 6));
    sandbox.edit(0).towers.iter_mut().for_each(|tower| tower.gem = Gem::Ruby.into());
    sandbox.next_round();
    assert_eq!(lives(&sandbox), [99, 100, 99, 100]);
}

#[test]
fn a_team_loses_once_all_of_it_have_given_up_and_the_other_then_cannot() {
    let mut sandbox = two_against_two("");
    [1, 3].into_iter().for_each(|seat| sandbox.issue_as(seat, Command::Surrender).unwrap());
    sandbox.run_until(|this| this.board(0).versus.living == 0b0101);
    assert_eq!(sandbox.issue(Command::Surrender), Err(Refusal::LastStanding));
    assert!(sandbox.results().iter().all(|&(seat, _, won)| won == (seat % 2 == 0)));
    assert!(!sandbox.world.game().is_cooperative());
}

#[test]
fn of_two_teams_that_give_up_the_later_wins() {
    let mut sandbox = two_against_two("");
    sandbox.edit(1).totals.score = 1000;
    [1, 3, 0, 2].into_iter().for_each(|seat| sandbox.issue_as(seat, Command::Surrender).unwrap());
    assert!(sandbox.results().iter().all(|&(seat, _, won)| won == (seat % 2 == 0)));
}
