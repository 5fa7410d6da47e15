//! Words over the match: who does what to whom, and why it stands still.

use egui::text::LayoutJob;
use egui::{Align2, Area, FontId, Frame, Id, Panel, Rect, RichText, TextFormat, Ui, vec2};
use gemlock_core::broadcast::FeedStatus;
use gemlock_core::{Ending, Seat};
use gemlock_text::{escape, sentence};

use super::{Supply, Theatre, showing};
use crate::{Highlight, Interface, Role, theme};

const TICKER_HEIGHT: f32 = 36.0;
const MAX_NAME_LETTERS: usize = 18;

impl<I: Interface> Theatre<I> {
    pub(super) fn name(&self, seat: Seat) -> RichText {
        RichText::new(&self.names[seat.index()]).color(theme::seat(seat))
    }

    /// Such as `Onyx  Tank ➡ Jade`, in their colours.
    pub(super) fn caption(&self, highlight: &Highlight, size: f32) -> LayoutJob {
        let name = |seat: Option<Seat>| {
            let name =
                self.names.get(seat?.index())?.chars().take(MAX_NAME_LETTERS).collect::<String>();
            Some((name, theme::seat(seat?)))
        };
        let arrow = highlight.target.map(|_| ("➡".to_owned(), theme::MUTED));
        let words = [
            name(highlight.seat),
            Some((highlight.describe(), theme::TEXT)),
            arrow,
            name(highlight.target),
        ];
        let mut job = LayoutJob::default();
        for (text, color) in words.into_iter().flatten() {
            let gap = if job.is_empty() { 0.0 } else { size / 2.0 };
            job.append(&text, gap, TextFormat::simple(FontId::proportional(size), color));
        }
        job
    }

    /// The latest highlights in a strip at the bottom, the newest on the left.
    pub(super) fn show_ticker(&self, ui: &mut Ui) {
        Panel::bottom("ticker").exact_size(TICKER_HEIGHT).resizable(false).frame(Frame::NONE).show(
            ui,
            |ui| {
                let (strip, recent) =
                    (ui.max_rect(), showing(&self.reel, &self.chronicle, 0.0).recent);
                let mut left = strip.left() + 8.0;
                for highlight in recent.iter().rev().filter(|it| it.kind.role != Role::Routine) {
                    let text = ui.painter().layout_job(self.caption(highlight, 15.0));
                    let chip = Rect::from_min_size(
                        [left, strip.top() + 4.0].into(),
                        vec2(text.size().x + 24.0, TICKER_HEIGHT - 8.0),
                    );
                    if chip.right() > strip.right() {
                        break;
                    }
                    ui.painter().rect_filled(chip, 4, theme::CARD);
                    ui.painter().rect_filled(chip.with_max_x(left + 4.0), 2, highlight.kind.color);
                    ui.painter().galley(
                        chip.center() - text.size() / 2.0 + vec2(2.0, 0.0),
                        text,
                        theme::TEXT,
                    );
                    left = chip.right() + 6.0;
                }
            },
        );
    }

    pub(super) fn show_banner(&self, ui: &Ui, free_area: Rect) {
        let Some(text) = self.banner() else { return };
        let area = Area::new(Id::unique("viewer's banner"))
            .pivot(Align2::CENTER_CENTER)
            .interactable(false);
        area.fixed_pos(free_area.center()).show(ui.ctx(), |ui| {
            ui.set_max_width((free_area.width() - 60.0).max(100.0));
            theme::card()
                .show(ui, |ui| ui.label(RichText::new(text).size(20.0).color(theme::ACCENT)));
        });
    }

    fn banner(&self) -> Option<String> {
        let is_at_edge = self.is_indexed() && self.aim() >= self.reel.indexed();
        // A starved playhead waits for its buffer to fill, and so may stand short of the edge.
        let is_waiting = self.playhead.is_starved() && self.supply != Supply::Ended;
        Some(match &self.supply {
            _ if self.goal > Some(self.reel.indexed()) => "Getting there…".into(),
            _ if !is_at_edge && !is_waiting => return None,
            Supply::Open(FeedStatus::Live) if self.frame().0 == 0 => {
                "The match has begun, and shows here after its delay".into()
            }
            Supply::Open(FeedStatus::Unconfirmed) => "Checking whether the match is live…".into(),
            Supply::Open(status) => sentence(&escape(status.explain(Some(self.replay().setup()))?)),
            _ => {
                self.loss.as_ref().map_or_else(|| self.ending(), |reason| sentence(&escape(reason)))
            }
        })
    }

    fn ending(&self) -> String {
        let (world, outcome) = (self.reel.newest(), self.reel.newest().outcome());
        let winners = outcome.standings.iter().filter(|standing| standing.won);
        let winners: Vec<_> = winners.map(|standing| &*self.names[standing.seat.index()]).collect();
        match (outcome.ending, world.crash()) {
            (_, Some(crash)) => sentence(&escape(crash)),
            (Ending::Finished, _) if !winners.is_empty() => {
                format!("Won by {}", winners.join(", "))
            }
            (Ending::Finished, _) => "The match is over".into(),
            _ => "The recording ends here".into(),
        }
    }
}
