//! Gemlock with all its bookkeeping: a whole [`Session`], from seven peers' datagrams to its own.
//!
//! Eight sessions first play the frames over links that take [`DEPTH`] ticks. The one that is timed then
//! gets the same datagrams again, alone.

use std::collections::VecDeque;
use std::time::Duration;

use gemlock_core::replay::InputPrefix;
use gemlock_core::{Frame, Seat, Setup, World};
use gemlock_gemtd::GemTd;
use gemlock_net::{Options, Session, simulated_identity};

use super::{Competitor, timed};
use crate::{DEPTH, Script, Tick, Workload};

/// Datagrams, each with its sender.
type Datagrams = Vec<(Seat, Vec<u8>)>;

/// What the local peer of a script receives before each of its ticks.
pub(crate) struct Capture {
    setup: Setup,
    prefix: InputPrefix,
    local: Seat,
    arrivals: VecDeque<Datagrams>,
}

impl Capture {
    pub(crate) fn of(workload: &Workload<GemTd>, script: &Script) -> Self {
        let (setup, prefix, local) = (workload.setup.clone(), workload.prefix(), script.local);
        let mut capture = Self { setup, prefix, local, arrivals: VecDeque::new() };
        let (first, seats) = (capture.prefix.frames(), Seat::all(capture.setup.players.len()));
        let mut all: Vec<_> = seats.clone().map(|seat| capture.start(seat)).collect();
        all.iter_mut().for_each(|peer| peer.arrivals.resize(DEPTH as usize, Vec::new()));
        while all[local.index()].world().frame() < first + DEPTH + script.timed().len() as u32 {
            capture.arrivals.push_back(all[local.index()].arrivals[0].clone());
            let mut sent = vec![Datagrams::new(); all.len()];
            for (seat, peer) in seats.clone().zip(&mut all) {
                let input = script.input((peer.world().frame() - first) as usize, seat);
                if let Some(command) = input.command.unpack()
                    && peer.session.unseen_commands().next().is_none()
                {
                    peer.session.submit(&command).expect("the queue is empty");
                }
                peer.tick(|to, datagram| sent[to].push((seat, datagram.to_vec())));
            }
            all.iter_mut()
                .zip(sent)
                .for_each(|(peer, datagrams)| peer.arrivals.push_back(datagrams));
        }
        capture
    }

    /// The local peer's session, after the script's opening.
    pub(crate) fn session(&self) -> WholeSession {
        let mut ours = self.start(self.local);
        while ours.world().frame() < self.prefix.frames() + DEPTH {
            ours.tick(|_, _| ());
        }
        ours
    }

    fn start(&self, seat: Seat) -> WholeSession {
        let (identity, options) = (simulated_identity(seat.into()), Options::default());
        let session =
            Session::after(Some(&self.prefix), &self.setup, identity, options, Duration::ZERO);
        let (session, arrivals) = (session.expect("the prefix is valid"), self.arrivals.clone());
        WholeSession { session, arrivals, datagram: Vec::new() }
    }
}

pub(crate) struct WholeSession {
    session: Session<GemTd>,
    /// What arrives before each tick.
    arrivals: VecDeque<Datagrams>,
    datagram: Vec<u8>,
}

impl WholeSession {
    fn tick(&mut self, mut send: impl FnMut(usize, &[u8])) -> Duration {
        let (session, arrived) =
            (&mut self.session, self.arrivals.pop_front().expect("it was played before"));
        timed(|| {
            for (from, datagram) in &arrived {
                session.receive((*from).into(), datagram).expect("a peer has made it");
            }
            session.tick(session.next_tick().expect("the match runs"));
            while let Some(to) = session.poll_transmit(&mut self.datagram) {
                send(to.index(), &self.datagram);
            }
            while session.poll_final().is_some() {}
        })
    }
}

impl Competitor<GemTd> for WholeSession {
    fn frame(&mut self, tick: &Tick) -> Duration {
        let (rollbacks, head) = (self.session.stats().rollbacks(), self.world().frame());
        let time = self.tick(|_, _| ());
        let work = (
            self.session.stats().rollbacks() > rollbacks,
            self.session.confirmed().frame,
            self.world().frame(),
        );
        assert_eq!(
            work,
            (tick.mispredicted > 0, Frame(head.0 + 1 - DEPTH), head + 1),
            "it has done other work"
        );
        time
    }

    fn world(&self) -> &World<GemTd> {
        self.session.world()
    }
}
