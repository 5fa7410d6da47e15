//! An epoch is a period with fixed members and fixed seat owners. Each follows from the one before
//! and a view change.

use gemlock_core::replay::{EpochId, MAX_EPOCHS};
use gemlock_core::{
    Checkpoint, Choice, Command, Frame, Game, Hash, Input, MAX_PEERS, Peer, Peers, Seat, Setup,
};
use serde::{Deserialize, Serialize};

use crate::finality::max_backlog;
use crate::schedule::Schedule;
use crate::timers::{CATCH_UP_TIME, FORFEIT_TIME, FORGIVENESS_TIME, JOIN_DELAY, frames_in};

/// Why a peer is no longer in the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Reason {
    /// The peer asked to leave.
    Left,
    /// The peer's program was started again.
    Restarted,
    /// A majority no longer received from the peer.
    Silent,
    /// The peer kept stalling a majority.
    Slow,
    /// The peer's hash chains differed from the majority's.
    Diverged,
    /// The peer signed different inputs for one frame. It cannot come back.
    Equivocated,
}

/// The frame at which one epoch ends and the next begins. With the state image, it is all that a
/// peer needs to play on from there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cut {
    pub(crate) checkpoint: Checkpoint,
    pub(crate) schedule: Schedule,
}

/// The value that the members agree on by Paxos to end an epoch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ViewChange {
    /// The last frame of the old epoch. It is no earlier than any final frame.
    pub(crate) cut: Cut,
    pub(crate) leaving: [Option<Reason>; MAX_PEERS],
    /// The incarnation of each peer that joins. A restarted peer may both leave and join.
    pub(crate) joining: [Option<u32>; MAX_PEERS],
    /// The frame from which the inputs of joining peers and of moved bots count.
    pub(crate) active_from: Frame,
    /// Whether the members have different inputs, and so must send their turns again.
    pub(crate) is_dispute: bool,
    /// The players who have surrendered, but whose surrender command is not played before the cut.
    pub(crate) resigned: Peers,
    pub(crate) claim: Option<Claim>,
    /// Whether the referee has asked for a pause. No frame waits for its turns, so they cannot.
    pub(crate) is_pause: bool,
}

/// A win over rivals who have used up their absence time. They surrender at the cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    /// The player who claims the win.
    pub by: Peer,
    /// The rivals who were away.
    pub against: Peers,
}

#[derive(Clone)]
pub(crate) struct Epoch {
    pub(crate) number: u32,
    pub(crate) lineage: EpochId,
    pub(crate) cut: Cut,
    pub(crate) members: Peers,
    pub(crate) history: [PeerHistory; MAX_PEERS],
    pub(crate) seats: Vec<SeatOwner>,
    /// Whether every batch of turns must be signed, so that an equivocation can be proved.
    pub(crate) signs_inputs: bool,
    /// The peers that may be admitted: all but proven equivocators.
    eligible: Peers,
    tick_rate: u32,
    schedule_delay: u32,
}

/// A peer's history in the match.
#[derive(Clone, Copy, Default)]
pub(crate) struct PeerHistory {
    /// The incarnation that was last admitted. No other incarnation of the peer is a member.
    pub(crate) incarnation: u32,
    /// The epoch of the peer's last admission, in which its stream of turns began.
    pub(crate) since: u32,
    /// The frame from which the peer's turns count.
    pub(crate) active_from: Frame,
    /// The frame up to which the peer may still be catching up after its admission.
    pub(crate) caught_up_at: Frame,
    pub(crate) departures: u32,
    /// Its departures, less one for each [`FORGIVENESS_TIME`] that it has played since.
    pub(crate) recent_departures: u32,
    pub(crate) last_reason: Option<Reason>,
}

/// Where a seat's inputs come from. The host is the peer that sends them.
#[derive(Clone, Copy)]
pub(crate) struct SeatOwner {
    pub(crate) is_bot: bool,
    pub(crate) host: Option<Peer>,
    /// The frame from which the inputs come from the host's stream.
    from: Frame,
    /// The frame on which the seat's player surrenders, if they are not back by then.
    forfeit: Option<Frame>,
    /// The frame on which a view change surrenders for the seat's player, present or not.
    pub(crate) conceded: Option<Frame>,
}

impl SeatOwner {
    pub(crate) fn host_at(&self, frame: Frame) -> Option<Peer> {
        self.host.filter(|_| frame >= self.from)
    }

    /// The seat's input on a frame that has no host, or on which its player concedes.
    pub(crate) fn substitute_input<G: Game>(&self, frame: Frame) -> Input {
        let gives_up = [self.forfeit, self.conceded].contains(&Some(frame));
        let command = surrender::<G>().filter(|_| gives_up).unwrap_or_default();
        Input { present: self.is_bot, command, ..Input::IDLE }
    }
}

