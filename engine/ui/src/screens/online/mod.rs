//! An online lobby, and the matches that are played from it.

mod lobby;
mod lobby_seats;
mod series;

use std::path::PathBuf;

use egui::Ui;
use gemlock_core::{Game, Mode, Peer, Seat, Setup};
use gemlock_net::lobby::{Event, Order, Stage, Terms};
use gemlock_net::{End, Notice};
use gemlock_renderer::Scene;
use gemlock_runtime::online::{
    Connector, Hosting, OnlineClient, OnlineRequest, OnlineTarget, PeerOptions, Played, Relay,
    Report, SeatCounts,
};
use gemlock_runtime::{Access, Error, Match, MatchControl, ReplayFile};
use gemlock_text::sentence;
use gemlock_viewer::Interface;

use self::lobby::{LobbyPage, LobbyState};
use self::series::Series;
use crate::context::AppContext;
use crate::gamepad::GamepadUse;
use crate::match_screen::{MatchExit, MatchKind, MatchScreen, OnlineResult};
use crate::scorekeeper::{Observed, Scorekeeper};
use crate::scores::Verdict;
use crate::screen::{Route, Screen};
use crate::widgets::{Chat, NARROW, USUAL_SEATS, page};

pub(crate) struct OnlineScreen<I: Interface> {
    client: Box<dyn OnlineClient<I::Game>>,
    invite_file: Option<PathBuf>,
    /// The input delay from the command line, which overrides the setting.
    input_delay: Option<gemlock_net::InputDelay>,
    /// The chat while the lobby is shown. During a match, the match's screen has it.
    chat: Chat,
    /// The match that runs or ran last, until the next lobby opens.
    screen: Option<MatchScreen<I>>,
    series: Series,
    /// It is there until a match that counts has its result.
    scorekeeper: Option<Scorekeeper>,
    lobby: LobbyState,
    /// Where to go once we are offline. It is set as soon as we begin to leave.
    leaving_for: Option<Route>,
    is_closed: bool,
}

/// A lobby as the menu opens it: the game's usual match, or one that resumes a replay at its end.
pub(crate) fn host_request<G: Game>(
    context: &AppContext,
    relay: Relay,
    resumed: Option<&ReplayFile>,
) -> Result<OnlineRequest, Error> {
    let is_relay_only = context.settings.value.relay_only && relay != Relay::LAN;
    let mode = Mode::for_company::<G>();
    let hosting = match resumed {
        Some(file) => Hosting::resuming::<G>(file, file.replay().frames(), relay)?,
        None => {
            let seats = SeatCounts::of::<G>(mode).fit(USUAL_SEATS);
            Hosting::new(Setup::new::<G>(mode.name, seats, 0)?, relay)
        }
    };
    Ok(OnlineRequest {
        target: OnlineTarget::Host(Box::new(hosting), Vec::new()),
        options: PeerOptions { is_relay_only, claims_manually: true, ..PeerOptions::default() },
    })
}

impl<I: Interface> OnlineScreen<I> {
    pub(crate) fn connect<C: Connector>(
        context: &AppContext,
        mut request: OnlineRequest,
    ) -> Result<Self, Error> {
        let options = &mut request.options;
        options.name = options.name.take().or(context.player_name().map(str::to_owned));
        Ok(Self {
            invite_file: options.invite_file.clone(),
            input_delay: options.input_delay,
            lobby: LobbyState::new::<I::Game>(options.pick.is_none().then(|| context.last_picks())),
            client: C::connect(context.platform.folder(), request)?,
            chat: Chat::default(),
            screen: None,
            series: Series::default(),
            scorekeeper: None,
            leaving_for: None,
            is_closed: false,
        })
    }

    fn chat(&mut self) -> &mut Chat {
        self.screen.as_mut().map_or(&mut self.chat, |screen| &mut screen.chat)
    }

