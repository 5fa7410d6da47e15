//! Plays online without a window: lines come in on standard input, and messages go to standard error.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use gemlock_core::ruleset::Comparison;
use gemlock_core::{Game, Mode, Peer, Peers, Setup, Wish};
use gemlock_net::lobby::{Event, Obstacle, Order, OrderError, Stage};
use gemlock_net::{End, Session};
use gemlock_runtime::Access;
use gemlock_runtime::online::{Invite, OnlineRequest, OnlineTarget, Played, Report, SeatCounts};
use gemlock_store::data_folder;
use gemlock_transport::Online;

use super::line::{self, Change, HELP, Line};
use super::{PeerArguments, lobby_text, result};
use crate::terminal::{self, escape, on_interrupt, say};
use crate::{Disk, Error, RulesText, Status, Storage, logging, standings};

const POLL_INTERVAL: Duration = Duration::from_millis(25);

/// A host tries to start at most this often.
const START_INTERVAL: Duration = Duration::from_secs(1);

/// An obstacle that keeps a full lobby from starting is printed once it has lasted this long.
const OBSTACLE_NOTICE_DELAY: Duration = Duration::from_secs(5);

/// After the result, a peer stays this long for a player who was away at the end.
const LINGER_TIME: Duration = Duration::from_secs(20);

/// What shells report for a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

pub(super) struct Headless<'a, G: Game> {
    online: Online<G>,
    arguments: &'a PeerArguments,
    invite: Option<Invite>,
    invite_file: Option<PathBuf>,
    /// The match that runs or ran last.
    setup: Option<Setup>,
    /// Whether the host's plan has been reported. Our automatic ready mark has then been ordered.
    has_plan: bool,
    /// The rules whose differences were printed last.
    listed_rules: Option<Arc<Comparison>>,
    played: Vec<Played>,
    /// How many more matches were asked for.
    rematches: u32,
    next_start: Instant,
    /// What keeps the match from starting, and when to say so.
    obstacle: (Option<Obstacle>, Option<Instant>),
    /// When to quit at the latest, once the last match has ended.
    quit_at: Option<Instant>,
    status: Status,
}

impl<'a, G: Game> Headless<'a, G> {
    pub(super) fn connect(
        request: OnlineRequest,
        arguments: &'a PeerArguments,
    ) -> Result<Self, Error> {
        let (folder, invite_file) = (data_folder()?, request.options.invite_file.clone());
        logging::start(&folder);
        let invite = match &request.target {
            OnlineTarget::Join(invite) => Some(invite.clone()),
            OnlineTarget::Host(..) => None,
        };
        let online = Online::connect(&folder, request, terminal::warn)?;
        Ok(Self {
            online,
            arguments,
            invite,
            invite_file,
            setup: None,
            has_plan: false,
            listed_rules: None,
            played: Vec::new(),
            rematches: 0,
            next_start: Instant::now(),
            obstacle: (None, None),
            quit_at: None,
            status: Status::Fine,
        })
    }

