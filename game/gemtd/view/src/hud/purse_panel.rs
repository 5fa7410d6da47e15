//! A player's resources and record.

use gemlock_renderer::{Rect, Shape, vec2};

use super::icon::Icon;
use super::sheet::{PAD, Sheet, bold, plain};
use crate::format::abbreviated;
use crate::moment::PlayerBoard;
use crate::palette;

pub(super) fn draw(sheet: &mut Sheet<'_>, player: &PlayerBoard<'_>) {
    let PlayerBoard { board, rules, .. } = *player;
    let purse = &board.player;
    sheet.heading("RESOURCES", 20.0);
    let tiles = [
        (Icon::Lives, "Lives", purse.lives),
        (Icon::Gold, "Gold", purse.gold.0),
        (Icon::Lumber, "Lumber", purse.lumber.into()),
        (Icon::Essence, "Essence", purse.essence.0),
    ];
    let width = (sheet.width() - 6.0) / 2.0;
    let shown = if player.is_versus() { 4 } else { 3 };
    for (index, (icon, label, amount)) in tiles.into_iter().take(shown).enumerate() {
        let (x, y) = (PAD + (index % 2) as f32 * (width + 6.0), 34.0 + (index / 2) as f32 * 56.0);
        let tile = Shape::rect(Rect::new(x, y, width, 50.0)).rounded(6.0);
        sheet.layer.draw(tile.fill(palette::BACKDROP.mix(icon.color(), 0.07)));
        icon.draw(&mut sheet.layer, vec2(x + 21.0, y + 25.0), 11.0);
        sheet.text(abbreviated(amount), x + 41.0, y + 18.0, bold(20.0, palette::TEXT));
        sheet.text(label, x + 41.0, y + 37.0, plain(12.0, palette::MUTED));
    }

    sheet.heading("RECORD", 160.0);
    let (totals, mut y) = (&board.totals, 160.0);
    let mut row = |label: &str, value: String, color| {
        y += 21.0;
        sheet.row(label, value, y, color);
    };
    row("Score", board.score(rules).to_string(), palette::GOLD);
    let length = player.cache.route(false).length().to_f32();
    row("Maze length", format!("{length:.1} cells"), palette::TEXT);
    row("Kills", totals.kills.to_string(), palette::TEXT);
    row("Leaks", totals.leaks.to_string(), palette::TEXT);
    row("Perfect waves", format!("{} of {}", totals.perfect_waves, totals.waves), palette::TEXT);
    if player.is_versus() {
        let (gold, essence) =
            (abbreviated(board.versus.income.0), abbreviated(board.essence_income(rules).0));
        row("Income", format!("{gold} gold, {essence} essence"), palette::TEXT);
        let target = board.versus.target;
        row("Sends go to", player.moment.name(target).to_owned(), palette::seat(target));
    }
}
