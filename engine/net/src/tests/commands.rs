//! No command is lost or doubled.

use gemlock_core::test_games::SharedTally;
use gemlock_core::{Bot, World};

use super::*;
use crate::{MAX_QUEUED_COMMANDS, QueueFull};

fn without_bots(players: usize, frames: u32, sync: SyncMode) -> Match<SharedTally> {
    let setup = SharedTally::setup(players, frames);
    let simulator = Simulator::new(&setup, options(sync), Profile::Awful, |_, _| None).unwrap();
    Match::new(setup, simulator)
}

fn played(game: &Match<SharedTally>, seat: Seat) -> Vec<u32> {
    game.finals[0].iter().filter_map(|(inputs, _)| inputs[seat.index()].command.unpack()).collect()
}

#[test]
fn bursts_of_clicks_are_played_once_and_in_order_through_stalls() {
    for sync in SYNC_MODES {
        let mut game = without_bots(3, 900, sync);
        let mut clicked = Vec::new();
        for burst in 0..10 {
            // Equal neighbours would hide a doubled click behind a lost one, so there are both kinds.
            for click in (0..60).map(|click| burst * 100 + click * 2 / 3) {
                game.seats()
                    .for_each(|seat| game.simulator.session_mut(seat).submit(&click).unwrap());
                clicked.push(click);
            }
            let victim = Seat(burst as u8 % 3);
            match burst % 2 {
                0 => game.mute(victim, ms(2500)),
                _ => game.simulator.hang(victim, ms(2500)),
            }
            game.run_for(ms(4000));
        }
        game.agree();
        game.seats().for_each(|seat| assert_eq!(played(&game, seat), clicked));
    }
}

#[test]
fn a_full_queue_refuses_the_next_command_and_keeps_the_rest() {
    let mut game = without_bots(2, 300, SyncMode::Rollback);
    let session = game.simulator.session_mut(Seat(1));
    let accepted: Vec<u32> = (0..MAX_QUEUED_COMMANDS as u32).collect();
    accepted.iter().for_each(|command| session.submit(command).unwrap());
    assert_eq!(session.submit(&999), Err(QueueFull));
    game.agree();
    assert_eq!(played(&game, Seat(1)), accepted);
}

#[test]
fn held_controls_last_until_they_change() {
    let mut game = without_bots(2, 100, SyncMode::Rollback);
    game.run_to(20);
    game.simulator.session_mut(Seat(0)).hold(3);
    game.run_to(50);
    game.simulator.session_mut(Seat(0)).hold(0);
    game.agree();
    let held = game.finals[1].iter().map(|(inputs, _)| inputs[0].held.unpack::<u8>());
    assert!(held.eq((0..100).map(|frame| (20..50).contains(&frame).then_some(3))));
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
    for (sync, at_least) in [(SyncMode::Rollback, 600), (SyncMode::Lockstep, 25)] {
        let setup = SharedTally::setup(3, 600);
        let eager = |_: &_, seat| Some(Box::new(Eager { seat, given: 0, asked_at: None }) as _);
        let simulator = Simulator::new(&setup, options(sync), Profile::Awful, eager).unwrap();
        let mut game = Match::new(setup, simulator);
        game.run_to(200);
        game.mute(Seat(1), ms(3000));
        game.agree();
        let commands = played(&game, Seat(2));
        assert!(commands.len() >= at_least, "{sync:?}: {}", commands.len());
        assert!(commands.iter().copied().eq(1..=commands.len() as u32));
    }
}
