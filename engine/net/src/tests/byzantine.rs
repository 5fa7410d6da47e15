//! What one modified client can and cannot do.

use gemlock_core::Hash;
use gemlock_core::replay::Statement;

use super::*;
use crate::epoch::{Epoch, ViewChange};
use crate::message::{Decision, Message, PaxosMessage, SignedResult, Status};
use crate::packet::{Envelope, PacketIo};
use crate::paxos::{Ballot, VoteSigner};
use crate::{Cause, PacketError};

const BYZANTINE: Peer = Peer(0);

fn datagram(setup: &Setup, from: Peer, to: Peer, envelope: &Envelope) -> Vec<u8> {
    let mut datagram = Vec::new();
    PacketIo::new(setup, from).write(to, envelope, &mut datagram);
    datagram
}

/// Delivers a message to a peer, and returns the Paxos messages with which it replies.
fn ask(
    session: &mut Session<SplitTally>,
    setup: &Setup,
    from: Peer,
    message: Message,
) -> Vec<PaxosMessage> {
    let (to, mut bytes) = (session.peer(), Vec::new());
    session.receive(from, &datagram(setup, from, to, &Envelope::Direct(message))).unwrap();
    let answer =
        |next: Option<Peer>, bytes: &[u8]| match PacketIo::new(setup, next?).open(to, bytes) {
            Ok(Some((_, Message::Paxos(_, paxos)))) => Some(*paxos),
            _ => None,
        };
    let mut answers = Vec::new();
    while let Some(next) = session.poll_transmit(&mut bytes) {
        answers.extend(answer(Some(next), &bytes));
    }
    answers
}

fn vote(paxos: PaxosMessage) -> Message {
    Message::Paxos(0, Box::new(paxos))
}

/// Peer 1 of five at frame 0, and a view change from there that changes nothing.
struct Voter {
    setup: Setup,
    epoch: Epoch,
    session: Session<SplitTally>,
    change: ViewChange,
}

impl Voter {
    fn new() -> Self {
        let setup = tally(5, 300);
        let session =
            Session::new(&setup, simulated_identity(Peer(1)), Options::default(), ms(0)).unwrap();
        let epoch = Epoch::first(&setup, *session.confirmed(), 30);
        let (leaving, joining) = Default::default();
        let change = ViewChange {
            cut: epoch.cut,
            leaving,
            joining,
            active_from: Frame(60),
            is_dispute: false,
            resigned: Peers::NONE,
            claim: None,
            is_pause: false,
        };
        Self { setup, epoch, session, change }
    }

