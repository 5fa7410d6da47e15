//! The commands that are always in view: sends, hexes, investing, the hero's skills, the dispel and Ready.

use egui::{Align2, Button, Image, RichText, Ui, vec2};
use gemlock_core::Choice;
use gemlock_gemtd::ruleset::{DispelRules, frames};
use gemlock_gemtd::state::Phase;
use gemlock_gemtd::{Command, Hex, Refusal, SendKind, TICK_RATE};
use gemlock_viewer::{Action, theme};

use super::{Card, PanelIo, column_width, section, skills, tooltip_title};
use crate::format::{abbreviated, title};
use crate::icons::{self, Resource};
use crate::state::PlayerAction;
use crate::{actions, descriptions, palette};

pub(super) fn show(ui: &mut Ui, io: &mut PanelIo<'_>) {
    let PanelIo { cx, state, .. } = *io;
    if cx.is_versus() {
        section(ui, &format!("Send to {}", cx.name(cx.board.versus.target)));
        ui.horizontal(|ui| show_sends(ui, io));
        let target = state.hex_target(cx).map_or("", |seat| cx.name(seat));
        section(ui, &format!("Hex {target}"))
            .on_hover_text("Look at a rival's board to aim your hexes there.");
        ui.horizontal(|ui| show_hexes(ui, io));
    }
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        if cx.is_versus() {
            show_investment(ui, io);
        }
        skills::show_buttons(ui, io);
        match &cx.rules.versus.dispel {
            Some(terms) if cx.is_versus() && cx.board.phase() == Phase::Wave => {
                show_dispel(ui, io, terms)
            }
            _ => show_ready(ui, io),
        }
    });
}

fn show_sends(ui: &mut Ui, io: &mut PanelIo<'_>) {
    let PanelIo { cx, keys, .. } = *io;
    let (rules, board, width) = (cx.rules, cx.board, column_width(ui, SendKind::COUNT));
    for ((send, terms), action) in rules.versus.sends.iter().zip(&actions::SENDS) {
        let kind = cx.sent_creep(send);
        let refusal = board.send_price(cx.game, send).err();
        let (essence, from_wave) = (terms.essence.get(), terms.from_wave.get());
        let (limit, income) = (terms.per_wave.get(), terms.income.get());
        let price = price_label(essence, from_wave, refusal);
        let card = attack_card(ui, action, width, &icons::creep(ui, kind, 30.0), price, refusal);
        card.text(Align2::LEFT_TOP, [4.0, 2.0], keys.label(action), 10.0, theme::MUTED);
        let sent = f32::from(board.versus.sent[send.index()]);
        card.progress_bar(sent / limit.max(1) as f32, theme::ACCENT);
        let response = card.tooltip_with_refusal(refusal, |ui| {
            let wave = (board.player.round + 1).min(rules.last_wave());
            let (count, health) = (kind.count.get(), abbreviated(cx.game.creep_health(kind, wave)));
            tooltip_title(ui, keys.titled(&title(send.name()), action));
            ui.label(format!(
                "For {essence} essence, {count} creeps of {health} health join your target's next \
                 wave. Up to {limit} times a wave, from wave {from_wave}."
            ));
            if income > 0 {
                let text = format!("You earn {income} more gold in every later round.");
                ui.colored_label(theme::GOOD, text);
            }
            ui.weak(descriptions::creep(rules, kind, wave));
        });
        io.on_click(response, Command::Send(send));
    }
}

fn show_hexes(ui: &mut Ui, io: &mut PanelIo<'_>) {
    let PanelIo { cx, keys, .. } = *io;
    let width = column_width(ui, Hex::COUNT);
    for ((hex, terms), action) in cx.rules.versus.hexes.iter().zip(&actions::HEXES) {
        let refusal = cx.board.hex_price(cx.game, hex, cx.now).err();
        let (essence, from_wave) = (terms.essence.get(), terms.from_wave.get());
        let price = match (cx.board.versus.hex_ready_at[hex.index()] - cx.now).div_ceil(TICK_RATE) {
            0 => price_label(essence, from_wave, refusal),
            cooldown_s => format!("{cooldown_s} s"),
        };
        let card = attack_card(ui, action, width, &icons::hex(ui, hex, 24.0), price, refusal);
        let response = card.tooltip_with_refusal(refusal, |ui| {
            let times = [frames(terms.seconds), frames(terms.cooldown_s), frames(terms.cap_s)];
            let [duration, cooldown, cap] = times.map(descriptions::seconds);
            tooltip_title(ui, keys.titled(&title(hex.name()), action));
            ui.label(format!("{}, for {duration}.", descriptions::hex(cx.rules, hex)));
            ui.weak(format!(
                "{essence} essence, at most every {cooldown}, from wave {from_wave}. A board suffers \
                 at most {cap} of it in a wave, and what cannot take effect is refunded."
            ));
        });
        io.on_click(response, PlayerAction::Hex(hex));
    }
}

