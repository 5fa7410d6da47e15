//! One match for a program that has its own window and its own loop.

use std::path::PathBuf;
use std::time::Duration;

use gemlock_core::{BotLevel, EventStatus, Game, Outcome, Peer, Seat, Setup};
use gemlock_net::End;
use gemlock_net::lobby::{self, Order, Stage};

use crate::local::{LocalRunner, LocalStart, MatchSave};
use crate::online::{Invite, OnlineClient, Played, Report};
use crate::{Error, Match, MatchControl, MatchStatus, Motion, Platform, Preview, select_events};

/// Plays and records one match, local or online, beside a loop that draws it.
///
/// In each rendered frame, call [`update`](Self::update), pass on the player's controls with
/// [`hold`](Self::hold) and [`submit`](Self::submit), and draw the [`motion`](Self::motion). The match
/// keeps its own time, so a slow or hidden window holds nobody up. Dropping the runner leaves the match
/// in good order, and completes its replay.
pub struct Runner<G: Game> {
    /// Which events come only once they are certain. By default, each comes as soon as it is
    /// predicted.
    pub waits_for_confirmation: fn(&G::Event) -> bool,
    driver: Driver<G>,
    /// `None` while the lobby is open.
    preview: Option<Preview<G>>,
    status: MatchStatus,
    now: Duration,
}

enum Driver<G: Game> {
    /// With where the replay goes.
    Local(LocalRunner<G>, Option<PathBuf>),
    /// With when a host may next try to start.
    Online(Box<dyn OnlineClient<G>>, Duration),
}

/// A host tries to start at most this often.
const START_INTERVAL: Duration = Duration::from_secs(1);

/// What has happened since the last [`Runner::update`].
#[derive(Debug)]
#[non_exhaustive]
pub enum News<E> {
    /// Our lobby is open. Others join it with this.
    Invite(Invite),
    /// A sentence for the player, such as who has joined. It is escaped for display.
    Message(String),
    /// An event of the game.
    Event(E),
    /// An event that was predicted has not happened after all.
    Retracted(E),
    /// The match is over.
    Ended {
        /// Its result.
        outcome: Outcome,
        /// Its replay, unless that could not be written.
        replay: Option<PathBuf>,
    },
}

impl<G: Game> Runner<G> {
    /// A match on this machine: the player holds seat 0, and bots the others.
    pub fn local(platform: &dyn Platform, setup: Setup, bots: BotLevel) -> Result<Self, Error> {
        let start = LocalStart::campaign(platform, setup, MatchSave::new(bots, Seat(0)), None);
        let (preview, replay) =
            (Preview::new(&start.setup, Some(Seat(0)))?, start.replay.clone().ok());
        Ok(Self::of(
            Driver::Local(LocalRunner::spawn(platform, start)?, replay),
            Some(preview.smoothed()),
        ))
    }

    /// The match of a lobby. The player is always ready, and a host starts it as soon as every seat is
    /// filled. For a lobby screen of your own, use the [`OnlineClient`] itself.
    pub fn online(client: Box<dyn OnlineClient<G>>) -> Self {
        Self::of(Driver::Online(client, Duration::ZERO), None)
    }

    fn of(driver: Driver<G>, preview: Option<Preview<G>>) -> Self {
        let (status, now) = Default::default();
        Self { waits_for_confirmation: |_| false, driver, preview, status, now }
    }

    /// Fetches the newest state. `seconds` is the time since the last call. An error ends the match.
    pub fn update(&mut self, seconds: f32) -> Result<Vec<News<G::Event>>, Error> {
        let elapsed = Duration::try_from_secs_f32(seconds).unwrap_or_default();
        self.now = self.now.saturating_add(elapsed);
        let mut news = self.poll()?;
        let Some(preview) = &mut self.preview else { return Ok(news) };
        let (status, events) = self.driver.game().refresh(preview);
        preview.advance_time(elapsed.as_secs_f32(), status.speed);
        let now = (preview.match_frame(), G::TICK_RATE);
        let events = select_events(events, now, self.waits_for_confirmation).into_iter();
        news.splice(
            ..0,
            events.map(|update| match update.status {
                EventStatus::Cancelled => News::Retracted(update.event),
                _ => News::Event(update.event),
            }),
        );
        if status.save_problem != self.status.save_problem {
            news.extend(status.save_problem.iter().map(message));
        }
        self.status = status;
        Ok(news)
    }

