//! The highlights and statistics that the replay viewer shows.

use gemlock_core::{Seat, World};
use gemlock_descent::{Descent, Event, Rarity, camp};
use gemlock_viewer::{Commentator, Highlight, Kind, Measure, Role, theme};

use crate::descriptions;

const FLOORS: Kind = Kind { name: "Floors", color: theme::MUTED, role: Role::Milestone };
const LOSSES: Kind = Kind { name: "Losses", color: theme::DANGER, role: Role::Loss };
const GAINS: Kind = Kind { name: "Gains", color: theme::GOOD, role: Role::Feat };

/// Picks the highlights and statistics of a match of Descent.
pub struct DescentCommentator;

impl Commentator for DescentCommentator {
    type Game = Descent;

    const CHAPTER: &'static str = "raid";
    const MEASURES: &'static [Measure] = &[
        Measure { name: "depth", is_total: false },
        Measure { name: "health", is_total: false },
        Measure { name: "light", is_total: false },
        Measure { name: "load", is_total: false },
    ];
    const KINDS: &'static [Kind] = &[FLOORS, LOSSES, GAINS];

    fn new(_: &World<Descent>) -> Self {
        Self
    }

    fn chapters_done(world: &World<Descent>, _: Seat) -> u32 {
        world.game().raids_ended(camp(world))
    }

    fn measure(&mut self, world: &World<Descent>, _: Seat) -> Vec<f64> {
        let camp = camp(world);
        let health: f64 =
            camp.operatives.iter().map(|operative| f64::from(operative.body.health)).sum();
        vec![
            camp.raid.depth.into(),
            health / 10.0,
            camp.raid.light.round().into(),
            f64::from(camp.load(world.game().rules())) / 1000.0,
        ]
    }

    fn highlight(world: &World<Descent>, event: &Event) -> Option<Highlight> {
        let (kind, text) = match *event {
            Event::Arrived { depth } => {
                return Some(Highlight::new(world, &FLOORS, None, format!("Floor {depth}")));
            }
            Event::Fell(_) => (&LOSSES, "An operative falls".into()),
            Event::WentDark => (&LOSSES, "The light runs out".into()),
            Event::Rescued(_) => (&GAINS, "An operative is rescued".into()),
            Event::Took(item) if item.rarity == Rarity::Relic => {
                (&GAINS, descriptions::item_name(item))
            }
            Event::Ended { is_wipe: false, kept, .. } => {
                (&GAINS, format!("Home with {kept} in the bag"))
            }
            _ => return None,
        };
        Some(Highlight::new(world, kind, Some(Seat(0)), text))
    }
}
