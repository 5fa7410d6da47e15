//! The commands of online play: `host`, `join` and `key`.

mod headless;
mod line;
mod lobby_text;

mod result;

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use gemlock_core::{BotLevel, Game, Mode};
use gemlock_net::SyncMode;
use gemlock_net::lobby::Roster;
use gemlock_runtime::MatchOptions;
use gemlock_runtime::online::{Hosting, Invite, OnlineRequest, OnlineTarget, PeerOptions, Relay};
use gemlock_store::{Home, data_folder, replay_path, result_file};

use serde_json::json;

use self::headless::Headless;

pub use self::result::write_result;
use crate::arguments::{frame_limit, read_roster};
use crate::{
    Disk, Error, Games, ReplayFile, Run, Status, Storage, parse_choice, standings, terminal,
};

/// The options of `host`.
#[derive(Debug, clap::Args)]
#[command(after_help = "With --headless, type `help` for the lobby's commands.\n\nExamples:\n  \
                        gemlock host --players 4 --bots hard\n  \
                        gemlock host --players 2 --headless --bot normal\n  \
                        gemlock host --players 8 --headless --relay public --referee\n  \
    gemlock host --resume interrupted.replay")]
pub struct Host {
    /// The game [default: the first of `rules list`]
    #[arg(long)]
    game: Option<String>,
    /// The game's mode [default: its first for several players]
    #[arg(long)]
    mode: Option<String>,
    /// The number of seats [default: the most that the mode takes]
    #[arg(long, value_name = "N")]
    players: Option<usize>,
    /// A built-in ruleset, or a TOML file, which is sent to the guests [default: the game's first]
    #[arg(long, value_name = "NAME|FILE")]
    rules: Option<PathBuf>,
    /// Fill the last seats with bots, one for each level: easy, normal or hard
    #[arg(long, value_name = "LEVEL,…", value_delimiter = ',')]
    #[arg(value_parser = parse_choice::<BotLevel>)]
    bots: Vec<BotLevel>,
    /// rollback or lockstep
    #[arg(long, value_name = "MODE", default_value = "rollback")]
    #[arg(value_parser = parse_choice::<SyncMode>)]
    sync: SyncMode,
    /// End the match early, at a frame or a time such as 12:30
    #[arg(long, value_name = "N")]
    frames: Option<String>,
    /// Keep spectators this many seconds behind the players [default: 30, or that of a resumed match]
    #[arg(long, value_name = "SECONDS")]
    spectator_delay: Option<u16>,
    /// Play on from the replay of an interrupted match. Its players get their old seats
    #[arg(long, value_name = "FILE", conflicts_with_all = ["game", "mode", "players", "rules", "bots", "pick"])]
    resume: Option<PathBuf>,
    /// The frame or time to resume at [default: the replay's last]
    #[arg(long, value_name = "N", requires = "resume")]
    at: Option<String>,
    /// Play over the internet, with your own relays or iroh's public ones, which are meant for
    /// hobby use [default: LAN, no relay]
    #[arg(long, value_name = "URL|public")]
    relay: Option<Relay>,
    /// Also write the invite to a file
    #[arg(long, value_name = "FILE")]
    invite_file: Option<PathBuf>,
    /// Take no seat, and write the result as JSON beside the replay
    #[arg(long, conflicts_with_all = ["bot", "pick"])]
    referee: bool,
    /// Let in only the keys in this file, under the names that it gives them
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    #[command(flatten)]
    peer: PeerArguments,
}

/// The options of `join`.
#[derive(Debug, clap::Args)]
#[command(after_help = "With --headless, type `help` for the lobby's commands.\n\nExamples:\n  \
                        gemlock join \"$(cat invite.txt)\" --headless --bot hard\n  \
                        gemlock join --headless --bot hard    # back into the unfinished match")]
pub struct Join {
    /// The host's invite, or a message or a file that holds it [default: that of your unfinished match]
    invite: Vec<String>,
    /// Let this relay see your address, although the host chose it and may run it
    #[arg(long, value_name = "URL", requires = "relay_only")]
    trust_relay: Option<Relay>,
    #[command(flatten)]
    peer: PeerArguments,
}

