//! Colours shared by the boards and the panels, in the renderer's type.

use gemlock_core::{Choice, Seat};
use gemlock_gemtd::{Hex, Quality};
use gemlock_renderer::Color;
use gemlock_viewer::theme::{self as panels, paint};

pub(crate) const BACKDROP: Color = Color::hex(0x101626);
pub(crate) const BACKDROP_LOW: Color = Color::hex(0x080b13);
/// Outlines, halos and the empty part of a bar.
pub(crate) const OUTLINE: Color = Color::hex(0x090c14);

pub(crate) const TEXT: Color = paint(panels::TEXT);
pub(crate) const MUTED: Color = paint(panels::MUTED);
pub(crate) const FAINT: Color = Color::hex(0x66728e);

pub(crate) const GOLD: Color = paint(panels::ACCENT);
pub(crate) const ESSENCE: Color = Color::hex(0xc394ff);
pub(crate) const GOOD: Color = paint(panels::GOOD);
pub(crate) const WARNING: Color = paint(panels::WARNING);
pub(crate) const DANGER: Color = paint(panels::DANGER);
pub(crate) const SKY: Color = Color::hex(0x7fd0ff);
pub(crate) const RESONANCE: Color = Color::hex(0x6ff5e6);

/// An opaque colour as egui takes it.
pub(crate) fn to_egui(color: Color) -> egui::Color32 {
    egui::Color32::from_rgb(color.r, color.g, color.b)
}

pub(crate) fn seat(seat: Seat) -> Color {
    paint(panels::seat(seat))
}

/// The metal of a gem's setting: iron, bronze, silver, gold, platinum and rose.
pub(crate) fn quality(quality: Quality) -> Color {
    Color::hex([0x4c5668, 0xa8693a, 0xa9b6c6, 0xffc83d, 0xd9ffff, 0xff7df0][quality.index()])
}

pub(crate) fn hex(hex: Hex) -> Color {
    match hex {
        Hex::Haste => WARNING,
        Hex::Slow => SKY,
        Hex::Harden => Color::hex(0xc3ccdc),
        Hex::Jam => Color::hex(0xff7de0),
        Hex::Mend => GOOD,
        Hex::Famine => Color::hex(0xd9c26a),
    }
}

/// The colour of a health bar: green when `share` is 1, through gold, to red at 0.
pub(crate) fn health(share: f32) -> Color {
    if share > 0.5 {
        GOLD.mix(GOOD, share * 4.0 - 2.0)
    } else {
        DANGER.mix(GOLD, share * 4.0 - 1.0)
    }
}
