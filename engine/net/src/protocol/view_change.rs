//! Runs the Paxos instance that ends an epoch: when to start a ballot, what to propose, and how to
//! answer other proposers.

use std::time::Duration;

use gemlock_core::{Frame, Game, Peer, Peers, prediction_window};

use super::Context;
use super::quorum::QuorumStatus;
use super::rules::Rules;
use crate::epoch::ViewChange;
use crate::message::{Decision, Message, PaxosMessage, Watermarks};
use crate::packet::PacketIo;
use crate::paxos::{AcceptorState, Paxos, Round};
use crate::timers::{
    JOIN_DELAY, ONLOOKER_PROMISE_TIMEOUT, PROMISE_TIMEOUT, PROPOSER_STAGGER, RETURN_DELAY,
    frames_in, transfer_time,
};
use crate::{Cause, End, Reason};

#[derive(Default)]
pub(crate) struct ViewChanger {
    paxos: Paxos,
    /// Since when a view change has been needed.
    needed_since: Option<Duration>,
}

impl ViewChanger {
    pub(crate) fn acceptor(&self) -> &AcceptorState {
        self.paxos.acceptor()
    }

    /// Continues from the stored state of an earlier incarnation. `None` if that is invalid.
    pub(crate) fn restore(&mut self, acceptor: AcceptorState) -> Option<()> {
        self.paxos.restore(acceptor)
    }

    /// Returns whether the acceptor's state has changed since the last call.
    pub(crate) fn take_unsaved(&mut self) -> bool {
        self.paxos.take_unsaved()
    }

    pub(crate) fn start_epoch(&mut self, decision: &Decision, now: Duration) {
        *self = Self {
            paxos: self.paxos.next(&decision.change, decision.ballot, now),
            needed_since: None,
        };
    }

    /// Handles any message of this epoch's ballots. Returns `true` if this peer has joined the
    /// sender's ballot. The caller must then freeze its finality before it handles anything else.
    pub(crate) fn on_message<G: Game>(
        &mut self,
        rules: &Rules<'_, G>,
        from: Peer,
        message: PaxosMessage,
        io: &mut PacketIo,
    ) -> bool {
        let (cx, now) = (rules.cx, rules.cx.now());
        if !cx.members().contains(from) || !cx.members().contains(cx.me) {
            return false;
        }
        let (ballot, proposal) = match message {
            PaxosMessage::Prepare(ballot) => (ballot, None),
            // A frame that is proven here may be final elsewhere, so no proposal may cut it off.
            PaxosMessage::Accept(_, proposal)
                if proposal.change.cut.checkpoint.frame + 1 < cx.finality.unproven() =>
            {
                return false;
            }
            PaxosMessage::Accept(ballot, proposal) => (ballot, Some(proposal)),
            reply => {
                self.paxos.on_reply(&cx.vote_signer(), from, reply, now);
                return false;
            }
        };
        let joined = self.paxos.join_ballot(from, ballot, now);
        let reply = match (joined, proposal) {
            (Err(higher), _) => higher.map(PaxosMessage::Nack),
            (Ok(()), None) => {
                let resigned = cx.members() & cx.resignations.all();
                let watermarks = Watermarks { resigned, ..cx.finality.watermarks() };
                Some(self.paxos.promise(cx.is_in_match().then_some(watermarks)))
            }
            (Ok(()), Some(proposal)) => {
                let is_verified = rules.can_verify(&proposal);
                self.paxos.accept(&cx.vote_signer(), proposal, is_verified, now)
            }
        };
        if let Some(reply) = reply {
            send(cx, io, from, reply);
        }
        joined.is_ok()
    }

