//! All that peers say to each other in datagrams. Each message is repeated until it has had its
//! effect, and has none the second time, so any of them may be lost, doubled or late.

use gemlock_core::{ChainCheck, Checkpoint, Frame, Hash, Peer, Peers, Signature};
use serde::{Deserialize, Serialize};

use crate::epoch::Motion;
use crate::stream::Run;
use crate::vote::{Backed, Ballot};

/// The most chain checks in a message.
pub(crate) const MAX_CHECKS: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Message {
    /// Goes to every peer on every tick. Members that have the state add their progress.
    Tick(Status, Option<Progress>),
    /// A step of the vote on what follows an epoch.
    Vote(u32, Box<Voting>),
    /// A request for a parcel.
    Ask(Wanted, Frame),
    /// What a peer has signed for the sender, who has other inputs than the receiver.
    Evidence(Peer, Run, Signature),
    /// The result, and all signatures of it that the sender has.
    Verdict(Box<Verdict>),
    /// Proof that a peer's program was started again. It tells an older run that it is superseded.
    Restart(Peer, Restart),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Status {
    /// With `tick`, orders the statuses of a peer, so that an old one cannot be passed off as new.
    pub(crate) life: u32,
    pub(crate) tick: u32,
    pub(crate) epoch: u32,
    pub(crate) role: Role,
    /// Those whose datagrams reach it without a detour.
    pub(crate) hears: Peers,
    /// Those that it would drop, or not admit.
    pub(crate) accuses: Peers,
    /// Whether its machine has lately fallen behind its clock.
    pub(crate) is_late: bool,
    pub(crate) parting: Option<Parting>,
}

/// How far a peer is on its way out of the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Parting {
    Resigning(Resignation),
    /// Its match has ended, and it has these peers' signatures of the result.
    Ended(Peers),
}

impl Status {
    pub(crate) fn resignation(&self) -> Option<Resignation> {
        if let Some(Parting::Resigning(resignation)) = self.parting {
            Some(resignation)
        } else {
            None
        }
    }

    /// Once its match has ended: whose signatures of the result it has.
    pub(crate) fn ended(&self) -> Option<Peers> {
        if let Some(Parting::Ended(signers)) = self.parting { Some(signers) } else { None }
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
    pub(crate) life: u32,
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
    Unfit,
    /// A member that is fetching the state.
    Loading,
    /// It was dropped or restarted.
    Outside,
    /// The same, and it asks to be admitted.
    Knocking,
}

/// It repeats all that the receiver may lack, so any one makes up for those lost before it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// The sender's turns that the receiver has not acknowledged.
    pub(crate) run: Run,
    /// Of the run, in an epoch that signs its inputs.
    pub(crate) signature: Option<Signature>,
    /// How far the sender sees itself ahead of the receiver, in the units of `pacing`.
    pub(crate) advantage: i16,
    /// The first of the receiver's turns that the sender lacks.
    pub(crate) acknowledged: Near,
    /// The last frame that the sender vouches for.
    pub(crate) confirmed: Near,
    /// The first frame that not every member has vouched for to the sender.
    pub(crate) unproven: Near,
    /// The sender's chains at this frame and those after it.
    pub(crate) first_checked: Near,
    pub(crate) checks: Vec<ChainCheck>,
    /// One byte while all is well.
    pub(crate) inquiry: Option<Inquiry>,
}

/// What the sender has to say after a mismatch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Inquiry {
    /// The frame from which it asks for every check.
    pub(crate) wanted: Option<Near>,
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
pub(crate) struct Near(i32);

impl Near {
    pub(crate) fn new(frame: Frame, run: &Run) -> Self {
        Self(frame.0.wrapping_sub(run.start.0).cast_signed())
    }

    pub(crate) fn frame(self, run: &Run) -> Frame {
        Frame(run.start.0.wrapping_add_signed(self.0))
    }
}

/// Single-decree Paxos.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Voting {
    Prepare(Ballot),
    /// The sender will vote in no lower ballot, and vouches for no further frame in this epoch.
    Promise(Ballot, Option<Extent>, Option<(Ballot, Backed)>),
    Accept(Ballot, Backed),
    Accepted(Ballot, Signature),
    /// The sender has promised this higher ballot.
    Outbid(Ballot),
    Decided(Decree),
}

/// How far a member had come when it first promised.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Extent {
    pub(crate) proven: Frame,
    pub(crate) confirmed: Frame,
    /// Whom it has heard give up, so it would vote for a motion that says so.
    pub(crate) resigned: Peers,
}

/// A motion, and the votes that carried it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Decree {
    pub(crate) motion: Motion,
    pub(crate) ballot: Ballot,
    pub(crate) signatures: Vec<(Peer, Signature)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Wanted {
    /// The state at the frame.
    Image,
    /// The log up to the frame.
    Log,
    /// The peer's account of a desync at the frame.
    Testimony,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Verdict {
    pub(crate) last: Checkpoint,
    pub(crate) outcome: Hash,
    pub(crate) signatures: Vec<(Peer, Signature)>,
}

impl Message {
    /// Checks all that needs no knowledge of the match.
    pub(crate) fn is_sound(&self) -> bool {
        match self {
            Self::Tick(_, Some(Progress { run, checks, .. })) => {
                run.is_sound() && checks.len() <= MAX_CHECKS
            }
            Self::Evidence(_, run, _) => run.is_sound(),
            _ => true,
        }
    }
}
