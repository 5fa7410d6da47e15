//! The highlights and graphs that the replay viewer shows of a match.

use egui::Color32;
use gemlock_core::{Choice, Seat, World};
use gemlock_gemtd::state::Phase;
use gemlock_gemtd::{Event, GemTd, Happening, board, boards};
use gemlock_viewer::{Commentator, Highlight, Kind, Measure, Role, theme};

use crate::descriptions;
use crate::format::title;
use crate::path_preview::PathPreview;

const WAVES: Kind = Kind { name: "Waves", color: theme::MUTED, role: Role::Milestone };
const FALLS: Kind = Kind { name: "Eliminations", color: Color32::WHITE, role: Role::Loss };
const LEAKS: Kind = Kind { name: "Leaks", color: theme::DANGER, role: Role::Loss };
const SPECIALS: Kind = Kind { name: "Specials", color: theme::ACCENT, role: Role::Feat };
pub(crate) const SENDS: Kind =
    Kind { name: "Sends", color: Color32::from_rgb(0x7f, 0xd0, 0xff), role: Role::Feat };
pub(crate) const HEXES: Kind =
    Kind { name: "Hexes", color: Color32::from_rgb(0xc3, 0x94, 0xff), role: Role::Feat };
const BUILDS: Kind = Kind { name: "Builds", color: theme::TEXT, role: Role::Routine };

const fn level(name: &'static str) -> Measure {
    Measure { name, is_total: false }
}

const fn total(name: &'static str) -> Measure {
    Measure { name, is_total: true }
}

/// Picks a Gem TD match's highlights and statistics for the replay viewer.
pub struct GemTdCommentator {
    paths: Vec<PathPreview>,
}

impl Commentator for GemTdCommentator {
    type Game = GemTd;

    const CHAPTER: &'static str = "wave";
    const MEASURES: &'static [Measure] = &[
        level("lives"),
        level("gold"),
        total("gold_earned"),
        level("essence"),
        level("maze_length"),
        total("damage"),
        total("kills"),
        total("leaks"),
        level("score"),
    ];
    const KINDS: &'static [Kind] = &[WAVES, FALLS, LEAKS, SPECIALS, SENDS, HEXES, BUILDS];

    fn new(world: &World<GemTd>) -> Self {
        Self { paths: boards(world).map(|_| PathPreview::new(world.game().layout())).collect() }
    }

    fn chapters_done(world: &World<GemTd>, seat: Seat) -> u32 {
        let board = board(world, seat);
        u32::from(board.player.round)
            - u32::from(!matches!(board.phase(), Phase::Cleared | Phase::Fallen))
    }

    fn measure(&mut self, world: &World<GemTd>, seat: Seat) -> Vec<f64> {
        let (game, board, path) = (world.game(), board(world, seat), &mut self.paths[seat.index()]);
        path.refresh(game.layout(), board);
        vec![
            board.player.lives.into(),
            board.player.gold.0.into(),
            board.totals.gold.0.into(),
            board.player.essence.0.into(),
            path.length().into(),
            board.totals.damage as f64,
            board.totals.kills.into(),
            board.totals.leaks.into(),
            board.score(game.rules()) as f64,
        ]
    }

    fn highlight(world: &World<GemTd>, &Event { seat, what, .. }: &Event) -> Option<Highlight> {
        let (rules, board) = (world.game().rules(), board(world, seat));
        let own = |kind, text: String| Highlight::new(world, kind, Some(seat), text);
        let tower = |at| Some(descriptions::tower_name(rules, &board.towers[board.tower_at(at)?]));
        Some(match what {
            Happening::WaveStarted { wave } => {
                Highlight::new(world, &WAVES, None, format!("Wave {wave}"))
            }
            Happening::Fell => own(&FALLS, "is out".into()),
            Happening::Leaked { .. } => own(&LEAKS, "leaks".into()),
            Happening::Crafted { recipe, .. } => own(&SPECIALS, title(rules.specials.name(recipe))),
            Happening::Sent(send) => own(&SENDS, title(send.name())).against(board.versus.target),
            Happening::Hexed { hex, by, .. } => {
                Highlight::new(world, &HEXES, Some(by), title(hex.name())).against(seat)
            }
            Happening::Deflected { hex, by } => {
                let text = format!("{}, warded off", title(hex.name()));
                Highlight::new(world, &HEXES, Some(by), text).against(seat)
            }
            Happening::Dispelled => own(&HEXES, "dispels".into()),
            Happening::Recut { gem, .. } => own(&BUILDS, format!("Recut to {}", title(gem.name()))),
            Happening::StoneLaid { .. } => own(&BUILDS, "Stone".into()),
            Happening::Built { gem, quality, .. } => {
                own(&BUILDS, format!("{} {}", title(quality.name()), title(gem.name())))
            }
            Happening::Combined { at, count } => {
                own(&BUILDS, format!("{count} into {}", tower(at)?))
            }
            Happening::Upgraded { at, track } => {
                own(&BUILDS, format!("+{}: {}", title(track.name()), tower(at)?))
            }
            _ => return None,
        })
    }

    /// Sums each creep's threat, which grows with its progress and its remaining health. The sum
    /// counts for more on a board with few lives.
    fn danger(world: &World<GemTd>, seat: Seat) -> f32 {
        let (game, board) = (world.game(), board(world, seat));
        let legs = game.layout().points().len() as f32 - 1.0;
        let threats = board.creeps.iter().filter(|_| board.phase() == Phase::Wave).map(|creep| {
            let (progress, health) = (
                (f32::from(creep.legs) + 0.5) / legs,
                creep.health as f32 / creep.max_health.max(1) as f32,
            );
            progress.powi(3)
                * (0.3 + health)
                * game.rules().creeps[creep.kind].leak_damage.get() as f32
        });
        threats.sum::<f32>() / (board.player.lives.max(1) as f32).sqrt()
    }
}