    fn shows_result(&self) -> bool {
        self.screen.as_ref().is_some_and(MatchScreen::has_ended)
    }

    fn leave(&mut self, route: Route) {
        self.client.quit();
        self.screen = None;
        self.leaving_for = Some(route);
    }

    fn on_report(&mut self, report: Report, context: &mut AppContext) -> Result<(), Error> {
        match report {
            Report::Hosting(invite) => {
                if let Some(path) = &self.invite_file {
                    context.storage.write(
                        path,
                        format!("{invite}\n").as_bytes(),
                        Access::Private,
                    )?;
                }
            }
            Report::Lobby(Event::Start { terms, is_running }) if self.leaving_for.is_none() => {
                self.on_match_start(&terms, is_running, context)?;
            }
            // A player who has asked for a rematch stays with the result until the lobby is open.
            Report::Lobby(Event::Planned) => {
                if let Some(screen) = self.screen.take() {
                    self.chat = screen.chat;
                }
            }
            Report::Lobby(Event::Chat { name, text }) => self.chat().on_message(&name, &text),
            Report::Lobby(event) => {
                if let Some(news) = event.describe() {
                    self.chat().notify(news);
                }
            }
            Report::Declined(error) => self.chat().notify(sentence(&error.to_string())),
            Report::Warning(problem) => self.chat().notify(sentence(&problem)),
            // The match's screen shows a wait itself, with its countdown.
            Report::Notice(Notice::Waiting(_)) => {}
            Report::Notice(notice) => {
                if let Some(screen) = &mut self.screen {
                    screen.chat.notify(notice.describe(screen.setup()));
                }
            }
            Report::Evidence(written) => self.chat().notify(match written {
                Ok(path) => format!("Please send the developers this report: {}", path.display()),
                Err(problem) => format!("No report of it could be written: {problem}"),
            }),
            Report::Unrecorded(problem) => {
                self.chat().notify(format!("The match is no longer recorded: {problem}"));
            }
            Report::Ended(played) => self.on_match_end(&played, context)?,
            Report::Countersigned(played) => {
                if let Some(screen) = &mut self.screen {
                    screen.set_certified(played.is_certified());
                }
                self.store_result(&played, context);
            }
            Report::Closed(closed) => {
                self.is_closed = true;
                match closed {
                    // The result stays on the screen when the host closes the lobby.
                    Err(_) if self.shows_result() => {
                        self.chat().notify("The lobby has closed".into())
                    }
                    closed => closed?,
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn on_match_start(
        &mut self,
        Terms { setup, prefix, .. }: &Terms,
        is_rejoin: bool,
        context: &mut AppContext,
    ) -> Result<(), Error> {
        let (setup, key) = (setup.relabelled::<I::Game>(), self.client.state().key());
        let seat = setup.peer_of(key).and_then(Peer::seat);
        let is_tutorial = context.game.front.is_tutorial(&setup.ruleset_name);
        let is_new = prefix.is_none() && !is_tutorial;
        let kind = if is_new { MatchKind::Scored } else { MatchKind::Copy };
        context.on_match_start(&setup);
        let mut screen = MatchScreen::new(context, &setup, seat, kind)?;
        screen.chat = std::mem::take(self.chat());
        self.screen = Some(screen);

        // In a resumed match, any seat but one's old one is a take-over.
        let is_own = |seat: &Seat| {
            prefix.as_ref().is_none_or(|old| old.keys().get(seat.index()) == Some(&Some(key)))
        };
        let keeper = |seat| Scorekeeper::new::<I::Game>(context, &setup, seat);
        self.scorekeeper = seat.filter(is_own).map(keeper).transpose()?;
        if let Some(keeper) = self.scorekeeper.as_ref().filter(|_| is_new && !is_rejoin) {
            self.warn_if_uncounted(keeper.begin_online());
        }
        Ok(())
    }

    fn settle(&mut self, verdict: impl FnOnce(&Scorekeeper) -> Verdict) {
        if let Some(keeper) = self.scorekeeper.take() {
            let verdict = verdict(&keeper);
            self.warn_if_uncounted(keeper.settle_online(verdict));
        }
    }

    /// An alert would cover a match that does not wait.
    fn warn_if_uncounted(&mut self, counted: Result<(), Error>) {
        if let Err(error) = counted {
            self.chat().notify(format!("Your record is not updated: {error}"));
        }
    }

    /// A referee writes the result beside its replay.
    fn store_result(&mut self, played: &Played, context: &AppContext) {
        if played.peer == Peer::REFEREE
            && let Err(error) = context.platform.store_result(played)
        {
            self.chat().notify(format!("The result is not stored: {error}"));
        }
    }

    fn on_match_end(&mut self, played: &Played, context: &AppContext) -> Result<(), Error> {
        self.store_result(played, context);
        match &played.end {
            End::Agreed { outcome, .. } => self.settle(|keeper| keeper.verdict(outcome)),
            End::Desync(_) => self.settle(|_| Verdict::Void),
            _ => {}
        }
        match (&played.end, &mut self.screen) {
            (End::Agreed { outcome, .. }, Some(screen)) => {
                let remark = played.claim.map(|claim| claim.describe(&played.setup));
                let online = OnlineResult::new(
                    played.is_certified(),
                    self.series.count(&played.setup, outcome),
                );
                screen.show_result(context, played.replay.as_deref(), remark, Some(online));
                Ok(())
            }
            (End::Left, _) | (_, None) => Ok(()),
            (end, _) => {
                self.leave(Route::Menu);
                Err(Error::new(format_args!("the match has ended for you: {end}")))
            }
        }
    }

    fn show_lobby(&mut self, ui: &mut Ui, context: &mut AppContext) {
        if self.leaving_for.is_some() {
            page(ui, "Lobby", NARROW, |ui| ui.label("Leaving…"));
            return;
        }
        let page =
            LobbyPage::<I> { client: &*self.client, chat: &mut self.chat, state: &mut self.lobby };
        if page.show(ui, context) {
            self.leave(Route::Menu);
        }
    }
}

impl<I: Interface> Screen for OnlineScreen<I> {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> Option<Route> {
        while let Some(report) = self.client.state().poll_report() {
            let handled = self.on_report(report, context);
            context.check(handled);
        }
        if self.is_closed && !self.shows_result() {
            return self.leaving_for.take().or(Some(Route::Menu));
        }
        let Some(screen) = &mut self.screen else {
            self.show_lobby(ui, context);
            return None;
        };
        let delay = self.input_delay.unwrap_or(context.settings.value.input_delay);
        let _ = self.client.control(MatchControl::SetInputDelay(delay));
        let exit = screen.show(ui, context, &Observed(&self.client, self.scorekeeper.as_ref()));
        if self.scorekeeper.as_ref().is_some_and(Scorekeeper::has_given_up) {
            self.settle(|_| Verdict::Loss);
        }
        match exit? {
            MatchExit::Leave => self.leave(Route::Menu),
            MatchExit::Watch(replay) => self.leave(Route::watch_file(replay)),
            MatchExit::Rematch if self.is_closed => context.alert("the lobby has closed"),
            MatchExit::Rematch => self.client.order(Order::Rematch),
        }
        None
    }

    fn draw(&mut self, context: &AppContext, time: f64, scene: &mut Scene) -> bool {
        self.screen.as_mut().map(|screen| screen.draw(context, time, scene)).is_some()
    }

    fn gamepad_use(&self) -> GamepadUse {
        self.screen.as_ref().map_or(GamepadUse::Menus, MatchScreen::gamepad_use)
    }

    fn name(&self) -> String {
        match &self.screen {
            Some(screen) => screen.name(),
            None if self.client.state().lobby().stage == Stage::Knocking => "Connecting".into(),
            None => "Lobby".into(),
        }
    }
}
