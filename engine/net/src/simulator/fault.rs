//! The faults that can be injected into a simulated match, and their syntax.

use std::fmt;

use gemlock_core::{Frame, MAX_PEERS, Peer, Peers};

/// Something that happens to simulated peers. Times are in ticks of the simulated clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    /// What happens.
    pub kind: FaultKind,
    /// When it starts.
    pub at: u32,
    /// How long it lasts. `None` for a permanent fault.
    pub duration: Option<u32>,
}

/// The kinds of [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// The peer's process dies, and only what it stored is left.
    Kill(Peer),
    /// The peer's program is started again, and asks for its seat back. A running program is killed
    /// first.
    Rejoin(Peer),
    /// The peer leaves cleanly.
    Quit(Peer),
    /// The peer's player surrenders.
    Surrender(Peer),
    /// The peer's link gets slower and slower, by up to 0.9 s each way.
    Lag(Peer),
    /// The peer's process is suspended.
    Hang(Peer),
    /// The peer receives, but cannot send.
    Mute(Peer),
    /// The peer sends, but cannot receive.
    Deaf(Peer),
    /// Nothing passes between the two peers.
    Cut(Peer, Peer),
    /// Nothing passes between these peers and the rest.
    Split(Peers),
    /// The peer's machine runs at 60% of the speed that the match needs.
    Slow(Peer),
    /// The peer requests a pause.
    Pause(Peer),
    /// Once a second the peer sends a surrender to a minority, and not to the others.
    Equivocate(Peer),
    /// The first peer withholds its turns or checks from the second or lies to it, and accuses it.
    /// The seed picks the way, and whether it signs when the others ask it to.
    Starve(Peer, Peer),
    /// The peer makes other players surrender in the turns that it supplies, and offers such turns
    /// unasked.
    Forge(Peer),
}

/// A fault in one peer's state: the field gains one raw unit whenever the peer simulates the frame,
/// until it repairs itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Corruption {
    /// The peer whose state goes wrong.
    pub peer: Peer,
    /// A frame of the match, not a tick of the clock.
    pub frame: Frame,
    /// A JSON Pointer into the state.
    pub field: String,
}

impl Corruption {
    /// Reads one such as `corrupt:5@1234:/boards/2/gold`. `None` if the text is another kind of
    /// fault.
    pub fn parse(text: &str, tick_rate: u32) -> Option<Result<Self, FaultError>> {
        let (_, rest) =
            text.split_once(':').filter(|(name, _)| name.trim().eq_ignore_ascii_case("corrupt"))?;
        let parse = || {
            let shape = "write it like corrupt:5@1234:/boards/2/gold";
            let (peers_text, rest) = rest.split_once('@').ok_or(shape)?;
            let (when, field) = rest.rsplit_once(':').ok_or(shape)?;
            let field = Some(field.trim()).filter(|field| field.starts_with('/')).ok_or(shape)?;
            match Frame::parse(when, tick_rate).map_err(|error| error.to_string())? {
                Frame(0) => Err("frame 0 is never simulated: the first is 1".to_owned()),
                frame => Ok(Self { peer: parse_peer(peers_text)?, frame, field: field.to_owned() }),
            }
        };
        Some(parse().map_err(|problem| FaultError { text: text.to_owned(), problem }))
    }
}

impl fmt::Display for Corruption {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "corrupt:{}@{}:{}", self.peer.0, self.frame, self.field)
    }
}

fn parse_peer(text: &str) -> Result<Peer, String> {
    let number = text.trim().parse().ok().filter(|&number| usize::from(number) < MAX_PEERS);
    number.map(Peer).ok_or_else(|| format!("{text:?} is no seat"))
}

/// Text that does not describe a fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is no fault: {problem}")]
pub struct FaultError {
    text: String,
    problem: String,
}

