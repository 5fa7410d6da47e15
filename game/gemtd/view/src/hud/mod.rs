//! The bars and panels around the boards. Lengths are in units: pixels of a 1280x720 picture.

mod header;
mod hero_panel;
pub(crate) mod icon;
mod purse_panel;
mod sheet;
mod top_bar;
mod tower_panel;
mod verdict;
mod wave_panel;

use gemlock_renderer::Scene;
pub(crate) use verdict::draw as draw_verdict;

use self::sheet::Sheet;
use crate::layout::Layout;
use crate::moment::Moment;

/// Draws everything that lies outside the boards.
pub(crate) fn draw(scene: &mut Scene, layout: &Layout, moment: &Moment<'_>) {
    top_bar::draw(&mut Sheet::new(scene, layout.area, layout.top_bar, layout.unit), moment);
    for card in &layout.cards {
        let player = moment.player(card.seat);
        header::draw(&mut Sheet::new(scene, layout.area, card.whole, card.unit), &player);
        let Some((places, unit)) = layout.panels else { continue };
        let panels = [purse_panel::draw, hero_panel::draw, wave_panel::draw, tower_panel::draw];
        for (draw, place) in panels.into_iter().zip(places) {
            let mut sheet = Sheet::new(scene, layout.area, place, unit);
            sheet.card();
            draw(&mut sheet, &player);
        }
    }
}
