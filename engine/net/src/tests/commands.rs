//! No command is lost or doubled.

use gemlock_core::test_games::SharedTally;
use gemlock_core::{Bot, World};

use super::*;
use crate::{InputDelay, MAX_QUEUED_COMMANDS, SubmitError};

fn without_bots(players: usize, frames: u32, sync: SyncMode) -> Match<SharedTally> {
    Match::without_bots(keyed(SharedTally::setup(players, frames)), options(sync), Profile::Awful)
}

fn played(game: &Match<SharedTally>, seat: Seat) -> Vec<u32> {
    game.inputs(0, seat).iter().filter_map(|input| input.command.unpack()).collect()
}

#[test]
fn bursts_of_clicks_are_played_once_and_in_order_through_stalls_and_epochs() {
    for sync in SYNC_MODES {
        let mut game = without_bots(3, 2400, sync);
        let mut clicked = Vec::new();
        for burst in 0..10 {
            // Equal neighbours would hide a doubled click behind a lost one, so there are both
            // kinds.
            for click in (0..60).map(|click| burst * 100 + click * 2 / 3) {
                (0..3).for_each(|peer| game.session(peer).submit(&click).unwrap());
                clicked.push(click);
            }
            // The longer outages get the victim dropped, with commands on their way.
            let (kind, ticks) =
                (["mute", "hang"][burst as usize % 2], [40, 40, 90, 90][burst as usize % 4]);
            game.run_for(ms(500));
            game.plan(&format!("{kind}:{}@0+{ticks}", burst % 3));
            game.run_for(ms(7000));
        }
        game.agree();
        assert!(game.dropped(0).len() >= 4);
        Seat::all(3).for_each(|seat| assert_eq!(played(&game, seat), clicked));
    }
}

#[test]
fn a_full_queue_refuses_the_next_command_and_keeps_the_rest() {
    let mut game = without_bots(2, 300, SyncMode::Rollback);
    let session = game.session(1);
    let accepted: Vec<u32> = (0..MAX_QUEUED_COMMANDS as u32).collect();
    accepted.iter().for_each(|command| session.submit(command).unwrap());
    assert_eq!(session.submit(&999), Err(SubmitError::QueueFull));
    game.agree();
    assert_eq!(played(&game, Seat(1)), accepted);
}

#[test]
fn held_controls_last_until_they_change_and_take_effect_after_the_input_delay() {
    for delay in [0, 1, 15] {
        let mut game = without_bots(2, 100, SyncMode::Rollback);
        game.simulator.set_input_delay(InputDelay::Frames(delay));
        game.run_to(20);
        game.session(0).hold(3).unwrap();
        game.run_to(50);
        game.session(0).hold(0).unwrap();
        game.agree();
        let held = game.inputs(1, Seat(0)).into_iter().map(|input| input.held.unpack::<u8>());
        let expected = 20 + u32::from(delay)..50 + u32::from(delay);
        assert!(held.eq((0..100).map(|frame| expected.contains(&frame).then_some(3))), "{delay}");
    }
}

#[test]
fn an_input_delay_that_keeps_changing_neither_drops_nor_repeats_a_command() {
    let mut game = without_bots(3, 900, SyncMode::Rollback);
    for click in 0..200 {
        game.session(0).set_input_delay(InputDelay::Frames((click * 7 % 16) as u8));
        game.session(0).submit(&click).unwrap();
        game.run_for(ms(100));
        if click == 100 {
            game.plan("pause:1@0+30");
        }
    }
    game.agree();
    assert!(played(&game, Seat(0)).into_iter().eq(0..200));
}

#[test]
fn auto_input_delay_follows_the_ping_only_where_a_part_is_shared() {
    fn delay<G: Game>(setup: Setup, sync: SyncMode, profile: Profile) -> u32 {
        let mut game = Match::<G>::of_bots(keyed(setup), options(sync), profile);
        game.agree();
        game.session(0).stats().max_input_delay
    }
    let (shared, split) = (|| SharedTally::setup(3, 300), SplitTally::setup(3, 300));
    assert_eq!(delay::<SharedTally>(shared(), SyncMode::Rollback, Profile::Awful), 1);
    assert_eq!(delay::<SharedTally>(shared(), SyncMode::Rollback, Profile::Lan), 0);
    assert_eq!(delay::<SharedTally>(shared(), SyncMode::Lockstep, Profile::Awful), 0);
    assert_eq!(delay::<SplitTally>(split, SyncMode::Rollback, Profile::Awful), 0);
}

/// Gives a command whenever it is asked, and checks what it is promised.
struct Eager {
    seat: Seat,
    given: u32,
    asked_at: Option<Frame>,
}

impl Bot<SharedTally> for Eager {
    fn command(&mut self, world: &World<SharedTally>) -> Option<u32> {
        assert_eq!(world.parts()[0].commands[self.seat.index()], self.given);
        assert!(self.asked_at.replace(world.frame()) < Some(world.frame()));
        self.given += 1;
        Some(self.given)
    }
}

#[test]
fn a_bot_is_asked_only_when_it_sees_all_its_commands() {
    for (sync, at_least) in [(SyncMode::Rollback, 300), (SyncMode::Lockstep, 25)] {
        let setup = keyed(SharedTally::setup(3, 600));
        let eager = |_: &_, seat| Some(Box::new(Eager { seat, given: 0, asked_at: None }) as _);
        let simulator = Simulator::new(&setup, options(sync), Profile::Awful, eager).unwrap();
        let mut game = Match::new(setup, simulator);
        game.run_to(200);
        game.plan("mute:1@0+90");
        game.agree();
        let commands = played(&game, Seat(2));
        assert!(commands.len() >= at_least, "{sync:?}: {}", commands.len());
        assert!(commands.iter().copied().eq(1..=commands.len() as u32));
    }
}
