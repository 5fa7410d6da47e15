//! Every duration of the protocol. They count a peer's own ticks, so a peer that was stopped for a
//! while does not wake up to find everybody else overdue.

use std::time::Duration;

const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

const fn seconds(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

/// After so long without a direct datagram, a link is also routed through a third peer. The detour
/// then works before the prediction window is used up.
pub(crate) const DETOUR_TIMEOUT: Duration = ms(350);

/// A peer that is quiet for so long is named as the one that everybody waits for.
pub(crate) const QUIET_TIMEOUT: Duration = ms(750);

/// A peer that is quiet for so long is accused. A second is too short under heavy loss.
pub(crate) const SILENCE_TIMEOUT: Duration = ms(1500);

/// The same for its first datagram, since peers do not start at one instant.
pub(crate) const FIRST_CONTACT_TIMEOUT: Duration = seconds(3);

/// What is repeated and not urgent goes out this often.
pub(crate) const RESEND_INTERVAL: Duration = ms(200);

/// A peer is named as slow once the stalls that it caused add up to this, and accused at the second.
/// A tenth of the time is forgiven, and no more than the third is remembered.
pub(crate) const STALLS_TO_REPORT: Duration = ms(300);
pub(crate) const STALLS_TO_SUSPECT: Duration = seconds(2);
pub(crate) const MAX_STALLS: Duration = seconds(3);

/// Accusations that find no majority for so long are an impasse.
pub(crate) const SUSPICION_TIMEOUT: Duration = seconds(4);

/// A peer says that its machine is at fault for so long after it last fell behind its clock.
pub(crate) const LATE_FLAG_TIME: Duration = seconds(5);

/// Each candidate leaves the one before it this long to call a vote.
pub(crate) const PROPOSER_STAGGER: Duration = ms(500);

/// Nobody calls a vote for so long after another's has made a step.
pub(crate) const BALLOT_BACKOFF: Duration = ms(1500);

/// A proposer waits this long to hear from every peer that stays, before it makes do with a majority.
pub(crate) const PROMISE_TIMEOUT: Duration = seconds(1);

/// A proposer gives up a ballot when its promises or its votes have taken so long.
pub(crate) const BALLOT_TIMEOUT: Duration = seconds(3);

/// A peer's ballots are heeded once in this long, after the first three. So it cannot keep
/// interrupting the others'. One that drops or admits another peer gives the three back.
pub(crate) const BALLOT_INTERVAL: Duration = seconds(6);

/// The dropped are told so for this long even if they do not answer.
pub(crate) const DROP_RESEND_TIME: Duration = seconds(5);

/// A newcomer's inputs count from so far beyond the proposer's frame, which is its time to load.
pub(crate) const JOIN_DELAY: Duration = seconds(2);

/// A peer that was dropped for being slow or wrong is let back in after this, doubled each time.
pub(crate) const READMISSION_BACKOFF: Duration = seconds(5);

/// A peer that asked for the state or the log turns to another after so long.
pub(crate) const IMAGE_FETCH_TIMEOUT: Duration = ms(1500);
pub(crate) const LOG_FETCH_TIMEOUT: Duration = seconds(5);

/// A peer sends another the same kind of parcel again after this, doubled each time in an epoch.
pub(crate) const TRANSFER_BACKOFF: Duration = seconds(1);

/// Peers with different states have this long to check and repair themselves, before the majority
/// decides.
pub(crate) const AUDIT_TIMEOUT: Duration = seconds(3);

/// A peer that has to repair itself a fourth time within this long gives up its seat.
pub(crate) const REPAIR_WINDOW: Duration = seconds(120);

/// After a mismatch, a peer asks for the others' accounts of it for so long.
pub(crate) const DUMP_FETCH_TIMEOUT: Duration = seconds(15);

/// While inputs are signed, those who disagree have this long to show who lied to them.
pub(crate) const EVIDENCE_TIMEOUT: Duration = ms(1500);

/// How long a seat may be empty before its player forfeits.
pub const FORFEIT_TIME: Duration = seconds(180);

/// The two halves of an even split wait this long for each other, and then play on. Where playing on
/// would win the match, a claim takes its place.
pub const DEADLOCK_TIME: Duration = seconds(60);

/// How long a player may be away in a whole match before their last rival can claim the win.
pub const ABSENCE_TIME: Duration = seconds(90);

/// A peer that has slept accepts a claim this much before its own count of [`ABSENCE_TIME`] is spent,
/// since the claimant also counts the time that it takes to reconnect.
pub(crate) const CLAIM_TOLERANCE: Duration = seconds(10);

/// The match never goes on without a majority for an outage shorter than this, which is more than
/// Wi-Fi takes to reconnect. It leaves the time for a vote within ten seconds of the last frame.
pub(crate) const OUTAGE_GRACE: Duration = seconds(6);

/// A peer that has had the last frame for this long finishes by itself, whoever keeps it waiting.
pub(crate) const RESULT_TIMEOUT: Duration = seconds(8);

/// A member that is heard, but has sent no turn or check of our epoch for this long, has gone another
/// way.
pub(crate) const OTHER_EPOCH_TIMEOUT: Duration = seconds(3);

/// A player is told that their own link is well again after this long.
pub(crate) const LINK_RECOVERY_TIME: Duration = seconds(2);

/// A match is as good as over if it would end within this long of its confirmed frame.
pub(crate) const FORECAST_HORIZON: Duration = seconds(3);

/// A gap this long between two ticks means that the program was asleep or stopped.
pub(crate) const SLEEP_THRESHOLD: Duration = seconds(1);

/// A wait is announced again this often.
pub(crate) const COUNTDOWN_INTERVAL: Duration = seconds(15);

/// For this long after it first hears a peer, a restarted program takes itself for the newest run of
/// its identity.
pub(crate) const NEW_INCARNATION_TIME: Duration = seconds(5);

/// A peer gives the match up after so long without progress or, if it was dropped, without contact.
pub const PATIENCE: Duration = seconds(180);

/// The longest pause of a player.
pub const PAUSE_TIME: Duration = seconds(60);

/// The longest pause of the referee.
pub const REFEREE_PAUSE_TIME: Duration = seconds(30 * 60);

/// The others grant a pause this much more, for the delay of the network.
pub(crate) const PAUSE_GRACE: Duration = seconds(2);

/// A leaver waits this long for its last commands to be final, and that long in all.
pub(crate) const LAST_COMMANDS_TIMEOUT: Duration = seconds(1);
pub(crate) const LEAVE_TIMEOUT: Duration = seconds(5);

/// A peer that has a majority's signatures waits this long for the rest.
pub(crate) const ALL_SIGNATURES_TIMEOUT: Duration = seconds(3);

/// A peer that lacks a majority's signatures ends without them after this long.
pub(crate) const MAJORITY_SIGNATURES_TIMEOUT: Duration = seconds(5);

/// A peer that has the result keeps it ready this long for those who were away at the end.
pub(crate) const RESULT_LINGER: Duration = seconds(10 * 60);

/// A peer that has ended and is asked to leave serves the others for this long at most.
pub(crate) const LEAVE_LINGER: Duration = seconds(30);

/// A peer that is asked to leave stops serving one that has been silent this long.
pub(crate) const LINGER_SILENCE_TIMEOUT: Duration = seconds(10);

/// A peer that nobody needs goes on saying that it has ended for this long.
pub(crate) const CLOSE_LINGER: Duration = seconds(1);

/// How many frames a game plays in a time.
pub(crate) fn frames_in(duration: Duration, tick_rate: u32) -> u32 {
    (duration * tick_rate).as_secs() as u32
}
