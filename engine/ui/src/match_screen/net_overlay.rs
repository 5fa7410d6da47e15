//! The overlay that shows what the netcode does: ping, input delay, rollbacks and stalls.

use std::collections::VecDeque;
use std::time::Duration;

use egui::{Align2, Area, Grid, Id, Rect, Sense, Ui, pos2, vec2};
use gemlock_net::NetStats;
use gemlock_runtime::MatchStatus;
use gemlock_viewer::theme;

/// The rollbacks that are shown are those of about this long.
const RECENT: Duration = Duration::from_secs(10);
const SAMPLE_INTERVAL: Duration = Duration::from_millis(500);
/// The histogram has a bar for each depth up to this one, which also counts the deeper ones.
const BARS: usize = 16;

#[derive(Default)]
pub(super) struct NetOverlay {
    is_open: bool,
    /// Copies of the counts within [`RECENT`], oldest first.
    samples: VecDeque<NetStats>,
}

impl NetOverlay {
    pub(super) fn toggle(&mut self) {
        self.is_open = !self.is_open;
    }

    pub(super) fn show(&mut self, ui: &Ui, status: &MatchStatus, tick_rate: u32, free_area: Rect) {
        let recent = status.net.as_ref().map(|total| (total, self.recent(total)));
        if !self.is_open {
            return;
        }
        let area = Area::new(Id::unique("network")).pivot(Align2::RIGHT_TOP).interactable(false);
        let top = (free_area.top() + 8.0).max(theme::MENU_BAR.y);
        area.fixed_pos([free_area.right() - 8.0, top]).show(ui.ctx(), |ui| {
            theme::card().show(ui, |ui| {
                ui.label(theme::caption("Network"));
                let Some((total, recent)) = recent else {
                    return drop(ui.weak("This match is on one machine."));
                };
                Grid::new("network").show(ui, |ui| {
                    for (name, value) in rows(status, total, &recent, tick_rate) {
                        ui.weak(name);
                        ui.label(value);
                        ui.end_row();
                    }
                });
                histogram(ui, &recent);
            });
        });
    }

    fn recent(&mut self, total: &NetStats) -> NetStats {
        if self.samples.back().is_none_or(|last| total.played >= last.played + SAMPLE_INTERVAL) {
            self.samples.push_back(total.clone());
        }
        self.samples.retain(|sample| total.played <= sample.played + RECENT);
        total.since(self.samples.front().unwrap_or(total))
    }
}

fn rows(
    status: &MatchStatus,
    total: &NetStats,
    recent: &NetStats,
    tick_rate: u32,
) -> [(&'static str, String); 5] {
    let pings = || status.presences.iter().filter_map(|presence| presence.ping_ms);
    let ping = match pings().min().zip(pings().max()) {
        Some((least, most)) if least < most => format!("{least} to {most} ms"),
        Some((_, most)) => format!("{most} ms"),
        None => "none".to_owned(),
    };
    let delay =
        format!("{}, {} ms", frames(total.input_delay), total.input_delay * 1000 / tick_rate);
    let per_second = recent.rollbacks() as f32 / recent.played.as_secs_f32().max(1.0);
    let depth =
        format!("median {}, most {}", recent.rollback_depth(50), recent.rollback_depth(100));
    [
        ("Ping", ping),
        ("Input delay", delay),
        ("Rollbacks", format!("{per_second:.1} a second")),
        ("Frames back", depth),
        ("Stalls", format!("{}, {:.1} s in all", total.stalls, total.stalled.as_secs_f32())),
    ]
}

fn frames(count: u32) -> String {
    format!("{count} frame{}", if count == 1 { "" } else { "s" })
}

/// How many recent rollbacks had each depth, from one frame on.
fn histogram(ui: &mut Ui, recent: &NetStats) {
    let mut counts = recent.rollback_depths[1..=BARS].to_vec();
    counts[BARS - 1] = recent.rollback_depths[BARS..].iter().sum();
    let most = counts.iter().copied().max().unwrap_or_default().max(1) as f32;
    let (area, _) = ui.allocate_exact_size(vec2(208.0, 48.0), Sense::hover());
    let (width, floor) = (area.width() / BARS as f32, area.bottom() - 14.0);
    for (index, &count) in counts.iter().enumerate() {
        let (left, height) = (area.left() + width * index as f32, 1.0 + 33.0 * count as f32 / most);
        let bar =
            Rect::from_min_max(pos2(left + 1.0, floor - height), pos2(left + width - 1.0, floor));
        ui.painter().rect_filled(bar, 0.0, if count > 0 { theme::ACCENT } else { theme::MUTED });
        if index == 0 || index % 4 == 3 {
            let label = format!("{}{}", index + 1, if index + 1 == BARS { "+" } else { "" });
            let (place, font) =
                (pos2(bar.center().x, area.bottom()), egui::FontId::proportional(11.0));
            ui.painter().text(place, Align2::CENTER_BOTTOM, label, font, theme::MUTED);
        }
    }
}
