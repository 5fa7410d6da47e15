//! All that peers say to each other in datagrams. Each message is repeated until it has had its
//! effect, and has none the second time, so any of them may be lost, doubled or late.

use gemlock_core::replay::Charter;
use gemlock_core::{ChainCheck, Checkpoint, Frame, Hash, Peer, Peers, Signature};
use serde::{Deserialize, Serialize};

use crate::epoch::ViewChange;
use crate::paxos::{Ballot, Proposal};
use crate::turn::TurnBatch;

/// The most chain checks in a message.
pub(crate) const MAX_CHECKS: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Message {
    /// Goes to every peer on every tick. Members that have the state add their progress.
    Tick(Status, Option<Progress>),
    /// A step of the vote on what follows an epoch.
    Paxos(u32, Box<PaxosMessage>),
    /// A request for a parcel.
    Request(TransferKind, Frame),
    /// What a peer has signed for the sender, who has other inputs than the receiver.
    Evidence(Peer, TurnBatch, Signature),
    /// The result, and all signatures of it that the sender has.
    SignedResult(Box<SignedResult>),
    /// Proof that a peer's program was started again. It tells an older run that it is superseded.
    Restart(Peer, Restart),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Status {
    /// With `tick`, orders the statuses of a peer, so that an old one cannot be passed off as new.
    pub(crate) incarnation: u32,
    pub(crate) tick: u32,
    pub(crate) epoch: u32,
    pub(crate) role: Role,
    /// Those whose datagrams reach it without a detour.
    pub(crate) receives_from: Peers,
    /// Those that it would drop, or not admit.
    pub(crate) suspects: Peers,
    /// Whether its machine has lately fallen behind its clock.
    pub(crate) is_late: bool,
    pub(crate) exit: Option<Exit>,
}

/// How far a peer is on its way out of the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Exit {
    Resigning(Resignation),
    /// Its match has ended, and it has these peers' signatures of the result.
    Ended(Peers),
}

impl Status {
    pub(crate) fn resignation(&self) -> Option<Resignation> {
        if let Some(Exit::Resigning(resignation)) = self.exit { Some(resignation) } else { None }
    }

    /// Once its match has ended: whose signatures of the result it has.
    pub(crate) fn ended(&self) -> Option<Peers> {
        if let Some(Exit::Ended(signers)) = self.exit { Some(signers) } else { None }
    }
}

/// A surrender that is not final yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Resignation {
    /// It is on its way as a command. If the peer is dropped first, the motion gives up for it.
    Submitted,
    /// It was given in a pause, when no command travels, so the peer asks for a motion.
    Requested,
}

/// A run of a peer's program after the first, under that peer's signature.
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
    /// The same, and it asks to be dropped.
    Leaving,
    /// The same, because its state keeps going wrong.
    Faulty,
    /// A member that is fetching the state.
    Loading,
    /// It was dropped or restarted.
    Outside,
    /// The same, and it asks to be admitted.
    Joining,
}

/// It repeats all that the receiver may lack, so any one makes up for those lost before it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// The sender's turns that the receiver has not acknowledged.
    pub(crate) batch: TurnBatch,
    /// Of the run, in an epoch that signs its inputs.
    pub(crate) signature: Option<Signature>,
    /// How far the sender sees itself ahead of the receiver, in the units of `pacing`.
    pub(crate) advantage: i16,
    /// The first of the receiver's turns that the sender lacks.
    pub(crate) acknowledged: FrameOffset,
    /// The last frame that the sender vouches for.
    pub(crate) confirmed: FrameOffset,
    /// The first frame that not every member has vouched for to the sender.
    pub(crate) unproven: FrameOffset,
    /// The sender's chains at this frame and those after it.
    pub(crate) first_checked: FrameOffset,
    pub(crate) checks: Vec<ChainCheck>,
    /// One byte while all is well.
    pub(crate) mismatch_info: Option<MismatchInfo>,
}

/// What the sender has to say after a mismatch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct MismatchInfo {
    /// The frame from which it asks for every check.
    pub(crate) wanted: Option<FrameOffset>,
    /// What it has found in its own frames in this epoch.
    pub(crate) audit: Option<Audit>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Audit {
    /// How often it has repaired itself. The checks that it sent before the last time are void.
    pub(crate) repairs: u32,
    /// The first wrong frame of the last repair.
    pub(crate) repaired: Frame,
    /// It has played its frames up to this one again, and stands by them.
    pub(crate) through: Frame,
}

/// A frame as its distance from the start of the run, which mostly takes one byte.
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
    /// The sender will vote in no lower ballot, and vouches for no further frame in this epoch.
    Promise(Ballot, Option<Watermarks>, Option<(Ballot, Proposal)>),
    Accept(Ballot, Proposal),
    Accepted(Ballot, Signature),
    /// The sender has promised this higher ballot.
    Nack(Ballot),
    Decided(Decision),
}

/// How far a member had come when it first promised.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Watermarks {
    pub(crate) proven: Frame,
    pub(crate) confirmed: Frame,
    /// Whom it has heard give up, so it would vote for a motion that says so.
    pub(crate) resigned: Peers,
}

/// A motion, and the votes that carried it.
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
    /// The state at the frame.
    Image,
    /// The log up to the frame.
    Log,
    /// The peer's account of a desync at the frame.
    StateDump,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SignedResult {
    pub(crate) last: Checkpoint,
    pub(crate) outcome: Hash,
    pub(crate) signatures: Vec<(Peer, Signature)>,
}

impl Message {
    /// Checks all that needs no knowledge of the match.
    pub(crate) fn is_valid(&self) -> bool {
        match self {
            Self::Tick(_, Some(Progress { batch, checks, .. })) => {
                batch.is_valid() && checks.len() <= MAX_CHECKS
            }
            Self::Evidence(_, batch, _) => batch.is_valid(),
            _ => true,
        }
    }
}