/// The game's surrender command, packed.
pub(crate) fn surrender<G: Game>() -> Option<Command> {
    Command::pack(&G::surrender()?).ok()
}

impl ViewChange {
    pub(crate) fn leavers(&self) -> Peers {
        peers_in(&self.leaving)
    }

    pub(crate) fn joiners(&self) -> Peers {
        peers_in(&self.joining)
    }

    /// Whether the other members drop the turns that they have from a peer after the cut.
    pub(crate) fn restarts_stream_of(&self, peer: Peer) -> bool {
        self.is_dispute || (self.leavers() | self.joiners()).contains(peer)
    }

    /// The rivals over whom this view change claims a win.
    pub(crate) fn claimed(&self) -> Peers {
        self.claim.map_or(Peers::NONE, |claim| claim.against)
    }
}

fn peers_in<T>(list: &[Option<T>; MAX_PEERS]) -> Peers {
    (0..).zip(list).filter(|(_, item)| item.is_some()).map(|(peer, _)| Peer(peer)).collect()
}

impl Epoch {
    pub(crate) fn first(setup: &Setup, start: Checkpoint, schedule_delay: u32) -> Self {
        let (members, schedule) = (setup.peers(), Schedule::default());
        let owner = |seat: Seat| {
            let is_bot = !members.contains(seat.into());
            let host = if is_bot { bot_host(None, members, &schedule) } else { Some(seat.into()) };
            SeatOwner { is_bot, host, from: Frame(0), forfeit: None, conceded: None }
        };
        Self {
            number: 0,
            lineage: EpochId::of(setup),
            cut: Cut { checkpoint: start, schedule },
            members,
            history: Default::default(),
            seats: Seat::all(setup.players.len()).map(owner).collect(),
            signs_inputs: false,
            eligible: members,
            tick_rate: setup.tick_rate,
            schedule_delay,
        }
    }

    /// The epoch that a view change leads to. `None` if the view change is invalid.
    pub(crate) fn next(&self, change: &ViewChange) -> Option<Self> {
        let (leavers, joiners, frame) =
            (change.leavers(), change.joiners(), change.cut.checkpoint.frame);
        let stayers = self.members - leavers;
        let equivocators =
            leavers.filter(|p| change.leaving[p.index()] == Some(Reason::Equivocated));
        // No correct proposer's head is further beyond the cut than twice the backlog.
        let latest =
            frame + 2 * max_backlog(self.tick_rate) + frames_in(JOIN_DELAY, self.tick_rate);
        let is_valid = (self.number as usize) < MAX_EPOCHS
            && (leavers - self.members).is_empty()
            && (joiners - (self.eligible - equivocators - stayers)).is_empty()
            && !stayers.is_empty()
            && (self.frame()..=Frame::LIMIT).contains(&frame)
            && (frame..=latest).contains(&change.active_from);
        if !is_valid {
            return None;
        }
        let mut next = Self {
            number: self.number + 1,
            lineage: self.lineage.next(stayers | joiners, Hash::of(change)),
            cut: change.cut,
            members: stayers | joiners,
            signs_inputs: (self.signs_inputs || change.is_dispute) && equivocators.is_empty(),
            eligible: self.eligible - equivocators,
            ..self.clone()
        };
        next.cut.schedule.pause.take_if(|pause| !stayers.contains(pause.peer));
        if change.is_pause && stayers.contains(Peer::REFEREE) {
            next.cut.schedule.request_pause(Peer::REFEREE, frame + self.schedule_delay);
        }
        for peer in leavers.iter() {
            next.remove(peer, change);
        }
        for peer in joiners.iter() {
            next.admit(peer, change);
        }
        next.move_bots(stayers, change.active_from);
        next.concede(change.resigned | change.claimed());
        Some(next)
    }

    /// The frame at which this epoch starts.
    pub(crate) fn frame(&self) -> Frame {
        self.cut.checkpoint.frame
    }

    pub(crate) fn has_member(&self, peer: Peer, incarnation: u32) -> bool {
        self.members.contains(peer) && self.history[peer.index()].incarnation == incarnation
    }

    pub(crate) fn is_eligible(&self, peer: Peer) -> bool {
        self.eligible.contains(peer)
    }

    pub(crate) fn seat_owners(&self) -> impl Iterator<Item = (Seat, &SeatOwner)> {
        Seat::all(self.seats.len()).zip(&self.seats)
    }

    /// The human players who are still in the game, whether they are members or not.
    pub(crate) fn active_players(&self, schedule: &Schedule) -> Peers {
        Seat::all(self.seats.len())
            .map(Peer::from)
            .filter(|&peer| self.is_active_player(schedule, peer))
            .collect()
    }