/// The options that `host` and `join` share.
#[derive(Debug, clap::Args)]
struct PeerArguments {
    /// What you are called [default: `Player` and the start of your key]
    #[arg(long)]
    name: Option<String>,
    /// Your team and picks, in a game that has them, such as red,medic
    #[arg(long, value_name = "NAME,…")]
    pick: Option<String>,
    /// The UDP address to listen on, such as 0.0.0.0:7777 [default: any port, on every interface]
    #[arg(long, value_name = "ADDR")]
    bind: Option<SocketAddr>,
    /// Send everything through the relay, so that only the relay learns your address
    #[arg(long, conflicts_with = "bind")]
    relay_only: bool,
    /// In rollback, how many frames your inputs wait: auto follows the ping [default: your setting in
    /// the window, or auto]
    #[arg(long, value_name = "auto|N")]
    input_delay: Option<gemlock_net::InputDelay>,
    /// Where the replay goes; one that is already there is kept under a numbered name
    /// [default: a new file in your folder of replays]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Play without a window, and take commands as lines on standard input
    #[arg(long)]
    headless: bool,
    /// Let a bot play your seat: easy, normal or hard
    #[arg(long, value_name = "LEVEL", value_parser = parse_choice::<BotLevel>)]
    bot: Option<BotLevel>,
    /// Wait for the line `ready` or, as the host, `start`
    #[arg(long, requires = "headless")]
    wait: bool,
    /// Print one JSON value, at the end
    #[arg(long, requires = "headless")]
    json: bool,
}

/// The options of `key`.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  gemlock key --name Onyx >> roster.txt")]
pub struct ShowKey {
    /// Print this name after the key, which makes a line of a roster
    #[arg(long)]
    name: Option<String>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

/// `host` and `join`, instantiated for one game.
pub(crate) struct OnlineCommands {
    host: fn(&Host) -> Result<Status, Error>,
    join: fn(&Join, OnlineRequest) -> Result<Status, Error>,
}

impl OnlineCommands {
    pub(crate) fn of<G: Game>() -> Self {
        Self { host: host::<G>, join: join::<G> }
    }
}

impl Run for Host {
    fn run(self, games: &Games) -> Result<Status, Error> {
        (games.0.find(self.game()?.as_deref())?.front.online.host)(&self)
    }
}

fn host<G: Game>(command: &Host) -> Result<Status, Error> {
    command.peer.check_headless()?;
    Headless::<G>::connect(command.request::<G>()?, &command.peer)?.run()
}

impl Host {
    /// Whether it is to run without a window.
    pub fn is_headless(&self) -> bool {
        self.peer.headless
    }

    /// The game, if one is named or resumed.
    pub fn game(&self) -> Result<Option<String>, Error> {
        Ok(self.resumed()?.map(|file| file.replay().setup().game.clone()).or(self.game.clone()))
    }

    fn resumed(&self) -> Result<Option<ReplayFile>, Error> {
        self.resume.as_deref().map(|path| ReplayFile::open(&Disk, path)).transpose()
    }

