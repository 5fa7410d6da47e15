//! The lobby's page.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{
    Align, Button, ComboBox, Grid, Key, Label, Layout, PopupCloseBehavior, RichText, ScrollArea,
    Ui, vec2,
};
use gemlock_core::ruleset::Comparison;
use gemlock_core::{BotLevel, Choice, Game, Seat, Setup};
use gemlock_net::lobby::{Member, Obstacle, Order, Place, Stage};
use gemlock_net::{Options, SyncMode};
use gemlock_runtime::MatchOptions;
use gemlock_runtime::online::{Invite, LobbyView, OnlineClient, Relay};
use gemlock_text::{escape, sentence};
use gemlock_viewer::{Interface, theme};

use crate::context::AppContext;
use crate::widgets::{
    Chat, NARROW, choose_picks, choose_rules, describe_entrant, page, takes_escape, takes_key,
};

const SPECTATOR_DELAYS_S: [u16; 4] = [0, 30, 120, 300];

/// A longer description of a team and picks is cut, to leave room for the name.
const ENTRANT_WIDTH: f32 = 230.0;

/// More differences than this would not fit into one line.
const INLINE_DIFFERENCES: usize = 8;

/// What the page reads and changes, borrowed for one rendered frame.
pub(super) struct LobbyPage<'a, I: Interface> {
    pub(super) client: &'a dyn OnlineClient<I::Game>,
    pub(super) chat: &'a mut Chat,
    pub(super) is_starting: &'a mut bool,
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
            self.show_own_picks(ui, context, &lobby);
            ui.separator();
            ui.horizontal_top(|ui| {
                let down = Layout::top_down(Align::Min);
                ui.allocate_ui_with_layout(vec2(640.0, 350.0), down, |ui| {
                    ui.set_min_size(vec2(640.0, 350.0));
                    self.show_seats(ui, context, &lobby);
                });
                ui.allocate_ui_with_layout(vec2(380.0, 350.0), down, |ui| {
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
            for each in I::Game::MODES.iter().filter(|mode| mode.max_players > 1) {
                let label = ui.selectable_value(&mut mode, each.name, theme::title(each.name));
                if label.on_hover_text(I::blurb(each.name)).changed() {
                    players = players.clamp(each.min_players, each.max_players);
                }
            }
            ui.label(theme::caption("  Seats"));
            let limits = I::Game::MODES.iter().find(|each| each.name == mode);
            for count in limits.into_iter().flat_map(|mode| mode.min_players..=mode.max_players) {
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

    fn show_own_picks(&self, ui: &mut Ui, context: &AppContext, lobby: &LobbyView) {
        let Some(seat) = self.picking_seat(lobby) else { return };
        ui.horizontal_wrapped(|ui| {
            if let Some(change) = choose_picks(ui, context, &lobby.table.lineup, seat) {
                self.client.order(Order::Pick(change));
            }
        });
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

    /// A seat's team and picks. For a bot's, the host gets a menu to change them.
    fn show_entrant(&self, ui: &mut Ui, context: &AppContext, lobby: &LobbyView, seat: Seat) {
        let (lineup, place) = (&lobby.table.lineup, &lobby.table.places[seat.index()]);
        if lineup.is_empty() || *place == Place::Open {
            return;
        }
        let text = describe_entrant(lineup, seat);
        if !(lobby.is_host && matches!(place, Place::Bot(_)) && lobby.resumed_at.is_none()) {
            ui.scope(|ui| {
                ui.set_max_width(ENTRANT_WIDTH);
                ui.add(Label::new(text).truncate());
            });
            return;
        }
        let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        MenuButton::new(text).config(stays_open).ui(ui, |ui| {
            let change = Grid::new(seat).show(ui, |ui| choose_picks(ui, context, lineup, seat));
            if let Some(change) = change.inner {
                self.client.order(Order::PickForBot(seat, change));
            }
        });
    }

    fn show_seats(&self, ui: &mut Ui, context: &AppContext, lobby: &LobbyView) {
        let row = |ui: &mut Ui, name: RichText, rest: &mut dyn FnMut(&mut Ui)| {
            let plate = egui::Frame::new().fill(theme::BACKDROP).corner_radius(6);
            plate.inner_margin(vec2(10.0, 2.0)).show(ui, |ui| {
                ui.allocate_ui_with_layout(
                    vec2(610.0, 28.0),
                    Layout::right_to_left(Align::Center),
                    |ui| {
                        rest(ui);
                        let leftwards = Layout::left_to_right(Align::Center);
                        ui.with_layout(leftwards, |ui| {
                            ui.add(Label::new(name.size(16.0)).truncate())
                        });
                    },
                );
            });
        };
        for (seat, place) in Seat::all(lobby.table.places.len()).zip(&lobby.table.places) {
            let lineup = &lobby.table.lineup;
            let color = theme::player(lineup, seat);
            let (name, color) = match place {
                Place::Open => ("Open seat".into(), theme::MUTED),
                Place::Bot(level) => {
                    let name = format!("{} bot", theme::title(level.name()));
                    (name, if lineup.teams().is_empty() { theme::TEXT } else { color })
                }
                Place::Taken(member) => (escape(&member.name), color),
            };
            // The game's objection to a pick names its seat.
            let name = if lineup.is_empty() { name } else { format!("{seat}   {name}") };
            let name = RichText::new(name).color(color);
            row(ui, name, &mut |ui| {
                if let Some(order) = self.show_seat(ui, lobby, seat, place) {
                    self.client.order(order);
                }
                self.show_entrant(ui, context, lobby, seat);
            });
        }
        if let Some(referee) = &lobby.table.referee {
            let name = format!("Referee: {}", escape(&referee.name));
            row(ui, name.into(), &mut |ui| show_member(ui, referee, true));
        }
    }

    /// Lays out a seat's buttons and status from right to left. Returns the order that was clicked.
    fn show_seat(
        &self,
        ui: &mut Ui,
        lobby: &LobbyView,
        seat: Seat,
        place: &Place,
    ) -> Option<Order> {
        let mut order = None;
        if let Place::Taken(member) = place {
            let may_kick = lobby.is_host && member.key != self.client.state().key();
            order = (may_kick && ui.button("Kick").clicked()).then_some(Order::Kick(seat));
            show_member(ui, member, member.key == lobby.host);
        } else if lobby.is_host {
            let list = ComboBox::from_id_salt(("bot", seat.0)).width(96.0);
            list.selected_text(if *place == Place::Open { "Add a bot" } else { "Change" }).show_ui(
                ui,
                |ui| {
                    for level in BotLevel::ALL.iter().copied().map(Some).chain([None]) {
                        if ui
                            .button(
                                level.map_or("No bot".into(), |level| theme::title(level.name())),
                            )
                            .clicked()
                        {
                            order = Some(Order::Bot(seat, level));
                        }
                    }
                },
            );
        }
        let may_sit =
            *place == Place::Open && lobby.table.seat_of(self.client.state().key()).is_some();
        order.or((may_sit && ui.button("Sit here").clicked()).then_some(Order::Sit(seat)))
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
            *self.is_starting = lobby.is_host;
            if !lobby.is_host && !lobby.is_ready {
                self.keep_picks(lobby);
            }
            self.client.order(Order::Ready(lobby.is_host || !lobby.is_ready));
        }
        *self.is_starting &= obstacle.is_none();
        if *self.is_starting && lobby.table.obstacle().is_none() {
            *self.is_starting = false;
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

/// Lays out a member's ready mark and ping from right to left.
fn show_member(ui: &mut Ui, member: &Member, is_host: bool) {
    match member.is_ready {
        _ if is_host => ui.weak("Host"),
        true => ui.colored_label(theme::GOOD, "✔ Ready"),
        false => ui.weak("Not ready"),
    };
    if let Some(worst) = member.links.iter().max_by_key(|link| link.round_trip_ms) {
        let way = if member.links.iter().all(|link| link.is_direct) { "" } else { ", relayed" };
        let ping = ui.weak(format!("{} ms{way}  ", worst.round_trip_ms));
        ping.on_hover_text("The longest round trip from this player to any other");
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
