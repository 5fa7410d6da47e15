//! How each tower looks, on a board or in a panel.

use gemlock_core::Choice;
use gemlock_gemtd::ruleset::Rules;
use gemlock_gemtd::state::Tower;
use gemlock_gemtd::{Gem, Quality};
use gemlock_renderer::{Color, Cut, Layer, Rect, Shape, Vec2, vec2};

use super::is_detailed;
use crate::palette;

const PLINTH: Color = Color::hex(0x161b28);
const DISABLED: Color = Color::hex(0x4a4d55);

/// A special tower that is named after one of these has the mineral's colour.
const MINERALS: [(&str, u32); 18] = [
    ("alexandrite", 0x9a4fd0),
    ("bloodstone", 0xa81830),
    ("citrine", 0xf8d838),
    ("fire_opal", 0xff6a1c),
    ("garnet", 0xd81c5c),
    ("iolite", 0x6a6af0),
    ("jade", 0x62d49a),
    ("kunzite", 0xff9ad8),
    ("malachite", 0x0aa878),
    ("moonstone", 0xc4d4ff),
    ("obsidian", 0x5c4a86),
    ("onyx", 0x566070),
    ("peridot", 0xa6dc28),
    ("star_sapphire", 0x3c8cff),
    ("sunstone", 0xffa040),
    ("tanzanite", 0x5a3cf0),
    ("turquoise", 0x28d8c4),
    ("zircon", 0x78d4ff),
];

pub(crate) fn color(gem: Gem) -> Color {
    Color::hex(match gem {
        Gem::Amethyst => 0xa94cf0,
        Gem::Aquamarine => 0x30d8d8,
        Gem::Diamond => 0xd4e4f2,
        Gem::Emerald => 0x18c060,
        Gem::Opal => 0xf58c58,
        Gem::Ruby => 0xe8203c,
        Gem::Sapphire => 0x2c68f8,
        Gem::Topaz => 0xf8c420,
    })
}

/// A cut stone. Each type has its own outline, so that colour is never the only sign.
pub(crate) fn stone(gem: Gem, at: Vec2, radius: f32) -> Shape {
    let cut = |sides, cut| Shape::gem(at, radius, sides, cut);
    let shape = match gem {
        Gem::Amethyst => cut(4, Cut::Brilliant).stretched(0.82, 1.14),
        Gem::Aquamarine => cut(6, Cut::Step).stretched(0.62, 1.2).rotated(0.785),
        Gem::Diamond => cut(5, Cut::Brilliant).flat_top().stretched(1.06, 1.06),
        Gem::Emerald => cut(4, Cut::Step).flat_top().stretched(0.9, 1.25),
        Gem::Opal => cut(12, Cut::Brilliant).stretched(1.06, 0.68),
        Gem::Ruby => cut(8, Cut::Brilliant).flat_top(),
        Gem::Sapphire => cut(6, Cut::Brilliant).stretched(0.92, 1.1),
        Gem::Topaz => Shape::gem(at + vec2(0.0, radius * 0.24), radius * 1.22, 3, Cut::Brilliant),
    };
    shape.fill(color(gem))
}

/// The colour of a tower, and of its projectiles.
pub(crate) fn tower_color(rules: &Rules, tower: &Tower) -> Color {
    let Some(recipe) = tower.recipe() else { return color(tower.gem.get()) };
    let mineral = MINERALS.iter().find(|(name, _)| *name == rules.specials.name(recipe));
    let parts = &rules.specials[recipe].parts;
    let of_parts = color(parts[0].gem).mix(color(parts[1].gem), 0.3);
    mineral.map_or(of_parts, |&(_, rgb)| Color::hex(rgb))
}

/// A tower's quality, from 0 for the lowest to 1 for the highest.
fn quality_fraction(tower: &Tower) -> f32 {
    tower.quality.get().index() as f32 / (Quality::COUNT - 1) as f32
}

/// Draws the glow around a special tower, or a gem that is flawless or better.
pub(crate) fn draw_glow(layer: &mut Layer<'_>, rules: &Rules, tower: &Tower, at: Vec2, size: f32) {
    let has_glow = tower.quality.get() >= Quality::Flawless || tower.recipe().is_some();
    if has_glow && !tower.disabled.get() {
        let glow = Shape::glow(at, size * (1.1 + quality_fraction(tower) * 0.7));
        layer.draw(glow.fill(tower_color(rules, tower).alpha(0.6)));
    }
}

/// Draws the square base of a tower. Its rim has the quality's colour.
pub(crate) fn draw_plinth(layer: &mut Layer<'_>, quality: Quality, at: Vec2, size: f32) {
    let metal = palette::quality(quality);
    let plinth = Shape::rect(Rect::around(at, Vec2::splat(size * 0.96))).rounded(size * 0.18);
    layer.draw(plinth.fill(PLINTH.mix(metal, 0.1)).gradient(PLINTH).outline(size * 0.055, metal));
}

/// Draws a tower's stone, for a cell `size` across. A better stone is larger and brighter.
pub(crate) fn draw(layer: &mut Layer<'_>, rules: &Rules, tower: &Tower, at: Vec2, size: f32) {
    let (quality, quality_fraction) = (tower.quality.get(), quality_fraction(tower));
    let is_lit = !tower.disabled.get();
    let body = if is_lit { tower_color(rules, tower) } else { DISABLED };
    let glint = if is_lit { quality_fraction } else { 0.0 };
    let Some(recipe) = tower.recipe() else {
        // Small stones would vanish where a cell is only a few pixels.
        let min_radius = if is_detailed(layer, size) { 0.31 } else { 0.37 };
        let radius = size * (min_radius + (0.56 - min_radius) * quality_fraction);
        layer.draw(stone(tower.gem.get(), at, radius).fill(body).glint(glint));
        return;
    };

    // Star points, sides, cut and rotation give each of up to 100 recipes a distinct shape.
    let (points, sides) = (4 + recipe % 5, [8, 6, 4, 5, 3][usize::from(recipe / 5 % 5)]);
    let cut = if (recipe / 25).is_multiple_of(2) { Cut::Brilliant } else { Cut::Step };
    let metal = if is_lit { palette::quality(quality).lighten(0.25) } else { DISABLED };
    let star = Shape::star(at, size * (0.72 + quality_fraction * 0.14), points, 0.56);
    let star = if recipe < 50 { star } else { star.flat_top() };
    layer.draw(
        star.fill(body.lighten(0.15)).gradient(body.darken(0.45)).outline(size * 0.06, metal),
    );
    layer.draw(Shape::circle(at, size * 0.38).fill(palette::OUTLINE));
    layer.draw(Shape::gem(at, size * 0.37, sides, cut).fill(body).glint(glint + 0.3));
}