    /// Runs the timers, and returns whether this peer should [start a ballot](Self::start_round).
    pub(crate) fn tick<G: Game>(&mut self, rules: &Rules<'_, G>) -> bool {
        let (cx, now) = (rules.cx, rules.cx.now());
        self.paxos.expire_round(cx.me, now);
        self.paxos.abandon_groundless_round(|proposal| {
            let departures = rules.departures();
            proposal.change.leavers().iter().all(|peer| departures[peer.index()].is_some())
        });
        // Even a view change that drops nobody would start an epoch that the missing players, who
        // may be playing on, cannot join.
        if matches!(rules.quorum, QuorumStatus::Defer(_)) {
            self.paxos.abandon_round();
            self.needed_since = None;
            return false;
        }
        let has_failed = matches!(cx.shutdown.end(), Some(End::Desync(_)));
        let is_needed = cx.is_in_match() && !has_failed && rules.needs_view_change();
        self.needed_since = is_needed.then(|| self.needed_since.unwrap_or(now));
        self.paxos.round().is_none() && self.start_time(rules).is_some_and(|start| now >= start)
    }

    pub(crate) fn start_round(&mut self, me: Peer, watermarks: Watermarks, now: Duration) {
        self.paxos.start_round(me, watermarks, now);
    }

    /// Takes this peer's own ballot as far as the replies allow. Returns the decision once a quorum
    /// has voted for it, and until then repeats the request to the members that have not replied.
    pub(crate) fn advance_round<G: Game>(
        &mut self,
        rules: &Rules<'_, G>,
        io: &mut PacketIo,
    ) -> Option<Decision> {
        let (cx, signer) = (rules.cx, rules.cx.vote_signer());
        if rules.is_quorum(self.paxos.round()?.promised_by()) {
            self.paxos.choose_proposal(cx.now(), |round| signer.propose(draft(rules, round)?));
        }
        let decision = self.paxos.conclude(&signer, |voters| rules.is_quorum(voters));
        if decision.is_none() {
            let (request, replied) = self.paxos.round()?.request();
            for peer in (cx.other_members() - replied).iter() {
                send(cx, io, peer, request.clone());
            }
        }
        decision
    }

    /// When this peer starts a ballot if no other has. Members take turns by their numbers.
    fn start_time<G: Game>(&self, rules: &Rules<'_, G>) -> Option<Duration> {
        let cx = rules.cx;
        let since = self.needed_since.filter(|_| !cx.shutdown.is_leaving())?;
        // After a desync the majority's log stands, so the outvoted members take their turns last.
        let outvoted =
            Some(rules.findings.outvoted()).filter(|&all| all != cx.members()).unwrap_or_default();
        let earlier = (rules.trusted().without(cx.me) - outvoted)
            .filter(|peer| cx.is_playing(peer) && (peer < cx.me || outvoted.contains(cx.me)));
        let is_alive =
            |peer| peer == cx.me || cx.links.others().contains(peer) && !cx.links.is_silent(peer);
        let backoff_end = match self.paxos.backoff_end() {
            Some((end, proposer)) if is_alive(proposer) && !cx.is_result_overdue() => end,
            _ => Duration::ZERO,
        };
        Some(since.max(backoff_end) + PROPOSER_STAGGER * earlier.len() as u32)
    }
}

fn send<G: Game>(cx: &Context<G>, io: &mut PacketIo, to: Peer, message: PaxosMessage) {
    cx.send(io, to, Message::Paxos(cx.epoch().number, Box::new(message)));
}

/// The view change that this peer proposes, once it knows enough.
fn draft<G: Game>(rules: &Rules<'_, G>, round: &Round) -> Option<ViewChange> {
    let cx = rules.cx;
    let mut change = ViewChange {
        cut: cx.epoch().cut,
        leaving: rules.departures(),
        joining: Default::default(),
        active_from: cx.sync.head(),
        is_dispute: false,
        resigned: Peers::NONE,
        claim: rules.own_claim(),
        is_pause: rules.is_pause_requested(),
    };
    let stayers = cx.members() - change.leavers();
    // A fork must drop every suspected member.
    let is_fork = !round.promised_by().are_majority_of(cx.members());
    if is_fork && !(stayers - rules.trusted()).is_empty() {
        return None;
    }
    change.joining = rules.arrivals(stayers);
    let frame = offered_cut(cx, &change).or_else(|| common_cut(cx, &change, round))?;
    change.cut = cx.finality.get(frame)?.cut;
    change.active_from = cx.sync.head() + frames_in(join_delay(cx, &change), G::TICK_RATE);
    change.is_dispute = cx.finality.mismatches(stayers).any(|(_, cause)| cause == Cause::Inputs);
    change.resigned = resignations(cx, &change, round);
    Some(change)
}

