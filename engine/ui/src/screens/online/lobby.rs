//! The lobby's page.

use egui::{Align, Button, Key, Label, Layout, RichText, ScrollArea, Ui, vec2};
use gemlock_core::ruleset::Comparison;
use gemlock_core::{Game, Mode, Seat, Setup, Wish};
use gemlock_net::lobby::{Obstacle, Order, Place, Stage};
use gemlock_net::{Options, SyncMode};
use gemlock_runtime::MatchOptions;
use gemlock_runtime::online::{Invite, LobbyView, OnlineClient, Relay, SeatCounts};
use gemlock_text::{escape, sentence};
use gemlock_viewer::{Interface, theme};

use super::lobby_seats::SeatList;
use crate::context::AppContext;
use crate::widgets::{
    Chat, NARROW, PickCards, choose_picks, choose_rules, choose_team, page, show_notes,
    takes_escape, takes_key,
};

/// The height of eight seats. A referee's row adds to it.
const SEATS_HEIGHT: f32 = 298.0;

const SPECTATOR_DELAYS_S: [u16; 4] = [0, 30, 120, 300];

/// More differences than this would not fit into one line.
const INLINE_DIFFERENCES: usize = 8;

/// What the page keeps from one rendered frame to the next.
pub(super) struct LobbyState {
    /// The modes that can be played online.
    modes: Vec<(Mode, SeatCounts)>,
    /// The player's picks of the last match, until they have been asked for.
    last_picks: Option<Wish>,
    /// Whether the host has pressed Start, and waits for its own ready mark to show.
    is_starting: bool,
}

impl LobbyState {
    pub(super) fn new<G: Game>(last_picks: Option<Wish>) -> Self {
        let online = G::MODES.iter().filter(|mode| mode.max_players > 1);
        let modes = online.map(|&mode| (mode, SeatCounts::of::<G>(mode))).collect();
        Self { modes, last_picks, is_starting: false }
    }
}

/// What the page reads and changes, borrowed for one rendered frame.
pub(super) struct LobbyPage<'a, I: Interface> {
    pub(super) client: &'a dyn OnlineClient<I::Game>,
    pub(super) chat: &'a mut Chat,
    pub(super) state: &'a mut LobbyState,
}

