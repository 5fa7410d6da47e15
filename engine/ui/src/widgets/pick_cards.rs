//! A game's one pick as cards, so that every option's blurb is read before choosing.

use egui::text::LayoutJob;
use egui::{Align, Atom, Button, FontId, Layout, TextFormat, Ui, vec2};
use gemlock_core::{Lineup, Seat, Wish};
use gemlock_viewer::theme;

use crate::context::AppContext;

/// More cards than this would not fit in the lobby's row.
const MAX_CARDS: usize = 4;

#[derive(Clone, Copy)]
pub(crate) struct PickCards {
    slot: &'static str,
    options: &'static [&'static str],
    blurb: fn(&str) -> &'static str,
}

impl PickCards {
    /// The cards of the current game, if it has one slot, whose few options all have blurbs.
    pub(crate) fn of(context: &AppContext) -> Option<Self> {
        let [slot] = context.game.picks else { return None };
        let (options, blurb) = (slot.options(context.game.revision), context.game.front.blurb);
        let suits = options.len() <= MAX_CARDS && options.iter().all(|it| !blurb(it).is_empty());
        suits.then_some(Self { slot: slot.name(), options, blurb })
    }

    pub(crate) fn slot(self) -> &'static str {
        self.slot
    }

    /// Fills the width of `ui` with up to `columns` cards a row. Returns what was clicked.
    pub(crate) fn show(
        self,
        ui: &mut Ui,
        columns: usize,
        lineup: &Lineup,
        seat: Seat,
    ) -> Option<Wish> {
        let (current, columns) =
            (lineup.entrant(seat).option(self.slot), columns.min(self.options.len()).max(1));
        let (gap, padding) = (ui.spacing().item_spacing.x, ui.spacing().button_padding * 2.0);
        let width = ((ui.available_width() + gap) / columns as f32 - gap).floor();
        let mut clicked = None;
        for row in self.options.chunks(columns) {
            let lay_out = |&option| {
                let text =
                    self.text(option, current == Some(option), width - padding.x - 2.0 * gap);
                ui.painter().layout_job(text)
            };
            let texts: Vec<_> = row.iter().map(lay_out).collect();
            let height = texts.iter().map(|text| text.size().y).fold(0.0, f32::max) + padding.y;
            ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
                for (&option, text) in row.iter().zip(texts) {
                    let card = Button::new((text, Atom::grow())).selected(current == Some(option));
                    let card = ui.add(card.min_size(vec2(width, height)));
                    clicked = clicked.or(card.clicked().then_some(option));
                }
            });
        }
        clicked.map(|option| Wish::default().with_pick(self.slot, option))
    }

    fn text(self, option: &str, is_picked: bool, width: f32) -> LayoutJob {
        let (title, blurb) =
            if is_picked { (theme::ACCENT, theme::TEXT) } else { (theme::TEXT, theme::MUTED) };
        let format = |size, color| TextFormat::simple(FontId::proportional(size), color);
        let mut text = LayoutJob::single_section(theme::title(option), format(15.0, title));
        text.append(&format!("\n{}", (self.blurb)(option)), 0.0, format(13.0, blurb));
        text.wrap.max_width = width;
        text
    }
}
