//! Kingdom Frontier's implementation of [`Game`].

use std::cmp::Reverse;

use gemlock_core::{
    Bot, BotLevel, Choice, Frame, Game, Mode, PartId, Rng, Seat, Setup, Standing, Step, Tag, World,
};

use crate::bot::FrontierBot;
use crate::ruleset::{HOME, LevelRules, Rules};
use crate::state::{Finish, Lord, Part, Phase, Realm, Referee, Slot, TOP_LEVEL};
use crate::{Cell, Command, Event, Generator, Happening, TICK_RATE, play, save};

/// Kingdom Frontier, set up for one match.
pub struct Frontier {
    rules: Rules,
    is_duel: bool,
    revision: u16,
    players: usize,
    /// What every player starts with.
    start: Lord,
}

/// How a lord's duel has gone, worst first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum DuelResult {
    /// Gave up at this frame. Later ranks higher.
    Forfeited(Frame),
    Dug,
    /// Reached the goal at this frame. Sooner ranks higher.
    Won(Reverse<Frame>),
}

/// A seat's part of the state.
pub fn lord(world: &World<Frontier>, seat: Seat) -> &Lord {
    let Part::Lord(lord) = &world.parts()[seat.index() + 1] else {
        unreachable!("only the first part is no lord")
    };
    lord
}

impl Frontier {
    /// The match's ruleset.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Whether the match is a duel rather than a campaign.
    pub fn is_duel(&self) -> bool {
        self.is_duel
    }

    /// The rules of the level that a lord plays, or played last.
    pub fn level_of(&self, lord: &Lord) -> &LevelRules {
        let node = self.rules.nodes.get(usize::from(lord.level.node)).filter(|_| !self.is_duel);
        node.map_or(&self.rules.duel, |node| &node.level)
    }

    /// Whether a node is out of the fog: it is won, or a path leads to it from home or from a node
    /// that is won.
    pub fn is_open(&self, realm: &Realm, node: u8) -> bool {
        let Some(own) = self.rules.nodes.get(usize::from(node)) else { return false };
        let mut won =
            (0..).zip(self.rules.nodes.iter()).filter(|(index, _)| realm.has_cleared(*index));
        own.paths.iter().any(|path| path == HOME)
            || won.any(|(index, other)| {
                index == node || own.paths.contains(&other.name) || other.paths.contains(&own.name)
            })
    }

    /// Whether the whole map is won, and all fixed orders are delivered.
    pub fn is_complete(&self, realm: &Realm) -> bool {
        realm.cleared.count_ones() as usize == self.rules.nodes.len()
            && realm.orders as usize >= self.rules.orders.fixed.len()
    }

    pub(crate) fn players(&self) -> usize {
        self.players
    }

    /// The revision of the rules that the match is played under.
    pub(crate) fn revision(&self) -> u16 {
        self.revision
    }

    fn duel_result(&self, lord: &Lord, lords: &[&Lord]) -> DuelResult {
        let ended_at = lord.level.until;
        let ended_earlier =
            |other: &&&Lord| !other.level.is_running() && other.level.until < ended_at;
        // Stopping is not a forfeit for the last player still digging, who ranks by the depth
        // reached.
        let was_last = lords.iter().filter(ended_earlier).count() + 1 == lords.len();
        if lord.level.phase == Phase::Won {
            DuelResult::Won(Reverse(ended_at))
        } else if !lord.has_forfeited() {
            DuelResult::Dug
        } else if self.revision < 2 {
            DuelResult::Forfeited(Frame(0))
        } else if was_last {
            DuelResult::Dug
        } else {
            DuelResult::Forfeited(ended_at)
        }
    }

    fn duel_standings(&self, lords: &[&Lord], is_over: bool) -> Vec<Standing> {
        let sort_key = |lord: &Lord| (self.duel_result(lord, lords), lord.level.progress);
        let standing = |(seat, &lord): (Seat, &&Lord)| {
            let ahead = lords.iter().filter(|other| sort_key(other) > sort_key(lord)).count() as u8;
            let level = lord.level;
            let figures = [
                ("dug", level.progress),
                ("moves", level.moves),
                ("best_combo", level.best_combo.into()),
            ];
            let figures = figures.map(|(name, value)| (name.to_owned(), value.into())).into();
            Standing {
                seat,
                rank: ahead + 1,
                won: is_over && ahead == 0,
                score: level.score.into(),
                figures,
            }
        };
        let mut standings: Vec<_> = Seat::all(lords.len()).zip(lords).map(standing).collect();
        standings.sort_by_key(|standing| standing.rank);
        standings
    }

