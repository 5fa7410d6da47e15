//! The messages in datagrams. Each is repeated until it has had its effect, and has none the second
//! time, so any of them may be lost, duplicated or late.

use gemlock_core::replay::Charter;
use gemlock_core::{ChainCheck, Checkpoint, Frame, Hash, Peer, Peers, Signature};
use serde::{Deserialize, Serialize};

use crate::epoch::ViewChange;
use crate::paxos::{Ballot, Proposal};
use crate::turn::TurnBatch;

/// The most chain checks in a message.
pub(crate) const MAX_CHECKS: usize = 16;
/// The most authors that a peer names in shortages at once.
pub(crate) const MAX_SHORTAGES: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Message {
    /// Sent to every peer on the ticks that the cadence picks. Members that have the state add their progress.
    Tick(Status, Option<Progress>),
    /// A step of the Paxos instance that ends the epoch with this number.
    Paxos(u32, Box<PaxosMessage>),
    /// A request for a stream transfer.
    Request(TransferKind, Frame),
    /// What a third peer signed for the sender. The receiver lacks it, or has other inputs.
    Supply(Box<SignedContribution>),
    /// The result, and all signatures of it that the sender has.
    SignedResult(Box<SignedResult>),
    /// Proof that a peer's program was restarted. It tells an older incarnation that it is
    /// superseded.
    Restart(Peer, Restart),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Status {
    /// With `tick`, this orders a peer's statuses, so that an old one cannot be replayed as new.
    pub(crate) incarnation: u32,
    pub(crate) tick: u32,
    /// Counts the statuses for this receiver, so that it can measure the loss.
    pub(crate) sequence: u8,
    pub(crate) epoch: u32,
    pub(crate) role: Role,
    /// The peers whose datagrams reach the sender without a detour.
    pub(crate) receives_from: Peers,
    /// The peers that the sender would drop, or refuse to readmit.
    pub(crate) suspects: Peers,
    /// Whether the sender's ticks have recently run late.
    pub(crate) is_late: bool,
    /// Whether the sender is the referee, and asks for a view change that schedules a pause.
    pub(crate) requests_pause: bool,
    pub(crate) exit: Option<Exit>,
}

/// How far a peer is on its way out of the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Exit {
    Resigning(Resignation),
    /// The sender's session has ended, and it has these peers' signatures of the result.
    Ended(Peers),
}

impl Status {
    pub(crate) fn resignation(&self) -> Option<Resignation> {
        if let Some(Exit::Resigning(resignation)) = self.exit { Some(resignation) } else { None }
    }

    /// Once the sender's session has ended: whose signatures of the result it has.
    pub(crate) fn ended(&self) -> Option<Peers> {
        if let Some(Exit::Ended(signers)) = self.exit { Some(signers) } else { None }
    }
}

/// A surrender that is not final yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Resignation {
    /// The surrender is on its way as a command. If the peer is dropped first, the view change
    /// surrenders for it.
    Submitted,
    /// The surrender came during a pause, when no command is sent, or before a restart. The peer
    /// asks for a view change to surrender for it.
    Requested,
}

/// The number of an incarnation after the first, signed by its peer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Restart {
    pub(crate) incarnation: u32,
    pub(crate) signature: Signature,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    /// A member that has the state.
    #[default]
    Playing,
    /// A member that asks to be dropped.
    Leaving,
    /// A member that asks to be dropped because its state keeps going wrong.
    Faulty,
    /// A member that is fetching the state.
    Loading,
    /// A peer that was dropped or restarted.
    Outside,
    /// A peer that was dropped or restarted, and asks to be admitted.
    Joining,
}

/// A member's turns, acknowledgements and checks. It repeats all that the receiver may lack, so any
/// one message makes up for those lost before it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub(crate) contribution: Contribution,
    /// The signature of `contribution`, if the epoch or the receiver asks for one.
    pub(crate) signature: Option<Signature>,
    /// The first frame for which the sender has made no turn.
    pub(crate) made: FrameOffset,
    /// How far the sender sees itself ahead of the receiver, in the units of `pacing`.
    pub(crate) advantage: i16,
    /// The first of the receiver's turns that the sender lacks.
    pub(crate) acknowledged: FrameOffset,
    /// The last frame that the sender reports as confirmed.
    pub(crate) confirmed: FrameOffset,
    /// `None`, and so one byte, while all is well.
    pub(crate) requests: Option<Requests>,
}