/// A fault of a single peer: its name, its constructor, and whether it can have a duration.
type SinglePeerFault = (&'static str, fn(Peer) -> FaultKind, bool);

const SINGLE_PEER_FAULTS: [SinglePeerFault; 12] = [
    ("kill", FaultKind::Kill, false),
    ("rejoin", FaultKind::Rejoin, false),
    ("quit", FaultKind::Quit, false),
    ("surrender", FaultKind::Surrender, false),
    ("lag", FaultKind::Lag, true),
    ("hang", FaultKind::Hang, true),
    ("mute", FaultKind::Mute, true),
    ("deaf", FaultKind::Deaf, true),
    ("slow", FaultKind::Slow, true),
    ("pause", FaultKind::Pause, true),
    ("equivocate", FaultKind::Equivocate, true),
    ("forge", FaultKind::Forge, false),
];

impl Fault {
    /// Reads a fault such as `kill:3@600`, `cut:1-2@0:20` or `split:0,1,2@600+300`.
    pub fn parse(text: &str, tick_rate: u32) -> Result<Self, FaultError> {
        let parse = || {
            let shape = "write it like kill:3@600 or hang:3@600+300";
            let (what, when) = text.split_once('@').ok_or(shape)?;
            let (name, peers_text) = what.split_once(':').ok_or(shape)?;
            let (at, duration) = when.split_once('+').map_or((when, None), |(a, d)| (a, Some(d)));
            let ticks = |text| {
                Frame::parse(text, tick_rate).map(|ticks| ticks.0).map_err(|e| e.to_string())
            };
            let kind =
                FaultKind::parse(&name.trim().to_lowercase(), peers_text, duration.is_some())?;
            Ok(Self { kind, at: ticks(at)?, duration: duration.map(ticks).transpose()? })
        };
        parse().map_err(|problem: String| FaultError { text: text.to_owned(), problem })
    }
}

impl FaultKind {
    /// The peers that the fault names.
    pub fn peers(self) -> Peers {
        match self {
            Self::Split(peers) => peers,
            Self::Cut(a, b) | Self::Starve(a, b) => Peers::only(a).with(b),
            Self::Kill(peer)
            | Self::Rejoin(peer)
            | Self::Quit(peer)
            | Self::Surrender(peer)
            | Self::Lag(peer)
            | Self::Hang(peer)
            | Self::Mute(peer)
            | Self::Deaf(peer)
            | Self::Slow(peer)
            | Self::Pause(peer)
            | Self::Equivocate(peer)
            | Self::Forge(peer) => Peers::only(peer),
        }
    }

    fn parse(name: &str, peers_text: &str, has_duration: bool) -> Result<Self, String> {
        let peer = parse_peer;
        match (name, SINGLE_PEER_FAULTS.iter().find(|kind| kind.0 == name)) {
            (_, Some((_, _, false))) if has_duration => Err(format!("{name} has no duration")),
            (_, Some((_, kind, _))) => Ok(kind(peer(peers_text)?)),
            ("split", _) => {
                Ok(Self::Split(peers_text.split(',').map(peer).collect::<Result<_, _>>()?))
            }
            ("cut" | "starve", _) => {
                match peers_text.split_once('-').map(|(a, b)| (peer(a), peer(b))) {
                    Some((Ok(a), Ok(b))) if a != b => {
                        Ok(if name == "cut" { Self::Cut(a, b) } else { Self::Starve(a, b) })
                    }
                    _ => Err(format!("{name} is between two seats, such as 1-2")),
                }
            }
            _ => Err(format!(
                "the kinds are {}, cut, starve, split and corrupt",
                SINGLE_PEER_FAULTS.map(|kind| kind.0).join(", ")
            )),
        }
    }
}

/// As [`Fault::parse`] reads it.
impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let peers = self.kind.peers();
        let is_it = |kind: &&SinglePeerFault| peers.iter().map(kind.1).eq([self.kind]);
        let (name, separator) = match (self.kind, SINGLE_PEER_FAULTS.iter().find(is_it)) {
            (_, Some((name, ..))) => (*name, ""),
            (FaultKind::Cut(..), _) => ("cut", "-"),
            (FaultKind::Starve(..), _) => ("starve", "-"),
            _ => ("split", ","),
        };
        let in_order = match self.kind {
            FaultKind::Starve(liar, victim) => vec![liar, victim],
            _ => peers.iter().collect(),
        };
        let numbers: Vec<_> = in_order.iter().map(|peer| peer.0.to_string()).collect();
        write!(formatter, "{name}:{}@{}", numbers.join(separator), self.at)?;
        self.duration.map_or(Ok(()), |duration| write!(formatter, "+{duration}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_reads_and_prints_back() {
        let of_one = SINGLE_PEER_FAULTS.map(|(name, ..)| format!("{name}:3@600"));
        for text in of_one.iter().map(String::as_str).chain([
            "cut:1-2@0",
            "starve:2-1@9",
            "split:0,1,2@600+300",
        ]) {
            assert_eq!(Fault::parse(text, 30).unwrap().to_string(), text);
        }
        let fault = Fault { kind: FaultKind::Hang(Peer(3)), at: 1830, duration: Some(300) };
        assert_eq!(Fault::parse(" Hang: 3 @ 1:01 + 0:10 ", 30), Ok(fault));
    }

    #[test]
    fn a_mistake_is_named() {
        for (text, problem) in [
            ("kill:3", "write it like"),
            ("burn:3@1", "the kinds are kill,"),
            ("kill:3@1+5", "kill has no duration"),
            ("mute:x@1", "\"x\" is no seat"),
            ("split:1,99@1", "\"99\" is no seat"),
            ("cut:1-1@1", "between two seats"),
            ("hang:1@soon", "\"soon\" is not a frame"),
        ] {
            let message = Fault::parse(text, 30).unwrap_err().to_string();
            assert!(message.contains(problem), "{message}");
        }
    }
}
