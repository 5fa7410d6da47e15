//! Descent's implementation of [`Game`].

use gemlock_core::{Bot, BotLevel, Choice, Game, Mode, Seat, Setup, Standing, Step, World};

use crate::bot::DescentBot;
use crate::ruleset::Rules;
use crate::state::{Camp, DEEPEST, LEVELS};
use crate::{Command, Distances, Event, Steer, TICK_RATE, play, profile};

/// Descent, set up for one match.
pub struct Descent {
    rules: Rules,
    start: Camp,
}

/// The match's whole state, which is a single part.
pub fn camp(world: &World<Descent>) -> &Camp {
    &world.parts()[0]
}

impl Descent {
    /// The match's ruleset.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// How many raids of this match have ended.
    pub fn raids_ended(&self, camp: &Camp) -> u32 {
        camp.record.runs.saturating_sub(self.start.record.runs)
    }
}

impl Game for Descent {
    const NAME: &'static str = "descent";
    const REVISION: u16 = 1;
    const TICK_RATE: u32 = TICK_RATE;
    const MODES: &'static [Mode] = &[Mode { name: "raid", min_players: 1, max_players: 1 }];
    const RULESETS: &'static [(&'static str, &'static str)] =
        &[("standard", include_str!("../rulesets/standard.toml"))];

    type Rules = Rules;
    type Part = Camp;
    /// Each tile's distance from the squad, shared by everything that walks towards it.
    type Cache = Distances;
    type Message = ();
    type Held = Steer;
    type Command = Command;
    type Event = Event;

    fn new(setup: &Setup, rules: Rules) -> Result<Self, String> {
        let mut start = Camp::new(setup.seed);
        if !setup.start_data.is_empty() {
            let text =
                std::str::from_utf8(&setup.start_data).map_err(|_| "the profile is no text")?;
            profile::read(&rules, text, &mut start)?;
        }
        Ok(Self { rules, start })
    }

    fn start(&self) -> Vec<Camp> {
        vec![self.start.clone()]
    }

    fn cache(&self, _: &Camp) -> Distances {
        Distances::default()
    }

    fn step(&self, camp: &mut Camp, distances: &mut Distances, step: &mut Step<'_, Self>) {
        play::step(&self.rules, camp, distances, step);
    }

    fn check(&self, camp: &Camp) -> Result<(), String> {
        let is_sound = camp.tree.as_flattened().iter().all(|&level| level <= LEVELS)
            && camp.raid.depth <= DEEPEST
            && camp.raid.now <= gemlock_core::Frame::LIMIT;
        is_sound.then_some(()).ok_or("a node, the depth or the clock is beyond the rules".into())
    }

    fn refusal(event: &Event) -> Option<(Seat, &'static str)> {
        if let Event::Refused(refusal) = event { Some((Seat(0), refusal.name())) } else { None }
    }

    fn is_over(&self, camp: &Camp) -> bool {
        camp.raid.retired.get()
    }

    fn standings(&self, parts: &[Camp]) -> Vec<Standing> {
        let (camp, record) = (&parts[0], parts[0].record);
        let figures = [
            ("depth", record.max_depth),
            ("raids", record.runs),
            ("extractions", record.extractions),
            ("tree_levels", camp.points()),
        ];
        let figures = figures.map(|(name, value)| (name.to_owned(), value.into())).into();
        let won = record.extractions > self.start.record.extractions;
        vec![Standing { seat: Seat(0), rank: 1, won, score: record.max_depth.into(), figures }]
    }

    fn keepsake(&self, parts: &[Camp]) -> Option<String> {
        Some(profile::write(&self.rules, &parts[0]))
    }

    fn bot(&self, _: Seat, level: BotLevel, _: u64) -> Option<Box<dyn Bot<Self>>> {
        Some(Box::new(DescentBot::new(level, self.start.record.runs)))
    }
}
