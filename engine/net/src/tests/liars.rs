//! What one modified client can and cannot do.

use gemlock_core::Hash;
use gemlock_core::replay::Statement;

use super::*;
use crate::epoch::{Epoch, Motion};
use crate::message::{Decree, Message, Status, Verdict, Voting};
use crate::packet::{Envelope, Post};
use crate::vote::{Ballot, Clerk};
use crate::{Cause, PacketError};

const LIAR: Peer = Peer(0);

fn datagram(setup: &Setup, from: Peer, to: Peer, envelope: &Envelope) -> Vec<u8> {
    let mut datagram = Vec::new();
    Post::new(setup, from).write(to, envelope, &mut datagram);
    datagram
}

/// Hands a peer a message, and returns the steps of the vote with which it answers.
fn ask(
    session: &mut Session<SplitTally>,
    setup: &Setup,
    from: Peer,
    message: Message,
) -> Vec<Voting> {
    let (to, mut bytes) = (session.peer(), Vec::new());
    session.receive(from, &datagram(setup, from, to, &Envelope::Direct(message))).unwrap();
    let answer = |next: Option<Peer>, bytes: &[u8]| match Post::new(setup, next?).open(to, bytes) {
        Ok(Some((_, Message::Vote(_, voting)))) => Some(*voting),
        _ => None,
    };
    let mut answers = Vec::new();
    while let Some(next) = session.poll_transmit(&mut bytes) {
        answers.extend(answer(Some(next), &bytes));
    }
    answers
}

fn vote(voting: Voting) -> Message {
    Message::Vote(0, Box::new(voting))
}

/// Peer 1 of five at frame 0, and a motion from there that changes nothing.
struct Chamber {
    setup: Setup,
    epoch: Epoch,
    session: Session<SplitTally>,
    motion: Motion,
}

impl Chamber {
    fn new() -> Self {
        let setup = tally(5, 300);
        let session =
            Session::new(&setup, simulated_identity(Peer(1)), Options::default(), ms(0)).unwrap();
        let epoch = Epoch::first(&setup, *session.confirmed());
        let (leaving, joining) = Default::default();
        let motion = Motion {
            cut: epoch.cut,
            leaving,
            joining,
            seating: Frame(60),
            is_dispute: false,
            resigned: Peers::NONE,
            claim: None,
        };
        Self { setup, epoch, session, motion }
    }

