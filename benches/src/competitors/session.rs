//! Gemlock with all its bookkeeping: a whole [`Session`], from seven peers' datagrams to its own.
//!
//! Eight sessions first play the frames over links that take [`DEPTH`] ticks. The one that is timed then
//! gets the same datagrams again, alone.

use std::collections::VecDeque;
use std::time::Duration;

use gemlock_core::{Frame, Seat, World};
use gemlock_gemtd::GemTd;
use gemlock_net::{Options, Session, simulated_identity};

use super::{Competitor, DEPTH, Inputs, timed};
use crate::Workload;

/// Datagrams, each with its sender.
type Datagrams = Vec<(Seat, Vec<u8>)>;

pub(crate) struct WholeSession {
    session: Session<GemTd>,
    /// What arrives before each tick.
    script: VecDeque<Datagrams>,
    datagram: Vec<u8>,
}

impl WholeSession {
    pub(crate) fn new(workload: &Workload, late: &[Inputs]) -> Self {
        let (setup, prefix, seats) =
            (&workload.setup, workload.prefix(), Seat::all(workload.setup.players.len()));
        let start = |seat: Seat| {
            let session = Session::after(
                Some(&prefix),
                setup,
                simulated_identity(seat.into()),
                Options::default(),
                Duration::ZERO,
            );
            Self {
                session: session.expect("the prefix is valid"),
                script: VecDeque::new(),
                datagram: Vec::new(),
            }
        };
        let (mut all, mut ours): (Vec<_>, _) =
            (seats.clone().map(start).collect(), start(workload.local()));
        all.iter_mut().for_each(|peer| peer.script.resize(DEPTH as usize, Vec::new()));
        let (first, local) = (prefix.frames(), workload.local().index());
        while all[local].world().frame() < first + DEPTH + late.len() as u32 {
            ours.script.push_back(all[local].script[0].clone());
            let mut sent = vec![Datagrams::new(); all.len()];
            for (seat, peer) in seats.clone().zip(&mut all) {
                let inputs = late.get((peer.world().frame() - first) as usize);
                let command = inputs.and_then(|inputs| inputs[seat.index()].command.unpack());
                if let Some(command) =
                    command.filter(|_| peer.session.unseen_commands().next().is_none())
                {
                    peer.session.submit(&command).expect("the queue is empty");
                }
                peer.tick(|to, datagram| sent[to].push((seat, datagram.to_vec())));
            }
            all.iter_mut().zip(sent).for_each(|(peer, datagrams)| peer.script.push_back(datagrams));
        }
        while ours.world().frame() < first + DEPTH {
            ours.tick(|_, _| ());
        }
        ours
    }

    fn tick(&mut self, mut send: impl FnMut(usize, &[u8])) -> Duration {
        let (session, arrived) =
            (&mut self.session, self.script.pop_front().expect("it was played before"));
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

impl Competitor for WholeSession {
    fn frame(&mut self, late: &Inputs) -> Duration {
        let (rollbacks, head) = (self.session.stats().rollbacks(), self.world().frame());
        let time = self.tick(|_, _| ());
        let work = (
            self.session.stats().rollbacks() > rollbacks,
            self.session.confirmed().frame,
            self.world().frame(),
        );
        assert_eq!(
            work,
            (*late != super::IDLE, Frame(head.0 + 1 - DEPTH), head + 1),
            "it has done other work"
        );
        time
    }

    fn world(&self) -> &World<GemTd> {
        self.session.world()
    }
}