/// If peers only join: our own frame from when we froze, whose image they have been offered. Every
/// member has it or is about to, so there is no need to wait for all promises.
fn offered_cut<G: Game>(cx: &Context<G>, change: &ViewChange) -> Option<Frame> {
    let (frame, others) = (cx.finality.last_reported(), cx.other_members());
    let is_close = |peer| frame - cx.links.acks(peer).confirmed <= prediction_window::<G>() / 2;
    let is_routine = change.leavers().is_empty()
        && !change.joiners().is_empty()
        && cx.finality.mismatches(others).next().is_none()
        && others.iter().all(|peer| is_close(peer) && cx.is_playing_member(peer));
    is_routine.then_some(frame)
}

/// A frame that every member who stays has, once they have all promised or have had their time.
fn common_cut<G: Game>(cx: &Context<G>, change: &ViewChange, round: &Round) -> Option<Frame> {
    let (stayers, awaited) = (cx.members() - change.leavers(), cx.pacing_peers().with(cx.me));
    let waited = cx.now() - round.started();
    let is_stalling = !(change.leavers() & awaited).is_empty();
    let needed = match is_stalling && waited >= ONLOOKER_PROMISE_TIMEOUT {
        true => stayers & awaited,
        false => stayers,
    };
    let frame = choose_cut(cx, round.watermarks(), stayers);
    let lacking = (needed - round.promised_by())
        | (needed & promised(round) & cx.finality.unreported_on(frame));
    (lacking.is_empty() || waited >= PROMISE_TIMEOUT).then_some(frame)
}

/// The members that have promised, and have the state.
fn promised(round: &Round) -> Peers {
    round.watermarks().iter().map(|&(peer, _)| peer).collect()
}

/// How long the joining peers and moved bots have until their inputs count.
fn join_delay<G: Game>(cx: &Context<G>, change: &ViewChange) -> Duration {
    let only_lost_link = |peer: Peer| {
        let history = cx.epoch().history[peer.index()];
        history.last_reason == Some(Reason::Silent)
            && change.joining[peer.index()] == Some(history.incarnation)
    };
    if change.joiners().is_empty() || !change.joiners().iter().all(only_lost_link) {
        return JOIN_DELAY;
    }
    JOIN_DELAY.min(RETURN_DELAY + transfer_time(cx.finality.confirmed().image.len()))
}

/// The frame of the cut, by the promises so far.
///
/// A frame is proven at a peer only if every member has reported it, and a member stops reporting
/// new frames when it promises. So the confirmed frame in any promise is a safe cut, and the
/// earliest of them is one that all stayers have.
fn choose_cut<G: Game>(cx: &Context<G>, promises: &[(Peer, Watermarks)], stayers: Peers) -> Frame {
    let staying = || promises.iter().filter(|(peer, _)| stayers.contains(*peer));
    let proven = promises.iter().map(|(_, marks)| marks.proven).max();
    let floor = proven.unwrap_or_default().min(cx.finality.last_reported());
    let earliest = staying().map(|(_, marks)| marks.confirmed).min().unwrap_or_default();
    let mut cut = earliest.max(floor);
    let first_mismatch = cx.finality.mismatches(stayers).map(|(frame, _)| frame).min();
    if let Some(first) = first_mismatch.filter(|&first| first <= cut) {
        let step_back = !(cx.finality.agreeing_on(first) & stayers).are_majority_of(cx.members());
        cut = Frame(first.0.saturating_sub(step_back.into())).max(floor);
    }
    cut
}

/// The players that a view change must surrender for. A leaver's surrender that reached only this
/// peer is left out: no second member could verify it, so the proposal would never pass.
fn resignations<G: Game>(cx: &Context<G>, change: &ViewChange, round: &Round) -> Peers {
    let is_attested = |peer| {
        round.promised_by() == Peers::only(cx.me)
            || round.watermarks().iter().any(|(_, marks)| marks.resigned.contains(peer))
    };
    let leavers = (change.leavers() & cx.resignations.all()).filter(is_attested);
    (leavers | cx.resignations.requested(cx)) & cx.epoch().active_players(&change.cut.schedule)
}
