//! The `simulate` command: a match of bots, recorded and then rebuilt from its file.

mod peers;
mod play;
mod summary;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use gemlock_core::{BotLevel, Choice, Game, Peer, Peers, Seat, Setup};
use gemlock_net::{
    Conditions, Corruption, Fault, FaultKind, InputDelay, Options, Profile, SyncMode,
    simulated_identity,
};

use self::play::BotMatch;
pub(crate) use self::play::create_bot;
use self::summary::Summary;
use crate::arguments::{frame_limit, with_derived_id};
use crate::{Disk, Error, Games, MatchArguments, ReplayFile, Run, Status, parse_choice, terminal};

/// The options of `simulate`.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "The same options give the same match and the same hashes.\n\nExamples:\n  \
                        gemlock simulate\n  \
                        gemlock simulate --players 2 --bots easy,hard --net awful --frames 5:00\n  \
                        gemlock simulate --frames 2:00 --fault kill:3@600 --fault rejoin:3@900"
)]
pub struct Simulate {
    #[command(flatten)]
    play: MatchArguments,
    /// easy, normal or hard: one for all, or one a seat
    #[arg(long, value_name = "LEVEL,…", value_delimiter = ',', default_value = "normal")]
    #[arg(value_parser = parse_choice::<BotLevel>)]
    bots: Vec<BotLevel>,
    /// Seat 0 runs the bots of the last N seats, as the host of a lobby with bots does
    #[arg(long, value_name = "N", default_value_t = 0)]
    hosted_bots: usize,
    /// End the match early, at a frame or a time such as 12:30
    #[arg(long, value_name = "N")]
    frames: Option<String>,
    /// The simulated network: lan, internet, awful, none for one simulation without peers, or your own,
    /// such as rtt=80,jitter=10,loss=2. Those are the round trip and the most added to each way in ms,
    /// and a percentage. It also takes burst (ms), duplicate and reorder (%)
    #[arg(long, value_name = "PROFILE", default_value = "internet", value_parser = NetworkChoice::parse)]
    net: NetworkChoice,
    /// rollback or lockstep
    #[arg(long, value_name = "MODE", default_value = "rollback")]
    #[arg(value_parser = parse_choice::<SyncMode>)]
    sync: SyncMode,
    /// In rollback, how many frames each player's inputs wait: auto follows the ping
    #[arg(long, value_name = "auto|N", default_value = "auto")]
    input_delay: InputDelay,
    /// Make something go wrong, such as kill:3@600 or split:0,1,2@600+300, where @ is a time and +
    /// a duration in ticks. The kinds are kill, rejoin, quit, surrender, hang, mute, deaf, lag,
    /// cut, split, slow, pause, equivocate, starve and forge. corrupt:5@1234:/boards/2/gold adds one
    /// raw unit to that field of `replay state` when peer 5 simulates that frame
    #[arg(long, value_name = "SPEC")]
    fault: Vec<String>,
    /// Where the replay goes; one that is already there is kept under a numbered name
    /// [default: a new file in your folder of replays]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Also write each peer's own replay, as DIR/seat-N.replay, and its reports as DIR/seat-N.desync
    #[arg(long, value_name = "DIR")]
    peer_dir: Option<PathBuf>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

/// The network between the peers, if there are any.
#[derive(Clone, Debug)]
struct NetworkChoice(Option<Conditions>);

impl NetworkChoice {
    fn parse(text: &str) -> Result<Self, String> {
        if text.trim().eq_ignore_ascii_case("none") {
            return Ok(Self(None));
        }
        if text.contains('=') {
            return text.parse().map(Some).map(Self).map_err(|error| error.to_string());
        }
        let profile = parse_choice::<Profile>(text).map(|profile| Self(Some(profile.into())));
        profile.map_err(|known| known + ", none, or figures such as rtt=80,jitter=10,loss=2")
    }

    fn name(&self) -> String {
        self.0.as_ref().map_or("none".to_owned(), Conditions::to_string)
    }
}

impl Run for Simulate {
    fn run(self, games: &Games) -> Result<Status, Error> {
        (games.0.find(self.play.game.as_deref())?.front.simulate)(&self)
    }
}

pub(crate) fn run<G: Game>(command: &Simulate) -> Result<Status, Error> {
    let summary = command.summarize::<G>()?;
    if command.json {
        terminal::print_json(&summary.to_json())
    } else {
        terminal::print(&summary.describe())
    }?;
    summary.warnings().for_each(terminal::warn);
    let problems = summary.problems();
    problems.iter().for_each(terminal::error);
    Ok(if problems.is_empty() { Status::Fine } else { Status::Failed })
}

impl Simulate {
    fn summarize<G: Game>(&self) -> Result<Summary<'_>, Error> {
        let plan = self.plan::<G>()?;
        let played = match &self.net.0 {
            Some(network) => plan.play_as_peers::<G>(network.clone(), self.input_delay)?,
            None => plan.play_alone::<G>()?,
        };
        let file =
            ReplayFile::open(&Disk, &played.path)?.with_budget(gemlock_core::Work::UNLIMITED);
        let verdict = crate::replay::rebuild::<G>(&file, true)?;
        Ok(Summary { command: self, played, file, verdict })
    }