fn show_investment(ui: &mut Ui, io: &mut PanelIo<'_>) {
    let PanelIo { cx, keys, .. } = *io;
    let price = cx.board.investment_price(cx.game);
    let refusal = match price {
        Ok(price) => (price > cx.board.player.gold).then_some(Refusal::NotEnoughGold),
        Err(refusal) => Some(refusal),
    };
    let card = Card::new(ui, "Invest", vec2(82.0, 38.0), refusal.is_none(), false);
    card.image(Align2::LEFT_CENTER, [5.0, 0.0], &icons::resource(ui, Resource::Essence, 18.0));
    card.text(Align2::LEFT_TOP, [28.0, 3.0], "Invest", 13.0, theme::TEXT);
    let cost = price.map_or("done".into(), |price| format!("{price} gold"));
    card.text(Align2::LEFT_BOTTOM, [28.0, -4.0], cost, 11.5, theme::ACCENT);
    let response = card.tooltip_with_refusal(refusal, |ui| {
        tooltip_title(ui, keys.titled("Invest", &actions::INVEST));
        let gain = cx.rules.versus.investment_essence.get();
        ui.label(format!("Pay gold now for {gain} more essence in every later round."));
    });
    io.on_click(response, Command::Invest);
}

/// It takes the place of Ready during a wave, and lights up when the player is hexed.
fn show_dispel(ui: &mut Ui, io: &mut PanelIo<'_>, terms: &DispelRules) {
    let PanelIo { cx, keys, .. } = *io;
    let refusal = cx.board.dispel_price(cx.game, cx.now).err();
    let is_called_for = refusal.is_none() && !cx.active_hexes().is_empty();
    let size = vec2(ui.available_width(), 38.0);
    let card = Card::new(ui, actions::DISPEL.label, size, refusal.is_none(), is_called_for);
    let color = if is_called_for { theme::ACCENT } else { theme::TEXT };
    let name = keys.titled("Dispel", &actions::DISPEL);
    card.text(Align2::CENTER_TOP, [0.0, 3.0], &name, 14.0, color);
    let caption = match (cx.board.versus.dispel_ready_at - cx.now).div_ceil(TICK_RATE) {
        0 => format!("{} essence", terms.essence.get()),
        cooldown_s => format!("{cooldown_s} s"),
    };
    card.text(Align2::CENTER_BOTTOM, [0.0, -4.0], caption, 11.5, theme::MUTED);
    let response = card.tooltip_with_refusal(refusal, |ui| {
        tooltip_title(ui, name);
        ui.label(descriptions::dispel(terms));
    });
    io.on_click(response, Command::Dispel);
}

fn show_ready(ui: &mut Ui, io: &mut PanelIo<'_>) {
    let PanelIo { cx, keys, .. } = *io;
    let (size, lumber) = (vec2(ui.available_width(), 38.0), cx.board.player.lumber);
    let button = match cx.board.phase() {
        Phase::Build if lumber == 0 && cx.must_keep() => Button::new("Combine, or keep one"),
        Phase::Build if lumber == 0 => theme::primary(keys.titled("Ready", &actions::READY)),
        Phase::Build => Button::new(format!("Place {lumber} more")),
        Phase::Wave => Button::new(RichText::new("Fighting").weak()),
        _ => Button::new(RichText::new("Waiting").weak()),
    };
    io.on_click(
        ui.add_sized(size, button.truncate()).accessible_name("Ready"),
        PlayerAction::Ready,
    );
}

/// The price in essence, or the wave that unlocks the attack.
fn price_label(essence: u32, from_wave: u32, refusal: Option<Refusal>) -> String {
    match refusal {
        Some(Refusal::NotUnlocked) => format!("wave {from_wave}"),
        _ => essence.to_string(),
    }
}

/// The button of a send or a hex.
fn attack_card(
    ui: &mut Ui,
    action: &Action,
    width: f32,
    image: &Image<'_>,
    price: String,
    refusal: Option<Refusal>,
) -> Card {
    let card = Card::new(ui, action.label, vec2(width, 44.0), refusal.is_none(), false);
    card.image(Align2::CENTER_CENTER, [0.0, -7.0], image);
    let color = palette::to_egui(palette::ESSENCE.lighten(0.3));
    card.text(Align2::CENTER_BOTTOM, [0.0, -3.0], price, 11.5, color);
    card
}
