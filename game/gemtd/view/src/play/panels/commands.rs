//! The card of commands that are always at hand: sends, hexes, the meteor and Ready.

use egui::{Align2, Image, Ui, vec2};
use gemlock_core::Choice;
use gemlock_gemtd::ruleset::frames;
use gemlock_gemtd::state::Phase;
use gemlock_gemtd::{Command, Hex, Refusal, SendKind, TICK_RATE, Talent};
use gemlock_viewer::{Action, Keys, theme};

use super::{section, share};
use crate::format::{abbreviated, title};
use crate::hud::icon::Icon;
use crate::play::pointer::Tool;
use crate::play::widgets::{Plate, creep_icon, hex_icon, ink, resource_icon, topic};
use crate::play::{GemTdInterface, Table, actions, descriptions};

impl GemTdInterface {
    pub(super) fn show_commands(&mut self, ui: &mut Ui, table: &Table<'_>, keys: &Keys) {
        if table.is_versus() {
            let name = |seat: Option<gemlock_core::Seat>| {
                seat.and_then(|seat| self.names.get(seat.index())).cloned()
            };
            let [target, victim] = [Some(table.board.versus.target), self.victim(table)]
                .map(|seat| name(seat).unwrap_or_default());
            section(ui, &format!("Send to {target}"));
            ui.horizontal(|ui| self.show_sends(ui, table, keys));
            section(ui, &format!("Hex {victim}"))
                .on_hover_text("Look at a rival's board to aim your hexes there.");
            ui.horizontal(|ui| self.show_hexes(ui, table, keys));
        }
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            if table.is_versus() {
                self.show_investment(ui, table, keys);
            }
            if table.board.hero.rank(Talent::Meteor) > 0 {
                self.show_meteor(ui, table, keys);
            }
            self.show_ready(ui, table, keys);
        });
    }

    fn show_sends(&mut self, ui: &mut Ui, table: &Table<'_>, keys: &Keys) {
        let (Table { rules, board, .. }, width) = (*table, share(ui, SendKind::COUNT));
        for ((send, terms), action) in rules.versus.sends.iter().zip(&actions::SENDS) {
            let (kind, refusal) = (
                &rules.creeps[rules.creep_named(&terms.creep)],
                board.send_price(table.game, send).err(),
            );
            let price = price(terms.essence.get(), terms.from_wave.get(), refusal);
            let plate = tile(ui, action, width, &creep_icon(ui, kind, 30.0), price, refusal);
            plate.text(Align2::LEFT_TOP, [4.0, 2.0], keys.label(action), 10.0, theme::MUTED);
            plate.gauge(
                f32::from(board.versus.sent[send.index()]) / terms.per_wave.get().max(1) as f32,
                theme::ACCENT,
            );
            let is_clicked = plate.explained(refusal, |ui| {
                let wave = (board.player.round + 1).min(rules.last_wave());
                topic(ui, keys.titled(&title(send.name()), action));
                ui.label(format!(
                    "For {} essence, {} creeps of {} health join your target's next wave. Up to {} times a wave, from wave {}.",
                    terms.essence.get(), kind.count.get(), abbreviated(table.game.creep_health(kind, wave)),
                    terms.per_wave.get(), terms.from_wave.get()));
                if terms.income.get() > 0 {
                    ui.colored_label(theme::GOOD, format!("You earn {} more gold in every later round.", terms.income.get()));
                }
                ui.weak(descriptions::creep(rules, kind, wave));
            });
            self.commands.extend(is_clicked.then_some(Command::Send(send)));
        }
    }

    fn show_hexes(&mut self, ui: &mut Ui, table: &Table<'_>, keys: &Keys) {
        let (Table { rules, board, now, .. }, width) = (*table, share(ui, Hex::COUNT));
        for ((hex, terms), action) in rules.versus.hexes.iter().zip(&actions::HEXES) {
            let (refusal, rest) = (
                board.hex_price(table.game, hex, now).err(),
                board.versus.hex_ready_at[hex.index()] - now,
            );
            let price = match rest.div_ceil(TICK_RATE) {
                0 => price(terms.essence.get(), terms.from_wave.get(), refusal),
                seconds => format!("{seconds} s"),
            };
            let is_clicked = tile(ui, action, width, &hex_icon(ui, hex, 24.0), price, refusal).explained(refusal, |ui| {
                let [time, rest, cap] = [frames(terms.seconds), frames(terms.cooldown_s), frames(terms.cap_s)].map(descriptions::seconds);
                topic(ui, keys.titled(&title(hex.name()), action));
                ui.label(format!("{}, for {time}.", descriptions::hex(rules, hex)));
                ui.weak(format!(
                    "{} essence, at most every {rest}, from wave {}. A board suffers at most {cap} of it in a wave, \
                     and what cannot take effect is refunded.", terms.essence.get(), terms.from_wave.get()));
            });
            if is_clicked {
                self.cast_hex(table, hex);
            }
        }
    }

    fn show_investment(&mut self, ui: &mut Ui, table: &Table<'_>, keys: &Keys) {
        let price = table.board.investment_price(table.game);
        let refusal = price
            .err()
            .or((price.ok() > Some(table.board.player.gold)).then_some(Refusal::NotEnoughGold));
        let plate = Plate::new(ui, "Invest", vec2(82.0, 38.0), refusal.is_none(), false);
        plate.image(Align2::LEFT_CENTER, [5.0, 0.0], &resource_icon(ui, Icon::Essence, 18.0));
        plate.text(Align2::LEFT_TOP, [28.0, 3.0], "Invest", 13.0, theme::TEXT);
        let cost = price.map_or("done".into(), |price| format!("{price} gold"));
        plate.text(Align2::LEFT_BOTTOM, [28.0, -4.0], cost, 11.5, theme::ACCENT);
        let is_clicked = plate.explained(refusal, |ui| {
            topic(ui, keys.titled("Invest", &actions::INVEST));
            let gain = table.rules.versus.investment_essence.get();
            ui.label(format!("Pay gold now for {gain} more essence in every later round."));
        });
        self.commands.extend(is_clicked.then_some(Command::Invest));
    }

    fn show_meteor(&mut self, ui: &mut Ui, table: &Table<'_>, keys: &Keys) {
        let (rest, is_wave) =
            (table.board.hero.meteor_at - table.now, table.board.phase() == Phase::Wave);
        let refusal = (rest > 0)
            .then_some(Refusal::CoolingDown)
            .or((!is_wave).then_some(Refusal::NotWavePhase));
        let plate = Plate::new(
            ui,
            "Drop the meteor",
            vec2(66.0, 38.0),
            refusal.is_none(),
            self.tool == Tool::Meteor,
        );
        plate.text(Align2::CENTER_TOP, [0.0, 3.0], "Meteor", 13.0, theme::WARNING);
        let below = match rest.div_ceil(TICK_RATE) {
            0 if self.chores.autocasts_meteor => "auto".into(),
            0 => keys.label(&actions::METEOR),
            seconds => format!("{seconds} s"),
        };
        plate.text(Align2::CENTER_BOTTOM, [0.0, -4.0], below, 11.5, theme::MUTED);
        self.chores.autocasts_meteor ^= plate.response.secondary_clicked();
        if plate.explained(refusal, |ui| {
            topic(ui, keys.titled("Meteor", &actions::METEOR));
            let (damage, radius) = (
                table.board.hero.gain(table.rules, Talent::Meteor),
                table.rules.hero.meteor_radius_cells.fx(),
            );
            ui.label(format!(
                "Creeps within {:.1} cells lose {damage}% of an ordinary creep's health.",
                radius.to_f32()
            ));
            ui.weak("Click here, and then the board. A right click here turns autocast on or off.");
        }) {
            self.arm_meteor(table);
        }
    }

    fn show_ready(&mut self, ui: &mut Ui, table: &Table<'_>, keys: &Keys) {
        let (size, lumber) = (vec2(ui.available_width(), 38.0), table.board.player.lumber);
        let button = match table.board.phase() {
            Phase::Build if lumber == 0 && table.must_keep() => {
                egui::Button::new("Combine, or keep one")
            }
            Phase::Build if lumber == 0 => theme::primary(keys.titled("Ready", &actions::READY)),
            Phase::Build => egui::Button::new(format!("Place {lumber} more")),
            Phase::Wave => egui::Button::new(egui::RichText::new("Fighting").weak()),
            _ => egui::Button::new(egui::RichText::new("Waiting").weak()),
        };
        if ui.add_sized(size, button).accessible_name("Ready").clicked() {
            self.declare_ready();
        }
    }
}

fn price(essence: u32, from_wave: u32, refusal: Option<Refusal>) -> String {
    if refusal == Some(Refusal::NotUnlocked) {
        format!("wave {from_wave}")
    } else {
        essence.to_string()
    }
}

fn tile(
    ui: &mut Ui,
    action: &Action,
    width: f32,
    image: &Image<'_>,
    price: String,
    refusal: Option<Refusal>,
) -> Plate {
    let plate = Plate::new(ui, action.label, vec2(width, 44.0), refusal.is_none(), false);
    plate.image(Align2::CENTER_CENTER, [0.0, -7.0], image);
    plate.text(
        Align2::CENTER_BOTTOM,
        [0.0, -3.0],
        price,
        11.5,
        ink(Icon::Essence.color().lighten(0.3)),
    );
    plate
}
