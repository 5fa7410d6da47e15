//! Text over the match: the ticker of highlights, and the banner that says why playback has stopped.

use egui::text::LayoutJob;
use egui::{Align2, Area, FontId, Frame, Id, Panel, Rect, RichText, TextFormat, Ui, vec2};
use gemlock_core::broadcast::FeedStatus;
use gemlock_core::{Ending, Seat};
use gemlock_text::{escape, sentence};

use super::{PanelContext, StreamState};
use crate::{Commentator, Highlight, Role, theme};

const TICKER_HEIGHT: f32 = 36.0;
const MAX_NAME_CHARS: usize = 18;

/// A highlight as `PLAYER  TEXT ➡ TARGET`, with the names in their colours.
pub(super) fn caption<C: Commentator>(
    panels: &PanelContext<'_, C>,
    highlight: &Highlight,
    size: f32,
) -> LayoutJob {
    let name = |seat: Option<Seat>| {
        let name =
            panels.names.get(seat?.index())?.chars().take(MAX_NAME_CHARS).collect::<String>();
        Some((name, theme::player(panels.lineup(), seat?)))
    };
    let arrow = highlight.target.map(|_| ("➡".to_owned(), theme::MUTED));
    let parts = [
        name(highlight.seat),
        Some((highlight.describe(), theme::TEXT)),
        arrow,
        name(highlight.target),
    ];
    let mut job = LayoutJob::default();
    for (text, color) in parts.into_iter().flatten() {
        let gap = if job.is_empty() { 0.0 } else { size / 2.0 };
        job.append(&text, gap, TextFormat::simple(FontId::proportional(size), color));
    }
    job
}

/// Shows the recent highlights in a strip at the bottom, the newest on the left.
pub(super) fn show_ticker<C: Commentator>(ui: &mut Ui, panels: &PanelContext<'_, C>) {
    Panel::bottom("ticker").exact_size(TICKER_HEIGHT).resizable(false).frame(Frame::NONE).show(
        ui,
        |ui| {
            let (strip, recent) = (ui.max_rect(), panels.player.recent_highlights());
            let mut left = strip.left() + 8.0;
            for highlight in recent.iter().rev().filter(|it| it.kind.role != Role::Routine) {
                let text = ui.painter().layout_job(caption(panels, highlight, 15.0));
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

pub(super) fn show_banner<C: Commentator>(ui: &Ui, panels: &PanelContext<'_, C>, free_area: Rect) {
    let Some(text) = banner(panels) else { return };
    let area =
        Area::new(Id::unique("viewer's banner")).pivot(Align2::CENTER_CENTER).interactable(false);
    area.fixed_pos(free_area.center()).show(ui.ctx(), |ui| {
        ui.set_max_width((free_area.width() - 60.0).max(100.0));
        theme::card().show(ui, |ui| ui.label(RichText::new(text).size(20.0).color(theme::ACCENT)));
    });
}

fn banner<C: Commentator>(panels: &PanelContext<'_, C>) -> Option<String> {
    let player = panels.player;
    // A starved playhead waits for its buffer to fill, and so may stop before the last frame.
    let is_waiting = player.playhead().is_starved() && *player.stream() != StreamState::Ended;
    Some(match player.stream() {
        _ if player.is_seek_waiting() => "Getting there…".into(),
        _ if !player.is_at_last_frame() && !is_waiting => return None,
        StreamState::Open(FeedStatus::Live) if player.frame().0 == 0 => {
            "The match has begun, and shows here after its delay".into()
        }
        StreamState::Open(FeedStatus::Unconfirmed) => "Checking whether the match is live…".into(),
        StreamState::Open(status) => {
            sentence(&escape(status.explain(Some(player.replay().setup()))?))
        }
        _ => {
            player.stream_error().map_or_else(|| ending(panels), |reason| sentence(&escape(reason)))
        }
    })
}

fn ending<C: Commentator>(panels: &PanelContext<'_, C>) -> String {
    if let Some(variation) = panels.variation {
        return variation.ending();
    }
    let world = panels.player.seekable().newest();
    let outcome = world.outcome();
    let winners = outcome.standings.iter().filter(|standing| standing.won);
    let name = |seat: Seat| match panels.lineup().team_name(seat) {
        Some(team) => escape(theme::title(team)),
        None => panels.names[seat.index()].clone(),
    };
    let mut winners: Vec<_> = winners.map(|standing| name(standing.seat)).collect();
    if !panels.lineup().teams().is_empty() {
        winners.dedup();
    }
    match (outcome.ending, world.crash()) {
        (_, Some(crash)) => sentence(&escape(crash)),
        (Ending::Finished, _) if !winners.is_empty() => {
            format!("Won by {}", winners.join(", "))
        }
        (Ending::Finished, _) => "The match is over".into(),
        _ => "The recording ends here".into(),
    }
}