    pub(super) fn run(mut self) -> Result<Status, Error> {
        let is_interrupted = Arc::new(AtomicBool::new(false));
        let flag = is_interrupted.clone();
        on_interrupt(move || {
            if flag.swap(true, Ordering::Relaxed) {
                std::process::exit(INTERRUPTED);
            }
        })?;
        let lines = line::read();
        loop {
            let was_settled = self.online.is_settled();
            while let Some(report) = self.online.poll_report() {
                match report {
                    Report::Closed(closed) => return self.finish(closed.map_err(Error::from)),
                    report => self.on_report(report)?,
                }
            }
            if is_interrupted.load(Ordering::Relaxed) || self.is_done() {
                self.online.quit();
            }
            // A line that was piped in waits for a lobby, for the effect of the line before, and for
            // the effect of what we ordered in answer to that line's reports.
            if was_settled && self.online.is_settled() && self.has_joined() {
                match lines.try_recv().map(|line| self.apply(line.map_err(Error::new)?)) {
                    Ok(applied) => applied.unwrap_or_else(terminal::error),
                    Err(_) => self.try_start(),
                }
            }
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    /// Whether we have got into the lobby, or back into a match.
    fn has_joined(&self) -> bool {
        self.setup.is_some() || self.has_plan && !self.online.lobby().table.places.is_empty()
    }

    fn on_report(&mut self, report: Report) -> Result<(), Error> {
        match report {
            Report::Hosting(invite) => {
                let text = format!("{invite}\n");
                if let Some(path) = &self.invite_file {
                    Disk.write(path, text.as_bytes(), Access::Private)?;
                }
                say("Give the other players this invite, for the command `join`:");
                if self.arguments.json {
                    say(&invite)
                } else {
                    terminal::print(&text)?
                }
                self.invite = Some(invite);
            }
            Report::Lobby(event) => {
                let lobby = self.online.lobby();
                if let Some(line) = lobby_text::event::<G>(&event, &lobby) {
                    say(line);
                }
                self.has_plan |= event == Event::Planned;
                if event == Event::Planned && self.listed_rules != lobby.rules {
                    self.listed_rules = lobby.rules;
                    if let Some(lines) =
                        self.listed_rules.as_deref().and_then(lobby_text::differences)
                    {
                        say(lines);
                    }
                }
                if event == Event::Planned {
                    lobby.notes.iter().map(escape).for_each(say);
                }
                match event {
                    Event::Planned if !self.arguments.wait => self.online.order(Order::Ready(true)),
                    Event::Start { terms, .. } => self.setup = Some(terms.setup),
                    _ => {}
                }
            }
            // The rules of a resumed match may be unfit for a new one.
            Report::Declined(OrderError::Unplayable(reason))
                if self.online.lobby().stage == Stage::Over =>
            {
                terminal::error(format_args!("there can be no rematch: {reason}"));
                if let Some(setup) = self.setup.clone() {
                    self.linger(&setup);
                }
            }
            Report::Declined(error) => terminal::error(error),
            Report::Notice(notice) => {
                if let Some(setup) = &self.setup {
                    say(escape(notice.describe(setup)));
                }
            }
            Report::Evidence(Ok(path)) => {
                say(format_args!("Desync report: {}", escape(path.display())))
            }
            Report::Unrecorded(problem) if self.arguments.out.is_some() => {
                self.on_write_error(problem)
            }
            Report::Evidence(Err(problem))
            | Report::Unrecorded(problem)
            | Report::Warning(problem) => terminal::warn(problem),
            Report::Ended(played) => self.end_match(*played)?,
            Report::Countersigned(played) => self.on_countersigned(*played),
            _ => {}
        }
        Ok(())
    }

    /// Warns that a requested file was not written. The match goes on, but the exit code is 2.
    fn on_write_error(&mut self, problem: impl std::fmt::Display) {
        terminal::warn(problem);
        self.status = Status::Unusable;
    }

    fn end_match(&mut self, played: Played) -> Result<(), Error> {
        self.status = self.status.max(result::status(&played));
        match &played.end {
            End::Agreed { outcome, .. } if outcome.ending == gemlock_core::Ending::Crashed => {
                terminal::error(
                    "the game has panicked. `replay verify` on the replay reproduces that",
                );
            }
            End::Agreed { .. } => {}
            End::Left => say("You have left the match. While it runs, `join` takes you back"),
            end => terminal::error(end),
        }
        if !self.arguments.json {
            terminal::print(&result::describe(&played))?;
        }
        self.write_result(&played);
        match self.rematches.checked_sub(1).filter(|_| matches!(played.end, End::Agreed { .. })) {
            Some(left) => {
                self.rematches = left;
                self.online.order(Order::Rematch);
            }
            None => self.linger(&played.setup),
        }
        self.played.push(played);
        Ok(())
    }

    fn write_result(&mut self, played: &Played) {
        if played.peer == Peer::REFEREE {
            match result::write_result(played) {
                Ok(path) => say(format_args!("Result: {}", escape(path.display()))),
                Err(error) => self.on_write_error(error),
            }
        }
    }

    /// Replaces the last match's result with one that has a late signature.
    fn on_countersigned(&mut self, played: Played) {
        let was_certified = self.played.pop().as_ref().is_some_and(Played::is_certified);
        if !was_certified && played.is_certified() {
            say("The result is now certified");
        }
        self.write_result(&played);
        self.played.push(played);
    }

    fn linger(&mut self, setup: &Setup) {
        self.quit_at = Some(Instant::now() + LINGER_TIME);
        for peer in (self.lacking_result() - self.linked(setup)).iter() {
            let (name, seconds) = (escape(setup.name_of(peer)), LINGER_TIME.as_secs());
            say(format_args!(
                "Keeping the result for {name} for {seconds} seconds, or until `quit`"
            ));
        }
    }

    fn lacking_result(&self) -> Peers {
        self.online.session(|session| session.untold()).unwrap_or_default()
    }

    fn linked(&self, setup: &Setup) -> Peers {
        self.online.lobby().links.iter().filter_map(|link| setup.peer_of(link.key)).collect()
    }

    fn is_done(&self) -> bool {
        self.quit_at.is_some_and(|at| Instant::now() >= at || self.lacking_result().is_empty())
    }

    fn finish(self, closed: Result<(), Error>) -> Result<Status, Error> {
        if self.arguments.json && (closed.is_ok() || !self.played.is_empty()) {
            let mut all: Vec<_> = self.played.iter().map(result::to_json).collect();
            let unplayed =
                || serde_json::json!({ "ok": true, "seat": null, "frames": 0, "final_hash": null });
            let mut last = all.pop().unwrap_or_else(unplayed);
            last["earlier"] = all.into();
            terminal::print_json(&last)?;
        }
        closed.map(|()| self.status)
    }

    /// As the host, starts the match as soon as possible. Prints any obstacle that lasts.
    fn try_start(&mut self) {
        let (lobby, now) = (self.online.lobby(), Instant::now());
        if lobby.stage != Stage::Open {
            return;
        }
        let obstacle = lobby.table.obstacle();
        if obstacle.is_none() && lobby.is_host && !self.arguments.wait && now >= self.next_start {
            self.next_start = now + START_INTERVAL;
            self.online.order(Order::Start);
        }
        if obstacle != self.obstacle.0 {
            self.obstacle = (obstacle, Some(now + OBSTACLE_NOTICE_DELAY));
        } else if let Some(obstacle) = obstacle
            && !matches!(obstacle, Obstacle::OpenSeat(_))
            && self.obstacle.1.take_if(|due| now >= *due).is_some()
        {
            say(format_args!("Waiting: {}", escape(obstacle)));
        }
    }

    fn apply(&mut self, line: Line) -> Result<(), Error> {
        match line {
            Line::Order(order) => self.online.order(order),
            Line::Pick(bot, names) => {
                let wish = Wish::parse::<G>(&names).map_err(Error::new)?;
                self.online.order(match bot {
                    Some(seat) => Order::PickForBot(seat, wish),
                    None => Order::Pick(wish),
                });
            }
            Line::Change(change) => self.change(change)?,
            Line::Do(json) => self.submit(&serde_json::from_str(&json).map_err(Error::new)?)?,
            Line::Surrender => {
                self.submit(&G::surrender().ok_or(Error::new("this game has no surrender"))?)?;
            }
            Line::Pause => self.in_match(Session::pause)?.map_err(Error::new)?,
            Line::Resume => drop(self.in_match(Session::unpause)?),
            Line::Rematch => {
                self.rematches = self.rematches.saturating_add(1);
                say("You will stay for a rematch");
            }
            Line::Status => self.show_status(),
            Line::Invite => self.show_invites(),
            Line::Help => say(HELP),
            Line::Quit => self.online.quit(),
        }
        Ok(())
    }

    fn in_match<T>(&self, visit: impl FnOnce(&mut Session<G>) -> T) -> Result<T, Error> {
        let visited =
            self.online.session(|session| session.end().is_none().then(|| visit(session)));
        visited.flatten().ok_or_else(|| Error::new("that needs a running match"))
    }

    fn submit(&self, command: &G::Command) -> Result<(), Error> {
        self.in_match(|session| session.submit(command))?.map_err(Error::new)
    }

    fn change(&self, change: Change) -> Result<(), Error> {
        let plan = self.online.lobby().plan.ok_or(Error::new(OrderError::NotOpen))?;
        let (mut setup, mut options) = (*plan).clone();
        let mut players = setup.players.len();
        match change {
            Change::Mode(name, count) => {
                let mode = Mode::named::<G>(&name)?;
                setup.mode = mode.name.to_owned();
                players = count.unwrap_or_else(|| SeatCounts::of::<G>(mode).fit(players));
            }
            Change::Players(count) => players = count,
            Change::Rules(rules) => setup = RulesText::apply::<G>(&Disk, rules.as_ref(), setup)?,
            Change::Sync(sync) => options.sync = sync,
            Change::SpectatorDelay(seconds) => options.spectator_delay_s = seconds,
        }
        setup.players = Setup::new::<G>(&setup.mode, players, 0)?.players;
        self.online.order(Order::Configure(Box::new(setup), options));
        Ok(())
    }

    fn show_invites(&self) {
        let (Some(invite), lobby) = (&self.invite, self.online.lobby()) else { return };
        say(format_args!("For players: {}", lobby.players_invite.as_ref().unwrap_or(invite)));
        let to_watch = lobby.spectators_invite.unwrap_or_else(|| invite.for_spectators());
        say(format_args!("For spectators: {to_watch}"));
    }

    fn show_status(&self) {
        let lobby = self.online.lobby();
        let playing = self.in_match(|session| (session.peer(), session.world().frame()));
        let text = match self.setup.as_ref().zip(playing.ok()) {
            Some((setup, (peer, frame))) => {
                let links = lobby_text::links(&lobby, setup, setup.key_of(peer));
                let audience = terminal::count(lobby.spectators as u64, "spectator");
                let wait = self.online.session(|session| session.waiting()).flatten();
                let wait = wait.map(|wait| escape(wait.describe(setup))).unwrap_or_default();
                format!("At {}, feeding {audience}\n{links}{wait}", standings::length(frame, setup))
            }
            None => {
                let notes: Vec<_> = lobby.notes.iter().map(escape).collect();
                format!("{}{}", lobby_text::table(&lobby), notes.join("\n"))
            }
        };
        say(text.trim_end());
    }
}
