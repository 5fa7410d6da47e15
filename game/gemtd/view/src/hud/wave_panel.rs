//! What a board faces: this wave and the next, and its rivals' attacks.

use gemlock_core::Choice;
use gemlock_gemtd::ruleset::CreepKind;
use gemlock_gemtd::{ArmourType, Hex, SendKind, TICK_RATE};
use gemlock_renderer::vec2;

use super::icon;
use super::sheet::{PAD, Sheet, bold, plain};
use crate::format::{abbreviated, title};
use crate::moment::PlayerBoard;
use crate::palette;

pub(super) fn draw(sheet: &mut Sheet<'_>, player: &PlayerBoard<'_>) {
    // Without rivals there is room to look further ahead.
    let shown = if player.is_versus() { 2 } else { 3 };
    let waves = player.board.player.round..=player.rules.last_wave();
    for (index, (wave, label)) in waves.zip(["THIS", "NEXT", "LATER"]).take(shown).enumerate() {
        let y = 20.0 + index as f32 * 90.0;
        sheet.heading(format_args!("{label} WAVE · {wave}"), y);
        draw_wave(sheet, player, wave, y);
    }
    if player.is_versus() {
        draw_sends(sheet, player, 200.0);
        draw_hexes(sheet, player, 266.0);
    }
}

fn draw_wave(sheet: &mut Sheet<'_>, player: &PlayerBoard<'_>, number: u8, y: f32) {
    let wave = player.rules.wave(number);
    let kind = &player.rules.creeps[player.rules.creep_named(&wave.creep)];
    icon::portrait(&mut sheet.layer, kind, vec2(PAD + 24.0, y + 42.0), 11.5);
    let x = PAD + 58.0;
    let room = sheet.right() - x;
    let name = format_args!("{} × {}", kind.count.get(), title(&wave.creep));
    sheet.text(name, x, y + 24.0, bold(16.0, palette::TEXT).max_width(room));
    let health = abbreviated(player.game.creep_health(kind, number));
    let figures = format_args!("{health} health · {} armour", kind.armour(wave));
    sheet.text(figures, x, y + 44.0, plain(12.0, palette::MUTED).max_width(room));
    sheet.text(traits(kind), x, y + 62.0, plain(12.0, palette::WARNING).max_width(room));
}

pub(crate) fn traits(kind: &CreepKind) -> String {
    let armour = title(kind.armour_type.name());
    let traits = [
        (kind.boss, "Boss"),
        (kind.flying, "Flies"),
        (kind.speed_percent.get() > 100, "Fast"),
        (kind.summon.is_some(), "Summons"),
        (kind.siege.is_some(), "Disables towers"),
        (kind.theft.is_some(), "Steals gold"),
        (kind.armour_type != ArmourType::Light, &armour),
    ];
    let held: Vec<_> = traits.iter().filter(|(holds, _)| *holds).map(|(_, word)| *word).collect();
    held.join(" · ")
}

fn draw_sends(sheet: &mut Sheet<'_>, player: &PlayerBoard<'_>, y: f32) {
    let versus = &player.board.versus;
    let sends = SendKind::ALL.iter().zip(versus.incoming).filter(|(_, count)| *count > 0);
    let color = palette::seat(versus.attacker);
    let chips = sends.map(|(send, count)| (format!("{} ×{count}", title(send.name())), color));
    if sheet.chips(chips, y + 21.0, 2) == 0 {
        sheet.heading("INCOMING SENDS", y);
        sheet.text("None", PAD, y + 21.0, plain(13.0, palette::FAINT));
    } else {
        sheet.heading(format_args!("SENDS FROM {}", player.moment.name(versus.attacker)), y);
    }
}

fn draw_hexes(sheet: &mut Sheet<'_>, player: &PlayerBoard<'_>, y: f32) {
    sheet.heading("HEXES", y);
    let PlayerBoard { board, now, .. } = *player;
    let hexes = Hex::ALL.iter().filter(|&&hex| board.is_hexed(hex, now) && !player.has_fallen());
    let chips = hexes.map(|&hex| {
        let seconds = (board.versus.hexed_until[hex.index()] - now).div_ceil(TICK_RATE);
        (format!("{} {seconds}s", title(hex.name())), palette::hex(hex))
    });
    if sheet.chips(chips, y + 21.0, 2) == 0 {
        sheet.text("None", PAD, y + 21.0, plain(13.0, palette::FAINT));
    }
}
