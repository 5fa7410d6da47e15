//! The towers that have done the most damage.

use std::cmp::Reverse;

use gemlock_core::Choice;
use gemlock_renderer::{Rect, vec2};

use super::sheet::{PAD, Sheet, bold, plain};
use crate::format::{abbreviated, title};
use crate::moment::PlayerBoard;
use crate::palette;
use crate::playfield::gem;

const TOP: f32 = 34.0;
const ROW: f32 = 35.5;

pub(super) fn draw(sheet: &mut Sheet<'_>, player: &PlayerBoard<'_>) {
    let PlayerBoard { board, rules, .. } = *player;
    sheet.heading("BEST TOWERS BY DAMAGE", 20.0);
    let damage = board.turrets.iter().map(|turret| turret.damage);
    let mut ranked: Vec<_> = board.towers.iter().zip(damage).collect();
    ranked.sort_by_key(|&(_, damage)| Reverse(damage));
    let Some(&(_, most)) = ranked.first() else {
        sheet.text("No towers yet", PAD, 41.0, plain(13.0, palette::FAINT));
        return;
    };
    let rows = ((sheet.size.y - TOP - 6.0) / ROW) as usize;
    for (index, (tower, damage)) in ranked.into_iter().take(rows).enumerate() {
        let (x, y) = (PAD + 36.0, TOP + (index as f32 + 0.5) * ROW);
        let (at, quality) = (vec2(PAD + 13.0, y), tower.quality.get());
        gem::draw_glow(&mut sheet.layer, rules, tower, at, 18.0);
        gem::draw_plinth(&mut sheet.layer, quality, at, 23.0);
        gem::draw(&mut sheet.layer, rules, tower, at, 23.0);

        let end =
            sheet.text_to(abbreviated(damage), sheet.right(), y - 6.0, bold(12.0, palette::TEXT));
        let kind = tower.recipe().map_or(tower.gem.get().name(), |at| rules.specials.name(at));
        let color = if tower.recipe().is_some() { palette::GOLD } else { palette::TEXT };
        let name = format_args!("{} {}", title(quality.name()), title(kind));
        sheet.text(name, x, y - 6.0, plain(13.0, color).max_width(end - x - 6.0));
        let bar = Rect::new(x, y + 5.0, sheet.right() - x, 5.0);
        sheet.bar(bar, damage as f32 / most.max(1) as f32, gem::tower_color(rules, tower));
    }
}