    fn campaign_standing(&self, realm: &Realm) -> Standing {
        let nodes = realm.cleared.count_ones();
        let houses = realm.houses.iter().map(|house| u32::from(house.level)).sum();
        let figures = [
            ("nodes", nodes),
            ("orders", realm.orders),
            ("house_levels", houses),
            ("gold", realm.gold),
        ];
        let figures = figures.map(|(name, value)| (name.to_owned(), value.into())).into();
        let score = 100 * (u64::from(nodes) + u64::from(realm.orders) + u64::from(houses));
        Standing { seat: Seat(0), rank: 1, won: self.is_complete(realm), score, figures }
    }
}

fn lords(parts: &[Part]) -> impl Iterator<Item = &Lord> {
    parts.iter().filter_map(|part| if let Part::Lord(lord) = part { Some(lord) } else { None })
}

impl Game for Frontier {
    const NAME: &'static str = "frontier";
    const REVISION: u16 = 2;
    const TICK_RATE: u32 = TICK_RATE;
    const MODES: &'static [Mode] = &[
        Mode { name: "campaign", min_players: 1, max_players: 1 },
        Mode { name: "duel", min_players: 2, max_players: 8 },
    ];
    const RULESETS: &'static [(&'static str, &'static str)] =
        &[("standard", include_str!("../rulesets/standard.toml"))];
    const MESSAGES_PER_STEP: usize = 1;

    type Rules = Rules;
    type Part = Part;
    type Cache = ();
    type Message = Tag<Finish>;
    type Held = ();
    type Command = Command;
    type Event = Event;

    fn new(setup: &Setup, rules: Rules) -> Result<Self, String> {
        let rng = Rng::new(setup.seed, 1);
        let is_duel = setup.mode.eq_ignore_ascii_case("duel");
        let (realm, workshop, level, board) = Default::default();
        let mut start = Lord { realm, workshop, level, board, refills: [rng; _], rng };
        for (x, &generator) in (2..).step_by(2).zip(&Generator::ALL[..3]) {
            Cell::new(x - 1, 3).set(&mut start.workshop, Slot::of(generator, 1));
        }
        if is_duel {
            start.deal(&rules, &rules.duel, Frame(3 * TICK_RATE));
        } else if !setup.start_data.is_empty() {
            let text = std::str::from_utf8(&setup.start_data).map_err(|_| "the save is no text")?;
            save::read(&rules, text, &mut start)
                .map_err(|error| gemlock_core::ruleset::locate(text, error).to_string())?;
        }
        Ok(Self { rules, is_duel, revision: setup.revision, players: setup.players.len(), start })
    }

    fn start(&self) -> Vec<Part> {
        let lords = (0..self.players).map(|_| Part::Lord(self.start.clone()));
        [Part::Referee(Referee::default())].into_iter().chain(lords).collect()
    }

    fn cache(&self, _: &Part) {}

    fn part_of(&self, seat: Seat) -> PartId {
        PartId(seat.0.saturating_add(1))
    }

    fn step(&self, part: &mut Part, (): &mut (), step: &mut Step<'_, Self>) {
        match part {
            Part::Referee(referee) => play::step_referee(self, referee, step),
            Part::Lord(lord) => play::step_lord(self, lord, step),
        }
    }

    fn check(&self, part: &Part) -> Result<(), String> {
        let Part::Lord(lord) = part else { return Ok(()) };
        let has_level = |slot: &Slot| slot.level <= slot.top_level();
        let is_sound = lord.workshop.as_flattened().iter().all(has_level)
            && lord.realm.houses.iter().all(|house| house.level <= u16::from(TOP_LEVEL))
            && usize::from(lord.level.node) < self.rules.nodes.len();
        is_sound.then_some(()).ok_or("a piece, a house or a node is beyond the rules".into())
    }

    fn refusal(event: &Event) -> Option<(Seat, &'static str)> {
        let Happening::Refused(refusal) = event.what else { return None };
        Some((event.seat, refusal.name()))
    }

    fn is_out(&self, part: &Part, _: Seat) -> bool {
        matches!(part, Part::Lord(lord) if self.is_duel && lord.level.phase == Phase::Lost)
    }

    fn surrender() -> Option<Command> {
        Some(Command::Retire)
    }

    fn is_over(&self, first_part: &Part) -> bool {
        matches!(first_part, Part::Referee(referee) if referee.race.over.get())
    }

    fn standings(&self, parts: &[Part]) -> Vec<Standing> {
        let lords: Vec<_> = lords(parts).collect();
        if self.is_duel {
            self.duel_standings(&lords, self.is_over(&parts[0]))
        } else {
            vec![self.campaign_standing(&lords[0].realm)]
        }
    }

    fn keepsake(&self, parts: &[Part]) -> Option<String> {
        lords(parts).next().filter(|_| !self.is_duel).map(|lord| save::write(&self.rules, lord))
    }

    fn bot(&self, seat: Seat, level: BotLevel, seed: u64) -> Option<Box<dyn Bot<Self>>> {
        Some(Box::new(FrontierBot::new(seat, level, seed)))
    }
}