    fn signer<T>(&self, me: Peer, work: impl FnOnce(VoteSigner<'_>) -> Option<T>) -> T {
        work(VoteSigner {
            setup: &self.setup,
            identity: &simulated_identity(me),
            me,
            epoch: &self.epoch,
        })
        .unwrap()
    }

    fn ask(&mut self, from: Peer, paxos: PaxosMessage) -> Vec<PaxosMessage> {
        ask(&mut self.session, &self.setup, from, vote(paxos))
    }

    /// Whether it votes for the Byzantine peer's proposal.
    fn accepts(&mut self, endorser: Option<Peer>) -> bool {
        let (ballot, change) = (Ballot::default().after(BYZANTINE), self.change);
        let mut signed = self.signer(BYZANTINE, |signer| signer.propose(change));
        signed.endorser = endorser
            .map(|peer| (ballot, peer, self.signer(peer, |signer| signer.sign(&change, ballot))));
        matches!(
            self.ask(BYZANTINE, PaxosMessage::Accept(ballot, signed))[..],
            [PaxosMessage::Accepted(..)]
        )
    }
}

#[test]
fn a_proposal_that_only_its_author_has_signed_gets_no_vote() {
    assert!(Voter::new().accepts(None));
    let lies: [fn(&mut ViewChange); 7] = [
        |change| change.leaving[2] = Some(Reason::Silent),
        |change| change.leaving[2] = Some(Reason::Left),
        |change| change.leaving[2] = Some(Reason::Equivocated),
        |change| change.leaving[1] = Some(Reason::Restarted),
        |change| change.cut.checkpoint.hash = Hash([1; 32]),
        |change| change.cut.checkpoint.frame = Frame(5),
        |change| change.cut.schedule.eliminate(Seat(2), Frame(0)),
    ];
    for (index, lie) in lies.into_iter().enumerate() {
        let mut voter = Voter::new();
        lie(&mut voter.change);
        assert!(!voter.accepts(None) && !voter.accepts(Some(BYZANTINE)), "{index}");
        assert!(voter.accepts(Some(Peer(3))), "{index}: two signers may have seen the reason");
    }
}

#[test]
fn promises_and_votes_survive_a_restart() {
    let mut voter = Voter::new();
    assert!(voter.accepts(None));
    let (low, high) = (Ballot::default().after(Peer(2)), Ballot(0x50).after(Peer(3)));
    voter.ask(Peer(3), PaxosMessage::Prepare(high));
    let (memory, identity) = (voter.session.poll_memory(), simulated_identity(Peer(1)));
    voter.session = Session::new(&voter.setup, identity, Options::default(), ms(0))
        .and_then(|new| new.restarted(memory.as_deref(), 1))
        .unwrap();
    assert_eq!(voter.ask(Peer(2), PaxosMessage::Prepare(low)), [PaxosMessage::Nack(high)]);
    let answers = voter.ask(Peer(2), PaxosMessage::Prepare(high.after(Peer(2))));
    let [PaxosMessage::Promise(_, None, Some((_, signed)))] = &answers[..] else {
        panic!("{answers:?}")
    };
    assert_eq!(signed.change, voter.change);
}

#[test]
fn a_decision_needs_the_signatures_of_a_majority() {
    let mut voter = Voter::new();
    voter.change.leaving[4] = Some(Reason::Silent);
    let (change, ballot) = (voter.change, Ballot(16));
    for (voters, members) in
        [(&[0][..], 5), (&[0, 2], 5), (&[0, 0, 0], 5), (&[0, 2, 7], 5), (&[0, 2, 3], 4)]
    {
        let sign =
            |&peer| (Peer(peer), voter.signer(Peer(peer), |signer| signer.sign(&change, ballot)));
        let signatures = voters.iter().map(sign).collect();
        voter.ask(BYZANTINE, PaxosMessage::Decided(Decision { change, ballot, signatures }));
        assert_eq!(voter.session.members().len(), members, "{voters:?}");
    }
}

/// The Byzantine peer plays as usual, and on each tick also sends everyone an extra message.
fn with_injected_messages(
    faults: &str,
    mut message: impl FnMut(&mut Match<SplitTally>, Peer) -> Message,
) -> Match<SplitTally> {
    let mut game = online(tally(5, 600), faults);
    while let Some(peer) = game.step() {
        for to in peers(&[1, 2, 3, 4]).iter().filter(|_| peer == BYZANTINE) {
            let envelope = Envelope::Direct(message(&mut game, to));
            let datagram = datagram(&game.setup, BYZANTINE, to, &envelope);
            let _flood = game.simulator.session_mut(to).receive(BYZANTINE, &datagram);
        }
    }
    game
}

#[test]
fn one_peers_suspicion_drops_nobody() {
    let mut tick = 1 << 20;
    let mut game = with_injected_messages("", |_, _| {
        tick += 1;
        let (receives_from, suspects) = (peers(&[1, 2, 3, 4]), peers(&[2, 3]));
        Message::Tick(Status { tick, receives_from, suspects, ..Status::default() }, None)
    });
    game.agree_among(peers(&[1, 2, 3, 4]), true);
    assert!(game.dropped(1).iter().all(|&(peer, _)| peer == BYZANTINE.0), "{:?}", game.dropped(1));
}

#[test]
fn ever_higher_ballots_do_not_keep_the_others_from_voting() {
    let mut rng = gemlock_core::Rng::new(1, 1);
    let mut game = with_injected_messages("kill:4@100", |game, to| {
        // Some of these are at the ceiling, and some far beyond it.
        let round = [rng.below(game.simulator.now().as_millis() as u32 + 1000).into(), u64::MAX];
        let ballot = Ballot(round[rng.below(2) as usize] << 4);
        let epochs = game.records(to.0).len() as u32;
        Message::Paxos(epochs, Box::new(PaxosMessage::Prepare(ballot)))
    });
    game.agree_among(peers(&[1, 2, 3]), true);
    assert!(game.simulator.now() < ms(60_000), "{:?}", game.simulator.now());
}

#[test]
fn a_result_that_a_minority_signed_is_ignored() {
    let mut game = with_injected_messages("", |game, to| {
        let (last, outcome) = (*game.simulator.session(to).confirmed(), Hash([1; 32]));
        let signature = Statement::result(&last, outcome).sign(&simulated_identity(BYZANTINE));
        Message::SignedResult(Box::new(SignedResult {
            last,
            outcome,
            signatures: vec![(BYZANTINE, signature)],
        }))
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
    let mut io = PacketIo::new(&setup, Peer(2));
    let message = Message::Tick(Status { tick: 1, ..Status::default() }, None);
    io.send(crate::packet::Outgoing { to: Peer(1), via: Some(BYZANTINE), message });
    while io.poll(&simulated_identity(Peer(2)), &mut bytes) != Some(BYZANTINE) {}
    let true_one: Envelope = crate::packet::decode(&bytes[..bytes.len() - 4]).unwrap();
    let Envelope::Detour { from, to, message, signature } = true_one.clone() else { panic!() };
    let mut altered = message.clone();
    altered[2] += 1;
    let open = |receiver, envelope| {
        let datagram = datagram(&setup, BYZANTINE, receiver, &envelope);
        PacketIo::new(&setup, receiver)
            .open(BYZANTINE, &datagram)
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
        let Notice::Desync(desync) = game.notices_of(1)[1] else {
            panic!("{:?}", game.notices_of(1))
        };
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
        // It forgets that it was expelled, and asks to rejoin.
        *game.session(2) = Session::new(&setup, identity, Options::default(), now).unwrap();
        game.plan("rejoin:2@0");
        game.agree_among(setup.peers().without(Peer(2)), true);
        assert_eq!(game.dropped(0), [(2, Reason::Equivocated)], "seed {seed}");
        assert!(!game.notices_of(0).contains(&Notice::Admitted(Peer(2))));
    }
}

#[test]
fn a_member_without_a_state_endorses_nothing_that_another_could_check() {
    for (has_another_member, accepts) in [(true, false), (false, true)] {
        let mut voter = Voter::new();
        let identity = simulated_identity(Peer(1));
        voter.session = Session::new(&voter.setup, identity, Options::default(), ms(0))
            .and_then(|new| new.restarted(None, 1))
            .unwrap();
        voter.change.cut.checkpoint.hash = Hash([1; 32]);
        if has_another_member {
            let tick = Message::Tick(Status { tick: 1, ..Status::default() }, None);
            ask(&mut voter.session, &voter.setup, Peer(2), tick);
        }
        assert_eq!(voter.accepts(None), accepts);
    }
}

#[test]
fn junk_for_a_third_peer_is_not_passed_on_beyond_a_share() {
    let Voter { setup, mut session, .. } = Voter::new();
    let signature = simulated_identity(BYZANTINE).sign("junk", &[]);
    let junk = Envelope::Detour { from: BYZANTINE, to: Peer(2), message: vec![0; 100], signature };
    let junk = datagram(&setup, BYZANTINE, Peer(1), &junk);
    assert_eq!((0..60).filter(|_| session.receive(BYZANTINE, &junk).is_ok()).count(), 10);
}

#[test]
fn an_invalid_view_change_leads_nowhere() {
    let Voter { epoch, change, .. } = Voter::new();
    let faults: [fn(&mut ViewChange); 6] = [
        |change| change.leaving[7] = Some(Reason::Left),
        |change| change.leaving[..5].fill(Some(Reason::Left)),
        |change| change.joining[1] = Some(1),
        |change| change.joining[8] = Some(1),
        |change| change.active_from = Frame(600),
        |change| change.cut.checkpoint.frame = Frame(61),
    ];
    assert!(epoch.next(&change).is_some());
    for (index, fault) in faults.into_iter().enumerate() {
        let mut change = change;
        fault(&mut change);
        assert!(epoch.next(&change).is_none(), "{index}");
    }
}
