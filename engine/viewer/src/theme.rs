//! The egui theme that the window's panels and a game's panels share.

use egui::{Color32, CornerRadius, FontId, Frame, Margin, RichText, Stroke, TextStyle, Vec2, vec2};

pub use gemlock_text::grouped;

/// The background behind everything.
pub const BACKDROP: Color32 = Color32::from_rgb(0x0b, 0x0f, 0x1a);
/// A panel's fill.
pub const PANEL: Color32 = Color32::from_rgb(0x14, 0x1b, 0x2b);
/// The fill of a card or a button on a panel.
pub const CARD: Color32 = Color32::from_rgb(0x20, 0x2a, 0x42);
/// The outline of panels, cards and buttons.
pub const EDGE: Color32 = Color32::from_rgb(0x33, 0x40, 0x5f);
/// Ordinary text.
pub const TEXT: Color32 = Color32::from_rgb(0xee, 0xf2, 0xfa);
/// Secondary text.
pub const MUTED: Color32 = Color32::from_rgb(0x97, 0xa4, 0xc0);
/// The primary action, and the current selection.
pub const ACCENT: Color32 = Color32::from_rgb(0xff, 0xcb, 0x4d);
/// Success.
pub const GOOD: Color32 = Color32::from_rgb(0x62, 0xdd, 0x8a);
/// A warning.
pub const WARNING: Color32 = Color32::from_rgb(0xff, 0xa6, 0x3d);
/// An error or a loss.
pub const DANGER: Color32 = Color32::from_rgb(0xff, 0x54, 0x68);

/// The window is zoomed so that it has at least this many points, unless the player wants otherwise.
pub const LEAST_SIZE: Vec2 = vec2(1280.0, 720.0);

/// The space in the top right corner for the window's own buttons during a match.
pub const MENU_BAR: Vec2 = vec2(236.0, 40.0);

/// The colours of the seats, by the names that give them to a team.
const PLAYER_COLORS: [(&str, u32); gemlock_core::MAX_SEATS] = [
    ("red", 0xff6b6b),
    ("blue", 0x5aa9ff),
    ("teal", 0x3fe0c0),
    ("purple", 0xb98aff),
    ("yellow", 0xffdf5e),
    ("orange", 0xff9d47),
    ("green", 0x93e05a),
    ("pink", 0xff8ad0),
];

/// The colour of a seat.
pub fn seat(seat: gemlock_core::Seat) -> Color32 {
    player_color(seat.index())
}

/// The colour of a player: their team's if they have one, and otherwise their seat's. A team that is
/// named after a seat's colour has it, and the others take the remaining ones in order.
pub fn player(lineup: &gemlock_core::Lineup, of: gemlock_core::Seat) -> Color32 {
    let team_color = |team: gemlock_core::Team| team_color_index(lineup.teams(), team.index());
    player_color(lineup.team_of(of).and_then(team_color).unwrap_or(of.index()))
}

fn player_color(index: usize) -> Color32 {
    let [_, red, green, blue] = PLAYER_COLORS[index % PLAYER_COLORS.len()].1.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

fn team_color_index(teams: &[String], team: usize) -> Option<usize> {
    let named =
        |team: &String| PLAYER_COLORS.iter().position(|(name, _)| name.eq_ignore_ascii_case(team));
    named(teams.get(team)?).or_else(|| {
        let is_free = |&color: &usize| teams.iter().all(|team| named(team) != Some(color));
        let earlier = teams[..team].iter().filter(|team| named(team).is_none()).count();
        (0..PLAYER_COLORS.len()).filter(is_free).nth(earlier)
    })
}

/// An opaque egui colour as the renderer's.
pub const fn paint(color: Color32) -> gemlock_renderer::Color {
    gemlock_renderer::Color::rgb(color.r(), color.g(), color.b())
}

/// The renderer's colour as egui's.
pub fn color32(color: gemlock_renderer::Color) -> Color32 {
    Color32::from_rgba_unmultiplied(color.r, color.g, color.b, color.a)
}

/// A frame for a group of widgets.
pub fn card() -> Frame {
    Frame::new().fill(PANEL).stroke(Stroke::new(1.0, EDGE)).corner_radius(8).inner_margin(12)
}

/// The small title of a section.
pub fn caption(text: &str) -> RichText {
    RichText::new(text.to_uppercase()).size(11.0).color(MUTED).extra_letter_spacing(1.0)
}

/// The button for the primary action of a screen.
pub fn primary(text: impl Into<String>) -> egui::Button<'static> {
    egui::Button::new(RichText::new(text).color(BACKDROP).size(16.0)).fill(ACCENT)
}