    pub(crate) fn is_active_player(&self, schedule: &Schedule, peer: Peer) -> bool {
        let is_human = |owner: &SeatOwner| !owner.is_bot && owner.conceded.is_none();
        self.seats.get(peer.index()).is_some_and(is_human)
            && peer.seat().is_some_and(|seat| !schedule.is_out(seat))
    }

    /// How many frames after `frame` an absent player forfeits.
    pub(crate) fn frames_to_forfeit(&self, peer: Peer, frame: Frame) -> Option<u32> {
        Some(self.seats.get(peer.index())?.forfeit? - frame)
    }

    /// The peer whose turn has a seat's input for a frame, if any has.
    pub(crate) fn host_of(&self, seat: Seat, schedule: &Schedule, frame: Frame) -> Option<Peer> {
        self.seats.get(seat.index())?.host_at(frame).filter(|_| !schedule.is_absent(seat, frame))
    }

    /// The peers without whose turn a frame cannot be confirmed. The referee is among them only for
    /// the turn that ends its pause.
    pub(crate) fn awaited(&self, schedule: &Schedule, frame: Frame) -> Peers {
        let pause = schedule.pause.filter(|pause| match pause.peer {
            Peer::REFEREE => frame == pause.frame,
            _ => frame <= pause.frame,
        });
        let hosts =
            Seat::all(self.seats.len()).filter_map(|seat| self.host_of(seat, schedule, frame));
        hosts.chain(pause.map(|pause| pause.peer)).collect()
    }

    /// Whether a bot should move, because its host's player is out of the game and a better host
    /// exists.
    pub(crate) fn has_misplaced_bots(&self, schedule: &Schedule) -> bool {
        self.seat_owners().any(|(seat, owner)| {
            owner.is_bot
                && !schedule.is_out(seat)
                && bot_host(owner.host, self.members, schedule) != owner.host
        })
    }

    fn remove(&mut self, peer: Peer, change: &ViewChange) {
        let frame = self.frame();
        let history = &mut self.history[peer.index()];
        let forgiven = (frame - history.active_from) / frames_in(FORGIVENESS_TIME, self.tick_rate);
        history.departures += 1;
        history.recent_departures = history.recent_departures.saturating_sub(forgiven) + 1;
        history.last_reason = change.leaving[peer.index()];
        for owner in self.seats.iter_mut().filter(|owner| owner.host == Some(peer)) {
            // Rejoining without playing a frame does not restart the countdown.
            if !owner.is_bot && frame >= owner.from {
                owner.forfeit = Some(frame + frames_in(FORFEIT_TIME, self.tick_rate));
            }
            owner.host = None;
        }
    }

    fn admit(&mut self, peer: Peer, change: &ViewChange) {
        let history = &mut self.history[peer.index()];
        history.incarnation = change.joining[peer.index()].unwrap_or_default();
        history.since = self.number;
        history.active_from = change.active_from;
        history.caught_up_at = change.active_from + frames_in(CATCH_UP_TIME, self.tick_rate);
        if let Some(seat) = peer.seat() {
            let owner = &mut self.seats[seat.index()];
            owner.host = Some(peer);
            owner.from = change.active_from;
            // A player who is back in time must not forfeit while they load the state.
            owner.forfeit = owner.forfeit.map(|forfeit| forfeit.max(change.active_from));
        }
    }

    /// Schedules surrenders. During a pause every view change has the same cut, so each takes a
    /// later frame than the last, which keeps their order.
    fn concede(&mut self, players: Peers) {
        let latest = self.seats.iter().filter_map(|owner| owner.conceded).max();
        let frame = latest.map_or(self.frame(), |latest| self.frame().max(latest + 1));
        for peer in (players & self.active_players(&self.cut.schedule)).iter() {
            self.seats[peer.index()].conceded = Some(frame);
        }
    }

    fn move_bots(&mut self, stayers: Peers, active_from: Frame) {
        for owner in self.seats.iter_mut().filter(|owner| owner.is_bot) {
            let host = bot_host(owner.host, stayers, &self.cut.schedule);
            if host != owner.host {
                owner.host = host;
                owner.from = active_from;
            }
        }
    }
}

/// Who should run a bot: a peer that the match waits for anyway, if there is one, and the referee
/// only if no other is left.
fn bot_host(current: Option<Peer>, peers: Peers, schedule: &Schedule) -> Option<Peer> {
    let playing = peers.filter(|peer| peer.seat().is_some_and(|seat| !schedule.is_out(seat)));
    let by_preference = [playing, peers.without(Peer::REFEREE), peers];
    let candidates = by_preference.into_iter().find(|peers| !peers.is_empty())?;
    current.filter(|&peer| candidates.contains(peer)).or(candidates.iter().next())
}
