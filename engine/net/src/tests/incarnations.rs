//! The incarnations of one identity are told apart without a wall clock.

use super::*;
use crate::message::{Message, Restart};

/// Three peers that pass datagrams at once. Seat 2's go to one of its running programs at a
/// time, as when each new connection replaces the old.
struct Cluster {
    setup: Setup,
    programs: Vec<Session<SplitTally>>,
    linked: usize,
    memory: Option<Vec<u8>>,
    ticks: u32,
}

impl Cluster {
    fn new() -> Self {
        let setup = tally(3, 10_000);
        let start =
            |peer| Session::new(&setup, simulated_identity(Peer(peer)), Options::default(), ms(0));
        let programs = [0, 1, 2].map(|peer| start(peer).unwrap()).into();
        let mut cluster = Self { setup, programs, linked: 2, memory: None, ticks: 0 };
        cluster.run(60);
        cluster
    }

    fn start_again(&mut self, memory: Option<&[u8]>, nonce: u32) {
        let (identity, now) = (simulated_identity(Peer(2)), ms(34) * self.ticks);
        let new = Session::new(&self.setup, identity, Options::default(), now).unwrap();
        self.programs.push(new.restarted(memory, nonce).unwrap());
    }

    fn run(&mut self, ticks: u32) {
        let mut datagram = Vec::new();
        for _ in 0..ticks {
            self.ticks += 1;
            let running: Vec<_> = (2..self.programs.len())
                .filter(|&n| self.programs[n].next_tick().is_some())
                .collect();
            self.linked = running[self.ticks as usize / 15 % running.len()];
            for number in 0..self.programs.len() {
                self.programs[number].tick(ms(34) * self.ticks);
                let (from, memory) =
                    (self.programs[number].peer(), self.programs[number].poll_memory());
                self.memory = memory.filter(|_| number >= 2).or(self.memory.take());
                let is_linked = number < 2 || number == self.linked;
                let place = |to: Peer| if to == Peer(2) { self.linked } else { to.index() };
                while let Some(to) = self.programs[number].poll_transmit(&mut datagram) {
                    if is_linked {
                        self.programs[place(to)].receive(from, &datagram).unwrap();
                    }
                }
                while let Some((to, parcel)) = self.programs[number].poll_parcel() {
                    self.programs[place(to)].receive_parcel(from, &parcel).unwrap();
                }
            }
        }
    }

    /// Checks that the newest program has the seat, and that all before it have ended.
    #[track_caller]
    fn assert_newest_has_the_seat(&self) {
        let (newest, older) = self.programs[2..].split_last().unwrap();
        assert_eq!((newest.seat(), newest.end()), (Some(Seat(2)), None));
        assert!(
            older
                .iter()
                .all(|old| old.end() == Some(&End::Superseded) && old.next_tick().is_none())
        );
    }
}

#[test]
fn the_older_of_two_programs_ends_whatever_the_newer_remembers() {
    let mut cluster = Cluster::new();
    cluster.start_again(None, 900);
    cluster.run(150);
    cluster.assert_newest_has_the_seat();

    // A copy of the folder, then an older copy, then none, each with a lower nonce.
    let old_copy = cluster.memory.clone();
    for (nonce, copy) in [(800, old_copy.clone()), (700, old_copy), (600, None)] {
        cluster.start_again(copy.as_deref(), nonce);
        cluster.run(150);
        cluster.assert_newest_has_the_seat();
    }
}

#[test]
fn nobody_but_the_player_can_supersede_a_program() {
    let mut game = online(tally(2, 300), "");
    let filter = |_, message: &mut Message| {
        let signature = simulated_identity(Peer(1)).sign("gemlock 1 restart", &[0; 32]);
        let restart = Restart { incarnation: u32::MAX, signature };
        if matches!(message, Message::Tick(status, _) if status.tick % 10 == 5) {
            *message = Message::Restart(Peer(0), restart);
        }
        true
    };
    game.simulator.modify(Peer(1), Some(Box::new(filter)));
    game.agree();
}
