//! The lobby's list of who sits where.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Align, ComboBox, Grid, Label, Layout, PopupCloseBehavior, RichText, Ui, vec2};
use gemlock_core::{BotLevel, Choice, Game, Seat};
use gemlock_net::lobby::{Member, Order, Place};
use gemlock_runtime::online::{LobbyView, OnlineClient};
use gemlock_text::escape;
use gemlock_viewer::theme;

use crate::context::AppContext;
use crate::widgets::{choose_picks, describe_entrant};

/// A longer description of a team and picks is cut, to leave room for the name.
const ENTRANT_WIDTH: f32 = 230.0;

pub(super) struct SeatList<'a, G: Game> {
    pub(super) client: &'a dyn OnlineClient<G>,
}

impl<G: Game> SeatList<'_, G> {
    pub(super) fn show(&self, ui: &mut Ui, context: &AppContext, lobby: &LobbyView) {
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
            let shown = list
                .selected_text(if *place == Place::Open { "Add a bot" } else { "Change" })
                .show_ui(ui, |ui| {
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
                });
            shown.response.accessible_name(format!("Bot in seat {seat}"));
        }
        let may_sit =
            *place == Place::Open && lobby.table.seat_of(self.client.state().key()).is_some();
        order.or((may_sit && ui.button("Sit here").clicked()).then_some(Order::Sit(seat)))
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