/// A name such as `old_orchard` as `Old Orchard`.
pub fn title(name: &str) -> String {
    let capitalised = |word: &str| {
        let mut characters = word.chars();
        characters
            .next()
            .into_iter()
            .flat_map(char::to_uppercase)
            .chain(characters)
            .collect::<String>()
    };
    name.split('_').map(capitalised).collect::<Vec<_>>().join(" ")
}

/// The scale at which a window of this size in pixels holds [`LEAST_SIZE`], times `percent`. It goes
/// in steps of 1/16, so that egui does not rasterise its fonts again for every pixel of a resize.
pub fn pixels_per_point([width, height]: [u32; 2], percent: u32) -> f32 {
    let fitting = (vec2(width as f32, height as f32) / LEAST_SIZE).min_elem();
    ((fitting * percent as f32 / 100.0 * 16.0).floor() / 16.0).max(0.25)
}

/// Gives a context the theme and the input handling that all games share.
pub fn apply(context: &egui::Context) {
    context.add_plugin(crate::control_click::ControlClick::default());
    context.set_theme(egui::Theme::Dark);
    // The window sets the scale itself, and players may bind any key, so egui's shortcuts are off.
    context.options_mut(|options| {
        options.zoom_with_keyboard = false;
        options.quit_shortcuts.clear();
    });
    context.all_styles_mut(|style| {
        let sizes = [
            (TextStyle::Small, 11.5),
            (TextStyle::Body, 14.0),
            (TextStyle::Button, 14.0),
            (TextStyle::Heading, 22.0),
        ];
        style.text_styles.extend(sizes.map(|(name, size)| (name, FontId::proportional(size))));
        style.spacing.item_spacing = vec2(8.0, 6.0);
        style.spacing.button_padding = vec2(10.0, 5.0);
        style.spacing.window_margin = Margin::same(14);
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.2;

        style.spacing.tooltip_width = 320.0;
        style.spacing.interact_size.y = 26.0;

        let visuals = &mut style.visuals;
        visuals.disabled_alpha = 0.55;
        visuals.slider_trailing_fill = true;
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.extreme_bg_color = BACKDROP;
        visuals.window_stroke = Stroke::new(1.0, EDGE);
        visuals.window_corner_radius = 10.into();
        visuals.faint_bg_color = CARD.gamma_multiply(0.5);
        visuals.weak_text_color = Some(MUTED);
        visuals.selection.bg_fill = CARD.lerp_to_gamma(ACCENT, 0.25);
        visuals.selection.stroke = Stroke::new(1.0, ACCENT);
        visuals.warn_fg_color = WARNING;
        visuals.error_fg_color = DANGER;
        let widgets = &mut visuals.widgets;
        for (widget, lift, edge) in [
            (&mut widgets.noninteractive, 0.0, EDGE),
            (&mut widgets.inactive, 0.0, EDGE),
            (&mut widgets.hovered, 0.1, MUTED),
            (&mut widgets.open, 0.1, MUTED),
            (&mut widgets.active, 0.2, ACCENT),
        ] {
            let fill = CARD.lerp_to_gamma(TEXT, lift);
            widget.bg_fill = fill;
            widget.weak_bg_fill = fill;
            widget.expansion = 0.0;
            widget.bg_stroke = Stroke::new(1.0, edge);
            widget.fg_stroke = Stroke::new(1.0, TEXT);
            widget.corner_radius = CornerRadius::same(3);
        }
    });
}

/// A titled paragraph of a game's help.
pub fn section(ui: &mut egui::Ui, title: &str, text: &str) {
    ui.add_space(4.0);
    ui.label(RichText::new(title).size(16.0).color(ACCENT));
    ui.label(text);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_team_has_the_colour_of_its_name_and_no_two_share_one() {
        let teams = ["home", "Green", "red", "away"].map(str::to_owned);
        let name = |team| PLAYER_COLORS[team_color_index(&teams, team).unwrap()].0;
        assert_eq!([0, 1, 2, 3].map(name), ["blue", "green", "red", "teal"]);
    }
}