    /// Checks the options and their files, and prints which relay will see our address.
    pub fn request<G: Game>(&self) -> Result<OnlineRequest, Error> {
        let relay = self.relay.clone().unwrap_or(Relay::LAN);
        let mut hosting = match self.resumed()? {
            Some(file) => Hosting::resuming::<G>(&file, file.frame(self.at.as_deref())?, relay)?,
            None => {
                let mode = self.mode.clone().or(Some(Mode::for_company::<G>().name.into()));
                let options = MatchOptions {
                    mode,
                    players: self.players,
                    rules: self.rules.clone(),
                    picks: Vec::new(),
                };
                Hosting::new(options.setup::<G>(&Disk, 0)?, relay)
            }
        };
        hosting.options.frame_limit = frame_limit::<G>(self.frames.as_deref())?;
        let free_seats = hosting.setup.players.len() - usize::from(!self.referee);
        if self.bots.len() > free_seats {
            let (bots, seats) = (self.bots.len(), terminal::count(free_seats as u64, "free seat"));
            return Err(Error::new(format_args!("--bots has {bots} levels for {seats}")));
        }
        hosting.options.sync = self.sync;
        if let Some(delay_s) = self.spectator_delay {
            hosting.options.spectator_delay_s = delay_s;
        }
        hosting.is_referee = self.referee;
        hosting.roster = self.roster.as_deref().map(read_roster).transpose()?;
        if let Some(path) = &self.invite_file {
            check_invite_file(path)?;
        }
        if let Some(out) = self.peer.out.as_deref().filter(|_| self.referee) {
            result_file::check_path(out)?;
        }
        if let Some(notice) = hosting.relay.notice_for_host() {
            terminal::say(notice);
        }
        Ok(OnlineRequest {
            target: OnlineTarget::Host(Box::new(hosting), self.bots.clone()),
            options: PeerOptions { invite_file: self.invite_file.clone(), ..self.peer.options()? },
        })
    }
}

/// Only an old invite may be overwritten.
fn check_invite_file(path: &Path) -> Result<(), Error> {
    let is_replaceable = |text: String| text.trim().is_empty() || Invite::is_all_of(&text);
    match !path.exists()
        || path.is_file() && Disk.read_text(path, Invite::MAX_BYTES).is_ok_and(is_replaceable)
    {
        true => Ok(()),
        false => Err(Error::in_file(path, "this exists and is no invite: give another name")),
    }
}

impl Run for Join {
    fn run(self, games: &Games) -> Result<Status, Error> {
        let request = self.request()?;
        (games.0.find(Some(request.game()))?.front.online.join)(&self, request)
    }
}

impl Join {
    /// Whether it is to run without a window.
    pub fn is_headless(&self) -> bool {
        self.peer.headless
    }

    /// Joins with the invite that was given, or else with that of the unfinished match. It prints
    /// which relay will see our address.
    pub fn request(&self) -> Result<OnlineRequest, Error> {
        let invite: Invite = match &self.invite[..] {
            [] => self.unfinished()?,
            [file] if Path::new(file).is_file() => {
                let text = Disk.read_text(file.as_ref(), Invite::MAX_BYTES)?;
                text.parse().map_err(|error| Error::in_file(file.as_ref(), error))?
            }
            words => words.join(" ").parse().map_err(Error::new)?,
        };
        if let Some(notice) = invite.relay().notice_for_guest() {
            terminal::say(notice);
        }
        let trusted_relay = self.trust_relay.clone().unwrap_or(Relay::LAN);
        let options = PeerOptions { trusted_relay, ..self.peer.options()? };
        Ok(OnlineRequest { target: OnlineTarget::Join(invite), options })
    }

    fn unfinished(&self) -> Result<Invite, Error> {
        let lacking = || Error::new("you have no unfinished match: give an invite");
        let ticket = home()?.ticket()?.ok_or_else(lacking)?;
        terminal::say(format_args!("Unfinished: {}", standings::title(ticket.setup())));
        Ok(ticket.invite().clone())
    }
}

fn join<G: Game>(command: &Join, request: OnlineRequest) -> Result<Status, Error> {
    command.peer.check_headless()?;
    Headless::<G>::connect(request, &command.peer)?.run()
}

impl PeerArguments {
    fn check_headless(&self) -> Result<(), Error> {
        self.headless.then_some(()).ok_or(Error::new("this program has no window: add --headless"))
    }

    /// An unusable `--out` is refused now, before anyone waits in a lobby.
    fn options(&self) -> Result<PeerOptions, Error> {
        self.out.as_deref().map(replay_path::check).transpose()?;
        Ok(PeerOptions {
            name: self.name.clone(),
            pick: self.pick.clone(),
            bind: self.bind,
            is_relay_only: self.relay_only,
            bot: self.bot,
            claims_manually: !self.headless && self.bot.is_none(),
            input_delay: self.input_delay,
            out: self.out.clone(),
            ..PeerOptions::default()
        })
    }
}

impl Run for ShowKey {
    fn run(self, _: &Games) -> Result<Status, Error> {
        let key = home()?.key();
        match self.name {
            name if self.json => {
                terminal::print_json(&json!({ "key": key.to_string(), "name": name }))
            }
            Some(name) => {
                let line = Roster::line(key, &name).map_err(Error::new)?;
                terminal::print(&(terminal::escape(line) + "\n"))
            }
            None => terminal::print(&format!("{key}\n")),
        }?;
        Ok(Status::Fine)
    }
}

fn home() -> Result<Home, Error> {
    Ok(Home::open(&data_folder()?)?)
}
