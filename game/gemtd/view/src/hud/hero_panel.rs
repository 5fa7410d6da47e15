//! The hero, the odds that it improves, and the gems on the board. It doubles as the key to gems.

use gemlock_core::Choice;
use gemlock_gemtd::ruleset::Rules;
use gemlock_gemtd::state::Hero;
use gemlock_gemtd::{Gem, Quality, Talent};
use gemlock_renderer::{Align, Rect, vec2};

use super::sheet::{PAD, Sheet, bold, plain};
use crate::format::title;
use crate::moment::PlayerBoard;
use crate::palette;
use crate::playfield::{gem, hero};

pub(super) fn draw(sheet: &mut Sheet<'_>, player: &PlayerBoard<'_>) {
    draw_hero(sheet, player);
    draw_odds(sheet, player, 142.0);
    draw_gems(sheet, player, 224.0);
}

fn draw_hero(sheet: &mut Sheet<'_>, player: &PlayerBoard<'_>) {
    let (hero, color) = (&player.board.hero, palette::seat(player.seat));
    sheet.heading("HERO", 20.0);
    hero::draw_figure(&mut sheet.layer, vec2(PAD + 16.0, 53.0), 32.0, color);
    let x = PAD + 44.0;
    sheet.text(format_args!("Level {}", hero.level), x, 44.0, bold(16.0, palette::TEXT));

    let (next, share) = level_progress(player.rules, hero);
    let progress =
        next.map_or("Highest".to_owned(), |next| format!("{} / {next}", hero.experience));
    sheet.text_to(progress, sheet.right(), 45.0, plain(12.0, palette::MUTED));
    sheet.bar(Rect::new(x, 58.0, sheet.right() - x, 6.0), share, color);

    let learnt = Talent::ALL.iter().filter(|&&talent| hero.rank(talent) > 0);
    let chip = |&talent: &Talent| format!("{} {}", title(talent.name()), hero.rank(talent));
    if sheet.chips(learnt.map(|talent| (chip(talent), palette::SKY)), 82.0, 3) == 0 {
        sheet.text("No talents yet", PAD, 86.0, plain(13.0, palette::FAINT));
    }
}

/// The experience that the next level needs, if there is one, and the share of the way there.
pub(crate) fn level_progress(rules: &Rules, hero: &Hero) -> (Option<u32>, f32) {
    let thresholds = &rules.hero.level_experience;
    let needed = |level: u16| Some(thresholds.get(usize::from(level).checked_sub(2)?)?.get());
    let (from, next) =
        (needed(hero.level).unwrap_or(0) as f32, needed(hero.level.saturating_add(1)));
    (next, next.map_or(1.0, |next| (hero.experience as f32 - from) / (next as f32 - from).max(1.0)))
}

fn draw_odds(sheet: &mut Sheet<'_>, player: &PlayerBoard<'_>, y: f32) {
    sheet.heading("QUALITY ODDS", y);
    let odds = player.rules.odds(player.board.player.round, player.board.hero.level);
    for (index, (&quality, percent)) in Quality::ALL.iter().zip(odds).enumerate() {
        let x = PAD + sheet.width() * (index as f32 + 0.5) / odds.len() as f32;
        gem::draw_plinth(&mut sheet.layer, quality, vec2(x, y + 28.0), 34.0);
        let color = if percent == 0 { palette::FAINT } else { palette::TEXT };
        let style = bold(if percent == 100 { 10.0 } else { 12.0 }, color).align(Align::Center);
        sheet.text(format_args!("{percent}%"), x, y + 28.0, style);
        let style = plain(11.0, palette::MUTED).align(Align::Center);
        sheet.text(title(quality.name()), x, y + 56.0, style);
    }
}

fn draw_gems(sheet: &mut Sheet<'_>, player: &PlayerBoard<'_>, y: f32) {
    sheet.heading("GEMS", y);
    let (board, width) = (player.board, (sheet.width() - 10.0) / 2.0);
    for (index, &kind) in Gem::ALL.iter().enumerate() {
        let x = PAD + (index / 4) as f32 * (width + 10.0);
        let y = y + 21.0 + (index % 4) as f32 * 21.0;
        sheet.layer.draw(gem::stone(kind, vec2(x + 8.0, y), 8.0));
        let color =
            if board.hero.favourite() == Some(kind) { palette::GOLD } else { palette::MUTED };
        let owned =
            board.towers.iter().filter(|tower| tower.recipe().is_none() && tower.gem == kind);
        let end = sheet.text_to(owned.count(), x + width, y, bold(12.0, palette::TEXT));
        sheet.text(title(kind.name()), x + 21.0, y, plain(12.0, color).max_width(end - x - 22.0));
    }
}
