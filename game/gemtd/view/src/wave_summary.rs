//! Puts a wave's reports into words: what the subject suffered, and what their attacks achieved.

use egui::Color32;
use gemlock_core::{Choice, Seat};
use gemlock_gemtd::ruleset::CreepKind;
use gemlock_gemtd::state::{HexToll, Leaks, Phase, WaveReport};
use gemlock_gemtd::{Hex, SendKind, boards};
use gemlock_viewer::theme;

use crate::context::SeatContext;
use crate::descriptions::{lives, seconds};
use crate::format::{abbreviated, title};

/// One entry of the wave card.
pub(crate) struct Line<'a> {
    pub(crate) symbol: Symbol<'a>,
    /// Who did what. `detail` goes on from it with the outcome.
    pub(crate) heading: String,
    pub(crate) detail: String,
    pub(crate) color: Color32,
}

pub(crate) enum Symbol<'a> {
    Creep(&'a CreepKind),
    Hex(Hex),
    Lives,
}

pub(crate) fn headline(report: &WaveReport) -> (String, Color32) {
    let wave = report.wave;
    match report.leaks().map(|(_, leaks)| u64::from(leaks.creeps)).sum() {
        0 => (format!("Wave {wave}: no leak"), theme::GOOD),
        leaks => {
            (format!("Wave {wave}: {leaks} leaked, {} lost", lives(report.lives())), theme::DANGER)
        }
    }
}

/// What leaked on the subject's board, the sends that did not, and what hexes cost.
pub(crate) fn suffered<'a>(cx: &SeatContext<'a>, report: &WaveReport) -> Vec<Line<'a>> {
    let mut lines = Vec::new();
    if report.own.creeps > 0 {
        let name = &cx.rules.wave(report.wave).creep;
        lines.push(Line {
            symbol: Symbol::Creep(&cx.rules.creeps[cx.rules.creep_named(name)]),
            heading: format!("{}, the wave's own", title(name)),
            detail: describe_leaks(&report.own),
            color: theme::DANGER,
        });
    }
    let sender = format!("from {}", cx.name(report.attacker));
    lines.extend(sends(cx, report, &sender, [theme::DANGER, theme::MUTED]));
    for (&hex, toll) in Hex::ALL.iter().zip(&report.hexes).filter(|(_, it)| it.cast_frames() > 0) {
        let casters = Seat::all(cx.world.players()).filter(|seat| toll.frames_by[seat.index()] > 0);
        let names: Vec<_> = casters.map(|seat| cx.name(seat)).collect();
        lines.push(Line {
            symbol: Symbol::Hex(hex),
            heading: format!("{} from {}", title(hex.name()), names.join(", ")),
            detail: describe_hex(hex, toll, toll.cast_frames()),
            color: theme::WARNING,
        });
    }
    lines.extend(lives_to_hexes(report, "Hexes", theme::DANGER));
    lines
}

/// What the subject's sends and hexes did to each rival in that wave.
pub(crate) fn achieved<'a>(cx: &SeatContext<'a>, wave: u8) -> Vec<Line<'a>> {
    let mut lines = Vec::new();
    for (victim, board) in boards(cx.world).filter(|(_, board)| board.report.wave == wave) {
        let report = &board.report;
        let so_far = if board.phase() == Phase::Wave { ", so far" } else { "" };
        let name = format!("{}{so_far}", cx.name(victim));
        if report.attacker == cx.seat {
            lines.extend(sends(cx, report, &format!("to {name}"), [theme::GOOD, theme::MUTED]));
        }
        let own_frames = |toll: &HexToll| u32::from(toll.frames_by[cx.seat.index()]);
        let cast = Hex::ALL.iter().zip(&report.hexes).filter(|(_, toll)| own_frames(toll) > 0);
        lines.extend(cast.clone().map(|(&hex, toll)| Line {
            symbol: Symbol::Hex(hex),
            heading: format!("{} on {name}", title(hex.name())),
            detail: describe_hex(hex, toll, own_frames(toll)),
            color: theme::TEXT,
        }));
        if cast.count() > 0 {
            lines.extend(lives_to_hexes(report, &format!("Hexes on {name}"), theme::GOOD));
        }
    }
    lines
}

/// A line for each kind of send that joined a wave. `colors` are for one that leaked, and one that
/// did not.
fn sends<'a>(
    cx: &SeatContext<'a>,
    report: &WaveReport,
    party: &str,
    colors: [Color32; 2],
) -> Vec<Line<'a>> {
    let line = |&send: &SendKind| {
        let (kind, leaks) = (cx.sent_creep(send), &report.sent[send.index()]);
        let count = u32::from(report.sends[send.index()]) * kind.count.get();
        Line {
            symbol: Symbol::Creep(kind),
            heading: format!("{} ×{count} {party}", title(send.name())),
            detail: describe_leaks(leaks),
            color: colors[usize::from(leaks.creeps == 0)],
        }
    };
    SendKind::ALL.iter().filter(|send| report.sends[send.index()] > 0).map(line).collect()
}

fn lives_to_hexes(report: &WaveReport, whose: &str, color: Color32) -> Option<Line<'static>> {
    (report.lives_to_hexes > 0).then(|| Line {
        symbol: Symbol::Lives,
        heading: format!("{whose} cost"),
        detail: format!("about {}", lives(report.lives_to_hexes)),
        color,
    })
}

fn describe_leaks(leaks: &Leaks) -> String {
    if leaks.creeps == 0 {
        return "all killed".into();
    }
    let (count, percent) = (leaks.creeps, leaks.health_percent());
    let each = abbreviated(leaks.health.div_ceil(count));
    let mut text =
        format!("{count} leaked with {percent}% health ({each} each) · {}", lives(leaks.lives));
    if leaks.plunder.0 > 0 {
        text += &format!(" · {} gold", leaks.plunder);
    }
    text
}

/// What `frames` of a hex did. With several casters, each has a share of the whole toll.
fn describe_hex(hex: Hex, toll: &HexToll, frames: u32) -> String {
    let share = |whole: u32| u64::from(whole) * u64::from(frames) / u64::from(toll.cast_frames());
    let dispelled = share(toll.dispelled_frames).min(frames.into()) as u32;
    if dispelled == frames {
        return "dispelled".into();
    }
    let time = match dispelled {
        0 => seconds(frames),
        _ => format!("dispelled after {}", seconds(frames - dispelled)),
    };
    let effect = match hex {
        Hex::Famine if share(toll.withheld_gold().0) == 0 => "cost nothing".into(),
        Hex::Slow => "delayed the clear".into(),
        Hex::Famine => format!("withheld {} gold", share(toll.withheld_gold().0)),
        Hex::Mend => format!("healed {}", abbreviated(share(toll.spared_health))),
        Hex::Haste | Hex::Harden | Hex::Jam => {
            format!("~{} damage lost", abbreviated(share(toll.spared_health)))
        }
    };
    format!("{time} · {effect}")
}