/// What every member needs from the sender to play and to make frames final.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Contribution {
    /// The sender's turns that the receiver has not acknowledged.
    pub(crate) batch: TurnBatch,
    /// The first frame that is not proven at the sender.
    pub(crate) unproven: FrameOffset,
    /// The frame of the first of `checks`, which are the sender's chains at consecutive frames.
    pub(crate) first_checked: FrameOffset,
    pub(crate) checks: Vec<ChainCheck>,
    /// What the sender has found by simulating its own frames again in this epoch.
    pub(crate) audit: Option<Audit>,
}

impl Contribution {
    /// Each check with its frame.
    pub(crate) fn checks(&self) -> impl Iterator<Item = (Frame, ChainCheck)> {
        let first = self.first_checked.frame(&self.batch);
        (0..).zip(&self.checks).map(move |(offset, &check)| (first + offset, check))
    }

    fn is_bounded(&self) -> bool {
        self.batch.is_bounded() && self.checks.len() <= MAX_CHECKS
    }
}

/// A contribution that any member can pass on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SignedContribution {
    pub(crate) author: Peer,
    /// The epoch in which the author's stream of turns began.
    pub(crate) admitted_in: u32,
    /// The epoch of the checks.
    pub(crate) epoch: u32,
    pub(crate) contribution: Contribution,
    pub(crate) signature: Signature,
}

/// What the sender asks of the receiver when something is wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Requests {
    /// After a mismatch: the frame from which the sender wants the receiver's check of every frame.
    pub(crate) checks_from: Option<FrameOffset>,
    /// Asks the receiver to sign its contributions, and to send its turns from this frame on, so that
    /// the sender can supply them.
    pub(crate) sign_from: Option<FrameOffset>,
    pub(crate) shortages: [Option<Shortage>; MAX_SHORTAGES],
}

/// A request to supply a third member's contributions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shortage {
    pub(crate) author: Peer,
    /// The first of the author's turns that the sender lacks.
    pub(crate) from: Frame,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Audit {
    /// How often the sender has repaired itself. The checks that it sent before the last repair are
    /// void.
    pub(crate) repairs: u32,
    /// The first wrong frame of the last repair.
    pub(crate) repaired: Frame,
    /// The sender has simulated its frames again up to this one, and found them right.
    pub(crate) through: Frame,
}

/// A frame as its offset from the start of the batch, which usually takes one byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FrameOffset(i32);

impl FrameOffset {
    pub(crate) fn new(frame: Frame, batch: &TurnBatch) -> Self {
        Self(frame.0.wrapping_sub(batch.start.0).cast_signed())
    }

    pub(crate) fn frame(self, batch: &TurnBatch) -> Frame {
        Frame(batch.start.0.wrapping_add_signed(self.0))
    }
}

/// Single-decree Paxos.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum PaxosMessage {
    Prepare(Ballot),
    /// The sender will vote in no lower ballot, and reports no further frame in this epoch. It adds
    /// its watermarks if it has the state, and the last proposal that it accepted.
    Promise(Ballot, Option<Watermarks>, Option<(Ballot, Proposal)>),
    Accept(Ballot, Proposal),
    Accepted(Ballot, Signature),
    /// The sender has promised this higher ballot.
    Nack(Ballot),
    Decided(Decision),
}

/// A member's last proven and last confirmed frame when it first promised.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Watermarks {
    pub(crate) proven: Frame,
    pub(crate) confirmed: Frame,
    /// The peers whose surrender the member knows of, and so can verify in a proposal.
    pub(crate) resigned: Peers,
}

/// A view change that was chosen, and the votes for it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Decision {
    pub(crate) change: ViewChange,
    pub(crate) ballot: Ballot,
    pub(crate) signatures: Vec<(Peer, Signature)>,
}

impl Decision {
    pub(crate) fn from_charter(change: ViewChange, charter: Charter) -> Self {
        Self { change, ballot: Ballot(charter.ballot), signatures: charter.signatures }
    }

    /// The peers that the signatures name. This does not check the signatures.
    pub(crate) fn voters(&self) -> Peers {
        self.signatures.iter().map(|&(voter, _)| voter).collect()
    }
}

/// What a stream transfer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum TransferKind {
    /// The state image at the frame.
    Image,
    /// A page of the log, from the frame on.
    Log,
    /// The sender's signed state dump of a desync at the frame.
    StateDump,
    /// A state image that nobody has asked for, from a member that proposes the receiver's return.
    OfferedImage,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SignedResult {
    pub(crate) last: Checkpoint,
    pub(crate) outcome: Hash,
    pub(crate) signatures: Vec<(Peer, Signature)>,
}

impl Message {
    /// Checks the bounds that need no knowledge of the match.
    pub(crate) fn is_valid(&self) -> bool {
        match self {
            Self::Tick(_, Some(progress)) => progress.contribution.is_bounded(),
            Self::Supply(signed) => signed.contribution.is_bounded(),
            _ => true,
        }
    }
}