    fn clerk<T>(&self, me: Peer, work: impl FnOnce(Clerk<'_>) -> Option<T>) -> T {
        work(Clerk {
            setup: &self.setup,
            identity: &simulated_identity(me),
            me,
            epoch: &self.epoch,
        })
        .unwrap()
    }

    fn ask(&mut self, from: Peer, voting: Voting) -> Vec<Voting> {
        ask(&mut self.session, &self.setup, from, vote(voting))
    }

    /// Whether it votes for the liar's motion.
    fn accepts(&mut self, seconder: Option<Peer>) -> bool {
        let (ballot, motion) = (Ballot::default().after(LIAR), self.motion);
        let mut backed = self.clerk(LIAR, |clerk| clerk.author(motion));
        backed.seconder = seconder
            .map(|peer| (ballot, peer, self.clerk(peer, |clerk| clerk.sign(&motion, ballot))));
        matches!(self.ask(LIAR, Voting::Accept(ballot, backed))[..], [Voting::Accepted(..)])
    }
}

#[test]
fn a_motion_on_one_peers_word_gets_no_vote() {
    assert!(Chamber::new().accepts(None));
    let lies: [fn(&mut Motion); 7] = [
        |motion| motion.leaving[2] = Some(Reason::Silent),
        |motion| motion.leaving[2] = Some(Reason::Left),
        |motion| motion.leaving[2] = Some(Reason::Equivocated),
        |motion| motion.leaving[1] = Some(Reason::Restarted),
        |motion| motion.cut.checkpoint.hash = Hash([1; 32]),
        |motion| motion.cut.checkpoint.frame = Frame(5),
        |motion| motion.cut.agenda.retire(Seat(2), Frame(0)),
    ];
    for (index, lie) in lies.into_iter().enumerate() {
        let mut chamber = Chamber::new();
        lie(&mut chamber.motion);
        assert!(!chamber.accepts(None) && !chamber.accepts(Some(LIAR)), "{index}");
        assert!(chamber.accepts(Some(Peer(3))), "{index}: two backers may have seen the grounds");
    }
}

#[test]
fn promises_and_votes_survive_a_restart() {
    let mut chamber = Chamber::new();
    assert!(chamber.accepts(None));
    let (low, high) = (Ballot::default().after(Peer(2)), Ballot(0x50).after(Peer(3)));
    chamber.ask(Peer(3), Voting::Prepare(high));
    let (memory, identity) = (chamber.session.poll_memory(), simulated_identity(Peer(1)));
    chamber.session = Session::new(&chamber.setup, identity, Options::default(), ms(0))
        .and_then(|new| new.restarted(memory.as_deref(), 1))
        .unwrap();
    assert_eq!(chamber.ask(Peer(2), Voting::Prepare(low)), [Voting::Outbid(high)]);
    let answers = chamber.ask(Peer(2), Voting::Prepare(high.after(Peer(2))));
    let [Voting::Promise(_, None, Some((_, backed)))] = &answers[..] else { panic!("{answers:?}") };
    assert_eq!(backed.motion, chamber.motion);
}

#[test]
fn a_decree_needs_the_signatures_of_a_majority() {
    let mut chamber = Chamber::new();
    chamber.motion.leaving[4] = Some(Reason::Silent);
    let (motion, ballot) = (chamber.motion, Ballot(16));
    for (voters, members) in
        [(&[0][..], 5), (&[0, 2], 5), (&[0, 0, 0], 5), (&[0, 2, 7], 5), (&[0, 2, 3], 4)]
    {
        let sign =
            |&voter| (Peer(voter), chamber.clerk(Peer(voter), |clerk| clerk.sign(&motion, ballot)));
        let signatures = voters.iter().map(sign).collect();
        chamber.ask(LIAR, Voting::Decided(Decree { motion, ballot, signatures }));
        assert_eq!(chamber.session.members().len(), members, "{voters:?}");
    }
}

/// The liar plays as usual, and on each of its ticks also sends everyone a message of its own.
fn pestered(
    faults: &str,
    mut message: impl FnMut(&mut Match<SplitTally>, Peer) -> Message,
) -> Match<SplitTally> {
    let mut game = online(tally(5, 600), faults);
    while let Some(peer) = game.step() {
        for to in peers(&[1, 2, 3, 4]).iter().filter(|_| peer == LIAR) {
            let envelope = Envelope::Direct(message(&mut game, to));
            let datagram = datagram(&game.setup, LIAR, to, &envelope);
            let _flood = game.simulator.session_mut(to).receive(LIAR, &datagram);
        }
    }
    game
}

#[test]
fn one_accuser_drops_nobody() {
    let mut tick = 1 << 20;
    let mut game = pestered("", |_, _| {
        tick += 1;
        let (hears, accuses) = (peers(&[1, 2, 3, 4]), peers(&[2, 3]));
        Message::Tick(Status { tick, hears, accuses, ..Status::default() }, None)
    });
    game.agree_among(peers(&[1, 2, 3, 4]), true);
    assert!(game.dropped(1).iter().all(|&(peer, _)| peer == LIAR.0), "{:?}", game.dropped(1));
}

#[test]
fn ever_higher_ballots_do_not_keep_the_others_from_voting() {
    let mut rng = gemlock_core::Rng::new(1, 1);
    let mut game = pestered("kill:4@100", |game, to| {
        // Some of these are at the ceiling, and some far beyond it.
        let round = [rng.below(game.simulator.now().as_millis() as u32 + 1000).into(), u64::MAX];
        let ballot = Ballot(round[rng.below(2) as usize] << 4);
        let epochs = game.records(to.0).len() as u32;
        Message::Vote(epochs, Box::new(Voting::Prepare(ballot)))
    });
    game.agree_among(peers(&[1, 2, 3]), true);
    assert!(game.simulator.now() < ms(60_000), "{:?}", game.simulator.now());
}

#[test]
fn a_result_that_a_minority_signed_is_ignored() {
    let mut game = pestered("", |game, to| {
        let (last, outcome) = (*game.simulator.session(to).confirmed(), Hash([1; 32]));
        let signature = Statement::result(&last, outcome).sign(&simulated_identity(LIAR));
        Message::Verdict(Box::new(Verdict { last, outcome, signatures: vec![(LIAR, signature)] }))
    });
    assert_eq!(game.agree(), Frame(600));
}

#[test]
fn a_loser_who_falls_silent_at_the_end_voids_nothing() {
    for frame in 290..=300 {
        let mut game = online(Setup { seed: frame.into(), ..tally(3, 300) }, "");
        game.run_to(frame);
        game.plan("mute:0@0");
        game.agree_among(peers(&[1, 2]), true);
    }
}

#[test]
fn a_peer_in_the_middle_cannot_speak_for_another() {
    let (setup, mut bytes) = (tally(3, 300), Vec::new());
    let mut post = Post::new(&setup, Peer(2));
    let message = Message::Tick(Status { tick: 1, ..Status::default() }, None);
    post.send(crate::packet::Letter { to: Peer(1), via: Some(LIAR), message });
    while post.poll(&simulated_identity(Peer(2)), &mut bytes) != Some(LIAR) {}
    let true_one: Envelope = crate::packet::decode(&bytes[..bytes.len() - 4]).unwrap();
    let Envelope::Detour { from, to, message, signature } = true_one.clone() else { panic!() };
    let mut altered = message.clone();
    altered[2] += 1;
    let open = |receiver, envelope| {
        let datagram = datagram(&setup, LIAR, receiver, &envelope);
        Post::new(&setup, receiver)
            .open(LIAR, &datagram)
            .map(|opened| opened.map(|(author, _)| author))
    };
    assert_eq!(open(to, true_one.clone()), Ok(Some(Peer(2))));
    assert_eq!(
        open(to, Envelope::Detour { from, to, message: altered, signature }),
        Err(PacketError::Forged)
    );
    let reflected = Envelope::Detour { from: to, to: from, message, signature };
    assert_eq!(open(from, reflected), Err(PacketError::Forged));
    assert_eq!(open(from, true_one), Err(PacketError::Forged), "a second hop");
}

#[test]
fn one_lie_leaves_the_majoritys_log_standing_and_blames_nobody() {
    for players in [3, 8] {
        let mut game = online(tally(players, 400), "equivocate:2@100+1");
        game.agree();
        assert_eq!(game.dropped(1), []);
        assert!(!game.session(0).world().is_out(Seat(2)), "the victim was told that it gave up");
        let Notice::Desync(desync) = game.heard(1)[1] else { panic!("{:?}", game.heard(1)) };
        assert_eq!((desync.cause, desync.outvoted.contains(Peer(0))), (Cause::Inputs, true));
        assert_eq!(game.records(1)[0].0, desync.frame.0, "the cut is after the disputed step");
    }
}

#[test]
fn a_second_lie_is_proved_and_its_author_cannot_come_back() {
    for (seed, players) in (0..12).zip([3, 4, 8].into_iter().cycle()) {
        let mut game = online(Setup { seed, ..tally(players, 600) }, "equivocate:2@100");
        game.run_to(400);
        assert_eq!(game.session(2).end(), Some(&End::Expelled), "seed {seed}");
        let (setup, identity) = (game.setup.clone(), simulated_identity(Peer(2)));
        let now = game.simulator.now();
        // It forgets that it was expelled, and knocks.
        *game.session(2) = Session::new(&setup, identity, Options::default(), now).unwrap();
        game.plan("rejoin:2@0");
        game.agree_among(setup.peers().without(Peer(2)), true);
        assert_eq!(game.dropped(0), [(2, Reason::Equivocated)], "seed {seed}");
        assert!(!game.heard(0).contains(&Notice::Admitted(Peer(2))));
    }
}

#[test]
fn a_member_without_a_state_seconds_nothing_that_another_could_check() {
    for (hears_another, accepts) in [(true, false), (false, true)] {
        let mut chamber = Chamber::new();
        let identity = simulated_identity(Peer(1));
        chamber.session = Session::new(&chamber.setup, identity, Options::default(), ms(0))
            .and_then(|new| new.restarted(None, 1))
            .unwrap();
        chamber.motion.cut.checkpoint.hash = Hash([1; 32]);
        if hears_another {
            let tick = Message::Tick(Status { tick: 1, ..Status::default() }, None);
            ask(&mut chamber.session, &chamber.setup, Peer(2), tick);
        }
        assert_eq!(chamber.accepts(None), accepts);
    }
}

#[test]
fn junk_for_a_third_peer_is_not_passed_on_beyond_a_share() {
    let Chamber { setup, mut session, .. } = Chamber::new();
    let signature = simulated_identity(LIAR).sign("junk", &[]);
    let junk = Envelope::Detour { from: LIAR, to: Peer(2), message: vec![0; 100], signature };
    let junk = datagram(&setup, LIAR, Peer(1), &junk);
    assert_eq!((0..60).filter(|_| session.receive(LIAR, &junk).is_ok()).count(), 10);
}

#[test]
fn a_motion_that_makes_no_sense_leads_nowhere() {
    let Chamber { epoch, motion, .. } = Chamber::new();
    let faults: [fn(&mut Motion); 6] = [
        |motion| motion.leaving[7] = Some(Reason::Left),
        |motion| motion.leaving[..5].fill(Some(Reason::Left)),
        |motion| motion.joining[1] = Some(1),
        |motion| motion.joining[8] = Some(1),
        |motion| motion.seating = Frame(600),
        |motion| motion.cut.checkpoint.frame = Frame(61),
    ];
    assert!(epoch.next(&motion).is_some());
    for (index, fault) in faults.into_iter().enumerate() {
        let mut motion = motion;
        fault(&mut motion);
        assert!(epoch.next(&motion).is_none(), "{index}");
    }
}