    fn plan<G: Game>(&self) -> Result<BotMatch<'_>, Error> {
        let mut setup = self.play.setup::<G>()?;
        let bots = self.level_of_each_seat(&setup)?;
        for (seat, (player, level)) in setup.players.iter_mut().zip(&bots).enumerate() {
            player.name = format!("{} bot {seat}", level.name());
        }
        let frame_limit = frame_limit::<G>(self.frames.as_deref())?;
        if self.net.0.is_none() && self.peer_dir.is_some() {
            return Err(Error::new("--net none has no peers, so it cannot fill a --peer-dir"));
        }
        let peers = self.seats_with_peers(&setup)?;
        let (faults, corruptions) = self.faults::<G>(&setup, peers)?;
        if self.net.0.is_some() {
            for (seat, player) in Seat::all(peers).zip(&mut setup.players) {
                player.key = Some(simulated_identity(seat.into()).key());
            }
        }
        // The players' names hold the bots' levels.
        let mut conditions =
            format!("simulate {} {} {frame_limit} {faults:?}", self.net.name(), self.sync.name());
        conditions.extend(corruptions.iter().map(ToString::to_string));
        if self.input_delay != InputDelay::Auto {
            conditions += &format!(" delay {}", self.input_delay);
        }
        let mut options = Options::default().with_sync(self.sync).with_frame_limit(frame_limit);
        options.bots[..bots.len()].copy_from_slice(&bots);
        Ok(BotMatch {
            setup: with_derived_id(setup, &conditions),
            bots,
            faults,
            corruptions,
            options,
            out: self.out.as_deref(),
            peer_dir: self.peer_dir.as_deref(),
        })
    }

    /// How many seats have a peer of their own. They are the first ones.
    fn seats_with_peers(&self, setup: &Setup) -> Result<usize, Error> {
        let (seats, hosted) = (setup.players.len(), self.hosted_bots);
        if hosted > 0 && self.net.0.is_none() {
            return Err(Error::new("--net none has no peers, so it cannot have --hosted-bots"));
        }
        seats.checked_sub(hosted).filter(|&peers| peers > 0).ok_or_else(|| {
            let (seats, most) = (terminal::count(seats as u64, "seat"), seats - 1);
            Error::new(format_args!("--hosted-bots {hosted} leaves no seat for their host: with {seats}, give at most {most}"))
        })
    }

    fn faults<G: Game>(
        &self,
        setup: &Setup,
        peers: usize,
    ) -> Result<(Vec<Fault>, Vec<Corruption>), Error> {
        let (mut faults, mut corruptions, seats) = (Vec::new(), Vec::new(), setup.players.len());
        for text in &self.fault {
            let named = match Corruption::parse(text, setup.tick_rate) {
                Some(corruption) => {
                    Peers::only(corruptions.push_mut(corruption.map_err(Error::new)?).peer)
                }
                None => faults
                    .push_mut(Fault::parse(text, setup.tick_rate).map_err(Error::new)?)
                    .kind
                    .peers(),
            };
            if self.net.0.is_none() {
                return Err(Error::new("--net none has no peers, so it cannot have a --fault"));
            }
            if let Some(peer) = named.iter().find(|peer| peer.index() >= seats) {
                let (seat, last) = (peer.0, seats - 1);
                return Err(Error::new(format_args!(
                    "--fault {text} names seat {seat}, but the seats are 0 to {last}"
                )));
            }
            if let Some(Peer(seat)) = named.iter().find(|peer| peer.index() >= peers) {
                return Err(Error::new(format_args!(
                    "--fault {text} names seat {seat}, which is a hosted bot and no peer"
                )));
            }
        }
        if G::surrender().is_none()
            && faults.iter().any(|fault| matches!(fault.kind, FaultKind::Surrender(_)))
        {
            return Err(Error::new(format_args!(
                "{} has no command to surrender, so it cannot have that --fault",
                G::NAME
            )));
        }
        Ok((faults, corruptions))
    }

    fn level_of_each_seat(&self, setup: &Setup) -> Result<Vec<BotLevel>, Error> {
        let seats = setup.players.len();
        match self.bots[..] {
            [level] => Ok(vec![level; seats]),
            ref levels if levels.len() == seats => Ok(levels.to_vec()),
            ref levels => Err(Error::new(format_args!(
                "--bots has {} levels for {}: give one for all or one a seat, or set --players",
                levels.len(),
                terminal::count(seats as u64, "seat"),
            ))),
        }
    }
}
