//! The strip over each board: whose it is, what they have, and what they are doing.

use gemlock_core::{Choice, Frame, World};
use gemlock_gemtd::state::{Board, Phase};
use gemlock_gemtd::{GemTd, Hex};
use gemlock_renderer::{Color, Rect, Shape, vec2};

use super::icon::Icon;
use super::sheet::{Sheet, bold};
use crate::format::{abbreviated, countdown, title};
use crate::layout::HEADER;
use crate::moment::PlayerBoard;
use crate::palette;

const MARGIN: f32 = 8.0;

pub(super) fn draw(sheet: &mut Sheet<'_>, player: &PlayerBoard<'_>) {
    let (right, purse) = (sheet.size.x - MARGIN, &player.board.player);
    let tone = |color| if player.has_fallen() { palette::FAINT } else { color };
    let color = tone(palette::seat(player.seat));
    sheet.card();
    let strip = Shape::rect(Rect::new(1.0, 1.0, sheet.size.x - 2.0, HEADER - 1.0)).rounded(5.0);
    sheet.layer.draw(strip.fill(palette::CARD.mix(color, 0.16)).gradient(palette::CARD));

    let (status, status_color) = status(player.moment.world, player.board);
    let end = sheet.text_to(status, right, 13.0, bold(12.0, status_color));
    let name = bold(14.0, color.lighten(0.25)).max_width(end - 2.0 * MARGIN);
    sheet.text(player.moment.name(player.seat), MARGIN, 13.0, name);

    let figures =
        [(Icon::Lives, purse.lives), (Icon::Gold, purse.gold.0), (Icon::Essence, purse.essence.0)];
    let mut x = MARGIN;
    for (icon, amount) in figures.into_iter().take(if player.is_versus() { 3 } else { 2 }) {
        icon.draw(&mut sheet.layer, vec2(x + 5.5, 31.5), 5.5);
        x = sheet.text(abbreviated(amount), x + 15.0, 31.5, bold(13.0, tone(palette::TEXT))) + 10.0;
    }
    draw_threats(sheet, player, x);

    let lives = Rect::new(0.0, HEADER - 3.0, sheet.size.x, 3.0);
    sheet.bar(lives, player.lives_share(), palette::health(player.lives_share()));
}

/// What a board is doing, in a few words.
pub(crate) fn status(world: &World<GemTd>, board: &Board) -> (String, Color) {
    let now = world.frame();
    match board.phase() {
        Phase::Fallen => ("Out".into(), palette::FAINT),
        _ if world.is_over() => ("Finished".into(), palette::GOLD),
        Phase::Build if board.draft.deadline == Frame(0) => ("Building".into(), palette::SKY),
        Phase::Build => match (board.draft.deadline - now).saturating_sub(board.draft.bank) {
            0 => (format!("Time bank {}", countdown(board.draft.deadline - now)), palette::WARNING),
            left => (format!("Building {}", countdown(left)), palette::SKY),
        },
        Phase::Ready if board.wave.starts_at == Frame(0) => ("Ready".into(), palette::GOOD),
        Phase::Ready => {
            (format!("Wave in {}", countdown(board.wave.starts_at - now)), palette::GOLD)
        }
        Phase::Wave => {
            let left = board.creeps.len() as u32 + board.waiting_creeps(world.game().rules());
            match now >= board.wave.enrages_at {
                true => (format!("Enraged · {left} left"), palette::DANGER),
                false => (format!("Fighting · {left} left"), palette::WARNING),
            }
        }
        Phase::Cleared => match board.wave.leaks {
            0 => ("Perfect clear".into(), palette::GOOD),
            leaks => (format!("Leaked {leaks}"), palette::DANGER),
        },
    }
}

/// The running hexes and the incoming sends, from the right, as far as `left`.
fn draw_threats(sheet: &mut Sheet<'_>, player: &PlayerBoard<'_>, left: f32) {
    let PlayerBoard { board, now, .. } = *player;
    if matches!(board.phase(), Phase::Cleared | Phase::Fallen) {
        return;
    }
    let hexes = Hex::ALL.iter().filter(|&&hex| board.is_hexed(hex, now));
    let hexes = hexes.map(|&hex| (title(hex.name()), palette::hex(hex)));
    let sends: u32 = board.versus.incoming.iter().copied().map(u32::from).sum();
    let sends =
        (sends > 0).then(|| (format!("+{sends} sent"), palette::seat(board.versus.attacker)));
    let mut x = sheet.size.x - MARGIN + 3.0;
    for (text, color) in hexes.chain(sends) {
        x -= Sheet::chip_width(&text) + 3.0;
        if x < left - 4.0 {
            return;
        }
        sheet.chip(&text, x, 31.5, color);
    }
}
