//! The highlights and statistics that the replay viewer shows.

use gemlock_core::{Seat, World};
use gemlock_frontier::{Event, Frontier, Happening, lord};
use gemlock_viewer::{Commentator, Highlight, Kind, Measure, Role, theme};

use crate::descriptions::{self, name};

const WINS: Kind = Kind { name: "Wins", color: theme::GOOD, role: Role::Feat };
const LOSSES: Kind = Kind { name: "Losses", color: theme::DANGER, role: Role::Loss };
const TRADE: Kind = Kind { name: "Orders and houses", color: theme::ACCENT, role: Role::Feat };
const ITEMS: Kind = Kind { name: "Items", color: theme::MUTED, role: Role::Routine };

/// Picks the highlights and statistics of a match of Kingdom Frontier.
pub struct FrontierCommentator;

impl Commentator for FrontierCommentator {
    type Game = Frontier;

    const CHAPTER: &'static str = "node";
    const MEASURES: &'static [Measure] = &[
        Measure { name: "progress", is_total: false },
        Measure { name: "gold", is_total: false },
        Measure { name: "raw_resources", is_total: false },
        Measure { name: "orders", is_total: true },
    ];
    const KINDS: &'static [Kind] = &[WINS, LOSSES, TRADE, ITEMS];

    fn new(_: &World<Frontier>) -> Self {
        Self
    }

    fn chapters_done(world: &World<Frontier>, seat: Seat) -> u32 {
        lord(world, seat).realm.cleared.count_ones()
    }

    fn measure(&mut self, world: &World<Frontier>, seat: Seat) -> Vec<f64> {
        let (realm, level) = (lord(world, seat).realm, lord(world, seat).level);
        vec![
            level.progress.into(),
            realm.gold.into(),
            realm.raw.map(f64::from).iter().sum(),
            realm.orders.into(),
        ]
    }

    fn highlight(world: &World<Frontier>, event: &Event) -> Option<Highlight> {
        let (game, lord) = (world.game(), lord(world, event.seat));
        let (kind, text) = match event.what {
            Happening::Won { .. } if game.is_duel() => (&WINS, "Dug through".into()),
            Happening::Won { .. } => (
                &WINS,
                format!(
                    "Won {}",
                    name(&game.rules().nodes.get(usize::from(lord.level.node))?.name)
                ),
            ),
            Happening::Lost(loss) => (&LOSSES, descriptions::loss(loss).into()),
            Happening::Delivered(_) => (&TRADE, "Order delivered".into()),
            Happening::Built { house, level } => {
                (&TRADE, format!("{} house, level {level}", name(house)))
            }
            Happening::Triggered { item, .. } => (&ITEMS, name(item)),
            _ => return None,
        };
        Some(Highlight::new(world, kind, Some(event.seat), text))
    }

    /// In a duel, the automatic camera should follow the player who is about to win.
    fn danger(world: &World<Frontier>, seat: Seat) -> f32 {
        let lord = lord(world, seat);
        (lord.level.progress as f32 / world.game().level_of(lord).goal.get() as f32)
            .min(1.0)
            .powi(3)
    }
}