    /// The state to draw. `None` while the lobby is open.
    pub fn motion(&self) -> Option<Motion<'_, G>> {
        self.preview.as_ref().map(Preview::motion)
    }

    /// What is played, and by whom. `None` while the lobby is open.
    pub fn setup(&self) -> Option<&Setup> {
        self.preview.as_ref().map(Preview::setup)
    }

    /// The local player's seat.
    pub fn seat(&self) -> Option<Seat> {
        self.preview.as_ref()?.seat()
    }

    /// Whether the match runs or waits, and how each player is connected.
    pub fn status(&self) -> &MatchStatus {
        &self.status
    }

    /// Sets the controls that the player holds. It is an error if they pack to over 31 bytes.
    pub fn hold(&self, held: G::Held) -> Result<(), Error> {
        self.driver.game().hold(held).map_err(Error::new)
    }

    /// Queues a command, if the player holds a seat now. Each frame takes one.
    pub fn submit(&self, command: &G::Command) -> Result<(), Error> {
        if self.status.is_seated {
            self.driver.game().submit(command).map_err(Error::new)
        } else {
            Ok(())
        }
    }

    /// Pauses, chats and the like.
    pub fn control(&self, control: MatchControl) -> Result<(), Error> {
        self.driver.game().control(control)
    }

    fn poll(&mut self) -> Result<Vec<News<G::Event>>, Error> {
        let mut news = Vec::new();
        match &mut self.driver {
            Driver::Local(runner, replay) => {
                if let Some(end) = runner.poll_end(self.now) {
                    if !runner.is_over() {
                        end.clone()?;
                    }
                    let replay = replay.take().filter(|_| end.is_ok());
                    news.push(News::Ended { outcome: runner.outcome(), replay });
                }
            }
            Driver::Online(client, next_start) => {
                while let Some(report) = client.state().poll_report() {
                    news.extend(on_report(&**client, &mut self.preview, report)?);
                }
                let lobby = client.state().lobby();
                let can_start =
                    lobby.is_host && lobby.stage == Stage::Open && lobby.table.obstacle().is_none();
                if can_start && self.now >= *next_start {
                    *next_start = self.now + START_INTERVAL;
                    client.order(Order::Start);
                }
            }
        }
        Ok(news)
    }
}

impl<G: Game> Driver<G> {
    fn game(&self) -> &dyn Match<G> {
        match self {
            Self::Local(runner, _) => runner,
            Self::Online(client, _) => client,
        }
    }
}

fn message<E>(text: impl std::fmt::Display) -> News<E> {
    News::Message(gemlock_text::sentence(&gemlock_text::escape(text)))
}

fn on_report<G: Game>(
    client: &dyn OnlineClient<G>,
    preview: &mut Option<Preview<G>>,
    report: Report,
) -> Result<Option<News<G::Event>>, Error> {
    Ok(match report {
        Report::Hosting(invite) => Some(News::Invite(invite)),
        Report::Lobby(lobby::Event::Planned) => {
            client.order(Order::Ready(true));
            None
        }
        Report::Lobby(lobby::Event::Start { terms, .. }) => {
            let seat = terms.setup.peer_of(client.state().key()).and_then(Peer::seat);
            *preview = Some(Preview::new(&terms.setup, seat)?.smoothed());
            None
        }
        Report::Lobby(lobby::Event::Chat { name, text }) => {
            Some(message(format!("<{name}> {text}")))
        }
        Report::Lobby(event) => event.describe().map(message),
        Report::Declined(error) => Some(message(error)),
        Report::Notice(notice) => preview.as_ref().map(|it| message(notice.describe(it.setup()))),
        Report::Evidence(Ok(path)) => Some(message(format!("desync report: {}", path.display()))),
        Report::Evidence(Err(problem)) | Report::Unrecorded(problem) | Report::Warning(problem) => {
            Some(message(problem))
        }
        Report::Ended(played) => match *played {
            Played { end: End::Agreed { outcome, .. }, replay, .. } => {
                Some(News::Ended { outcome, replay })
            }
            Played { end, .. } => {
                return Err(Error::new(format_args!("the match has ended for you: {end}")));
            }
        },
        // The host may close its lobby once the match is over.
        Report::Closed(Err(error))
            if client.state().session(|it| it.end().is_some()) != Some(true) =>
        {
            return Err(error.into());
        }
        Report::Countersigned(_) | Report::Closed(_) => None,
    })
}