impl<I: Interface> LobbyPage<'_, I> {
    /// Returns whether the player leaves.
    pub(super) fn show(mut self, ui: &mut Ui, context: &mut AppContext) -> bool {
        let lobby = self.client.state().lobby();
        let is_open =
            matches!(lobby.stage, Stage::Open | Stage::Drawing) && !lobby.table.places.is_empty();
        let Some(plan) = lobby.plan.clone().filter(|_| is_open) else {
            return page(ui, "Lobby", NARROW, |ui| {
                ui.label(if lobby.is_host {
                    "Opening the lobby…"
                } else {
                    "Reaching the host…"
                });
                ui.button("Cancel").clicked() || takes_escape(ui)
            });
        };
        page(ui, "Lobby", 1040.0, |ui| {
            ui.horizontal(|ui| {
                self.show_invite(ui, &lobby);
                self.show_spectators(ui, &lobby, &plan);
            });
            let is_free = lobby.is_host && lobby.resumed_at.is_none();
            ui.add_enabled_ui(is_free, |ui| self.show_plan(ui, context, &plan.0, plan.1));
            if let Some(rules) = &lobby.rules {
                show_differences(ui, rules);
            }
            show_notes(ui, &lobby.notes);
            self.show_own_picks(ui, context, &lobby, &plan.0);
            ui.separator();
            ui.horizontal_top(|ui| {
                let down = Layout::top_down(Align::Min);
                ui.allocate_ui_with_layout(vec2(640.0, SEATS_HEIGHT), down, |ui| {
                    ui.set_min_size(vec2(640.0, SEATS_HEIGHT));
                    SeatList { client: self.client }.show(ui, context, &lobby);
                });
                ui.allocate_ui_with_layout(vec2(380.0, SEATS_HEIGHT), down, |ui| {
                    ui.label(theme::caption("Chat"));
                    if let Some(line) = self.chat.show(ui, false) {
                        self.client.order(Order::Chat(line));
                    }
                });
            });
            ui.separator();
            let leaves = ui.horizontal(|ui| self.show_start(ui, &lobby)).inner;
            let relay = lobby.players_invite.as_ref().map(Invite::relay);
            if let Some(notice) = relay.and_then(Relay::notice_for_host) {
                ui.add(Label::new(RichText::new(notice).weak()).truncate());
            }
            leaves
        })
    }

    fn show_invite(&mut self, ui: &mut Ui, lobby: &LobbyView) {
        let Some(invite) = lobby.players_invite.as_ref().map(ToString::to_string) else { return };
        ui.horizontal(|ui| {
            if ui.button("Copy the invite").clicked() {
                ui.ctx().copy_text(invite.clone());
                self.chat.notify("The invite is copied. Whoever has it can take a seat".into());
            }
            // Show only the start: the screen may be streamed, and the invite is a secret.
            ui.weak(format!("{}…", &invite[..invite.floor_char_boundary(16)]));
        });
    }

    fn show_spectators(
        &mut self,
        ui: &mut Ui,
        lobby: &LobbyView,
        (setup, options): &(Setup, Options),
    ) {
        if let Some(invite) = &lobby.spectators_invite
            && ui.button("Copy the spectators' invite").clicked()
        {
            ui.ctx().copy_text(invite.to_string());
            self.chat.notify("The invite is copied. Whoever has it can watch".into());
        }
        ui.label(theme::caption("  Spectator delay"));
        let mut delays = std::collections::BTreeSet::from(SPECTATOR_DELAYS_S);
        delays.insert(options.spectator_delay_s);
        for seconds in delays {
            let button =
                Button::selectable(seconds == options.spectator_delay_s, format!("{seconds} s"));
            if ui.add_enabled(lobby.is_host, button).clicked() {
                let options = options.with_spectator_delay(seconds);
                self.client.order(Order::Configure(Box::new(setup.clone()), options));
            }
        }
        if let Some(frame) = lobby.resumed_at {
            ui.colored_label(
                theme::ACCENT,
                format!("  Resumed at {}", frame.clock(setup.tick_rate)),
            );
        }
    }

    fn show_plan(&self, ui: &mut Ui, context: &mut AppContext, setup: &Setup, options: Options) {
        let (mut mode, mut players, mut sync) = (&*setup.mode, setup.players.len(), options.sync);
        let mut rules = None;
        ui.horizontal(|ui| {
            ui.label(theme::caption("Mode"));
            for (each, seat_counts) in &self.state.modes {
                let label = ui.selectable_value(&mut mode, each.name, theme::title(each.name));
                if label.on_hover_text(I::blurb(each.name)).changed() {
                    players = seat_counts.fit(players);
                }
            }
            ui.label(theme::caption("  Seats"));
            let chosen = self.state.modes.iter().filter(|(each, _)| each.name == mode);
            for &count in chosen.flat_map(|(_, seat_counts)| seat_counts.all()) {
                ui.selectable_value(&mut players, count, count.to_string());
            }
            ui.label(theme::caption("  Rules"));
            rules = choose_rules(ui, context, &setup.ruleset_name);
            ui.label(theme::caption("  Netcode"));
            ui.selectable_value(&mut sync, SyncMode::Rollback, "Rollback")
                .on_hover_text("Your commands count at once, and what rivals did is corrected.");
            ui.selectable_value(&mut sync, SyncMode::Lockstep, "Lockstep")
                .on_hover_text("Shows only what is certain, and so runs behind by the worst ping.");
        });
        if rules.is_some()
            || (mode, players, sync) != (&setup.mode, setup.players.len(), options.sync)
        {
            let keeps_rules = rules.is_none();
            let (mode, players) = (Some(mode.to_owned()), Some(players));
            let chosen = MatchOptions { mode, players, rules, picks: Vec::new() }
                .setup::<I::Game>(&*context.storage, 0);
            let Some(mut new) = context.check(chosen) else { return };
            if keeps_rules {
                new.ruleset_name = setup.ruleset_name.clone();
                new.ruleset = setup.ruleset.clone();
            }
            self.client.order(Order::Configure(Box::new(new), options.with_sync(sync)));
        }
    }

    fn show_own_picks(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        lobby: &LobbyView,
        plan: &Setup,
    ) {
        let Some(seat) = self.picking_seat(lobby) else { return };
        let suits = |wish: &Wish| !wish.is_empty() && wish.check::<I::Game>(plan).is_ok();
        if let Some(last) = self.state.last_picks.take().filter(suits) {
            self.client.order(Order::Pick(last));
        }
        let lineup = &lobby.table.lineup;
        let change = match PickCards::of(context) {
            None => ui.horizontal_wrapped(|ui| choose_picks(ui, context, lineup, seat)).inner,
            Some(cards) => {
                let row = ui.horizontal_top(|ui| {
                    let mut team = None;
                    if !lineup.teams().is_empty() {
                        team = ui.vertical(|ui| choose_team(ui, context, lineup, seat)).inner;
                    }
                    ui.vertical(|ui| cards.show(ui, usize::MAX, lineup, seat)).inner.or(team)
                });
                row.inner
            }
        };
        if let Some(change) = change {
            context.remember_picks(&change);
            self.client.order(Order::Pick(change));
        }
    }

    /// Our seat, if there is a team or a pick to choose for it.
    fn picking_seat(&self, lobby: &LobbyView) -> Option<Seat> {
        let is_open = !lobby.table.lineup.is_empty() && lobby.resumed_at.is_none();
        lobby.table.seat_of(self.client.state().key()).filter(|_| is_open)
    }

    /// Asks for the team and the picks that are shown, so that the choices of others no longer change
    /// what the engine had chosen for us.
    fn keep_picks(&self, lobby: &LobbyView) {
        let shown = |seat: Seat| lobby.table.lineup.wishes().into_iter().nth(seat.index());
        if let Some(wish) = self.picking_seat(lobby).and_then(shown) {
            self.client.order(Order::Pick(wish));
        }
    }

    /// Returns whether the player leaves.
    fn show_start(&mut self, ui: &mut Ui, lobby: &LobbyView) -> bool {
        // The host has no Ready button: pressing Start marks it ready, so count it as ready here.
        let mut table = lobby.table.clone();
        let places = table.places.iter_mut().filter_map(|place| match place {
            Place::Taken(member) => Some(member),
            _ => None,
        });
        for member in places.chain(&mut table.referee) {
            member.is_ready |= member.key == lobby.host;
        }
        let obstacle = table.obstacle();

        let (name, is_enabled) = match lobby.is_host {
            true => ("Start", obstacle.is_none() && lobby.stage == Stage::Open),
            false => (if lobby.is_ready { "Not ready" } else { "Ready" }, true),
        };
        let button = theme::primary(name).min_size(vec2(150.0, 34.0));
        let is_pressed = ui.add_enabled(is_enabled, button).on_hover_text("F5").clicked();
        if is_pressed || is_enabled && takes_key(ui, Key::F5) {
            self.state.is_starting = lobby.is_host;
            if !lobby.is_host && !lobby.is_ready {
                self.keep_picks(lobby);
            }
            self.client.order(Order::Ready(lobby.is_host || !lobby.is_ready));
        }
        self.state.is_starting &= obstacle.is_none();
        if self.state.is_starting && lobby.table.obstacle().is_none() {
            self.state.is_starting = false;
            self.client.order(Order::Start);
        }
        let leaves = ui.add(Button::new("Leave").min_size(vec2(100.0, 34.0))).clicked();
        let color = if matches!(obstacle, Some(Obstacle::Lineup(_))) {
            theme::WARNING
        } else {
            theme::MUTED
        };
        ui.colored_label(
            color,
            match obstacle {
                Some(Obstacle::OpenSeat(_)) => "Every seat needs a player or a bot.".into(),
                Some(obstacle) => sentence(&escape(obstacle)),
                None if lobby.is_host => "Everyone is ready.".into(),
                None => "Waiting for the host to start.".into(),
            },
        );
        leaves
    }
}

/// One line with the first differences from the built-in rules, and a button that lists them all.
fn show_differences(ui: &mut Ui, rules: &Comparison) {
    let Some(heading) = rules.heading() else { return };
    ui.horizontal(|ui| {
        ui.colored_label(theme::WARNING, heading);
        ui.menu_button("List them", |ui| {
            ui.set_width(620.0);
            let row = ui.text_style_height(&egui::TextStyle::Body);
            let list = ScrollArea::vertical().max_height(360.0).auto_shrink([false, true]);
            list.show_rows(ui, row, rules.differences.len(), |ui, shown| {
                for difference in &rules.differences[shown] {
                    ui.add(Label::new(escape(difference)).truncate());
                }
            });
        });
        let first: Vec<_> = rules.differences.iter().take(INLINE_DIFFERENCES).map(escape).collect();
        ui.add(Label::new(first.join(" · ")).truncate());
    });
}
